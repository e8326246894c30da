"""How the pace of a voice bears on whether its turn has ended."""

from types import SimpleNamespace

import numpy as np
import pytest

from firmware_app.contracts.engines import Transcript
from firmware_app.contracts.speech import HEARING_RATE
from firmware_app.modules.capture.turn_end import chance_finished
from firmware_app.modules.control.turn.listening import FINISHED, UNFINISHED

SOUNDS_WHOLE = SimpleNamespace(log_odds=lambda text: 5.0)


def chance(words, seconds, silence_before_s=0.3):
    voice = np.random.default_rng(0).normal(0, 0.1, round(seconds * HEARING_RATE))
    sound = np.pad(voice, (round(silence_before_s * HEARING_RATE), HEARING_RATE // 10))
    return chance_finished(Transcript(words, 0.9), sound.astype(np.float32), SOUNDS_WHOLE)


@pytest.mark.parametrize("words", ["Where can I leave my coat?", "Is it room 217?"])
def test_someone_who_speaks_slowly_is_given_longer(words):
    assert chance(words, seconds=1.8) > FINISHED
    assert chance(words, seconds=4.0) < UNFINISHED


def test_silence_before_the_words_is_not_slowness():
    assert chance("Where can I leave my coat?", seconds=1.5, silence_before_s=3.0) > FINISHED


def test_a_drawn_out_yes_is_still_an_answer():
    assert chance("Yes.", seconds=1.5) > FINISHED
