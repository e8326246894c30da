"""A camera that shows a GIF, a video or a still picture, in real time and in a loop."""

import warnings
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import TypeAlias

import numpy as np
from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

from firmware_app.contracts.camera import CAMERA_FPS, Feed, Picture
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.runtime import Clock

LONGEST_SIDE = 640  # as the real cameras give
LEAST_SIDE = 32
MAX_PIXELS = 64_000_000
UNTIMED_FRAME_MS = 100  # what browsers make of a delay of 10 ms or less
BACKDROP = (150, 150, 150, 255)  # behind whatever is transparent

Frames: TypeAlias = Generator[tuple[Picture, float], None, None]  # each with its length in seconds

WALL = (176, 172, 162)


def film_frames(path: Path) -> Frames:
    """Once through. Whatever is wrong with the file is raised as UsherError."""
    if not path.is_file():
        raise UsherError(f"There is no file {path}. Check the path.")
    count = 0
    try:
        for frame in _decoded(path):
            count += 1
            yield frame
    except UsherError:
        raise
    except Exception as error:  # each decoder has errors of its own, with no common base
        if count:  # a film that was cut short plays as far as it goes
            return
        raise _unreadable(path) from error
    if not count:
        raise _unreadable(path)


def check_film(path: Path) -> None:
    """Raise UsherError now if it could not be shown later."""
    with closing(film_frames(path)) as film:
        next(film)


class Loop:
    def __init__(self, path: Path) -> None:
        self._frames = _for_ever(path)
        self._picture, self._until_s = next(self._frames)

    def at(self, seconds: float) -> Picture:
        """Time may only go forwards."""
        while seconds >= self._until_s:
            self._picture, length_s = next(self._frames)
            self._until_s += length_s
        return self._picture


def _for_ever(path: Path) -> Iterator[tuple[Picture, float]]:
    while True:
        count = 0
        for frame in film_frames(path):
            count += 1
            yield frame
        if count == 1:
            yield frame[0], float("inf")


def _decoded(path: Path) -> Frames:
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(path, formats=("GIF", "PNG", "JPEG", "WEBP", "BMP", "TIFF", "PPM"))
    except UnidentifiedImageError:
        yield from _video(path)
        return
    except Image.DecompressionBombError as error:
        raise _wrong_size(path) from error
    with image:
        _check_size(path, *image.size)
        image.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
        # A phone's JPEG may hold a second picture, such as a depth map, which is no animation.
        moves = image.format in ("GIF", "PNG", "WEBP")
        for frame in ImageSequence.Iterator(image) if moves else [ImageOps.exif_transpose(image)]:
            picture, length_ms = _plain(frame), frame.info.get("duration", 0)
            yield picture, (length_ms if length_ms > 10 else UNTIMED_FRAME_MS) / 1000


def _plain(image: Image.Image) -> Picture:
    if image.mode.startswith("I"):  # 16 bits, which Pillow would clip rather than scale
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    if image.has_transparency_data:
        image = image if image.mode == "RGBA" else image.convert("RGBA")
        if np.asarray(image.getchannel("A")).min() < 255:  # a GIF's frames seldom are
            image = Image.alpha_composite(Image.new("RGBA", image.size, BACKDROP), image)
    image = image.convert("RGB")
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    return np.asarray(image)


def _video(path: Path) -> Frames:
    import av  # large, and not needed for a GIF

    # Given a name, FFmpeg would follow a playlist to other files, or to the network.
    with (
        path.open("rb") as file,
        av.open(file, "r", options={"protocol_whitelist": "none"}) as film,
    ):
        stream = film.streams.video[0]
        stream.thread_count = 1
        _check_size(path, stream.width, stream.height)
        shrink = min(1.0, LONGEST_SIDE / max(stream.width, stream.height))
        width, height = round(stream.width * shrink), round(stream.height * shrink)
        usual_s = 1 / float(stream.average_rate or CAMERA_FPS)
        for frame in film.decode(stream):
            pixels = frame.to_ndarray(width=width, height=height, format="rgb24")
            upright = np.ascontiguousarray(np.rot90(pixels, round(frame.rotation / 90)), np.uint8)
            yield upright, float((frame.duration or 0) * (frame.time_base or 0)) or usual_s


def _check_size(path: Path, width: int, height: int) -> None:
    shrink = min(1.0, LONGEST_SIDE / max(width, height, 1))
    if width * height > MAX_PIXELS or min(width, height) * shrink < LEAST_SIDE:
        raise _wrong_size(path)


def _wrong_size(path: Path) -> UsherError:
    return UsherError(
        f"{path} is too small, too narrow or too large for a camera. Use at least {LEAST_SIDE} "
        f"pixels a side, and at most {MAX_PIXELS // 1_000_000} megapixels."
    )


def _unreadable(path: Path) -> UsherError:
    return UsherError(f"{path} is not a picture or a film. Use GIF, MP4, WebM, PNG or JPEG.")


def empty_room(width: int = 640, height: int = 360) -> Picture:
    """A lit wall with a door, and the floor. A blank picture would be a covered camera."""
    room = np.full((height, width, 3), WALL, np.uint8)
    room[height // 5 :, width * 3 // 4 : width * 7 // 8] = (104, 112, 124)
    room[height * 4 // 5 :] = (122, 116, 108)
    return room


class ReplayedCamera:
    """It starts on an empty room."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self.showing: tuple[Path | None, float] = (None, clock.monotonic())  # and since when

    def show(self, path: Path | None) -> None:
        """From now, in a loop; None is an empty room. It reads nothing, so any thread may."""
        self.showing = (path, self._clock.monotonic())

    def open(self) -> Feed:
        return _Playing(self, self._clock)


class _Playing:
    def __init__(self, camera: ReplayedCamera, clock: Clock) -> None:
        self._camera, self._clock = camera, clock
        self._room = empty_room()
        self._playing: tuple[Path | None, float] | None = None
        self._loop: Loop | None = None

    def wait(self) -> float:
        self._clock.sleep((1 - self._clock.monotonic() * CAMERA_FPS % 1) / CAMERA_FPS)
        return 0.0

    def picture(self) -> Picture:
        path, since = showing = self._camera.showing
        if showing != self._playing:
            self._playing, self._loop = showing, Loop(path) if path else None
        return self._loop.at(self._clock.monotonic() - since) if self._loop else self._room

    def close(self) -> None:
        self._loop = None
