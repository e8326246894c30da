"""The mouth: lips, teeth and tongue, from the ARKit mouth and jaw shapes."""

from dataclasses import dataclass
from typing import TypeAlias

from firmware_app.modules.formation.drawing.characters.rig import FACE_RADIUS, Rig
from firmware_app.modules.formation.drawing.layer import Pen
from firmware_app.modules.formation.drawing.palette import (
    ROSE,
    WHITE,
    Material,
    blend,
    luminance,
    rgb,
)

Point: TypeAlias = tuple[float, float]

THROAT = rgb("#471425")
TONGUE = rgb("#ee6f7f")
TONGUE_TIP = rgb("#f78d98")
LOWER_TEETH = rgb("#e9e0e6")


@dataclass(frozen=True)
class Opening:
    """The inner edge of the lips. Corners are the viewer's left and right."""

    corners: tuple[Point, Point]
    top: float
    bottom: float
    roundness: float  # 0 has pointed corners, 1 is an oval
    cleft: float  # how far the middle of the upper lip is drawn up, as on a muzzle

    @property
    def gap(self) -> float:
        return self.bottom - self.top

    def trace(self, pen: Pen, sides: float = 0, above: float = 0, below: float = 0) -> None:
        (left_x, left_y), (right_x, right_y) = self.corners
        left, right = (left_x - sides, left_y), (right_x + sides, right_y)
        pen.move_to(*left)
        _lip(pen, left, self.top - above, right, self.roundness, self.cleft)
        fuller = max(self.roundness, min(0.8, self.gap / 36))
        cleft = self.cleft * max(0.0, 1 - (self.gap + below) / 6)
        _lip(pen, right, self.bottom + below, left, fuller, cleft)
        pen.close_path()


def _lip(pen: Pen, start: Point, y: float, end: Point, roundness: float, cleft: float) -> None:
    reach, inner = 0.72 + 0.28 * roundness, 0.42 + 0.13 * roundness - 0.03 * cleft
    (start_x, start_y), (end_x, end_y) = start, end
    rise, dip = 0.55 + 0.06 * cleft, y + 0.9 * cleft
    pen.curve_to(
        start_x * reach, start_y + (dip - start_y) * rise, start_x * inner, dip, 0, y - cleft
    )
    pen.curve_to(end_x * inner, dip, end_x * reach, end_y + (dip - end_y) * rise, end_x, end_y)


def opening_of(rig: Rig, cleft: float = 0.0) -> Opening:
    jaw, parted = rig.shape("jawOpen"), 1 - rig.shape("mouthClose") ** 2
    funnel, pucker = rig.shape("mouthFunnel"), rig.shape("mouthPucker")
    top = -(3 * jaw + 8 * rig.paired("mouthUpperUp") + 5 * funnel + 2 * pucker * jaw) * parted
    bottom = (34 * jaw**0.8 + 9 * rig.paired("mouthLowerDown") + 2 * funnel) * parted
    bottom *= 1 + 0.15 * rig.paired("mouthSmile")
    roundness = min(1.0, funnel + pucker + 0.55 * jaw + 0.035 * (bottom - top))
    roundness *= min(1.0, (bottom - top) / 8) * (1 - 0.35 * rig.paired("mouthSmile"))
    rounding = min(1.0, funnel + pucker)

    def corner(side: int) -> Point:
        smile, frown = rig.sided("mouthSmile", side), rig.sided("mouthFrown", side)
        width = 30 + 14 * smile + 10 * rig.sided("mouthStretch", side) - 4 * jaw - 2 * frown
        width *= (
            (1 - 0.2 * rig.sided("mouthPress", side)) * (1 - 0.55 * pucker) * (1 - 0.3 * funnel)
        )
        level = top + (bottom - top) * (0.36 + 0.14 * rounding - 0.25 * smile + 0.3 * frown)
        lift = 22 * smile * (1 - 0.66 * min(1.0, (bottom - top) / 18)) - 14 * frown
        return side * width, level - lift * (1 - 0.5 * rounding)

    cleft *= (
        (1 - rounding) * (1 - 0.6 * min(1.0, (bottom - top) / 12)) * (1 - rig.paired("mouthFrown"))
    )
    return Opening((corner(-1), corner(1)), top, bottom, roundness, cleft)


