"""The characters that a look can name. Each draws the same Pose in its own way."""

from collections.abc import Callable
from typing import Protocol

from firmware_app.contracts.face import Pose
from firmware_app.contracts.settings import Look
from firmware_app.modules.formation.drawing.characters.bear import Bear
from firmware_app.modules.formation.drawing.characters.concierge import Concierge
from firmware_app.modules.formation.drawing.characters.elf import Elf
from firmware_app.modules.formation.drawing.characters.owl import Owl
from firmware_app.modules.formation.drawing.characters.robot_eyes import RobotEyes
from firmware_app.modules.formation.drawing.layer import Pen
from firmware_app.modules.formation.drawing.palette import Palette


class Character(Protocol):
    """Its units are pixels at 800x480, from the head's centre. forms.py gives the room it has."""

    halo: bool  # it stands in a pool of light

    def draw(self, pen: Pen, pose: Pose) -> None:
        """The pen must be upright, at the scale that the character was made for."""


CHARACTERS: dict[str, Callable[[Palette, float], Character]] = {
    "elf": Elf,
    "owl": Owl,
    "concierge": Concierge,
    "bear": Bear,
    "eyes": RobotEyes,
}


def character_for(look: Look, scale: float) -> Character:
    """`scale` is pixels per unit. This is slow, as it draws all that will only be moved later."""
    return CHARACTERS[look.character](Palette(look), scale)
