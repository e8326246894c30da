"""The whole character, from a Pose. Its units are pixels at 800x480, from the head's centre."""

from firmware_app.contracts.face import Pose
from firmware_app.modules.formation.drawing.eyes import Eyes
from firmware_app.modules.formation.drawing.head import Head
from firmware_app.modules.formation.drawing.layer import Box, Layer, Pen, fill, haze, oval, spot
from firmware_app.modules.formation.drawing.mouth import draw_mouth
from firmware_app.modules.formation.drawing.palette import ROSE, WHITE, Palette, blend
from firmware_app.modules.formation.drawing.rig import Rig
from firmware_app.modules.formation.drawing.shoulders import body_layer

NECK_Y = 70  # the head rolls about this point
BREATH_RISE = 4.0


class Character:
    def __init__(self, palette: Palette, scale: float) -> None:
        self._palette = palette
        self._body = body_layer(palette, scale)
        self._head = Head(palette, scale)
        self._eyes = Eyes(palette, scale)
        self._blush = spot(
            Box(-40, -28, 80, 56), scale, blend(ROSE, WHITE, 0.15), palette.blush_alpha
        )
        self._nose = Layer(Box(-20, -16, 40, 34), scale, self._draw_nose, crisp=True)

    def draw(self, pen: Pen, pose: Pose) -> None:
        """The pen's units must be `scale` pixels, and upright."""
        rig = Rig(pose)
        rise = BREATH_RISE * max(0.0, min(1.0, pose.breath))
        self._body.stamp(pen, 0, -rise)
        pen.save()
        pen.translate(20 * rig.turn_x, NECK_Y + 24 * rig.turn_y - 0.6 * rise)
        pen.rotate(rig.roll)
        pen.translate(0, -NECK_Y)
        self._head.draw(pen, rig)
        for side in (-1, 1):
            raised = rig.sided("cheekSquint", side)
            x, y, _ = rig.on_face(side * 88, 62 - 12 * raised)
            self._blush.stamp(pen, x, y, alpha=0.55 + 0.45 * raised)
        self._eyes.draw(pen, rig)
        draw_mouth(pen, rig, self._palette)
        x, y, _ = rig.on_face(0, 47)
        self._nose.stamp(pen, x + 14 * rig.turn_x, y + 10 * rig.turn_y)
        pen.restore()

    def _draw_nose(self, pen: Pen) -> None:
        skin = self._palette.skin
        haze(pen, Box(-15, -4, 32, 19), skin.shadow, 0.95)
        oval(pen, 0, 0, 10, 7)
        fill(pen, blend(skin.base, skin.shadow, 0.3))
        haze(pen, Box(-14, -12, 26, 17), skin.light, 0.9)
        haze(pen, Box(-8, -6, 10, 7), WHITE, 0.7)
