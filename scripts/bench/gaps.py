"""Times Usher and Pipecat from outside, one after the other, on the same recorded questions."""

import logging
import shutil
import statistics
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from firmware_app.app.data_folder import cache_of
from firmware_app.bench.visit import USHER
from firmware_app.contracts.control import Reason
from scripts.bench import breakdown
from scripts.bench.peer import launch
from scripts.bench.processes import child
from scripts.bench.stopwatch import Turn, time_program

log = logging.getLogger(__name__)

Row = dict[str, Any]

BUSY_PROCESSES = 2
LONGEST_SILENCE_S = 3.0  # or the next question would follow a filler, before the reply
TIMINGS = "timings.jsonl"


def measure_gaps(
    kind_of: Mapping[Path, str],
    venue: Path,
    data: Path,
    now: datetime,
    profiles: Sequence[str],
) -> Iterator[tuple[str, Row]]:
    """Pipecat's figures, if it is installed, and then those of each of Usher's profiles."""
    peer = None
    if command := launch.peer_command(venue):
        environment = {"USHER_DATA": str(data), "USHER_PROFILE": "lite"}
        stolen = stolen_since()
        turns = time_program(command, environment, launch.READY_LINE, list(kind_of))
        yield "pipecat", (peer := _summary([_row(turn, kind_of) for turn in turns]) | stolen())
    else:
        log.warning("Pipecat is not installed, so only Usher is timed. See scripts/setup-peer.")
    for profile in profiles:
        stolen = stolen_since()
        rows = time_usher(kind_of, data, now, profile)
        summary = _summary(rows) | _stages(rows) | stolen()
        if peer and peer["all"]["count"]:
            summary["share_of_pipecat"] = {
                f"{kind}_{figure}": round(summary[kind][figure] / peer["all"][figure], 2)
                for kind in ("all", *dict.fromkeys(kind_of.values()), "written_by_the_model")
                for figure in ("median_ms", "p95_ms")
                if summary[kind]["count"]
            }
        yield profile, summary


def measure_contended(kind_of: Mapping[Path, str], data: Path, now: datetime, profile: str) -> Row:
    """Beside processes that never rest, and with the loudspeaker's echo as loud as the visitor."""
    with ExitStack() as stack:
        for _ in range(BUSY_PROCESSES):
            stack.enter_context(child([sys.executable, "-c", "while True: pass"], {}))
        rows = time_usher(kind_of, data, now, profile, echo=True, quiet_s=LONGEST_SILENCE_S)
    events = breakdown.read_events(data / TIMINGS)
    replies = [each for each in events if each["event"] == "said"]
    # Only the visitor's own questions may cut a reply short, and they wait for its end.
    asking = [(row["asked_until"] - row["asked_for_s"], row["asked_until"] + 1) for row in rows]
    cut = [each["t"] for each in replies if each["interrupted"]]
    return {
        **_summary(rows),
        **_stages(rows),
        "minutes": round((events[-1]["t"] - events[0]["t"]) / 60, 1),
        "self_interruptions": sum(not any(a < t < b for a, b in asking) for t in cut),
        "missed_deadlines": sum(each.get("reason") == Reason.DEADLINE_EXCEEDED for each in events),
    }


def time_usher(
    kind_of: Mapping[Path, str], data: Path, now: datetime, profile: str, **how: Any
) -> list[Row]:
    """Each run begins with nothing in Usher's caches, as the first after an installation does."""
    shutil.rmtree(cache_of(data), ignore_errors=True)
    timings = data / TIMINGS
    command = [*USHER, "run", "--no-display", "--now", now.isoformat(), "--timings", str(timings)]
    environment = {"USHER_DATA": str(data), "USHER_PROFILE": profile}
    turns = time_program(command, environment, "Usher is ready", list(kind_of), **how)
    parts = breakdown.breakdowns(turns, timings)
    return [_row(turn, kind_of) | part for turn, part in zip(turns, parts, strict=True)]


def stolen_since() -> Callable[[], Row]:
    """The share of the processors' time that a virtual machine's host kept. It spoils timings."""

    def ticks() -> list[int]:
        return [int(field) for field in Path("/proc/stat").read_text().split()[1:9]]

    def figure() -> Row:
        spent = np.subtract(ticks(), before)
        return {"stolen_percent": round(100 * spent[-1] / spent.sum(), 1)}

    before = ticks()
    return figure


def spread(values_ms: Sequence[float]) -> Row:
    if not values_ms:
        return {"count": 0}
    median, p95 = np.percentile(values_ms, [50, 95])
    return {"count": len(values_ms), "median_ms": round(median), "p95_ms": round(p95)}


def _row(turn: Turn, kind_of: Mapping[Path, str]) -> Row:
    return {
        "kind": kind_of[turn.question],
        "gap": turn.gap_ms,
        "stall": turn.longest_pause_ms,
        "asked_until": turn.asked_until,
        "asked_for_s": soundfile.info(turn.question).duration,
    }


def _summary(rows: Sequence[Row]) -> Row:
    timely = [row for row in rows if row["gap"] is not None and row["gap"] >= 0]
    summary: Row = {"asked": len(rows), "unanswered_or_cut_in": len(rows) - len(timely)}
    summary["all"] = spread([row["gap"] for row in timely])
    for kind in dict.fromkeys(row["kind"] for row in rows):
        summary[kind] = spread([row["gap"] for row in timely if row["kind"] == kind])
    return summary | {"longest_stall_ms": round(max(row["stall"] for row in rows))}


def _stages(rows: Sequence[Row]) -> Row:
    known = [row for row in rows if "cached" in row]
    return {
        "gaps_ms": [row["gap"] and round(row["gap"]) for row in rows],
        "fillers": sum(row["filler"] for row in known),
        "written_by_the_model": spread([row["gap"] for row in known if row["source"] == "model"]),
        **{
            f"venue_{source}": spread(
                [row["gap"] for row in known if (row["kind"], row["source"]) == ("venue", source)]
            )
            for source in ("sure", "doubted")
        },
        "cached_speech": spread([row["gap"] for row in known if row["cached"]]),
        "fresh_speech": spread([row["gap"] for row in known if not row["cached"]]),
        "medians_by_stage": {
            kind: {
                name: round(statistics.median(row[name] for row in known if row["kind"] == kind))
                for name in (*breakdown.STAGES, "tokens_read")
            }
            for kind in dict.fromkeys(row["kind"] for row in known)
        },
    }
