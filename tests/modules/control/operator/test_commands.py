import asyncio

import pytest

from firmware_app.contracts.control import GoalFailed
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.requests import GiveCommand
from firmware_app.modules.storage.access import Access
from tests.modules.control.turn.rig import STORY
from tests.modules.control.visit.rig import Concourse


def last_sound_at(rig):
    return max(at for at, block in rig.played if abs(block).max() > 0)


@pytest.mark.parametrize("echo", ["cancel", "half_duplex"])
def test_a_pause_silences_it_until_it_is_resumed(rig, operator, echo):
    rig.change("hearing", echo=echo)
    rig.talker.script = [STORY]

    async def visit():
        await rig.say("I like kites.", then_wait_s=3)
        paused_at = rig.clock.now
        await operator.does("pause")
        await rig.say("Where is the sauna?")
        assert paused_at - 0.2 <= last_sound_at(rig) <= paused_at + 0.2
        assert rig.frames[-1].trouble.startswith("Paused by the staff")
        await operator.does("resume", 1)
        await rig.say("Where is the sauna?")

    rig.play(visit)
    assert rig.all("heard") == ["I like kites.", "Where is the sauna?"]
    assert rig.all("said", "interrupted") == [True, False]
    assert not rig.frames[-1].trouble


@pytest.mark.parametrize("after_s", [0.5, 1.1, 1.45, 1.6])
def test_a_pause_at_any_moment_of_a_turn_leaves_it_unanswered(rig, operator, after_s):
    rig.thinking.takes_s = 1

    async def visit():
        saying = asyncio.create_task(rig.say("I like kites.", by_button=True))
        await operator("attend", after_s)
        await operator.does("pause")
        await saying

    rig.play(visit)
    assert rig.all("said") == []
    assert rig.frames[-1].activity == "idle"


def test_a_pause_keeps_the_visit_and_a_stop_ends_it(rig, operator):
    async def visit():
        await rig.type("I like kites.")
        await operator.does("pause", 1)
        assert (await rig.type("Hello?")).text.startswith("Paused")
        await operator.does("resume")
        await rig.type("And balloons.")
        assert "kites" in rig.last_prompt()
        await operator.does("stop", 1)
        await operator.does("start")
        await rig.type("I am happy.")
        assert "kites" not in rig.last_prompt()

    rig.play(visit)


def test_orders_outlast_a_restart(rig, operator):
    async def give():
        await operator.does("autonomy", level="approve-actions")
        await operator.does("deny", what="door")
        await operator.does("goal", text="Try the steam room.")
        await operator.does("stop")
        return await operator.status()

    async def restarted():
        await rig.say("Hello!")
        return await operator.status()

    assert rig.play(give) == rig.play(restarted)
    assert rig.all("heard") == []
    assert rig.frames[-1].trouble.startswith("Switched off")


@pytest.mark.parametrize(
    ("command", "error", "hint"),
    [
        ({"command": "resume"}, "wrong_state", "pause or stop"),
        ({"command": "start"}, "wrong_state", "running"),
        ({"command": "override", "text": "No."}, "wrong_state", "an announcement"),
        ({"command": "allow", "what": 7}, "unknown", "7"),
        ({"command": "deny", "what": "dance"}, "unknown", "show, point, call-staff, door"),
        ({"command": "answer", "number": 3, "text": "Hi."}, "unknown", "no alert 3"),
        ({"command": "pulse", "line": "hatch"}, "unknown", "hatch"),
        ({"command": "attend", "track": 4}, "unknown", "Person 4"),
        ({"command": "goal", "text": "mention the 4 pm tour"}, "unknown", "very sentence"),
        ({"command": "goal", "text": "mention the zoo"}, "unknown", "very sentence"),
        ({"command": "fly"}, "malformed", "fly"),
        ({"command": "say"}, "malformed", "text is missing"),
        ({"command": "say", "text": " ... "}, "malformed", "needs words"),
        ({"command": "say", "text": "a\x1b[2J"}, "malformed", "control characters"),
        ({"command": "say", "text": "a" * 501}, "malformed", "500"),
        ({"command": "pause", "for": 3}, "malformed", "for is not a known key"),
        ({"command": "autonomy", "level": "high"}, "malformed", "approve-replies"),
        ({"command": "seen", "number": "1"}, "malformed", "integer"),
        ({"command": "seen", "number": 2**70}, "malformed", "less than"),
        ({"command": "goal", "text": "Hi.", "minutes": float("nan")}, "malformed", "minutes"),
        (["pause"], "malformed", "object"),
    ],
)
def test_a_rejected_command_says_why_and_changes_nothing(rig, operator, command, error, hint):
    async def visit():
        before = await operator.status()
        receipt = await rig.request(GiveCommand(command))
        await asyncio.sleep(2)
        assert await operator.status() == before
        return receipt

    receipt = rig.play(visit)
    assert (receipt["accepted"], receipt["error"]) == (False, error)
    assert hint in receipt["reason"]
    assert rig.all("said") == []


