"""The pen, pictures that are drawn once and reused, and the soft lighting baked into them.

Gradients, and sampling between pixels, cost cairo several times more than a plain copy. So big
parts are an exact outline, filled from a soft picture that is only ever moved by whole pixels.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeAlias

import cairo
import numpy as np
from numpy.typing import NDArray

from firmware_app.modules.formation.drawing.palette import INK, WHITE, Material, Rgb

Field: TypeAlias = NDArray[np.float64]

CLAY_PX_PER_UNIT = 0.6  # the lighting is soft, so it is worked out coarsely and enlarged
KEY_LIGHT = (-0.42, -0.58, 0.70)  # from above and the left
GLINT = (-0.44, -0.66, 0.61)
RIM_LIGHT = (0.92, -0.38)
SOLID_MARGIN = 24  # units by which an outline may stretch, as a jaw does


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    def holds(self, x: float, y: float, margin: float = 0.0) -> bool:
        across = self.x - margin <= x < self.right + margin
        return across and self.y - margin <= y < self.bottom + margin

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    def meets(self, other: "Box") -> bool:
        across = self.x < other.right and other.x < self.right
        return across and self.y < other.bottom and other.y < self.bottom

    def inset(self, across: float, down: float) -> "Box":
        return Box(self.x + across, self.y + down, self.width - 2 * across, self.height - 2 * down)

    def cut_bottom(self, height: float, gap: float = 0.0) -> tuple["Box", "Box"]:
        """What is left, and the part cut off."""
        cut = self._replace(y=self.bottom - height, height=height)
        return self._replace(height=self.height - height - gap), cut

    def cut_right(self, width: float, gap: float = 0.0) -> tuple["Box", "Box"]:
        cut = self._replace(x=self.right - width, width=width)
        return self._replace(width=self.width - width - gap), cut

    def in_pixels(self, unit: float = 1.0) -> "Box":
        return Box(*(round(unit * each) for each in self))


class Pen(cairo.Context):  # type: ignore[type-arg]  # it is generic only in the stubs
    """A cairo context that knows the shapes which every part is drawn with."""

    @contextmanager
    def at(
        self, x: float, y: float, across: float = 1.0, down: float = 1.0, turn: float = 0.0
    ) -> Iterator[None]:
        """Draw about another origin, stretched and then turned clockwise by radians."""
        self.save()
        self.translate(x, y)
        self.rotate(turn)
        self.scale(across, down)
        yield
        self.restore()

    def oval(self, x: float, y: float, radius_x: float, radius_y: float) -> None:
        self.save()
        self.translate(x, y)
        self.scale(radius_x, radius_y)
        self.new_sub_path()
        self.arc(0, 0, 1, 0, math.tau)
        self.restore()

    def rounded(self, box: Box, radius: float) -> None:
        radius = min(radius, box.width / 2, box.height / 2)
        left, top = box.x + radius, box.y + radius
        right, bottom = box.right - radius, box.bottom - radius
        self.new_sub_path()
        for quarter, (x, y) in enumerate(
            [(right, bottom), (left, bottom), (left, top), (right, top)]
        ):
            self.arc(x, y, radius, quarter * math.pi / 2, (quarter + 1) * math.pi / 2)
        self.close_path()

    def fill_in(self, colour: Rgb, alpha: float = 1.0) -> None:
        self.set_source_rgba(*colour, alpha)
        self.fill()

    def stroke_in(self, colour: Rgb, width: float, alpha: float = 1.0) -> None:
        self.set_source_rgba(*colour, alpha)
        self.set_line_width(width)
        self.set_line_cap(cairo.LINE_CAP_ROUND)
        self.set_line_join(cairo.LINE_JOIN_ROUND)
        self.stroke()

    def plate(self, box: Box, radius: float, colour: Rgb, edge: Rgb | None, unit: float) -> None:
        if edge:
            self.rounded(box, radius)
            self.fill_in(edge)
            box, radius = box.inset(2 * unit, 2 * unit), radius - 2 * unit
        self.rounded(box, radius)
        self.fill_in(colour)

    def haze(self, box: Box, colour: Rgb, alpha: float) -> None:
        """An airbrushed spot that fades to nothing at the edge of the box."""
        self.save()
        self.translate(box.x + box.width / 2, box.y + box.height / 2)
        self.scale(box.width / 2, box.height / 2)
        spot = cairo.RadialGradient(0, 0, 0, 0, 0, 1)
        for step in range(9):
            spot.add_color_stop_rgba(step / 8, *colour, alpha * (1 - (step / 8) ** 2) ** 2)
        self.set_source(spot)
        self.rectangle(-1, -1, 2, 2)
        self.fill()
        self.restore()

    def shade(self, box: Box, colour: Rgb, alpha: float) -> None:
        """A haze that falls only on what has been drawn."""
        self.set_operator(cairo.OPERATOR_ATOP)
        self.haze(box, colour, alpha)
        self.set_operator(cairo.OPERATOR_OVER)


Draw: TypeAlias = Callable[[Pen], None]


class Layer:
    """`draw` works in units, within `box`; `scale` is pixels per unit.

    A `crisp` layer has edges that would be seen to step from pixel to pixel in slow motion, so it
    keeps copies of itself a fraction of a pixel apart.
    """

    def __init__(self, box: Box, scale: float, draw: Draw, crisp: bool = False) -> None:
        self._left_px, self._top_px = math.floor(box.x * scale), math.floor(box.y * scale)
        self._size = math.ceil(box.width * scale), math.ceil(box.height * scale)
        self._steps = max(2, min(4, round(4 / scale))) if crisp else 1
        self._copies = {(0, 0): cairo.ImageSurface(cairo.FORMAT_ARGB32, *self._size)}
        pen = Pen(self._copies[0, 0])
        pen.set_matrix(cairo.Matrix(scale, 0, 0, scale, -self._left_px, -self._top_px))
        draw(pen)

    def stamp(self, pen: Pen, x: float = 0, y: float = 0, alpha: float = 1.0) -> None:
        """Lay the picture over what is there, upright, with its origin at (x, y)."""
        self._place(pen, x, y)
        pen.paint_with_alpha(alpha)

    def fill(self, pen: Pen, x: float = 0, y: float = 0) -> None:
        """Fill the pen's path from the picture, which must be opaque and cover the path."""
        self._place(pen, x, y)
        pen.set_operator(cairo.OPERATOR_SOURCE)  # takes cairo's fastest route, a plain copy
        pen.fill()
        pen.set_operator(cairo.OPERATOR_OVER)

    def _place(self, pen: Pen, x: float, y: float) -> None:
        (x_px, x_step), (y_px, y_step) = (
            divmod(round(px * self._steps), self._steps) for px in pen.user_to_device(x, y)
        )
        matrix = pen.get_matrix()
        pen.identity_matrix()
        pen.set_source_surface(
            self._copy(x_step, y_step), x_px + self._left_px, y_px + self._top_px
        )
        pen.set_matrix(matrix)

    def _copy(self, x_step: int, y_step: int) -> cairo.ImageSurface:
        if (x_step, y_step) not in self._copies:
            self._copies[x_step, y_step] = cairo.ImageSurface(cairo.FORMAT_ARGB32, *self._size)
            pen = Pen(self._copies[x_step, y_step])
            pen.set_source_surface(self._copies[0, 0], x_step / self._steps, y_step / self._steps)
            pen.paint()
        return self._copies[x_step, y_step]


