"""One face in one picture, placed in the room."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from firmware_app.contracts.camera import Face, Picture
from firmware_app.modules.capture.sight.view import View

Colour: TypeAlias = tuple[float, float, float]  # logarithms: brightness, redness and blueness
# Of the hair, the skin and the clothes, where those are in the picture. They tell apart the few
# people in view for a few seconds, and could not pick anyone out later.
Colours: TypeAlias = tuple[Colour | None, ...]

NOISE_FLOOR = 16  # added to each level, as the logarithm of a dark one is mostly noise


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
