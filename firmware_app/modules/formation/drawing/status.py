"""The activity's indicator, the small mute button, and the large one that is held to talk."""

import math
from enum import Enum, auto

from firmware_app.contracts.face import Activity
from firmware_app.contracts.sound import EarState
from firmware_app.modules.formation.drawing.layer import Box, Pen
from firmware_app.modules.formation.drawing.palette import (
    GREEN,
    INK,
    RED,
    WHITE,
    Rgb,
    Theme,
    ink_on,
    lightness,
    relit,
    rgb,
)
from firmware_app.modules.formation.drawing.parts import Part
from firmware_app.modules.formation.drawing.targets import Target
from firmware_app.modules.formation.drawing.text import Fonts

ICON_UNITS = 54  # the icons are drawn in a square of this size, about its centre
LILAC = rgb("#c4b1ff")

TRAVEL = 7  # units that the large button sinks when it is pressed
SHALLOW_BELOW = 76  # units of height, as it has in a row of other buttons


class Status(Part):
    """Shows the activity four ways at once: a word, a shape, a motion and a colour."""

    activity: Activity | None  # None shows that it is muted

    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        x, y, width, height = self.box
        colour = {
            Activity.IDLE: theme.key,
            Activity.LISTENING: GREEN,
            Activity.THINKING: LILAC,
            Activity.SPEAKING: theme.accent,
            None: RED,
        }[self.activity]
        key = f"screen.activity_words.{self.activity}" if self.activity else "screen.muted_word"
        word = fonts.line(key)
        font = fonts.for_labels([word], width - 1.4 * height, 0.48 * height / fonts.unit)
        pill = self.box._replace(width=min(width, font.width(word) + 1.55 * height))
        edge = theme.key_edge if colour == theme.key else None
        pen.plate(pill, height / 2, colour, edge, fonts.unit)
        pen.oval(x + height / 2, y + height / 2, 0.43 * height, 0.43 * height)
        pen.fill_in(INK)
        font.draw(pen, [word], x + 1.12 * height, y + (height - font.line_px) / 2, ink_on(colour))


def icon_box(status: Box) -> Box:
    return status._replace(width=status.height)


def draw_status_icon(pen: Pen, box: Box, activity: Activity | None, time_s: float) -> None:
    pen.save()
    pen.translate(*icon_box(box).centre)
    pen.scale(box.height / ICON_UNITS, box.height / ICON_UNITS)
    if activity:
        _ICONS[activity](pen, time_s)
    else:
        draw_microphone(pen, WHITE, crossed_on=INK)
    pen.restore()


def draw_microphone(pen: Pen, ink: Rgb, crossed_on: Rgb | None = None) -> None:
    """`crossed_on` strikes it through, with a margin of that colour to keep the stroke clear."""
    pen.rounded(Box(-4.5, -13, 9, 17), 4.5)
    pen.fill_in(ink)
    pen.arc(0, -1, 9, 0, math.pi)
    pen.move_to(0, 8)
    pen.line_to(0, 13)
    pen.stroke_in(ink, 2.4)
    if crossed_on:
        for colour, width in ((crossed_on, 6.0), (ink, 2.6)):
            pen.move_to(-11, -12)
            pen.line_to(11, 11)
            pen.stroke_in(colour, width)


def _resting_dot(pen: Pen, time_s: float) -> None:
    radius = 7 + 2 * math.sin(1.5 * time_s)
    pen.oval(0, 0, radius, radius)
    pen.fill_in(WHITE, 0.85)


def _microphone(pen: Pen, time_s: float) -> None:
    draw_microphone(pen, WHITE)
    closing = time_s / 0.9 % 1  # waves travel inwards, as the sound does
    for angle in (0, math.pi):
        pen.new_sub_path()
        pen.arc(0, 0, 21 - 8 * closing, angle - 0.55, angle + 0.55)
    pen.stroke_in(WHITE, 2.4, math.sin(math.pi * closing))


def _hopping_dots(pen: Pen, time_s: float) -> None:
    for number in range(3):
        hop = max(0.0, math.sin(6 * time_s - 0.9 * number))
        pen.oval(12 * (number - 1), 2 - 8 * hop, 4.2, 4.2)
    pen.fill_in(WHITE)


def _sound_bars(pen: Pen, time_s: float) -> None:
    for number, tallest in enumerate((6, 11, 15, 11, 6)):
        half = tallest * (0.6 + 0.4 * math.sin((9 + 1.7 * number) * time_s + 2 * number))
        pen.move_to(7 * (number - 2), -half)
        pen.line_to(7 * (number - 2), half)
    pen.stroke_in(WHITE, 4)


