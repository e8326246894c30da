import asyncio

import pytest

from tests.modules.control.turn.rig import STORY


def test_muted_it_hears_nothing_even_under_the_button_and_shows_it(rig, hall):
    async def visit():
        hall.ear.toggle_mute()
        await hall.say("This is private.", then_wait_s=2)
        await hall.say_by_button("So is this.")
        await asyncio.sleep(0.1)
        assert rig.frames[-1].ear.muted
        assert (rig.activities(), rig.recogniser.lengths_s) == (["idle"], [])
        hall.ear.toggle_mute()
        await hall.say("I like kites.")

    hall.play(visit)
    assert rig.all("heard") == ["I like kites."]


@pytest.mark.parametrize(
    ("pause_s", "goes_on"),
    [(0, False), (0.2, False), (0.7, False), (0.7, True)],
    ids=["speaking", "being recognised", "guessed at", "speaking again"],
)
def test_muting_drops_an_utterance_that_is_not_over(rig, hall, pause_s, goes_on):
    rig.sentences.unfinished.add("My secret is the")

    async def visit():
        await hall.say("My secret is the", then_wait_s=pause_s)
        if goes_on:
            await hall.say("red")
        hall.ear.toggle_mute()
        await asyncio.sleep(5)
        assert rig.activities() == ["idle", "listening", "idle"]
        hall.ear.toggle_mute()
        await hall.say("I like kites.")

    hall.play(visit)
    assert rig.all("heard") == ["I like kites."]
    assert "secret" not in rig.last_prompt()


def test_muting_just_after_a_turn_has_ended_leaves_its_reply_alone(rig, hall):
    async def visit():
        await hall.say("I like kites.")
        await hall.until("heard")
        hall.ear.toggle_mute()

    hall.play(visit)
    assert rig.all("said") == ["How nice!"]


@pytest.mark.parametrize("pause_s", [0, 0.2])
def test_a_reply_that_had_given_way_carries_on_once_muted(rig, hall, pause_s):
    async def visit():
        await hall.into_story()
        await hall.say("Somebody else is talking.", then_wait_s=pause_s)
        hall.ear.toggle_mute()

    hall.play(visit)
    assert (rig.all("heard"), rig.all("said")) == (["I like kites."], [STORY])
