"""How long the console's pages take with a full store, and what live views cost the face."""

import itertools
import json
import random
import statistics
import threading
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from sqlite_utils import Database as Tables
from websockets.sync.client import ClientConnection, connect

from firmware_app.admin.console.token import read_token
from firmware_app.bench import answers, example
from firmware_app.bench.processes import comes_true
from firmware_app.bench.whole_run import WholeRun, late_frames, whole_run
from firmware_app.contracts.identity import Enrolment, Voiceprint
from firmware_app.contracts.storage import Visitor
from firmware_app.language.en.memory.consent import wording
from firmware_app.modules.storage import enrolments, tallies, visitors
from firmware_app.modules.storage.database import Database
from firmware_app.modules.storage.migrations import visitor_migrations

# What each page asks for when it opens.
PAGES = {
    "personality": ("/api/settings", "/api/presets", "/api/voices", "/api/face.jpg"),
    "knowledge": ("/api/documents", "/api/answers", "/api/places", "/api/unanswered"),
    "document": ("/api/document?name=guide.md",),
    "live": ("/api/status", "/api/look", "/api/trace"),
    "people": ("/api/people", "/api/settings", "/api/notice"),
    "people, searched": ("/api/people?search=visitor+99",),
    "people, last page": ("/api/people?offset={last_page}",),
    "health": ("/api/health", "/api/usage?days=365", "/api/settings", "/api/clock", "/api/backups"),
    "metrics": ("/api/metrics",),
}
LOADS = 20
BODY_BYTES, VOICEPRINT = 2_000, (2, 256)  # about those of a regular visitor
DAYS = 300
GROUPING_S, SETTLING_S, SILENCE_S = 300.0, 5.0, 60.0


def measure_console(
    visitors: int = 10_000, views: int = 5, seconds: float = 60
) -> Iterator[dict[str, Any]]:
    now = example.venue_time(example.VENUE)
    with example.scratch_data() as data:
        _fill(data, visitors, now)
        with whole_run(data, now) as run:
            time.sleep(SETTLING_S)
            for page, paths in PAGES.items():
                asked = [path.format(last_page=max(0, visitors - 50)) for path in paths]
                yield {"page": page} | _timed(run, asked)
            stored = json.loads(run.fetch("/api/people"))["total"]
            for count in (0, views):
                yield {"visitors": stored, "views": count} | _watched(run, count, seconds)


def _fill(data: Path, count: int, now: datetime) -> None:
    """Visitors, most of a year's counts, and the example venues' questions as unanswered."""
    rng = random.Random(0)

    def by(at: datetime, category: str) -> dict[str, str]:
        stamp = at.isoformat(timespec="seconds")
        return {
            "author": "control",
            "written_at": stamp,
            "category": category,
            "scope": "long_term",
        }

    def people(db: Tables) -> None:
        for number in range(count):
            key, name = rng.randbytes(8).hex(), f"Visitor {number}"
            seen = now - timedelta(days=rng.uniform(0, DAYS))
            body = json.dumps({"filler": rng.randbytes(BODY_BYTES // 2).hex()})
            visitor = Visitor(key, name, wording(True, 365), seen, seen, body)
            visitors.put(db, visitor, by(seen, "visitors"))
            voice = Voiceprint(np.full(VOICEPRINT, rng.random(), np.float32), 10.0)
            enrolments.put(db, Enrolment(key, name, 365, voice, False), "", by(seen, "enrolments"))

    def use(db: Tables) -> None:
        for back in range(DAYS):
            counts = {"visits": 500, "turns": 1500, "answered": 900, "unanswered": 100}
            tallies.add_counts(db, counts, by(now - timedelta(days=back), "counts"))
        for venue in sorted(example.VENUES.iterdir()):
            for question in answers.read_questions(venue):
                tallies.add_question(db, question["ask"], by(now, "unanswered"))

    with closing(Database(data / "visitors.db", visitor_migrations)) as database:
        database.transact(people, write=True)
    with closing(Database(data / "usher.db")) as database:
        database.transact(use, write=True)


def _timed(run: WholeRun, paths: Sequence[str]) -> dict[str, Any]:
    """All of a page's requests, one after another, each on a new connection."""

    def load_ms() -> float:
        began = time.monotonic()
        for path in paths:
            run.fetch(path)
        return round(1000 * (time.monotonic() - began), 1)

    first_ms = load_ms()
    if "/api/unanswered" in paths:
        comes_true(lambda: not json.loads(run.fetch("/api/unanswered"))["grouping"], GROUPING_S)
    later = [load_ms() for _ in range(LOADS)]
    median_ms = round(statistics.median(later), 1)
    return {
        "requests": len(paths),
        "first_ms": first_ms,
        "median_ms": median_ms,
        "worst_ms": max(later),
    }


def _watched(run: WholeRun, views: int, seconds: float) -> dict[str, Any]:
    """While it answers one typed question after another."""
    done, got = threading.Event(), Counter[tuple[str, int]]()
    asks = itertools.cycle(each["ask"] for each in answers.read_questions(example.VENUE))

    def view(path: str, number: int) -> None:
        with _socket(run, path) as socket:
            while not done.is_set():
                is_picture = isinstance(socket.recv(SILENCE_S), bytes)
                got[path, number] += 1
                if is_picture:
                    socket.send("next")

    paths, process = ("/api/face", "/api/live"), psutil.Process(run.process.pid)
    with ThreadPoolExecutor(2 * views + 1) as pool:
        before, began, turns = run.health(), time.monotonic(), 0
        process.cpu_percent()
        viewing = [pool.submit(view, path, number) for path in paths for number in range(views)]
        try:
            while time.monotonic() < began + seconds:
                run.fetch("/api/talk", json.dumps({"text": next(asks)}).encode())
                turns += 1
            after, took_s, busy = run.health(), time.monotonic() - began, process.cpu_percent()
        finally:
            done.set()
        for each in viewing:
            each.result()
    run.fetch("/api/talk/end", b"{}")
    pictures = min((got["/api/face", number] for number in range(views)), default=0)
    return late_frames(before, after) | {
        "turns": turns,
        "slowest_view_fps": round(pictures / took_s, 1),
        "cpu_percent": round(busy),
    }


def _socket(run: WholeRun, path: str) -> ClientConnection:
    headers = {"Authorization": f"Bearer {read_token(run.data)}"}
    return connect(run.address.replace("http", "ws") + path, additional_headers=headers, proxy=None)
