"""The example venue and visit that ship with Usher, for the demo and the benchmarks."""

import itertools
import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any

import soundfile

from firmware_app import bundled
from firmware_app.admin.knowledge import DateOrder, open_library
from firmware_app.bench.voices import Visitors
from firmware_app.contracts.errors import UsherError
from firmware_app.devices.replayed.scene import ROOM_RATE
from firmware_app.runtime.clock import SystemClock

VENUES = bundled.CONFIG / "venues"
VENUE = VENUES / "garden"
CAPABILITIES = (
    *("personality", "mood", "drives", "narrative", "goals"),
    *("mental_model", "profile", "strategies", "initiative"),
)
MONOLOGUE_WORDS = 40
_NOT_DOCUMENTS = {"questions.jsonl", "questions.txt", "now.txt", "dates.txt"}


def venue_time(venue: Path) -> datetime:
    try:
        return datetime.fromisoformat((venue / "now.txt").read_text().strip())
    except (FileNotFoundError, ValueError):
        raise UsherError(f"{venue} has no now.txt with a time in it. Give --now.") from None


def documents_of(venue: Path) -> list[Path]:
    return sorted(path for path in venue.iterdir() if path.name not in _NOT_DOCUMENTS)


def date_order(venue: Path) -> DateOrder:
    """As `usher knowledge add --dates`, if the venue has a dates.txt."""
    if not (path := venue / "dates.txt").exists():
        return None
    return "mdy" if "mdy" in path.read_text() else "dmy"


def lines(name: str) -> list[str]:
    return (bundled.CONFIG / "bench" / name).read_text("utf-8").splitlines()


def switched_off(capabilities: Sequence[str]) -> str:
    """As lines of settings.toml."""
    return "".join(f"social.{name}.on = false\n" for name in capabilities)


@contextmanager
def scratch_data(venue: Path = VENUE, now: datetime | None = None) -> Iterator[Path]:
    """A data folder that knows the venue, has the default settings, and is deleted afterwards."""
    with tempfile.TemporaryDirectory(prefix="usher-") as name:
        data = Path(name)
        with open_library(data, SystemClock(now or venue_time(venue))) as library:
            library.add(documents_of(venue), date_order=date_order(venue))
        yield data


def record(texts: Sequence[str], data: Path, visitors: Visitors) -> list[Path]:
    """Have a synthetic visitor say each line into a file in the data folder."""
    paths = [data / f"line-{number:03}.wav" for number in range(len(texts))]
    for path, line in zip(paths, texts, strict=True):
        soundfile.write(path, visitors.say(line, ROOM_RATE), ROOM_RATE)
    return paths


def one_after_another(questions: Sequence[Path]) -> dict[str, Any]:
    """A scene in which each question comes a second after the reply to the one before."""
    cues = [
        {"after_reply" if number else "at": 1.0, "audio": str(path.absolute())}
        for number, path in enumerate(questions)
    ]
    return {"seconds": 25 * len(cues), "cues": cues}


def write_scene(scene: dict[str, Any], data: Path) -> Path:
    (data / "scene.json").write_text(json.dumps(scene))
    return data / "scene.json"


def monologues(data: Path) -> "itertools.cycle[str]":
    """Gives the venue long typed answers, and returns their questions."""
    with open_library(data) as library:
        texts = (p.text for d in library.documents() for p in library.passages(d.name))
        words = " ".join(texts).split()
        asks = [f"What is on page {number}?" for number in range(len(words) // MONOLOGUE_WORDS)]
        for number, ask in enumerate(asks):
            answer = words[number * MONOLOGUE_WORDS :][:MONOLOGUE_WORDS]
            library.answer(ask, " ".join(answer).rstrip(".,") + ".")
    return itertools.cycle(asks)
