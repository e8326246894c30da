"""Line icons, about 22 units square."""

import math

from firmware_app.modules.formation.drawing.layer import Box, Pen, fill, oval, rounded, stroke
from firmware_app.modules.formation.drawing.palette import Rgb

# Each is a few strokes, and each stroke is x, y, x, y...
ICONS: dict[str, tuple[tuple[float, ...], ...]] = {
    "keyboard": ((-5, 4, 5, 4), *((x, -2.5, x + 0.4, -2.5) for x in (-7.5, -2.6, 2.2, 7.1))),
    "repeat": ((-9.5, -8.5, -9, -2.5, -3, -3),),
    "staff": ((-10, 5, -7, 1, -7, -2), (7, -2, 7, 1, 10, 5, -10, 5), (-2, 9, 2, 9)),
    "options": ((-10, -6, 10, -6), (-10, 0, 10, 0), (-10, 6, 10, 6)),
    "low": ((0, -9, 0, 3), (-5, -2, 0, 3, 5, -2), (-9, 8, 9, 8)),
    "raise": ((0, 8, 0, -4), (-5, 1, 0, -4, 5, 1), (-9, -9, 9, -9)),
    "close": ((-7, -7, 7, 7), (-7, 7, 7, -7)),
    "more": ((-8, -7, -1, 0, -8, 7), (1, -7, 8, 0, 1, 7)),
    "quieter": ((-8, 0, 8, 0),),
    "louder": ((-8, 0, 8, 0), (0, -8, 0, 8)),
    "large": ((-3, 8, 4, -9, 11, 8), (0, 3, 8, 3), (-13, 8, -10, 0, -7, 8)),
    "contrast": (),
    "tick": ((-9, 0, -3, 6, 9, -7),),
    "slow": ((-7, -9, 7, -9, -7, 9, 7, 9, -7, -9),),
    "shift": ((0, -9, 9, 1, 4, 1, 4, 8, -4, 8, -4, 1, -9, 1, 0, -9),),
    "backspace": ((-12, 0, -5, -8, 11, -8, 11, 8, -5, 8, -12, 0), (-1, -3, 5, 3), (-1, 3, 5, -3)),
}


def draw_icon(pen: Pen, name: str, x: float, y: float, unit: float, ink: Rgb) -> None:
    pen.save()
    pen.translate(x, y)
    pen.scale(unit, unit)
    match name:
        case "keyboard":
            rounded(pen, Box(-12.5, -8, 25, 17), 3.5)
        case "repeat":
            pen.arc(0, 0, 8.5, -2.75, 2.6)
        case "staff":
            pen.arc(0, -2, 7, math.pi, 0)
        case "options":
            for knob in ((-4, -6), (5, 0), (-1, 6)):
                oval(pen, *knob, 3, 3)
            fill(pen, ink)
        case "contrast":
            pen.arc(0, 0, 9, -math.pi / 2, math.pi / 2)
            fill(pen, ink)
            oval(pen, 0, 0, 9, 9)
    for points in ICONS[name]:
        pen.new_sub_path()
        for point in zip(points[::2], points[1::2], strict=True):
            pen.line_to(*point)
    stroke(pen, ink, 2.2)
    pen.restore()
