"""What the characters with a head and shoulders have in common."""

from abc import ABC, abstractmethod

from firmware_app.contracts.face import Pose
from firmware_app.modules.formation.drawing.characters.rig import FACE_RADIUS, Rig
from firmware_app.modules.formation.drawing.layer import Box, Draw, Layer, Pen, spot
from firmware_app.modules.formation.drawing.palette import ROSE, WHITE, Material, blend, luminance

NECK_Y = 70  # the head rolls about this point
BREATH_RISE = 4.0
LOWEST_Y = 262  # below all that any stage shows, even when it has breathed in


class Bust(ABC):
    """The body is a still picture that rises with the breath, and the head moves above it."""

    halo = True
    tilt = 1.0  # the share of the pose's roll that it shows

    def __init__(self, scale: float, body: Draw, half_width: float, top: float) -> None:
        box = Box(-half_width, top, 2 * half_width, LOWEST_Y - top)
        self._body = Layer(box, scale, body, crisp=True)

    def draw(self, pen: Pen, pose: Pose) -> None:
        rig = Rig(pose)
        rise = BREATH_RISE * rig.breath
        self._body.stamp(pen, 0, -rise)
        x, y = 20 * rig.turn_x, NECK_Y + 24 * rig.turn_y - 0.6 * rise
        with pen.at(x, y, turn=self.tilt * rig.roll):
            pen.translate(0, -NECK_Y)
            self._draw_head(pen, rig)

    @abstractmethod
    def _draw_head(self, pen: Pen, rig: Rig) -> None: ...


class Cheeks:
    """A blush, which rises and deepens with a smile."""

    def __init__(
        self, scale: float, skin: Material, x: float, y: float, face_radius: float = FACE_RADIUS
    ) -> None:
        self._x, self._y, self._face_radius = x, y, face_radius
        size = face_radius / FACE_RADIUS
        box = Box(-40 * size, -28 * size, 80 * size, 56 * size)
        alpha = (0.2 + 0.38 * luminance(skin.base)) * size
        self._blush = spot(box, scale, blend(ROSE, WHITE, 0.15), alpha)

    def draw(self, pen: Pen, rig: Rig) -> None:
        for side in (-1, 1):
            raised = rig.sided("cheekSquint", side)
            x, y, _ = rig.on_face(side * self._x, self._y - 12 * raised, self._face_radius)
            self._blush.stamp(pen, x, y, alpha=0.55 + 0.45 * raised)
