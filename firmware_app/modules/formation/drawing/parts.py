"""The things that a screen is made of, besides the character.

Each is a value that decides all of its own pixels, so one that is equal to a part of the last
frame need not be drawn again.
"""

import math
from dataclasses import dataclass
from typing import dataclass_transform

import cairo

from firmware_app.contracts.panel import CODE_DIGITS, MAX_DRAFT_CHARACTERS, VOLUMES, Picture
from firmware_app.language import language
from firmware_app.modules.formation.drawing.layer import Box, Pen
from firmware_app.modules.formation.drawing.palette import WHITE, Rgb, Theme, blend, ink_on, rgb
from firmware_app.modules.formation.drawing.text import Fonts, Type, words_of

WARNING = rgb("#a82a2a")
TAIL = 12  # units
INVITATION = 140  # its bubble keeps this height, so that only the words change in the attract loop
# The size of its headline and the most lines for that, and then the same for the line under it.
INVITATION_SIZES = ((30, 1, 22, 4), (30, 2, 22, 4), (27, 2, 19, 4), (22, 3, 19, 4), (19, 3, 17, 4))
CUT_SHORT = ((17, 3, 15, 4), (17, 2, 15, 2), (17, 1, 15, 1))


@dataclass_transform(frozen_default=True)
class _Value:
    """Makes each subclass a frozen dataclass."""

    def __init_subclass__(cls) -> None:
        dataclass(frozen=True)(cls)


class Part(_Value):
    box: Box

    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        raise NotImplementedError


class Paper(Part):
    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        pen.plate(self.box, 16 * fonts.unit, theme.paper, theme.paper_edge, fonts.unit)


class Text(Part):
    """On paper."""

    text: str
    largest: int
    centred: bool = False

    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        fonts.write(pen, self.text, self.box, self.largest, ink_on(theme.paper), self.centred)


class Verbatim(Part):
    """On paper, to be copied character by character. It is broken only if it must be."""

    text: str

    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        box = self.box
        for font in fonts.fixed.values():
            most = int(box.height / font.line_px)
            lines = font.wrap(self.text, box.width, max(1, most))
            if most and "".join(lines) == self.text:
                break
        top = box.y + (box.height - len(lines) * font.line_px) / 2
        left = box.x + (box.width - max(map(font.width, lines), default=0)) / 2
        font.draw(pen, lines, left, top, ink_on(theme.paper))


class Arrow(Part):
    """Read like a sign by someone facing the screen: up is ahead of them, and down behind."""

    degrees: float

    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        pen.translate(*self.box.centre)
        pen.scale(self.box.height / 50, self.box.height / 50)
        pen.oval(0, 0, 25, 25)
        pen.fill_in(theme.accent)
        pen.rotate(math.radians(self.degrees))
        pen.move_to(0, -15)
        pen.line_to(0, 15)
        pen.move_to(-11, 4)
        pen.line_to(0, 15)
        pen.line_to(11, 4)
        pen.stroke_in(ink_on(theme.accent), 5.5)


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
        pen.rounded(Box(x + unit, line.centre[1] - 14 * unit, 2 * unit, 28 * unit), unit)
        pen.fill_in(ink)
        if not shown:
            font, shown = fonts.plain[22], fonts.line("screen.draft_hint")
            line = line.inset(8 * unit, 0)
        font.draw(pen, [shown], line.x, line.centre[1] - font.line_px / 2, ink)


class Masked(Part):
    digits: int

    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        unit, ink = fonts.unit, ink_on(theme.paper)
        Paper(self.box).draw(pen, theme, fonts)
        label, dots = self.box.inset(16 * unit, 0).cut_right(224 * unit)
        fonts.write(pen, fonts.line("screen.keypad_hint"), label, 22, ink)
        for number in range(CODE_DIGITS):
            x = dots.x + (14 + 26 * number + 16 * (number >= CODE_DIGITS / 2)) * unit
            pen.oval(x, dots.centre[1], 8 * unit, 8 * unit)
            if number < self.digits:
                pen.fill_in(ink)
            else:
                pen.stroke_in(ink, 1.5 * unit)


class Meter(Part):
    volume: float

    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        unit, ink = fonts.unit, ink_on(theme.key)
        pen.plate(self.box, 14 * unit, theme.key, None, unit)
        x, y = self.box.centre
        for number, volume in enumerate(VOLUMES):
            left = x + (11 * (number - len(VOLUMES) / 2) + 2) * unit
            height = (6 + 3 * number) * unit
            pen.rounded(Box(left, y + unit - height, 7 * unit, height), 2 * unit)
            pen.fill_in(ink, 1.0 if volume <= self.volume else 0.25)
        word = Box(self.box.x, y + 4 * unit, self.box.width, 20 * unit)
        fonts.write(pen, fonts.line("screen.volume_label"), word, 15, ink, centred=True)


