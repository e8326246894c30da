"""What is understood from a venue's files."""

from dataclasses import dataclass
from datetime import date, time
from enum import StrEnum
from typing import Literal

DateOrder = Literal["dmy", "mdy"]  # whether 01/02/2030 has the day or the month first
TYPED = "answer: "  # starts the name of an answer that the operator typed
PUBLIC_HOLIDAY = "public holiday"  # as a `When.holiday`, every one of them


class Kind(StrEnum):
    TEXT = "text"
    FAQ = "faq"
    PRICE = "price"
    EVENT = "event"
    HOURS = "hours"
    RULE = "rule"  # a house rule: what visitors may and may not do
    PLACE = "place"  # where a place is
    ROUTE = "route"  # the step-free way to a place
    AFFORDANCE = "affordance"  # what one can do at a place, and when
    NOTICE = "notice"  # what the operator says is different for a day or a few


@dataclass(frozen=True)
class When:
    """A span on certain days. One date has the same first and last day; None is no limit."""

    weekdays: tuple[int, ...] = ()  # Monday is 0; none means any day
    first_day: date | None = None
    last_day: date | None = None
    start: time | None = None
    end: time | None = None
    closed: bool = False  # it says that something is shut then
    holiday: str = ""  # it holds only on this holiday, whose date depends on the year and country
    unsure: bool = False  # it may hold then, so it is quoted and nothing is claimed


@dataclass(frozen=True)
class Relation:
    how: str  # "in", "next to", "opposite"...
    other: str


@dataclass(frozen=True)
class Affordance:
    action: str  # completes "you can ...": "refill a water bottle"
    when: tuple[When, ...] = ()  # none means always


@dataclass(frozen=True)
class Place:
    name: str
    aliases: tuple[str, ...] = ()
    object_class: str = ""  # "toilet", "shop"...
    where: str = ""
    step_free_route: str = ""
    picture: str = ""  # a map or photograph, as the document names it
    relations: tuple[Relation, ...] = ()
    affordances: tuple[Affordance, ...] = ()


@dataclass(frozen=True)
class Passage:
    """One fact. `text` is in the operator's words, and makes sense when it is spoken alone."""

    document: str
    heading: str  # the headings above it, outermost first, joined by " > "
    text: str
    kind: Kind = Kind.TEXT
    subject: str = ""  # the event, the priced item, the place, or what has these hours
    question: str = ""  # for an FAQ, the question that the text answers
    paragraph: int = 0  # passages from one paragraph, answer or row of a document share a number
    when: tuple[When, ...] = ()  # for events, hours and affordances
    where: str = ""  # for an event
    place: Place | None = None  # for Kind.PLACE
    corrected: bool = False  # the operator has reworded it, or typed it

    @property
    def is_typed(self) -> bool:
        return self.document.startswith(TYPED)


@dataclass(frozen=True)
class Correction:
    """One change that the operator made to a document, kept for when its file is replaced."""

    was: tuple[Passage, ...]  # as the file had them
    now: tuple[Passage, ...]  # none, if they were removed
    fits: bool = True  # if not, the file has changed since, and is said as it stands
