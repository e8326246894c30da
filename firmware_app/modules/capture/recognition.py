"""Hears speech in the light of this venue's words, and judges whether the visitor has finished."""

import math
from collections.abc import Callable

import numpy as np

from firmware_app.contracts.engines import Expected, Recogniser, SentenceModel, Transcript
from firmware_app.contracts.speech import HEARING_RATE, Samples
from firmware_app.language import language

DOUBTFUL_BELOW = 0.5  # the least of the tokens' probabilities
STRANGE_WORD = 1.5  # in log odds, against a reading for each word that nobody here uses

# In log odds, from a logistic regression on about 380 model-written sentences, whole and broken
# off, as Whisper heard four Piper voices say them. They have not been fitted to real speech.
WEIGHTS = {
    "never_last": -2.0,
    "seldom_last": -1.3,
    "short": -1.6,
    "pronoun_last": -1.7,
    "trails_off": -0.4,
    "end_of_sentence": 0.62,
    "last_word_heard": 1.07,
    "fading_s": 9.4,
    "constant": 1.5,
}
LEAST_LOG_ODDS = -7.0
LONGEST_FADING_S = 0.3
STILL_LOUD_DB = 8.0
OPENER_CHANCE = 0.68  # so that "excuse me" gets a middling wait


def recognise(
    recogniser: Recogniser, samples: Samples, expected: Expected, cancelled: Callable[[], bool]
) -> Transcript:
    """Names slow the recogniser, so it is given them only when it may have misheard one."""
    heard = _likeliest(recogniser.transcribe(samples, (), cancelled), expected)
    if heard.weakest < DOUBTFUL_BELOW and (
        near := language.hearing.names_misheard(heard.text, expected.names)
    ):
        return _likeliest(recogniser.transcribe(samples, near, cancelled), expected)
    return heard


def _likeliest(best: Transcript, expected: Expected) -> Transcript:
    def against(reading: Transcript) -> float:
        said = set(language.text.words(reading.text))
        strange = said - language.text.everyday_words() - expected.words
        return reading.behind + STRANGE_WORD * len(strange)

    return min((best, *best.rivals), key=against)


def chance_finished(transcript: Transcript, samples: Samples, model: SentenceModel) -> float:
    """The likelier it is, the nearer the wait comes to `min_silence_ms` from `end_silence_ms`."""
    end = language.hearing.turn_end(language.hearing.spoken_words(transcript.text))
    if end.is_opener:
        return OPENER_CHANCE
    if end.is_short_answer or not end.unstopped:
        return 1.0
    signs = end.signs | {
        "end_of_sentence": max(LEAST_LOG_ODDS, model.log_odds(end.unstopped)),
        # A recogniser ends a broken-off sentence by guesswork, and is unsure of the guess.
        "last_word_heard": math.log(transcript.ending),
        "fading_s": _fading_s(samples),
        "constant": 1.0,
    }
    return 1 / (1 + math.exp(-sum(weight * signs[name] for name, weight in WEIGHTS.items())))


def _fading_s(samples: Samples) -> float:
    """A voice trails away at the end of a sentence, and stays up before a hesitation."""
    block = HEARING_RATE // 100
    power = np.square(samples[: len(samples) // block * block]).reshape(-1, block).mean(axis=1)
    loud = np.flatnonzero(power >= np.percentile(power, 95) * 10 ** (-STILL_LOUD_DB / 10))
    return min(LONGEST_FADING_S, float(len(power) - loud[-1]) / 100)
