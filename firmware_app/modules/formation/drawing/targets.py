"""The parts that can be touched. Each has a name, which says what a touch on it does."""

import math
from collections.abc import Sequence

from firmware_app.language import language
from firmware_app.modules.formation.drawing.layer import Box, Pen
from firmware_app.modules.formation.drawing.palette import Rgb, Theme, ink_on
from firmware_app.modules.formation.drawing.parts import Part
from firmware_app.modules.formation.drawing.text import Fonts

GAP = 6  # units between buttons

# Line icons, about 22 units square. Each is a few strokes, and each stroke is x, y, x, y...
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


class Target(Part):
    name: str
    label: str = ""


class Hotspot(Target):
    """It makes what another part has drawn there a thing to touch."""

    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        pass


class Button(Target):
    icon: str = ""
    lit: bool = False
    largest: int = 22
    outlined: bool = False

    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        box, unit = self.box, fonts.unit
        colour = theme.accent if self.lit else theme.key
        ink, edge = ink_on(colour), theme.accent if self.outlined else theme.key_edge
        pen.plate(box, min(14 * unit, box.width / 5), colour, edge, unit)
        x, y = box.centre
        room_px = box.width - 9 * unit
        if not self.icon or (" " in self.label and fonts.bold[13].width(self.label) > room_px):
            words = box.inset(min(12 * unit, box.width / 12), 3 * unit)
            fonts.write(
                pen, self.label, words, 15 if self.icon else self.largest, ink, centred=True
            )
        elif not self.label:
            draw_icon(pen, self.icon, x, y, 1.2 * unit, ink)
        else:
            draw_icon(pen, self.icon, x, y - 9 * unit, unit, ink)
            font = fonts.for_labels([self.label], room_px, 15)
            font.draw(pen, [self.label], x - font.width(self.label) / 2, y + 5 * unit, ink)


def button(box: Box, name: str, lit: bool = False) -> Button:
    """With the words and the icon that go with its name."""
    return Button(
        box,
        name,
        "".join(language.lines(f"screen.labels.{name}")),
        name if name in ICONS else "",
        lit,
    )


def across(box: Box, widths: Sequence[float], gap: float = GAP) -> list[Box]:
    """Columns in proportion. Rows whose widths have the same sum line up."""
    pitch = (box.width + gap) / sum(widths)
    return [
        box._replace(x=box.x + pitch * sum(widths[:number]), width=pitch * width - gap)
        for number, width in enumerate(widths)
    ]


def rows(room: Box, count: int, height: float, gap: float = GAP) -> tuple[Box, list[Box]]:
    """What is left above them, and that many rows at the bottom of the room."""
    left, block = room.cut_bottom(count * (height + gap) - gap, GAP + 2)
    return left, [
        block._replace(y=block.y + n * (height + gap), height=height) for n in range(count)
    ]


def draw_icon(pen: Pen, name: str, x: float, y: float, unit: float, ink: Rgb) -> None:
    pen.save()
    pen.translate(x, y)
    pen.scale(unit, unit)
    match name:
        case "keyboard":
            pen.rounded(Box(-12.5, -8, 25, 17), 3.5)
        case "repeat":
            pen.arc(0, 0, 8.5, -2.75, 2.6)
        case "staff":
            pen.arc(0, -2, 7, math.pi, 0)
        case "options":
            for knob in ((-4, -6), (5, 0), (-1, 6)):
                pen.oval(*knob, 3, 3)
            pen.fill_in(ink)
        case "contrast":
            pen.arc(0, 0, 9, -math.pi / 2, math.pi / 2)
            pen.fill_in(ink)
            pen.oval(0, 0, 9, 9)
    for points in ICONS[name]:
        pen.new_sub_path()
        for point in zip(points[::2], points[1::2], strict=True):
            pen.line_to(*point)
    pen.stroke_in(ink, 2.2)
    pen.restore()
