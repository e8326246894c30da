"""What holds whatever the visitor does, and whenever Usher is stopped."""

import asyncio
import random

import pytest

from firmware_app.modules.control.cues import Typed
from tests.modules.control.turn.rig import STORY

WORDS = ["I like kites.", "Where is the", "Is there a zoo?", "Mm-hm.", "No.", "(coughs)", "Wait!"]


def assert_every_directive_got_one_status(rig):
    assert sorted(rig.all("status", "id")) == rig.all("directive", "id")


@pytest.mark.parametrize("seed", range(18))
def test_any_order_of_speech_pauses_typing_and_mutes_ends_at_rest(rig, hall, seed, caplog):
    rng, typed = random.Random(seed), []
    rig.change("hearing", echo=["cancel", "hardware", "half_duplex"][seed % 3])
    rig.sentences.unfinished.add("Where is the")

    async def visit():
        for _ in range(40):
            rig.talker.script = [rng.choice([STORY, "Oh good!", "Are you having fun?"])]
            rig.recognising.takes_s = rng.choice([0, 0.1, 1.2])
            rig.thinking.takes_s = rng.choice([0, 0.2, 2])
            match rng.randrange(8):
                case 0:
                    typed.append(Typed(rng.choice(WORDS)))
                    rig.modules.cues.post(typed[-1])
                case 1:
                    hall.ear.toggle_mute()
                    await hall.say("Private.", rng.choice([0.04, 1]))
                    hall.ear.toggle_mute()
                case 2:
                    await hall.say_by_button(rng.choice(WORDS))
                case _:
                    lasting_s, confidence = rng.choice([0.1, 0.3, 1]), rng.choice([0.1, 0.9, 0.9])
                    await hall.say(rng.choice(WORDS), lasting_s, confidence=confidence)
            await asyncio.sleep(rng.choice([0, 0.1, 0.3, 0.7, 1.5, 5]))
        await asyncio.sleep(15)
        await hall.say("I love red balloons.")

    hall.play(visit, then_wait_s=15)
    assert_every_directive_got_one_status(rig)
    assert all(message.content.strip() for prompt in rig.talker.prompts for message in prompt)
    assert all(line.reply.done() for line in typed)
    assert not any("Private" in text for text in rig.all("heard"))
    assert len(rig.all("speaking", "t")) == len(rig.all("said"))
    assert rig.all("heard")[-1] == "I love red balloons."
    assert rig.all("said", "t")[-1] > rig.all("heard", "t")[-1]
    assert (rig.frames[-1].activity, rig.frames[-1].saying, rig.speaker.busy) == ("idle", "", False)
    assert caplog.records == []


@pytest.mark.parametrize("after_s", [0.5, 1.2, 1.6, 1.95, 3, 4.3, 4.8, 5.2])
def test_stopping_at_any_point_is_prompt_and_leaves_nothing_running(rig, hall, after_s, caplog):
    rig.sentences.unfinished.add("I like my")
    rig.talker.script = [STORY]

    async def talk():
        await hall.say("I like my", then_wait_s=3)
        await hall.say("Wait, stop please!")

    async def visit():
        talking = asyncio.create_task(talk())
        await asyncio.sleep(after_s)
        rig.running.cancel()
        await asyncio.wait([rig.running], timeout=0.01)
        assert rig.running.cancelled()
        assert not rig.speaker.busy
        assert_every_directive_got_one_status(rig)
        await talking

    hall.play(visit, then_wait_s=1)
    assert len(rig.all("speaking", "t")) == len(rig.all("said"))
    assert caplog.records == []
