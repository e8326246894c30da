import pytest

from firmware_app.contracts.extras import Extra
from firmware_app.contracts.response import Aside, Motive
from firmware_app.language import language
from firmware_app.social import tick
from firmware_app.social.state import Drive

CURIOSITY = Motive.CURIOSITY
LINE = Aside(language.line(f"memory.for_goals.{CURIOSITY}"), CURIOSITY, (Extra.HIGHLIGHT,))


@pytest.fixture
def drive(inner, monkeypatch):
    """Holds the drives where the test puts them."""
    monkeypatch.setitem(tick.STEPS, "drives", lambda world, moments, context: world)

    def drive(**levels):
        inner.set_own(drives=tuple(Drive(Motive(name), at, "") for name, at in levels.items()))
        inner.tick()

    return drive


def aims(inner):
    return [aim.motive for aim in inner.own.aims]


def test_a_goal_is_proposed_when_its_drive_is_strong_enough(inner, drive):
    drive(curiosity=0.39)
    assert inner.snapshot.texts["goals"] is None
    drive(curiosity=0.4)
    assert "what interests people" in inner.snapshot.texts["goals"]


def test_only_the_three_strongest_become_goals(inner, drive):
    drive(curiosity=0.5, competence=0.6, affiliation=0.7, autonomy=0.8)
    assert aims(inner) == [Motive.AUTONOMY, Motive.AFFILIATION, Motive.COMPETENCE]


def test_a_goal_changes_what_it_asks_is_achieved_and_then_cools_down(inner, drive):
    inner.turn(times=2)
    assert inner.lines == []
    drive(curiosity=0.5)
    assert inner.lines == [LINE]
    inner.turn(aside=LINE)
    inner.turn()
    assert inner.own.ended_aims[CURIOSITY].achieved
    inner.wait(minutes=59)
    assert aims(inner) == []
    inner.wait(minutes=1)
    assert aims(inner) == [CURIOSITY]


def test_a_goal_is_dropped_after_two_unbroken_hours_of_a_weak_drive(inner, drive):
    for level in (0.5, 0.19, 0.2, 0.19):
        drive(curiosity=level)
        inner.wait(minutes=119)
        assert aims(inner) == [CURIOSITY]
    inner.wait(minutes=1)
    assert aims(inner) == []


def test_a_goal_is_dropped_after_five_failures(inner, drive):
    drive(curiosity=0.5)
    for _ in range(5):
        assert aims(inner) == [CURIOSITY]
        inner.turn(aside=LINE)
        inner.leave()
    assert aims(inner) == []
    assert not inner.own.ended_aims[CURIOSITY].achieved


def test_the_operators_goals_come_first(inner, drive):
    inner.change("goals", mention=["The shop has a sale."])
    drive(curiosity=0.9)
    inner.turn(times=2)
    notice, _ = inner.lines
    assert notice == Aside("The shop has a sale.", Motive.OPERATOR)
    inner.turn(aside=notice)
    assert inner.lines == []
    inner.turn(times=3)
    assert inner.lines == [LINE]
