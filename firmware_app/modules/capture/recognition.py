"""Hears speech in the light of this venue's words, and again with a stronger model when unsure."""

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from rapidfuzz import fuzz, process
from rapidfuzz.distance import Levenshtein

from firmware_app.contracts.engines import Expected, Hearers, Recogniser, SecondHearing, Transcript
from firmware_app.contracts.speech import HEARING_RATE, Samples
from firmware_app.language import language

DOUBTFUL_BELOW = 0.5  # the least of the tokens' probabilities
STRANGE_WORD = 1.5  # in log odds, against a reading for each word that nobody here uses
# Less holds no whole word, and more would keep the recogniser busy when the pause comes.
SO_FAR_FROM_S, SO_FAR_UNTIL_S = 0.8, 6.0

# In the second model's log odds, against a reading for each such word, and for each that differs
# from the first model's.
STRANGE_TO_SECOND, CHANGED_WORD = 4.0, 2.0
MOST_MIXTURES = 48
SPELT_ALIKE = 70  # of 100

# The log odds that at least this share of the words is wrong, as training.hearing has fitted them.
GARBLED_SHARE, GARBLED_FROM = 0.5, 0.5
GARBLED_ONCE = {"confidence": -11.02, "constant": 6.29}
GARBLED_TWICE = {
    "confidence": -1.49,
    "second_confidence": -6.92,
    "disputed": 3.73,
    "constant": 3.79,
}


def recognise(
    hearers: Hearers, samples: Samples, expected: Expected, cancelled: Callable[[], bool]
) -> Transcript:
    """Names slow the recogniser, so it is given them only when it may have misheard one."""
    samples = hearers.room.dried(samples) if hearers.room else samples
    heard = _likeliest(hearers.recogniser.transcribe(samples, (), cancelled), expected)
    if heard.weakest >= DOUBTFUL_BELOW or not language.hearing.spoken_words(heard.text):
        return heard
    if near := language.hearing.names_misheard(heard.text, expected.names):
        heard = _likeliest(hearers.recogniser.transcribe(samples, near, cancelled), expected)
    second = hearers.second and hearers.second.hear(samples, cancelled)
    return reconciled(heard, second, expected) if second else heard


def first_words(recogniser: Recogniser, samples: Samples, cancelled: Callable[[], bool]) -> str:
    """Of speech that goes on. The last is left out, since it may be half said."""
    if not SO_FAR_FROM_S <= len(samples) / HEARING_RATE <= SO_FAR_UNTIL_S:
        return ""
    heard = recogniser.transcribe(samples, (), cancelled)
    return " ".join(language.hearing.spoken_words(heard.text).split()[:-1])


def is_garbled(heard: Transcript) -> bool:
    """Whether to ask again, since the words are likelier to be an invention than what was said."""
    weights = GARBLED_ONCE if heard.second_confidence is None else GARBLED_TWICE
    signs = signs_of_garbling(heard)
    return sum(weight * signs[name] for name, weight in weights.items()) > GARBLED_FROM


def signs_of_garbling(heard: Transcript) -> dict[str, float]:
    return {
        "confidence": heard.confidence,
        "second_confidence": heard.second_confidence or 0.0,
        "disputed": heard.disputed,
        "constant": 1.0,
    }


def _likeliest(best: Transcript, expected: Expected) -> Transcript:
    def against(reading: Transcript) -> float:
        return reading.behind + STRANGE_WORD * len(_strange(reading.text, expected))

    return replace(min((best, *best.rivals), key=against), rivals=best.rivals)


def _strange(text: str, expected: Expected) -> set[str]:
    return set(language.text.words(text)) - language.text.everyday_words() - expected.words


def reconciled(first: Transcript, second: SecondHearing, expected: Expected) -> Transcript:
    """The mixture of the two hearings that best fits the sound, written as the first would."""
    written = language.hearing.spoken_words(first.text)
    mixtures = itertools.product(*_alternatives(written.split(), second.text.split(), expected))
    texts = [" ".join(filter(None, each)) for each in itertools.islice(mixtures, MOST_MIXTURES)]
    texts = [written, *texts, *(each.text for each in first.rivals)]
    said = [language.hearing.as_said(text) for text in texts]
    worth = [
        fit
        - STRANGE_TO_SECOND * len(_strange(words, expected))
        - CHANGED_WORD * Levenshtein.distance(words.split(), said[0].split())
        for words, fit in zip(said, second.fits(said), strict=True)
    ]
    best = worth.index(max(worth))
    return replace(
        first,
        text=language.hearing.as_written(texts[best], like=written) if best else written,
        second_confidence=second.confidence,
        disputed=Levenshtein.normalized_distance(said[0].split(), second.text.split()),
    )


def _alternatives(
    first: Sequence[str], second: Sequence[str], expected: Expected
) -> Iterator[list[str]]:
    """For each stretch of the speech, the ways in which it may have gone."""
    plain = [language.hearing.as_said(word) for word in first]
    for span in Levenshtein.opcodes(plain, second):
        ours, theirs = first[span.src_start : span.src_end], second[span.dest_start : span.dest_end]
        if span.tag == "equal":
            yield [" ".join(ours)]
        elif span.tag == "replace":
            for one, other in zip(ours, theirs, strict=True):
                yield list(dict.fromkeys([other, one, _respelt(other, expected)]))
        else:
            yield [" ".join(theirs), " ".join(ours)]


def _respelt(word: str, expected: Expected) -> str:
    """The second model spells by ear, and stutters over a word that is drawn out."""
    if not _strange(word, expected):
        return word
    known = [*expected.words, *language.text.everyday_words()]
    near = process.extract(word, known, scorer=fuzz.ratio, score_cutoff=SPELT_ALIKE)
    return max((score, each) for each, score, _ in near)[1] if near else word
