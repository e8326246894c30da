"""What control and MCP add to a turn, and how soon a pause silences it."""

import asyncio
import os
import statistics
import subprocess
import time
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from firmware_app.admin.client import request
from firmware_app.bench import example, visit
from firmware_app.contracts import goals
from firmware_app.contracts.control import Goal, Module
from firmware_app.contracts.speech import AUDIBLE
from firmware_app.devices.replayed.scene import ROOM_RATE, read_sound
from firmware_app.modules.control.dispatch import Dispatcher
from firmware_app.runtime.clock import SystemClock

PAUSES = 12
LONG_LINE = "All along our winding lane are many low yellow walls and narrow little windows " * 3


def overhead(questions: Sequence[Path], data: Path, now: datetime) -> dict[str, Any]:
    """From the traces of spoken turns. MCP's share is each call's time outside its tool."""
    visit.replayed(example.one_after_another(questions), data, now)
    search = {"last": 1000}
    turns = [each for each in request(data, "trace", search) if each["cause"] == "speech"]
    each_ms = asyncio.run(_dispatch_ms())
    before, whole = [], []
    for turn in turns:
        first_ms = turn["timings"].get("first_clause_ms", 0)
        early = [step for step in turn["steps"] if 0 <= step["at_ms"] < first_ms]
        before.append(_cost_ms(early, each_ms) + _between_directives_ms(early))
        whole.append(_cost_ms(turn["steps"], each_ms) + _between_directives_ms(early))
    return {
        "turns": len(turns),
        "each_directive_ms": round(each_ms, 3),
        "before_first_clause_ms": _spread(before),
        "whole_turn_ms": _spread(whole),
    }


def pausing(data: Path, now: datetime) -> dict[str, Any]:
    """From the command reaching it to its last sound; and how long `usher control` itself takes."""
    cues: list[dict[str, Any]] = []
    for number in range(PAUSES):
        cues += [
            {"at": 3.0 + 4 * number, "control": {"command": "say", "text": LONG_LINE}},
            {"at": 5.0 + 4.03 * number, "control": {"command": "pause"}},
            {"at": 6.5 + 4 * number, "control": {"command": "resume"}},
        ]

    def commands() -> dict[str, object]:
        times_ms = []
        for _ in range(PAUSES):
            began, env = time.monotonic(), os.environ | {"USHER_DATA": str(data)}
            command = [*visit.USHER, "control", "attend"]  # it changes nothing here
            subprocess.run(command, env=env, capture_output=True, check=False)
            times_ms.append(1000 * (time.monotonic() - began))
        return {"command_line_ms": _spread(times_ms)}

    cues.append({"at": 4 * PAUSES + 3.0, "control": {"command": "say", "text": "Goodbye."}})
    run = visit.replayed({"seconds": 4 * PAUSES + 6, "cues": cues}, data, now, commands)
    sounding = np.flatnonzero(np.abs(read_sound(run.out / "speaker.wav")) > AUDIBLE) / ROOM_RATE
    paused = [cue["at"] for cue in cues if cue["control"]["command"] == "pause"]
    delays_ms = [max(0, 1000 * (sounding[sounding < at + 1].max() - at)) for at in paused]
    return {"pauses": PAUSES, "silent_after_ms": _spread(delays_ms), **run.extra}


class _Idle:
    async def pursue(self, goal: Goal[Any]) -> None:
        pass


async def _dispatch_ms(count: int = 2000) -> float:
    dispatcher = Dispatcher({Module.ALIGNMENT: _Idle()}, SystemClock(), lambda event, at, **_: None)
    began = time.perf_counter()
    for _ in range(count):
        await dispatcher.direct(goals.ResetState())
    return 1000 * (time.perf_counter() - began) / count


def _cost_ms(steps: Sequence[dict[str, Any]], each_ms: float) -> float:
    calls: float = sum(step["ms"] - step["working_ms"] for step in steps if step["step"] == "mcp")
    return calls + each_ms * sum(step["step"] == "directive" for step in steps)


def _between_directives_ms(steps: Sequence[dict[str, Any]]) -> float:
    """Up to the answer's, the time in which no module was at work on the turn."""
    idle_ms = reached_ms = 0.0
    for step in steps:
        if step.get("goal") in ("Understand", "OpenDialogue", "Answer"):
            idle_ms += max(0, step["at_ms"] - reached_ms)
            reached_ms = step["at_ms"] + step.get("ms", 0)
    return idle_ms


def _spread(values: Sequence[float]) -> dict[str, float]:
    return {"median": round(statistics.median(values), 1), "worst": round(float(max(values)), 1)}
