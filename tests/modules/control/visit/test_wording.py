"""Which words ask about the surroundings, and which are left to the venue and to small talk."""

import json

import pytest

from firmware_app.language import language
from firmware_app.modules.reasoning.request import LEAST_CHANCE
from scripts.bench.samples import VENUES


def test_questions_about_a_venue_are_not_taken_to_be_about_the_scene(text_models):
    lines = [line for path in VENUES.glob("*/*.jsonl") for line in path.read_text().splitlines()]
    assert len(lines) > 1000
    taken = [
        words
        for words in (json.loads(line)["ask"] for line in lines)
        for intent, chance in text_models.intents.read(words).chances.items()
        if intent.startswith("scene_") and chance >= LEAST_CHANCE
    ]
    assert len(taken) <= 2, taken


@pytest.mark.parametrize(
    ("words", "degrees", "is_visitors"),
    [
        ("What's right behind me?", 0, True),
        ("What's on my left?", 90, True),
        ("What's to the right?", -90, True),
        ("What's to the left of you?", -90, False),
        ("What's on your right?", 90, False),
        ("What is behind the screen?", 180, False),
        ("What's ahead?", 180, True),
        ("What's ahead of you?", 0, False),
        ("What will I see if I turn right?", -90, True),
        ("What will I find if I go straight on?", 180, True),
    ],
)
def test_the_visitors_left_is_the_avatars_right(words, degrees, is_visitors):
    side = language.questions.phrasing(words).side
    assert (side.degrees, side.is_visitors) == (degrees, is_visitors)
