"""Storage rights, and the store as one module sees it."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Annotated, Any, Literal, Protocol, TypeVar

from pydantic import BeforeValidator, Field

from firmware_app.contracts.commands import Number, Standing, Words
from firmware_app.contracts.control import Module, Traced
from firmware_app.contracts.escalation import Escalation
from firmware_app.contracts.identity import Enrolment
from firmware_app.contracts.knowledge import KnowledgeReader

T = TypeVar("T")
_SECOND = timedelta(seconds=1)


class Category(StrEnum):
    KNOWLEDGE = "knowledge"
    UNANSWERED = "unanswered"
    COUNTS = "counts"
    HISTORY = "history"
    EVIDENCE = "evidence"
    SCENES = "scenes"
    VISITORS = "visitors"
    ENROLMENTS = "enrolments"  # voiceprints, and the hashes of codes
    OWN_STATE = "own_state"  # the avatar's mood, story and so on
    REFERENCES = "references"  # what the open prompt was built from
    DECISIONS = "decisions"
    ORDERS = "orders"
    ESCALATIONS = "escalations"
    REPLIES = "replies"
    TRACE = "trace"
    DENIALS = "denials"


class Scope(StrEnum):
    TEMPORARY = "temporary"  # one turn, or one guess at it
    SESSION = "session"  # one visit
    LONG_TERM = "long_term"


@dataclass(frozen=True)
class Right:
    module: Module
    mode: Literal["read", "write"]
    category: Category
    scope: Scope


# Module: what it may write, and what else it may read. No grant can go beyond this.
_LIMITS = {
    Module.CONTROL: (
        "knowledge unanswered counts orders escalations replies trace denials",
        " ".join(Category),
    ),
    Module.DOMAIN: ("unanswered", "knowledge"),
    Module.CAPTURE: ("scenes", ""),
    Module.PROMPTING: ("references history", "scenes evidence"),
    Module.REASONING: ("decisions", ""),
    Module.USER_STATE: ("evidence visitors enrolments", "history"),
    Module.ALIGNMENT: ("own_state", ""),
}


def is_grantable(right: Right) -> bool:
    writes, reads = _LIMITS.get(right.module, ("", ""))
    return right.category in (writes if right.mode == "write" else f"{writes} {reads}").split()


@dataclass(frozen=True)
class Noted:
    """The answer of an MCP tool that stores something."""

    kept: bool


@dataclass(frozen=True)
class Visitor:
    """All that is held about someone who has consented."""

    id: str
    name: str
    consent: str  # how it was given
    consented_at: datetime
    seen_at: datetime
    body: str  # JSON: their profile, mental model and strategy


@dataclass(frozen=True)
class Remembered:
    """One line of the operator's list of visitors."""

    id: str
    name: str
    consent: str
    consented_at: datetime
    seen_at: datetime
    expires_at: datetime
    has_voiceprint: bool
    has_code: bool


@dataclass(frozen=True)
class VisitorPage:
    total: int  # of all who match
    visitors: list[Remembered]


class ShortTermStore(Protocol):
    """Every call raises GoalFailed(NOT_PERMITTED) unless control has granted the right."""

    def note(self, category: Category, value: object, scope: Scope = Scope.SESSION) -> None:
        """Keep a value in memory until the turn or the session ends."""

    def notes(
        self, category: Category, value_type: type[T], scope: Scope = Scope.SESSION
    ) -> list[T]:
        """Oldest first."""

    def keep_newest(self, category: Category, count: int, scope: Scope = Scope.SESSION) -> None: ...


class ControlStore(ShortTermStore, Protocol):
    """What control reads. It writes for the long term by Directive."""

    def now(self) -> datetime:
        """The local time, which goes on where it was if the clock falls back by days."""

    async def standing(self) -> Standing: ...

    async def escalations(self) -> list[Escalation]:
        """Oldest first."""

    async def last_numbers(self) -> tuple[int, int]:
        """The highest ever given to a turn, and to an escalation."""

    async def turns(self, search: "Search") -> list[Traced]:
        """The newest that fit, oldest first."""

    async def denials(self) -> list[dict[str, Any]]: ...


def _to_its_end(typed: object) -> object:
    """Until a day or a minute includes all of it."""
    if not isinstance(typed, str):
        return typed
    try:
        whole = datetime.fromisoformat(typed).replace(tzinfo=None)
    except ValueError:
        return typed  # for pydantic to refuse in its usual words
    rest = {len("2030-01-31"): timedelta(days=1), len("2030-01-31T14:30"): timedelta(minutes=1)}
    return whole + (rest.get(len(typed), _SECOND) - _SECOND)


@dataclass(frozen=True)
class Search:
    last: Annotated[int, Field(ge=1, le=1000)] = 1
    number: Number | None = None
    since: datetime | None = None
    until: Annotated[datetime | None, BeforeValidator(_to_its_end)] = None
    said: Words | None = None


class Store(ShortTermStore, Protocol):
    async def read_knowledge(self, job: Callable[[KnowledgeReader], T]) -> T:
        """Run a job on the storage thread."""

    async def log_unanswered(self, question: str) -> None: ...

    async def own_state(self) -> str | None: ...

    async def keep_own_state(self, body: str) -> None: ...

    async def visitor(self, visitor_id: str) -> Visitor | None: ...

    async def visitors(self) -> list[Visitor]: ...

    async def unseen_since(self, moment: datetime, at_most: int) -> list[str]:
        """The ids of visitors last seen before then."""

    async def keep_visitor(self, visitor: Visitor) -> None: ...

    async def mark_seen(self, visitor_id: str) -> bool:
        """Whether there is such a visitor."""

    async def enrol(self, visitor: Visitor, enrolment: Enrolment, code: str) -> None:
        """Only a hash of the code is kept."""

    async def set_code(self, visitor_id: str, code: str) -> None: ...

    async def enrolment(self, visitor_id: str) -> Enrolment | None: ...

    async def enrolment_with(self, code: str) -> Enrolment | None: ...

    async def voices(self, has_name: Callable[[str], bool]) -> list[Enrolment]:
        """Those with a voiceprint, whose name passes the test."""

    async def lapsed(self, keep_days: float | None = None) -> list[str]:
        """The ids of those who have been away for longer than this, or than they agreed to."""

    async def erase_visitors(self, ids: list[str], have_expired: bool = False) -> int:
        """Leave no trace of them in the files or the backups, and say how many there were.

        If they have expired, a big file's free space may wait two days for `finish_erasing`.
        """

    async def finish_erasing(self) -> None: ...
