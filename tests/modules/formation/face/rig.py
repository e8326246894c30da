"""A stage in front of people whom the test places."""

from types import SimpleNamespace

import numpy as np

from firmware_app.contracts.face import FPS
from firmware_app.contracts.scene import Sighting
from firmware_app.modules.formation.face.lips import LipTrack
from firmware_app.modules.formation.face_state import FaceState, Line


class Hall:
    def __init__(self, *people, seed=1):
        self.face_state, self.now = FaceState(seed), 100.0
        self.face_state.watch(self)
        self.holds(*people)

    def holds(self, *people):
        self.sighting = Sighting(self.now, people)

    def say(self, caption, phonemes=(), after_s=0.0, spoken=""):
        playback = SimpleNamespace(starts_at=self.now + after_s)
        self.face_state.add_line(Line(caption, LipTrack(phonemes), playback, spoken))

    def poses(self, seconds):
        times = self.now + np.arange(1, round(seconds * FPS) + 1) / FPS
        self.now = float(times[-1])
        return [self.face_state.frame(float(now)).pose for now in times]

    def looks(self, seconds):
        """The bearing that each frame looks along."""
        return np.array([pose.head_yaw + pose.gaze_yaw for pose in self.poses(seconds)])


def at(looks, bearing):
    return np.abs(looks - bearing) < 4
