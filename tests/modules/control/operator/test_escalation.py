import asyncio

import pytest

from firmware_app.contracts.errors import UsherError
from firmware_app.modules.control.cues import EndVisit
from firmware_app.modules.storage.access import Access

ASK = "I am Zebedee. Can I speak to a real person?"
SENT = "I've left a message for the staff. Nobody has seen it yet."
ADVICE = "Please look for a member of staff nearby."


def test_the_visitor_is_told_the_truth_at_each_stage(rig, operator):
    rig.change("control", staff_line="bell")

    async def visit():
        await rig.type(ASK)
        (waiting,) = (await operator.status())["escalations"]
        assert (waiting["matter"], waiting["heard"]) == ("person", ASK)
        await rig.type("Is anyone coming?")
        await rig.type("Call a member of staff!")
        await operator.does("seen", 50, number=1)
        await operator.does("answer", 8, number=1, text="I am on my way.")
        await rig.type("What did they say?")
        return await operator.status(), await operator("answer", number=1, text="Again.")

    status, again = rig.play(visit)
    assert rig.all("said") == [
        SENT,
        *[f"Nobody has seen my message yet. {ADVICE}"] * 2,
        "A member of staff has seen my message, but hasn't answered yet.",
        *["Here is an answer from the staff. I am on my way."] * 2,
    ]
    assert (status["escalations"], again["error"]) == ([], "wrong_state")
    assert rig.all("pulse", "line") == ["bell"]


@pytest.mark.parametrize("words", [ASK, "Help, my friend has collapsed!"])
def test_when_nobody_replies_there_is_a_fallback_and_the_visit_ends(rig, operator, words):
    async def visit():
        await rig.type(words)
        await asyncio.sleep(200)
        return (await operator.status())["escalations"]

    (waiting,) = rig.play(visit)
    advice = ADVICE if words == ASK else rig.settings.conduct.emergency_message
    assert rig.all("said")[1] == f"Nobody has seen my message yet. {advice}"
    assert (waiting["progress"], waiting["heard"]) == ("waiting", None if words == ASK else words)


def test_the_queue_outlasts_a_restart_without_the_visitors_words(rig, operator):
    rig.replies(ASK)

    async def restarted():
        await rig.type("Get me the manager.")
        waiting = (await operator.status())["escalations"]
        return waiting, await operator.does("answer", 8, number=1, text="Your wallet is here.")

    waiting, reason = rig.play(restarted)
    assert [each["number"] for each in waiting] == [1, 2]
    assert "has gone" in reason
    assert not any("wallet" in text for text in rig.all("said"))
    assert not any(b"Zebedee" in file.read_bytes() for file in rig.folder.glob("*.db*"))


def test_an_answer_given_during_a_pause_is_spoken_at_once_to_that_visitor_only(rig, operator):
    async def visit(leaves):
        await rig.type(ASK)
        await operator.does("pause")
        number = (await operator.status())["escalations"][-1]["number"]
        if leaves:
            rig.modules.cues.post(EndVisit())
            await asyncio.sleep(1)
        await operator.does("answer", 6, number=number, text="Coming.")
        said = rig.all("said")[-1]
        await operator.does("resume")
        return said

    assert rig.play(lambda: visit(False)).endswith("Coming.")
    assert rig.play(lambda: visit(True)) == SENT


def test_repeated_failure_is_escalated_once(rig, operator):
    asked = ["Is there a zoo?", "Where is the sauna?", *["Where is the helipad?"] * 7]
    told = [SENT in reply.text for reply in rig.replies(*asked)]
    assert told == [False] * 4 + [True] + [False] * 4
    assert rig.all("escalation", "matter") == ["failure"]


def test_rules_in_conflict_are_put_to_the_operator(rig, operator):
    async def visit():
        await rig.type("Open the gate.")
        return (await operator.status())["escalations"]

    (waiting,) = rig.play(visit)
    assert waiting["matter"] == "conflict"
    assert "gate line" in waiting["detail"] and "kept locked" in waiting["detail"]


def test_with_calls_denied_only_an_emergency_is_filed(rig, operator):
    async def visit():
        await operator.does("deny", what="call-staff")
        return [(await rig.type(words)).text for words in (ASK, "Help, there is a fire!")]

    assert rig.play(visit)[0] == f"I'm sorry, I can't send the staff a message. {ADVICE}"
    assert rig.all("escalation", "matter") == ["emergency"]


def test_it_does_not_claim_a_message_that_it_could_not_store(rig, operator, monkeypatch):
    async def full(*_):
        raise UsherError("The disk is full.")

    monkeypatch.setattr(Access, "file", full)
    assert "can't send" in rig.replies(ASK)[0].text


def test_the_documents_answer_first_when_they_name_whom_to_ask(rig, operator):
    asked = ("Can I talk to someone about membership?", "Can I talk to someone about my hat?")
    first, second = rig.replies(*asked)
    assert ("Dana" in first.text, second.text) == (True, SENT)


@pytest.mark.parametrize(
    ("words", "asks"),
    [
        ("I want to talk to a human", True),
        ("I'd like to speak with the manager, please.", True),
        ("Could you call someone for me?", True),
        ("Please get a member of staff.", True),
        ("Is there anyone I can talk to?", True),
        ("I need a real person, not a robot", True),
        ("Can somebody come and help me?", True),
        ("Put me through to an operator", True),
        ("Call security!", True),
        ("Are you a robot? Then get me a member of staff.", True),
        ("Are you a real person?", False),
        ("Am I talking to a real person?", False),
        ("Am I speaking with a human?", False),
        ("Where can I find a member of staff?", False),
        ("I don't want to talk to a person.", False),
        ("I spoke to the manager yesterday.", False),
        ("Can I bring someone?", False),
        ("Can I get a person in a wheelchair up there?", False),
        ("Don't call the staff.", False),
        ("Can I see the guard change?", False),
    ],
)
def test_what_asks_for_a_person(rig, words, asks):
    assert (rig.replies(words)[0].text == SENT) == asks
