"""What the operator's names, passages and goals say, as it is read while Usher runs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import time
from decimal import Decimal
from typing import Protocol

from firmware_app.contracts.documents import Kind, Passage, Place
from firmware_app.contracts.language.questions import Group

BUTTON_CHARACTERS = 44  # two lines on a button of the smallest screen


@dataclass(frozen=True)
class Ticket:
    passage: Passage
    group: Group | None
    ages: range | None
    written: str  # the price as the operator wrote it; "" if it is free
    amount: Decimal


@dataclass(frozen=True, slots=True)
class Claim:
    """Two of one kind on one topic disagree if their values do."""

    kind: Kind  # PRICE, PLACE or HOURS
    topic: frozenset[str]
    value: str  # the price or the floor; hours have theirs in the passage
    venue: frozenset[str]  # from the document's title, if that names one
    currency: str = ""


@dataclass(frozen=True)
class Aim:
    """An operator's goal."""

    line: str = ""  # to be said as it is
    subject: str = ""  # or to be found in the documents
    times: tuple[time, ...] = ()  # at one of which the subject starts


class Venue(Protocol):
    def name_key(self, text: str) -> frozenset[str]: ...
    def names_in(self, text: str) -> list[str]: ...
    def is_common(self, word: str) -> bool: ...
    def is_the_venue(self, key: frozenset[str], titles: Iterable[str]) -> bool: ...
    def venue_name(self, titles: Iterable[str], mentioned: Mapping[str, int]) -> str: ...
    def labels_for(self, passages: Sequence[Passage]) -> list[str]: ...
    def question_for(self, passage: Passage) -> tuple[Kind, str]: ...
    def places_in(self, text: str) -> list[Place]: ...
    def has_main_clause(self, text: str) -> bool: ...
    def tickets_in(self, prices: Sequence[Passage]) -> list[Ticket]: ...
    def claims_in(self, passages: Sequence[Passage]) -> Iterator[tuple[int, Claim]]: ...
    def banned_key(self, rule: str) -> frozenset[str]: ...
    def aim_in(self, text: str) -> Aim: ...
