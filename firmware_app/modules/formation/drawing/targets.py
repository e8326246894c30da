"""The parts that can be touched. Each has a name, which says what a touch on it does."""

from collections.abc import Sequence
from dataclasses import dataclass

from firmware_app.language import language
from firmware_app.modules.formation.drawing.buttons import Offer, draw_mute, draw_talk
from firmware_app.modules.formation.drawing.icons import ICONS, draw_icon
from firmware_app.modules.formation.drawing.layer import Box, Pen, plate
from firmware_app.modules.formation.drawing.palette import Theme, ink_on
from firmware_app.modules.formation.drawing.parts import Part
from firmware_app.modules.formation.drawing.text import Fonts

GAP = 6  # units between buttons


@dataclass(frozen=True)
class Target(Part):
    name: str
    label: str = ""


@dataclass(frozen=True)
class Talk(Target):
    offer: Offer = Offer.TALK

    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        draw_talk(pen, self.box, self.offer, theme, fonts)


@dataclass(frozen=True)
class Mute(Target):
    muted: bool = False

    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        draw_mute(pen, self.box, self.muted, theme, fonts)


@dataclass(frozen=True)
class Button(Target):
    icon: str = ""
    lit: bool = False
    largest: int = 22
    outlined: bool = False

    def draw(self, pen: Pen, theme: Theme, fonts: Fonts) -> None:
        box, unit = self.box, fonts.unit
        colour = theme.accent if self.lit else theme.key
        ink, edge = ink_on(colour), theme.accent if self.outlined else theme.key_edge
        plate(pen, box, min(14 * unit, box.width / 5), colour, edge, unit)
        x, y = box.centre
        room_px = box.width - 9 * unit
        if not self.icon or (" " in self.label and fonts.bold[13].width(self.label) > room_px):
            words = box.inset(min(12 * unit, box.width / 12), 3 * unit)
            fonts.write(
                pen, self.label, words, 15 if self.icon else self.largest, ink, centred=True
            )
        elif not self.label:
            draw_icon(pen, self.icon, x, y, 1.2 * unit, ink)
        else:
            draw_icon(pen, self.icon, x, y - 9 * unit, unit, ink)
            font = fonts.for_labels([self.label], room_px, 15)
            font.draw(pen, [self.label], x - font.width(self.label) / 2, y + 5 * unit, ink)


def talk_button(box: Box, offer: Offer) -> Talk:
    return Talk(box, "unmute" if offer == Offer.UNMUTE else "talk", offer=offer)


def button(box: Box, name: str, lit: bool = False) -> Button:
    """With the words and the icon that go with its name."""
    return Button(
        box,
        name,
        "".join(language.lines(f"screen.labels.{name}")),
        name if name in ICONS else "",
        lit,
    )


def across(box: Box, widths: Sequence[float], gap: float = GAP) -> list[Box]:
    """Columns in proportion. Rows whose widths have the same sum line up."""
    pitch = (box.width + gap) / sum(widths)
    return [
        box._replace(x=box.x + pitch * sum(widths[:number]), width=pitch * width - gap)
        for number, width in enumerate(widths)
    ]


def rows(room: Box, count: int, height: float, gap: float = GAP) -> tuple[Box, list[Box]]:
    """What is left above them, and that many rows at the bottom of the room."""
    left, block = room.cut_bottom(count * (height + gap) - gap, GAP + 2)
    return left, [
        block._replace(y=block.y + n * (height + gap), height=height) for n in range(count)
    ]
