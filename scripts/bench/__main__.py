"""The command line of scripts/study, and what each part measures on."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path

from firmware_app.admin.demo import scratch_data
from firmware_app.bench import hearing
from firmware_app.bench.inputs import Figures, Inputs, print_figures
from firmware_app.cli import run_command
from firmware_app.cli.arguments import Parser, add_bench_inputs
from firmware_app.engines.loading import TEXT_THREADS, load_text_models
from firmware_app.modules.capture.languages import Readers
from firmware_app.settings.loading import profile_name
from scripts.bench import (
    character,
    conduct,
    connections,
    direction,
    duplex,
    full_disk,
    gaps,
    growth,
    idle,
    kills,
    languages,
    linked_kiosks,
    pauses,
    power_cuts,
    replug,
    samples,
    simulated_kiosks,
    soak,
    voiceprints,
    wordings,
    year,
)
from scripts.bench.filmed import first_film_in

UNTOUCHED = samples.VENUES / "theatre"  # nothing has been tuned on it
NO_SPEECH = {"skipped": "Give --speech. Other people's recordings do not ship with Usher."}


def _gaps(given: Inputs) -> Figures:
    profiles = list(dict.fromkeys(["lite", profile_name()]))
    with scratch_data(given.venue, given.now) as data:
        kind_of = given.recorded_questions(given.arguments.questions, data, given.arguments.seed)
        for program, figures in gaps.measure_gaps(kind_of, given.venue, data, given.now, profiles):
            yield {"profile": program, **figures}


def _contended(given: Inputs) -> Figures:
    with scratch_data(given.venue, given.now) as data:
        kind_of = given.recorded_questions(given.arguments.questions, data, given.arguments.seed)
        yield gaps.measure_contended(kind_of, data, given.now, profile_name())


def _own_speech(given: Inputs) -> Figures:
    for room in given.rooms:
        yield {"room": room.stem, **duplex.own_speech(room)}


def _interruptions(given: Inputs) -> Figures:
    for room in given.rooms:
        yield {"room": room.stem, **duplex.interruptions(room, given.visitors)}


def _pauses(given: Inputs) -> Figures:
    listener = hearing.Listener(given.paths, given.settings)
    visitors = pauses.HesitantVisitors(given.paths.voice, given.arguments.voice or ())
    for room in given.rooms:
        folder = given.arguments.recordings
        sounds = pauses.recorded(folder) if folder else pauses.hesitant(visitors)
        heard = map(hearing.through_room(room, given.noise), sounds)
        yield {"room": room.stem, **pauses.measure_pauses(listener, given.settings.hearing, heard)}


def _conduct(given: Inputs) -> Figures:
    model = load_text_models(given.paths, TEXT_THREADS).concerns
    yield {"given": "typed", **conduct.measure_conduct(model, samples.CONDUCT_CHECK)}
    listener = hearing.Listener(given.paths, given.settings)
    heard = hearing.hearer(listener, given.visitors, given.rooms[0], given.noise)
    yield {"given": "spoken", **conduct.measure_conduct(model, samples.CONDUCT_CHECK, heard)}


def _languages(given: Inputs) -> Figures:
    models = load_text_models(given.paths, TEXT_THREADS)
    readers = Readers(models.concerns, models.languages)
    yield from languages.typed(readers, samples.LANGUAGES_CHECK)
    yield languages.typed_english(readers, given.arguments.wordings)
    if folder := given.arguments.recordings:
        yield languages.spoken(hearing.Listener(given.paths, given.settings), readers, folder)
    if folder := given.arguments.translated:
        yield from languages.asked_in_each(given.venue, folder)


def _direction(given: Inputs) -> Figures:
    if not (speech := given.arguments.speech):
        return iter([NO_SPEECH])
    return direction.measure_direction(direction.read_voices(speech / "strangers"), given.noise)


def _voiceprints(given: Inputs) -> Figures:
    if not (speech := given.arguments.speech):
        return iter([NO_SPEECH])
    return voiceprints.measure_voiceprints(given.paths.voiceprint, speech, given.rooms, given.noise)


def _soak(given: Inputs) -> Figures:
    faces = given.arguments.faces
    return soak.soak(
        given.venue,
        given.now,
        given.visitors,
        minutes=given.arguments.minutes,
        turns=given.arguments.turns,
        film=first_film_in(faces) if faces else None,
    )


PARTS: dict[str, Callable[[Inputs], Figures]] = {
    "gaps": _gaps,
    "contended": _contended,
    "own-speech": _own_speech,
    "interruptions": _interruptions,
    "pauses": _pauses,
    "conduct": _conduct,
    "languages": _languages,
    "corrections": lambda given: iter([wordings.corrections(given.arguments.wordings)]),
    "grouping": lambda given: iter(
        [wordings.grouping(given.arguments.wordings, load_text_models(given.paths, TEXT_THREADS))]
    ),
    "personas": lambda given: character.personas(given.venue, given.now),
    "small-talk": lambda given: character.small_talk(given.venue, given.now, given.arguments.lines),
    "direction": _direction,
    "voiceprints": _voiceprints,
    "kills": lambda given: kills.kills(),
    "power-cuts": lambda given: power_cuts.power_cuts(load_text_models(given.paths, TEXT_THREADS)),
    "full-disk": lambda given: full_disk.full_disk(),
    "year": lambda given: year.year(load_text_models(given.paths, TEXT_THREADS)),
    "replug": lambda given: replug.measure_replug(given.paths, given.settings),
    "idle": lambda given: idle.idle_room(given.venue, given.now),
    "connections": lambda given: connections.watch_connections(
        given.venue, given.now, given.visitors
    ),
    "three-kiosks": lambda given: linked_kiosks.three_kiosks(given.venue),
    "many-kiosks": lambda given: simulated_kiosks.many_kiosks(),
    "soak": _soak,
    "growth": lambda given: growth.growth(),
}


def _part(text: str) -> str:
    if text not in PARTS:
        raise argparse.ArgumentTypeError(f"{text!r} is not a part. Choose from {', '.join(PARTS)}")
    return text


def _folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"there is no folder {text}")
    return Path(text)


def parser() -> argparse.ArgumentParser:
    study = Parser(prog="scripts/study", description="Studies Usher's code, and prints JSON.")
    option = study.add_argument
    parts = f"{', '.join(PARTS)}; by default all, which takes hours"
    option("parts", type=_part, nargs="*", metavar="PART", help=parts)
    add_bench_inputs(study)
    study.set_defaults(venue=UNTOUCHED)
    for flag, does in (
        ("--faces", "have the first of these clips come and go before the camera in soak"),
        ("--recordings", "give pauses and languages this transcribed speech"),
        ("--wordings", "give corrections, grouping and languages these venues' questions"),
        ("--translated", "give languages the venues' questions in other languages, as CODE.txt"),
        ("--speech", "give direction and voiceprints the real voices in voices/ and strangers/"),
    ):
        option(flag, type=_folder, metavar="DIR", help=does)
    option("--lines", type=Path, metavar="FILE", help="say these lines too in small-talk")
    for flag, choices, default, does in (
        ("--questions", range(3, 151), 36, "time this many questions in gaps and contended"),
        ("--seed", range(1000), 0, "draw them with this seed"),
        ("--minutes", range(1, 10_081), 45, "soak for at least this many minutes"),
        ("--turns", range(1, 100_001), 300, "soak for at least this many turns"),
    ):
        does += f"; by default {default}"
        option(flag, type=int, choices=choices, default=default, metavar="N", help=does)
    return study


if __name__ == "__main__":
    sys.exit(run_command(lambda arguments: print_figures(PARTS, arguments), parser().parse_args()))
