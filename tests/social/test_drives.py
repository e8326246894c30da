from dataclasses import replace
from datetime import timedelta

import pytest
from pytest import approx

from firmware_app.contracts.response import Motive, Move
from firmware_app.contracts.social import StatementKind
from firmware_app.social.state import Mood

AXES = (Motive.CURIOSITY, Motive.COMPETENCE, Motive.AFFILIATION, Motive.AUTONOMY)


@pytest.fixture
def still(inner):
    """Nothing but its source moves a drive."""
    inner.change("mood", on=False)
    inner.change("personality", on=False)
    return inner


def test_curiosity_rises_with_faint_memories_and_their_groups(still):
    faint = [still.memory(f"I have a {pet}", days=250) for pet in ("cat", "dog")]
    faint += [
        still.memory(f"I love {thing}", StatementKind.LIKE, days=250) for thing in ("jam", "maps")
    ]
    still.meet("ada", memories=tuple(faint), familiarity=0.5, seen_at=still.now)
    still.tick()
    assert still.snapshot.texts["drives"] == (
        "== Motivational State ==\n- Curiosity: 0.5 — 4 low-retention memories across 2 groups"
    )
    assert still.snapshot.disposition.curious


def test_curiosity_rises_with_open_questions_and_is_nothing_without_hygiene(still):
    still.turn(move=Move.DECLINE, times=3)
    assert still.levels[Motive.CURIOSITY] == approx(0.3)
    still.change("hygiene", on=False)
    still.tick()
    assert still.levels[Motive.CURIOSITY] == 0


def test_competence_rises_when_engagement_falls(still):
    still.turn(times=3)
    assert still.levels[Motive.COMPETENCE] == 0
    still.turn(interrupted=True, times=3)
    assert still.levels[Motive.COMPETENCE] == approx(0.3)


@pytest.mark.parametrize(
    ("familiarity", "days", "is_neglected"), [(0.9, 1, False), (0.1, 1, True), (0.9, 22, True)]
)
def test_affiliation_rises_with_neglect(still, familiarity, days, is_neglected):
    still.meet("ada", visits=1, familiarity=familiarity, seen_at=still.now - timedelta(days=days))
    still.tick()
    assert (still.levels[Motive.AFFILIATION] > 0) is is_neglected


def test_a_newcomer_raises_affiliation_at_once(still):
    still.notice()
    assert still.levels[Motive.AFFILIATION] >= still.settings.initiative.peak


def test_autonomy_counts_intentions_down_to_the_confidence_floor(still):
    still.meet("ada")
    still.turn("I'm going to see the whale.")
    still.wait(minutes=95)
    assert still.levels[Motive.AUTONOMY] > 0
    still.wait(minutes=10)
    assert still.levels[Motive.AUTONOMY] == 0


@pytest.mark.parametrize(
    ("axes", "levels"),
    [
        ((0, 1, 0), (0.2, 0.2, 0.2, 0.2)),
        ((1, 0, 0), (0.15, 0.3, 0.3, 0.15)),
        ((0, 0, -1), (0, 0, 0, 0.3)),
        ((0, 0, 1), (0, 0, 0, 0)),
        ((-1, -1, 0), (0, 0, 0, 0)),
    ],
)
def test_mood_adds_its_share(inner, axes, levels):
    inner.set_own(mood=Mood(axes, "", inner.now))
    inner.tick()
    assert [inner.levels[motive] for motive in AXES] == approx(levels)


@pytest.mark.parametrize(
    ("trait", "motive"),
    [
        ({"openness": 1}, Motive.CURIOSITY),
        ({"conscientiousness": 1}, Motive.COMPETENCE),
        ({"extraversion": 1}, Motive.AFFILIATION),
        ({"agreeableness": 0}, Motive.AUTONOMY),
    ],
)
def test_the_matching_trait_adds_up_to_a_quarter(inner, trait, motive):
    inner.change("mood", on=False)
    inner.set_traits(**trait)
    inner.tick()
    assert inner.levels == dict.fromkeys(AXES, 0) | {motive: 0.25}


def test_a_drive_stops_at_one(still):
    still.meet("ada")
    still.world = replace(still.world, neglected=10)
    still.change("personality", on=True)
    still.set_traits(extraversion=1)
    still.notice()
    assert still.levels[Motive.AFFILIATION] == 1


@pytest.mark.parametrize(("arousal", "lines"), [(0.24, 0), (0.26, 4)])
def test_the_section_lists_drives_from_a_twentieth(inner, arousal, lines):
    inner.set_own(mood=Mood((0, arousal, 0), "", inner.now))
    inner.tick()
    assert (inner.snapshot.texts["drives"] or "").count(": 0.1 — mood") == lines
