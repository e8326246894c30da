"""`python -m scripts.bench.filmed FILM ARGS...` is `usher ARGS...` with a film for a camera.

The camera sees an empty room until ENTER is signalled, and again after LEAVE. Each thread gives
Linux its name, so that its share of the processor can be read from outside.
"""

import bisect
import io
import runpy
import signal
import sys
import threading
import time
from itertools import islice
from pathlib import Path
from typing import Self
from unittest import mock

import numpy as np
from PIL import Image

from firmware_app.contracts.camera import CAMERA_FPS, Picture
from firmware_app.contracts.errors import UsherError
from firmware_app.devices.replayed.camera import empty_room, film_frames

ENTER, LEAVE = signal.SIGUSR1, signal.SIGUSR2
MAX_FRAMES = 300
SUFFIXES = {".gif", ".mp4", ".mov", ".mkv", ".webm", ".avi", ".png", ".jpg", ".jpeg", ".webp"}


def first_film_in(folder: Path) -> Path:
    films = [path for path in folder.glob("[!.]*") if path.suffix.lower() in SUFFIXES]
    if not films:
        raise UsherError(f"{folder} holds no clips. Name a folder of GIFs, videos or pictures.")
    return min(films)


class _Webcam:
    """It holds the film as JPEG, so that the film adds next to nothing to the memory that is
    measured, and a frame costs the same however late it is asked for."""

    def __init__(self, film: str) -> None:
        self._room, self._jpegs, self._ends_s = empty_room(), list[bytes](), [0.0]
        self.since: float | None = None
        for picture, length_s in islice(film_frames(Path(film)), MAX_FRAMES) if film else ():
            Image.fromarray(picture).save(jpeg := io.BytesIO(), "JPEG", quality=90)
            self._jpegs.append(jpeg.getvalue())
            self._ends_s.append(self._ends_s[-1] + length_s)

    def open(self) -> Self:
        return self

    def wait(self) -> float:
        time.sleep((1 - time.monotonic() * CAMERA_FPS % 1) / CAMERA_FPS)
        return 0.0

    def picture(self) -> Picture:
        if (since := self.since) is None:
            return self._room
        shown = bisect.bisect(self._ends_s, (time.monotonic() - since) % self._ends_s[-1]) - 1
        return np.asarray(Image.open(io.BytesIO(self._jpegs[shown])))

    def close(self) -> None:
        pass


def _give_name(*_: object) -> None:
    """A library's own threads take the name of the one that starts them."""
    sys.setprofile(None)
    Path("/proc/thread-self/comm").write_text(threading.current_thread().name)


def main() -> None:
    camera = _Webcam(sys.argv.pop(1))
    signal.signal(ENTER, lambda *_: setattr(camera, "since", time.monotonic()))
    signal.signal(LEAVE, lambda *_: setattr(camera, "since", None))
    threading.setprofile(_give_name)
    with mock.patch("firmware_app.devices.camera.RealCamera", return_value=camera):
        runpy.run_module("firmware_app", run_name="__main__")


if __name__ == "__main__":
    main()
