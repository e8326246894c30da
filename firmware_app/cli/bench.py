"""`usher bench`"""

from argparse import Namespace

from firmware_app.admin.demo import scratch_data
from firmware_app.bench import answers, hearing, visit
from firmware_app.bench.inputs import Figures, Inputs, print_figures
from firmware_app.engines.loading import TEXT_THREADS, load_text_models

VISIT_QUESTIONS = 12


def main(arguments: Namespace) -> None:
    print_figures(PARTS, arguments)


def _hearing(given: Inputs) -> Figures:
    # The recordings do not ship with Usher, and their lack must not stop the other parts.
    if not (given.arguments.parts or given.arguments.recordings or hearing.POCKETSPHINX.exists()):
        yield {"skipped": "Install pocketsphinx-testdata, or give --recordings."}
        return
    listener = hearing.Listener(given.paths, given.settings)
    folder = given.arguments.recordings or hearing.POCKETSPHINX
    yield hearing.word_errors(listener, folder)
    for room in given.arguments.room or ():
        through = hearing.through_room(room, given.noise)
        yield {"room": room.stem, **hearing.word_errors(listener, folder, through)}


def _visit(given: Inputs) -> Figures:
    with scratch_data(given.venue, given.now) as data:
        questions = given.recorded_questions(VISIT_QUESTIONS, data)
        yield visit.measure_visit(list(questions), data, given.now)


def _answers(given: Inputs) -> Figures:
    yield answers.score_venues(given.venue, given.arguments.now, answers.typist)


def _spoken(given: Inputs) -> Figures:
    listener = hearing.Listener(given.paths, given.settings)
    models = load_text_models(given.paths, TEXT_THREADS)
    speaker = hearing.speaker(listener, models, given.visitors, given.rooms[0], given.noise)
    yield answers.score_venues(given.venue, given.arguments.now, speaker)


PARTS = {"hearing": _hearing, "visit": _visit, "answers": _answers, "spoken": _spoken}
