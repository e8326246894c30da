"""A reply is begun at every pause. If the visitor goes on, it must leave no trace."""

import pytest

from firmware_app.contracts.state import Emotion

WORRY = "I'm feeling nervous about the"
QUESTION = "Where is the helipad for the"


@pytest.fixture(autouse=True)
def quick_to_guess(rig):
    rig.recognising.takes_s = rig.thinking.takes_s = 0.05
    rig.sentences.unfinished |= {WORRY, QUESTION}


def stored(rig):
    return b"".join(file.read_bytes() for file in rig.folder.glob("usher.db*"))


def test_a_dropped_guess_is_not_said_shown_or_remembered(rig, hall):
    rig.talker.script = ["Poor you!", "Good for you!"]

    async def visit():
        await hall.say(WORRY, then_wait_s=0.7)
        assert rig.all("voiced", "t")
        await hall.say("weather no longer.")
        assert not any(block.any() for _, block in rig.played)
        assert {(frame.heard, frame.saying) for frame in rig.frames} == {("", "")}
        assert rig.face_state.state.emotion is Emotion.NEUTRAL
        await hall.until("said")
        await rig.type("Hello!")

    hall.play(visit)
    assert rig.all("said") == ["Good for you!", "How nice!"]
    assert rig.history() == [f"{WORRY} weather no longer.", "Good for you!"]


@pytest.mark.parametrize("dropped", [False, True])
def test_only_a_committed_guess_is_recorded(rig, hall, dropped):
    async def visit():
        await hall.say(QUESTION, then_wait_s=0.7)
        assert rig.all("voiced", "t")
        if dropped:
            await hall.say("", 0.5)
            hall.ear.toggle_mute()

    hall.play(visit)
    assert (b"helipad" in stored(rig)) is not dropped


def test_the_feeling_in_a_dropped_guess_does_not_colour_the_next_turn(rig, hall):
    async def visit():
        await hall.say(WORRY, then_wait_s=0.7)
        assert "worried" in rig.last_prompt()
        await hall.say("", 0.5)
        hall.ear.toggle_mute()
        await rig.type("I like kites.")

    hall.play(visit)
    assert "worried" not in rig.last_prompt()


def test_a_guess_that_holds_is_spoken_as_soon_as_the_wait_is_over(rig, hall):
    hall.play(lambda: hall.say(WORRY))
    [voiced], [heard], [speaking] = (rig.all(name, "t") for name in ("voiced", "heard", "speaking"))
    assert voiced < heard <= speaking <= heard + 0.11
