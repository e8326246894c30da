"""Arriving and leaving open and close a visit."""

import asyncio

import pytest

from firmware_app.language import language
from firmware_app.modules.control.cues import Touched
from tests.modules.control.turn.rig import STORY


def remembers_kites(rig):
    return "kites" in rig.last_prompt()


def test_someone_who_stops_is_greeted_at_once_and_once(rig, hall):
    async def visit():
        await hall.arrives(1, then_wait_s=0.5)
        await hall.arrives(2, 20, then_wait_s=100)

    hall.play(visit)
    assert rig.all("speaking", "t")[0] - rig.all("arrived", "t")[0] < 0.5
    assert rig.all("said") == [*hall.greetings(), language.line("memory.common.offer")]
    assert (len(hall.greetings()), rig.all("arrived", "track")) == (1, [1, 2])
    assert "thinking" not in rig.activities()


def test_someone_walking_past_is_looked_at_and_not_greeted(rig, hall):
    async def visit():
        hall.shows(1, -25, arrived=False)
        await asyncio.sleep(1)
        looked_at = hall.gaze()
        await hall.leaves(1)
        return looked_at

    assert hall.play(visit) == pytest.approx(-25, abs=5)
    assert rig.all("said") == rig.all("arrived", "t") == rig.all("left", "t") == []


def test_a_greeting_needs_no_drive_but_keeps_to_the_operators_switch(rig, hall):
    social = rig.settings.social
    rig.change("social", drives=social.drives.model_copy(update={"on": False}))
    hall.play(lambda: hall.arrives(1))
    assert len(hall.greetings()) == 1
    rig.change("social", initiative=social.initiative.model_copy(update={"on": False}))
    hall.play(lambda: hall.arrives(2))
    assert len(hall.greetings()) == 1


@pytest.mark.parametrize("after_s", [-1.0, -0.1, 0.05, 0.25])
def test_a_visitor_who_speaks_first_is_answered_and_not_spoken_over(rig, hall, after_s):
    async def speaks():
        await asyncio.sleep(2 + after_s)
        return await hall.say("I like kites.", lasting_s=2)

    async def visit():
        hall.shows(1, arrived=False)
        speaking = asyncio.create_task(speaks())
        await asyncio.sleep(1.9)
        await hall.arrives(1)
        return await speaking

    stopped_at = hall.play(visit)
    assert not any(block.any() for at, block in rig.played if at < stopped_at - 0.1)
    assert (hall.heard(), hall.greetings()) == (["I like kites."], [])


def test_a_greeting_waits_for_a_couple_to_stop_talking_but_not_for_the_hall(rig, hall):
    hall.has_array = True

    async def visit():
        hall.shows(2, 15, head_yaw=-60, facing=False)
        hall.shows(1, -15, head_yaw=60, facing=False)
        await asyncio.sleep(0.2)
        talking = asyncio.create_task(hall.voice(15, "Then we took the bus home.", 4))
        await hall.arrives(1, -15, head_yaw=60, facing=False)
        stopped_at = await talking
        await asyncio.sleep(8)
        await hall.leaves(1)
        await hall.leaves(2, then_wait_s=10)
        chatter = asyncio.create_task(hall.chatter(9))
        await asyncio.sleep(2)
        await hall.arrives(3)
        await chatter
        return stopped_at

    stopped_at = hall.play(visit, then_wait_s=2)
    first, second = rig.all("speaking", "t")
    assert 0 < first - stopped_at < 2
    assert second - rig.all("arrived", "t")[-1] < 0.5
    assert rig.all("said", "interrupted") == [False, False]


@pytest.mark.parametrize(("away_s", "is_same_visit"), [(1, True), (4, False)])
def test_leaving_closes_the_visit_but_turning_round_does_not(rig, hall, away_s, is_same_visit):
    async def visit():
        await hall.arrives(1, then_wait_s=4)
        await hall.say("I like kites.", then_wait_s=4)
        await hall.leaves(1, then_wait_s=away_s)
        await hall.arrives(2, then_wait_s=4)
        await hall.say("I love balloons.")

    hall.play(visit)
    assert rig.all("left", "track") == [1]
    assert (remembers_kites(rig), len(hall.greetings())) == (is_same_visit, 2 - is_same_visit)


def test_nobody_takes_over_the_visit_of_someone_identified(rig, hall):
    rig.subject = "ada"

    async def visit():
        await hall.arrives(1, then_wait_s=4)
        await hall.say("I like kites.", then_wait_s=4)
        await hall.leaves(1, then_wait_s=0.1)
        await hall.arrives(2, then_wait_s=4)
        await hall.say("I love balloons.")

    hall.play(visit)
    assert "I like kites." not in rig.history()


def test_the_next_in_a_queue_gets_a_visit_of_their_own(rig, hall):
    async def visit():
        await hall.arrives(1, then_wait_s=4)
        await hall.say("I like kites.", then_wait_s=2)
        await hall.arrives(2, 20, distance_m=1.9, then_wait_s=4)
        assert len(hall.greetings()) == 1
        await hall.leaves(1, then_wait_s=8)
        await hall.say("I love balloons.")

    hall.play(visit)
    assert (remembers_kites(rig), len(hall.greetings())) == (False, 2)


def test_a_companion_may_leave_and_a_reader_may_take_their_time(rig, hall):
    async def visit():
        await hall.arrives(1)
        await hall.arrives(2, 20, salience=0.1, then_wait_s=4)
        await hall.say("I like kites.", then_wait_s=2)
        await hall.leaves(2, then_wait_s=100)
        await hall.say("I love balloons.", then_wait_s=200)
        assert remembers_kites(rig)
        await hall.say("I love trains.")

    hall.play(visit)
    assert (remembers_kites(rig), len(hall.greetings())) == (False, 1)


def test_it_does_not_go_on_talking_to_an_empty_hall(rig, hall):
    async def visit():
        await hall.arrives(1, then_wait_s=4)
        await hall.into_story(0.2)
        await hall.leaves(1)

    hall.play(visit, then_wait_s=60)
    assert rig.all("said", "interrupted") == [False, True]
    assert STORY.startswith(rig.all("said")[1])


def test_a_camera_that_fails_ends_no_visit_and_repeats_no_greeting(rig, hall):
    async def visit():
        await hall.arrives(1, then_wait_s=4)
        dark = asyncio.create_task(hall.goes_dark(10))
        await hall.say("I like kites.")
        await dark
        await hall.arrives(2, then_wait_s=4)
        await hall.say("I love balloons.")

    hall.play(visit)
    assert (hall.heard(), rig.all("left", "t")) == (["I like kites.", "I love balloons."], [])
    assert (remembers_kites(rig), len(hall.greetings())) == (True, 1)


def test_someone_unseen_at_the_screen_keeps_their_visit_while_others_come_and_go(rig, hall):
    async def visit():
        rig.modules.cues.post(Touched())
        await asyncio.sleep(4)
        await rig.type("I like kites.")
        await asyncio.sleep(3)
        await hall.arrives(1, then_wait_s=2)
        await hall.leaves(1, then_wait_s=15)
        await rig.type("I love balloons.")

    hall.play(visit)
    assert remembers_kites(rig)


def test_a_newcomer_does_not_inherit_a_visit_that_has_gone_quiet(rig, hall):
    async def visit():
        await rig.type("I like kites.")
        await asyncio.sleep(20)
        await hall.arrives(1, then_wait_s=4)
        await hall.say("I love balloons.")

    hall.play(visit)
    assert (remembers_kites(rig), len(hall.greetings())) == (False, 1)
