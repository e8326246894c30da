"""What a soak asks, and what its notes come to."""

import itertools
import math
import random
import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from firmware_app.bench.visit import Event
from scripts.bench.gaps import spread

WARM_UP_SHARE = 0.2
YARDSTICK = 30  # questions that are asked in the warm-up, straight after it, and at the end
MEMORY_TURNS = 10  # a reply's buffers come and go, so memory is a median over this many


@dataclass(frozen=True)
class Line:
    text: str
    kind: str


@dataclass(frozen=True)
class Script:
    lines: list[Line]
    warm_up: int
    yardstick: int

    @property
    def early(self) -> range:
        return range(self.warm_up, self.warm_up + self.yardstick)

    @property
    def late(self) -> range:
        return range(len(self.lines) - self.yardstick, len(self.lines))

    def is_timed(self, turn: int) -> bool:
        return turn in self.early or turn in self.late


@dataclass(frozen=True)
class Note:
    """Of one turn. Times are monotonic."""

    began: float
    asked_until: float
    memory_mb: float


def script_of(turns: int, venue: Sequence[str], chat: Sequence[str], rest: Sequence[str]) -> Script:
    """Apart from the yardstick nothing is said twice while there is more to say, so that a cache
    which grows with each new question cannot hide."""
    rng, warm_up = random.Random(0), math.ceil(turns * WARM_UP_SHARE)
    count = min(YARDSTICK, warm_up, len(venue))
    yardstick = [Line(text, "small_talk") for text in rng.sample(chat, count // 3)]
    yardstick += [Line(text, "venue") for text in rng.sample(venue, count - count // 3)]
    rng.shuffle(yardstick)
    unused = sorted({*venue, *chat, *rest} - {line.text for line in yardstick})
    others = (Line(text, "other") for text in itertools.cycle(rng.sample(unused, len(unused))))
    lines = [*yardstick, *itertools.islice(others, warm_up - count), *yardstick]
    lines += [*itertools.islice(others, turns - len(lines) - count), *yardstick]
    return Script(lines, warm_up, count)


def reply_to(began: float, until: float, events: Sequence[Event]) -> tuple[Event, ...]:
    """Its `speaking` and then its `said`, as far as they have come. A greeting is no reply."""
    heard, reply = False, list[Event]()
    for event in sorted((e for e in events if e["t"] >= began), key=lambda e: e["t"]):
        if event["event"] == "heard" and event["addressed"] and event["t"] < until:
            heard, reply = True, []
        elif event["event"] == "speaking" and heard and not reply and event["t"] < until:
            reply = [event]
        elif event["event"] == "said" and len(reply) == 1:
            heard, reply = (False, []) if event["initiated"] else (heard, [*reply, event])
    return tuple(reply)


def figures(script: Script, notes: Sequence[Note], events: Sequence[Event]) -> dict[str, Any]:
    gaps_ms = {}
    ends = [*(note.began for note in notes[1:]), math.inf]
    for turn, (note, until) in enumerate(zip(notes, ends, strict=True)):
        if len(reply := reply_to(note.began, until, events)) == 2:
            gaps_ms[turn] = 1000 * (reply[0]["t"] - note.asked_until)
    warm = [note.memory_mb for note in notes[script.warm_up :]]
    count = min(MEMORY_TURNS, script.yardstick)
    first_mb, last_mb = statistics.median(warm[:count]), statistics.median(warm[-count:])
    return {
        "asked": len(notes),
        "answered": len(gaps_ms),
        "unanswered": {
            turn: script.lines[turn].text for turn in range(len(notes)) if turn not in gaps_ms
        },
        "warm_up_turns": script.warm_up,
        "warm_up_minutes": round((notes[script.warm_up].began - notes[0].began) / 60, 1),
        "memory_mb": {
            "warm": round(first_mb),
            "at_end": round(last_mb),
            "most": round(max(warm)),
        },
        "memory_growth_percent": round(100 * (last_mb / first_mb - 1), 2),
        "gap": spread([gap for gap in gaps_ms.values() if gap > 0]),
        "drift": {kind: _drift(script, gaps_ms, kind) for kind in ("all", "venue", "small_talk")},
    }


def _drift(script: Script, gaps_ms: Mapping[int, float], kind: str) -> dict[str, Any]:
    """Each question's late gap over its early one. A reply that cut in has no gap."""
    pairs = [
        (gaps_ms[early], gaps_ms[late])
        for early, late in zip(script.early, script.late, strict=True)
        if kind in ("all", script.lines[early].kind)
        and min(gaps_ms.get(early, 0), gaps_ms.get(late, 0)) > 0
    ]
    if not pairs:
        return {"pairs": 0}
    return {
        "pairs": len(pairs),
        "early_ms": round(statistics.median(early for early, _ in pairs)),
        "late_ms": round(statistics.median(late for _, late in pairs)),
        "median_ratio": round(statistics.median(late / early for early, late in pairs), 2),
    }
