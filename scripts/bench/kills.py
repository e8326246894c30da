"""Kills a process that is changing the data, again and again, and checks what is left."""

import itertools
import multiprocessing
import random
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from firmware_app.admin.backups import archive, recovery, restoring, stored
from firmware_app.contracts.errors import UsherError
from firmware_app.modules.storage import erasures
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.troubles import TroubleList
from scripts.bench import kills_work
from scripts.bench.kills_work import State, changes, found_in, work

MAX_CHANGES, THEN_WITHIN_S = 30, 0.05


def kills(count: int = 200, seed: int = 0) -> Iterator[dict[str, Any]]:
    rng, state, acknowledged = random.Random(seed), State(), 0
    during: Counter[str] = Counter()
    faults = dict.fromkeys(("lost_or_half_made", "damaged", "bad_backups"), 0)
    with tempfile.TemporaryDirectory(prefix="usher-") as name:
        (data := Path(name) / "data").mkdir()
        for _ in range(count):
            done = _kill_one(data, state, plan := rng.getrandbits(32), rng)
            *made, under_way = itertools.islice(changes(state, plan), max(0, done) + 1)
            during[under_way.kind if done >= 0 else "start"] += 1
            acknowledged += len(made)
            recovery.check_at_start(data, SystemClock(), troubles := TroubleList())
            allowed, state = (made[-1].after if made else state, under_way.after), found_in(data)
            faults["lost_or_half_made"] += state not in allowed
            faults["damaged"] += bool(troubles.current)  # or mending would hide it
            faults["bad_backups"] += not all(
                _is_good(each.path, data) for each in stored.kept(data)
            )
    yield {"kills": count, "acknowledged": acknowledged, **faults, "during": dict(during)}


def _kill_one(data: Path, state: State, plan: int, rng: random.Random) -> int:
    """Gives how many changes were acknowledged, or -1 if it had not finished starting."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([kills_work.__name__])
    ours, theirs = context.Pipe(duplex=False)
    child, heard = context.Process(target=work, args=(data, state, plan, theirs)), 0
    child.start()
    theirs.close()
    with ours:
        try:
            # Counting first spreads the kills over the same work on a slow machine as on a fast.
            for _ in range(1 + rng.randrange(MAX_CHANGES)):
                heard += len(ours.recv_bytes())
            time.sleep(THEN_WITHIN_S * rng.random() ** 2)
        except EOFError:
            pass
        finally:
            child.kill()
            child.join()
        with suppress(EOFError):
            while True:
                heard += len(ours.recv_bytes())
    if child.exitcode != -9:
        raise UsherError("The process to be killed failed by itself. Its error is above.")
    return heard - 2


def _is_good(file: Path, data: Path) -> bool:
    """It can be restored, and holds nobody who has been erased."""
    try:
        restoring.verify(file)
    except UsherError:
        return False
    with archive.opened(file) as backup:
        return set(erasures.listed(data)).isdisjoint(tag for tag, _ in backup.people())
