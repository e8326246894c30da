"""Where the camera points at one instant, and so where in the room each face in its picture is."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from firmware_app.contracts.camera import FACE_WIDTH_M, Face, Picture, Square
from firmware_app.contracts.hardware_settings import Camera

Ray = tuple[float, float, float]  # right, up and forward

Colour: TypeAlias = tuple[float, float, float]  # logarithms: brightness, redness and blueness
# Of the hair, the skin and the clothes, where those are in the picture. They tell apart the few
# people in view for a few seconds, and could not pick anyone out later.
Colours: TypeAlias = tuple[Colour | None, ...]

NOISE_FLOOR = 16  # added to each level, as the logarithm of a dark one is mostly noise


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


@dataclass(frozen=True)
class Detection:
    bearing: float
    elevation: float
    distance_m: float
    yaw: float = 0.0
    pitch: float = 0.0
    lips_mm: float | None = None
    occlusion: float = 0.0
    colours: Colours = ()
    at_edge: bool = False  # of the picture, where part of a face may pass for a smaller whole


def detections(faces: Sequence[Face], picture: Picture, view: View) -> list[Detection]:
    return [
        Detection(
            *view.locate(face.square),
            face.yaw,
            face.pitch,
            face.lips_mm,
            _occlusion(face, faces, view),
            _colours(face, picture),
            view.outside(face.square._replace(side=1.6 * face.square.side)) > 0,
        )
        for face in faces
    ]


def unlikeness(one: Colours, other: Colours) -> float:
    """About 0.05 for one person a moment apart. Hue counts most, as exposure does not change it."""
    gaps = [
        abs(a[0] - b[0]) / 2 + math.dist(a[1:], b[1:])
        for a, b in zip(one, other, strict=False)
        if a and b
    ]
    return sum(gaps) / len(gaps) if gaps else 0.0


def _occlusion(face: Face, faces: Sequence[Face], view: View) -> float:
    own = face.square
    heads = (f.square._replace(side=1.3 * f.square.side) for f in faces if f.square.side > own.side)
    hidden = max([view.outside(own), 1 - face.score, *(head.covers(own) for head in heads)])
    return min(hidden, 0.9)


def _colours(face: Face, picture: Picture) -> Colours:
    x, y, side = face.square
    right, up = math.sin(math.radians(face.roll)), math.cos(math.radians(face.roll))
    return (
        _colour(picture, x + 0.7 * side * right, y - 0.7 * side * up, 0.15 * side),
        _colour(picture, x, y, 0.25 * side),
        _colour(picture, x - 0.8 * side * right, y + 1.7 * side, 0.4 * side),
    )


def _colour(picture: Picture, x: float, y: float, reach: float) -> Colour | None:
    height, width, _ = picture.shape
    if not (0 <= x < width and 0 <= y < height):
        return None
    step = 1 + int(reach / 4)
    rows, columns = (slice(max(0, int(at - reach)), int(at + reach) + 1, step) for at in (y, x))
    levels = picture[rows, columns].mean(axis=(0, 1)).tolist()
    red, green, blue = (math.log(level + NOISE_FLOOR) for level in levels)
    return (red + green + blue) / 3, red - green, blue - green
