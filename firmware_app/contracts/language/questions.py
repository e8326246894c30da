"""How visitors ask: a question's grammar, and the days, times, sides and people in it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from enum import Enum, StrEnum, auto
from typing import NamedTuple, Protocol

from firmware_app.contracts.prompt import Question


class Form(StrEnum):
    PRICE = auto()
    TIME = auto()
    PLACE = auto()
    PERSON = auto()
    SPAN = auto()  # "how long", "how soon"
    MEASURE = auto()
    YES_NO = auto()
    OTHER = auto()


class Gist(NamedTuple):
    """Equal for two wordings of one question."""

    words: frozenset[str]
    form: Form
    is_negated: bool


class Side(Enum):
    BEHIND, LEFT, AHEAD, RIGHT = (0, True), (90, True), (180, True), (-90, True)
    KIOSK_BEHIND, KIOSK_LEFT = (180, False), (-90, False)
    KIOSK_AHEAD, KIOSK_RIGHT = (0, False), (90, False)

    def __init__(self, degrees: float, is_visitors: bool) -> None:
        self.degrees = degrees  # as a bearing, for a visitor who stands straight ahead
        self.is_visitors = is_visitors  # so it turns with where they stand


@dataclass(frozen=True)
class Phrasing:
    """How a visitor's words are put, for choosing who answers them."""

    parts: Sequence[str]  # each question, with the statements that lead up to it
    topic: str  # the words that name what it is about, or ""
    side: Side | None
    taken_back: str  # what a speaker who corrects themselves said first, or ""
    meant: str  # what they put in its place, or else all of it
    is_statement: bool
    says_something: bool  # unlike "Do you know?", which only asks another question again
    asks_the_way: bool  # to something that has no proper name, and so must be near by
    turns_down: bool  # it wants none of the choices, and asks for nothing else


@dataclass(frozen=True)
class Period:
    days: tuple[date, ...]  # none, if the day that was named cannot be found
    start: time = time.min
    end: time = time.max
    now: bool = False  # this very moment
    holiday: str = ""


@dataclass(frozen=True)
class TimeAsked:
    word: str  # the one before it, such as "at" or "until"
    moment: datetime
    is_up_to: bool  # it is the minute before that matters


@dataclass(frozen=True)
class HoursAsked:
    """What a question wants to know, if it is about opening hours."""

    key: frozenset[str]  # whose hours; nothing means the venue's
    at: TimeAsked | None
    is_relative: bool  # it names its day without saying which day of the week that is
    whole_week: bool
    closing: bool
    how_soon: bool
    if_open: bool
    if_open_then: bool  # not "Do you open at nine?", which being open then does not settle
    if_closed: bool
    which_days_closed: bool


@dataclass(frozen=True)
class Sought:
    """The closed forms in a question for the documents. A key is as `Venue.name_key` gives it."""

    form: Form
    keywords: tuple[str, ...]
    key: frozenset[str]  # the words by which it may name a thing
    key_without_hours: frozenset[str]  # the same, less the likes of "open" and "closing"
    subject_key: frozenset[str]  # of "shop", in "When does the shop open?"
    period: Period | None
    hours: HoursAsked
    how_soon: bool
    wants_the_next: bool
    names_another_day: bool
    is_about_the_past: bool


class Group(StrEnum):
    ADULT = auto()
    CHILD = auto()
    BABY = auto()
    STUDENT = auto()
    SENIOR = auto()
    FAMILY = auto()


@dataclass(frozen=True)
class Person:
    group: Group | None = None
    age: int | None = None


@dataclass(frozen=True)
class PastTurn:
    visitor: str
    reply: str = ""
    meant: str = ""  # a follow-up, made to stand alone


class Questions(Protocol):
    def is_question(self, sentence: str) -> bool: ...
    def phrasing(self, text: str) -> Phrasing: ...
    def sought(self, question: str, whole: str, now: datetime, region: str) -> Sought: ...
    def party_in(self, question: str) -> list[Person]: ...
    def gist(self, question: str) -> Gist: ...
    def particulars(self, question: str) -> frozenset[str]: ...
    def are_opposites(self, one: str, other: str) -> bool: ...
    def is_same_question(self, asked: str, written: str) -> bool: ...
    def resolved(self, question: str, said: str, recent: Sequence[PastTurn]) -> Question: ...
    def is_about_another_thing(self, asked: str, written: str) -> bool: ...
    def picked(self, reply: str, labels: Sequence[str]) -> int | None: ...
    def without_subject(self, sentence: str) -> str: ...
    def asks_for(self, text: str, requests: Iterable[str]) -> bool: ...
