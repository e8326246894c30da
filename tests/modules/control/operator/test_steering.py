"""Control's reaction to each kind of Status that falls short."""

import pytest

from firmware_app.contracts.control import RECEIVERS, Instruction
from firmware_app.modules.domain.domain import Domain
from firmware_app.modules.prompting.prompting import Prompting
from firmware_app.modules.reasoning.reasoning import Reasoning
from firmware_app.modules.user_state.refinement import Refinement
from tests.rig import written


async def crash(*_, **__):
    raise RuntimeError("broken")


def test_a_missed_deadline_gets_a_shorter_goal(rig, operator):
    """A reply that waits for approval has no filler to give the model up sooner."""

    async def visit():
        await operator.does("autonomy", level="approve-replies")
        rig.thinking.takes_s = 100
        await rig.say("Hello!", then_wait_s=25)
        return [each.proposal for each in rig.modules.operator_state.approvals.waiting]

    assert rig.play(visit) == written(rig.settings, "unsure_remark")[:1]
    assert "deadline_exceeded" in rig.all("status", "reason")


def test_without_prompting_facts_and_emergencies_are_still_answered(rig, operator, monkeypatch):
    async def visit():
        monkeypatch.setattr(Prompting, "pursue", crash)
        asked = ("Where is the sauna?", "Help, there is a fire!", "I like kites.")
        return [await rig.type(words) for words in asked]

    fact, alert, chat = rig.play(visit)
    assert ("first floor" in fact.text, bool(fact.decision.sources)) == (True, True)
    assert "sent the staff here an alert" in alert.text
    assert chat.text in written(rig.settings, "unsure_remark")


def test_without_domain_it_says_that_it_cannot_look_things_up(rig, operator, monkeypatch):
    monkeypatch.setattr(Domain, "understand", crash)
    fact, chat = rig.replies("Where is the sauna?", "How are you?")
    assert ("can't look that up" in fact.text, fact.decision.declined) == (True, True)
    assert chat.text == "How nice!"
    assert "partner_unavailable" in rig.all("status", "reason")


def test_without_user_state_it_still_answers(rig, operator, monkeypatch):
    monkeypatch.setattr(Refinement, "_pending", lambda *_: 1 / 0)
    assert "first floor" in rig.replies("Where is the sauna?")[0].text


def test_what_remains_is_escalated(rig, operator, monkeypatch):
    async def visit():
        monkeypatch.setattr(Reasoning, "pursue", crash)
        for _ in range(3):
            await rig.type("Where is the sauna?")

    rig.play(visit)
    assert rig.all("escalation", "matter") == ["failure"]


@pytest.mark.parametrize("mumbled", [True, False])
def test_ambiguity_gets_a_clarifying_question(rig, operator, mumbled):
    words = "Where is the pool?"
    rig.play(lambda: rig.say(words, confidence=0.1 if mumbled else 0.9))
    assert "ambiguity_unresolved" in rig.all("status", "reason")
    assert rig.all("said")[0].endswith("?")


def test_one_visit_uses_every_instruction_and_every_mcp_loop(rig, operator):
    async def visit():
        await rig.say("How much is a towel?")
        await rig.say("Where can I hire it?")
        await rig.say("Can I speak to a person?")
        return await operator.trace(last=3)

    follow_up = rig.play(visit)[1]
    sent = {(e["instruction"], e["module"]) for e in rig.events if e["event"] == "directive"}
    assert {instruction for instruction, _ in sent} == set(Instruction)
    assert all(module in RECEIVERS[instruction] for instruction, module in sent)
    calls = [f"{s['server']}.{s['tool']}" for s in follow_up["steps"] if s["step"] == "mcp"]
    servers = {call.partition(".")[0] for call in calls}
    assert servers == {"prompting", "domain", "user_state", "alignment"}
    assert calls.index("prompting.resolve") < calls.index("domain.look_up")
