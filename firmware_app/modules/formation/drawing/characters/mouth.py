"""The mouth: lips, teeth and tongue, from the ARKit mouth and jaw shapes."""

from dataclasses import dataclass

from firmware_app.modules.formation.drawing.characters.rig import Rig
from firmware_app.modules.formation.drawing.layer import Pen
from firmware_app.modules.formation.drawing.palette import WHITE, Palette, blend, rgb

MOUTH_Y = 79
THROAT = rgb("#471425")
TONGUE = rgb("#ee6f7f")
TONGUE_TIP = rgb("#f78d98")
LOWER_TEETH = rgb("#e9e0e6")


@dataclass(frozen=True)
class _Opening:
    """The inner edge of the lips. Corners are the viewer's left and right."""

    corners: tuple[tuple[float, float], tuple[float, float]]
    top: float
    bottom: float
    roundness: float  # 0 has pointed corners, 1 is an oval

    def trace(self, pen: Pen, sides: float = 0, above: float = 0, below: float = 0) -> None:
        (left_x, left_y), (right_x, right_y) = self.corners
        left_x, right_x = left_x - sides, right_x + sides
        pen.move_to(left_x, left_y)
        self._lip(pen, (left_x, left_y), self.top - above, (right_x, right_y), self.roundness)
        fuller = max(self.roundness, min(0.8, (self.bottom - self.top) / 36))
        self._lip(pen, (right_x, right_y), self.bottom + below, (left_x, left_y), fuller)
        pen.close_path()

    @staticmethod
    def _lip(
        pen: Pen, start: tuple[float, float], y: float, end: tuple[float, float], roundness: float
    ) -> None:
        reach, rise = 0.72 + 0.28 * roundness, 0.55
        (start_x, start_y), (end_x, end_y) = start, end
        inner = 0.42 + 0.13 * roundness
        pen.curve_to(start_x * reach, start_y + (y - start_y) * rise, start_x * inner, y, 0, y)
        pen.curve_to(end_x * inner, y, end_x * reach, end_y + (y - end_y) * rise, end_x, end_y)


def _opening(rig: Rig) -> _Opening:
    jaw, parted = rig.shape("jawOpen"), 1 - rig.shape("mouthClose") ** 2
    funnel, pucker = rig.shape("mouthFunnel"), rig.shape("mouthPucker")
    top = -(3 * jaw + 8 * rig.paired("mouthUpperUp") + 5 * funnel + 2 * pucker * jaw) * parted
    bottom = (34 * jaw**0.8 + 9 * rig.paired("mouthLowerDown") + 2 * funnel) * parted
    bottom *= 1 + 0.15 * rig.paired("mouthSmile")
    roundness = min(1.0, funnel + pucker + 0.55 * jaw + 0.035 * (bottom - top))
    roundness *= min(1.0, (bottom - top) / 8) * (1 - 0.35 * rig.paired("mouthSmile"))
    rounding = min(1.0, funnel + pucker)

    def corner(side: int) -> tuple[float, float]:
        smile, frown = rig.sided("mouthSmile", side), rig.sided("mouthFrown", side)
        width = 30 + 14 * smile + 10 * rig.sided("mouthStretch", side) - 4 * jaw - 2 * frown
        width *= (
            (1 - 0.2 * rig.sided("mouthPress", side)) * (1 - 0.55 * pucker) * (1 - 0.3 * funnel)
        )
        level = top + (bottom - top) * (0.36 + 0.14 * rounding - 0.25 * smile + 0.3 * frown)
        lift = 22 * smile * (1 - 0.66 * min(1.0, (bottom - top) / 18)) - 14 * frown
        return side * width, level - lift * (1 - 0.5 * rounding)

    return _Opening((corner(-1), corner(1)), top, bottom, roundness)


def draw_mouth(pen: Pen, rig: Rig, palette: Palette) -> None:
    aside = rig.shape("mouthLeft") - rig.shape("mouthRight")
    x, y, narrowing = rig.on_face(16 * aside, MOUTH_Y)
    opening = _opening(rig)
    pout = min(1.0, rig.shape("mouthPucker") + 0.8 * rig.shape("mouthFunnel"))
    press, bite = rig.paired("mouthPress"), rig.shape("mouthRollLower")
    pen.save()
    pen.translate(x, y)
    pen.scale(narrowing, 1)
    pen.rotate(-0.15 * aside)

    upper = (1.5 + 4 * pout) * (1 - rig.shape("mouthRollUpper")) * (1 - 0.6 * press)
    lower = (6 + 2 * pout) * (1 + 0.5 * bite * (1 - press)) * (1 - 0.4 * press)
    opening.trace(pen, 4.5 * pout, upper, lower)
    pen.fill_in(palette.lip)
    if opening.bottom - opening.top > 1.5:
        _inside(pen, rig, opening)
    opening.trace(pen)
    pen.stroke_in(
        blend(THROAT, palette.lip, 0.15),
        2.0 + 1.4 * max(0.0, 1 - (opening.bottom - opening.top) / 6) + press,
    )
    _tongue_tip(pen, rig, opening)
    for side, (x, y) in zip((-1, 1), opening.corners, strict=True):
        crease = max(rig.sided("mouthSmile", side) - 0.25, rig.sided("mouthPress", side)) * (
            1 - pout
        )
        if crease > 0.02:
            tilt = 3 * rig.sided("mouthSmile", side)
            pen.move_to(x - side * tilt, y - 5.5)
            pen.curve_to(
                x + side * 3, y - 4, x + side * 4.5, y, x + side * (1 + tilt), y + 5 - tilt
            )
            pen.stroke_in(palette.skin.shadow, 2.2, 0.6 * crease)
    pen.restore()


def _inside(pen: Pen, rig: Rig, opening: _Opening) -> None:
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
    if lower > 1.6:
        pen.oval(0, bottom - lower + 14, 48, 14)
        pen.fill_in(LOWER_TEETH)
    upper = 12 * rig.paired("mouthUpperUp") + 2 * rig.paired("mouthSmile")
    upper -= 3 * rig.shape("mouthFunnel")
    if upper > 0.5:
        pen.oval(0, top + upper - 20, 56, 20)
        pen.fill_in(WHITE)
    pen.restore()


def _tongue_tip(pen: Pen, rig: Rig, opening: _Opening) -> None:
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
