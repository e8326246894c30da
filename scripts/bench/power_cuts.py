"""Cuts an emulated machine's power while it answers visitors, and checks what its disk kept.

The modules and their storage run inside it. The text models, which would take minutes there,
answer from outside.
"""

import random
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from multiprocessing.connection import Connection
from operator import attrgetter
from pathlib import Path
from typing import Any

from firmware_app.admin import demo
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.knowledge import TextModels
from scripts.bench import power_cuts_work
from scripts.bench.cached_models import with_memory
from scripts.bench.emulated_machine import Machine
from scripts.bench.power_cuts_work import Found, Told

MAY_LOSE_S = 60.0
CUT_WITHIN_S = 6.0  # of the first moment at which a reply is that old
SILENT_S = 600.0


def power_cuts(models: TextModels, cuts: int = 20, seed: int = 0) -> Iterator[dict[str, Any]]:
    rng, models, told = random.Random(seed), with_memory(models), list[Told]()
    counts: Counter[str] = Counter()
    oldest_lost_s = 0.0
    with demo.scratch_data() as data, tempfile.TemporaryDirectory(prefix="usher-") as folder:
        machine = Machine(Path(folder), power_cuts_work.__name__, data)
        for boot in range(cuts + 1):
            with machine.powered() as line:
                try:
                    line.send(boot)
                    line.send(
                        {"embedder": models.embedder.name, "retriever": models.retriever.name}
                    )
                    found = _next_report(line, models)
                    counts.update(_compared(told, found))
                    oldest_lost_s = max([oldest_lost_s, *_ages_of_lost(told, found)])
                    told = _until_the_cut(line, models, rng) if boot < cuts else []
                    print(f"Boot {boot + 1} of {cuts + 1}: {dict(counts)}", file=sys.stderr)
                except (EOFError, OSError) as error:
                    said = machine.log.read_text(errors="replace")[-3000:]
                    raise UsherError(f"The machine failed by itself. It said: {said}") from error
    yield {"cuts": cuts, **counts, "oldest_lost_reply_s": round(oldest_lost_s)}


def _next_report(line: Connection, models: TextModels, until: float | None = None) -> Any:
    """Meanwhile it answers the calls of the models."""
    while line.poll(SILENT_S if until is None else max(0.0, until - time.monotonic())):
        if isinstance(message := line.recv(), Found | Told):
            return message
        name, arguments = message
        line.send(attrgetter(name)(models)(*arguments))
    raise TimeoutError


def _until_the_cut(line: Connection, models: TextModels, rng: random.Random) -> list[Told]:
    told = [_next_report(line, models)]
    while told[-1].at < told[0].at + MAY_LOSE_S:
        told.append(_next_report(line, models))
    until = time.monotonic() + rng.uniform(0, CUT_WITHIN_S)
    with suppress(TimeoutError):
        while time.monotonic() < until:
            told.append(_next_report(line, models, until))
    return told


def _ages_of_lost(told: list[Told], found: Found) -> list[float]:
    kept = Counter(found.replies)
    lost = []
    for each in told:
        if each.reply:
            kept[each.reply] -= 1
            lost += [told[-1].at - each.at] * (kept[each.reply] < 0)
    return lost


def _compared(told: list[Told], found: Found) -> dict[str, int]:
    alerts = {number for each in told for number in each.alerts}
    return {
        "damaged": bool(found.damage),
        "replies": sum(bool(each.reply) for each in told),
        "replies_lost": len(ages := _ages_of_lost(told, found)),
        "of_which_over_a_minute_old": sum(age_s > MAY_LOSE_S for age_s in ages),
        "alerts": len(alerts),
        "alerts_lost": len(alerts - found.alerts),
    }
