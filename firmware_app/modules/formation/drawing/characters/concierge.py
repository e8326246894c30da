"""A calm, grown-up concierge in a suit and tie."""

from functools import partial

from firmware_app.modules.formation.drawing.characters.bust import Bust, Cheeks
from firmware_app.modules.formation.drawing.characters.eye import EyePair, EyeShape
from firmware_app.modules.formation.drawing.characters.mouth import Mouth
from firmware_app.modules.formation.drawing.characters.rig import Rig
from firmware_app.modules.formation.drawing.layer import (
    Box,
    Layer,
    Pen,
    Solid,
    both_sides,
    curves,
    mould,
    oval,
    overlay,
)
from firmware_app.modules.formation.drawing.palette import (
    BLACK,
    DUSK,
    Material,
    Palette,
    blend,
    luminance,
    material,
    matte,
    rgb,
)

FACE = curves(
    "0,-166 66,-166 100,-126 100,-58 100,-14 99,20 85,50 70,80 36,102 0,102", mirrored=True
)
HAIR_BEHIND = curves(
    "-98,-26 -114,-66 -120,-124 -96,-154 -88,-164 -76,-170 -64,-170 -42,-200 30,-208 74,-180"
    " 120,-154 116,-76 98,-26"
)
HAIR = curves(
    "-95,-30 -106,-66 -110,-124 -86,-152 -50,-190 40,-190 80,-160 110,-132 106,-66 95,-30"
    " 90,-38 91,-58 89,-76 80,-90 78,-110 72,-126 40,-112 -16,-118 -54,-140"
    " -76,-130 -78,-96 -89,-76 -91,-58 -90,-38 -95,-30"
)
HAIRLINE = curves(
    "89,-76 76,-90 74,-106 69,-120 40,-106 -16,-112 -54,-134 -72,-126 -74,-96 -89,-76"
    " -96,-190 96,-190 89,-76"
)
STRANDS = [
    curves(points)
    for points in (
        "-54,-148 -20,-132 30,-126 76,-140 30,-131 -14,-136 -54,-148",
        "-54,-156 -16,-154 40,-160 88,-140 44,-165 -10,-161 -54,-156",
        "-52,-166 -24,-184 24,-190 60,-174 22,-185 -20,-179 -52,-166",
        "-66,-150 -86,-138 -98,-112 -101,-80 -94,-112 -84,-134 -66,-150",
    )
]
EAR = curves("-8,-14 0,-32 18,-28 17,-8 16,10 8,28 -8,26")
EAR_FOLD = curves("2,-10 6,-20 12,-16 10,-4 9,2 7,8 3,11 6,2 7,-10 2,-10")
NOSE = curves("0,5 6,5 10,1 17,-1 15,6 7,9 0,9", mirrored=True)
NECK = curves("0,40 20,40 40,40 44,40 42,80 42,110 50,136 30,160 10,170 0,170", mirrored=True)
JACKET = curves(
    "0,130 20,130 40,116 52,112 84,136 130,142 160,158 186,172 192,220 196,290"
    " 120,290 60,290 0,290",
    mirrored=True,
)
SHIRT = curves("0,138 20,136 36,122 46,108 70,150 44,230 0,300", mirrored=True)
COLLAR = curves(
    "0,142 20,134 38,120 45,102 52,108 55,116 55,122 52,142 44,160 34,172 22,164 8,152 0,142"
)
LAPEL = curves(
    "53,112 66,122 82,138 90,164 84,168 78,172 72,174 78,178 84,181 90,186 70,228 40,266 4,300"
    " 32,236 56,176 53,112"
)
TIE = curves("0,160 3,160 6,160 8,160 14,190 20,230 22,270 12,280 6,286 0,290", mirrored=True)
KNOT = curves("0,141 5,141 10,144 14,150 13,158 10,165 7,168 4,169 2,169 0,169", mirrored=True)
POCKET_SQUARE = curves(
    "105,213 108,204 112,198 117,193 121,197 124,200 127,203 130,198"
    " 133,195 137,192 142,198 145,204 147,210"
)
FACE_RADIUS = 118
EYES = EyeShape(
    43,
    -36,
    0.6,
    0.43,
    iris=0.49,
    hood=10,
    brow_y=-39,
    brow_size=0.74,
    brow_weight=1.2,
    face_radius=FACE_RADIUS,
)
LENS = curves(
    "-30,-6 -30,-20 -20,-24 0,-24 22,-24 33,-20 33,-6 33,12 22,25 1,25 -18,25 -30,12 -30,-6"
)
JAW_DROP = 8
CHARCOAL, SILVER = rgb("#3d3a3e"), rgb("#b4b4ba")


