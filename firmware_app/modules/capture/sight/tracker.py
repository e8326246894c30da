"""Joins glimpses into tracks, and says who arrives and who departs. It has no clock and no I/O."""

import itertools
import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from firmware_app.contracts.scene import Arrived, Departed, Person, Sighting
from firmware_app.modules.capture.sight.detection import Colour, Detection, View, unlikeness

FACING_DEGREES, TURNED_AWAY_DEGREES = 40, 55  # between them, nothing changes
TURNING_S = 0.4  # a shorter look aside is a glance
PITCH_SHARE = 0.5  # people look down at the screen, and the camera is seldom at eye level
# They have stopped if, for so many seconds, they stay within so many metres across and in depth.
# The second is for those who sway or fidget. Either is far slower than a stroll.
STOPS = ((0.7, 0.09, 0.12), (2.0, 0.25, 0.3))
DEPTH_NOISE = 0.08  # a share of the distance
MOUTH_S = 0.8
LIPS_JITTER_MM, LIPS_TALKING_MM = 0.3, 0.7  # from one look to the next
SPRINT_M_S = 3.0  # anything faster is a cut in a film
COAST_S = 1.2  # how long someone out of sight is expected to keep going
JUMP_COST, MOST_UNLIKE_COST = 2.5, 3.5

HOLD_S = 2.0
FLEETING_LOOKS, FLEETING_HOLD_S = 2, 0.3  # what was seen so seldom may have been no face
LOOKED_AWAY_HOLD_S = 15.0  # for someone whom the head has turned the camera away from
LONGEST_STEP_S = 0.3  # a longer wait between looks is no evidence that anyone has gone
WITHDRAWN_M = 1.0  # beyond `near_m`
STRANGER_COST = 4.0


