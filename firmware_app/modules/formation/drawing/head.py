"""The head without its features: shell, ears, lantern and face plate."""

import math

from firmware_app.modules.formation.drawing.layer import Box, Draw, Layer, Pen, clay
from firmware_app.modules.formation.drawing.palette import (
    DUSK,
    WHITE,
    Material,
    Palette,
    Rgb,
    blend,
)
from firmware_app.modules.formation.drawing.rig import Rig

JAW_DROP = 9


class Head:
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
