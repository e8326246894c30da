"""Visits typed to the nine real modules, on a clock that skips every wait."""

import asyncio
import json
import random
import selectors
import time
from collections.abc import AsyncIterator, Callable, Coroutine, Iterator, Sequence
from contextlib import asynccontextmanager, closing, contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from firmware_app.admin import demo
from firmware_app.app.events import no_events
from firmware_app.app.startup import social_mind
from firmware_app.app.wiring import Modules, Parts, wire_modules
from firmware_app.bench.inputs import small_talk
from firmware_app.contracts.control import Module
from firmware_app.contracts.identity import Enrolment, Voiceprint
from firmware_app.contracts.knowledge import TextModels
from firmware_app.contracts.prompt import Message
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.storage import Store, Visitor
from firmware_app.engines.loading import Engines, OnWorker
from firmware_app.language import language
from firmware_app.modules.control.cues import EndVisit, Identified, Typed
from firmware_app.modules.formation.face_state import FaceState
from firmware_app.modules.storage.database import Database
from firmware_app.modules.storage.migrations import visitor_migrations
from firmware_app.modules.storage.storage import Storage
from firmware_app.runtime.troubles import TroubleList
from scripts.bench.samples import DATA

T = TypeVar("T")
TURNS = range(2, 9)  # in a visit
SMALL_TALK_SHARE, TURN_S = 0.3, 8.0
VOICEPRINT_SHAPE = (2, 256)


class SkippingClock:
    """Work takes the time that it takes, so the timings in the trace are as varied as ever."""

    def __init__(self, start: datetime) -> None:
        self._start, self._offset_s = start, -time.monotonic()

    def monotonic(self) -> float:
        return time.monotonic() + self._offset_s

    def local(self) -> datetime:
        return self._start + timedelta(seconds=self.monotonic())

    def sleep(self, seconds: float) -> None:
        self._offset_s += max(0.0, seconds)

    def skip_to(self, moment: datetime) -> None:
        self.sleep((moment - self.local()).total_seconds())

    def run(self, main: Coroutine[Any, Any, T]) -> T:
        clock = self

        class Selector(selectors.DefaultSelector):
            def select(self, timeout: float | None = None) -> list[Any]:
                if not (ready := super().select(0)):
                    clock.sleep(timeout or 0)
                return ready

        class Loop(asyncio.SelectorEventLoop):
            def time(self) -> float:
                return clock.monotonic()

        with asyncio.Runner(loop_factory=lambda: Loop(Selector())) as runner:
            return runner.run(main)


class OnTheSpot:
    """A worker with no thread, or the clock would skip while it worked."""

    async def run(self, job: Callable[[], T]) -> T:
        return job()

    def start(self, job: Callable[[], object]) -> object:
        return job()


class Chatter:
    """Stands in for the language model, which stores nothing and would take an hour."""

    tokens_read = 0

    def __init__(self, rng: random.Random) -> None:
        self._rng, self._lines = rng, small_talk()

    def count_tokens(self, messages: Sequence[Message]) -> int:
        return sum(self.count_text(each.content) for each in messages)

    def count_text(self, text: str) -> int:
        return len(text) // 4

    def read_ahead(self, messages: Sequence[Message], cancelled: Callable[[], bool]) -> None:
        pass

    def keep_only(self, messages: Sequence[Message]) -> None:
        pass

    def reply(
        self,
        messages: Sequence[Message],
        begun: str,
        temperature: float,
        cancelled: Callable[[], bool],
    ) -> Iterator[str]:
        return (f" {line}" for line in self._rng.sample(self._lines, 2))


@contextmanager
def storage_in(data: Path, clock: SkippingClock, troubles: TroubleList) -> Iterator[Storage]:
    with (
        closing(Database(data / "usher.db")) as main,
        closing(Database(data / "visitors.db", visitor_migrations)) as people,
    ):
        yield Storage(main, people, OnTheSpot(), clock, troubles)


async def enrol(store: Store, now: datetime, keep_days: float, rng: random.Random) -> str:
    key, name = rng.randbytes(6).hex(), rng.randbytes(4).hex()
    vectors = np.random.default_rng(rng.getrandbits(32)).random(VOICEPRINT_SHAPE, np.float32)
    await store.enrol(
        Visitor(key, name, language.identity.consent(True, keep_days), now, now, "{}"),
        Enrolment(key, name, keep_days, Voiceprint(vectors - 0.5, 4.0), has_code=False),
        code="",  # hashing one is slow on purpose, and adds 32 bytes
    )
    return key


class Hall:
    def __init__(self, modules: Modules, storage: Storage, settings: Settings, rng: random.Random):
        self.modules, self._storage, self._settings, self._rng = modules, storage, settings, rng
        asked = (demo.VENUE / "questions.jsonl").read_text("utf-8").splitlines()
        self._questions = [json.loads(line)["ask"] for line in asked]
        self._small_talk = small_talk()
        lives = (DATA / "month.jsonl").read_text("utf-8").splitlines()
        visits = (visit for life in lives for visit in json.loads(life)["visits"])
        self._confidences = [[line["say"] for line in visit["lines"]] for visit in visits]

    async def visit(self, enrols: bool) -> str | None:
        """Gives their id, if they asked to be remembered."""
        rng, key = self._rng, None
        lines = [
            rng.choice(self._small_talk if rng.random() < SMALL_TALK_SHARE else self._questions)
            for _ in range(rng.choice(TURNS))
        ]
        if enrols:
            people, now = self._storage.seen_by(Module.USER_STATE), self._storage.clock.local()
            key = await enrol(people, now, self._settings.social.keep_days, rng)
            await self._identify(key)
            lines = rng.choice(self._confidences)
        for line in lines:
            self.modules.cues.post(typed := Typed(line))
            await asyncio.wrap_future(typed.reply)
            await asyncio.sleep(TURN_S)
        self.modules.cues.post(end := EndVisit())
        await asyncio.wrap_future(end.done)
        if enrols:
            await self._identify(None)
        return key

    async def _identify(self, key: str | None) -> None:
        self.modules.cues.post(identified := Identified(key))
        await asyncio.wrap_future(identified.done)


@asynccontextmanager
async def hall(
    storage: Storage, settings: Settings, models: TextModels, rng: random.Random
) -> AsyncIterator[Hall]:
    engines = Engines(OnWorker(Chatter(rng), OnTheSpot()), OnWorker(models, OnTheSpot()), None)
    social = social_mind(settings, storage.clock, storage, engines)
    parts = Parts(
        settings, storage.clock, no_events, engines, storage, FaceState(seed=0), None, social
    )
    async with wire_modules(parts) as modules, asyncio.TaskGroup() as group:
        running = group.create_task(modules.control.run(aloud=False))
        yield Hall(modules, storage, settings, rng)
        running.cancel()