def curves(points: str, mirrored: bool = False) -> Draw:
    """A path from "x,y" points: a start, then two handles and an end for each curve.

    A `mirrored` one is the right half of an outline, from the middle and back to the middle.
    """
    path = [(float(x), float(y)) for x, y in (point.split(",") for point in points.split())]
    if mirrored:
        path += [(-x, y) for x, y in path[-2::-1]]
    segments = [(*a, *b, *c) for a, b, c in zip(path[1::3], path[2::3], path[3::3], strict=True)]

    def trace(pen: Pen) -> None:
        pen.move_to(*path[0])
        for segment in segments:
            pen.curve_to(*segment)

    return trace


def oval(x: float, y: float, radius_x: float, radius_y: float) -> Draw:
    return lambda pen: pen.oval(x, y, radius_x, radius_y)


def both_sides(outline: Draw) -> Draw:
    """The outline and its reflection."""

    def trace(pen: Pen) -> None:
        for side in (-1, 1):
            with pen.at(0, 0, side):
                outline(pen)

    return trace


class Solid:
    """A lit, rounded shape that can be drawn at any angle. Its light, and any soft `marks`, stay
    upright about its middle."""

    def __init__(
        self,
        outline: Draw,
        scale: float,
        material: Material,
        depth: float,
        marks: Draw | None = None,
    ) -> None:
        ruler = Pen(cairo.ImageSurface(cairo.FORMAT_A8, 1, 1))
        outline(ruler)
        left, top, right, bottom = ruler.path_extents()
        middle = self._middle = (left + right) / 2, (top + bottom) / 2
        reach = SOLID_MARGIN + max(math.dist(at, middle) for _, at in ruler.copy_path_flat() if at)

        def draw(pen: Pen) -> None:
            pen.translate(-middle[0], -middle[1])
            clay(pen, outline, material, depth)
            pen.paint()
            if marks:
                marks(pen)

        self._outline = outline
        self._picture = Layer(Box(-reach, -reach, 2 * reach, 2 * reach), scale, draw)

    def draw(self, pen: Pen) -> None:
        self._outline(pen)
        self.fill(pen)

    def fill(self, pen: Pen) -> None:
        """Fill the pen's path, which must lie on the shape or near it."""
        self._picture.fill(pen, *self._middle)


