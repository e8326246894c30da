"""The sample venue and a synthetic visitor to it, for `usher demo` and the benchmarks.

A venue's folder holds its documents, and beside them its clock and the questions to measure on.
"""

import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
import soxr

from firmware_app import bundled
from firmware_app.admin.knowledge import DateOrder, open_library
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.speech import Samples, Speech
from firmware_app.devices.replayed.scene import ROOM_RATE
from firmware_app.engines.piper import PiperSpeaker
from firmware_app.runtime.clock import SystemClock

VENUE = bundled.CONFIG / "venues" / "garden"
DEEPER = 0.86  # makes Usher's own voice sound like someone else's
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


@contextmanager
def scratch_data(venue: Path = VENUE, now: datetime | None = None) -> Iterator[Path]:
    """A data folder that knows the venue, has the default settings, and is deleted afterwards."""
    with tempfile.TemporaryDirectory(prefix="usher-") as name:
        data = Path(name)
        with open_library(data, SystemClock(now or venue_time(venue))) as library:
            library.add(documents_of(venue), date_order=date_order(venue))
        yield data


class Visitors:
    """Stands in for visitors by synthesising what they say."""

    def __init__(self, own_voice: Path, others: Sequence[Path] = ()) -> None:
        """They take turns with the other Piper voices, or share a deepened copy of Usher's."""
        self._voices = cycle([PiperSpeaker(path, threads=2) for path in others or [own_voice]])
        self._pitch = 1.0 if others else DEEPER

    def say(self, text: str, rate: int) -> Samples:
        return self._as_visitor(next(self._voices).speak(text, 1 / self._pitch), rate)

    def _as_visitor(self, speech: Speech, rate: int) -> Samples:
        samples: Samples = soxr.resample(speech.samples, speech.rate * self._pitch, rate)
        return samples * np.float32(0.6)


def example_visit() -> list[str]:
    return (bundled.CONFIG / "bench" / "example-visit.txt").read_text("utf-8").splitlines()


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
