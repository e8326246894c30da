"""Says where each gap went, from the times that `usher run --timings` wrote."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from scripts.bench.stopwatch import Turn

STAGES = ("pause", "recognition", "answer", "synthesis", "patience", "playing")


def read_events(timings: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in timings.read_text().splitlines()]


def breakdowns(turns: Sequence[Turn], timings: Path) -> list[dict[str, Any]]:
    """For each turn, milliseconds by stage, or nothing if it was not answered in its turn."""
    events = read_events(timings)
    goals = {event["id"]: event["goal"] for event in events if event["event"] == "directive"}
    for event in events:
        if event["event"] == "status" and goals[event["id"]] == "Understand":
            event["event"] = "understood"
    return [_breakdown(turn, events) for turn in turns]


def _breakdown(turn: Turn, events: Sequence[dict[str, Any]]) -> dict[str, Any]:
    if turn.replied_at is None or turn.replied_at < turn.asked_until:
        return {}
    later = [each for each in events if each["t"] > turn.asked_until]
    opening = next((each for each in later if each["event"] in ("filler", "speaking")), None)
    replied_at = turn.replied_at
    if has_filler := bool(opening and opening["event"] == "filler"):  # which is not the reply
        replied_at = next((e["t"] for e in later if e["event"] == "speaking"), replied_at)
    last: dict[str, dict[str, Any]] = {}
    for event in events:
        if event["t"] <= replied_at:
            if event["event"] == "paused":  # what came before belongs to a guess that was dropped
                last = {}
            last[event["event"]] = event
    if not {"paused", "understood", "first_clause", "voiced", "heard"} <= last.keys():
        return {}
    marks = [last[name]["t"] for name in ("paused", "understood", "first_clause", "voiced")]
    marks = [turn.asked_until, *marks, max(marks[-1], last["heard"]["t"]), replied_at]
    spans = zip(STAGES, marks, marks[1:], strict=False)
    return {stage: 1000 * (end - start) for stage, start, end in spans} | {
        "gap": 1000 * (replied_at - turn.asked_until),
        "filler": has_filler,
        "source": "model" if "written" in last else "doubted" if "judged" in last else "sure",
        "cached": last["voiced"]["cached"],
        "tokens_read": last.get("written", {}).get("tokens_read", 0),
    }