class Track:
    """What is known of one person: where they are going, whether they face us, and if they talk."""

    def __init__(self, number: int, at: float, first: Detection) -> None:
        self.number = number
        self.last, self.seen_at = first, at
        self.looks = 1
        self.unseen_s = 0.0  # counts only time in which they were looked for
        self.arrived = False
        self.distance_m = first.distance_m
        self._bearing, self._elevation = first.bearing, first.elevation
        self._yaw, self._pitch = first.yaw, first.pitch
        self._degrees_per_s = 0.0
        self._colours = first.colours
        self._facing = _aside(first) <= (FACING_DEGREES + TURNED_AWAY_DEGREES) / 2
        self._toward_at = at
        self._trail = deque([(at, first)])

    def cost(self, at: float, detection: Detection) -> float:
        """How hard it is to believe that this is the same person. About 1 is ordinary."""
        last, gap_s = self.last, at - self.seen_at
        slack_m = 0.12 + 0.2 * min(gap_s, 2)
        onward = last.bearing + self._degrees_per_s * min(gap_s, COAST_S)
        across_m = min(
            _metres(detection.bearing - onward, last),
            _metres(detection.bearing - last.bearing, last) + slack_m / 2,  # they may have stopped
        )
        up_m = _metres(detection.elevation - last.elevation, last)
        # A profile seems smaller than it is, and its colours are taken from the wrong places.
        has_turned = (_aside(last) > TURNED_AWAY_DEGREES) != (
            _aside(detection) > TURNED_AWAY_DEGREES
        )
        trust = 0.3 if last.at_edge or detection.at_edge or has_turned else 1.0
        depth = 0.6 * trust * math.log(detection.distance_m / self.distance_m)
        place = math.hypot(across_m, up_m, depth) / slack_m
        looks = unlikeness(self._colours, detection.colours) / (0.24 if has_turned else 0.12)
        if self.unseen_s:
            return place + looks + 0.3 * min(self.unseen_s, 2)
        # From one look to the next, a cut or a knock may change the place, or a light switch the
        # looks, but not both.
        if place > JUMP_COST:
            return JUMP_COST + place / 100 + looks
        return place + min(looks, MOST_UNLIKE_COST * max(trust, 0.5))

    def see(self, at: float, detection: Detection) -> None:
        gap_s = max(at - self.seen_at, 0.01)

        def eased(old: float, new: float, lag_s: float) -> float:
            return new + (old - new) * math.exp(-gap_s / lag_s)

        speed = _wrapped(detection.bearing - self.last.bearing) / gap_s
        if _metres(speed * gap_s, detection) > SPRINT_M_S * gap_s:
            speed = 0.0
        self._degrees_per_s = eased(self._degrees_per_s, speed, 0.15) if self.looks > 1 else speed
        self._bearing = detection.bearing + eased(
            _wrapped(self._bearing - detection.bearing), 0, 0.07
        )
        self._elevation = eased(self._elevation, detection.elevation, 0.07)
        self.distance_m = eased(self.distance_m, detection.distance_m, 0.15)
        self._yaw = eased(self._yaw, detection.yaw, 0.1)
        self._pitch = eased(self._pitch, detection.pitch, 0.1)
        if detection.occlusion < 0.2:  # or they would take on the colours of whoever is in front
            pairs = zip(self._colours, detection.colours, strict=False)
            self._colours = tuple(_mixed(old, new, eased(0, 1, 0.5)) for old, new in pairs)
        if _aside(detection) <= TURNED_AWAY_DEGREES:
            self._toward_at = at
        turned_away = at - self._toward_at >= TURNING_S
        self._facing = not turned_away and (self._facing or _aside(detection) <= FACING_DEGREES)
        self._trail.append((at, detection))
        while self._trail[1][0] <= at - STOPS[-1][0]:
            self._trail.popleft()
        self.last, self.seen_at, self.unseen_s = detection, at, 0.0
        self.looks += 1

    def has_stopped(self, near_m: float) -> bool:
        """Near by, and turned roughly this way."""
        if self.distance_m > near_m or _aside(self.last) > TURNED_AWAY_DEGREES:
            return False
        for seconds, across_m, depth_m in STOPS:
            stay = self._latest(seconds)
            if len(stay) < 3:
                continue
            bearings = [_wrapped(each.bearing - self.last.bearing) for each in stay]
            depths = [each.distance_m for each in stay]
            if (
                _metres(max(bearings) - min(bearings), self.last) <= across_m
                and max(depths) - min(depths) <= max(depth_m, DEPTH_NOISE * self.distance_m)
                and 2 * sum(_aside(each) <= TURNED_AWAY_DEGREES for each in stay) > len(stay)
            ):
                return True
        return False

    def person(self, near_m: float) -> Person:
        mouth = 0.0 if self.unseen_s else self._mouth()
        occlusion = 1.0 if self.unseen_s else self.last.occlusion
        nearness = max(0.0, 1 - self.distance_m / (2 * near_m))
        claim = 0.35 * nearness + 0.25 * self._facing + 0.2 * mouth + 0.2 * self.arrived
        return Person(
            self.number,
            _wrapped(self._bearing),
            self._elevation,
            self.distance_m,
            self._yaw,
            self._pitch,
            self._facing,
            mouth,
            occlusion,
            claim * (1 - occlusion / 2),
            self.arrived,
        )

    def _latest(self, seconds: float) -> list[Detection]:
        """The glimpses that span so long, or none if the track is younger."""
        span = []
        for at, detection in reversed(self._trail):
            span.append(detection)
            if at <= self.seen_at - seconds + 0.01:
                return span
        return []

    def _mouth(self) -> float:
        lips = [each.lips_mm for at, each in self._trail if at >= self.seen_at - MOUTH_S]
        steps = sorted(abs(a - b) for a, b in pairwise(lips) if a is not None and b is not None)
        steps = steps[:-2]  # a smile or a yawn is a step or two, and talk is many
        if len(steps) < 2:
            return 0.0
        jitter_mm = LIPS_JITTER_MM * max(1.0, self.distance_m)
        return min(max((sum(steps) / len(steps) - jitter_mm) / LIPS_TALKING_MM / 2, 0.0), 1.0)


