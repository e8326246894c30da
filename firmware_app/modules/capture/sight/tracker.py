"""Joins glimpses into tracks, and says who arrives and who departs. It has no clock and no I/O."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from firmware_app.contracts.scene import Arrived, Departed, Sighting
from firmware_app.modules.capture.sight.detection import Detection
from firmware_app.modules.capture.sight.track import Track
from firmware_app.modules.capture.sight.view import View

HOLD_S = 2.0
FLEETING_LOOKS, FLEETING_HOLD_S = 2, 0.3  # what was seen so seldom may have been no face
LOOKED_AWAY_HOLD_S = 15.0  # for someone whom the head has turned the camera away from
LONGEST_STEP_S = 0.3  # a longer wait between looks is no evidence that anyone has gone
WITHDRAWN_M = 1.0  # beyond `near_m`
STRANGER_COST = 4.0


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
