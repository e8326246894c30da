"""Modules that fail, or whose settings change, are rebuilt. On virtual time."""

import asyncio

import pytest

from firmware_app.app.dialogue_loop import MAX_FAILURES
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.requests import GiveCommand
from firmware_app.contracts.storage import Search
from firmware_app.modules.control.control import Control
from firmware_app.modules.control.cues import Touched


@pytest.fixture
def touch_kills(monkeypatch):
    take = Control._take

    async def failing(self, cue):
        if isinstance(cue, Touched):
            raise RuntimeError("injected")
        await take(self, cue)

    monkeypatch.setattr(Control, "_take", failing)


def test_a_dialogue_that_dies_is_started_again(looped, touch_kills):
    async def visit():
        first = looped.dialogue.modules
        first.cues.add(Touched())
        with pytest.raises(UsherError, match="afresh"):
            await looped.type("Hello")
        assert "conversation" in looped.troubles.current
        reply = await looped.type("Hello")
        assert looped.dialogue.modules is not first
        return reply

    assert looped.play(visit).text
    assert not looped.troubles.current


def test_a_crash_still_ends_the_visit(looped, rig, touch_kills):
    async def visit():
        await looped.type("I keep bees in Lima.")
        rig.talker.kept.clear()
        looped.dialogue.modules.cues.add(Touched())
        await asyncio.sleep(10)
        store = (await looped.dialogue.running_modules()).operator_state.control_store
        logged = await store.turns(Search(last=5))
        assert rig.talker.kept[-1] == ()
        await looped.type("I like kites.")
        return logged

    (turn,) = looped.play(visit)
    assert "How nice" in str(turn) and "Lima" not in str(turn)
    assert "Lima" not in rig.last_prompt()


@pytest.mark.parametrize(("between_s", "gives_up"), [(10, True), (700, False)])
def test_it_gives_up_only_when_a_new_mind_is_no_cure(looped, touch_kills, between_s, gives_up):
    async def visit():
        for _ in range(MAX_FAILURES):
            (await looped.dialogue.running_modules()).cues.add(Touched())
            await asyncio.sleep(between_s)

    looped.play(visit)
    assert bool(looped.living.exception()) is gives_up


def test_a_change_lets_the_reply_end_and_keeps_orders_counts_and_trace(looped, rig):
    async def visit():
        await rig.request(
            GiveCommand({"command": "deny", "what": "point"}), looped.dialogue.modules
        )
        replying = asyncio.create_task(looped.type("Hello there, how are you?"))
        await asyncio.sleep(0.3)
        rig.change("persona", name="Wren")
        async with looped.dialogue.interlude():
            assert looped.dialogue.modules is None
            looped.dialogue.settings = rig.settings
            waiting = asyncio.create_task(looped.type("Tell me a joke"))
            await asyncio.sleep(1)
        assert not (await replying).interrupted
        assert (await waiting).text
        operator_state = looped.dialogue.modules.operator_state
        assert operator_state.orders.standing.denied == {"point"}
        assert len(await operator_state.control_store.turns(Search(last=5))) == 1

    looped.play(visit)
    assert "Wren" in rig.last_prompt()
    assert "how are you" not in " ".join(rig.history())


def test_a_mind_wakes_after_an_interlude_that_failed(looped):
    async def visit():
        with pytest.raises(UsherError, match="no good"):
            async with looped.dialogue.interlude():
                raise UsherError("no good")
        return await looped.type("Hello")

    assert looped.play(visit).text


def test_an_outside_agents_tools_follow_the_mind(looped):
    async def visit():
        talk = looped.dialogue.lasting("usher", looped.dialogue.modules.tools["usher"][0])
        async with looped.dialogue.interlude():
            pass
        return await talk(words="Hello")

    assert looped.play(visit).text


def test_each_turn_is_counted_with_its_gap(rig):
    async def visit():
        await rig.say("Hello there")
        await rig.type("Hello again")
        await rig.modules.control.end_visit()
        today = rig.clock.local().date()
        return await rig.modules.operator_state.control_store.daily_counts(today, today)

    (counts,) = rig.play(visit).values()
    (gap_ms,) = rig.all("gap", "ms")
    assert gap_ms == pytest.approx(
        1000 * (rig.all("speaking", "t")[0] - rig.all("paused", "t")[0]), abs=2
    )
    assert (counts["turns"], counts["gaps"], counts["gap_ms"]) == (2, 1, gap_ms)
    assert rig.all("replied") == rig.all("said")


def test_while_sparing_it_caches_no_speech(rig):
    async def visit():
        rig.modules.control.is_sparing = True
        await asyncio.sleep(300)
        spared = set(rig.all("directive", "goal"))
        rig.modules.control.is_sparing = False
        await asyncio.sleep(300)
        return set(rig.all("directive", "goal")) - spared

    assert "CacheSpeech" in rig.play(visit)
