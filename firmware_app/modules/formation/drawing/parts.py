"""The things that a screen is made of, besides the character.

Each is a value that decides all of its own pixels, so one that is equal to a part of the last
frame need not be drawn again.
"""

import math
from dataclasses import dataclass

import cairo

from firmware_app.contracts.face import Activity
from firmware_app.contracts.panel import CODE_DIGITS, MAX_DRAFT_CHARACTERS, VOLUMES, Picture
from firmware_app.language import language
from firmware_app.modules.formation.drawing.captions import Captions, Lettering, Words
from firmware_app.modules.formation.drawing.layer import (
    Box,
    Pen,
    fill,
    oval,
    plate,
    rounded,
    stroke,
)
from firmware_app.modules.formation.drawing.palette import Theme, ink_on
from firmware_app.modules.formation.drawing.status import draw_status
from firmware_app.modules.formation.drawing.text import Fonts


@dataclass(frozen=True)
class Part:
    box: Box

    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        raise NotImplementedError


@dataclass(frozen=True)
class Speech(Part):
    words: Words
    tail: bool
    lettering: Lettering

    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        Captions(self.box, self.tail, self.lettering, theme, fonts).draw(pen, self.words)


@dataclass(frozen=True)
class Status(Part):
    activity: Activity | None

    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        draw_status(pen, self.box, self.activity, theme, fonts)


@dataclass(frozen=True)
class Paper(Part):
    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        plate(pen, self.box, 16 * fonts.unit, theme.paper, theme.paper_edge, fonts.unit)


@dataclass(frozen=True)
class Text(Part):
    """On paper."""

    text: str
    largest: int
    centred: bool = False

    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        fonts.write(pen, self.text, self.box, self.largest, ink_on(theme.paper), self.centred)


@dataclass(frozen=True)
class Arrow(Part):
    """Read like a sign by someone facing the screen: up is ahead of them, and down behind."""

    degrees: float

    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        pen.translate(*self.box.centre)
        pen.scale(self.box.height / 50, self.box.height / 50)
        oval(pen, 0, 0, 25, 25)
        fill(pen, theme.accent)
        pen.rotate(math.radians(self.degrees))
        pen.move_to(0, -15)
        pen.line_to(0, 15)
        pen.move_to(-11, 4)
        pen.line_to(0, 15)
        pen.line_to(11, 4)
        stroke(pen, ink_on(theme.accent), 5.5)


@dataclass(frozen=True)
class Image(Part):
    picture: Picture
    crisp: bool = False  # every pixel becomes a square of whole pixels, as a QR code needs

    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        width, height = self.picture.width, self.picture.height
        scale = min(self.box.width / width, self.box.height / height)
        if self.crisp:
            scale = max(1, math.floor(scale))
        x, y = self.box.centre
        pen.translate(round(x - scale * width / 2), round(y - scale * height / 2))
        pen.scale(scale, scale)
        pixels = memoryview(self.picture.pixels)
        source = cairo.ImageSurface.create_for_data(pixels, cairo.FORMAT_RGB24, width, height)
        pen.set_source_surface(source)
        # It is near its size already, so cairo's slow filters would add nothing.
        pen.get_source().set_filter(cairo.FILTER_NEAREST if self.crisp else cairo.FILTER_BILINEAR)
        pen.get_source().set_extend(cairo.EXTEND_PAD)
        pen.rectangle(0, 0, math.floor(scale * width) / scale, math.floor(scale * height) / scale)
        pen.fill()


@dataclass(frozen=True)
class Typed(Part):
    text: str

    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        unit, ink = fonts.unit, ink_on(theme.paper)
        Paper(self.box).draw(pen, theme, fonts)
        line, count = self.box.inset(14 * unit, 0).cut_right(66 * unit, 8 * unit)
        used = language.line(
            "screen.length_used", characters=len(self.text), most=MAX_DRAFT_CHARACTERS
        )
        fonts.write(pen, used, count, 15, ink, centred=True)
        font, shown = fonts.bold[25], self.text
        while font.width(shown) > line.width:
            shown = "…" + shown[6:]
        x = line.x + font.width(shown)
        rounded(pen, Box(x + unit, line.centre[1] - 14 * unit, 2 * unit, 28 * unit), unit)
        fill(pen, ink)
        if not shown:
            font, shown, line = (
                fonts.plain[22],
                language.line("screen.draft_hint"),
                line.inset(8 * unit, 0),
            )
        font.draw(pen, [shown], line.x, line.centre[1] - font.line_px / 2, ink)


@dataclass(frozen=True)
class Masked(Part):
    digits: int

    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        unit, ink = fonts.unit, ink_on(theme.paper)
        Paper(self.box).draw(pen, theme, fonts)
        label, dots = self.box.inset(16 * unit, 0).cut_right(224 * unit)
        fonts.write(pen, language.line("screen.keypad_hint"), label, 22, ink)
        for number in range(CODE_DIGITS):
            x = dots.x + (14 + 26 * number + 16 * (number >= CODE_DIGITS / 2)) * unit
            oval(pen, x, dots.centre[1], 8 * unit, 8 * unit)
            if number < self.digits:
                fill(pen, ink)
            else:
                stroke(pen, ink, 1.5 * unit)


@dataclass(frozen=True)
class Meter(Part):
    volume: float

    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        unit, ink = fonts.unit, ink_on(theme.key)
        plate(pen, self.box, 14 * unit, theme.key, None, unit)
        x, y = self.box.centre
        for number, volume in enumerate(VOLUMES):
            left, height = (
                x + (11 * (number - len(VOLUMES) / 2) + 2) * unit,
                (6 + 3 * number) * unit,
            )
            rounded(pen, Box(left, y + unit - height, 7 * unit, height), 2 * unit)
            fill(pen, ink, 1.0 if volume <= self.volume else 0.25)
        word = Box(self.box.x, y + 4 * unit, self.box.width, 20 * unit)
        fonts.write(pen, language.line("screen.volume_label"), word, 15, ink, centred=True)