@dataclass(frozen=True)
class Invitation:
    """What the bubble holds while there are no captions."""

    headline: str
    line: str = ""
    label: str = ""  # above the headline
    hint: str = ""  # how to be heard, where `line` does not say
    strength: float = 1.0  # of the ink


@dataclass(frozen=True)
class Words:
    heard: str
    saying: str
    trouble: str
    invitation: Invitation | None
    original: str = ""  # what `saying` translates


@dataclass(frozen=True)
class Lettering:
    sizes: tuple[int, ...] = (27,)  # of the reply: the first at which it all fits, or the last
    heard_size: int = 22
    reply_first: bool = False  # the other words give up their room to it


AMONG_CONTROLS = Lettering((27, 22), 22, reply_first=True)
LARGE = Lettering((36, 30), 30, reply_first=True)


class Captions:
    """One drawing of both sides' words as speech bubbles, and of the banner for trouble.
    `tail` points the reply's bubble at a character to its left."""

    def __init__(
        self, box: Box, tail: bool, lettering: Lettering, theme: Theme, fonts: Fonts
    ) -> None:
        unit = self._unit = fonts.unit
        self._box = box.cut_right(box.width - TAIL * unit)[1] if tail else box
        self._tail, self._lettering, self._theme, self._fonts = tail, lettering, theme, fonts
        self._roomy = box.height > 230 * unit
        self._pad = (14 if self._roomy else 7) * unit
        self._inset = 16 * unit
        self._heard = fonts.plain[lettering.heard_size]
        self._small = fonts.bold[15]

    def draw(self, pen: Pen, words: Words) -> None:
        one_line = whole = 0.0
        if self._lettering.reply_first and words.saying:
            font = self._fonts.bold[self._lettering.sizes[-1]]
            lines = font.wrap(words.saying, self._box.width - 2 * self._inset, 99, newest=True)
            one_line = font.line_px + 2.7 * self._pad
            whole = len(lines) * font.line_px + 2.7 * self._pad
        free = self._draw_trouble(pen, words.trouble, self._box, one_line)
        free = self._draw_original(pen, words.original, free, one_line)
        free = self._draw_heard(pen, words.heard, free, whole)
        self._draw_saying(pen, words.saying, free)
        if words.invitation:
            self._draw_invitation(pen, words.invitation, free)

    def _after(self, free: Box, used: Box) -> Box:
        top = used.bottom + 0.7 * self._pad
        return Box(free.x, top, free.width, free.bottom - top)

    def _draw_trouble(self, pen: Pen, text: str, free: Box, kept_px: float) -> Box:
        inset, pad = 10 * self._unit, 4 * self._unit
        room = int((free.height - kept_px - 2 * pad) / self._small.line_px)
        most = 4 if self._roomy else 2 if free.height > 130 * self._unit or not kept_px else 1
        lines = self._small.wrap(text, free.width - 2 * inset, min(most, room))
        if not lines:
            return free
        box = Box(free.x, free.y, free.width, len(lines) * self._small.line_px + 2 * pad)
        pen.rounded(box, 8 * self._unit)
        pen.fill_in(WARNING)
        self._small.draw(pen, lines, box.x + inset, box.y + pad, WHITE)
        return self._after(free, box)

    def _draw_original(self, pen: Pen, text: str, free: Box, kept_px: float) -> Box:
        """At the foot, and in at most half of the room. It gives back what is above."""
        font, inset, pad = self._fonts.plain[15], 10 * self._unit, 4 * self._unit
        room_px = min(free.height - kept_px, free.height / 2) - 2 * pad
        lines = font.wrap(text, free.width - 2 * inset, max(1, int(room_px / font.line_px)))
        if not lines:
            return free
        above, box = free.cut_bottom(len(lines) * font.line_px + 2 * pad, pad)
        pen.plate(box, 8 * self._unit, self._theme.key, self._theme.key_edge, self._unit)
        font.draw(pen, lines, box.x + inset, box.y + pad, ink_on(self._theme.key))
        return above

    def _draw_heard(self, pen: Pen, text: str, free: Box, kept_px: float) -> Box:
        inset, pad, theme = 14 * self._unit, 0.6 * self._pad, self._theme
        label_px = self._small.width(self._fonts.line("screen.visitor_label")) + 10 * self._unit
        room = int((free.height - kept_px - 2 * pad) / self._heard.line_px)
        most = min(room, max(1, min(3, int(0.3 * free.height / self._heard.line_px))))
        lines = self._heard.wrap(text, free.width - 2 * inset - label_px, most, newest=True)
        if not lines:
            return free
        width = max(map(self._heard.width, lines)) + 2 * inset + label_px
        box = Box(free.right - width, free.y, width, len(lines) * self._heard.line_px + 2 * pad)
        pen.plate(box, 16 * self._unit, theme.heard, theme.key_edge, self._unit)
        drop = 0.68 * (self._heard.line_px - self._small.line_px)
        label = [self._fonts.line("screen.visitor_label")]
        self._small.draw(pen, label, box.x + inset, box.y + pad + drop, theme.heard_label)
        self._heard.draw(pen, lines, box.x + inset + label_px, box.y + pad, WHITE)
        return self._after(free, box)

    def _draw_saying(self, pen: Pen, text: str, free: Box) -> None:
        width = free.width - 2 * self._inset
        for font in (self._fonts.bold[size] for size in self._lettering.sizes):
            most = int((free.height - 2 * self._pad) / font.line_px)
            if len(font.wrap(text, width, most + 1, newest=True)) <= most:
                break
        if lines := font.wrap(text, width, most, newest=True):
            height = len(lines) * font.line_px + 2 * self._pad
            self._bubble(pen, Box(free.x, free.y, free.width, height))
            ink = ink_on(self._theme.paper)
            font.draw(pen, lines, free.x + self._inset, free.y + self._pad, ink)

    def _draw_invitation(self, pen: Pen, invitation: Invitation, free: Box) -> None:
        enlarged = self._lettering.heard_size / Lettering.heard_size
        height = min(free.height, INVITATION * enlarged * self._unit)
        box = Box(free.x, free.y + 0.4 * (free.height - height), free.width, height)
        if not (rows := self._set(invitation, box.inset(self._inset, 8 * self._unit))):
            return
        self._bubble(pen, box)
        top = box.centre[1] - sum(font.line_px for font, *_ in rows) / 2
        for font, line, ink in rows:
            faded = blend(self._theme.paper, ink, invitation.strength)
            font.draw(pen, [line], box.centre[0] - font.width(line) / 2, top, faded)
            top += font.line_px

    def _set(self, invitation: Invitation, room: Box) -> list[tuple[Type, str, Rgb]]:
        """Its lines at the largest sizes that hold it all, or else cut short at the smallest."""
        fonts, ink = self._fonts, ink_on(self._theme.paper)
        quiet = blend(ink, self._theme.paper, 0.22)
        chosen = [(large, 1, self._lettering.heard_size, 4) for large in (44, 36, 30)]
        for sizes in (*chosen, *INVITATION_SIZES, *CUT_SHORT):
            large, most, small, most_small = sizes
            blocks = (
                (fonts.bold[min(small, 17)], invitation.label, 1, quiet),
                (fonts.bold[large], invitation.headline, most, ink),
                (fonts.plain[small], invitation.line, most_small, ink),
                (fonts.bold[15], invitation.hint, 2, quiet),
            )
            rows = [
                (font, line, colour)
                for font, text, count, colour in blocks
                for line in font.wrap(text, room.width, count)
            ]
            shown = " ".join(line for _, line, _ in rows).split()
            is_whole = shown == words_of(" ".join(block[1] for block in blocks))
            fits = sum(font.line_px for font, *_ in rows) <= room.height
            if fits and (is_whole or sizes in CUT_SHORT):
                return rows
        return []

    def _bubble(self, pen: Pen, box: Box) -> None:
        unit, theme = self._unit, self._theme
        if self._tail:
            y = box.bottom - min(box.height / 2, 34 * unit)
            pen.move_to(box.x + 4 * unit, y + 9 * unit)
            pen.line_to(box.x - TAIL * unit, y + 6 * unit)
            pen.line_to(box.x + 4 * unit, y - 12 * unit)
            pen.fill_in(theme.paper_edge or theme.paper)
        pen.plate(box, 18 * unit, theme.paper, theme.paper_edge, unit)


class Speech(Part):
    words: Words
    tail: bool
    lettering: Lettering

    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        Captions(self.box, self.tail, self.lettering, theme, fonts).draw(pen, self.words)
