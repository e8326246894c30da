import itertools

import pytest

from firmware_app.contracts.response import Move
from firmware_app.contracts.settings import Traits
from firmware_app.contracts.social import Disposition
from firmware_app.contracts.state import Emotion, Feeling, UserState
from firmware_app.language.en.hearing import read_feeling
from firmware_app.modules.alignment import alignment
from firmware_app.modules.user_state.refinement import Reading, steady

WORRIED = UserState(Feeling.WORRIED, 0.6)


@pytest.mark.parametrize(
    ("words", "feeling"),
    [
        ("Where is the exit?", "neutral"),
        ("I'm a bit nervous about heights", "worried"),
        ("I'm not worried at all", "neutral"),
        ("I am not very happy", "unhappy"),
        ("This is amazing!", "excited"),
        ("Thanks, but I don't understand", "confused"),
    ],
)
def test_feelings_are_read_from_words(words, feeling):
    assert read_feeling(words).feeling == feeling


def test_a_feeling_outlasts_one_plain_remark_but_not_three_or_a_long_wait():
    worried, plain = Reading(0, WORRIED), Reading(1, UserState())
    assert steady([worried, plain], now=2).feeling is Feeling.WORRIED
    assert steady([worried, plain, plain, plain], now=2).feeling is Feeling.NEUTRAL
    assert steady([worried], now=300).feeling is Feeling.NEUTRAL
    assert steady([], now=0) == UserState()


def test_a_worried_visitor_meets_a_slower_voice_than_an_excited_one(settings):
    disposition = Disposition(settings.persona.traits)
    calm = alignment.aligned(disposition, WORRIED, Move.INFORM)
    lively = alignment.aligned(disposition, UserState(Feeling.EXCITED, 0.6), Move.INFORM)
    assert (calm.emotion, lively.emotion) == (Emotion.CONCERNED, Emotion.EXCITED)
    assert calm.pace < alignment.resting(disposition).pace < lively.pace


def test_every_emotion_can_arise_and_stays_in_bounds():
    emotions = set()
    for level, feeling, move in itertools.product([0.0, 1.0], Feeling, Move):
        traits = Traits(**dict.fromkeys(Traits.model_fields, level))
        state = alignment.aligned(Disposition(traits), UserState(feeling, 1.0), move)
        emotions.add(state.emotion)
        assert 0 <= state.intensity <= 1
        assert 0 <= state.energy <= 1
        assert 0.8 <= state.pace <= 1.21
    assert emotions == set(Emotion)
