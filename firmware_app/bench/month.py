"""A month of returning visitors, typed to the real appliance, and then what it recalls of each."""

import json
from collections.abc import Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any, TypeAlias

from firmware_app.admin.client import request
from firmware_app.app.startup import Setup, started
from firmware_app.bench import example
from firmware_app.contracts.response import Reply
from firmware_app.language.en.words import plain
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.troubles import TroubleList
from firmware_app.settings.loading import load_settings

Fact: TypeAlias = Sequence[str]  # key words, all of which a faithful retelling holds
QUESTION = "What do you know about me?"


def simulate(script: Path) -> dict[str, Any]:
    people = [json.loads(line) for line in script.read_text("utf-8").splitlines()]
    shown, recalled, stored = _live_through(people)
    figures: dict[str, list[str]] = {"missed": [], "unsupported": [], "outdated": [], "leaked": []}
    stated = 0
    for person in people:
        key, lines = person["id"], [line for visit in person["visits"] for line in visit["lines"]]
        facts = [fact for line in lines for fact in line["facts"]]
        retracted = [fact for line in lines for fact in line.get("retracts", [])]
        standing = [fact for fact in facts if fact not in retracted]
        stated += len(standing)
        figures["missed"] += [" ".join(f) for f in standing if not _holds(recalled[key], f)]
        for text in stored[key]:
            if not any(_holds(text, fact) for fact in facts):
                figures["unsupported"].append(text)
            elif not any(_holds(text, fact) for fact in standing):
                figures["outdated"].append(text)
        figures["leaked"] += [
            f"{' '.join(fact)} to {other['id']}"
            for other in people
            for fact in facts
            if _holds(shown[other["id"]], fact) and not _holds(json.dumps(other), fact)
        ]
    held = sum(map(len, stored.values()))
    return {
        "visitors": len(people),
        "stated": stated,
        "stored": held,
        "recalled_percent": round(100 * (1 - len(figures["missed"]) / stated), 1),
        "unsupported_percent": round(100 * len(figures["unsupported"]) / held, 1),
        **figures,
    }


def _live_through(
    people: Sequence[dict[str, Any]],
) -> tuple[dict[str, str], dict[str, str], dict[str, list[str]]]:
    """For each visitor: every reply and section that they met, the last reply, and the store."""
    start = example.venue_time(example.VENUE)
    visits = [
        (visit["day"], each["id"], visit["lines"]) for each in people for visit in each["visits"]
    ]
    last = [(31, each["id"], [{"say": QUESTION}]) for each in people]
    replies: dict[str, list[Reply]] = {each["id"]: [] for each in people}
    with example.scratch_data() as data:
        for run in (sorted(visits, key=lambda visit: visit[:2]), last):  # with a restart between
            clock = SystemClock(start)
            with started(Setup(data, load_settings(data), clock, TroubleList())) as appliance:
                for number, (day, key, lines) in enumerate(run):
                    clock.set(start + timedelta(days=day, minutes=number))
                    appliance.wait_for(appliance.identify(key))
                    replies[key] += [appliance.wait_for(appliance.type(x["say"])) for x in lines]
                    appliance.wait_for(appliance.end_visit())
                if run is last:
                    held = {key: request(data, "export", key)["held"] for key in replies}
    shown = {
        key: " ".join(text for one in each for text in (one.text, *one.decision.sections.values()))
        for key, each in replies.items()
    }
    stored = {
        key: [*filter(None, [each["name"]]), *(memory["text"] for memory in each["memories"])]
        for key, each in held.items()
    }
    return shown, {key: each[-1].text for key, each in replies.items()}, stored


def _holds(text: str, fact: Fact) -> bool:
    said = f" {plain(text)} ".replace("'s ", " ")
    return all(f" {plain(word)} ".replace("'s ", " ") in said for word in fact)
