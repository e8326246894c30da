"""What visitors say about themselves and ask of Usher's memory, and what it raises with them."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Protocol

from firmware_app.contracts.documents import Passage
from firmware_app.contracts.extras import QuizQuestion
from firmware_app.contracts.social import StatementKind


class Asked(StrEnum):
    FORGET_ALL = auto()
    FORGET_ONE = auto()
    REMEMBER_ME = auto()
    NAME = auto()
    EVERYTHING = auto()
    ONE_THING = auto()
    PERHAPS_ONE_THING = auto()  # it may as well be about the venue: "Where is my table?"
    WHAT_NEXT = auto()
    ITS_DAY = auto()


# These read a record out or change it. The others may as well be meant for the venue.
NEED_PROOF = frozenset(
    {Asked.FORGET_ALL, Asked.FORGET_ONE, Asked.NAME, Asked.EVERYTHING, Asked.ONE_THING}
)


@dataclass(frozen=True)
class MemoryRequest:
    asked: Asked
    matter: str  # the words that say what it is about
    is_their_name: bool


@dataclass(frozen=True)
class Said:
    name: str = ""
    clauses: tuple[str, ...] = ()  # those that may state something about the speaker
    denials: tuple[str, ...] = ()  # "not York"
    corrects: bool = False


class Permanence(Enum):
    """By a clause's form, since an embedding hears mostly its subject."""

    LASTING = auto()  # a habit, a possession, an origin
    OPEN = auto()
    FRAGMENT = auto()  # it has no "I" or "my"
    PASSING = auto()


@dataclass(frozen=True)
class Statement:
    permanence: Permanence
    slot: str  # what it gives or asks for, if that is something of which a person has one
    sorts_sought: frozenset[StatementKind]  # those named by a question such as "what do I like?"
    takes_back: bool  # it says that something is no longer so
    tells_what_is_new: bool  # and also what has taken its place


@dataclass(frozen=True)
class Guess:
    """An answer to a quiz question."""

    choice: int | None  # None if it is neither of those offered
    has_passed: bool = False


class Memory(Protocol):
    def asked_in(self, text: str) -> MemoryRequest | None: ...
    def only_greets(self, text: str) -> bool: ...
    def formality_of(self, text: str) -> int: ...
    def said_in(self, text: str, known_name: str = "", was_asked_name: bool = False) -> Said: ...
    def statement(self, clause: str) -> Statement: ...
    def matter_of(self, clause: str) -> set[str]: ...
    def plan_in(self, clause: str) -> str: ...
    def to_visitor(self, clause: str) -> str: ...
    def to_model(self, clause: str) -> str: ...
    def you_told_me(self, clauses: Sequence[str]) -> str: ...
    def welcome(self, name: str, stage: int) -> str: ...
    def has_a_child(self, text: str) -> bool: ...
    def is_for_children(self, role: str) -> bool: ...
    def stands_apart(self, text: str, opens_paragraph: bool) -> bool: ...
    def repeats(self, line: str, said: str) -> bool: ...
    def quiz_question(self, passage: Passage, this_year: int) -> QuizQuestion | None: ...
    def guess_in(self, reply: str, question: QuizQuestion) -> Guess | None: ...
    def asks_for_riddle(self, text: str) -> bool: ...
