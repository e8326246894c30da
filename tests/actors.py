"""Cuts a person out of a picture, and makes them talk or turn their head."""

import importlib.util
import math
from functools import cache
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from firmware_app.contracts.camera import FACE_WIDTH_M, Face, Picture, Square
from firmware_app.devices.replayed.camera import film_frames
from firmware_app.engines.faces import LiteFaceModels

FACE_PX = 96  # in a cut-out
SIZE = (3 * FACE_PX, 8 * FACE_PX)
CENTRE = (SIZE[0] // 2, FACE_PX + FACE_PX // 8)  # of the face
UPPER_LIP, LOWER_LIP, MOUTH_CORNERS = 13, 14, [61, 291]  # among the landmarks
THROAT = (58, 26, 28)


class Actor:
    def __init__(self, picture: Picture, face: Face, models: LiteFaceModels) -> None:
        x, y, side = face.square
        scale = side / FACE_PX
        # Where the picture ends, its edge is drawn out, which gives a portrait a body.
        margin = math.ceil(SIZE[1] * scale)
        padded = np.pad(picture, ((margin, margin), (margin, margin), (0, 0)), "edge")
        left, top = margin + x - CENTRE[0] * scale, margin + y - CENTRE[1] * scale
        box = (left, top, left + SIZE[0] * scale, top + SIZE[1] * scale)
        self._plain = np.asarray(Image.fromarray(padded).resize(SIZE, box=box))
        self._points, _ = models.landmarks(self._plain, Face(Square(*CENTRE, FACE_PX), 1.0))
        self._outline = np.asarray(_outline())
        self.cut_out = cache(self._cut_out)

    def _cut_out(self, open_mm: int, turned: float) -> Image.Image:
        pixels = self._opened(open_mm) if open_mm else self._plain
        pixels = np.dstack([pixels, self._outline])
        return Image.fromarray(self._turned(pixels, turned) if turned else pixels)

    def _opened(self, open_mm: int) -> Picture:
        """The jaw drops, most in the middle of the mouth."""
        (left, _, _), (right, _, _) = self._points[MOUTH_CORNERS]
        lips = self._points[[UPPER_LIP, LOWER_LIP], 1].mean()
        rows, columns = np.indices(self._plain.shape[:2])
        aside = (2 * columns - left - right) / (right - left)
        below = (rows - lips) / FACE_PX
        reach = 1 + 4 * below.clip(0, 0.2)  # the chin is wider than the mouth
        drop = open_mm / 1000 / FACE_WIDTH_M * FACE_PX * (1 - (aside / reach) ** 2).clip(0)
        source = rows - np.where(below > 0, drop * (2 - 2.5 * below).clip(0, 1), 0)
        opened: Picture = self._plain[source.round().astype(int), columns]
        opened[(below > 0) & (source < lips)] = THROAT
        return opened

    def _turned(self, pixels: Picture, degrees: float) -> Picture:
        """The face is turned by its landmarks' depth, in front of a head that is all hair."""
        x, y, z = self._points.T
        top, bottom = int(y.min()), int(y.max())
        crown = pixels[top - FACE_PX // 4 : top - FACE_PX // 8, CENTRE[0] - 8 : CENTRE[0] + 8]
        turned = pixels.copy()
        turned[:bottom, :, :3] = crown[..., :3].mean(axis=(0, 1))
        if abs(degrees) > 90:
            return turned
        way = 1 if degrees > 0 else -1
        sin, cos = math.sin(math.radians(abs(degrees))), math.cos(math.radians(degrees))
        across = way * (np.arange(SIZE[0]) - CENTRE[0])
        for row in range(top, bottom):
            level = np.abs(y - row) < FACE_PX / 12
            columns = np.arange(int(x[level].min()), int(x[level].max()) + 1)[::way]
            weights = 1 / (4 + (x - columns[:, np.newaxis]) ** 2 + (y - row) ** 2) ** 3
            forward = z.mean() + FACE_PX / 4 - weights @ z / weights.sum(axis=1)
            # Whatever would move back behind what is already drawn is hidden by it.
            moved = np.maximum.accumulate(across[columns] * cos + forward * sin)
            shown = (across >= moved[0]) & (across <= moved[-1])
            source = np.interp(across[shown], moved, columns).round().astype(int)
            turned[row, shown, :3] = pixels[row, source, :3]
            turned[row, across > moved[-1], 3] = 0
        return turned


def cast(detector: Path) -> list[Actor]:
    """Whoever is found in NASA's public-domain portrait, which comes with scikit-image."""
    portrait = Path(importlib.util.find_spec("skimage").origin).parent / "data" / "astronaut.png"
    models, [(picture, _)] = LiteFaceModels(detector), film_frames(portrait)
    return [Actor(picture, face, models) for face in _faces(picture, models)]


def _faces(picture: Picture, models: LiteFaceModels) -> list[Face]:
    height, width, _ = picture.shape
    rough = models.detect(picture, Square(width / 2, height / 2, max(width, height)))
    faces = (models.inspect(picture, models.inspect(picture, each)) for each in rough)
    return [face for face in faces if face.score > 0.5]


def _outline() -> Image.Image:
    def box(left: float, top: float, right: float, bottom: float) -> list[float]:
        return [CENTRE[i % 2] + FACE_PX * v for i, v in enumerate((left, top, right, bottom))]

    outline = Image.new("L", SIZE)
    draw = ImageDraw.Draw(outline)
    draw.ellipse(box(-0.68, -1.05, 0.68, 0.75), 255)
    draw.rectangle(box(-0.4, 0.4, 0.4, 1.2), 255)
    draw.rounded_rectangle(box(-1.35, 0.85, 1.35, 8), 0.7 * FACE_PX, 255)
    return outline.filter(ImageFilter.GaussianBlur(2))