@dataclass(frozen=True)
class Mouth:
    skin: Material
    y: float
    width: float = 1.0  # multiples of the sizes in this file
    height: float = 1.0
    rosiness: float = 1.0
    cleft: float = 0.0  # a muzzle has one, and a line from there up to the nose
    face_radius: float = FACE_RADIUS

    def draw(self, pen: Pen, rig: Rig) -> None:
        aside = rig.mouth_aside()
        x, y, narrowing = rig.on_face(16 * aside * self.width, self.y, self.face_radius)
        with pen.at(x, y, narrowing * self.width, self.height, -0.15 * aside):
            self._lips(pen, rig, opening_of(rig, self.cleft))

    def _lips(self, pen: Pen, rig: Rig, opening: Opening) -> None:
        skin = self.skin
        rosy = self.rosiness * (0.1 + 0.38 * luminance(skin.base))
        colour = blend(blend(skin.base, skin.shadow, 0.5), ROSE, rosy)
        pout = min(1.0, rig.shape("mouthPucker") + 0.8 * rig.shape("mouthFunnel"))
        press, bite = rig.paired("mouthPress"), rig.shape("mouthRollLower")
        upper = (1.5 + 4 * pout) * (1 - rig.shape("mouthRollUpper")) * (1 - 0.6 * press)
        lower = (6 + 2 * pout) * (1 + 0.5 * bite * (1 - press)) * (1 - 0.4 * press)
        opening.trace(pen, 4.5 * pout, upper, lower)
        pen.fill_in(colour)
        if opening.gap > 1.5:
            draw_inside(pen, rig, opening)
        if self.cleft:
            pen.move_to(0, opening.top - opening.cleft)
            pen.line_to(-16 * rig.mouth_aside(), -26)
            pen.stroke_in(blend(THROAT, colour, 0.15), 3)
        opening.trace(pen)
        weight = 2.0 + 1.4 * max(0.0, 1 - opening.gap / 6) + press
        pen.stroke_in(blend(THROAT, colour, 0.15), weight)
        _tongue_tip(pen, rig, opening)
        for side, (x, y) in zip((-1, 1), opening.corners, strict=True):
            smile = rig.sided("mouthSmile", side)
            crease = max(smile - 0.25, rig.sided("mouthPress", side)) * (1 - pout)
            if crease > 0.02:
                tilt = 3 * smile
                pen.move_to(x - side * tilt, y - 5.5)
                pen.curve_to(
                    x + side * 3, y - 4, x + side * 4.5, y, x + side * (1 + tilt), y + 5 - tilt
                )
                pen.stroke_in(skin.shadow, 2.2, 0.6 * crease)


def draw_inside(pen: Pen, rig: Rig, opening: Opening, teeth: bool = True) -> None:
    top, bottom = opening.top, opening.bottom
    pen.save()
    opening.trace(pen)
    pen.set_source_rgb(*THROAT)
    pen.fill_preserve()
    pen.clip()
    lifted = min(1.0, 2.5 * rig.shape("tongueOut"))
    tongue_top = bottom - 0.36 * (bottom - top)
    tongue_top += (top + 2 - tongue_top) * lifted
    pen.oval(0, tongue_top + 16, 24 - 6 * lifted, 16)
    pen.fill_in(TONGUE)
    # Teeth show by as much as the lips are drawn back from them.
    lower = 10 * rig.paired("mouthLowerDown")
    if teeth and lower > 1.6:
        pen.oval(0, bottom - lower + 14, 48, 14)
        pen.fill_in(LOWER_TEETH)
    upper = 12 * rig.paired("mouthUpperUp") + 2 * rig.paired("mouthSmile")
    upper -= 3 * rig.shape("mouthFunnel")
    if teeth and upper > 0.5:
        pen.oval(0, top + upper - 20, 56, 20)
        pen.fill_in(WHITE)
    pen.restore()


def _tongue_tip(pen: Pen, rig: Rig, opening: Opening) -> None:
    """What lies over the lower lip: the tongue for "th", and the upper teeth for "f"."""
    parted = 1 - rig.shape("mouthClose")
    out = (rig.shape("tongueOut") - 0.55) / 0.45 * parted
    if out > 0:
        y = opening.top + 6.5
        pen.move_to(-14, y)
        pen.curve_to(-15, y + 20 * out, 15, y + 20 * out, 14, y)
        pen.set_source_rgb(*TONGUE_TIP)
        pen.fill_preserve()
        pen.stroke_in(blend(TONGUE, THROAT, 0.35), 1.2, out)
    bite = rig.shape("mouthRollLower") * min(1.0, 2 * rig.paired("mouthUpperUp")) * parted
    if bite > 0.4:
        y = opening.top + 1
        pen.move_to(-21, y + 0.5)
        pen.curve_to(-8, y, 8, y, 21, y + 0.5)
        pen.curve_to(20, y + 13 * bite, -20, y + 13 * bite, -21, y + 0.5)
        pen.fill_in(WHITE, min(1.0, 4 * (bite - 0.4)))
