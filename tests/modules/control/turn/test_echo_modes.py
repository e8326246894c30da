import asyncio

import pytest

from firmware_app.engines.loading import load_canceller
from tests.modules.control.turn.rig import STORY


@pytest.mark.parametrize("echo", ["cancel", "hardware", "half_duplex"])
def test_the_canceller_is_loaded_only_when_asked_for(rig, echo):
    rig.change("hearing", echo=echo)
    assert (load_canceller(rig.settings) is not None) == (echo == "cancel")


def test_in_half_duplex_it_is_deaf_to_its_own_voice_and_then_hears_again(rig, hall):
    rig.change("hearing", echo="half_duplex")
    hall.echo = "Something else altogether."

    async def visit():
        await hall.into_story()
        await hall.say("Wait, stop please!")
        await hall.until("said")
        await asyncio.sleep(0.5)
        await hall.say("I like balloons.")

    hall.play(visit)
    assert rig.all("heard") == ["I like kites.", "I like balloons."]
    assert rig.all("said") == [STORY, "How nice!"]


def test_in_half_duplex_the_button_still_interrupts(rig, hall):
    rig.change("hearing", echo="half_duplex")

    async def visit():
        await hall.into_story()
        await hall.say_by_button("I like balloons.")

    hall.play(visit)
    assert rig.all("heard") == ["I like kites.", "I like balloons."]
    assert rig.all("said", "interrupted") == [True, False]


def test_with_a_hardware_canceller_a_voice_interrupts(rig, hall):
    rig.change("hearing", echo="hardware")

    async def visit():
        await hall.into_story()
        await hall.say("Wait, stop please!")

    hall.play(visit)
    assert rig.all("heard") == ["I like kites.", "Wait, stop please!"]
    assert rig.all("said", "interrupted") == [True, False]


@pytest.mark.parametrize("leak", ["Sounds like great fun.", "Grape."])
def test_what_leaks_past_a_canceller_is_never_a_turn_or_an_interruption(rig, hall, leak):
    async def visit():
        await hall.into_story(1.5)
        await hall.say(leak, 0.3)
        await hall.until("said")
        await hall.say("You told me.", 0.3)  # the room rings on

    hall.play(visit)
    assert (rig.all("heard"), rig.all("said")) == (["I like kites."], [STORY])
