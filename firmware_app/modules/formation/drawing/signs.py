"""The character's name and the venue's logo, each drawn once and then stamped."""

import math

import cairo

from firmware_app.contracts.branding import Logo
from firmware_app.modules.formation.drawing.forms import Staging
from firmware_app.modules.formation.drawing.layer import Box, Layer, Pen
from firmware_app.modules.formation.drawing.palette import INK, WHITE, Rgb, Theme, contrast, ink_on
from firmware_app.modules.formation.drawing.text import Fonts, words_of

SHARE = 0.37  # of the row for each sign, which leaves the middle of the character clear
NAME_SIZES = ((22, 1), (19, 1), (17, 1), (17, 2), (15, 2), (13, 2), (13, 3), (11, 3))  # and lines
LOGO_PAD = 7
LOGO_AREA = 5200  # square units, so that a wide logo and a square one weigh about the same
WIDE_FROM = 1.2  # width over height; a narrower logo would be too small in a masthead
SEEN_FROM = 2.2  # the contrast at which a shape can be made out
MOSTLY = 0.9


def signs(
    staging: Staging, name: str, logo: Logo | None, theme: Theme, fonts: Fonts
) -> tuple[list[Layer], list[Layer]]:
    """Those on the wall, and those that stand in front of the character."""
    on_wall, in_front = [], []
    if row := staging.signs:
        left = row._replace(width=SHARE * row.width)
        if words_of(name):
            in_front.append(_name_tag(left, name, theme, fonts))
        if logo and staging.masthead and logo.picture.width >= WIDE_FROM * logo.picture.height:
            on_wall.append(_logo(staging.masthead, logo, theme, fonts.unit, on_wall=True))
        elif logo:
            right = row.cut_right(left.width)[1]
            in_front.append(_logo(right, logo, theme, fonts.unit, on_wall=False))
    return on_wall, in_front


def _name_tag(room: Box, name: str, theme: Theme, fonts: Fonts) -> Layer:
    unit = fonts.unit
    across, down = 12 * unit, 6 * unit
    for size, most in NAME_SIZES:
        font = fonts.bold[size]
        lines = font.wrap(name, room.width - 2 * across, most)
        if " ".join(lines).split() == words_of(name):
            break
    width = max(map(font.width, lines), default=0) + 2 * across
    height = len(lines) * font.line_px + 2 * down
    box = Box(room.x, room.bottom - height, width, height).in_pixels()

    def draw(pen: Pen) -> None:
        pen.plate(box, 10 * unit, theme.paper, theme.paper_edge or theme.wall, unit)
        for number, line in enumerate(lines):
            x, top = box.centre[0] - font.width(line) / 2, box.y + down + number * font.line_px
            font.draw(pen, [line], x, top, ink_on(theme.paper))

    return Layer(box, 1, draw)


def _logo(room: Box, logo: Logo, theme: Theme, unit: float, on_wall: bool) -> Layer:
    """It keeps to the right of its room, and in front of the character to the bottom too."""
    backing, picture = backing_for(logo, theme.wall if on_wall else None), logo.picture
    pad = LOGO_PAD * unit if backing else 0
    inner = room.inset(pad, pad)
    by_area = unit * math.sqrt(LOGO_AREA / (picture.width * picture.height))
    scale = min(inner.width / picture.width, inner.height / picture.height, by_area)
    width, height = (max(1, round(scale * side)) for side in (picture.width, picture.height))
    box = room.cut_right(width + 2 * pad)[1].cut_bottom(height + 2 * pad)[1]
    if on_wall:
        box = box._replace(y=room.centre[1] - box.height / 2)
    box = box.in_pixels()

    def draw(pen: Pen) -> None:
        if backing:
            pen.plate(box, 10 * unit, backing, _edge(backing, theme), 0.75 * unit)
        elif not logo.outline:  # a photograph, or a design that fills its rectangle
            pen.rounded(box, 6 * unit)
            pen.clip()
        pen.translate(round(box.centre[0] - width / 2), round(box.centre[1] - height / 2))
        pen.rectangle(0, 0, width, height)
        pen.scale(width / picture.width, height / picture.height)
        pen.set_source_surface(_surface_of(logo))
        pen.get_source().set_extend(cairo.EXTEND_PAD)
        pen.fill()

    return Layer(box, 1, draw)


def backing_for(logo: Logo, wall: Rgb | None) -> Rgb | None:
    """The colour of a plate on which it can be seen, or None if it is best without one."""

    def seen_on(colour: Rgb) -> float:
        return sum(contrast(each, colour) >= SEEN_FROM for each in logo.outline) / len(logo.outline)

    if not logo.outline:
        return logo.ground
    best = max((WHITE, INK), key=seen_on)
    return None if wall and seen_on(wall) >= MOSTLY * seen_on(best) else best


def _edge(backing: Rgb, theme: Theme) -> Rgb:
    """It parts the plate from a wall, or from a character, of much the same colour."""
    is_like_the_wall = contrast(backing, theme.wall) < SEEN_FROM
    return (theme.key_edge or theme.key) if is_like_the_wall else theme.wall


def _surface_of(logo: Logo) -> cairo.ImageSurface:
    picture = logo.picture
    pixels = memoryview(picture.pixels)
    return cairo.ImageSurface.create_for_data(
        pixels, cairo.FORMAT_ARGB32, picture.width, picture.height
    )
