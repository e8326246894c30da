"""The social mind, as the modules see it: signals go in, and a snapshot of its manner comes out."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from typing import Protocol, TypeAlias

from firmware_app.contracts.extras import Extra
from firmware_app.contracts.prompt import Section
from firmware_app.contracts.response import Aside, Move
from firmware_app.contracts.settings import Traits
from firmware_app.contracts.state import Feeling

PLAIN_TRAITS = Traits(
    openness=0.5, conscientiousness=0.5, extraversion=0.5, agreeableness=0.5, neuroticism=0.5
)


class StatementKind(StrEnum):
    """What a visitor's statement is. These are the labels of the sorter's examples."""

    FACT = "fact"
    LIKE = "like"
    DISLIKE = "dislike"
    DESIRE = "desire"
    INTENTION = "intention"
    BELIEF = "belief"
    PASSING = "passing"  # not worth remembering


@dataclass(frozen=True)
class Exchanged:
    """A visitor spoke and heard a reply, or some of it."""

    at: datetime
    subject: str | None = None
    words: str = ""  # only those of an identified visitor, and none that were refused
    feeling: Feeling = Feeling.NEUTRAL
    move: Move = Move.CHAT
    topic: str = ""  # of the fact that was told, in the operator's words
    abusive: bool = False
    interrupted: bool = False
    asked: bool = False  # the reply ended on a question
    aside: Aside | None = None  # one that was heard to its end


class Weight(StrEnum):
    """How heavy a turn is, which sets how long the visit then stays sober."""

    LIGHT = "light"
    UNEASY = "uneasy"  # worry, annoyance, a question of health or safety, or a refusal
    GRAVE = "grave"  # grief, a complaint, abuse or an emergency


@dataclass(frozen=True)
class Occasion:
    """What reasoning makes of a turn, before the turn's `Exchanged` or `Opened`.

    It holds none of the visitor's words."""

    weight: Weight = Weight.LIGHT
    leaves_room: bool = True  # for something of Usher's own to follow the reply
    with_child: bool = False  # they have said that they are one, or have one with them
    covered: tuple[str, ...] = ()  # asides whose point has now been made by other words
    given: Extra | None = None  # one that came as no aside, such as a quiz that was asked for


@dataclass(frozen=True)
class Noticed:
    """Someone is there, and attends to Usher."""

    at: datetime
    stopped: bool = False  # they were seen to stop in front of it


@dataclass(frozen=True)
class Opened:
    """Usher spoke first."""

    at: datetime
    aside: Aside


@dataclass(frozen=True)
class Left:
    at: datetime
    subject: str | None = None


Signal: TypeAlias = Exchanged | Noticed | Opened | Left


@dataclass(frozen=True)
class Disposition:
    """What alignment takes from the social mind."""

    traits: Traits = PLAIN_TRAITS
    pleasure: float = 0.0
    arousal: float = 0.0
    curious: bool = False


@dataclass(frozen=True)
class ReplyStyle:
    """How to talk to this visitor. These act where a small model cannot ignore them."""

    identified: bool = False
    length: float = 1.0  # of a reply, as a share of the usual
    asks_back: bool = True
    welcome: str = ""  # opens the reply
    asides: tuple[Aside, ...] = ()  # the first that suits the turn closes it
    wants_quiz: bool = False  # a child is known to be there


@dataclass(frozen=True)
class Recollection:
    """The answer to a request about the visitor or about Usher's day. Empty, there was none."""

    text: str = ""
    look_up: str = ""  # a question whose answer from the venue's files should follow
    forgets: bool = False  # it is true only once the visitor has been erased


@dataclass(frozen=True)
class SocialStatus:
    """How it is, for the operator. A capability that is off is empty."""

    mood: Mapping[str, float] = field(default_factory=dict)
    drives: Mapping[str, float] = field(default_factory=dict)
    goals: tuple[str, ...] = ()


class Social(Protocol):
    """Dialogue thread only. All but `tick`, `recollect` and the erasers return at once."""

    @property
    def sections(self) -> Sequence[Section]: ...

    @property
    def disposition(self) -> Disposition: ...

    @property
    def inner(self) -> SocialStatus: ...

    def reply_style(self, subject: str | None) -> ReplyStyle: ...

    def record(self, signal: Signal | Occasion) -> None: ...

    async def tick(self, subject: str | None, save: bool) -> Aside | None:
        """Gives what Usher would now say unprompted, if anything."""

    async def recollect(self, subject: str | None, words: str) -> Recollection: ...

    async def forget(self, subject: str) -> None:
        """Drop all that is held in memory. The store is erased by whoever calls this."""

    async def reset_personality(self) -> None: ...

    async def keep(self) -> None:
        """Save its own state now, if that has changed. A tick may put it off."""

    def mention(self, lines: Sequence[str]) -> bool:
        """From the next tick, beside those in the settings. False if it pursues no goals."""


class NoSocialMind:
    """Takes the place of the social mind where `social/` has been removed."""

    sections: Sequence[Section] = ()
    disposition = Disposition()
    inner = SocialStatus()

    def reply_style(self, subject: str | None) -> ReplyStyle:
        return ReplyStyle(identified=subject is not None)

    def record(self, signal: Signal | Occasion) -> None:
        pass

    async def tick(self, subject: str | None, save: bool) -> Aside | None:
        return None

    async def recollect(self, subject: str | None, words: str) -> Recollection:
        return Recollection()

    async def forget(self, subject: str) -> None:
        pass

    async def reset_personality(self) -> None:
        pass

    async def keep(self) -> None:
        pass

    def mention(self, lines: Sequence[str]) -> bool:
        return False
