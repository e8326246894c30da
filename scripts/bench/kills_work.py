"""The changes that are made until the kill comes, and what the data must be after each."""

import asyncio
import json
import random
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from multiprocessing.connection import Connection
from pathlib import Path

import numpy as np

from firmware_app.admin.backups import daily, making, recovery, restoring
from firmware_app.app.data_folder import open_storage
from firmware_app.contracts.control import Module, Traced
from firmware_app.contracts.documents import Kind, Passage
from firmware_app.contracts.identity import Enrolment
from firmware_app.contracts.knowledge import Draft, Validity
from firmware_app.contracts.storage import Visitor
from firmware_app.modules.control import rights
from firmware_app.modules.storage import disk
from firmware_app.modules.storage.knowledge import KnowledgeTables
from firmware_app.modules.storage.storage import Storage
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.troubles import TroubleList
from firmware_app.settings.loading import load_settings

WEIGHTS = {
    **{"count": 12, "archive": 12, "enrol": 6, "remember": 6, "document": 4, "settings": 3},
    **{"erase": 4, "daily backup": 1, "backup": 3, "restore": 8},
}
MAX_VISITORS, PASSAGES, TURNS = 40, 30, 5


@dataclass(frozen=True)
class State:
    visits: int = 0
    turns: int = 0
    visitors: dict[str, str] = field(default_factory=dict)  # id: body
    document: str = ""
    name: str = ""


@dataclass(frozen=True)
class Change:
    kind: str
    after: State


def changes(state: State, seed: int) -> Iterator[Change]:
    rng, saved = random.Random(seed), None
    while True:
        (kind,) = rng.choices(list(WEIGHTS), list(WEIGHTS.values()))
        word, people = rng.randbytes(6).hex(), state.visitors
        someone = rng.choice(sorted(people)) if people else None
        match kind:
            case "count":
                state = replace(state, visits=state.visits + 1)
            case "archive":
                state = replace(state, turns=state.turns + TURNS)
            case "enrol" if len(people) < MAX_VISITORS:
                state = replace(state, visitors=people | {word: "{}"})
            case "remember" if someone:
                body = json.dumps({"padding": word * rng.randrange(1, 500)})
                state = replace(state, visitors=people | {someone: body})
            case "erase" if someone:
                state = replace(state, visitors={k: v for k, v in people.items() if k != someone})
            case "document":
                state = replace(state, document=word)
            case "settings":
                state = replace(state, name=word)
            case "backup":
                saved = state
            case "restore" if saved:
                stay = {key: body for key, body in saved.visitors.items() if key in people}
                state = replace(saved, visitors=stay, visits=state.visits, turns=state.turns)
            case "daily backup":
                pass
            case _:
                continue
        yield Change(kind, state)


def work(data: Path, state: State, seed: int, line: Connection) -> None:
    """Starts as the appliance does, then sends a byte for each change that has been made."""
    line.send_bytes(b"+")
    recovery.check_at_start(data, clock := SystemClock(), troubles := TroubleList())
    with open_storage(data, clock, troubles) as storage:
        storage.open_session(rights.FOR_THE_OPERATOR)
        line.send_bytes(b"+")
        for change in changes(state, seed):
            asyncio.run(_make(change, state, storage))
            line.send_bytes(b"+")
            state = change.after


async def _make(change: Change, before: State, storage: Storage) -> None:
    control, people = map(storage.seen_by, (Module.CONTROL, Module.USER_STATE))
    data, clock, after = storage.database.path.parent, storage.clock, change.after
    now, own_file = clock.local(), data.parent / "own.usher"
    match change.kind:
        case "count":
            await control.count({"visits": 1, "turns": 1})
        case "archive":
            numbers = range(before.turns + 1, after.turns + 1)
            await control.archive([Traced(n, now, {"said": "word " * 80}, {}) for n in numbers])
        case "enrol" | "remember":
            ((key, body),) = after.visitors.items() - before.visitors.items()
            visitor = Visitor(key, key, "Yes.", now, now, body)
            await (
                people.keep_visitor(visitor)
                if change.kind == "remember"
                else people.enrol(visitor, Enrolment(key, key, 365, None, False), "")
            )
        case "erase":
            await people.erase_visitors(list(before.visitors.keys() - after.visitors.keys()))
        case "document":
            passages = [Passage("guide", "", after.document, Kind.FAQ)] * PASSAGES
            texts, vectors = [after.document] * PASSAGES, np.ones((PASSAGES, 384), np.float32)
            draft = Draft("guide", passages, texts, vectors, "", Validity(), False)
            await control.edit_knowledge(lambda tables, by: tables.put(draft, by))
        case "settings":
            with disk.replacing(data / "settings.toml") as unfinished:
                unfinished.write_text(f'persona.name = "{after.name}"')
        case "daily backup":
            daily.back_up_today(data, load_settings(data), clock)
        case "backup":
            making.back_up(data, own_file, clock)
        case "restore":
            restoring.restore(data, own_file, clock)


def found_in(data: Path) -> State:
    def document(tables: KnowledgeTables) -> str:
        texts = [p.text for d in tables.documents() for p in tables.passages_in(d).values()]
        is_whole = texts and len(tables.search(texts[:1], 2 * PASSAGES)) == PASSAGES
        return texts[0] if is_whole and texts == texts[:1] * PASSAGES else " ".join(texts)

    async def read(storage: Storage) -> State:
        storage.open_session(rights.FOR_THE_OPERATOR)
        control, people = map(storage.seen_by, (Module.CONTROL, Module.USER_STATE))
        days = await control.daily_counts(date.min, date.max)
        chosen = tomllib.loads(file.read_text()) if file.exists() else {}
        return State(
            sum(each["visits"] for each in days.values()),
            storage.database.transact(lambda db: db.table("replies").count, write=False),
            {each.id: each.body for each in await people.visitors()},
            await control.read_knowledge(document),
            chosen.get("persona", {}).get("name", ""),
        )

    file = data / "settings.toml"
    with open_storage(data, SystemClock(), TroubleList()) as storage:
        return asyncio.run(read(storage))
