"""Turns each shot into a sighting and cues, and says when to look next and when it cannot see."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeAlias

from firmware_app.contracts.camera import CAMERA_FPS, FaceModels, Shot, Shots
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.hardware_settings import Camera
from firmware_app.contracts.runtime import Troubles
from firmware_app.contracts.scene import (
    Arrived,
    CameraLost,
    Departed,
    HeadAngles,
    Sighting,
    unturned,
)
from firmware_app.modules.capture.sight.detection import View, detections
from firmware_app.modules.capture.sight.search import Light, Search
from firmware_app.modules.capture.sight.tracker import Tracker

SightCue: TypeAlias = Arrived | Departed | CameraLost

HISTORY_S = 30.0
BLIND_AFTER_S = 1.0  # a passing sleeve, or a camera still finding its exposure, is no fault
REOPEN_DARK_S = 60.0  # some cameras fail by giving black

EMPTY_FRAMES, PEOPLE_FRAMES = 2, 3  # a look at every second frame, or every third
SHARE = 0.095  # the rest of the 15% is for the camera's own thread, which decodes
BURST_S = 0.08  # of processor time, which may be spent ahead
EASED_S = 0.6
LONGEST_EASE_S = 5.0  # in case the end of it is never announced


class Sight:
    """One thread calls `look`. The rest is `SightResults`."""

    def __init__(
        self,
        settings: Camera,
        shots: Shots,
        load_models: Callable[[], FaceModels],
        troubles: Troubles,
        post: Callable[[SightCue], object],
        head: HeadAngles = unturned,
    ) -> None:
        self._settings = settings
        self._shots = shots
        self._load_models = load_models
        self._troubles = troubles
        self._post = post
        self._head = head if settings.on_head else unturned
        self._tracker = Tracker(settings.near_m)
        self._search: Search | None = None
        self._history: deque[Sighting] = deque()
        self._dark_since = math.inf
        self._is_blind = self._is_dark = False
        self._is_new = True
        self.sighting: Sighting | None = None
        self.scans = True  # any thread may set it

    def between(self, start: float, end: float) -> Sequence[Sighting]:
        return [each for each in self._history.copy() if start <= each.at <= end]

    def look(self) -> float | None:
        """Returns the time of the frame, if there was one."""
        try:
            shot = self._shots.take()
        except UsherError as fault:
            self.fail(str(fault))
            return None
        if shot:
            self._see(shot)
        return shot.at if shot else None

    def fail(self, message: str | None) -> None:
        """With no message, it stops seeing and nothing is wrong."""
        self.sighting, self._is_dark = None, False
        self._tracker.forget()
        self._troubles("camera", message)
        if not self._is_blind:
            self._is_blind = True
            self._post(CameraLost())

    def unload(self) -> None:
        """The models are loaded again for the next shot."""
        self._search = None

    def _see(self, shot: Shot) -> None:
        # Loaded even in the dark, so that the first face need not wait.
        search = self._search = self._search or Search(self._load_models())
        light = Light.of(shot.picture)
        if fault := light.fault(shot.picture):
            self._see_nothing(shot.at, fault)
            return
        height, width, _ = shot.picture.shape
        view = View(self._settings, width, height, self._head(shot.at))
        seen = detections(search.faces(shot, light, view, self.scans), shot.picture, view)
        sighting, cues = self._tracker.update(shot.at, seen, view)
        self._history.append(sighting)
        while self._history[0].at < shot.at - HISTORY_S:
            self._history.popleft()
        self.sighting, self._dark_since = sighting, math.inf
        if self._is_blind or self._is_new:  # the trouble may be one that a predecessor reported
            self._is_blind = self._is_dark = self._is_new = False
            self._troubles("camera", None)
        for cue in cues:
            self._post(cue)

    def _see_nothing(self, at: float, fault: str) -> None:
        self._dark_since = min(self._dark_since, at)
        # Only a change of state is reported: at dusk a picture wavers between dark and covered.
        if at - self._dark_since >= BLIND_AFTER_S and not self._is_dark:
            self.fail(fault)
            self._is_dark = True
        if at - self._dark_since >= REOPEN_DARK_S:
            self._dark_since = at
            self._shots.reopen()


class Pace:
    """When to look next: often enough for the gaze, and within sight's share of a core."""

    def __init__(self) -> None:
        self._looked_at = self._eased_at = -math.inf
        self._frames = EMPTY_FRAMES
        self._paid_at = -math.inf  # when the work so far will have come down to its share

    def ease_off(self, now: float, eased: bool) -> None:
        self._eased_at = now if eased else -math.inf

    def looked(self, at: float, work_s: float, anyone: bool) -> None:
        self._looked_at = at
        self._frames = PEOPLE_FRAMES if anyone else EMPTY_FRAMES
        self._paid_at = max(self._paid_at, at) + work_s / SHARE

    def rest_s(self, now: float) -> float:
        # It asks half a frame early, because it is given the frame that follows.
        due = self._looked_at + (self._frames - 0.5) / CAMERA_FPS
        if now - self._eased_at < LONGEST_EASE_S:
            due = max(self._looked_at, self._eased_at) + EASED_S
        return max(0.0, max(due, self._paid_at - BURST_S / SHARE) - now)
