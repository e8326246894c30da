"""Finds the faces in each picture, with as little inference as will do.

The landmarks follow a face that stays put by themselves. The dearer detector runs only where
something else has changed, so an empty, still room costs none.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from firmware_app.contracts.camera import FACE_WIDTH_M, Face, FaceModels, Picture, Shot, Square
from firmware_app.modules.capture.sight.detection import View

CELLS = 64  # along the longer side
SAMPLES = 4  # each way in a cell, which averages a dim sensor's noise away
CHANGE = 10  # all levels here are of 255
DARK = 22  # even the brightest part is below this
BLANK = 12  # the brightest and darkest parts differ by less
EDGE = 5  # what lies on the lens is out of focus, so no cell stands out by this much
DIM = 60

IS_DARK = "The camera sees only darkness. Light the room, or take off whatever covers the lens."
IS_COVERED = "The camera is covered. Take off whatever is on the lens, or point it at the room."

MAX_FACES = 8
FITS, HALF_FITS = 0.5, 0.1  # the landmarks' score
SURELY_FACE = 0.75  # the detector's, which then needs no second opinion
# Landmarks fit neither a mask nor a profile. Both models read a mask as straight, and each reads
# a profile as a slight turn, so then their readings are added, the detector's this many times.
PROFILE_GAIN = 2
STEADY = 0.15  # of its width: the landmarks do not follow a greater move, yet seem to
SLIPPED = 0.35  # of its width, from where the detector puts it
LEAST_SHARE = 0.06  # of a window's side; the detector misses a narrower face
LEAST_WINDOW_PX = 192
BEYOND_NEAR = 1.25  # faces are sought this much further away than `near_m`
ZOOM_EVERY_S = 0.35
BODIES_EVERY_S = 0.65  # how often to seek a new face in front of, or close by, someone known


@dataclass(frozen=True)
class Light:
    """A coarse copy of a picture's brightness: enough to notice movement, the dark and a cover."""

    cells: NDArray[np.int16]
    cell_px: int

    @staticmethod
    def of(picture: Picture) -> "Light":
        step = max(1, round(max(picture.shape) / CELLS / SAMPLES))
        rows, columns = (side // (step * SAMPLES) for side in picture.shape[:2])
        green = picture[::step, ::step, 1][: rows * SAMPLES, : columns * SAMPLES].astype(np.int16)
        bands = sum((green[each::SAMPLES] for each in range(1, SAMPLES)), green[::SAMPLES])
        sums = sum((bands[:, each::SAMPLES] for each in range(1, SAMPLES)), bands[:, ::SAMPLES])
        return Light(sums // SAMPLES**2, step * SAMPLES)

    def changed_since(self, before: "Light | None") -> NDArray[np.bool_]:
        if not before or before.cells.shape != self.cells.shape:
            return np.ones(self.cells.shape, np.bool_)
        changed: NDArray[np.bool_] = np.abs(self.cells - before.cells) > CHANGE
        return changed

    def fault(self, picture: Picture) -> str | None:
        cells = self.cells
        ordered = np.sort(cells, axis=None)
        few = len(ordered) // 200  # a lamp on a switch, or a chink
        darkest, brightest = int(ordered[few]), int(ordered[-1 - few])
        red, green, _ = picture[:: self.cell_px, :: self.cell_px].mean(axis=(0, 1))
        through_skin = red > 2 * green + DARK
        if brightest < DARK and not through_skin:
            return IS_DARK
        if brightest - darkest < BLANK:
            return IS_COVERED
        if brightest < DIM or through_skin:  # otherwise, a picture with no edges is a bare wall
            sharpest = max(np.abs(np.diff(cells, 2, axis)).max() for axis in (0, 1))
            return IS_COVERED if sharpest < 2 * EDGE else None
        return None


@dataclass
class _Window:
    square: Square
    searched_at: float = -math.inf
    light: Light | None = None  # as it was then


class Search:
    def __init__(self, models: FaceModels) -> None:
        self._models = models
        self._size = (0, 0)
        self._windows: list[_Window] = []  # the whole picture, then closer views of its parts
        self._still: list[Face] = []  # in the last picture
        self._moving: list[Face] = []  # or with no landmarks; either way, left to the detector

    def faces(self, shot: Shot, light: Light, view: View, scans: bool = True) -> list[Face]:
        if self._size != (view.width, view.height):
            self._size, self._still, self._moving = (view.width, view.height), [], []
            self._windows = [_Window(square) for square in windows(view)]
        still: list[Face] = []
        lost = list(self._moving)
        for known in self._still:
            face = self._models.inspect(shot.picture, known)
            if face.score >= FITS and _is_steady(face, known) and _is_new(face, still):
                still.append(face)
            else:
                lost.append(known)
        found: list[Face] = []
        detected = self._detect(shot, light, still, lost) if scans or lost else []
        still = [face for face in still if not _has_slipped(face, detected)]
        for rough in detected:
            if len(still + found) < MAX_FACES and _is_new(rough, still + found):
                new = self._confirmed(shot, rough, was_there=not _is_new(rough, lost))
                found += [new] if new and _is_new(new, still + found) else []
        for known in lost:  # the detector misses some that the landmarks can still follow
            if _is_far(known, found):
                face = self._models.inspect(shot.picture, known)
                found += [face] if face.score >= FITS and _is_new(face, still + found) else []
        fitted = [face for face in found if face.lips_mm is not None]
        self._still = still + [new for new in fitted if any(_is_steady(new, was) for was in lost)]
        self._moving = [face for face in found if face not in self._still]
        # The lips' measure shifts with the framing, so only a followed face's is comparable.
        return still + [replace(face, lips_mm=None) for face in found]

    def _detect(self, shot: Shot, light: Light, still: list[Face], lost: list[Face]) -> list[Face]:
        whole, *parts = self._windows
        small_px = 1.5 * LEAST_SHARE * whole.square.side
        found: list[Face] = []

        def search(window: _Window) -> None:
            window.searched_at, window.light = shot.at, light
            faces = self._models.detect(shot.picture, window.square)
            # A closer view may cut a face in two, so it is trusted only with small ones.
            found.extend(face for face in faces if window is whole or face.square.side < small_px)

        skipped = still if shot.at - whole.searched_at < BODIES_EVERY_S else []
        if lost or _is_stirred(whole, light, skipped):
            search(whole)
        if missed := [f.square for f in lost if f.square.side < small_px and _is_far(f, found)]:
            search(_Window(missed[0]._replace(side=8 * missed[0].side)))
        elif all(shot.at - part.searched_at >= ZOOM_EVERY_S for part in parts):
            stirred = [part for part in parts if _is_stirred(part, light, still + found)]
            if stirred:
                search(min(stirred, key=lambda part: part.searched_at))
        return found

    def _confirmed(self, shot: Shot, rough: Face, was_there: bool) -> Face | None:
        face = self._models.inspect(shot.picture, rough)
        if face.score >= FITS:
            return face
        if was_there or face.score >= HALF_FITS or rough.score >= SURELY_FACE:
            turn = min(PROFILE_GAIN * abs(rough.yaw) + abs(face.yaw), 90)
            return replace(rough, yaw=math.copysign(turn, rough.yaw))
        return None


def windows(view: View) -> list[Square]:
    width, height = view.width, view.height
    whole = Square(width / 2, height / 2, max(width, height))
    furthest_px = view.focal_px * FACE_WIDTH_M / (view.camera.near_m * BEYOND_NEAR)
    side = max(furthest_px / LEAST_SHARE, LEAST_WINDOW_PX)
    if side >= whole.side:
        return [whole]

    def centres(length: int) -> list[float]:
        count = 1 + math.ceil((length - side) / (side * (1 - 2 * LEAST_SHARE)))  # they overlap
        return [length / 2] if count < 2 else list(np.linspace(side / 2, length - side / 2, count))

    return [whole, *(Square(x, y, side) for x in centres(width) for y in centres(height))]


def _is_steady(face: Face, before: Face) -> bool:
    return math.dist(face.square, before.square) <= STEADY * before.square.side


def _has_slipped(face: Face, detected: list[Face]) -> bool:
    """The landmarks are clinging to the side of a face, or to a part of one."""
    own = face.square
    gaps = [math.dist(own, each.square) for each in detected if each.square.covers(own) > 0.2]
    return min(gaps, default=0) > SLIPPED * own.side


def _is_far(face: Face, faces: list[Face]) -> bool:
    return all(math.dist(face.square, other.square) > 2 * face.square.side for other in faces)


def _is_new(face: Face, faces: list[Face]) -> bool:
    return not any(face.square.is_on(other.square) for other in faces)


def _is_stirred(window: _Window, light: Light, people: list[Face]) -> bool:
    """Whether anything but these people has changed in it since it was searched."""

    def cells(start: float, end: float) -> slice:
        return slice(max(0, int(start / light.cell_px)), max(0, int(end / light.cell_px) + 1))

    changed = light.changed_since(window.light)
    for x, y, side in (face.square for face in people):
        changed[cells(y - 1.2 * side, y + side), cells(x - side, x + side)] = False
        changed[cells(y + 0.6 * side, y + 12 * side), cells(x - 1.8 * side, x + 1.8 * side)] = False
    x, y, side = window.square
    return bool(changed[cells(y - side / 2, y + side / 2), cells(x - side / 2, x + side / 2)].any())
