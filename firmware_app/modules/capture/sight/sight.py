"""Turns each shot into a sighting and cues, and says when the camera is of no use."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from typing import TypeAlias

from firmware_app.contracts.camera import FaceModels, Shot, Shots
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
from firmware_app.modules.capture.sight.detection import detections
from firmware_app.modules.capture.sight.light import Light
from firmware_app.modules.capture.sight.search import Search
from firmware_app.modules.capture.sight.tracker import Tracker
from firmware_app.modules.capture.sight.view import View

SightCue: TypeAlias = Arrived | Departed | CameraLost

HISTORY_S = 30.0
BLIND_AFTER_S = 1.0  # a passing sleeve, or a camera still finding its exposure, is no fault
REOPEN_DARK_S = 60.0  # some cameras fail by giving black


class Sight:
    """One thread calls `look`. The rest is `Eyes`."""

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
