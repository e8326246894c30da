"""The talk button, and its suggestion in a loud room."""

import asyncio

from firmware_app.modules.capture.ear import BUTTON_ONLY_S
from firmware_app.modules.capture.recognition import SO_FAR_UNTIL_S
from tests.modules.control.turn.rig import LOUD_ROOM, STORY


def test_with_hold_to_talk_only_what_is_said_under_the_button_is_heard(rig, hall):
    rig.change("hearing", hold_to_talk=True)

    async def visit():
        await hall.say("Somebody else is talking.")
        await hall.say_by_button("I like kites.")
        await hall.say("And they go on and on.", 5)

    hall.play(visit)
    assert (rig.all("heard"), rig.all("said")) == (["I like kites."], ["How nice!"])


def test_no_pause_ends_a_turn_under_the_button_and_letting_go_ends_it_at_once(rig, hall):
    rig.sentences.unfinished.add("I like kites and")

    async def visit():
        hall.ear.hold(True)
        await hall.say("I like kites", then_wait_s=3)
        stopped_at = await hall.say("and")
        hall.ear.hold(False)
        return stopped_at

    stopped_at = hall.play(visit)
    assert rig.all("heard") == ["I like kites and"]
    assert rig.all("heard", "t")[0] < stopped_at + rig.recognising.takes_s + 0.05


def test_pressing_the_button_in_mid_sentence_loses_nothing(rig, hall):
    async def visit():
        await hall.say("I like")
        await hall.say_by_button("kites.")

    hall.play(visit)
    assert rig.all("heard") == ["I like kites."]


def test_a_button_that_sticks_is_given_up_on(rig, hall):
    async def visit():
        hall.ear.hold(True)
        await hall.say("I like kites.", then_wait_s=60)

    hall.play(visit)
    assert rig.all("said") == ["How nice!"]
    assert sum(each > SO_FAR_UNTIL_S for each in rig.recogniser.lengths_s) == 1


def test_the_button_is_suggested_while_the_room_stays_loud(rig, hall):
    async def visit():
        suggested = []
        for hall.noise, seconds in [(0, 10), (LOUD_ROOM, 3), (LOUD_ROOM, 10), (0, 4)]:
            await asyncio.sleep(seconds)
            suggested.append(rig.frames[-1].ear.noisy)
        return suggested

    assert hall.play(visit) == [False, False, True, False]


def test_once_the_button_is_used_in_a_loud_room_the_crowd_is_shut_out_for_a_while(rig, hall):
    hall.noise, rig.talker.script = LOUD_ROOM, [STORY]

    async def visit():
        await asyncio.sleep(10)
        await hall.say_by_button("I like kites.")
        await hall.until("speaking")
        await hall.say("Somebody else is talking.", 2, then_wait_s=BUTTON_ONLY_S)
        await hall.say("I like balloons.")

    hall.play(visit)
    assert rig.all("heard") == ["I like kites.", "I like balloons."]
    assert rig.all("said")[0] == STORY