def test_say_cuts_into_a_reply_but_not_into_another_announcement(rig, operator):
    rig.talker.script = [STORY]

    async def visit():
        await rig.say("I like kites.", then_wait_s=2)
        await operator.does("say", 0.5, text="We close in ten minutes.")
        await operator.does("say", 10, text="Please collect your coats.")

    rig.play(visit)
    assert rig.all("said")[1:] == ["We close in ten minutes.", "Please collect your coats."]
    assert rig.all("said", "interrupted") == [True, False, False]


def test_say_does_not_wait_for_a_long_speech(rig, operator):
    async def visit():
        saying = asyncio.create_task(rig.say("On and on.", lasting_s=12, then_wait_s=0))
        await asyncio.sleep(1)
        await operator.does("say", 3, text="Mind the step.")
        assert rig.all("said") == ["Mind the step."]
        await saying

    rig.play(visit)


def test_an_override_breaks_off_the_reply(rig, operator):
    rig.talker.script = [STORY]

    async def visit():
        await rig.say("I like kites.", then_wait_s=2)
        await operator.does("override", 8, text="Sorry, kites are not allowed.")

    rig.play(visit)
    assert rig.all("said", "interrupted") == [True, False]
    assert rig.all("said")[-1] == "Sorry, kites are not allowed."


@pytest.mark.parametrize(
    ("goal", "line", "until"),
    [
        ("mention the 2 pm tour", "14:00", "14:00"),
        ("Tell visitors about the roof tour.", "11:00", "11:00"),
        ("promote towel hire", "Towels can be hired at the desk for £2.", "23:59"),
        ("mention that the slide is shut", "The slide is shut.", "23:59"),
        ("The slide opens at noon!", "The slide opens at noon!", "23:59"),
    ],
)
def test_a_goal_is_mentioned_once_to_each_visitor(rig, operator, goal, line, until):
    async def visit():
        assert f"Until 2030-05-14 {until}" in await operator.does("goal", 1, text=goal)
        replies = [(await rig.type("Hello!")).text for _ in range(5)]
        await asyncio.sleep(60)
        return replies, (await rig.type("Hello!")).text

    first, second = rig.play(visit)
    assert [line in reply for reply in first] == [True, False, False, False, False]
    assert line in second


@pytest.mark.parametrize("how", ["expires", "dropped"])
def test_a_goal_ends(rig, operator, how):
    async def visit():
        await operator.does("goal", text="Try the slide.", minutes=1)
        await (asyncio.sleep(130) if how == "expires" else operator.does("drop-goals", 1))
        return (await rig.type("Hello!")).text, (await operator.status())["mentions"]

    assert rig.play(visit) == ("How nice!", [])


def test_a_goal_is_rejected_when_goals_are_off(rig, operator):
    rig.change("social", goals=rig.settings.social.goals.model_copy(update={"on": False}))

    async def visit():
        return await operator("goal", text="Try the slide."), await operator.status()

    receipt, status = rig.play(visit)
    assert (receipt["error"], status["mentions"]) == ("not_possible", [])


def test_a_full_disk_does_not_keep_it_from_pausing(rig, operator, monkeypatch):
    async def full(*_):
        raise UsherError("The disk is full.")

    monkeypatch.setattr(Access, "keep_standing", full)

    async def visit():
        return await operator.does("pause"), (await operator.status())["mode"]

    reason, mode = rig.play(visit)
    assert (mode, "a restart undoes it" in reason) == ("paused", True)


def test_it_attends_to_one_person_until_they_go(rig, operator):
    hall = Concourse(rig)
    hall.has_array, scans = True, []
    hall.scan = scans.append

    async def visit():
        await hall.arrives(1, -25, facing=True, arrived=True)
        await hall.arrives(2, 25, 8, facing=True, arrived=True)
        await operator.does("attend", 2, track=2)
        await hall.voice(-25, "I like kites.", then_wait_s=6)
        assert hall.gaze() > 15
        await hall.voice(25, "I like boats.", then_wait_s=6)
        await hall.leaves(2, 6)
        await hall.voice(-25, "I like trains.", then_wait_s=6)

    hall.play(visit)
    assert hall.heard() == ["I like boats.", "I like trains."]
    assert scans == [False, True]


def test_an_agent_may_not_join_or_end_a_persons_visit(rig, operator):
    async def visit():
        talk, leave = rig.modules.tools["usher"]
        assert "first floor" in (await talk("Where is the sauna?")).text
        await rig.say("I like kites.", then_wait_s=5)
        with pytest.raises(GoalFailed, match="constraint_conflict"):
            await talk("What did I just say?")
        await leave()
        await rig.type("And balloons.")
        assert "kites" in rig.last_prompt()
        await asyncio.sleep(60)
        await talk("Hello!")
        assert "kites" not in rig.last_prompt()

    rig.play(visit)
