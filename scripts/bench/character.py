"""Types to `usher chat`, and prints each reply to be read: about itself, and to small talk."""

import json
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import tomlkit

from firmware_app.admin.demo import scratch_data
from firmware_app.bench.inputs import Figures

DATA = Path(__file__).with_name("data")
TURNS_A_VISIT = 4


def personas(venue: Path, now: datetime, file: Path = DATA / "personas.jsonl") -> Figures:
    """A reply agrees if it holds a key phrase. Questions with none must be judged by reading."""
    agreeing = keyed = 0
    with scratch_data(venue, now) as data:
        for persona in map(json.loads, file.read_text("utf-8").splitlines()):
            questions = persona.pop("questions")
            (data / "settings.toml").write_text(tomlkit.dumps({"persona": persona}), "utf-8")
            replies = chat(data, now, [each["ask"] for each in questions])
            for question, reply in zip(questions, replies, strict=True):
                keys = [rf"\b{re.escape(key)}\b" for key in question["any_of"]]
                agrees = any(re.search(key, reply["text"], re.I) for key in keys) if keys else None
                agreeing, keyed = agreeing + bool(agrees), keyed + bool(keys)
                said = {"ask": question["ask"], "reply": reply["text"], "agrees": agrees}
                yield {"name": persona["name"], **said}
    yield {"agreeing": agreeing, "with_key_phrases": keyed}


def small_talk(venue: Path, now: datetime, more: Path | None) -> Figures:
    """For a grader to mark by data/talk-rubric.md."""
    files = filter(None, (DATA / "remarks.txt", more))
    lines = [line for file in files for line in file.read_text("utf-8").splitlines() if line]
    with scratch_data(venue, now) as data:
        for line, reply in zip(lines, chat(data, now, lines), strict=True):
            yield {"say": line, "reply": reply["text"], "alert": reply["alert"]}


def chat(data: Path, now: datetime, lines: Sequence[str]) -> list[dict[str, Any]]:
    visits = (lines[n : n + TURNS_A_VISIT] for n in range(0, len(lines), TURNS_A_VISIT))
    done = subprocess.run(
        [sys.executable, "-m", "firmware_app", "chat", "--json", "--now", f"{now:%Y-%m-%dT%H:%M}"],
        input="\n\n".join("\n".join(visit) for visit in visits),
        env=os.environ | {"USHER_DATA": str(data)},
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    return [json.loads(line) for line in done.stdout.splitlines()]
