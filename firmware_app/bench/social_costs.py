"""What the social mind costs: a note, the prompt's sections, and a tick with many people stored."""

import asyncio
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

from sqlite_utils import Database

from firmware_app.app.data_folder import open_storage
from firmware_app.app.startup import social_mind
from firmware_app.contracts.control import Module
from firmware_app.contracts.prompt import PromptContext
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.social import Exchanged, Left, Social
from firmware_app.contracts.state import Feeling, Stance, UserState
from firmware_app.engines.loading import Engines, load_engines
from firmware_app.engines.preparation.locate import ModelPaths
from firmware_app.modules.control import rights
from firmware_app.modules.prompting.composer import Composer
from firmware_app.modules.storage import visitors
from firmware_app.modules.storage.storage import Storage
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.troubles import TroubleList
from firmware_app.settings.loading import load_settings

STORED = (1_000, 10_000)
REPEATS = 100
SUBJECT = "someone"
LINES = (
    *("My name is Noor and I teach chemistry.", "I keep bees.", "I love old maps."),
    *("I'm going to climb the tower later.", "I really want to see the orchids.", "I have twins."),
)


def measure_costs(paths: ModelPaths) -> Iterator[dict[str, Any]]:
    with tempfile.TemporaryDirectory(prefix="usher-") as name, ExitStack() as stack:
        settings, clock = load_settings(Path(name)), SystemClock()
        engines = load_engines(paths, settings, False, stack)
        for count in STORED:
            with open_storage(Path(name) / str(count), clock, TroubleList()) as storage:
                storage.open_session(rights.FOR_A_VISIT)
                yield {"stored": count, **asyncio.run(_costs(storage, engines, settings, count))}


async def _costs(
    storage: Storage, engines: Engines, settings: Settings, count: int
) -> dict[str, Any]:
    clock, talker = storage.clock, engines.talker.engine
    social = social_mind(settings, clock, storage, engines)
    for line in LINES:
        social.record(Exchanged(clock.local(), SUBJECT, line, Feeling.PLEASED))
    await social.tick(SUBJECT, save=True)
    await _crowd(storage, count)
    context = PromptContext(SUBJECT, clock.local(), UserState(), Stance.FRIENDLY)
    # Counting the whole prompt, to see that it fits, is needed with no sections too: timed apart.
    composer = Composer(social.sections, settings, lambda _: 0, talker.count_text)
    times: dict[str, list[float]] = defaultdict(list)
    for number in range(REPEATS):
        signal = Exchanged(clock.local(), SUBJECT, LINES[number % len(LINES)])
        began = time.perf_counter()
        social.record(signal)
        recorded = time.perf_counter()
        made = composer.compose(context, (), None)
        composed = time.perf_counter()
        talker.count_tokens(made.messages)
        counted = time.perf_counter()
        await _end_visit(social, storage)
        times["record_us"].append(1e6 * (recorded - began))
        times["compose_ms"].append(1e3 * (composed - recorded))
        times["count_prompt_ms"].append(1e3 * (counted - composed))
        times["tick_ms"].append(1e3 * (time.perf_counter() - counted))
    medians = {name: round(statistics.median(each), 2) for name, each in times.items()}
    return medians | {"section_tokens": talker.count_text(made.notes.news)}


async def _end_visit(social: Social, storage: Storage) -> None:
    """The dearest tick: it counts the neglected, and saves."""
    social.record(Left(storage.clock.local(), SUBJECT))
    await social.tick(SUBJECT, save=True)


async def _crowd(storage: Storage, count: int) -> None:
    """Copies of the one visitor, half of them unseen for a long time."""
    one = await storage.seen_by(Module.USER_STATE).visitor(SUBJECT)
    assert one
    provenance = dict.fromkeys(("author", "written_at", "category", "scope"), "")
    long_ago = one.seen_at.replace(year=one.seen_at.year - 1, day=1)

    def fill(db: Database) -> None:
        for number in range(count):
            seen_at = long_ago if number % 2 else one.seen_at
            visitors.put(db, replace(one, id=f"absent {number}", seen_at=seen_at), provenance)

    await storage.worker.run(lambda: storage.people.transact(fill, write=True))
