"""The scene's descriptors: who is seen, and where a sound comes from.

Bearings are degrees from the kiosk's own straight ahead, positive to the avatar's right, however
the sensors are mounted or the head is turned. Times are monotonic.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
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
