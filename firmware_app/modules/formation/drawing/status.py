"""Shows the activity four ways at once: a word, a shape, a motion and a colour."""

import math

from firmware_app.contracts.face import Activity
from firmware_app.language import language
from firmware_app.modules.formation.drawing.layer import (
    Box,
    Pen,
    fill,
    oval,
    plate,
    rounded,
    stroke,
)
from firmware_app.modules.formation.drawing.palette import (
    GREEN,
    INK,
    RED,
    WHITE,
    Rgb,
    Theme,
    ink_on,
    rgb,
)
from firmware_app.modules.formation.drawing.text import Fonts

ICON_UNITS = 54  # the icons are drawn in a square of this size, about its centre
LILAC = rgb("#c4b1ff")


def draw_status(pen: Pen, box: Box, activity: Activity | None, theme: Theme, fonts: Fonts) -> None:
    """An activity of None shows that it is muted."""
    x, y, width, height = box
    colour = {
        Activity.IDLE: theme.key,
        Activity.LISTENING: GREEN,
        Activity.THINKING: LILAC,
        Activity.SPEAKING: theme.accent,
        None: RED,
    }[activity]
    word = (
        language.line(f"screen.activity_words.{activity}")
        if activity
        else language.line("screen.muted_word")
    )
    font = fonts.for_labels([word], width - 1.4 * height, 0.48 * height / fonts.unit)
    pill = box._replace(width=min(width, font.width(word) + 1.55 * height))
    plate(
        pen, pill, height / 2, colour, theme.key_edge if colour == theme.key else None, fonts.unit
    )
    oval(pen, x + height / 2, y + height / 2, 0.43 * height, 0.43 * height)
    fill(pen, INK)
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
    rounded(pen, Box(-4.5, -13, 9, 17), 4.5)
    fill(pen, ink)
    pen.arc(0, -1, 9, 0, math.pi)
    pen.move_to(0, 8)
    pen.line_to(0, 13)
    stroke(pen, ink, 2.4)
    if crossed_on:
        for colour, width in ((crossed_on, 6.0), (ink, 2.6)):
            pen.move_to(-11, -12)
            pen.line_to(11, 11)
            stroke(pen, colour, width)


def _resting_dot(pen: Pen, time_s: float) -> None:
    radius = 7 + 2 * math.sin(1.5 * time_s)
    oval(pen, 0, 0, radius, radius)
    fill(pen, WHITE, 0.85)


def _microphone(pen: Pen, time_s: float) -> None:
    draw_microphone(pen, WHITE)
    closing = time_s / 0.9 % 1  # waves travel inwards, as the sound does
    for angle in (0, math.pi):
        pen.new_sub_path()
        pen.arc(0, 0, 21 - 8 * closing, angle - 0.55, angle + 0.55)
    stroke(pen, WHITE, 2.4, math.sin(math.pi * closing))


def _hopping_dots(pen: Pen, time_s: float) -> None:
    for number in range(3):
        hop = max(0.0, math.sin(6 * time_s - 0.9 * number))
        oval(pen, 12 * (number - 1), 2 - 8 * hop, 4.2, 4.2)
    fill(pen, WHITE)


def _sound_bars(pen: Pen, time_s: float) -> None:
    for number, tallest in enumerate((6, 11, 15, 11, 6)):
        half = tallest * (0.6 + 0.4 * math.sin((9 + 1.7 * number) * time_s + 2 * number))
        pen.move_to(7 * (number - 2), -half)
        pen.line_to(7 * (number - 2), half)
    stroke(pen, WHITE, 4)


_ICONS = {
    Activity.IDLE: _resting_dot,
    Activity.LISTENING: _microphone,
    Activity.THINKING: _hopping_dots,
    Activity.SPEAKING: _sound_bars,
}
