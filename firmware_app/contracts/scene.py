"""The scene's descriptors: who is seen, where a sound comes from, and whether it was to Usher.

Bearings are degrees from the kiosk's own straight ahead, positive to the avatar's right, however
the sensors are mounted or the head is turned. Times are monotonic.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import Protocol, TypeAlias

# The yaw and pitch that the servos had given the head at a time. Any thread may ask.
HeadAngles: TypeAlias = Callable[[float], tuple[float, float]]


def unturned(at: float) -> tuple[float, float]:
    return 0.0, 0.0


@dataclass(frozen=True)
class Person:
    """An anonymous track. Its number is never used again."""

    track: int
    bearing: float
    elevation: float = 0.0  # degrees up from the camera's level
    distance_m: float = 1.0
    head_yaw: float = 0.0  # degrees by which they face away from the avatar, to its right
    head_pitch: float = 0.0  # and upwards
    facing: bool = True  # they are turned towards the avatar; it does not flicker
    mouth: float = 0.0  # how much it moves: 0 is still, and from about 0.5 is like talking
    occlusion: float = 0.0  # 0 is in full view, and 1 is hidden and held from memory
    salience: float = 0.5  # their claim to attention, 0 to 1
    arrived: bool = True  # they have stopped near by, and are not just passing


@dataclass(frozen=True)
class Sighting:
    at: float
    people: tuple[Person, ...] = ()


@dataclass(frozen=True)
class Arrived:
    track: int


@dataclass(frozen=True)
class Departed:
    """Only for a track that had arrived."""

    track: int


@dataclass(frozen=True)
class CameraLost:
    """The camera has stopped being of use. Nobody can be said to have left."""


class SightResults(Protocol):
    """Last-known results. Any thread may read them, and nothing blocks."""

    @property
    def sighting(self) -> Sighting | None:
        """None while the camera is missing, dark, covered or hung."""

    def between(self, start: float, end: float) -> Sequence[Sighting]:
        """Oldest first, from the last half minute."""

    def scan(self, on: bool) -> None:
        """While it is off, faces are followed and no new ones are sought."""


@dataclass(frozen=True)
class Source:
    """A sound, over a span of time."""

    bearing: float
    confidence: float  # in the bearing, 0 to 1
    level_db: float  # of full scale
    is_speech: bool


class Locator(Protocol):
    def source(self, start: float, end: float) -> Source | None:
        """The main one in a span of the last half minute. Any thread may ask; nothing blocks."""


@dataclass(frozen=True)
class Talker:
    track: int | None = None  # None is nobody seen
    bearing: float | None = None  # of their voice if that is sure, or else of their face


class Why(Enum):
    BUTTON = "by the talk button"
    NAMED = "called by name"
    EMERGENCY = "an emergency"
    FACING = "facing it"
    GLANCED_AWAY = "only glanced away"
    AT_THE_SCREEN = "has just touched the screen"
    CONTINUES = "continues the conversation"
    BY_EAR = "no camera to say otherwise"
    TO_EACH_OTHER = "turned to each other"
    TURNED_AWAY = "turned away"
    PASSING = "passing at a distance"
    NOBODY_THERE = "nobody in view"
    ELSEWHERE = "a voice from elsewhere"
    NOT_THE_ONE = "told to attend to someone else"


_CALLS = (Why.BUTTON, Why.NAMED, Why.EMERGENCY)
NOT_FOR_USHER = {
    *(Why.TO_EACH_OTHER, Why.TURNED_AWAY, Why.PASSING),
    *(Why.NOBODY_THERE, Why.ELSEWHERE, Why.NOT_THE_ONE),
}


@dataclass(frozen=True)
class Utterance:
    start: float
    end: float
    words: str = ""
    by_button: bool = False


@dataclass(frozen=True)
class Verdict:
    why: Why
    talker: Talker = Talker()
    source: Source | None = None

    @property
    def addressed(self) -> bool:
        return self.why not in NOT_FOR_USHER


@dataclass(frozen=True)
class Conversation:
    """What went before an utterance. A visit begins with a new one."""

    partner: Talker | None = None  # whom Usher last answered
    replied_at: float = -math.inf  # when it last stopped speaking; infinity while it speaks
    asked: bool = False  # and whether it ended on a question
    touched_at: float = -math.inf
    called_at: float = -math.inf  # by name or by the button
    sounding: bool = False  # a reply is being played

    def touched(self, at: float) -> "Conversation":
        return replace(self, touched_at=at)

    def answering(self, verdict: Verdict, at: float) -> "Conversation":
        """A reply has been committed. A word too short to place leaves the partner where it was."""
        talker, was = verdict.talker, self.partner
        if was and talker.bearing is None and talker.track == was.track:
            talker = was
        called_at = at if verdict.why in _CALLS else self.called_at
        return replace(self, partner=talker, replied_at=math.inf, asked=False, called_at=called_at)

    def replied(self, at: float, asked: bool) -> "Conversation":
        return replace(self, replied_at=at, asked=asked)
