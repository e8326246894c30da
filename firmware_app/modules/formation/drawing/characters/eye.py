"""Eyes, lids and brows. Each is drawn about its own centre, with x towards its own ear."""

import math
from dataclasses import dataclass

from firmware_app.modules.formation.drawing.characters.rig import FACE_RADIUS, Rig
from firmware_app.modules.formation.drawing.layer import Box, Layer, Pen, spot
from firmware_app.modules.formation.drawing.palette import (
    DUSK,
    INK,
    WHITE,
    Material,
    Palette,
    Rgb,
    blend,
    relit,
)

HALF_WIDTH = 36
OPEN_TOP, OPEN_BOTTOM = -44, 31
IRIS = 29.5


@dataclass(frozen=True)
class EyeShape:
    """Sizes are multiples of those in this file."""

    x: float
    y: float
    width: float = 1.0
    height: float = 1.0
    iris: float = 1.0
    pupil: float = 1.0  # within the iris
    hood: float = 0.0  # how far the upper lid is lowered at rest
    brow_y: float = -69  # from the eye's centre
    brow_size: float = 1.0
    brow_weight: float = 1.0
    face_radius: float = FACE_RADIUS


class EyePair:
    def __init__(
        self, palette: Palette, scale: float, shape: EyeShape, skin: Material, brow: Rgb
    ) -> None:
        self._palette, self._shape, self._brow_colour = palette, shape, brow
        self._lid_colour = blend(skin.base, skin.shadow, 0.45)
        self._rim_colour = blend(skin.shadow, palette.line, 0.25)
        width, height = shape.width, shape.height
        reach = 82 * max(width, height)
        eyeball = Box(-reach, -reach, 2 * reach, 2 * reach)
        self._eyeball = Layer(eyeball, scale, self._draw_eyeball, crisp=True)
        socket = Box(-52 * width, -62 * height, 104 * width, 96 * height)
        self._socket = spot(socket, scale, skin.shadow, 0.55)

    def draw(self, pen: Pen, rig: Rig) -> None:
        shape = self._shape
        for side in (-1, 1):
            x, y, narrowing = rig.on_face(side * shape.x, shape.y, shape.face_radius)
            with pen.at(x, y, side * narrowing * shape.width, shape.height):
                self._eye(pen, rig, side)
            size = shape.brow_size
            with pen.at(x, y + shape.brow_y, side * narrowing * size, size):
                _brow(pen, rig, side, shape.brow_weight)
            pen.fill_in(self._brow_colour)

    def _eye(self, pen: Pen, rig: Rig, side: int) -> None:
        shut, wide = rig.sided("eyeBlink", side), rig.sided("eyeWide", side)
        squint, cheek = rig.sided("eyeSquint", side), rig.sided("cheekSquint", side)
        frown = rig.sided("browDown", side)
        # Lids follow the gaze up and down, and slope with the brow.
        top = (
            OPEN_TOP
            + 5
            + self._shape.hood * (1 - cheek)
            - 11 * wide
            + 12 * squint * (1 - cheek)
            + 4 * frown
            - 3 * cheek**2
            + 7 * rig.look_y
        )
        bottom = OPEN_BOTTOM + 2 * wide**2 - 37 * cheek**3 - 6 * cheek - 11 * squint
        meeting = min(bottom, max(-13, 24 - 95 * cheek * cheek))
        top, bottom = top + (meeting - top) * shut, bottom + (meeting - bottom) * shut
        slope = (17 * rig.droop() - 6 * frown * (1 - rig.shape("browInnerUp"))) * (1 - shut)
        socket_top = top - 6 - 0.45 * max(0.0, top - OPEN_TOP)

        self._socket.stamp(pen, alpha=1 - 0.7 * max(shut, cheek))
        _lid(pen, socket_top, slope * 0.4, 1)
        _lid(pen, top, slope, -1)
        pen.fill_in(self._lid_colour, (1 - 0.4 * shut) * (1 - 0.8 * cheek))
        if bottom - top > 1:
            _lid(pen, top, slope, 1)
            _lid(pen, bottom + 1.6 + cheek, 0, -1)
            pen.fill_in(self._rim_colour)
            _lid(pen, top, slope, 1)
            _lid(pen, bottom, 0, -1)
            iris_y = 13 * rig.look_y - 5 - 9 * cheek**3  # clear of a smiling lower lid
            self._eyeball.fill(pen, side * 15 * rig.look_x - 2.5, iris_y)
            _lid(pen, top, slope, 1)
            _lid(pen, min(bottom, top + 7), slope, -1)
            pen.fill_in(DUSK, 0.2)
        _lash(pen, top, slope)
        pen.fill_in(self._palette.line)

    def _draw_eyeball(self, pen: Pen) -> None:
        pen.set_source_rgb(*blend(WHITE, DUSK, 0.13))
        pen.paint()
        with pen.at(0, 0, self._shape.width, self._shape.height):
            for _ in range(2):
                pen.haze(Box(-62, -48, 124, 116), WHITE, 1.0)
        pen.scale(self._shape.iris, 1.07 * self._shape.iris)
        pen.arc(0, 0, IRIS, 0, math.tau)
        pen.clip()
        self._draw_iris(pen)
        pen.oval(-10, -10, 8, 7.5)
        pen.fill_in(WHITE)
        pen.oval(12, 10, 3.4, 3.2)
        pen.fill_in(WHITE, 0.9)

    def _draw_iris(self, pen: Pen) -> None:
        colour = self._palette.iris
        pen.set_source_rgb(*relit(colour, 0.27, 1.2))
        pen.paint()
        pen.haze(Box(-34, -16, 68, 60), relit(colour, 0.5, 1.3), 1.0)
        pen.haze(Box(-24, 8, 48, 28), relit(colour, 0.8, 1.6), 0.95)
        for fibre in range(28):
            angle = math.tau * fibre / 28
            reach = 22 + 3 * (fibre % 2)
            pen.move_to(17 * math.cos(angle), 17 * math.sin(angle))
            pen.line_to(reach * math.cos(angle), reach * math.sin(angle))
        pen.stroke_in(WHITE, 1, 0.12)
        pen.arc(0, 0, IRIS + 1, 0, math.tau)
        pen.stroke_in(relit(colour, 0.14), 6.5)
        pen.arc(0, 0, 18 * self._shape.pupil, 0, math.tau)
        pen.fill_in(blend(INK, (0, 0, 0), 0.4))
        pen.haze(Box(-44, -52, 88, 60), INK, 0.6)


