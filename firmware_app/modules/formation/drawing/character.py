"""The whole character, from a Pose. Its units are pixels at 800x480, from the head's centre."""

from functools import partial

import cairo

from firmware_app.contracts.face import Pose
from firmware_app.modules.formation.drawing.eyes import Eyes
from firmware_app.modules.formation.drawing.head import Head
from firmware_app.modules.formation.drawing.layer import Box, Layer, Pen, mould, spot
from firmware_app.modules.formation.drawing.mouth import draw_mouth
from firmware_app.modules.formation.drawing.palette import DUSK, INK, ROSE, WHITE, Palette, blend
from firmware_app.modules.formation.drawing.rig import Rig

NECK_Y = 70  # the head rolls about this point
BREATH_RISE = 4.0

SHOULDERS = Box(-160, 96, 320, 166)
SHOULDERS_RAISED = 10


class Character:
    def __init__(self, palette: Palette, scale: float) -> None:
        self._palette = palette
        self._body = Layer(SHOULDERS, scale, partial(_shoulders, palette=palette), crisp=True)
        self._head = Head(palette, scale)
        self._eyes = Eyes(palette, scale)
        self._blush = spot(
            Box(-40, -28, 80, 56), scale, blend(ROSE, WHITE, 0.15), palette.blush_alpha
        )
        self._nose = Layer(Box(-20, -16, 40, 34), scale, self._draw_nose, crisp=True)

    def draw(self, pen: Pen, pose: Pose) -> None:
        """The pen's units must be `scale` pixels, and upright."""
        rig = Rig(pose)
        rise = BREATH_RISE * max(0.0, min(1.0, pose.breath))
        self._body.stamp(pen, 0, -rise)
        pen.save()
        pen.translate(20 * rig.turn_x, NECK_Y + 24 * rig.turn_y - 0.6 * rise)
        pen.rotate(rig.roll)
        pen.translate(0, -NECK_Y)
        self._head.draw(pen, rig)
        for side in (-1, 1):
            raised = rig.sided("cheekSquint", side)
            x, y, _ = rig.on_face(side * 88, 62 - 12 * raised)
            self._blush.stamp(pen, x, y, alpha=0.55 + 0.45 * raised)
        self._eyes.draw(pen, rig)
        draw_mouth(pen, rig, self._palette)
        x, y, _ = rig.on_face(0, 47)
        self._nose.stamp(pen, x + 14 * rig.turn_x, y + 10 * rig.turn_y)
        pen.restore()

    def _draw_nose(self, pen: Pen) -> None:
        skin = self._palette.skin
        pen.haze(Box(-15, -4, 32, 19), skin.shadow, 0.95)
        pen.oval(0, 0, 10, 7)
        pen.fill_in(blend(skin.base, skin.shadow, 0.3))
        pen.haze(Box(-14, -12, 26, 17), skin.light, 0.9)
        pen.haze(Box(-8, -6, 10, 7), WHITE, 0.7)


def _shoulders(pen: Pen, palette: Palette) -> None:
    """The neck, and a host's coat, collar and bow tie."""
    pen.translate(0, -SHOULDERS_RAISED)
    for y, half_width in ((112, 36), (132, 38)):
        ring = partial(Pen.rounded, box=Box(-half_width, y, 2 * half_width, 32), radius=14)
        mould(pen, ring, palette.coat, 10)
    for side in (-1, 1):
        mould(pen, partial(_arm, side=side), palette.coat, 20)
    pen.set_operator(cairo.OPERATOR_ATOP)
    pen.haze(Box(-140, 130, 280, 300), INK, 1.0)
    pen.set_operator(cairo.OPERATOR_OVER)
    mould(pen, _torso, palette.coat, 30)
    mould(pen, _shirt, palette.shirt, 14)
    for side in (-1, 1):
        _lapel(pen, side)
        pen.fill_in(INK, 0.3)
        pen.save()
        pen.translate(0, -3)
        mould(pen, partial(_lapel, side=side), palette.shell, 9)
        pen.restore()
    for y in (216, 240):
        mould(pen, partial(Pen.oval, x=0, y=y, radius_x=4.5, radius_y=4.5), palette.trim, 3)
    pen.set_operator(cairo.OPERATOR_ATOP)
    pen.haze(Box(-150, 84, 300, 110), palette.line, 0.85)
    pen.haze(Box(-66, 160, 132, 56), DUSK, 0.3)
    pen.set_operator(cairo.OPERATOR_OVER)
    for side in (-1, 1):
        mould(pen, partial(_bow, side=side), palette.trim, 10)
        for y in (-5, 5):
            pen.move_to(side * 10, 174 + y * 0.4)
            pen.curve_to(side * 16, 174 + y * 0.5, side * 22, 174 + y, side * 27, 174 + y * 1.5)
        pen.stroke_in(palette.trim.shadow, 2, 0.55)
    mould(pen, lambda p: p.rounded(Box(-11, 162, 22, 25), 9), palette.trim, 6)


def _torso(pen: Pen) -> None:
    pen.move_to(-104, 330)
    pen.curve_to(-108, 220, -112, 186, -92, 170)
    pen.curve_to(-60, 144, 60, 144, 92, 170)
    pen.curve_to(112, 186, 108, 220, 104, 330)
    pen.close_path()


def _arm(pen: Pen, side: int) -> None:
    pen.move_to(side * 80, 168)
    pen.curve_to(side * 136, 166, side * 150, 220, side * 154, 310)
    pen.line_to(side * 80, 310)
    pen.close_path()


def _shirt(pen: Pen) -> None:
    pen.move_to(-44, 148)
    pen.curve_to(-20, 156, 20, 156, 44, 148)
    pen.curve_to(52, 190, 30, 240, 0, 276)
    pen.curve_to(-30, 240, -52, 190, -44, 148)


def _lapel(pen: Pen, side: int) -> None:
    pen.move_to(side * 36, 150)
    pen.curve_to(side * 50, 148, side * 70, 162, side * 74, 180)
    pen.curve_to(side * 74, 214, side * 36, 256, 0, 284)
    pen.curve_to(side * 22, 240, side * 42, 196, side * 36, 150)


def _bow(pen: Pen, side: int) -> None:
    pen.move_to(0, 170)
    pen.curve_to(side * 20, 160, side * 40, 148, side * 48, 154)
    pen.curve_to(side * 55, 160, side * 55, 188, side * 48, 195)
    pen.curve_to(side * 40, 201, side * 20, 189, 0, 179)
    pen.close_path()
