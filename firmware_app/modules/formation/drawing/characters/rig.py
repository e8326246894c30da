"""Reads a Pose in the picture's terms: x to the viewer's right, y down."""

import math

from firmware_app.contracts.face import Pose

MAX_TURN_DEG = 25.0
MAX_ROLL_DEG = 14.0
FACE_RADIUS = 170.0


def _within(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))


class Rig:
    """A `side` is -1 on the viewer's left, which is the avatar's Right, and 1 opposite."""

    def __init__(self, pose: Pose) -> None:
        self.pose = pose
        self.breath = max(0.0, min(1.0, pose.breath))
        self._yaw = -math.radians(_within(pose.head_yaw, MAX_TURN_DEG))
        self.turn_x = math.sin(self._yaw)
        self.turn_y = -math.sin(math.radians(_within(pose.head_pitch, MAX_TURN_DEG)))
        self.roll = -math.radians(_within(pose.head_roll, MAX_ROLL_DEG))
        # A flat picture shows less of a turn than a solid would, so the eyes make up some of it.
        self.look_x = _within(-(pose.gaze_yaw + 0.6 * pose.head_yaw) / 26, 1)
        self.look_y = _within(-(pose.gaze_pitch + 0.8 * pose.head_pitch) / 24, 1)

    def shape(self, name: str) -> float:
        return max(0.0, min(1.0, self.pose.shapes.get(name, 0.0)))

    def sided(self, name: str, side: int) -> float:
        return self.shape(name + ("Left" if side > 0 else "Right"))

    def paired(self, name: str) -> float:
        return (self.sided(name, -1) + self.sided(name, 1)) / 2

    def on_face(
        self, x: float, y: float, radius: float = FACE_RADIUS
    ) -> tuple[float, float, float]:
        """Where a point of the curved face has turned to, and how much narrower it looks there."""
        rest = math.asin(x / radius)
        turned = rest + 0.56 * self._yaw
        return (
            radius * math.sin(turned),
            y + 0.39 * radius * self.turn_y,
            math.cos(turned) / math.cos(rest),
        )

    def mouth_aside(self) -> float:
        return self.shape("mouthLeft") - self.shape("mouthRight")

    def droop(self) -> float:
        """How downcast the face is, 0 to 1."""
        worry = max(0.0, self.shape("browInnerUp") - 1.5 * self.paired("browOuterUp"))
        return 0.6 * worry + 0.4 * self.paired("mouthFrown")

    def ear_droop_deg(self, side: int) -> float:
        """ARKit has no ears. These rise with the brow on their side, and sink with the mood."""
        alert = self.sided("browOuterUp", side) - 0.7 * self.sided("browDown", side)
        return 24 - 13 * alert + 62 * self.droop()
