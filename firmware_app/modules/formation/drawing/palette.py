"""Every colour on the screen, derived from the four in the settings."""

import colorsys
from dataclasses import dataclass
from typing import TypeAlias

from firmware_app.contracts.settings import Look

Rgb: TypeAlias = tuple[float, float, float]


def rgb(code: str) -> Rgb:
    red, green, blue = bytes.fromhex(code[1:])
    return red / 255, green / 255, blue / 255


WHITE = rgb("#ffffff")
PAPER = rgb("#fffaf2")
INK = rgb("#151a2b")
DUSK = rgb("#2a1f5c")  # shadows lean to violet, as grey ones look dirty
ROSE = rgb("#f2606e")
GREEN = rgb("#5fe3a1")  # it is listening
RED = rgb("#d42a35")  # it is muted
BLACK = rgb("#000000")
YELLOW = rgb("#ffe600")
LEAST_CONTRAST = 4.6  # WCAG's 4.5 for text, and a little for rounding to bytes


def blend(first: Rgb, second: Rgb, share: float) -> Rgb:
    red, green, blue = (a + (b - a) * share for a, b in zip(first, second, strict=True))
    return red, green, blue


def luminance(colour: Rgb) -> float:
    """As WCAG defines it."""
    red, green, blue = (c / 12.92 if c < 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in colour)
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def ink_on(colour: Rgb) -> Rgb:
    return INK if luminance(colour) > 0.2 else WHITE


def contrast(first: Rgb, second: Rgb) -> float:
    darker, lighter = sorted((luminance(first), luminance(second)))
    return (lighter + 0.05) / (darker + 0.05)


def legible(colour: Rgb) -> Rgb:
    """Neither ink reads well on a middle tone, so that is moved away from its ink."""
    ink = ink_on(colour)
    while contrast(colour, ink) < LEAST_CONTRAST:
        colour = blend(colour, BLACK if ink == WHITE else WHITE, 0.03)
    return colour


def lightness(colour: Rgb) -> float:
    return colorsys.rgb_to_hls(*colour)[1]


def relit(colour: Rgb, level: float, richer: float = 1.0) -> Rgb:
    """The same hue at another lightness."""
    hue, _, saturation = colorsys.rgb_to_hls(*colour)
    return colorsys.hls_to_rgb(hue, level, min(1.0, saturation * richer))


@dataclass(frozen=True)
class Material:
    base: Rgb
    shadow: Rgb
    light: Rgb
    rim: Rgb
    gloss: float


def material(base: Rgb, rim: Rgb, gloss: float) -> Material:
    level = lightness(base)
    shadow = blend(relit(base, level * 0.58, 1.1), DUSK, 0.25)
    return Material(base, shadow, relit(base, level + (1 - level) * 0.3, 1.1), rim, gloss)


def matte(base: Rgb, rim: Rgb) -> Material:
    """Fur, feathers or flesh, whose shadows stay warm."""
    level = lightness(base)
    shadow = blend(relit(base, level * 0.68, 1 - 0.55 * level**2), blend(DUSK, ROSE, 0.3), 0.14)
    light = relit(base, level + (1 - level) * 0.2, 1.05)
    return Material(base, shadow, light, blend(light, rim, 0.45), gloss=0.0)


class Palette:
    def __init__(self, look: Look) -> None:
        skin, self.iris = rgb(look.skin), rgb(look.eyes)
        self.accent, self.background = rgb(look.accent), rgb(look.background)
        self.text = ink_on(self.background)
        self.glow = relit(self.accent, 0.8, 1.2)
        rim = self.rim = relit(self.iris, 0.86, 1.5)
        shadow = blend(relit(skin, 0.78 * lightness(skin), 0.7), blend(DUSK, ROSE, 0.3), 0.19)
        lit = blend(skin, WHITE, 0.1 + 0.4 * luminance(skin))
        self.skin = Material(skin, shadow, lit, blend(lit, rim, 0.35), gloss=0.0)
        self.shell = material(self.iris, rim, gloss=0.5)
        self.coat = material(blend(relit(self.iris, 0.3), DUSK, 0.18), rim, gloss=0.0)
        self.trim = material(self.accent, self.glow, gloss=0.25)
        self.shirt = Material(PAPER, blend(PAPER, DUSK, 0.3), WHITE, WHITE, gloss=0.0)
        self.line = blend(relit(self.iris, 0.11), INK, 0.5)


@dataclass(frozen=True)
class Theme:
    """The colours of all but the character. Whatever is written on one is in `ink_on` it."""

    wall: Rgb
    desk: Rgb
    key: Rgb
    accent: Rgb
    paper: Rgb
    heard: Rgb  # the visitor's bubble
    heard_label: Rgb
    paper_edge: Rgb | None
    key_edge: Rgb | None


HIGH_CONTRAST = Theme(BLACK, BLACK, BLACK, YELLOW, BLACK, BLACK, YELLOW, WHITE, WHITE)


def theme_of(palette: Palette) -> Theme:
    wall, dark = palette.background, palette.text == WHITE
    heard = relit(blend(wall, palette.iris, 0.3), 0.25)
    while contrast(heard, WHITE) < 7:
        heard = blend(heard, BLACK, 0.03)
    return Theme(
        wall=wall,
        desk=blend(wall, INK, 0.35 if dark else 0.1),
        key=legible(blend(wall, WHITE, 0.14 if dark else 0.8)),
        accent=legible(palette.accent),
        paper=PAPER,
        heard=heard,
        heard_label=palette.glow if contrast(palette.glow, heard) > LEAST_CONTRAST else WHITE,
        paper_edge=None if dark else palette.shell.shadow,  # paper is lost on a pale wall
        key_edge=None if dark else blend(wall, INK, 0.3),
    )
