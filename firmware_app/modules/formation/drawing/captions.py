"""The words of both sides as speech bubbles, and the banner for trouble."""

from dataclasses import dataclass

from firmware_app.language import language
from firmware_app.modules.formation.drawing.layer import Box, Pen, fill, plate, rounded
from firmware_app.modules.formation.drawing.palette import WHITE, Theme, ink_on, rgb
from firmware_app.modules.formation.drawing.text import Fonts

WARNING = rgb("#a82a2a")
TAIL = 12  # units


@dataclass(frozen=True)
class Words:
    heard: str
    saying: str
    trouble: str
    invitation: tuple[str, ...] | None


@dataclass(frozen=True)
class Lettering:
    sizes: tuple[int, ...] = (27,)  # of the reply: the first at which it all fits, or the last
    heard_size: int = 22
    reply_first: bool = False  # the other words give up their room to it


AMONG_CONTROLS = Lettering((27, 22), 22, reply_first=True)
LARGE = Lettering((36, 30), 30, reply_first=True)


class Captions:
    """One drawing of them. `tail` points the reply's bubble at a character to its left."""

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
        rounded(pen, box, 8 * self._unit)
        fill(pen, WARNING)
        self._small.draw(pen, lines, box.x + inset, box.y + pad, WHITE)
        return self._after(free, box)

    def _draw_heard(self, pen: Pen, text: str, free: Box, kept_px: float) -> Box:
        inset, pad, theme = 14 * self._unit, 0.6 * self._pad, self._theme
        label_px = self._small.width(language.line("screen.visitor_label")) + 10 * self._unit
        room = int((free.height - kept_px - 2 * pad) / self._heard.line_px)
        most = min(room, max(1, min(3, int(0.3 * free.height / self._heard.line_px))))
        lines = self._heard.wrap(text, free.width - 2 * inset - label_px, most, newest=True)
        if not lines:
            return free
        width = max(map(self._heard.width, lines)) + 2 * inset + label_px
        box = Box(free.right - width, free.y, width, len(lines) * self._heard.line_px + 2 * pad)
        plate(pen, box, 16 * self._unit, theme.heard, theme.key_edge, self._unit)
        drop = 0.68 * (self._heard.line_px - self._small.line_px)
        label = [language.line("screen.visitor_label")]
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

    def _draw_invitation(self, pen: Pen, texts: tuple[str, ...], free: Box) -> None:
        width = free.width - 2 * self._inset
        for size in (44, 30):
            headline = self._fonts.for_labels(texts[:1], width, size)
            wrapped = [(headline, [texts[0]]), (self._heard, self._heard.wrap(texts[1], width, 3))]
            height = sum(font.line_px * len(lines) for font, lines in wrapped) + 3 * self._pad
            if height <= free.height:
                break
        else:
            return
        top = free.y + 0.4 * (free.height - height)
        self._bubble(pen, Box(free.x, top, free.width, height))
        top += 1.2 * self._pad
        for font, lines in wrapped:
            for line in lines:
                x = free.x + (free.width - font.width(line)) / 2
                font.draw(pen, [line], x, top, ink_on(self._theme.paper))
                top += font.line_px

    def _bubble(self, pen: Pen, box: Box) -> None:
        unit, theme = self._unit, self._theme
        if self._tail:
            y = box.bottom - min(box.height / 2, 34 * unit)
            pen.move_to(box.x + 4 * unit, y + 9 * unit)
            pen.line_to(box.x - TAIL * unit, y + 6 * unit)
            pen.line_to(box.x + 4 * unit, y - 12 * unit)
            fill(pen, theme.paper_edge or theme.paper)
        plate(pen, box, 18 * unit, theme.paper, theme.paper_edge, unit)
