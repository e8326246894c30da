"""Where the camera points at one instant, and so where in the room each pixel lies."""

import math
from dataclasses import dataclass

from firmware_app.contracts.camera import FACE_WIDTH_M, Square
from firmware_app.contracts.hardware_settings import Camera

Ray = tuple[float, float, float]  # right, up and forward


@dataclass(frozen=True)
class View:
    camera: Camera
    width: int
    height: int
    head: tuple[float, float] = (0.0, 0.0)  # the yaw and pitch of whatever carries the camera

    @property
    def focal_px(self) -> float:
        return self.width / 2 / math.tan(math.radians(self.camera.fov_degrees / 2))

    def locate(self, face: Square) -> tuple[float, float, float]:
        """Its bearing, elevation and distance in metres."""
        ray = (face.x - self.width / 2, self.height / 2 - face.y, self.focal_px)
        for yaw, pitch in self._turns:
            ray = _yawed(_pitched(ray, pitch), yaw)
        right, up, forward = ray
        return (
            math.degrees(math.atan2(right, forward)),
            math.degrees(math.atan2(up, math.hypot(right, forward))),
            math.hypot(*ray) * FACE_WIDTH_M / face.side,
        )

    def shows(self, bearing: float, elevation: float, distance_m: float) -> bool:
        """Whether a face there would be wholly in the picture."""
        ray = _yawed(_pitched((0.0, 0.0, 1.0), elevation), bearing)
        for yaw, pitch in reversed(self._turns):
            ray = _pitched(_yawed(ray, -yaw), -pitch)
        right, up, forward = ray
        half = FACE_WIDTH_M / 2 / distance_m
        return (abs(right) + half) * self.focal_px < forward * self.width / 2 and (
            (abs(up) + half) * self.focal_px < forward * self.height / 2
        )

    def outside(self, face: Square) -> float:
        """The share of it that the picture's edges cut off."""
        across = min(face.x, self.width - face.x) / face.side + 0.5
        down = min(face.y, self.height - face.y) / face.side + 0.5
        return 1 - min(max(across, 0), 1) * min(max(down, 0), 1)

    @property
    def _turns(self) -> list[tuple[float, float]]:
        return [(self.camera.yaw_degrees, self.camera.pitch_degrees), self.head]


def _yawed(ray: Ray, degrees: float) -> Ray:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return ray[0] * cos + ray[2] * sin, ray[1], ray[2] * cos - ray[0] * sin


def _pitched(ray: Ray, degrees: float) -> Ray:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return ray[0], ray[1] * cos + ray[2] * sin, ray[2] * cos - ray[1] * sin
