"""All that the social mind knows. `Own` and `Person` are stored, so a new field needs a default."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import TypeAlias

from firmware_app.contracts.extras import Extra
from firmware_app.contracts.response import Aside, Motive
from firmware_app.contracts.settings import Persona
from firmware_app.contracts.social import Exchanged, Signal, StatementKind
from firmware_app.contracts.social_settings import SocialSettings

NEVER = datetime(2000, 1, 1)
MINUTE, HOUR, DAY = 60, 3600, 86400
DIMENSIONS = ("verbosity", "formality", "initiative", "directness", "question_rate")


def elapsed_s(then: datetime, now: datetime) -> float:
    """A clock that has gone back revives nothing."""
    return max(0.0, (now - then).total_seconds())


def faded(then: datetime, now: datetime, half_life_s: float) -> float:
    """The share that is left. It depends on the time alone, never on how often it is applied."""
    return float(0.5 ** (elapsed_s(then, now) / half_life_s))


def clamp(value: float, low: float = 0.0, high: float = 1.0) -> float:
    return min(high, max(low, value))


@dataclass(frozen=True)
class Drift:
    by_trait: Mapping[str, float] = field(default_factory=dict)
    at: datetime = NEVER


@dataclass(frozen=True)
class Mood:
    axes: tuple[float, ...] = (0.0, 0.0, 0.0)  # pleasure, arousal, dominance
    cause: str = ""
    at: datetime = NEVER


@dataclass(frozen=True)
class Episode:
    theme: str
    valence: float
    at: datetime
    is_topic: bool = False  # the theme is a subject in the venue's files


@dataclass(frozen=True)
class Theme:
    name: str
    salience: float
    is_topic: bool


@dataclass(frozen=True)
class Story:
    reflections: tuple[Episode, ...] = ()  # one a turn, until they are synthesised
    episodes: tuple[Episode, ...] = ()
    themes: tuple[Theme, ...] = ()  # the most salient first
    at: datetime = NEVER


@dataclass(frozen=True)
class Drive:
    motive: Motive
    level: float
    cause: str


@dataclass(frozen=True)
class Aim:
    motive: Motive
    low_since: datetime | None = None
    failures: int = 0


@dataclass(frozen=True)
class EndedAim:
    achieved: bool
    at: datetime


@dataclass(frozen=True)
class Strategy:
    values: Mapping[str, float] = field(default_factory=lambda: dict.fromkeys(DIMENSIONS, 0.5))
    trends: Mapping[str, float] = field(default_factory=dict)  # of engagement; negative is falling


@dataclass(frozen=True)
class Own:
    """The avatar's. Everyone may hear of it, so it holds no visitor's name or words."""

    drift: Drift = Drift()
    mood: Mood = Mood()
    story: Story = Story()
    drives: tuple[Drive, ...] = ()
    aims: tuple[Aim, ...] = ()
    ended_aims: Mapping[Motive, EndedAim] = field(default_factory=dict)
    strategy: Strategy = Strategy()
    raised: Motive | None = None
    taken_up: bool | None = None
    unanswered: float = 0.0  # a count that fades
    unanswered_at: datetime = NEVER


@dataclass(frozen=True)
class Memory:
    text: str  # a clause in the visitor's own words
    sort: StatementKind
    at: datetime  # when they last said it
    visit: int = 0
    followed_up: bool = False


@dataclass(frozen=True)
class Person:
    name: str = ""
    visits: int = 0  # that have ended
    familiarity: float = 0.0
    seen_at: datetime = NEVER
    memories: tuple[Memory, ...] = ()
    attitudes: tuple[Memory, ...] = ()  # the mental model: beliefs, desires and intentions
    strategy: Strategy | None = None


@dataclass(frozen=True)
class Visit:
    """In memory only, until whoever is there leaves."""

    turns: int = 0
    last: Exchanged | None = None
    open_aside: Aside | None = None  # raised, and not yet answered
    said: frozenset[str] = frozenset()  # the asides so far, and those that other words covered
    raised: frozenset[Motive] = frozenset()
    given: tuple[Extra, ...] = ()
    is_weighed: bool = False  # reasoning has given its account of the turn under way
    leaves_room: bool = True  # the last turn does
    uneasy_turn: int | None = None  # the latest that was
    grave_turn: int | None = None
    grave_at: datetime = NEVER
    with_child: bool = False
    was_informed: bool = False  # they have had an answer from the venue's files
    aside_turn: int | None = None
    noticed_at: datetime | None = None
    stopped: bool = False
    spoke_at: datetime | None = None
    unanswered_openers: int = 0


@dataclass(frozen=True)
class Moment:
    """A signal, and the visit as it stood just before."""

    signal: Signal
    before: Visit


@dataclass(frozen=True)
class World:
    own: Own = Own()
    people: Mapping[str, Person] = field(default_factory=dict)  # only those who are needed now
    subject: str | None = None
    visit: Visit = Visit()
    nameless: Strategy | None = None  # how this visit goes, when nobody is identified
    offers: int = 0  # made to people who lingered, so that the next is of another kind
    neglected: int = 0  # absent visitors who have not been seen for long, counted up to a limit

    @property
    def person(self) -> Person | None:
        return self.people.get(self.subject) if self.subject else None

    def with_own(self, own: Own) -> "World":
        return replace(self, own=own)

    def with_person(self, subject: str, person: Person) -> "World":
        return replace(self, people={**self.people, subject: person})


@dataclass(frozen=True)
class Reader:
    """The text models."""

    sort_of: Callable[[str], StatementKind]
    likeness: Callable[[str, Sequence[str]], Sequence[float]]


@dataclass(frozen=True)
class Context:
    now: datetime
    settings: SocialSettings
    persona: Persona
    reader: Reader


Step: TypeAlias = Callable[[World, Sequence[Moment], Context], World]