def _brow(pen: Pen, rig: Rig, side: int, weight: float) -> None:
    inner_up, outer_up = rig.shape("browInnerUp"), rig.sided("browOuterUp", side)
    down, droop = rig.sided("browDown", side), rig.droop()
    inner_x, outer_x, half = -25 - 5 * down, 31, 5 * weight
    inner = -16 * inner_up - 5 * outer_up + 17 * down
    outer = 10 - 16 * outer_up + 3 * down + 6 * droop
    arch = 8 + 7 * outer_up - 7 * down - 13 * droop
    near_x, near = inner_x + 16, inner + (outer - inner) * 0.25 - arch
    far_x, far = outer_x - 15, inner + (outer - inner) * 0.7 - arch
    pen.move_to(inner_x, inner - half)
    pen.curve_to(near_x, near - 1.1 * half, far_x + 2, far - 0.8 * half, outer_x + 1, outer - 2)
    pen.curve_to(outer_x + 4, outer + 1, outer_x + 1, outer + 4, outer_x - 2, outer + 2.5)
    pen.curve_to(far_x, far + 0.8 * half, near_x, near + 1.1 * half, inner_x + 1, inner + half)
    tip_x = inner_x - 1.3 * half
    pen.curve_to(tip_x, inner + 1.2 * half, tip_x, inner - 0.6 * half, inner_x, inner - half)


def _handles(height: float, slope: float) -> tuple[float, float, float]:
    """A curve from corner to corner peaks at three quarters of the height of its handles."""
    reach = HALF_WIDTH * min(1.04, 0.55 + abs(height) / 70)
    return reach, height * 4 / 3 - slope, height * 4 / 3 + slope


def _lid(pen: Pen, height: float, slope: float, direction: int) -> None:
    """The edge of a lid: outwards from the inner corner for 1, and back again for -1."""
    reach, inner, outer = _handles(height - 3, slope)
    if direction > 0:
        pen.move_to(-HALF_WIDTH, 4)
        pen.curve_to(-reach, inner + 3, reach, outer + 3, HALF_WIDTH, 2)
    else:
        pen.curve_to(reach, outer + 3, -reach, inner + 3, -HALF_WIDTH, 4)


def _lash(pen: Pen, top: float, slope: float) -> None:
    reach, inner, outer = _handles(top - 3, slope)
    pen.move_to(-HALF_WIDTH - 0.3, 5)
    pen.curve_to(-reach - 3, inner - 2.5, reach + 5, outer - 5.5, HALF_WIDTH + 2.5, 1)
    pen.curve_to(HALF_WIDTH + 2, 6, HALF_WIDTH, 6, HALF_WIDTH - 0.6, 3)
    pen.curve_to(reach - 1, outer + 4, -reach + 0.5, inner + 4, -HALF_WIDTH - 0.3, 5)
