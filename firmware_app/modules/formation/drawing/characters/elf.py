"""An elf in a host's coat, with long ears and a lantern."""

import math
from functools import partial

from firmware_app.modules.formation.drawing.characters.bust import Bust, Cheeks
from firmware_app.modules.formation.drawing.characters.eye import EyePair, EyeShape
from firmware_app.modules.formation.drawing.characters.mouth import Mouth
from firmware_app.modules.formation.drawing.characters.rig import Rig
from firmware_app.modules.formation.drawing.layer import Box, Draw, Layer, Pen, clay, mould
from firmware_app.modules.formation.drawing.palette import (
    DUSK,
    INK,
    WHITE,
    Material,
    Palette,
    Rgb,
    blend,
    luminance,
    relit,
)

SHOULDERS_RAISED = 10
JAW_DROP = 9


class Elf(Bust):
    def __init__(self, palette: Palette, scale: float) -> None:
        super().__init__(scale, partial(_shoulders, palette=palette), half_width=160, top=96)
        skin, brightness = palette.skin, luminance(palette.skin.base)
        brow = relit(palette.iris, 0.08 + 0.18 * brightness if brightness > 0.07 else 0.72)
        self._palette = palette
        self._head = _Head(palette, scale)
        self._cheeks = Cheeks(scale, skin, 88, 62)
        self._eyes = EyePair(palette, scale, EyeShape(62, 8), skin, brow)
        self._mouth = Mouth(skin, 79)
        self._nose = Layer(Box(-20, -16, 40, 34), scale, self._draw_nose, crisp=True)

    def _draw_head(self, pen: Pen, rig: Rig) -> None:
        for part in (self._head, self._cheeks, self._eyes, self._mouth):
            part.draw(pen, rig)
        x, y, _ = rig.on_face(0, 47)
        self._nose.stamp(pen, x + 14 * rig.turn_x, y + 10 * rig.turn_y)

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
    pen.shade(Box(-140, 130, 280, 300), INK, 1.0)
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
    pen.shade(Box(-150, 84, 300, 110), palette.line, 0.85)
    pen.shade(Box(-66, 160, 132, 56), DUSK, 0.3)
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


