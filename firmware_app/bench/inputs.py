"""What the parts of a benchmark measure on, and how their figures are printed."""

import json
import random
import tempfile
from argparse import Namespace
from collections.abc import Callable, Iterator, Mapping
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

from firmware_app import bundled
from firmware_app.admin import demo
from firmware_app.bench import answers, hearing
from firmware_app.engines.preparation.locate import locate
from firmware_app.runtime.folders import models_folder
from firmware_app.settings.loading import load_settings, profile_name

Figures: TypeAlias = Iterator[dict[str, Any]]


class Inputs:
    """What the options give, or else the defaults. The settings are always the defaults."""

    def __init__(self, arguments: Namespace, scratch: Path) -> None:
        self.arguments = arguments
        self.settings = load_settings(scratch)
        self.paths = locate(models_folder(), profile_name(), self.settings.models)
        self.venue: Path = arguments.venue or demo.VENUE
        self.rooms: list[Path] = arguments.room or hearing.made_rooms(scratch)
        self.noise: Path = arguments.noise or hearing.made_noise(scratch)

    @cached_property
    def now(self) -> datetime:
        return self.arguments.now or demo.venue_time(self.venue)

    @cached_property
    def visitors(self) -> demo.Visitors:
        return demo.Visitors(self.paths.voice, self.arguments.voice or ())

    def recorded_questions(self, count: int, data: Path, seed: int = 0) -> dict[Path, str]:
        """Each recording and its kind: two about the venue to one of small talk, evenly mixed."""
        rng = random.Random(seed)
        asks = [each["ask"] for each in answers.read_questions(self.venue) if "before" not in each]
        lines = rng.sample(asks, min(len(asks), count - count // 3))
        paths = demo.record([*lines, *rng.sample(small_talk(), count // 3)], data, self.visitors)
        kinds = {"venue": paths[: len(lines)], "small_talk": paths[len(lines) :]}
        places = {
            (path, kind): (number + 0.5) / len(of_kind)
            for kind, of_kind in kinds.items()
            for number, path in enumerate(of_kind)
        }
        return dict(sorted(places, key=places.__getitem__))


def small_talk() -> list[str]:
    return (bundled.CONFIG / "bench" / "small-talk.txt").read_text("utf-8").splitlines()


def print_figures(parts: Mapping[str, Callable[[Inputs], Figures]], arguments: Namespace) -> None:
    """Runs the parts that the arguments name, or else all, and prints each result as JSON."""
    with tempfile.TemporaryDirectory(prefix="usher-") as scratch:
        inputs = Inputs(arguments, Path(scratch))
        for part in arguments.parts or parts:
            for figures in parts[part](inputs):
                print(json.dumps({"part": part, "profile": profile_name(), **figures}), flush=True)
