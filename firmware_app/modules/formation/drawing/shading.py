"""Soft lighting: inflates a flat outline and lights it, for baking into a Layer."""

import math
from typing import TypeAlias

import cairo
import numpy as np
from numpy.typing import NDArray

from firmware_app.modules.formation.drawing.layer import Draw, Pen, fill
from firmware_app.modules.formation.drawing.palette import WHITE, Material

Field: TypeAlias = NDArray[np.float64]

CLAY_PX_PER_UNIT = 0.6  # the lighting is soft, so it is worked out coarsely and enlarged
KEY_LIGHT = (-0.42, -0.58, 0.70)  # from above and the left
GLINT = (-0.44, -0.66, 0.61)
RIM_LIGHT = (0.92, -0.38)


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
    stencil = cairo.Context(surface)
    stencil.set_matrix(to_pixels)
    outline(stencil)
    fill(stencil, WHITE)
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
