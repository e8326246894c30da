"""Finds faces, and measures each one's size, pose and lips, with MediaPipe's models on LiteRT."""

import cmath
import math
from pathlib import Path
from typing import TypeAlias

import numpy as np
from ai_edge_litert.interpreter import Interpreter
from numpy.typing import NDArray
from PIL import Image

from firmware_app.contracts.camera import FACE_WIDTH_M, Face, Picture, Square

Floats: TypeAlias = NDArray[np.float32]

SIDE = 192  # of both models' input

MESH_FILE = "face_landmark.tflite"
GRID = 48  # the detector has one anchor in the middle of each cell
BOX_PER_WIDTH = 1.1
MARGIN = 1.7  # the mesh expects to see this many face widths
YAW_GAIN = 1.35  # the mesh reads a near profile, of about 60°, as 45°
GOOD_FIT = 6  # its logit is about 20 on a face; below this the points are astray, as on a profile
UPRIGHT_DEGREES = 8  # it needs no help with less tilt than this

# The mesh's points, in pairs from the picture's left to its right, and from top to bottom.
CHEEKS = ([234, 93, 127], [454, 323, 356])
BROW_AND_CHIN = ([10, 109, 338], [152, 148, 377])
LIPS = ([0, 2, 164], [17, 18, 200])  # above and below: their inner edges are lost among teeth


class Network:
    def __init__(self, path: Path, black: float) -> None:
        """It takes values from `black` to 1, and runs on the caller's thread without the GIL."""
        self._model = Interpreter(str(path), num_threads=1)
        self._model.allocate_tensors()
        self._input = self._model.tensor(self._model.get_input_details()[0]["index"])
        self._outputs = [each["index"] for each in self._model.get_output_details()]
        self._black = black

    def run(self, image: Image.Image) -> list[Floats]:
        np.multiply(np.asarray(image), np.float32((1 - self._black) / 255), out=self._input()[0])
        if self._black:
            np.add(self._input(), self._black, out=self._input())
        self._model.invoke()
        return [self._model.get_tensor(index) for index in self._outputs]


def cut_out(picture: Picture, square: Square) -> Image.Image:
    """At the models' size, and black where it lies outside the picture."""
    height, width, _ = picture.shape
    scale = SIDE / square.side
    left, top = square.x - square.side / 2, square.y - square.side / 2
    # The part of the result that the picture fills, in whole pixels, and where that comes from.
    x0, x1 = max(0, math.ceil(-left * scale)), min(SIDE, math.floor((width - left) * scale))
    y0, y1 = max(0, math.ceil(-top * scale)), min(SIDE, math.floor((height - top) * scale))
    result = Image.new("RGB", (SIDE, SIDE))
    if x0 < x1 and y0 < y1:
        xs = [min(max(left + x / scale, 0), width) for x in (x0, x1)]
        ys = [min(max(top + y / scale, 0), height) for y in (y0, y1)]
        column, row = int(xs[0]), int(ys[0])
        part = Image.fromarray(picture[row : math.ceil(ys[1]), column : math.ceil(xs[1])])
        box = (xs[0] - column, ys[0] - row, xs[1] - column, ys[1] - row)
        small = part.resize((x1 - x0, y1 - y0), Image.Resampling.BILINEAR, box, reducing_gap=1.0)
        result.paste(small, (x0, y0))
    return result


def chance(logit: float) -> float:
    return (1 + math.tanh(logit / 2)) / 2


class LiteFaceModels:
    def __init__(self, detector: Path) -> None:
        self._detector = Network(detector, black=-1)
        self._mesh = Network(detector.with_name(MESH_FILE), black=0)

    def detect(self, picture: Picture, window: Square) -> list[Face]:
        boxes, logits = self._detector.run(cut_out(picture, window))
        logits = logits.ravel()
        likely = np.flatnonzero(logits > 0)
        faces: list[Face] = []
        for anchor in likely[np.argsort(-logits[likely])].tolist():
            face = _decode(anchor, boxes[0, anchor].tolist(), chance(logits[anchor]), window)
            if face.square.side > 1 and not any(face.square.is_on(f.square) for f in faces):
                faces.append(face)
        return faces

    def inspect(self, picture: Picture, rough: Face) -> Face:
        points, score = self.landmarks(picture, rough)
        across, down, lips = (_span(points, pair) for pair in (CHEEKS, BROW_AND_CHIN, LIPS))
        width = math.hypot(*across)
        x, y, _ = ((points.min(axis=0) + points.max(axis=0)) / 2).tolist()
        right, below, back = np.cross(across, down).tolist()  # out of the back of the head
        return Face(
            Square(x, y, width),
            score,
            roll=math.degrees(math.atan2(across[1], across[0])),
            yaw=YAW_GAIN * math.degrees(math.atan2(-right, back)),
            pitch=math.degrees(math.atan2(below, math.hypot(right, back))),
            lips_mm=1000 * FACE_WIDTH_M * math.hypot(*lips) / width,
        )

    def landmarks(self, picture: Picture, rough: Face) -> tuple[Floats, float]:
        """468 points in the picture's pixels, with depth away from the lens; and their score."""
        x, y, width = rough.square
        roll = rough.roll if abs(rough.roll) > UPRIGHT_DEGREES else 0.0
        image = cut_out(picture, Square(x, y, width * MARGIN))
        points, logit = self._mesh.run(image.rotate(roll))
        cos, sin = math.cos(math.radians(roll)), math.sin(math.radians(roll))
        back = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]]) * width * MARGIN / SIDE
        placed = (points.reshape(-1, 3) - (SIDE / 2, SIDE / 2, 0)) @ back + (x, y, 0)
        return placed.astype(np.float32), chance((logit.item() - GOOD_FIT) / 3)


def _decode(anchor: int, box: list[float], score: float, window: Square) -> Face:
    """A box is its centre and size; then the eyes, nose, mouth and ears, all from the anchor."""
    row, column = divmod(anchor, GRID)
    x = window.x + ((column + 0.5) / GRID + box[0] / SIDE - 0.5) * window.side
    y = window.y + ((row + 0.5) / GRID + box[1] / SIDE - 0.5) * window.side
    width = box[2] / SIDE * window.side / BOX_PER_WIDTH
    left_eye, right_eye, nose, _, left_ear, right_ear = map(complex, box[4::2], box[5::2])
    roll = math.atan2((right_eye - left_eye).imag, abs((right_eye - left_eye).real))
    level = cmath.rect(1, -roll)
    # The nose stands out from between the ears by about two thirds of the face's width.
    aside = ((nose - (left_ear + right_ear) / 2) * level).real
    yaw = math.atan2(aside * 1.5, ((right_ear - left_ear) * level).real)
    return Face(Square(x, y, width), score, math.degrees(roll), math.degrees(yaw))


def _span(points: Floats, pair: tuple[list[int], list[int]]) -> Floats:
    span: Floats = (points[pair[1]] - points[pair[0]]).mean(axis=0)
    return span
