"""The neck and shoulders: a host's coat, collar and bow tie."""

from functools import partial

import cairo

from firmware_app.modules.formation.drawing.layer import (
    Box,
    Layer,
    Pen,
    fill,
    haze,
    oval,
    rounded,
    stroke,
)
from firmware_app.modules.formation.drawing.palette import DUSK, INK, Palette
from firmware_app.modules.formation.drawing.shading import mould

BOX = Box(-160, 96, 320, 166)
RAISED = 10


def body_layer(palette: Palette, scale: float) -> Layer:
    return Layer(BOX, scale, partial(_draw, palette=palette), crisp=True)


def _draw(pen: Pen, palette: Palette) -> None:
    pen.translate(0, -RAISED)
    for y, half_width in ((112, 36), (132, 38)):
        ring = partial(rounded, box=Box(-half_width, y, 2 * half_width, 32), radius=14)
        mould(pen, ring, palette.coat, 10)
    for side in (-1, 1):
        mould(pen, partial(_arm, side=side), palette.coat, 20)
    pen.set_operator(cairo.OPERATOR_ATOP)
    haze(pen, Box(-140, 130, 280, 300), INK, 1.0)
    pen.set_operator(cairo.OPERATOR_OVER)
    mould(pen, _torso, palette.coat, 30)
    mould(pen, _shirt, palette.shirt, 14)
    for side in (-1, 1):
        _lapel(pen, side)
        fill(pen, INK, 0.3)
        pen.save()
        pen.translate(0, -3)
        mould(pen, partial(_lapel, side=side), palette.shell, 9)
        pen.restore()
    for y in (216, 240):
        mould(pen, partial(oval, x=0, y=y, radius_x=4.5, radius_y=4.5), palette.trim, 3)
    pen.set_operator(cairo.OPERATOR_ATOP)
    haze(pen, Box(-150, 84, 300, 110), palette.line, 0.85)
    haze(pen, Box(-66, 160, 132, 56), DUSK, 0.3)
    pen.set_operator(cairo.OPERATOR_OVER)
    for side in (-1, 1):
        mould(pen, partial(_bow, side=side), palette.trim, 10)
        for y in (-5, 5):
            pen.move_to(side * 10, 174 + y * 0.4)
            pen.curve_to(side * 16, 174 + y * 0.5, side * 22, 174 + y, side * 27, 174 + y * 1.5)
        stroke(pen, palette.trim.shadow, 2, 0.55)
    mould(pen, lambda p: rounded(p, Box(-11, 162, 22, 25), 9), palette.trim, 6)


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
