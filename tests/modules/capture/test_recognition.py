from functools import partial
from types import SimpleNamespace

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

from firmware_app.contracts.engines import Expected, Hearers, Transcript
from firmware_app.modules.capture.recognition import is_garbled, recognise

VENUE = Expected(words=frozenset({"funicular"}))


class Unsure:
    def __init__(self, best, rival, behind):
        self.heard = Transcript(best, 0.8, rivals=(Transcript(rival, 0.7, behind=behind),))

    def transcribe(self, samples, names, cancelled):
        return self.heard


@pytest.mark.parametrize(
    ("best", "rival", "behind", "expected", "wins"),
    [
        ("Where is the lyft?", "Where is the lift?", 1.0, Expected(), True),
        ("Where is the lyft?", "Where is the lift?", 1.6, Expected(), False),
        ("Where is the shop?", "Where is the stop?", 0.1, Expected(), False),
        ("Where is the vernacular?", "Where is the funicular?", 1.0, VENUE, True),
        ("Where is the vernacular?", "Where is the funicular?", 1.0, Expected(), False),
    ],
)
def test_a_close_reading_wins_only_by_words_in_use_here(best, rival, behind, expected, wins):
    heard = recognise(
        Hearers(Unsure(best, rival, behind), None), np.zeros(1), expected, lambda: False
    )
    assert heard.text == (rival if wins else best)


class Second:
    """Words fit the sound by how near their letters are to what was really said."""

    def __init__(self, text, said=None, confidence=0.9):
        self.text, self.said, self.confidence, self.calls = text, said or text, confidence, 0

    def hear(self, samples, cancelled):
        self.calls += 1
        return self

    def fits(self, texts):
        return [-3.0 * Levenshtein.distance(text, self.said) for text in texts]


def heard_twice(first, second, weakest=0.2, confidence=0.7, expected=VENUE):
    recogniser = SimpleNamespace(transcribe=lambda *_: Transcript(first, confidence, weakest))
    return recognise(Hearers(recogniser, None, second), np.zeros(1), expected, lambda: False)


@pytest.mark.parametrize(
    ("first", "second", "said", "text"),
    [
        ("What's the wedding?", "what's the weather", None, "What's the weather?"),
        ("Yes, she is not good.", "is he not good", None, "Is he not good?"),
        ("Can a ask Mr Bell?", "can i ask mr bell", None, "Can I ask Mr Bell?"),
        ("Is it 15 pounds?", "is it fifteen pounds", None, "Is it 15 pounds?"),
        ("Wear is the shop?", "where is the shup", "where is the shop", "Where is the shop?"),
        ("To the vehicle.", "to the funinicular", "to the funicular", "To the funicular."),
        ("Thank you very much.", "", None, ""),
    ],
)
def test_two_hearings_give_the_words_that_fit_best(first, second, said, text):
    assert heard_twice(first, Second(second, said)).text == text


@pytest.mark.parametrize(("first", "weakest"), [("Where is the lift?", 0.8), ("You", 0.1)])
def test_sure_words_and_noises_are_not_heard_again(first, weakest):
    second = Second("something else")
    assert heard_twice(first, second, weakest).text == first
    assert second.calls == 0


def test_it_asks_again_only_if_the_second_hearing_does_not_settle_it():
    unsure = partial(heard_twice, "Order a two year letter.", confidence=0.35)
    assert is_garbled(unsure(None))
    assert is_garbled(unsure(Second("orderal mo liter four", confidence=0.5)))
    assert not is_garbled(unsure(Second("order a two year letter")))
