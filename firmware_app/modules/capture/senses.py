"""What the camera and the array have found, aligned with each other and with the venue."""

from collections.abc import Callable
from dataclasses import replace

from firmware_app.contracts.geometry import apart
from firmware_app.contracts.scene import (
    Conversation,
    Locator,
    Person,
    SightResults,
    Talker,
    Utterance,
    Verdict,
    Why,
)
from firmware_app.contracts.state import UserState
from firmware_app.contracts.surroundings import Figure, Layout, Surroundings, Zone
from firmware_app.modules.capture.space.addressee import HIDDEN, STILL_MOUTH, attend

TOWARDS_DEGREES = 20.0
MISSED_S = 0.7  # a face that a look or two has missed still counts
STEP_BACK_M = 1.0  # someone who has stopped at the kiosk is still there after this


class Senses:
    """It starts with neither sense. Both give last-known results, so nothing here waits."""

    def __init__(
        self,
        name: str,
        conversation: Callable[[], Conversation],
        turn_to: Callable[[int | None, float | None], None],
        hold_gaze: Callable[[int | None], None] = lambda track: None,
    ) -> None:
        self._hold_gaze = hold_gaze
        self._only: int | None = None
        self._scanning = True
        self._name = name
        self.conversation = conversation
        self._turn_to = turn_to
        self.sight: SightResults | None = None
        self.locator: Locator | None = None

    @property
    def people(self) -> tuple[Person, ...] | None:
        """None while it cannot see."""
        sighting = self.sight.sighting if self.sight else None
        return sighting.people if sighting else None

    @property
    def can_tell(self) -> bool:
        """Whether anything could show that a voice is not for Usher."""
        return self.people is not None or self.locator is not None

    def is_mouthing(self, track: int | None) -> bool:
        return any(each.track == track and each.mouth > STILL_MOUTH for each in self.people or ())

    def prioritise(self, scanning: bool, only: int | None) -> None:
        self._only = only
        self._hold_gaze(only)
        if self.sight and scanning != self._scanning:
            self._scanning = scanning
            self.sight.scan(scanning)

    def attend(self, said: Utterance) -> Verdict:
        verdict = attend(said, self.conversation(), self._name, self.sight, self.locator)
        is_another = self._only not in (None, verdict.talker.track) and not said.by_button
        return replace(verdict, why=Why.NOT_THE_ONE) if is_another else verdict

    def turn_to(self, talker: Talker) -> None:
        if talker != Talker():
            self._turn_to(talker.track, talker.bearing)

    def surroundings(self, layout: Layout, verdict: Verdict | None = None) -> Surroundings:
        if not (self.sight and (latest := self.sight.sighting)):
            return Surroundings(None, layout.landmarks, verdict)
        looks = (*self.sight.between(latest.at - MISSED_S, latest.at), latest)
        seen = {each.track for look in looks for each in look.people if each.occlusion < HIDDEN}
        figures = tuple(_figure(each, layout) for each in latest.people if each.track in seen)
        return Surroundings(figures, layout.landmarks, verdict)


def as_seen(state: UserState, scene: Surroundings) -> UserState:
    """Adds what the scene shows of the visitor. Feelings are never read from a face."""
    visitor = scene.visitor
    return replace(state, turned_away=bool(visitor and not visitor.facing))


def _figure(person: Person, layout: Layout) -> Figure:
    is_near = person.distance_m <= layout.near_m + STEP_BACK_M * person.arrived
    zone = Zone.AT_THE_KIOSK if is_near else Zone.FURTHER_OFF
    offsets = {each.name: apart(each.degrees, person.bearing) for each in layout.landmarks}
    in_line = [name for name, degrees in offsets.items() if degrees <= TOWARDS_DEGREES]
    towards = min(in_line, key=offsets.__getitem__, default="")
    return Figure(person.track, person.bearing, person.distance_m, person.facing, zone, towards)