class Concierge(Bust):
    tilt = 0.6  # a tall head swings far, and would look playful

    def __init__(self, palette: Palette, scale: float) -> None:
        skin = self._skin = matte(palette.skin.base, palette.rim)
        super().__init__(scale, partial(_body, palette=palette, skin=skin), half_width=198, top=38)
        hair = material(blend(CHARCOAL, palette.iris, 0.06), SILVER, gloss=0.05)

        def grey_temples(pen: Pen) -> None:
            for side in (-1, 1):
                pen.haze(Box(side * 102 - 46, -112, 92, 130), SILVER, 0.55)

        self._frames = palette.line if luminance(skin.base) > 0.12 else palette.trim.base
        self._face = Solid(FACE, scale, skin, 30)
        self._ear = Solid(oval(0, 0, 24, 32), scale, skin, 14)
        self._hair = Solid(HAIR_BEHIND, scale, hair, 30, grey_temples)
        self._cheeks = Cheeks(scale, skin, 58, 16, FACE_RADIUS)
        self._eyes = EyePair(palette, scale, EYES, skin, blend(hair.shadow, BLACK, 0.4))
        self._mouth = Mouth(skin, 52, 0.88, 0.76, rosiness=0.7, face_radius=FACE_RADIUS)
        self._nose = Layer(Box(-30, -54, 60, 78), scale, self._light_nose)

    def _draw_head(self, pen: Pen, rig: Rig) -> None:
        self._hair.draw(pen)
        for side in (-1, 1):
            with pen.at(side * 100 - 12 * rig.turn_x, -18 - 10 * rig.turn_y, side):
                EAR(pen)
                self._ear.fill(pen)
                EAR_FOLD(pen)
                pen.fill_in(self._skin.shadow, 0.7)
        jaw = JAW_DROP * rig.shape("jawOpen")
        with pen.at(6 * rig.turn_x, 12 * rig.turn_y):
            with pen.at(0, 0.62 * jaw, 1, 1 + jaw / 268):  # the chin drops, and the crown stays
                self._face.draw(pen)
            HAIRLINE(pen)
            pen.fill_in(self._skin.shadow, 0.4)
            HAIR(pen)
        self._hair.fill(pen)
        for strand in STRANDS:
            strand(pen)
        pen.fill_in(SILVER, 0.4)
        self._cheeks.draw(pen, rig)
        x, y, _ = rig.on_face(0, 14, FACE_RADIUS)
        with pen.at(x + 14 * rig.turn_x, y + 6 * rig.turn_y):
            self._nose.stamp(pen)
            NOSE(pen)
            pen.fill_in(self._skin.shadow)
        self._eyes.draw(pen, rig)
        self._mouth.draw(pen, rig)
        self._spectacles(pen, rig)

    def _spectacles(self, pen: Pen, rig: Rig) -> None:
        bridge = []
        for side in (-1, 1):
            x, y, narrowing = rig.on_face(side * EYES.x, EYES.y, FACE_RADIUS)
            across = side * narrowing
            with pen.at(x, y, across):
                LENS(pen)
            pen.move_to(x + 33 * across, y - 10)
            pen.line_to(side * 99 + 4 * rig.turn_x, EYES.y - 10 + 6 * rig.turn_y)
            bridge.append(x - 30 * across)
        left, right = bridge
        pen.move_to(left, y - 7)
        pen.curve_to(left + 6, y - 14, right - 6, y - 14, right, y - 7)
        pen.stroke_in(self._frames, 2.6)

    def _light_nose(self, pen: Pen) -> None:
        pen.haze(Box(-1, -50, 26, 66), self._skin.shadow, 0.5)
        pen.haze(Box(-26, -6, 54, 28), self._skin.shadow, 0.55)
        pen.haze(Box(-12, -50, 18, 56), self._skin.light, 0.8)
        pen.haze(Box(-17, -16, 30, 24), self._skin.light, 0.9)


def _body(pen: Pen, palette: Palette, skin: Material) -> None:
    mould(pen, JACKET, palette.coat, 26)
    mould(pen, NECK, skin, 16)
    pen.shade(Box(-80, 30, 160, 112), blend(skin.shadow, DUSK, 0.15), 1.0)
    mould(pen, SHIRT, palette.shirt, 12)
    mould(pen, TIE, palette.trim, 8)
    mould(pen, KNOT, palette.trim, 6)
    overlay(pen, both_sides(COLLAR), palette.shirt, 6)
    overlay(pen, both_sides(LAPEL), palette.coat, 6)
    mould(pen, POCKET_SQUARE, palette.trim, 4)
    pen.move_to(100, 214)
    pen.line_to(152, 210)
    pen.stroke_in(palette.coat.shadow, 4)
