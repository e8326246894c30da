"""Scores the answers to a venue's questions: its documents, with questions.jsonl beside them.

A question is one JSON line: `ask`; optional `before` (earlier turns of the same visitor); then
either `decline: true`, or `any_of` and optional `none_of`: text that the reply must and must not
hold, in any letter case.
"""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, TypeAlias, get_args

from firmware_app.admin.demo import scratch_data, venue_time
from firmware_app.app.appliance import Setup
from firmware_app.app.startup import started
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.response import Reply
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.troubles import TroubleList
from firmware_app.settings.loading import load_settings

Verdict: TypeAlias = Literal["right", "missed", "wrong", "rightly_declined", "invented"]
# Takes one new visitor's turns, and gives the last reply, or None if nothing was heard.
Ask: TypeAlias = Callable[[Sequence[str]], Reply | None]
# Starts a kiosk on a data folder, at a time.
Asker: TypeAlias = Callable[[Path, datetime], AbstractContextManager[Ask]]

MAX_WORDS = 50  # reading out a whole page is no answer


def venues_in(folder: Path) -> list[Path]:
    """The folder itself if it is a venue, or else those in it."""
    found = [*folder.glob("questions.jsonl")] or sorted(folder.glob("*/questions.jsonl"))
    if not found:
        raise UsherError(f"{folder} has no questions.jsonl, nor has any folder in it.")
    return [each.parent for each in found]


def read_questions(folder: Path) -> list[dict[str, Any]]:
    lines = (folder / "questions.jsonl").read_text("utf-8").splitlines()
    return [json.loads(line) for line in lines if line.strip()]


def verdict(question: dict[str, Any], text: str, declined: bool) -> Verdict:
    if question.get("decline"):
        return "rightly_declined" if declined else "invented"
    if declined:
        return "missed"
    holds = any(_folded(part) in _folded(text) for part in question["any_of"])
    clean = not any(_folded(part) in _folded(text) for part in question.get("none_of", []))
    return "right" if holds and clean and len(text.split()) <= MAX_WORDS else "wrong"


def _folded(text: str) -> str:
    """Usher writes "4pm" as "4 pm"."""
    return re.sub(r"(?<=\d) (?=[ap]m\b)", "", text.lower())


def score(questions: Sequence[dict[str, Any]], ask: Ask) -> dict[str, Any]:
    """The totals, and under "misses" what went amiss. "offered" is a part of "missed"."""
    counts: Counter[str] = Counter(dict.fromkeys([*get_args(Verdict), "offered"], 0))
    misses = []
    for question in questions:
        reply = ask([*question.get("before", []), question["ask"]])
        text, offers = (reply.text, reply.decision.offers) if reply else ("", ())
        counts[result := verdict(question, text, not reply or reply.decision.declined)] += 1
        if result == "missed":
            chosen = (verdict(question, offer.answer.text, declined=False) for offer in offers)
            counts["offered"] += "right" in chosen
        if not result.startswith("right"):
            misses.append({"verdict": result, "ask": question["ask"], "reply": text})
    unanswerable = counts["rightly_declined"] + counts["invented"]
    sizes = {"answerable": len(questions) - unanswerable, "unanswerable": unanswerable}
    return {**sizes, **counts, "misses": misses}


def score_venues(folder: Path, now: datetime | None, asker: Asker) -> dict[str, Any]:
    """The sums over a venue or a folder of them. Without `now`, each has its own clock."""
    scores = []
    for venue in venues_in(folder):
        time = now or venue_time(venue)
        with scratch_data(venue, time) as data, asker(data, time) as ask:
            scores.append(score(read_questions(venue), ask))
    first, *rest = scores
    return {name: sum((each[name] for each in rest), own) for name, own in first.items()}


@contextmanager
def typist(data: Path, now: datetime) -> Iterator[Ask]:
    settings = load_settings(data)
    with started(Setup(data, settings, SystemClock(now), TroubleList())) as appliance:

        def ask(turns: Sequence[str]) -> Reply:
            replies = [appliance.wait_for(appliance.type(turn)) for turn in turns]
            appliance.wait_for(appliance.end_visit())
            return replies[-1]

        yield ask
