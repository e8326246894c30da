"""`usher bench`. docs/benchmarks.md describes each part."""

import json
import random
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from firmware_app import bundled
from firmware_app.bench import (
    ablation,
    adding,
    answers,
    conduct,
    connections,
    console,
    control,
    direction,
    duplex,
    endurance,
    example,
    full_disk,
    gaps,
    hall,
    hearing,
    idle,
    kills,
    month,
    replug,
    rooms,
    search,
    sight,
    soak,
    social_costs,
    spoken_quiz,
    visit,
    voiceprints,
    year,
)
from firmware_app.bench.actors import cast, films_in
from firmware_app.bench.voices import Visitors
from firmware_app.cli.common import BENCH_PARTS
from firmware_app.contracts.errors import UsherError
from firmware_app.engines.loading import TEXT_THREADS, load_text_models
from firmware_app.engines.preparation.locate import locate
from firmware_app.runtime.folders import models_folder
from firmware_app.settings.loading import load_settings, profile_name

Figures = Iterator[dict[str, Any]]
UNTOUCHED = example.VENUES / "theatre"  # nothing has been tuned on it
# Other people's recordings do not ship with Usher, so these parts need these options.
NEEDS = {"sight": ["faces"], "direction": ["speech"], "voiceprints": ["speech"], "hall": ["faces"]}
HALL_TURNS = 12


def main(arguments: Namespace) -> None:
    for part in arguments.parts:
        if part not in BENCH_PARTS:
            raise UsherError(f"There is no part {part!r}. Choose from {', '.join(BENCH_PARTS)}.")
    for option in ("faces", "speech", "bystanders"):
        if (path := getattr(arguments, option)) and not path.exists():
            raise UsherError(f"There is no {path}. Correct --{option}.")
    with tempfile.TemporaryDirectory(prefix="usher-") as name:
        bench = _Bench(arguments, Path(name))
        for part in arguments.parts or BENCH_PARTS:
            lacks = [f"--{each}" for each in NEEDS.get(part, ()) if not getattr(arguments, each)]
            measure = getattr(bench, part.replace("-", "_"))
            for figures in [_skipped(*lacks)] if lacks else measure():
                print(json.dumps({"part": part, "profile": profile_name(), **figures}), flush=True)


def _skipped(*options: str) -> dict[str, Any]:
    return {"skipped": f"Give {' and '.join(options)}. See docs/benchmarks.md."}


