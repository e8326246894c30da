"""Fits the weights by which capture judges that a turn has ended, and that words are garbled.

.venv/bin/python -m training.hearing RECORDINGS VOICE.onnx...

The recordings are real speech, as `usher bench hearing` reads them. Their own pauses show what an
unfinished turn sounds like. The voices add what visitors ask, whole and broken off.
"""

import random
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy import optimize, special

from firmware_app.bench import hearing
from firmware_app.contracts.engines import Expected, Transcript
from firmware_app.contracts.speech import HEARING_RATE, Samples
from firmware_app.devices.replayed.scene import read_sound
from firmware_app.engines.preparation.locate import locate
from firmware_app.language import language
from firmware_app.modules.capture import recognition, turn_end
from firmware_app.runtime.folders import models_folder
from firmware_app.settings.loading import load_settings
from scripts.bench.pauses import LEAST_PAUSE_S, HesitantVisitors
from training.utterances import utterances

LINES = 200
RIDGE = 0.5


@dataclass(frozen=True)
class Example:
    heard: Transcript
    signs: dict[str, float]  # of an end; none if no weights decide it
    is_finished: bool
    is_real: bool
    is_garbled: bool


def examples(
    clips: Sequence[hearing.Clip], voices: Sequence[Path], scratch: Path
) -> Iterator[Example]:
    settings = load_settings(scratch)
    paths = locate(models_folder(), "standard", settings.models)
    listener, rng = hearing.Listener(paths, settings), random.Random(0)
    noise = hearing.made_noise(scratch)
    rooms = [np.asarray, np.asarray]
    rooms += [hearing.through_room(room, noise) for room in hearing.made_rooms(scratch)]

    def at_pauses(sound: Samples, text: str, is_real: bool) -> Iterator[Example]:
        for speech, silence_s in listener.pauses(rng.choice(rooms)(sound)):
            if silence_s >= LEAST_PAUSE_S:
                heard = recognition.recognise(listener.hearers, speech, Expected(), bool)
                end = language.hearing.turn_end(language.hearing.spoken_words(heard.text))
                signs = {}
                if not (end.is_opener or end.is_short_answer):
                    signs = turn_end.signs_of_an_end(end, heard, speech, listener.hearers.sentences)
                wrong, said = hearing.errors_in(heard.text, text)
                is_garbled = wrong >= recognition.GARBLED_SHARE * said
                yield Example(heard, signs, silence_s == np.inf, is_real, is_garbled)

    for clip in clips:
        yield from at_pauses(read_sound(clip.path, HEARING_RATE), clip.text, is_real=True)
    visitors = HesitantVisitors(paths.voice, voices)
    for number, line in enumerate(rng.sample(_single_sentences(), LINES)):
        say = visitors.say_in_halves if number % 2 else visitors.say_with_a_gap
        yield from at_pauses(say(line, 0.7, HEARING_RATE), line, is_real=False)


def _single_sentences() -> list[str]:
    whole = (e for e in utterances(held_back=True) if len(language.text.split_sentences(e)) == 1)
    return [line for line in whole if 4 <= len(line.split()) <= 14 and line[-1] in ".?!"]


def fitted(rows: Sequence[dict[str, float]], labels: Sequence[bool]) -> dict[str, float]:
    """A logistic regression, held back by the same amount for each sign whatever its units."""
    x, y = np.array([list(row.values()) for row in rows], float), np.array(labels)

    def loss(weights: np.ndarray) -> float:
        misfit = -special.log_expit(np.where(y, 1, -1) * (x @ weights)).sum()
        return float(misfit + RIDGE * np.square(weights * x.std(axis=0)).sum())

    found = optimize.minimize(loss, np.zeros(x.shape[1])).x
    return dict(zip(rows[0], found.round(2).tolist(), strict=True))


def report(found: Sequence[Example]) -> None:
    weighed = [each for each in found if each.signs]
    print("WEIGHTS =", fitted([e.signs for e in weighed], [e.is_finished for e in weighed]))
    whole = [each for each in found if each.is_finished]
    once = [{"confidence": each.heard.confidence, "constant": 1.0} for each in whole]
    print("GARBLED_ONCE =", fitted(once, [each.is_garbled for each in whole]))
    twice = [each for each in whole if each.heard.second_confidence is not None]
    signs = [recognition.signs_of_garbling(each.heard) for each in twice]
    print("GARBLED_TWICE =", fitted(signs, [each.is_garbled for each in twice]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        clips = hearing.read_clips(Path(sys.argv[1]))
        report(list(examples(clips, [*map(Path, sys.argv[2:])], Path(name))))
