"""Hears speech in the light of the words that are used at this venue."""

from collections.abc import Callable

from firmware_app.contracts.engines import Expected, Recogniser, Transcript
from firmware_app.contracts.speech import Samples
from firmware_app.language import language

DOUBTFUL_BELOW = 0.5  # the least of the tokens' probabilities
STRANGE_WORD = 1.5  # in log odds, against a reading for each word that nobody here uses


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