class _Bench:
    """One method for each part. All use the default settings."""

    def __init__(self, arguments: Namespace, scratch: Path) -> None:
        self._arguments, self._scratch = arguments, scratch
        self._settings = load_settings(scratch)
        self._paths = locate(models_folder(), profile_name(), self._settings.models)
        self._venue: Path = arguments.venue or UNTOUCHED
        self._rooms: list[Path] = arguments.room or rooms.made_rooms(scratch)
        self._noise: Path = arguments.noise or rooms.made_noise(scratch)

    @cached_property
    def _now(self) -> datetime:
        return self._arguments.now or example.venue_time(self._venue)

    @cached_property
    def _visitors(self) -> Visitors:
        return Visitors(self._paths.voice, self._arguments.voice or ())

    def hearing(self) -> Figures:
        listener = hearing.Listener(self._paths, self._settings)
        yield hearing.word_errors(listener, self._arguments.recordings or hearing.POCKETSPHINX)

    def visit(self) -> Figures:
        with example.scratch_data(self._venue, self._now) as data:
            yield visit.measure_visit(self._asked(data, 12), data, self._now)

    def adding(self) -> Figures:
        with example.scratch_data(self._venue, self._now) as data:
            pdf, asked = adding.write_long_pdf(data), self._asked(data, 12)
            yield visit.measure_visit(asked, data, self._now, lambda: adding.add(pdf, data))

    def answers(self) -> Figures:
        yield answers.score_venues(self._venue, self._arguments.now, answers.typist)

    def caution(self) -> Figures:
        yield from answers.trade_off(self._venue, self._arguments.now)

    def spoken(self) -> Figures:
        listener = hearing.Listener(self._paths, self._settings)
        models = load_text_models(self._paths, TEXT_THREADS)
        speaker = spoken_quiz.speaker(listener, models, self._visitors, self._rooms[0], self._noise)
        yield answers.score_venues(self._venue, self._arguments.now, speaker)

    def search(self) -> Figures:
        yield search.measure_search()

    def conduct(self) -> Figures:
        model = load_text_models(self._paths, TEXT_THREADS).concerns
        lines = bundled.CONFIG / "conduct-check.jsonl"
        yield {"given": "typed", **conduct.measure_conduct(model, lines)}
        listener = hearing.Listener(self._paths, self._settings)
        heard = spoken_quiz.hearer(listener, self._visitors, self._rooms[0], self._noise)
        yield {"given": "spoken", **conduct.measure_conduct(model, lines, heard)}

    def gaps(self) -> Figures:
        profiles = list(dict.fromkeys(["lite", profile_name()]))
        with example.scratch_data(self._venue, self._now) as data:
            kinds = self._recorded(data, self._arguments.questions)
            for program, figures in gaps.measure_gaps(
                kinds, self._venue, data, self._now, profiles
            ):
                yield {"profile": program, **figures}

    def long_visit(self) -> Figures:
        with example.scratch_data(self._venue, self._now) as data:
            yield endurance.long_visit(gaps.mixed(self._recorded(data, 9)), data, self._now)

    def pre_emption(self) -> Figures:
        yield endurance.pre_emption(self._paths, self._settings)

    def own_speech(self) -> Figures:
        for room in self._rooms:
            yield {"room": room.stem, **duplex.own_speech(room)}

    def interruptions(self) -> Figures:
        for room in self._rooms:
            yield {"room": room.stem, **duplex.interruptions(room, self._visitors)}

    def pauses(self) -> Figures:
        for room in self._rooms:
            yield {"room": room.stem, **duplex.pauses(room, self._visitors)}

    def ablation(self) -> Figures:
        yield from ablation.ablate(self._paths)

    def month(self) -> Figures:
        yield month.simulate(bundled.CONFIG / "bench" / "month.jsonl")

    def social_costs(self) -> Figures:
        yield from social_costs.measure_costs(self._paths)

    def social_gaps(self) -> Figures:
        with example.scratch_data(self._venue, self._now) as data:
            kind_of = gaps.mixed(self._recorded(data, self._arguments.questions))
            yield gaps.with_and_without_social(kind_of, data, self._now, profile_name())

    def sight(self) -> Figures:
        faces = self._arguments.faces
        yield from sight.measure_sight(self._paths.faces, self._settings.camera, faces)

    def direction(self) -> Figures:
        voices = direction.read_voices(self._arguments.speech / "strangers")
        yield from direction.measure_direction(voices, self._noise)

    def voiceprints(self) -> Figures:
        yield from voiceprints.measure_voiceprints(
            self._paths.voiceprint, self._arguments.speech, self._rooms, self._noise
        )

    def hall(self) -> Figures:
        faces, bystanders = self._arguments.faces, self._arguments.bystanders
        folder = Path(tempfile.mkdtemp(dir=self._scratch))
        props = hall.Props(
            cast(self._paths.faces, faces),
            films_in(faces)[0],
            self._asked(folder, HALL_TURNS),
            bystanders,
            self._rooms[0],
            self._noise,
        )
        scenes = hall.Hall(props, folder, self._venue, self._now)
        yield from scenes.comings_and_goings()
        if not bystanders:
            yield {"scene": "bystanders", **_skipped("--bystanders")}
        yield from scenes.two_faces()

    def control(self) -> Figures:
        with example.scratch_data(self._venue, self._now) as data:
            yield control.overhead(self._asked(data, self._arguments.questions), data, self._now)
        with example.scratch_data(self._venue, self._now) as data:
            yield control.pausing(data, self._now)

    def console(self) -> Figures:
        yield from console.measure_console()

    def kills(self) -> Figures:
        yield from kills.kills()

    def full_disk(self) -> Figures:
        yield from full_disk.full_disk()

    def year(self) -> Figures:
        yield from year.year(load_text_models(self._paths, TEXT_THREADS))

    def replug(self) -> Figures:
        yield from replug.measure_replug(self._paths, self._settings)

    def idle(self) -> Figures:
        yield from idle.idle_room(self._venue, self._now)

    def connections(self) -> Figures:
        yield from connections.watch_connections(self._venue, self._now, self._visitors)

    def soak(self) -> Figures:
        given = self._arguments
        film = films_in(given.faces)[0] if given.faces else None
        visiting = self._venue, self._now, self._visitors
        yield from soak.soak(*visiting, given.minutes, given.turns, film)

    def _recorded(self, data: Path, count: int) -> dict[str, list[Path]]:
        """Two venue questions to each piece of small talk."""
        rng = random.Random(0)
        asks = [each["ask"] for each in answers.read_questions(self._venue) if "before" not in each]
        lines = rng.sample(asks, min(len(asks), count - count // 3))
        chat = rng.sample(example.lines("small-talk.txt"), count // 3)
        paths = example.record([*lines, *chat], data, self._visitors)
        return {"venue": paths[: len(lines)], "small_talk": paths[len(lines) :]}

    def _asked(self, data: Path, count: int) -> list[Path]:
        return list(gaps.mixed(self._recorded(data, count)))