_ICONS = {
    Activity.IDLE: _resting_dot,
    Activity.LISTENING: _microphone,
    Activity.THINKING: _hopping_dots,
    Activity.SPEAKING: _sound_bars,
}


class Offer(Enum):
    """What the large button is for just now."""

    TALK = auto()
    TALK_OVER_NOISE = auto()
    HELD = auto()
    UNMUTE = auto()


_WORDS = {
    Offer.TALK: "screen.talk_button",
    Offer.TALK_OVER_NOISE: "screen.talk_button_noisy",
    Offer.HELD: "screen.talk_button_held",
    Offer.UNMUTE: "screen.unmute_button",
}


def offer_for(ear: EarState) -> Offer | None:
    if ear.muted:
        return Offer.UNMUTE
    if ear.held:
        return Offer.HELD
    if ear.noisy:
        return Offer.TALK_OVER_NOISE
    return Offer.TALK if ear.button_only else None


class Mute(Target):
    """It carries a word, because a bare microphone is taken to mean "tap to talk"."""

    muted: bool = False

    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        colour, unit = RED if self.muted else theme.key, fonts.unit
        ink, word = ink_on(colour), fonts.lines("screen.mute_button")[self.muted]
        pen.plate(self.box, 14 * unit, colour, theme.key_edge, unit)
        x, y = self.box.centre
        _icon(pen, x, y - 9 * unit, 44 * unit, ink, colour if self.muted else None)
        font = fonts.for_labels([word], self.box.width - 6 * unit, 15)
        font.draw(pen, [word], x - font.width(word) / 2, y + 5 * unit, ink)


class Talk(Target):
    offer: Offer = Offer.TALK

    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        box, offer = self.box, self.offer
        colour = {Offer.HELD: GREEN, Offer.UNMUTE: RED}.get(offer, theme.accent)
        ink, unit = ink_on(colour), fonts.unit
        shallow = box.height < SHALLOW_BELOW * unit
        wide = box.width > 2 * box.height  # the icon is beside the words, not above them
        icon_px = (40 if shallow else 58 if wide else 68) * unit
        if shallow and box.width < 240 * unit:
            icon_px, wide = 0, False
        room_px = box.width - (icon_px + 40 * unit if wide else 22 * unit)
        words = {each: fonts.lines(key) for each, key in _WORDS.items()}
        titles, hints = zip(*words.values(), strict=True)
        sizes = (
            fonts.for_labels(titles, room_px, 22 if shallow else 30),
            fonts.for_labels(hints, room_px, 15 if shallow else 17),
        )
        top = _draw_key(pen, box, colour, offer == Offer.HELD, unit * (0.6 if shallow else 1))
        lines = [(font, text) for font, text in zip(sizes, words[offer], strict=True) if text]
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
            pen.oval(*centre, icon_px / 2, icon_px / 2)
            pen.fill_in(ink)
            _icon(pen, *centre, 1.15 * icon_px, colour, ink if offer == Offer.UNMUTE else None)
        for font, text in lines:
            x = centre[0] + (icon_px / 2 + 12 * unit if wide else -font.width(text) / 2)
            font.draw(pen, [text], x, y, ink)
            y += font.line_px


def talk_button(box: Box, offer: Offer) -> Talk:
    return Talk(box, "unmute" if offer == Offer.UNMUTE else "talk", offer=offer)


def _draw_key(pen: Pen, box: Box, colour: Rgb, pressed: bool, unit: float) -> Box:
    """A key that stands proud of its base until it is pressed. Returns its top face."""
    raised = box._replace(height=box.height - TRAVEL * unit)
    sunk = raised._replace(y=box.y + TRAVEL * unit)
    pen.rounded(sunk, 24 * unit)
    pen.fill_in(relit(colour, 0.62 * lightness(colour), 0.85))
    rim = 4 * unit
    inset = Box(sunk.x + rim, sunk.y + 1.6 * rim, sunk.width - 2 * rim, sunk.height - 2.6 * rim)
    top = inset if pressed else raised
    pen.rounded(top, 24 * unit - (rim if pressed else 0))
    pen.fill_in(colour)
    return top


def _icon(pen: Pen, x: float, y: float, size_px: float, ink: Rgb, crossed_on: Rgb | None) -> None:
    pen.save()
    pen.translate(x, y)
    pen.scale(size_px / ICON_UNITS, size_px / ICON_UNITS)
    draw_microphone(pen, ink, crossed_on)
    pen.restore()
