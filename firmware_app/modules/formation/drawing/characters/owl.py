"""An owl with ear tufts, a pale facial disc and a neckerchief."""

import math
from functools import partial

from firmware_app.modules.formation.drawing.characters.bust import Bust
from firmware_app.modules.formation.drawing.characters.eye import EyePair, EyeShape
from firmware_app.modules.formation.drawing.characters.mouth import (
    THROAT,
    TONGUE,
    opening_of,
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
    INK,
    PAPER,
    Material,
    Palette,
    blend,
    material,
    matte,
    relit,
)

HEAD = curves("0,-146 98,-146 170,-100 170,-4 170,84 100,124 0,124", mirrored=True)
TUFT = curves(
    "-56,10 -30,-22 12,-28 42,-62 48,-46 45,-32 37,-22 45,-24 53,-28 59,-34 60,-16 52,-4 40,4"
    " 45,5 50,4 56,2 48,24 20,44 -20,50"
)
DISC = curves(
    "0,-52 12,-92 44,-112 76,-110 124,-106 148,-56 146,-4 144,54 104,90 56,100 32,105 12,108 0,113",
    mirrored=True,
)
TORSO = curves("0,60 100,60 150,140 140,290 90,290 40,290 0,290", mirrored=True)
BREAST = curves("0,100 60,100 98,160 96,290 60,290 30,290 0,290", mirrored=True)
WING_FEATHERS = [
    curves("112,130 168,140 190,220 172,300 150,300 130,300 116,300 98,240 92,170 112,130"),
    curves(
        "112,116 164,126 184,190 178,244 168,242 160,234 156,224 154,238 148,246 140,250"
        " 132,244 128,236 126,226 122,234 116,238 110,238 98,200 92,150 112,116"
    ),
    curves(
        "108,100 150,108 174,150 173,194 164,192 157,186 153,178 151,190 146,198 138,202"
        " 131,196 126,188 124,180 120,186 113,190 105,190 96,160 94,124 108,100"
    ),
]
FEATHER = curves("0,1 5,1 9,-2 13,-7 13,5 7,11 0,13", mirrored=True)
KERCHIEF = curves("0,70 40,70 90,70 110,92 112,126 60,156 0,158", mirrored=True)
KERCHIEF_END = curves("0,152 22,152 40,168 42,194 20,192 2,180 0,152")
EYES = EyeShape(68, -6, 1.2, 1.14, iris=1.22, brow_y=-72, brow_size=1.05, brow_weight=1.3)
BEAK_Y = 52


