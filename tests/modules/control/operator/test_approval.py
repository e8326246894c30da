import asyncio

import pytest

from firmware_app.modules.control.cues import Repeat

SAUNA = "The sauna is on the first floor, beside the showers."
SORRY = "Sorry, I can't answer that just now. Please look for a member of staff nearby."


@pytest.mark.parametrize(
    ("command", "said", "card"),
    [
        ({"command": "allow", "what": 1}, SAUNA, "Sauna"),
        ({"command": "deny", "what": 1}, SORRY, ""),
        ({"command": "override", "text": "It is shut today."}, "It is shut today.", ""),
        ({"command": "attend"}, SORRY, ""),  # nobody rules on it
    ],
)
def test_a_reply_waits_for_the_operator(rig, operator, command, said, card):
    async def visit():
        await operator.does("autonomy", level="approve-replies")
        await rig.say("Where is the sauna?", then_wait_s=5)
        pending = await operator.waiting()
        assert (pending["heard"], SAUNA in pending["proposal"]) == ("Where is the sauna?", True)
        assert (rig.all("speaking", "t"), rig.frames[-1].saying) == ([], "")
        assert rig.frames[-1].trouble.startswith("Waiting for the staff")
        assert rig.panel.showing.place == ""
        await operator.does(**command, then_wait_s=33)
        assert rig.panel.showing.place == card

    rig.play(visit)
    assert rig.all("said")[0].startswith(said)
    assert not rig.frames[-1].trouble


def test_what_was_overridden_is_never_repeated_or_remembered(rig, operator):
    rig.talker.script = ["Kites are for fools."]

    async def visit():
        await operator.does("autonomy", level="approve-replies")
        await rig.say("I like kites.", then_wait_s=2)
        await operator.does("override", 5, text="So do we all.")
        await operator.does("autonomy", level="autonomous")
        rig.modules.cues.post(Repeat())
        await asyncio.sleep(5)
        await rig.type("Lovely.")

    rig.play(visit)
    assert rig.all("said")[:2] == ["So do we all."] * 2
    assert "fools" not in rig.last_prompt()


def test_a_new_question_withdraws_the_reply_that_waited(rig, operator):
    async def visit():
        await operator.does("autonomy", level="approve-replies")
        await rig.say("Where is the sauna?", then_wait_s=3)
        await rig.say("Can I hire a towel?", then_wait_s=3)
        return await operator("allow", what=1), await operator.waiting()

    receipt, pending = rig.play(visit)
    assert (receipt["error"], pending["number"]) == ("unknown", 2)


@pytest.mark.parametrize("words", ["Help, there is a fire!", "Can I speak to a person?"])
def test_a_call_for_help_waits_for_nobody(rig, operator, words):
    async def visit():
        await operator.does("autonomy", level="approve-replies")
        await rig.say(words, then_wait_s=25)

    rig.play(visit)
    assert rig.all("speaking", "t")[0] < 3
    assert "has seen it yet" in rig.all("said")[0]


@pytest.mark.parametrize(
    ("ruling", "pulses", "said"),
    [
        ("allow", ["door"], "The door is unlocked."),
        ("deny", [], "I'm sorry, I'm not allowed to do that."),
        (None, [], "I'm sorry, I can't do that just now."),
    ],
)
def test_an_action_waits_for_the_operator(rig, operator, ruling, pulses, said):
    async def visit():
        await operator.does("autonomy", level="approve-actions")
        assert "ask the staff first" in (await rig.type("Open the door, please.")).text
        await rig.type("Open the door!")
        pending = await operator.waiting()
        assert (pending["proposal"], rig.all("pulse", "line")) == ("pulse: door", [])
        if ruling:
            await operator.does(ruling, what=pending["number"])
        await asyncio.sleep(32)

    rig.play(visit)
    assert rig.all("pulse", "line") == pulses
    assert rig.all("said")[2].startswith(said)


def test_an_action_is_checked_again_after_its_approval(rig, operator):
    async def visit():
        await operator.does("autonomy", level="approve-actions")
        await rig.type("Open the door.")
        await operator.does("deny", what="door")
        await operator.does("allow", 8, what=1)

    rig.play(visit)
    assert rig.all("pulse", "line") == []


@pytest.mark.parametrize("command", ["pause", "stop"])
def test_a_pause_withdraws_what_waited(rig, operator, command):
    async def visit():
        await operator.does("autonomy", level="approve-actions")
        await rig.type("Open the door.")
        await operator.does(command, 0.1)
        return await operator("allow", what=1)

    assert rig.play(visit)["error"] == "unknown"
    assert rig.all("released", "t")


def test_the_words_go_on_while_a_card_waits(rig, operator):
    async def visit():
        await operator.does("autonomy", level="approve-actions")
        assert (await rig.type("Where is the sauna?")).text.startswith(SAUNA)
        assert (await operator.waiting())["proposal"] == "show and point: Sauna"
        assert rig.panel.showing.place == ""
        before = len(rig.frames)
        await operator.does("allow", 3, what=1)
        assert rig.panel.showing.place == "Sauna"
        return max(frame.pose.head_yaw + frame.pose.gaze_yaw for frame in rig.frames[before:])

    assert rig.play(visit) > 20
