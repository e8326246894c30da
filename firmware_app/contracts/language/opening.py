"""What the calendar needs from a language while Usher runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Protocol

from firmware_app.contracts.documents import Passage


@dataclass(frozen=True)
class NoticeReading:
    subjects: tuple[str, ...]  # the things that it is about
    is_of_the_venue: bool  # it changes the hours of the whole place
    changes_hours: bool
    closes: bool  # it shuts its subject, or calls it off
    has_figures: bool


class Opening(Protocol):
    """A `region` is a code such as "GB" or "GB-SCT", or "" if the country is not known."""

    @property
    def TELLING_WORDS(self) -> Sequence[str]:
        """Every passage for which `doubts` or `called_off` finds anything has one of these."""

    def holiday_days(self, name: str, year: int, region: str) -> dict[date, bool] | None:
        """The days that it may fall on, and whether each is certain. None if it could be any."""

    def doubts(
        self, passage: Passage, understood: Sequence[Passage], today: date, region: str
    ) -> list[Passage]:
        """Its sentences about opening or closing, each with its subject and the days it may cover.

        `understood` are the hours that were read from the same paragraph.
        """

    def read_notice(self, passage: Passage, today: date, region: str) -> NoticeReading: ...

    def called_off(self, passage: Passage, today: date, region: str) -> list[Passage]:
        """Its sentences that cancel or postpone something, each with the days it may cover.

        The subject is words that may name the event, or "" for every event.
        """
