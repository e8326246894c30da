"""Type: cleans, measures, wraps and draws any string."""

import unicodedata
from collections.abc import Iterable

import cairo

from firmware_app.language import language, phrasebooks
from firmware_app.modules.formation.drawing.layer import Box, Pen
from firmware_app.modules.formation.drawing.palette import Rgb

FAMILY = "Lato"  # fontconfig substitutes another where it is not installed
ELLIPSIS = "…"
MAX_CHARACTERS = 1200  # more than any screen holds; bounds the time that wrapping can take
LINE_SPACING = 1.24
COMMON = "".join(map(chr, [*range(32, 127), *range(161, 384)])) + "‘’“”–—…€"
SIZES = (64, 44, 36, 30, 27, 25, 22, 19, 17, 15, 13, 11)  # in units
PLAIN_SIZES = (30, 22, 19, 17, 15)
FIXED_FAMILY = "monospace"  # unlike Lato, such fonts tell 0 from O, and l from I
FIXED_SIZES = (36, 27, 22, 17, 13)


class Type:
    def __init__(self, size_px: float, bold: bool = True, family: str = FAMILY) -> None:
        weight = cairo.FONT_WEIGHT_BOLD if bold else cairo.FONT_WEIGHT_NORMAL
        options = cairo.FontOptions()
        options.set_antialias(cairo.ANTIALIAS_GRAY)  # coloured fringes would be wrong once rotated
        options.set_hint_style(cairo.HINT_STYLE_SLIGHT)
        options.set_hint_metrics(cairo.HINT_METRICS_ON)
        self._font = cairo.ScaledFont(
            cairo.ToyFontFace(family, cairo.FONT_SLANT_NORMAL, weight),
            cairo.Matrix(xx=size_px, yy=size_px),
            cairo.Matrix(),
            options,
        )
        self._size_px = size_px
        self.line_px = max(1, round(size_px * LINE_SPACING))
        # Load the font and its usual glyphs now, so that no frame waits for the disk.
        self._advances = {character: self._measure(character) for character in COMMON}

    def _measure(self, character: str) -> float:
        return self._font.text_extents(character).x_advance

    def width(self, text: str) -> float:
        return sum(self._advances.get(character) or self._measure(character) for character in text)

    def wrap(self, text: str, width_px: float, most: int, newest: bool = False) -> list[str]:
        """At most `most` lines: the first, or the last if `newest`. A cut gets an ellipsis."""
        text = text[-MAX_CHARACTERS:] if newest else text[:MAX_CHARACTERS]
        lines = self._break(words_of(text), width_px)
        if most < 1 or len(lines) <= most:
            return lines[: max(0, most)]
        room_px = width_px - self.width(ELLIPSIS)
        if not newest:
            return [*lines[: most - 1], self._break(lines[most - 1].split(), room_px)[0] + ELLIPSIS]
        if most == 1:
            lines = [" ".join(lines[-2:])]  # a lone line should be full, not one stray word
        first = lines[-most]
        while first and self.width(first) > room_px:
            first = first.partition(" ")[2] or first[1:]
        return [ELLIPSIS + first, *lines[len(lines) - most + 1 :]]

    def _break(self, words: list[str], width_px: float) -> list[str]:
        lines: list[str] = []
        used_px = 0.0
        for word in words:
            needed_px = self.width(" " + word)
            if lines and used_px + needed_px <= width_px:
                lines[-1] += " " + word
                used_px += needed_px
                continue
            lines.append("")
            used_px = 0.0
            for character in word:
                advance_px = self.width(character)
                if lines[-1] and used_px + advance_px > width_px:
                    lines.append("")
                    used_px = 0.0
                lines[-1] += character
                used_px += advance_px
        return lines

    def draw(self, pen: Pen, lines: list[str], x: float, top: float, colour: Rgb) -> None:
        pen.set_scaled_font(self._font)
        pen.set_source_rgb(*colour)
        for number, line in enumerate(lines):
            baseline = top + (number + 0.5) * self.line_px + 0.35 * self._size_px
            pen.move_to(round(x), round(baseline))
            pen.show_text(line)
        pen.new_path()


class Fonts:
    """Every size that a screen uses, made before its first frame."""

    def __init__(self, unit: float) -> None:
        self.unit = unit
        self.language = ""  # of the fixed words, if it is not Usher's own
        self.bold = {size: Type(size * unit) for size in SIZES}
        self.plain = {size: Type(size * unit, bold=False) for size in PLAIN_SIZES}
        self.fixed = {size: Type(size * unit, family=FIXED_FAMILY) for size in FIXED_SIZES}

    def line(self, key: str) -> str:
        return self.lines(key)[0]

    def lines(self, key: str) -> list[str]:
        return [worded(line, self.language) for line in language.lines(key)]

    def for_labels(self, labels: Iterable[str], width_px: float, largest: float) -> Type:
        """A label is never cut short: the type is made smaller until the longest fits."""
        longest = max(labels, key=self.bold[SIZES[0]].width)
        fitting = (s for s in SIZES if s <= largest and self.bold[s].width(longest) <= width_px)
        return self.bold[next(fitting, SIZES[-1])]

    def write(
        self, pen: Pen, text: str, box: Box, largest: float, colour: Rgb, centred: bool = False
    ) -> None:
        """All of the text, half way down the box, as large as will fit with no word broken."""
        words = words_of(text[:MAX_CHARACTERS])
        for font in (self.bold[size] for size in SIZES if size <= largest):
            most = int(box.height / font.line_px)
            lines = font.wrap(text, box.width, most)
            if " ".join(lines).split() == words:
                break
        top = box.y + (box.height - len(lines) * font.line_px) / 2
        for number, line in enumerate(lines):
            x = box.x + (box.width - font.width(line)) / 2 if centred else box.x
            font.draw(pen, [line], x, top + number * font.line_px, colour)


def worded(line: str, code: str) -> str:
    """A fixed line in that language. Other words are left as they are."""
    return (code and phrasebooks[code].fixed(line)) or line


def words_of(text: str) -> list[str]:
    """cairo raises on NULs, surrogates and non-characters; none of them is printable."""
    composed = unicodedata.normalize("NFC", text)
    return "".join(c for c in composed if c.isprintable() or c.isspace()).split()
