"""A pair of lit eyes for a robot whose own casing is the head, above a small voice meter."""

from firmware_app.contracts.face import Pose
from firmware_app.modules.formation.drawing.characters.mouth import opening_of
from firmware_app.modules.formation.drawing.characters.rig import Rig
from firmware_app.modules.formation.drawing.layer import Box, Layer, Pen
from firmware_app.modules.formation.drawing.palette import (
    INK,
    WHITE,
    Palette,
    Rgb,
    blend,
    contrast,
    ink_on,
    lightness,
    luminance,
    relit,
)

EYE_X, EYE_Y = 106, -4
HALF_WIDTH, HALF_HEIGHT = 74, 80
METER_Y = 126
BARS = 7


class RobotEyes:
    halo = False

    def __init__(self, palette: Palette, scale: float) -> None:
        self._colour = _clear_of(palette.background, palette.iris)
        self._voice = _clear_of(palette.background, palette.accent)
        self._shine = relit(palette.skin.base, max(0.88, lightness(palette.skin.base)))
        self._lens = Layer(Box(-140, -160, 280, 320), scale, self._draw_lens, crisp=True)

    def draw(self, pen: Pen, pose: Pose) -> None:
        rig = Rig(pose)
        with pen.at(60 * rig.turn_x, 40 * rig.turn_y - 3 * rig.breath, turn=0.6 * rig.roll):
            for side in (-1, 1):
                # The eye that it turns towards is further off, and so smaller.
                size = 1 - 0.16 * side * rig.turn_x
                with pen.at(side * EYE_X, EYE_Y, side * size, size):
                    self._eye(pen, rig, side)
                    self._brow(pen, rig, side)
            with pen.at(20 * rig.mouth_aside() + 20 * rig.turn_x, METER_Y):
                self._meter(pen, rig)

    def _eye(self, pen: Pen, rig: Rig, side: int) -> None:
        shut, wide = rig.sided("eyeBlink", side), rig.sided("eyeWide", side)
        squint, cheek = rig.sided("eyeSquint", side), rig.sided("cheekSquint", side)
        frown, droop = rig.sided("browDown", side), rig.droop()
        # A full smile closes it to an arch, which is too thin to hold a pupil.
        beaming = max(0.0, min(1.0, 10 * cheek - 8))
        top = 4 - HALF_HEIGHT - 16 * wide + 24 * squint + 18 * frown + 22 * droop + 8 * rig.look_y
        top += 32 * beaming - 10 * cheek
        bottom = HALF_HEIGHT + 4 * wide - min(100, 165 * cheek**2) * (1 - 0.6 * droop) - 26 * squint
        corner = 4 + min(26, 48 * cheek**2) + 8 * droop + 10 * shut
        meeting = min(bottom, 42 - 60 * cheek**2)
        top, bottom = top + (meeting - top) * shut, bottom + (meeting - bottom) * shut
        slope = (28 * droop - 20 * frown * (1 - rig.shape("browInnerUp"))) * (1 - shut)
        square = (0.7 - 0.1 * wide - 0.1 * beaming) * (1 - 0.3 * shut)
        width = HALF_WIDTH * (1 + 0.04 * wide - 0.08 * beaming)
        reach, inset = width * square, width * (1 - 0.2 * shut)
        up, down = corner + (top - corner) * square, corner + (bottom - corner) * square
        tucked = min(inset, width * (1 - min(0.3, 0.016 * max(0.0, corner - bottom))))
        pen.move_to(-width, corner)
        pen.curve_to(-inset, up - slope, -reach, top - slope, 0, top)
        pen.curve_to(reach, top + slope, inset, up + slope, width, corner)
        pen.curve_to(tucked, down, reach, bottom, 0, bottom)
        pen.curve_to(-reach, bottom, -tucked, down, -width, corner)
        pen.close_path()
        outline = pen.copy_path()
        # The pupil keeps to the middle of what the lids leave, or it would seem to roll upwards.
        pupil_y = 26 * rig.look_y + 18 * droop + 10 * frown - 54 * cheek**2
        self._lens.fill(pen, side * 28 * rig.look_x - 4, pupil_y)
        if beaming:
            pen.append_path(outline)
            pen.fill_in(self._colour, beaming)
        pen.append_path(outline)
        pen.stroke_in(self._colour, 12)

    def _brow(self, pen: Pen, rig: Rig, side: int) -> None:
        inner_up, outer_up = rig.shape("browInnerUp"), rig.sided("browOuterUp", side)
        down, droop = rig.sided("browDown", side), rig.droop()
        inner = -108 - 12 * inner_up - 8 * outer_up + 30 * down
        outer = -104 - 18 * outer_up + 6 * down + 22 * droop
        arch = 8 + 6 * outer_up - 8 * down - 12 * droop
        third = (outer - inner) / 3
        pen.move_to(-32, inner)
        pen.curve_to(-10, inner + third - arch, 14, outer - third - arch, 36, outer)
        pen.stroke_in(self._colour, 12)

    def _draw_lens(self, pen: Pen) -> None:
        colour = self._colour
        pen.set_source_rgb(*colour)
        pen.paint()
        pen.haze(Box(-104, -90, 208, 220), self._shine, 0.95)
        pen.oval(0, 0, 46, 50)
        pen.clip()
        pen.set_source_rgb(*relit(colour, 0.2))
        pen.paint()
        pen.haze(Box(-50, 0, 100, 80), relit(colour, 0.45), 1.0)
        pen.oval(0, 0, 33, 36)
        pen.fill_in(blend(relit(colour, 0.05), INK, 0.3))
        pen.oval(-16, -19, 12, 12)
        pen.oval(18, 18, 5, 5)
        pen.fill_in(WHITE)

    def _meter(self, pen: Pen, rig: Rig) -> None:
        """Its bars fill the opening that a mouth would have."""
        opening = opening_of(rig)
        for bar in range(BARS):
            along = 2 * bar / (BARS - 1) - 1
            corner_x, corner_y = opening.corners[along > 0]
            share = 1 - abs(along) ** (2 + 2 * opening.roundness)
            x = along * (18 + 0.9 * abs(corner_x))
            pen.move_to(x, corner_y + (opening.top - corner_y) * share)
            pen.line_to(x, corner_y + (opening.bottom - corner_y) * share)
        pen.stroke_in(self._voice, 8 - 2 * rig.paired("mouthPress"))


def _clear_of(background: Rgb, colour: Rgb) -> Rgb:
    """There is no face behind these shapes, so each must stand out from the wall by itself."""
    while luminance(colour) < 0.2:
        colour = relit(colour, lightness(colour) + 0.02)
    away = ink_on(background)
    while contrast(colour, background) < 3:
        colour = blend(colour, away, 0.05)
    return colour