def spot(box: Box, scale: float, colour: Rgb, alpha: float) -> Layer:
    return Layer(box, scale, lambda pen: pen.haze(box, colour, alpha))


def clay(pen: Pen, outline: Draw, material: Material, depth: float) -> None:
    """Make the pen's source the outline inflated and lit, its edge rounded over `depth` units.

    The picture carries on past the edge, so an outline that has moved a little is still covered.
    """
    pen.new_path()
    outline(pen)
    left, top, right, bottom = pen.path_extents()
    pen.new_path()
    margin = 1.5 * depth + 8
    scale = max(CLAY_PX_PER_UNIT, 12 / depth)
    width, height = (
        16 * math.ceil((span + 2 * margin) * scale / 16) for span in (right - left, bottom - top)
    )
    to_pixels = cairo.Matrix(scale, 0, 0, scale, (margin - left) * scale, (margin - top) * scale)
    surface = cairo.ImageSurface(cairo.FORMAT_RGB24, width, height)
    stencil = Pen(surface)
    stencil.set_matrix(to_pixels)
    outline(stencil)
    stencil.fill_in(WHITE)
    surface.flush()
    pixels = np.frombuffer(surface.get_data(), np.uint8).reshape(height, width, 4)
    lit = _light(pixels[..., 0] / 255, material, depth * scale)
    pixels[..., 2::-1] = (lit.clip(0, 1) * 255).round()
    surface.mark_dirty()
    pattern = cairo.SurfacePattern(surface)
    pattern.set_matrix(to_pixels)
    pattern.set_extend(cairo.EXTEND_PAD)
    pattern.set_filter(cairo.FILTER_BILINEAR)
    pen.set_source(pattern)


def mould(pen: Pen, outline: Draw, material: Material, depth: float) -> None:
    """Draw the outline as a lit, rounded solid."""
    clay(pen, outline, material, depth)
    outline(pen)
    pen.fill()


def overlay(pen: Pen, outline: Draw, material: Material, depth: float) -> None:
    """Mould a thin piece that casts a small shadow on what it lies on."""
    pen.set_operator(cairo.OPERATOR_ATOP)
    with pen.at(0, 3):
        outline(pen)
    pen.fill_in(INK, 0.3)
    pen.set_operator(cairo.OPERATOR_OVER)
    mould(pen, outline, material, depth)


def _blur(mask: Field, sigma_px: float) -> Field:
    down, across = np.fft.fftfreq(mask.shape[0])[:, None], np.fft.rfftfreq(mask.shape[1])
    gaussian = np.exp(-2 * (math.pi * sigma_px) ** 2 * (down**2 + across**2))
    return np.fft.irfft2(np.fft.rfft2(mask) * gaussian, mask.shape)


def _light(mask: Field, material: Material, depth_px: float) -> Field:
    # Blurring the shape makes a hill of it, and the hill's slope stands in for the surface normal.
    broad, fine = _blur(mask, depth_px), _blur(mask, depth_px / 5)
    (broad_y, broad_x), (fine_y, fine_x) = np.gradient(broad), np.gradient(fine)
    x, y = -depth_px * (2.0 * broad_x + 0.1 * fine_x), -depth_px * (2.0 * broad_y + 0.1 * fine_y)
    z = np.sqrt(np.maximum(1 - x * x - y * y, 0.02))
    length = np.sqrt(x * x + y * y + z * z)
    x, y, z = x / length, y / length, z / length
    key = x * KEY_LIGHT[0] + y * KEY_LIGHT[1] + z * KEY_LIGHT[2]
    glint = np.maximum(x * GLINT[0] + y * GLINT[1] + z * GLINT[2], 0) ** 40
    rim = np.maximum(x * RIM_LIGHT[0] + y * RIM_LIGHT[1], 0) ** 2 * np.clip(2.6 * (1 - fine), 0, 1)
    colour: Field = np.broadcast_to(material.shadow, (*mask.shape, 3))
    for tint, share in (
        (material.base, np.sin(((key + 0.35) / 1.1).clip(0, 1) * math.pi / 2) ** 2),
        (material.light, ((key - 0.55) / 0.45).clip(0, 1) ** 2),
        (WHITE, glint * material.gloss),
        (material.rim, rim * 0.9),
    ):
        colour = colour + (np.array(tint) - colour) * share[..., None]
    return colour
