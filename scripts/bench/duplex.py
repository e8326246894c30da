"""Replays visits with the loudspeaker's echo as loud as the visitor, in real time."""

import itertools
import math
import random
import statistics
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from firmware_app.admin import demo
from firmware_app.admin.demo import Visitors
from firmware_app.admin.knowledge import open_library
from firmware_app.bench.visit import Event, replayed
from firmware_app.contracts.speech import AUDIBLE
from firmware_app.devices.replayed.scene import ROOM_RATE
from scripts.bench.samples import utterances

MONOLOGUE_WORDS = 40
MONOLOGUE_S = 12.0  # at the least
OWN_SPEECH_S = 600
INTERRUPTIONS = 20
TRIAL_S = 9.0


def own_speech(room: Path) -> dict[str, Any]:
    """It talks for ten minutes, and nobody else does."""
    with demo.scratch_data() as data:
        asks = itertools.islice(_monologues(data), math.ceil(OWN_SPEECH_S / MONOLOGUE_S))
        cues = [{"after_reply" if n else "at": 0.8, "type": ask} for n, ask in enumerate(asks)]
        events = _replayed(cues, 2 * OWN_SPEECH_S, room, data)
    said = _named(events, "said")
    spans = zip(_named(events, "speaking"), said, strict=True)
    return {
        "speech_s": round(sum(end["t"] - start["t"] for start, end in spans)),
        "self_interruptions": sum(event["interrupted"] for event in said),
        "self_replies": len(_named(events, "heard")) - len(_named(events, "cue")),
        "times_lowered": sum(event.get("goal") == "GiveWay" for event in events) // 2,
    }


def interruptions(room: Path, visitors: Visitors) -> dict[str, Any]:
    """A visitor cuts in one to three seconds into each reply."""
    rng = random.Random(0)
    cues: list[dict[str, Any]] = []
    with demo.scratch_data() as data:
        # It would learn to be brief, and its replies would be over before the visitor cut in.
        (data / "settings.toml").write_text("social.strategies.on = false\n")
        lines = utterances()[-INTERRUPTIONS:]
        recordings = demo.record(lines, data, visitors)
        for number, (ask, path) in enumerate(zip(_monologues(data), recordings, strict=False)):
            cues.append({"at": 1 + number * TRIAL_S, "type": ask})
            cues.append({"into_reply": rng.uniform(1, 3), "audio": str(path)})
        events = _replayed(cues, 1 + len(lines) * TRIAL_S, room, data)
        delays_ms = []
        for cue in (cue for cue in _named(events, "cue") if "audio" in cue):
            audible = np.abs(soundfile.read(cue["audio"])[0]) > AUDIBLE
            began = cue["t"] + audible.argmax() / ROOM_RATE
            end = next(event for event in _named(events, "said") if event["t"] > cue["t"])
            next_trial = 1 + math.ceil((cue["t"] - 1) / TRIAL_S) * TRIAL_S
            if end["interrupted"] and end["t"] < next_trial - 0.1:
                delays_ms.append(1000 * (end["t"] - began))
    median_ms = round(statistics.median(delays_ms)) if delays_ms else None
    return {"tried": len(lines), "honoured": len(delays_ms), "median_ms": median_ms}


def _replayed(
    cues: Sequence[dict[str, Any]], seconds: float, room: Path, data: Path
) -> list[Event]:
    echo = {"gain": 1.0, "delay_ms": 60, "room": str(room.absolute())}
    return replayed({"seconds": seconds, "echo": echo, "cues": cues}, data).events


def _named(events: Sequence[Event], name: str) -> list[Event]:
    return [event for event in events if event["event"] == name]


def _monologues(data: Path) -> Iterator[str]:
    """Gives the venue long typed answers, and returns their questions."""
    with open_library(data) as library:
        texts = (p.text for d in library.documents() for p in library.passages(d.name))
        words = " ".join(texts).split()
        asks = [f"What is on page {number}?" for number in range(len(words) // MONOLOGUE_WORDS)]
        for number, ask in enumerate(asks):
            answer = words[number * MONOLOGUE_WORDS :][:MONOLOGUE_WORDS]
            library.answer(ask, " ".join(answer).rstrip(".,") + ".")
    return itertools.cycle(asks)
