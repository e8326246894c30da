"""Whom Usher attends to, and where the eyes and the head aim: there, or at a touch or a place."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from firmware_app.contracts.face import Activity
from firmware_app.contracts.scene import Person
from firmware_app.contracts.servos import Neck
from firmware_app.modules.formation.face.animator import HEAD_SHARE
from firmware_app.modules.formation.face.blend import clamp

Direction: TypeAlias = tuple[float, float]  # yaw and pitch

HOLD_S = 2.0  # on a lost face
MARGIN = 0.15  # of salience, by which a rival must lead
LEAD_S = 0.7  # and for how long
TOLD_S = 8.0  # of idleness, after which the last speaker has no special claim
SAME_PERSON_DEG = 15.0  # between a voice and a face

TOUCH_S = 1.5
NOTICE_S = 0.7  # the look that a newcomer gets
SHARE_S = (0.8, 1.3)  # and a companion of the one it attends to
SHARE_GAP_S = (2.5, 5.0)
MIN_GAP_IN_SPEECH_S = 2.5  # between newcomers, so that a busy hall cannot steal the reply
POINT_PITCH_DEG = 8.0  # over the visitor's shoulder, so that a place behind them is not them
NECK_SHARE = 0.85  # a real head turns further, to keep its screen and camera on the visitor
SLACK_DEG = 2.0  # the eyes alone take up this much, so a tracker's jitter never reaches the head


@dataclass(frozen=True, eq=False)
class Told:
    """Each one is news, even if it names the same person again."""

    track: int | None
    bearing: float | None


def signed(degrees: float) -> float:
    """The same bearing, from -180 to 180."""
    return math.remainder(degrees, 360)


def towards(person: Person) -> Direction:
    return signed(person.bearing), person.elevation


class Focus:
    """The one whom Usher is told has spoken, or else the most salient."""

    def __init__(self) -> None:
        self.track: int | None = None
        self.direction: Direction | None = None  # with no track, that of an unseen voice
        self._told: Told | None = None
        self._told_until = -math.inf
        self._seen_at = -math.inf
        self._unrivalled_at = -math.inf

    def follow(self, now: float, people: Sequence[Person], told: Told | None, idle: bool) -> None:
        if told and told is not self._told:
            self._obey(now, people, told)
        if not idle and now < self._told_until:
            self._told_until = now + TOLD_S
        bound = now < self._told_until

        if person := next((each for each in people if each.track == self.track), None):
            self.direction = towards(person)
            if person.occlusion < 1:  # else sight is holding it already, and the time counts
                self._seen_at = now
            best = max(people, key=lambda each: each.salience)
            if bound or best.salience < person.salience + MARGIN:
                self._unrivalled_at = now
            elif now - self._unrivalled_at >= LEAD_S:
                self._take(now, best)
        elif self.direction and (now < self._seen_at + HOLD_S or (bound and self.track is None)):
            self._look_for(now, people, self.direction[0])
        else:
            self.track = self.direction = None
            self._told_until = -math.inf
            if people:
                self._take(now, max(people, key=lambda each: each.salience))

    def _obey(self, now: float, people: Sequence[Person], told: Told) -> None:
        self._told, self._told_until = told, now + TOLD_S
        if person := next((each for each in people if each.track == told.track), None):
            self._take(now, person)
        elif told.bearing is not None:
            self.track, self.direction = None, (signed(told.bearing), 0.0)
            self._seen_at = -math.inf
        elif told.track is None or told.track != self.track:
            self._told_until = -math.inf

    def _look_for(self, now: float, people: Sequence[Person], bearing: float) -> None:
        """A face where the voice or the lost face was is taken to be theirs."""

        def apart(person: Person) -> float:
            return abs(signed(person.bearing - bearing))

        if people and apart(nearest := min(people, key=apart)) <= SAME_PERSON_DEG:
            self._take(now, nearest)

    def _take(self, now: float, person: Person) -> None:
        self.track, self.direction = person.track, towards(person)
        self._seen_at = self._unrivalled_at = now


class Gaze:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(f"gaze {seed}")
        self._focus = Focus()
        self._told: Told | None = None
        self._looked_at: dict[int, float] = {}  # when each track in view last had a glance
        self._guest: Person | None = None
        self._guest_until = -math.inf
        self._share_at = -math.inf
        self._touch: Direction = (0.0, 0.0)
        self._touch_until = -math.inf
        self._head: Direction = (0.0, 0.0)

    def touch(self, now: float, direction: Direction) -> None:
        self._touch, self._touch_until = direction, now + TOUCH_S

    def follow(
        self, now: float, people: Sequence[Person], told: Told | None, activity: Activity
    ) -> None:
        attended = self._focus.track
        self._focus.follow(now, people, told, activity is Activity.IDLE)
        others = [each for each in people if each.track != self._focus.track and each.occlusion < 1]
        newcomers = [each for each in others if each.track not in self._looked_at]
        self._looked_at = {each.track: self._looked_at.get(each.track, 0.0) for each in people}
        companions = [each for each in others if each.arrived]
        guest = self._guest.track if self._guest and now < self._guest_until else None
        self._guest = next((each for each in others if each.track == guest), None)

        is_news, self._told = told is not self._told, told
        engaged = activity in (Activity.LISTENING, Activity.THINKING)
        rested = activity is Activity.IDLE or now >= self._guest_until + MIN_GAP_IN_SPEECH_S
        if is_news or engaged or attended != self._focus.track:
            self._guest, self._share_at = None, now + self._random.uniform(*SHARE_GAP_S)
        elif newcomers and rested:
            self._glance(now, max(newcomers, key=lambda each: each.salience), NOTICE_S)
        elif companions and now >= self._share_at:
            overdue = min(companions, key=lambda each: self._looked_at[each.track])
            self._glance(now, overdue, self._random.uniform(*SHARE_S))

    def aim(
        self, now: float, place_degrees: float | None, neck: Neck
    ) -> tuple[Direction | None, Direction]:
        """What to look at, if anything, and the angles for the head."""
        share = NECK_SHARE if neck.reach_deg else HEAD_SHARE
        target = towards(self._guest) if self._guest else self._focus.direction
        if now < self._touch_until:
            target = self._touch
        elif place_degrees is not None:
            target, share = (signed(place_degrees), POINT_PITCH_DEG), NECK_SHARE
            self._share_at = now + SHARE_GAP_S[0]  # it comes back to the one who asked
        slack = SLACK_DEG if target else 0.0
        yaw, pitch = (
            clamp(head, angle * share - slack, angle * share + slack)
            for head, angle in zip(self._head, target or (0.0, 0.0), strict=True)
        )
        self._head = yaw, pitch
        return target, self._head

    def _glance(self, now: float, person: Person, for_s: float) -> None:
        self._guest, self._guest_until = person, now + for_s
        self._looked_at[person.track] = now
        self._share_at = self._guest_until + self._random.uniform(*SHARE_GAP_S)
