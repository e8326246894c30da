"""A year of busy days: how big the data grows, and how much the day after it writes."""

import asyncio
import itertools
import os
import random
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import Any

from firmware_app.admin import demo
from firmware_app.admin.backups.daily import back_up_if_due
from firmware_app.admin.backups.stored import kept
from firmware_app.contracts.control import Module, Traced
from firmware_app.contracts.knowledge import TextModels
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.storage import Search
from firmware_app.modules.control import rights
from firmware_app.modules.storage.storage import Storage
from firmware_app.runtime.troubles import TroubleList
from firmware_app.settings.loading import load_settings
from scripts.bench.cached_models import with_memory
from scripts.bench.year_visits import (
    TURNS,
    SkippingClock,
    enrol,
    hall,
    storage_in,
)

OPENS, OPEN_FOR = time(9), timedelta(hours=10)
ENROLS_ONE_IN, SAMPLE_VISITS, BATCHES = 50, 50, 10
DAY, MONTH_DAYS, ROUND_S = timedelta(days=1), 30, 60.0
MEMORY = Path("/dev/shm")  # the year is measured in size alone, so it need not wear a disk


@dataclass(frozen=True)
class Sample:
    """What real visits left, for the year to repeat."""

    turns: list[Traced]
    bodies: list[str]
    unanswered_a_visit: float


def year(models: TextModels, days: int = 420, visits: int = 500) -> Iterator[dict[str, Any]]:
    """It goes on past the year, to show the size level off once visitors expire as they come."""
    rng, clock = random.Random(0), SkippingClock(demo.venue_time(demo.VENUE))
    troubles, models = TroubleList(), with_memory(models)
    with (
        demo.scratch_data() as data,
        tempfile.TemporaryDirectory(prefix="usher-", dir=MEMORY) as name,
    ):
        settings = load_settings(data)
        shutil.copytree(data, quick := Path(name) / "data")
        with storage_in(quick, clock, troubles) as storage:
            sample = clock.run(_sample(storage, settings, models, min(visits, SAMPLE_VISITS), rng))
            untraced = replace(sample, turns=[replace(each, working={}) for each in sample.turns])
            for day in range(1, days + 1):
                # Packing steps is most of the work, and the trace holds only two days of them.
                is_seen = min(days - day, -day % MONTH_DAYS) < 3
                like = sample if is_seen else untraced
                clock.run(_quick_day(storage, clock, settings, like, visits, rng))
                if days - day < settings.backup.keep or day % MONTH_DAYS == 0:
                    back_up_if_due(quick, settings, clock, troubles)
                if day == days or day % MONTH_DAYS == 0:
                    yield {"day": day, **_sizes(storage)}
        shutil.copytree(quick, data, dirs_exist_ok=True, copy_function=_copy_by_pages)
        clock = SkippingClock(datetime.combine(clock.local() + DAY, time()))
        with storage_in(data, clock, troubles) as storage:
            day_after = clock.run(_real_day(storage, settings, models, visits, rng, troubles))
        yield {"day": days + 1, **day_after, "troubles": troubles.current}


async def _sample(
    storage: Storage, settings: Settings, models: TextModels, visits: int, rng: random.Random
) -> Sample:
    async with hall(storage, settings, models, rng) as there:
        for number in range(visits):
            await there.visit(enrols=number % 10 == 0)
        await asyncio.sleep(3600)  # for all of it to be saved
    storage.open_session(rights.FOR_THE_OPERATOR)
    control, people = map(storage.seen_by, (Module.CONTROL, Module.USER_STATE))
    return Sample(
        await control.turns(Search(last=1000)),
        [each.body for each in await people.visitors()],
        sum(times for _, times in await control.unanswered()) / visits,
    )