class Owl(Bust):
    def __init__(self, palette: Palette, scale: float) -> None:
        plumage = matte(palette.skin.base, palette.rim)
        dark = matte(blend(plumage.base, plumage.shadow, 0.7), palette.rim)
        pale = matte(blend(plumage.base, PAPER, 0.84), palette.rim)
        body = partial(_body, palette=palette, plumage=plumage, dark=dark, pale=pale)
        super().__init__(scale, body, half_width=184, top=58)
        self._trim, self._edge = palette.trim, dark.shadow
        self._head = Solid(HEAD, scale, plumage, 46)
        self._tuft = Solid(oval(0, 0, 60, 60), scale, dark, 40)
        self._disc = Solid(DISC, scale, pale, 26)
        self._eyes = EyePair(palette, scale, EYES, pale, relit(plumage.base, 0.2, 0.7))
        self._beak = Solid(oval(0, -6, 26, 32), scale, palette.trim, 16)

    def _draw_head(self, pen: Pen, rig: Rig) -> None:
        for side in (-1, 1):
            # A tuft lies back as the head lifts it, and so stays below the words in the corners.
            lifted = max(0.0, -side * rig.roll) + 0.4 * max(0.0, -rig.turn_y)
            droop = math.radians(0.5 * rig.ear_droop_deg(side) - 3) + 1.3 * lifted
            with pen.at(
                side * 108 - 12 * rig.turn_x, -102 - 20 * rig.turn_y, side, 1, side * droop
            ):
                TUFT(pen)
                self._tuft.fill(pen)
        self._head.draw(pen)
        x, y = 42 * rig.turn_x, 30 * rig.turn_y
        for across, down in ((0, -110), (-15, -126), (15, -126)):
            with pen.at(1.3 * x + across, y + down, 0.7, 0.7):
                FEATHER(pen)
        pen.fill_in(self._edge, 0.55)
        with pen.at(x, y):
            with pen.at(0, -2, 1.04, 1.05):
                DISC(pen)
            pen.fill_in(self._edge)
            self._disc.draw(pen)
        with pen.at(-22 * rig.turn_x, -14 * rig.turn_y):  # a flat face carries them less far
            self._eyes.draw(pen, rig)
        x, y, _ = rig.on_face(5 * rig.mouth_aside(), BEAK_Y)
        with pen.at(x, y - 14 * rig.turn_y, turn=-0.15 * rig.mouth_aside()):
            self._draw_beak(pen, rig)

    def _draw_beak(self, pen: Pen, rig: Rig) -> None:
        """Its halves are hinged at the corners of the mouth, and it narrows only a little."""
        opening = opening_of(rig)
        left, right = ((0.5 * x + math.copysign(12, x), 0.8 * y - 1) for x, y in opening.corners)
        parted = min(1.0, opening.gap / 16)
        tip = 21 + 0.4 * opening.top - 4 * parted
        floor = 0.75 * opening.bottom + 17 + 2 * parted

        def jaw(depth: float, full: float) -> None:
            pen.move_to(*left)
            pen.curve_to(left[0] * full, depth * 0.55, -20 * full, depth, 0, depth)
            pen.curve_to(20 * full, depth, right[0] * full, depth * 0.55, *right)
            pen.line_to(0, -12)

        fullness = 0.3 + 0.2 * parted + 0.3 * opening.roundness
        jaw(floor + 10, fullness + 0.35)
        pen.fill_in(blend(self._trim.base, self._trim.shadow, 0.4))
        jaw(floor, fullness)
        pen.fill_in(THROAT)
        if parted > 0.4:
            out, height = rig.shape("tongueOut"), 2 + 0.16 * opening.gap
            width = (6 + 0.2 * opening.gap + 6 * out) * parted
            pen.oval(0, floor - height - 1 + 4 * out**2, width, height + 3 * out)
            pen.fill_in(TONGUE)

        def seam() -> None:
            pen.move_to(*right)
            pen.curve_to(20, 0.5 * right[1] + 5, 8, tip - 8, 0, tip)
            pen.curve_to(-8, tip - 8, -20, 0.5 * left[1] + 5, *left)

        seam()
        pen.stroke_in(THROAT, 4)
        seam()
        pen.curve_to(-18, left[1] - 6, -16, -34, 0, -34)
        pen.curve_to(16, -34, 18, right[1] - 6, *right)
        self._beak.fill(pen)


def _body(pen: Pen, palette: Palette, plumage: Material, dark: Material, pale: Material) -> None:
    mould(pen, TORSO, plumage, 34)
    mould(pen, BREAST, pale, 30)
    for y, places in ((182, (-68, 68)), (208, range(-51, 52, 34)), (234, range(-68, 69, 34))):
        for x in places:
            with pen.at(x, y, 0.8, 0.8):
                FEATHER(pen)
    pen.fill_in(plumage.base, 0.7)
    for feathers, colour in zip(WING_FEATHERS, (dark, dark, plumage), strict=True):
        overlay(pen, both_sides(feathers), colour, 12)
    cloth = material(relit(palette.iris, 0.36), palette.rim, gloss=0)
    overlay(pen, KERCHIEF, cloth, 12)
    overlay(pen, both_sides(KERCHIEF_END), cloth, 7)
    mould(pen, oval(0, 153, 13, 13), palette.trim, 6)
    pen.shade(Box(-190, 46, 380, 104), INK, 0.7)
