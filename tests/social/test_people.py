"""Mental models, profiles and memory hygiene."""

import pytest
from pytest import approx

from firmware_app.contracts.social import StatementKind
from firmware_app.language import language
from firmware_app.social import hygiene, mental_model, profile


@pytest.fixture(autouse=True)
def ada(inner):
    inner.meet("ada")


@pytest.mark.parametrize(
    ("words", "half_life_h"),
    [("I think owls are wise.", 168), ("I want to see owls.", 24), ("I'm going to feed owls.", 4)],
)
def test_an_attitude_enters_fades_is_hidden_and_is_dropped(inner, words, half_life_h):
    inner.turn(words)
    (attitude,) = inner.person.attitudes
    assert mental_model.confidence(attitude, inner.context) == 0.8
    inner.wait(hours=half_life_h)
    assert mental_model.confidence(attitude, inner.context) == approx(0.4)
    assert "owls" in inner.snapshot.texts["mental_model"]
    inner.wait(hours=half_life_h / 2)
    assert inner.snapshot.texts["mental_model"] is None
    inner.wait(hours=1.4 * half_life_h)
    assert inner.person.attitudes == (attitude,)
    inner.wait(hours=0.2 * half_life_h)
    assert inner.person.attitudes == ()


def test_the_profile_shows_their_name_and_what_they_said(inner):
    inner.turn("My name is Ada.")
    inner.turn("I love owls.")
    text = inner.snapshot.texts["profile"]
    assert "Ada" in text
    assert "They love owls." in text


def test_ordinary_turns_lead_through_all_five_stages(inner):
    stages = []
    for _ in range(80):
        inner.turn()
        stages.append(language.lines("social.stages")[profile.stage(inner.person, inner.context)])
    assert tuple(dict.fromkeys(stages)) == language.lines("social.stages")


def test_familiarity_falls_with_bad_turns_and_fades_over_weeks(inner):
    inner.turn(times=20)
    before = inner.person.familiarity
    inner.turn(abusive=True)
    assert inner.person.familiarity < before
    inner.wait(weeks=8)
    now = profile.familiarity(inner.person, inner.now, inner.context)
    assert now == approx(inner.person.familiarity / 2)


def test_a_plan_is_followed_up_once_on_the_next_visit(inner):
    inner.turn("I'm going to see the whale.")
    assert profile.follow_up(inner.world, inner.context) is None
    inner.leave()
    (aside,) = inner.lines
    assert aside.text == "Did you get to see the whale?"
    inner.turn(aside=aside)
    inner.leave()
    assert profile.follow_up(inner.world, inner.context) is None


def test_retention_weighs_importance_and_recency(inner):
    ranked = [
        inner.memory("I have a cat"),
        inner.memory("I think so", StatementKind.BELIEF),
        inner.memory("I have a dog", days=200),
        inner.memory("I have a hen", days=220),
    ]
    inner.meet("ada", memories=tuple(ranked))
    assert hygiene.best_first(ranked[::-1], inner.context) == ranked
    assert hygiene.low_retention(inner.world, inner.context) == ranked[-1:]


@pytest.mark.parametrize(
    "sort", [sort for sort in StatementKind if sort is not StatementKind.PASSING]
)
def test_every_sort_of_memory_is_evicted_in_the_end(inner, sort):
    inner.meet("ada", memories=(inner.memory("I have a cat", sort),))
    inner.wait(days=200)
    assert inner.person.memories
    inner.wait(days=200)
    assert not inner.person.memories


def test_near_duplicates_are_merged(inner):
    texts = ("I have a cat", "I have a dog", "I have a ginger cat")
    inner.meet("ada", memories=tuple(map(inner.memory, texts)))
    inner.tick()
    assert tuple(memory.text for memory in inner.person.memories) == texts[1:]