def _aside(detection: Detection) -> float:
    return math.hypot(detection.yaw, PITCH_SHARE * detection.pitch)


def _wrapped(degrees: float) -> float:
    return (degrees + 180) % 360 - 180


def _metres(degrees: float, at: Detection) -> float:
    return abs(math.radians(_wrapped(degrees))) * at.distance_m


def _mixed(old: Colour | None, new: Colour | None, share: float) -> Colour | None:
    if not (old and new):
        return old or new
    brightness, redness, blueness = (a + share * (b - a) for a, b in zip(old, new, strict=True))
    return brightness, redness, blueness


@dataclass
class _Entry:
    track: Track
    seen_in: View
    withdrawn_s: float = 0.0


class Tracker:
    def __init__(self, near_m: float) -> None:
        self._near_m = near_m
        self._numbers = itertools.count(1)
        self._entries: list[_Entry] = []
        self._at: float | None = None

    def forget(self) -> None:
        """Everyone, without a departure."""
        self._entries = []

    def update(
        self, at: float, detections: Sequence[Detection], view: View
    ) -> tuple[Sighting, list[Arrived | Departed]]:
        step_s = 0.0 if self._at is None else min(max(at - self._at, 0.001), LONGEST_STEP_S)
        self._at = at
        costs = [[entry.track.cost(at, each) for each in detections] for entry in self._entries]
        chosen = pair_off(costs)
        cues: list[Arrived | Departed] = []
        staying = []
        for row, entry in enumerate(self._entries):
            track = entry.track
            if row in chosen:
                track.see(at, detections[chosen[row]])
                entry.seen_in = view
                if not track.arrived and track.has_stopped(self._near_m):
                    track.arrived = True
                    cues.append(Arrived(track.number))
            else:
                track.unseen_s += step_s
            withdrawn = track.arrived and track.distance_m > self._near_m + WITHDRAWN_M
            entry.withdrawn_s = entry.withdrawn_s + step_s if withdrawn else 0.0
            if _is_held(entry, view, step_s):
                staying.append(entry)
            elif track.arrived:
                cues.append(Departed(track.number))
        self._entries = staying + [
            _Entry(Track(next(self._numbers), at, detection), view)
            for column, detection in enumerate(detections)
            if column not in chosen.values()
        ]
        return Sighting(at, tuple(each.track.person(self._near_m) for each in self._entries)), cues


def _is_held(entry: _Entry, view: View, step_s: float) -> bool:
    track = entry.track
    if track.unseen_s and track.arrived:
        place = (track.last.bearing, track.last.elevation, track.distance_m)
        if entry.seen_in.shows(*place) and not view.shows(*place):
            track.unseen_s -= step_s * (1 - HOLD_S / LOOKED_AWAY_HOLD_S)
    hold_s = HOLD_S if track.looks > FLEETING_LOOKS else FLEETING_HOLD_S
    return track.unseen_s < hold_s and entry.withdrawn_s < HOLD_S


def pair_off(costs: Sequence[Sequence[float]]) -> dict[int, int]:
    """The column for each row, at the least total. A row with none costs STRANGER_COST.

    Taking the cheapest pair first would swap two people as they cross.
    """
    best: dict[frozenset[int], tuple[float, dict[int, int]]] = {frozenset(): (0.0, {})}
    for row, row_costs in enumerate(costs):
        possible = [(column, cost) for column, cost in enumerate(row_costs) if cost < STRANGER_COST]
        for taken, (total, pairs) in list(best.items()):
            for column, cost in possible:
                key, new_total = taken | {column}, total + cost - STRANGER_COST
                if column not in taken and (key not in best or new_total < best[key][0]):
                    best[key] = (new_total, pairs | {row: column})
    return min(best.values(), key=lambda each: each[0])[1]
