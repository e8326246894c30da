import numpy as np
import pytest

from firmware_app.contracts.engines import Expected, Transcript
from firmware_app.modules.capture.recognition import recognise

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
    heard = recognise(Unsure(best, rival, behind), np.zeros(1), expected, lambda: False)
    assert heard.text == (rival if wins else best)
