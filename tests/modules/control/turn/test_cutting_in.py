"""A voice over Usher's own."""

import asyncio
import itertools

import pytest

from firmware_app.contracts.sound import Yielding
from tests.modules.control.turn.rig import STORY


def test_it_lowers_its_voice_then_stops_then_hears_the_whole_sentence(rig, hall):
    async def visit():
        await hall.into_story(1.7)
        began_at = rig.clock.now
        await hall.say("Wait, I love", then_wait_s=0.2)
        return began_at, await hall.say("red balloons too.")

    began_at, stopped_at = hall.play(visit)
    volumes = [hall.volume(began_at + tenths / 10) for tenths in range(22)]
    assert [volume for volume, _ in itertools.groupby(volumes)] == [1, Yielding.LOWERED.value, 0]
    assert volumes[6] == 0
    assert rig.all("heard") == ["I like kites.", "Wait, I love red balloons too."]
    assert rig.all("said", "interrupted") == [True, False]
    assert rig.all("said", "t")[0] - began_at < 0.6
    assert hall.volume(rig.all("speaking", "t")[1] + 0.15) == 1
    assert {f.activity for f in rig.frames if began_at + 0.6 < f.time_s < stopped_at} == {
        "listening"
    }


def test_history_keeps_only_the_words_that_were_played(rig, hall):
    async def visit():
        await hall.into_story(1.7)
        await hall.say("I love red balloons too.", 3)

    hall.play(visit)
    played = rig.all("said")[0]
    assert STORY.startswith(played)
    assert 6 <= len(played.split()) <= 9  # 2.2 s of them
    assert rig.history() == ["I like kites.", played]


def test_a_reply_cancelled_before_its_first_word_leaves_no_turn(rig, hall):
    async def visit():
        rig.thinking.takes_s = 2
        await hall.say("I like kites.")
        await hall.until("heard")
        await asyncio.sleep(0.1)
        return await rig.type("I like balloons.")

    assert hall.play(visit).text == "How nice!"
    assert rig.history() == []
    assert rig.all("said") == ["How nice!"]


@pytest.mark.parametrize("murmur", ["Mm-hm.", "Okay.", "Yeah, right."])
def test_it_keeps_talking_through_a_murmur(rig, hall, murmur):
    async def visit():
        await hall.into_story(1.7)
        return await hall.say(murmur, 0.3)

    stopped_at = hall.play(visit)
    assert all(hall.volume(stopped_at + tenths / 10) for tenths in range(-3, 10))
    assert hall.volume(stopped_at + 1) == 1
    assert (rig.all("heard"), rig.all("said")) == (["I like kites."], [STORY])


@pytest.mark.parametrize("written", ["(coughs)", "Okay, I see.", "sounds like great fun"])
def test_it_carries_on_after_a_false_alarm(rig, hall, written):
    async def visit():
        await hall.into_story(1.7)
        return await hall.say(written, 1.5)

    stopped_at = hall.play(visit)
    assert (hall.volume(stopped_at), hall.volume(stopped_at + 0.8)) == (0, 1)
    assert (rig.all("heard"), rig.all("said")) == (["I like kites."], [STORY])
    assert rig.activities()[-4:] == ["speaking", "listening", "speaking", "idle"]


def test_it_carries_on_if_the_microphone_dies_under_a_voice(rig):
    async def visit():
        rig.talker.script = [STORY]
        await rig.say("I like kites.", then_wait_s=2)
        rig.begin_speech()
        await asyncio.sleep(30)

    rig.play(visit)
    assert rig.all("said") == [STORY]
    assert rig.activities()[-1] == "idle"


@pytest.mark.parametrize("steps", range(4))
def test_giving_way_just_as_a_reply_ends_does_not_silence_the_next(rig, steps):
    """The floor is still taken for a few steps of the loop after the mouth has finished."""

    async def visit():
        ended = asyncio.Event()
        silence = rig.speaker.silence
        rig.speaker.silence = lambda: (silence(), ended.set())
        await rig.say("I like kites.", then_wait_s=0)
        await ended.wait()
        for _ in range(steps):
            await asyncio.sleep(0)
        await rig.modules.control.station.floor.give_way(Yielding.STOPPED)
        await asyncio.sleep(1)
        await rig.say("I like balloons.")

    rig.play(visit)
    assert rig.all("said") == ["How nice!"] * 2
