"""Makes pictures, the logo and QR codes ready to draw. Slow, so it is for a worker's thread."""

import logging
import struct
import subprocess
import sys
from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from firmware_app.contracts.branding import LOGO_NAME, Logo
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.panel import Picture

THUMBNAIL = Path(__file__).with_name("thumbnail.py")
DECODE_TIMEOUT_S = 20
KEPT_PICTURES = 3
LOGO_ROOM = (720, 480)  # pixels; with wide margins, it is still sharp on the largest screen
OUTLINE_SAMPLES = 64
FAINT = 16  # levels of 255; less is a JPEG's noise, or the last of a shadow
MOST_STRAY = 0.15  # of a border that counts as plain
QUIET_MODULES = 4  # the margin that the QR standard asks for
_MODULE_COLOURS = (b"\xff\xff\xff\xff", b"\x00\x00\x00\xff")
log = logging.getLogger(__name__)


def picture(path: Path, room: tuple[int, int]) -> Picture | None:
    try:
        return _place_picture(path, room)
    except UsherError as error:
        log.warning("Cannot show %s (%s). Save it anew, and add its document again.", path, error)
        return None


def check_picture(path: Path) -> None:
    """Raises UsherError with the cause, if it cannot be shown."""
    _decoded(path, LOGO_ROOM)


def logo(data: Path, name: str) -> Logo | None:
    """`name` is the setting's value."""
    try:
        if not LOGO_NAME.fullmatch(name):
            raise UsherError("it is not a logo that was added in the console")
        return _stored_logo(data / name)
    except UsherError as error:
        log.warning("Cannot show the logo %r (%s). Add it again in the console.", name, error)
        return None


def read_logo(path: Path) -> Logo:
    """Raises UsherError with the cause, if it cannot be shown."""
    found = _decoded(path, LOGO_ROOM, "--see-through")
    pixels = np.frombuffer(found.pixels, np.uint8).reshape(found.height, found.width, 4)
    solid = pixels[..., 3] > 127
    if not solid.any():
        raise UsherError("all of it is see-through")
    if solid.all() and pixels[..., 3].min() == 255:
        return _on_its_ground(pixels)
    around = np.pad(solid, 1)
    within = around[:-2, 1:-1] & around[2:, 1:-1] & around[1:-1, :-2] & around[1:-1, 2:]
    edge = pixels[solid & ~within]
    edge = edge[np.linspace(0, len(edge) - 1, OUTLINE_SAMPLES, dtype=int)].tolist()
    outline = tuple((red / alpha, green / alpha, blue / alpha) for blue, green, red, alpha in edge)
    return Logo(_cropped(pixels, pixels[..., 3] > FAINT), outline=outline)


def _on_its_ground(pixels: NDArray[np.uint8]) -> Logo:
    """A plain margin is cut off, since the screen gives the logo an even one of that colour."""
    border = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
    ground = np.median(border, axis=0)
    marked = np.abs(pixels - ground).max(axis=2) > FAINT
    if not marked.any() or (np.abs(border - ground).max(axis=1) > FAINT).mean() > MOST_STRAY:
        return Logo(_cropped(pixels, np.ones_like(marked)))
    blue, green, red, _ = (ground / 255).tolist()
    return Logo(_cropped(pixels, marked), ground=(red, green, blue))


def _cropped(pixels: NDArray[np.uint8], kept: NDArray[np.bool_]) -> Picture:
    rows, columns = np.flatnonzero(kept.any(axis=1)), np.flatnonzero(kept.any(axis=0))
    part = pixels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return Picture(part.shape[1], part.shape[0], bytearray(part.tobytes()))


# A stored picture is named after its content, so none goes stale.
@lru_cache(KEPT_PICTURES)
def _place_picture(path: Path, room: tuple[int, int]) -> Picture:
    return _decoded(path, room)


_stored_logo = lru_cache(2)(read_logo)


def _decoded(path: Path, room: tuple[int, int], *options: str) -> Picture:
    command = [sys.executable, "-P", str(THUMBNAIL), str(path), *map(str, room), *options]
    try:
        done = subprocess.run(command, capture_output=True, check=True, timeout=DECODE_TIMEOUT_S)
    except subprocess.CalledProcessError as error:
        said = error.stderr.decode(errors="replace").strip() or str(error)
        raise UsherError(said.splitlines()[-1]) from error
    except subprocess.TimeoutExpired as error:
        raise UsherError(f"it takes over {DECODE_TIMEOUT_S} seconds to read") from error
    except OSError as error:
        raise UsherError(str(error)) from error
    width, height = struct.unpack_from("II", done.stdout)
    return Picture(width, height, bytearray(done.stdout[8:]))


@lru_cache(16)
def qr_code(link: str) -> Picture:
    import segno  # most venues have no links

    # The least error correction gives the largest modules, and a screen does not get scuffed.
    rows = list(segno.make_qr(link, error="L").matrix_iter(border=QUIET_MODULES))
    pixels = b"".join(_MODULE_COLOURS[bool(dark)] for row in rows for dark in row)
    return Picture(len(rows), len(rows), bytearray(pixels))
