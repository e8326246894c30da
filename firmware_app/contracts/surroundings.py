"""The scene as capture hands it on: faces and sound aligned, and grounded in the venue."""

from dataclasses import dataclass
from enum import StrEnum

from firmware_app.contracts.scene import Verdict


class Zone(StrEnum):
    AT_THE_KIOSK = "at_the_kiosk"
    FURTHER_OFF = "further_off"


@dataclass(frozen=True)
class Landmark:
    """A place whose direction from this kiosk is known."""

    name: str
    degrees: float
    actions: tuple[str, ...] = ()  # what can be done there just now


@dataclass(frozen=True)
class Layout:
    """What Domain Access knows of the space around the kiosk."""

    near_m: float  # how far the kiosk's own zone reaches
    landmarks: tuple[Landmark, ...] = ()


@dataclass(frozen=True)
class Figure:
    track: int
    bearing: float
    distance_m: float
    facing: bool
    zone: Zone
    towards: str = ""  # the landmark in whose direction they stand


@dataclass(frozen=True)
class Surroundings:
    figures: tuple[Figure, ...] | None = None  # None while it cannot see
    landmarks: tuple[Landmark, ...] = ()
    verdict: Verdict | None = None  # on speech; it holds the sound's descriptor, and whose it was

    @property
    def party(self) -> tuple[Figure, ...]:
        return tuple(each for each in self.figures or () if each.zone is Zone.AT_THE_KIOSK)

    @property
    def visitor(self) -> Figure | None:
        """Whoever spoke, if they are seen. A typist is the nearest at the kiosk."""
        if not self.verdict:
            return min(self.party, key=lambda each: each.distance_m, default=None)
        track = self.verdict.talker.track
        return next((each for each in self.figures or () if each.track == track), None)

    @property
    def visitor_bearing(self) -> float | None:
        if visitor := self.visitor:
            return visitor.bearing
        return self.verdict.talker.bearing if self.verdict else None
