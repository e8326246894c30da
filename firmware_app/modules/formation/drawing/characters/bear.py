"""A round bear cub in dungarees."""

import math
from functools import partial

from firmware_app.modules.formation.drawing.characters.bust import Bust, Cheeks
from firmware_app.modules.formation.drawing.characters.eye import EyePair, EyeShape
from firmware_app.modules.formation.drawing.characters.mouth import (
    Mouth,
)
from firmware_app.modules.formation.drawing.characters.rig import Rig
from firmware_app.modules.formation.drawing.layer import (
    Box,
    Pen,
    Solid,
    both_sides,
    curves,
    mould,
    oval,
    overlay,
)
from firmware_app.modules.formation.drawing.palette import (
    DUSK,
    PAPER,
    ROSE,
    WHITE,
    Material,
    Palette,
    blend,
    luminance,
    material,
    matte,
    relit,
)

HEAD = curves(
    "0,-144 92,-144 150,-88 160,-14 162,2 168,12 174,20 173,24 170,26 166,27"
    " 169,34 170,42 170,48 168,51 164,52 160,52 146,110 84,136 0,136",
    mirrored=True,
)
TUFT = curves(
    "-32,-134 -34,-146 -31,-154 -25,-159 -20,-154 -16,-151 -12,-150 -10,-162 0,-172 14,-174"
    " 11,-166 11,-158 13,-152 20,-157 28,-157 35,-154 31,-148 30,-142 32,-134"
)
MUZZLE = curves("0,-52 36,-52 68,-24 68,8 68,42 38,56 0,56", mirrored=True)
NOSE = curves("0,-15 14,-15 26,-12 26,-3 26,7 10,17 0,17", mirrored=True)
TORSO = curves("0,84 76,84 126,160 128,290 80,290 40,290 0,290", mirrored=True)
ARM = curves("70,112 124,116 158,170 158,214 158,250 124,262 96,250 80,200 70,160 70,112")
PAW = oval(104, 218, 40, 35)
TOES = [curves("67,208 73,206 79,207 84,210"), curves("68,228 73,225 79,225 84,226")]
BIB = curves(
    "0,172 20,172 40,172 56,172 68,172 70,184 72,200 76,236 104,244 126,246"
    " 128,260 128,280 128,290 80,290 40,290 0,290",
    mirrored=True,
)
STRAP = curves(
    "38,184 40,156 46,130 52,102 60,102 70,106 77,112 70,140 66,162 64,184 54,190 46,190 38,184"
)
EYES = EyeShape(
    66, -8, 0.84, 0.86, iris=0.88, pupil=1.1, brow_y=-60, brow_size=0.7, brow_weight=1.5
)
MUZZLE_Y = 60
JAW_DROP = 10


class Bear(Bust):
    def __init__(self, palette: Palette, scale: float) -> None:
        fur = self._fur = matte(palette.skin.base, palette.rim)
        pale = matte(blend(fur.base, PAPER, 0.72), palette.rim)
        super().__init__(scale, partial(_body, palette=palette, fur=fur), half_width=166, top=82)
        pink = blend(pale.base, ROSE, 0.25)
        # A hollow is lit like a bulge whose light and shadow have changed places.
        hollow = Material(pink, pale.base, blend(pink, fur.shadow, 0.5), pink, gloss=0)
        leather = material(blend(relit(fur.base, 0.17, 0.6), DUSK, 0.1), fur.shadow, gloss=0)
        brow = relit(fur.base, 0.22 if luminance(fur.base) > 0.04 else 0.6, 0.7)
        self._ear = Solid(oval(0, 0, 52, 52), scale, fur, 20)
        self._inner_ear = Solid(oval(0, 0, 31, 31), scale, hollow, 18)
        self._head = Solid(HEAD, scale, fur, 50)
        self._muzzle = Solid(MUZZLE, scale, pale, 20)
        self._nose = Solid(
            NOSE, scale, leather, 8, lambda pen: pen.haze(Box(-19, -14, 26, 13), WHITE, 0.75)
        )
        self._cheeks = Cheeks(scale, pale, 104, 48)
        self._eyes = EyePair(palette, scale, EYES, fur, brow)
        self._mouth = Mouth(pale, MUZZLE_Y + 12, 0.92, 0.92, rosiness=0.2, cleft=6)

    def _draw_head(self, pen: Pen, rig: Rig) -> None:
        for side in (-1, 1):
            # An ear slides down round the head as it droops.
            angle = math.radians(38 + 0.32 * rig.ear_droop_deg(side))
            x, y = side * 164 * math.sin(angle) - 20 * rig.turn_x, -146 * math.cos(angle)
            with pen.at(x, y - 24 * rig.turn_y):
                self._ear.draw(pen)
                pen.translate(10 * rig.turn_x - side * 2, 3)
                self._inner_ear.draw(pen)
        with pen.at(22 * rig.turn_x, 0):
            TUFT(pen)
        self._head.draw(pen)  # with the tuft, so that they have no seam
        self._cheeks.draw(pen, rig)
        self._eyes.draw(pen, rig)
        x, y, _ = rig.on_face(0, MUZZLE_Y)
        jaw = JAW_DROP * rig.shape("jawOpen")
        with pen.at(x, y + jaw / 2 - 6 * rig.turn_y, 1, 1 + jaw / 108):
            self._muzzle.draw(pen)
        self._mouth.draw(pen, rig)
        with pen.at(x + 12 * rig.turn_x, y - 24 + 4 * rig.turn_y):
            self._nose.draw(pen)


def _body(pen: Pen, palette: Palette, fur: Material) -> None:
    cloth, shade = material(palette.iris, palette.rim, gloss=0), blend(fur.shadow, DUSK, 0.4)
    mould(pen, both_sides(ARM), fur, 20)
    pen.shade(Box(-170, 80, 340, 340), fur.shadow, 1.0)
    mould(pen, TORSO, fur, 34)
    mould(pen, BIB, cloth, 16)
    overlay(pen, both_sides(STRAP), cloth, 7)
    mould(pen, both_sides(oval(51, 182, 9, 9)), palette.trim, 5)
    overlay(pen, _star, palette.trim, 7)
    for x in (-160, 40):
        pen.shade(Box(x, 170, 120, 116), shade, 0.8)
    mould(pen, both_sides(PAW), fur, 16)
    for toe in TOES:
        both_sides(toe)(pen)
    pen.stroke_in(fur.shadow, 2.5)
    pen.shade(Box(-170, 56, 340, 116), shade, 0.9)


def _star(pen: Pen) -> None:
    for point in range(10):
        radius, angle = 13 if point % 2 else 25, math.tau * point / 10
        pen.line_to(radius * math.sin(angle), 214 - radius * math.cos(angle))