class _Head:
    """The head without its features: shell, ears, lantern and face plate."""

    def __init__(self, palette: Palette, scale: float) -> None:
        def lit(box: Box, outline: Draw, material: Material, depth: float) -> Layer:
            def draw(pen: Pen) -> None:
                clay(pen, outline, material, depth)
                pen.paint()

            return Layer(box, scale, draw)

        def lit_from_root(inner: Rgb, outer: Rgb) -> Layer:
            """The same all the way round, so that it suits an ear at any angle."""

            def draw(pen: Pen) -> None:
                pen.set_source_rgb(*outer)
                pen.paint()
                pen.haze(Box(-120, -120, 240, 240), inner, 1.0)

            return Layer(Box(-135, -135, 270, 270), scale, draw)

        self._palette = palette
        self._shell = lit(Box(-200, -195, 400, 360), _shell, palette.shell, 52)
        self._plate = Layer(Box(-180, -160, 360, 340), scale, self._draw_plate)
        self._ear = lit_from_root(palette.shell.shadow, palette.shell.light)
        self._inner_ear = lit_from_root(
            blend(palette.trim.shadow, palette.accent, 0.4), palette.glow
        )
        self._pod = lit(Box(-40, -55, 80, 110), _pod, palette.trim, 13)
        self._bulb = Layer(Box(-42, -42, 84, 84), scale, self._draw_bulb, crisp=True)

    def draw(self, pen: Pen, rig: Rig) -> None:
        self._lantern(pen, rig)
        for side in (-1, 1):
            self._side(pen, rig, side)
        jaw = JAW_DROP * rig.shape("jawOpen")
        x, y = 36 * rig.turn_x, 32 * rig.turn_y

        _shell(pen)
        self._shell.fill(pen)
        pen.save()
        pen.translate(x, y)
        pen.save()
        pen.translate(0, -3)
        pen.scale(1.04, 1.025)
        _brim(pen)
        pen.restore()
        pen.fill_in(self._palette.shell.shadow)
        _plate(pen, jaw)
        self._plate.fill(pen, 0, jaw / 2)
        pen.restore()

    def _side(self, pen: Pen, rig: Rig, side: int) -> None:
        """Ears are behind the axis of the head, so they slide against a turn."""
        pen.save()
        pen.translate(side * 160 - 22 * rig.turn_x, 14 - 20 * rig.turn_y)
        pen.save()
        pen.scale(side, 1)
        pen.translate(-14, -22)
        droop_deg = rig.ear_droop_deg(side)
        pen.rotate(math.radians(droop_deg))
        # It folds back as it sinks or swings outwards, and so stays on the stage.
        pen.scale(1, 1 - 0.004 * droop_deg - 1.1 * max(0.0, side * rig.roll))
        _ear(pen)
        self._ear.fill(pen)
        _inner_ear(pen)
        self._inner_ear.fill(pen)
        pen.restore()
        _pod(pen)
        self._pod.fill(pen)
        pen.restore()

    def _lantern(self, pen: Pen, rig: Rig) -> None:
        """An usher's torch on a springy stalk, which hangs with the head and the mood."""
        droop = rig.droop()
        x = 34 - 30 * rig.turn_x + 60 * rig.roll + 20 * droop
        y = -196 + 14 * droop
        pen.move_to(-12, -150)
        pen.curve_to(-14, -190, x - 34, y - 14, x, y - 3)
        pen.line_to(x, y + 2)
        pen.curve_to(x - 26, y - 6, -3, -184, 5, -150)
        self._ear.fill(pen, 0, -110)
        self._bulb.stamp(pen, x, y)

    def _draw_plate(self, pen: Pen) -> None:
        skin = self._palette.skin
        clay(pen, lambda p: p.oval(0, 8, 150, 130), skin, 40)
        pen.paint()
        pen.haze(Box(-190, -175, 380, 110), blend(skin.shadow, DUSK, 0.1), 0.6)

    def _draw_bulb(self, pen: Pen) -> None:
        pen.haze(Box(-40, -40, 80, 80), self._palette.accent, 0.6)
        pen.oval(0, 0, 14, 14)
        pen.clip()
        pen.set_source_rgb(*self._palette.accent)
        pen.paint()
        pen.haze(Box(-22, -23, 42, 42), self._palette.glow, 1.0)
        pen.haze(Box(-15, -16, 26, 26), WHITE, 1.0)


def _shell(pen: Pen) -> None:
    pen.move_to(0, -160)
    pen.curve_to(100, -160, 164, -92, 164, 2)
    pen.curve_to(164, 84, 104, 120, 0, 120)
    pen.curve_to(-104, 120, -164, 84, -164, 2)
    pen.curve_to(-164, -92, -100, -160, 0, -160)


def _brim(pen: Pen) -> None:
    """The seam between shell and plate. Most of it is covered by the plate."""
    _forehead(pen)
    pen.curve_to(139, 60, 128, 82, 108, 98)
    pen.line_to(-108, 98)
    pen.curve_to(-128, 82, -139, 60, -139, 30)


def _forehead(pen: Pen) -> None:
    pen.move_to(-139, 30)
    pen.curve_to(-139, -48, -120, -112, -64, -113)
    pen.curve_to(-34, -114, -22, -90, 16, -90)  # the forelock
    pen.curve_to(8, -96, 5, -102, 6, -108)
    pen.curve_to(24, -110, 42, -114, 62, -112)
    pen.curve_to(118, -106, 139, -48, 139, 30)


def _plate(pen: Pen, jaw: float) -> None:
    _forehead(pen)
    pen.curve_to(139, 100, 70, 133 + jaw, 0, 133 + jaw)
    pen.curve_to(-70, 133 + jaw, -139, 100, -139, 30)


def _pod(pen: Pen) -> None:
    pen.oval(0, 0, 22, 38)


def _ear(pen: Pen) -> None:
    pen.move_to(-14, 0)
    pen.curve_to(-42, -44, -32, -92, -8, -117)
    pen.curve_to(-3, -122, 4, -122, 9, -117)
    pen.curve_to(40, -84, 42, -36, 16, 0)
    pen.close_path()


def _inner_ear(pen: Pen) -> None:
    pen.move_to(2, -6)
    pen.curve_to(-22, -44, -15, -78, -3, -96)
    pen.curve_to(0, -100, 3, -100, 6, -96)
    pen.curve_to(22, -74, 26, -42, 2, -6)
