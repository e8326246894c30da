"""The sentences of an answer that take more grammar than a line's template has."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Protocol

from firmware_app.contracts.language.questions import Person, Side, TimeAsked

MAX_WORDS = 45


def within_limit(sentences: Sequence[str]) -> str:
    """As many as fit, in order. The first is always said whole: a part might mean otherwise."""
    said: list[str] = []
    for sentence in filter(None, sentences):
        if not said or len(" ".join([*said, sentence]).split()) <= MAX_WORDS:
            said.append(sentence)
    return " ".join(said)


@dataclass(frozen=True)
class Share:
    """Those in a party who pay alike."""

    person: Person
    count: int
    price: str  # for one, as the operator wrote it; "" if they are free
    if_aged: range | None  # what the price assumes, if their age was not given


class Answers(Protocol):
    """A `subject` is whose hours they are, and "" is the venue."""

    def day_named(self, day: date, today: date) -> str: ...
    def open_now(self, subject: str, is_open: bool) -> str: ...
    def open_at(self, subject: str, at: TimeAsked, is_open: bool, asked_if_closed: bool) -> str: ...
    def open_on(
        self, subject: str, day: date, spans: Sequence[tuple[time, time]], sentence: str
    ) -> str: ...
    def turns_in(self, subject: str, opens: bool, wait: timedelta) -> str: ...
    def over(self, sentence: str) -> str: ...
    def next_on(self, day: date, today: date, repeats: bool) -> str: ...
    def programme(
        self, events: Sequence[tuple[str, str, datetime]], more: int, today: date
    ) -> str: ...
    def total(self, amount: str, shares: Sequence[Share]) -> str: ...
    def places_at(self, side: Side, names: Sequence[str]) -> str: ...
    def not_that_part(self, topic: str) -> str: ...
    def answer_to_another(self, written: str, answer: str) -> str: ...
