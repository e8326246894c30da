"""Personality and mood."""

import copy
import math

import pytest
from pytest import approx

from firmware_app.contracts.state import Feeling
from firmware_app.social import mood, personality
from firmware_app.social.state import Mood


def drift(inner):
    traits = personality.traits(inner.world, inner.context)
    return math.dist(dict(traits).values(), dict(inner.persona.traits).values())


def test_the_section_gives_the_operators_persona(inner):
    inner.persona = inner.persona.model_copy(update={"backstory": "You grew up in a lighthouse."})
    text = inner.snapshot.texts["personality"]
    assert all(part in text for part in (inner.persona.role, inner.persona.tone, "lighthouse"))


def test_experience_nudges_traits_only_so_far_and_the_nudges_fade(inner):
    inner.turn(feeling=Feeling.PLEASED)
    assert 0 < drift(inner) < 0.01
    inner.turn(feeling=Feeling.PLEASED, times=60)
    assert drift(inner) == approx(0.15)
    assert inner.snapshot.disposition.traits.extraversion > 0.5
    inner.wait(days=14)
    assert drift(inner) == approx(0.075)


def test_a_turn_moves_each_axis_by_at_most_the_step(inner):
    inner.set_own(mood=Mood((1.0, -1.0, 1.0), "", inner.now))
    inner.turn(abusive=True)
    assert inner.own.mood.axes == approx((0.7, -0.7, 0.7))


@pytest.mark.parametrize("how", [{"abusive": True}, *({"feeling": each} for each in Feeling)])
def test_mood_stays_in_range(inner, how):
    inner.turn(times=30, **how)
    assert all(-1 <= axis <= 1 for axis in inner.own.mood.axes)


def test_mood_decays_to_the_personalitys_baseline_with_its_time_constant(inner):
    inner.set_traits(extraversion=0.9, agreeableness=0.9)
    rest = mood.baseline(inner.persona.traits)
    assert rest[0] > 0.2
    inner.set_own(mood=Mood((-1.0, -1.0, -1.0), "", inner.now))
    inner.wait(hours=4)
    assert inner.own.mood.axes == approx([to + (-1 - to) / math.e for to in rest])


def test_decay_does_not_depend_on_the_tick_rate(inner):
    inner.meet("ada")
    inner.turn("I think owls are wise.", feeling=Feeling.EXCITED, times=4)
    often = copy.copy(inner)
    inner.wait(hours=3)
    often.wait(hours=3, ticks=180)
    assert often.own.mood.axes == approx(inner.own.mood.axes, abs=1e-3)
    assert drift(often) == approx(drift(inner))
    assert often.person == inner.person
    assert often.levels == approx(inner.levels, abs=1e-3)


@pytest.mark.parametrize(
    ("pleasure", "word"), [(0.29, "calm"), (0.3, "cheerful"), (-0.29, "calm"), (-0.3, "subdued")]
)
def test_the_words_change_at_the_threshold(inner, pleasure, word):
    inner.set_own(mood=Mood((pleasure, 0.0, 0.0), "", inner.now))
    assert word in inner.snapshot.texts["mood"]


def test_a_mood_has_a_cause_until_it_has_passed(inner):
    inner.turn(feeling=Feeling.EXCITED, times=3)
    assert "happy visitors" in inner.snapshot.texts["mood"]
    inner.wait(days=2)
    assert inner.own.mood.cause == ""


def test_abuse_never_makes_it_rude_to_the_next_visitor(inner):
    inner.turn(abusive=True, times=30)
    lowest = inner.snapshot.disposition.pleasure
    assert "kind" in inner.snapshot.texts["mood"]
    inner.leave()
    assert lowest < inner.snapshot.disposition.pleasure
    assert inner.snapshot.disposition.traits.agreeableness >= 0.5
    assert inner.snapshot.reply_style.length > 0.6
