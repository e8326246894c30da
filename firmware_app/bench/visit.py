"""Replays a visit in a process of its own, and measures it from the files that it leaves."""

import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from firmware_app.admin.demo import one_after_another, write_scene
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.face import FPS
from firmware_app.contracts.speech import AUDIBLE, Samples
from firmware_app.devices.replayed.scene import ROOM_RATE, read_sound

USHER = [sys.executable, "-m", "firmware_app"]


Event: TypeAlias = dict[str, Any]


@dataclass(frozen=True)
class Run:
    out: Path
    ready_s: float

    @property
    def events(self) -> list[Event]:
        return _lines(self.out / "events.jsonl")

    @property
    def frames(self) -> list[Event]:
        return _lines(self.out / "frames.jsonl")

    @property
    def summary(self) -> dict[str, Any]:
        summary: dict[str, Any] = json.loads((self.out / "summary.json").read_text())
        late = round(100 * summary["late_frames"] / summary["frames"], 2)
        return {"late_frames_percent": late, **summary}

    def gaps_ms(self) -> list[int]:
        """From the visitor's last sound to the first sound of each reply to speech."""
        asking, replying = (
            np.flatnonzero(_levels(read_sound(self.out / name)) > AUDIBLE)
            for name in ("visitor.wav", "speaker.wav")
        )
        gaps, was_spoken = [], False
        for event in self.events:
            if event["event"] == "cue":
                was_spoken = "audio" in event
            elif event["event"] == "speaking" and was_spoken:
                start, was_spoken = int(event["t"] * 100), False
                gap = replying[replying >= start][0] - asking[asking <= start][-1] - 1
                gaps.append(int(gap) * 10)
        return gaps


def replayed(scene: dict[str, Any], data: Path, now: datetime | None = None) -> Run:
    out = data / "replayed"
    command = [*USHER, "replay", str(write_scene(scene, data)), "--out", str(out)]
    command += ["--until-answered", *(["--now", now.isoformat()] if now else [])]
    began = time.monotonic()
    environment = os.environ | {"USHER_DATA": str(data)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE) as process:
        assert process.stdout
        process.stdout.readline()  # it says that it is ready
        ready_s = time.monotonic() - began
    if process.returncode:
        raise UsherError("The replayed visit failed, for the reason above.")
    return Run(out, ready_s)


def measure_visit(questions: Sequence[Path], data: Path, now: datetime) -> dict[str, object]:
    run = replayed(one_after_another(questions), data, now)
    gaps_ms = run.gaps_ms()
    lag_ms = lip_lag_ms(run.frames, read_sound(run.out / "speaker.wav"))
    return {
        "ready_s": round(run.ready_s, 1),
        "asked": len(questions),
        "answered": len(gaps_ms),
        "median_gap_ms": round(statistics.median(gaps_ms)) if gaps_ms else None,
        "worst_gap_ms": max(gaps_ms, default=None),
        "lips_behind_sound_ms": lag_ms,
        **run.summary,
    }


def _lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def _levels(samples: Samples) -> Samples:
    """The RMS of every 10 ms."""
    block = ROOM_RATE // 100
    blocks = samples[: len(samples) // block * block].reshape(-1, block)
    levels: Samples = np.sqrt(np.square(blocks).mean(axis=1))
    return levels


def lip_lag_ms(frames: list[dict[str, Any]], speaker: Samples) -> int:
    """The shift at which the drawn jaw best follows the played loudness. Positive is lips late."""
    levels = _levels(speaker)
    times = (np.arange(len(levels)) + 0.5) / 100
    # A frame is seen from when it is finished until the next one is.
    seen_at = [frame["t"] + 0.5 / FPS for frame in frames]
    jaw = [frame["jaw_open"] for frame in frames]

    def agreement(lag_ms: int) -> float:
        return float(np.interp(times + lag_ms / 1000, seen_at, jaw) @ (levels - levels.mean()))

    return max(range(-200, 201, 2), key=agreement)
