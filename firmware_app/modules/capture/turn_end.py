"""Judges whether the visitor has finished, from their words and how their voice ended."""

import math

import numpy as np

from firmware_app.contracts.engines import SentenceModel, Transcript
from firmware_app.contracts.language.hearing import TurnEnd
from firmware_app.contracts.speech import HEARING_RATE, Samples
from firmware_app.language import language

# In log odds, as training.hearing has fitted them to real speech and to visitors' questions.
WEIGHTS = {
    "trails_off": -3.0,
    "end_of_sentence": 0.7,
    "last_word_heard": 0.27,
    "fading_s": 7.12,
    "constant": -1.1,
}
LOG_ODDS_RANGE = -7.0, 7.0
BLOCK = HEARING_RATE // 100
LONGEST_FADING_S = 0.3
STILL_LOUD_DB = 8.0
# Slow speakers stop between words that sound like an end. This is slower than 97% of fluent turns.
SLOW_LETTER_S, SPARE_LETTERS, SPOKEN_DB = 0.107, 4, 15.0
OPENER_CHANCE = 0.74  # so that "excuse me" gets a middling wait


def chance_finished(transcript: Transcript, samples: Samples, model: SentenceModel) -> float:
    """The likelier it is, the nearer the wait comes to `min_silence_ms` from `end_silence_ms`."""
    words = language.hearing.spoken_words(transcript.text)
    end = language.hearing.turn_end(words)
    if end.is_opener:
        return OPENER_CHANCE
    if end.is_short_answer:
        return 1.0
    if _is_slow(words, samples):
        return 0.0
    signs = signs_of_an_end(end, transcript, samples, model)
    return 1 / (1 + math.exp(-sum(weight * signs[name] for name, weight in WEIGHTS.items())))


def signs_of_an_end(
    end: TurnEnd, transcript: Transcript, samples: Samples, model: SentenceModel
) -> dict[str, float]:
    words = language.hearing.spoken_words(transcript.text)
    return end.signs | {
        "end_of_sentence": float(np.clip(model.log_odds(words), *LOG_ODDS_RANGE)),
        # A recogniser ends a broken-off sentence by guesswork, and is unsure of the guess.
        "last_word_heard": math.log(transcript.ending),
        "fading_s": _fading_s(samples),
        "constant": 1.0,
    }


def _is_slow(words: str, samples: Samples) -> bool:
    letters = sum(map(str.isalpha, language.hearing.as_said(words)))
    first_s, last_s = _loud_span_s(samples, SPOKEN_DB)
    return last_s - first_s > SLOW_LETTER_S * (letters + SPARE_LETTERS)


def _fading_s(samples: Samples) -> float:
    """A voice trails away at the end of a sentence, and stays up before a hesitation."""
    _, last_s = _loud_span_s(samples, STILL_LOUD_DB)
    return min(LONGEST_FADING_S, len(samples) // BLOCK * BLOCK / HEARING_RATE - last_s)


def _loud_span_s(samples: Samples, within_db: float) -> tuple[float, float]:
    """When the first and the last block begin that are this near to the voice's full level."""
    power = np.square(samples[: len(samples) // BLOCK * BLOCK]).reshape(-1, BLOCK).mean(axis=1)
    loud = np.flatnonzero(power >= np.percentile(power, 95) * 10 ** (-within_db / 10))
    return float(loud[0]) * BLOCK / HEARING_RATE, float(loud[-1]) * BLOCK / HEARING_RATE
