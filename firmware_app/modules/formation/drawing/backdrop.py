"""What is behind everything else: the halo, the desk, and the notice that this is an AI."""

from functools import partial

from firmware_app.language import language
from firmware_app.modules.formation.drawing.layer import Box, Layer, Pen, fill, haze, oval, rounded
from firmware_app.modules.formation.drawing.layout import Staging
from firmware_app.modules.formation.drawing.palette import (
    WHITE,
    Palette,
    Theme,
    blend,
    contrast,
    ink_on,
    legible,
    lightness,
    relit,
)
from firmware_app.modules.formation.drawing.text import Fonts

HALO = Box(-430, -400, 860, 860)


def halo_for(palette: Palette, staging: Staging) -> Layer:
    """Only the part that shows, as it is the largest layer."""
    (x, y), scale = staging.head, staging.scale
    left, top = max(HALO.x, -x / scale), max(HALO.y, -y / scale)
    right = min(HALO.right, (staging.size[0] - x) / scale + 2)
    bottom = min(HALO.bottom, (staging.stage.bottom - y) / scale + 2)
    return Layer(Box(left, top, right - left, bottom - top), scale, partial(_halo, palette=palette))


def draw_backdrop(
    pen: Pen, staging: Staging, halo: Layer | None, theme: Theme, fonts: Fonts
) -> None:
    width, height = staging.size
    pen.set_source_rgb(*theme.wall)
    pen.paint()
    if halo:
        halo.stamp(pen, *staging.head)
    if staging.desk:
        pen.rectangle(0, staging.stage.bottom, width, height)
        fill(pen, theme.desk)
        pen.rectangle(0, staging.stage.bottom, width, round(3 * staging.unit))
        fill(pen, theme.accent)
    _notice(pen, staging.notice, theme, fonts)


def _halo(pen: Pen, palette: Palette) -> None:
    """A pool of light, which lifts the silhouette off any background."""
    light = blend(palette.background, palette.iris, 0.2)
    light = relit(light, min(0.97, lightness(palette.background) + 0.19))
    haze(pen, HALO, light, 0.8)
    for radius, alpha in ((218, 0.045), (284, 0.025), (360, 0.015)):
        oval(pen, 0, 10, radius, radius)
        fill(pen, WHITE, alpha)


def _notice(pen: Pen, box: Box, theme: Theme, fonts: Fonts) -> None:
    unit, ink = fonts.unit, ink_on(theme.wall)
    if contrast(theme.wall, ink) < 7:  # the halo would take it below what can be read
        rounded(pen, box.inset(-4 * unit, 0), 10 * unit)
        fill(pen, legible(theme.wall))
    badge = Box(box.x, box.y + box.height / 2 - 14 * unit, 34 * unit, 28 * unit)
    rounded(pen, badge, 8 * unit)
    fill(pen, ink)
    fonts.write(pen, language.line("screen.ai_badge"), badge, 17, ink_on(ink), centred=True)
    _, words = box.cut_right(box.width - 43 * unit)
    fonts.write(pen, language.line("screen.ai_notice"), words, 17, ink)