async def _quick_day(
    storage: Storage,
    clock: SkippingClock,
    settings: Settings,
    sample: Sample,
    visits: int,
    rng: random.Random,
) -> None:
    """Straight to the store, a tenth of the visits at a time."""
    control, people = map(storage.seen_by, (Module.CONTROL, Module.USER_STATE))
    keep_days, opens_at = settings.social.keep_days, datetime.combine(clock.local() + DAY, OPENS)
    numbers, enrolled = itertools.count(1 + (await control.last_numbers())[0]), []
    for batch in range(BATCHES):
        clock.skip_to(now := opens_at + OPEN_FOR * batch / BATCHES)
        these = range(batch, visits, BATCHES)
        turns = rng.choices(sample.turns, k=sum(rng.choice(TURNS) for _ in these))
        await control.archive([replace(each, number=next(numbers), at=now) for each in turns])
        await control.count({"visits": len(these), "turns": len(turns)})
        for _ in range(round(sample.unanswered_a_visit * len(these))):
            await control.log_unanswered(f"Is there anywhere here for {rng.randbytes(6).hex()}?")
    for _ in range(0, visits, ENROLS_ONE_IN):
        enrolled.append(await enrol(people, now - OPEN_FOR * rng.random(), keep_days, rng))
        if visitor := await people.visitor(enrolled[-1]):
            await people.keep_visitor(replace(visitor, body=rng.choice(sample.bodies)))
    await people.erase_visitors([enrolled[0], *await people.lapsed(keep_days)])
    await control.prune(settings.retention)


async def _real_day(
    storage: Storage,
    settings: Settings,
    models: TextModels,
    visits: int,
    rng: random.Random,
    troubles: TroubleList,
) -> dict[str, Any]:
    """From midnight to midnight. One visitor from the backups asks to be forgotten at closing."""
    clock, data = storage.clock, storage.database.path.parent
    midnight = datetime.combine(clock.local(), time())
    written: Counter[str] = Counter()

    @contextmanager
    def counted(part: str) -> Iterator[None]:
        before = _written_bytes()
        yield
        written[part] += _written_bytes() - before

    async def until(moment: datetime) -> None:
        await asyncio.sleep((moment - clock.local()).total_seconds())

    async def make_rounds() -> None:
        while clock.local() < midnight + DAY - timedelta(seconds=ROUND_S):
            with counted("backup"):
                storage.calendar.keep(troubles)
                back_up_if_due(data, settings, clock, troubles)
            await asyncio.sleep(ROUND_S)

    with counted("all"):
        async with hall(storage, settings, models, rng) as there:
            rounds = asyncio.create_task(make_rounds())
            first_turn, _ = await storage.seen_by(Module.CONTROL).last_numbers()
            before = {each.id for each in await there.modules.known_visitors.everyone()}
            for number in range(visits):
                await until(datetime.combine(midnight, OPENS) + OPEN_FOR * number / visits)
                await there.visit(enrols=number % ENROLS_ONE_IN == 0)
            stayed = before & {each.id for each in await there.modules.known_visitors.everyone()}
            with counted("forgetting"):
                forgotten = [
                    await there.modules.known_visitors.forget(key) for key in [*stayed][:1]
                ]
            await rounds
            last_turn, _ = await storage.seen_by(Module.CONTROL).last_numbers()
    return {
        "visits": visits,
        "turns": last_turn - first_turn,
        "expired": len(before - stayed),
        "forgotten": sum(forgotten),
        "written_mb": _mb(written["all"]),
        "of_which_backup_mb": _mb(written["backup"]),
        "of_which_forgetting_mb": _mb(written["forgetting"]),
    }


def _copy_by_pages(source: str, target: str) -> None:
    """As SQLite writes. Linux caches a big write in 2 MB lumps, and counts any change as a lump."""
    with Path(source).open("rb") as old, Path(target).open("wb", buffering=0) as new:
        shutil.copyfileobj(old, new, 4096)
        os.fsync(new.fileno())


def _written_bytes() -> int:
    """What Linux has sent, or will send, to a disk for this process. Whole pages count."""
    lines = Path("/proc/self/io").read_text().splitlines()
    return int(dict(line.split(": ") for line in lines)["write_bytes"])


def _sizes(storage: Storage) -> dict[str, Any]:
    data = storage.database.path.parent
    return {
        "usher_db_mb": _mb(sum(file.stat().st_size for file in data.glob("usher.db*"))),
        "replies": storage.database.transact(lambda db: db.table("replies").count, write=False),
        "visitors_db_mb": _mb(sum(file.stat().st_size for file in data.glob("visitors.db*"))),
        "visitors": storage.people.transact(lambda db: db.table("visitors").count, write=False),
        "one_backup_mb": _mb(kept(data)[0].size_bytes),
    }


def _mb(size_bytes: int) -> float:
    return round(size_bytes / 1e6, 1)
