"""What runs inside the machine whose power is cut. It tells of each reply as it is given."""

import asyncio
import os
import random
from datetime import datetime, timedelta
from functools import partial
from multiprocessing.connection import Connection
from types import SimpleNamespace
from typing import Any, NamedTuple

from firmware_app.admin import demo
from firmware_app.admin.backups import recovery
from firmware_app.contracts.control import Module
from firmware_app.contracts.knowledge import TextModels
from firmware_app.contracts.storage import Search
from firmware_app.modules.control.cues import EndVisit, Typed
from firmware_app.modules.storage.storage import Storage
from firmware_app.runtime.troubles import TroubleList
from firmware_app.settings.loading import load_settings
from scripts.bench.emulated_machine import DISK, PORT
from scripts.bench.year_visits import TURN_S, SkippingClock, enrol, hall, storage_in

BOOTS_APART = timedelta(hours=3)
EMERGENCIES = ("My husband is not breathing!", "There is a fire in the shop!", "I lost my child!")
QUESTIONS = ("Where are the toilets?", "When do you close?", "Is there a café?", "Do you sell tea?")
CALLS = {
    "embedder": ["embed"],
    "intents": ["read", "read_own"],
    "retriever": ["embed"],
    "ranker": ["scores"],
    "judge": ["score"],
    "concerns": ["read"],
    "sorter": ["scores"],
}


class Found(NamedTuple):
    damage: list[str]
    replies: list[str]  # since the boot before this one
    alerts: set[int]


class Told(NamedTuple):
    at: float
    reply: str = ""
    alerts: frozenset[int] = frozenset()


def _models_over(line: Connection, names: dict[str, str]) -> TextModels:
    def call(name: str, *arguments: object) -> Any:
        line.send((name, arguments))
        return line.recv()

    parts: dict[str, Any] = {
        part: SimpleNamespace(
            name=names.get(part), **{m: partial(call, f"{part}.{m}") for m in calls}
        )
        for part, calls in CALLS.items()
    }
    return TextModels(**parts)


async def _work(line: Connection, storage: Storage, since: datetime, troubles: TroubleList) -> None:
    rng, clock, settings = random.Random(str(since)), storage.clock, load_settings(DISK)
    damage = list(troubles.current.values())  # or mending would hide it
    for database in (storage.database, storage.people):
        rows = database.transact(lambda db: db.execute("PRAGMA integrity_check").fetchall(), False)
        damage += [text for (text,) in rows if text != "ok"]
    async with hall(storage, settings, _models_over(line, line.recv()), rng) as there:
        escalations = there.modules.operator_state.escalations
        turns = await storage.seen_by(Module.CONTROL).turns(Search(last=1000, since=since))
        earlier = {each.number for each in await escalations.listed()}
        line.send(Found(damage, [each.reply["said"] for each in turns], earlier))
        while True:
            for words in (*rng.choices(QUESTIONS, k=rng.randrange(3)), rng.choice(EMERGENCIES)):
                there.modules.cues.post(typed := Typed(words))
                reply = await asyncio.wrap_future(typed.reply)
                alerts = frozenset(each.number for each in await escalations.listed()) - earlier
                line.send(Told(clock.monotonic(), reply.text, alerts))
                await asyncio.sleep(TURN_S)
                line.send(Told(clock.monotonic()))
            there.modules.cues.post(end := EndVisit())
            await asyncio.wrap_future(end.done)
            await enrol(storage.seen_by(Module.USER_STATE), clock.local(), 30, rng)


def main() -> None:
    line, troubles = Connection(os.open(PORT, os.O_RDWR)), TroubleList()
    clock = SkippingClock(now := demo.venue_time(demo.VENUE) + line.recv() * BOOTS_APART)
    recovery.check_at_start(DISK, clock, troubles)
    with storage_in(DISK, clock, troubles) as storage:
        clock.run(_work(line, storage, now - BOOTS_APART, troubles))
