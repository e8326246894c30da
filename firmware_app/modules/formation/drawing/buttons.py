"""The small mute button, and the large one that is held to talk or tapped to unmute."""

from enum import Enum, auto

from firmware_app.contracts.microphone import EarState
from firmware_app.language import language
from firmware_app.modules.formation.drawing.layer import Box, Pen, fill, oval, plate, rounded
from firmware_app.modules.formation.drawing.palette import (
    GREEN,
    RED,
    Rgb,
    Theme,
    ink_on,
    lightness,
    relit,
)
from firmware_app.modules.formation.drawing.status import ICON_UNITS, draw_microphone
from firmware_app.modules.formation.drawing.text import Fonts

TRAVEL = 7  # units that the large button sinks when it is pressed
SHALLOW_BELOW = 76  # units of height, as it has in a row of other buttons


class Offer(Enum):
    """What the large button is for just now."""

    TALK = auto()
    TALK_OVER_NOISE = auto()
    HELD = auto()
    UNMUTE = auto()


_WORDS = {
    Offer.TALK: language.lines("screen.talk_button"),
    Offer.TALK_OVER_NOISE: language.lines("screen.talk_button_noisy"),
    Offer.HELD: language.lines("screen.talk_button_held"),
    Offer.UNMUTE: language.lines("screen.unmute_button"),
}


def offer_for(ear: EarState) -> Offer | None:
    if ear.muted:
        return Offer.UNMUTE
    if ear.held:
        return Offer.HELD
    if ear.noisy:
        return Offer.TALK_OVER_NOISE
    return Offer.TALK if ear.button_only else None


def draw_mute(pen: Pen, box: Box, muted: bool, theme: Theme, fonts: Fonts) -> None:
    """It carries a word, because a bare microphone is taken to mean "tap to talk"."""
    colour, unit = RED if muted else theme.key, fonts.unit
    ink, word = ink_on(colour), language.lines("screen.mute_button")[muted]
    plate(pen, box, 14 * unit, colour, theme.key_edge, unit)
    x, y = box.centre
    _icon(pen, x, y - 9 * unit, 44 * unit, ink, colour if muted else None)
    font = fonts.for_labels([word], box.width - 6 * unit, 15)
    font.draw(pen, [word], x - font.width(word) / 2, y + 5 * unit, ink)


def draw_talk(pen: Pen, box: Box, offer: Offer, theme: Theme, fonts: Fonts) -> None:
    colour = {Offer.HELD: GREEN, Offer.UNMUTE: RED}.get(offer, theme.accent)
    ink, unit = ink_on(colour), fonts.unit
    shallow = box.height < SHALLOW_BELOW * unit
    wide = box.width > 2 * box.height  # the icon is beside the words, not above them
    icon_px = (40 if shallow else 58 if wide else 68) * unit
    if shallow and box.width < 240 * unit:
        icon_px, wide = 0, False
    room_px = box.width - (icon_px + 40 * unit if wide else 22 * unit)
    titles, hints = zip(*_WORDS.values(), strict=True)
    sizes = (
        fonts.for_labels(titles, room_px, 22 if shallow else 30),
        fonts.for_labels(hints, room_px, 15 if shallow else 17),
    )
    top = _draw_key(pen, box, colour, offer == Offer.HELD, unit * (0.6 if shallow else 1))
    lines = [(font, text) for font, text in zip(sizes, _WORDS[offer], strict=True) if text]
    width = max(font.width(text) for font, text in lines)
    height = sum(font.line_px for font, _ in lines)
    if wide:
        left = top.x + (top.width - icon_px - 12 * unit - width) / 2
        centre = left + icon_px / 2, top.y + top.height / 2
        y = top.y + (top.height - height) / 2
    else:
        y = top.y + (top.height - height + 1.12 * icon_px) / 2
        centre = top.x + top.width / 2, y - 0.62 * icon_px
    if icon_px:
        oval(pen, *centre, icon_px / 2, icon_px / 2)
        fill(pen, ink)
        _icon(pen, *centre, 1.15 * icon_px, colour, ink if offer == Offer.UNMUTE else None)
    for font, text in lines:
        x = centre[0] + (icon_px / 2 + 12 * unit if wide else -font.width(text) / 2)
        font.draw(pen, [text], x, y, ink)
        y += font.line_px


def _draw_key(pen: Pen, box: Box, colour: Rgb, pressed: bool, unit: float) -> Box:
    """A key that stands proud of its base until it is pressed. Returns its top face."""
    raised = box._replace(height=box.height - TRAVEL * unit)
    sunk = raised._replace(y=box.y + TRAVEL * unit)
    rounded(pen, sunk, 24 * unit)
    fill(pen, relit(colour, 0.62 * lightness(colour), 0.85))
    rim = 4 * unit
    inset = Box(sunk.x + rim, sunk.y + 1.6 * rim, sunk.width - 2 * rim, sunk.height - 2.6 * rim)
    top = inset if pressed else raised
    rounded(pen, top, 24 * unit - (rim if pressed else 0))
    fill(pen, colour)
    return top


def _icon(pen: Pen, x: float, y: float, size_px: float, ink: Rgb, crossed_on: Rgb | None) -> None:
    pen.save()
    pen.translate(x, y)
    pen.scale(size_px / ICON_UNITS, size_px / ICON_UNITS)
    draw_microphone(pen, ink, crossed_on)
    pen.restore()
