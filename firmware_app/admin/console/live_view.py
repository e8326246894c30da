"""What the live views are sent. It is made once for all of them, and only when one asks."""

import asyncio
import io
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import lru_cache
from typing import Generic, TypeVar

from PIL import Image

from firmware_app.contracts.branding import Branding
from firmware_app.contracts.face import Activity, Frame, Pose
from firmware_app.contracts.panel import PanelView
from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.settings import Look
from firmware_app.contracts.sound import EarState
from firmware_app.language import language
from firmware_app.modules.formation.drawing.painter import Painter

T = TypeVar("T")

LIVE_SIZE, PREVIEW_SIZE = (800, 480), (640, 480)
QUALITY = 80
AT_REST = Frame(0, Pose({"mouthSmileLeft": 0.4, "mouthSmileRight": 0.4}), Activity.IDLE)


class Shared(Generic[T]):
    def __init__(self, make: Callable[[], Awaitable[T]], clock: Clock, every_s: float) -> None:
        self._make, self._clock, self._every_s = make, clock, every_s
        self._making: asyncio.Task[T] | None = None
        self._due_at = 0.0

    async def next(self) -> T:
        """One that is finished after the call. So a slow viewer skips, and nothing queues."""
        if not self._making or self._making.done():
            self._making = asyncio.create_task(self._when_due())
        return await asyncio.shield(self._making)

    async def _when_due(self) -> T:
        now = self._clock.monotonic()
        wait_s = max(0.0, self._due_at - now)
        self._due_at = now + wait_s + self._every_s
        await asyncio.sleep(wait_s)
        return await self._make()


class FaceRenderer:
    """For one thread, which is not the reactive loop's."""

    def __init__(self) -> None:
        self._painter: tuple[Look, Painter] | None = None

    def live(self, frame: Frame | None, look: Look) -> bytes:
        """Without the touch controls, which could not be pressed and may show a visitor's code."""
        if not self._painter or self._painter[0] != look:
            self._painter = look, Painter(LIVE_SIZE, 0, look)
        bare = replace(frame or AT_REST, panel=None, ear=None, trouble="")
        return _jpeg(self._painter[1].paint(bare), LIVE_SIZE)


def preview(look: Look) -> bytes:
    return _portrait(_of_the_face(look))


def idle_screen(look: Look, branding: Branding) -> bytes:
    """For one thread. It has sample questions, since a new kiosk has none of its own."""
    view = PanelView(suggestions=language.lines("console.sample_questions"))
    frame = replace(AT_REST, ear=EarState(), panel=view, branding=branding)
    return _jpeg(_screen_painter(_of_the_face(look)).paint(frame), LIVE_SIZE)


def _of_the_face(look: Look) -> Look:
    """Without what no painter reads, so that typing a line does not build one for each letter."""
    return look.model_copy(update={"logo": "", "idle_line": "", "attract": False})


@lru_cache(maxsize=32)
def _portrait(look: Look) -> bytes:
    return _jpeg(Painter(PREVIEW_SIZE, 0, look).paint(AT_REST), PREVIEW_SIZE)


@lru_cache(maxsize=1)
def _screen_painter(look: Look) -> Painter:
    return Painter(LIVE_SIZE, 0, look)


def _jpeg(pixels: memoryview, size: tuple[int, int]) -> bytes:
    file = io.BytesIO()
    Image.frombytes("RGB", size, pixels, "raw", "BGRX").save(file, "JPEG", quality=QUALITY)
    return file.getvalue()
