"""The console's Try it: a visit of the operator's own, with its own ear, voice and face.

It is a second set of modules on the kiosk's engines and documents. It shares the kiosk's orders,
alerts and log of replies, and nothing of the kiosk's visit, screen or sound.
"""

import asyncio
import logging
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TypeAlias, TypeVar

from firmware_app.app.wiring import Modules, Parts, wire_modules
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.face import Frame
from firmware_app.contracts.social import Social
from firmware_app.contracts.speech import Samples
from firmware_app.devices.playout import Playout
from firmware_app.modules.formation.face_state import FaceState

T = TypeVar("T")
Sound: TypeAlias = Callable[[Samples, int], None]  # takes a block and its rate
log = logging.getLogger(__name__)

RATE = 22_050
BLOCK_S, LONGEST_BLOCK_S = 0.04, 0.5
BROWSER_DELAY_S = 0.03  # by which a browser plays a sound later than it shows a picture
LOST = "Try it started afresh just then. Please try again."


class TryIt:
    """It starts when it is used, and stops when its visit is over or the kiosk's modules stop."""

    def __init__(self, parts: Parts, kiosk: Modules, new_social: Callable[[], Social]) -> None:
        self._parts, self._new_social = parts, new_social
        self._operator_state = kiosk.operator_state
        self._face_state = FaceState(seed=0)
        self._speaker = Playout(RATE, 1.0)
        self._task: asyncio.Task[None] | None = None
        self._ready: asyncio.Future[Modules] | None = None
        self._modules: Modules | None = None
        self._users = 0
        self._on_sound: Sound | None = None
        self._connecting = threading.Lock()

    @property
    def modules(self) -> Modules | None:
        return self._modules

    def frame(self) -> Frame:
        """For one thread, which need not be the dialogue's."""
        now, modules = self._parts.clock.monotonic(), self._modules
        if modules and modules.ear:
            return self._face_state.frame(now, ear=modules.ear.state)
        return self._face_state.frame(now)

    @contextmanager
    def connected(self, on_sound: Sound) -> Iterator[Sound]:
        """A browser as its loudspeaker. Gives what takes the browser's microphone. Any thread."""
        if not self._parts.speaker:
            raise UsherError("This Usher is a typed chat, and has no voice.")
        if not self._connecting.acquire(blocking=False):
            raise UsherError("Another browser is talking to it by voice. Close that one first.")
        self._on_sound = on_sound
        try:
            yield self._hear
        finally:
            self._on_sound = None
            self._connecting.release()

    async def with_modules(self, job: Callable[[Modules], Awaitable[T]]) -> T:
        if not (self._task and self._ready) or self._task.done():
            self._ready = asyncio.get_running_loop().create_future()
            self._task = asyncio.create_task(self._run(self._ready))
        task, ready = self._task, self._ready

        async def when_ready() -> T:
            return await job(await asyncio.shield(ready))

        self._users += 1
        doing = asyncio.create_task(when_ready())
        try:
            await asyncio.wait([doing, task], return_when=asyncio.FIRST_COMPLETED)
            if not doing.done():
                raise UsherError(LOST)
            return doing.result()
        finally:
            self._users -= 1
            doing.cancel()

    async def close(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    def _hear(self, samples: Samples, rate: int) -> None:
        if (modules := self._modules) and modules.ear:
            modules.ear.hear(samples, rate)

    async def _run(self, ready: asyncio.Future[Modules]) -> None:
        try:
            async with wire_modules(await self._own_parts(), self._operator_state) as modules:
                modules.control.is_sparing = True
                if modules.ear:
                    hear = modules.ear.run
                    threading.Thread(target=hear, name="try it hearing", daemon=True).start()
                try:
                    async with asyncio.TaskGroup() as group:
                        running = group.create_task(modules.control.run(bool(self._parts.speaker)))
                        ready.set_result(modules)
                        self._modules = modules
                        await self._play_while_used(modules)
                        self._modules = self._ready = None
                        running.cancel()
                finally:
                    self._modules = None
                    if modules.ear:
                        modules.ear.close()
                    await modules.control.end_visit()
        except Exception:
            log.exception("Try it failed")

    async def _own_parts(self) -> Parts:
        parts, engines = self._parts, self._parts.engines
        if (sound := engines.sound) and (load := sound.load_listening):
            detector, canceller = await asyncio.to_thread(load)
            engines = replace(engines, sound=replace(sound, detector=detector, canceller=canceller))
        return replace(
            parts,
            events=partial(parts.events, trial=True),
            engines=engines,
            storage=parts.storage.with_own_session(),
            face_state=self._face_state,
            speaker=self._speaker if parts.speaker else None,
            social=self._new_social(),
            subject=None,
            panel=None,
        )

    async def _play_while_used(self, modules: Modules) -> None:
        """It takes the place of a loudspeaker's callback, and keeps time as one does."""
        clock, speaker = self._parts.clock, self._speaker
        played_to = clock.monotonic()
        while self._users or self._on_sound or modules.control.station.is_in_visit:
            await asyncio.sleep(BLOCK_S)
            now, is_speaking = clock.monotonic(), speaker.busy
            played_to = max(played_to, now - LONGEST_BLOCK_S)
            frames = int((now - played_to) * RATE)
            played_to += frames / RATE
            block = speaker.fill(frames, now + BROWSER_DELAY_S)
            if (on_sound := self._on_sound) and modules.ear:
                modules.ear.played(block, RATE)
                if is_speaking:
                    on_sound(block, RATE)
