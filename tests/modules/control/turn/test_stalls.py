import asyncio
from types import SimpleNamespace

import numpy as np
import pytest

from firmware_app.app.events import no_events
from firmware_app.contracts.goals import Speak
from firmware_app.contracts.response import FinalResponse
from firmware_app.language import language
from firmware_app.modules.reasoning.llm import LlmRunner
from firmware_app.modules.reasoning.plain import end_sentence
from tests.modules.control.turn.rig import STORY
from tests.rig import WORD_S


@pytest.mark.parametrize(
    ("first", "next_after_s", "heard"),
    [
        ("That is very kind.", 5, "That is very kind."),
        ("Oh!", 5, "Oh! More words follow."),
        ("That is very kind,", 0.1, "That is very kind, More words follow."),
        ("That is very kind,", 5, "That is very kind,"),
        ("When you go,", 5, f"When you go, {language.line('talk.sentence_ending')}"),
    ],
)
def test_words_that_come_late_are_left_out_if_there_is_a_reply_without_them(
    rig, first, next_after_s, heard
):
    async def visit():
        response = FinalResponse()
        response.committed.set()
        response.add(first)
        speaking = asyncio.create_task(rig.modules.control._direct(Speak(response), 60))

        async def write_slowly(job):
            await asyncio.sleep(WORD_S * len(first.split()) + next_after_s)
            job()
            await asyncio.sleep(0)

        model = SimpleNamespace(tokens_read=0)
        llm = LlmRunner(model, SimpleNamespace(run=write_slowly), 0.0, rig.clock, no_events)
        await llm.generate((), lambda go_on: ["More words follow."], response)
        end_sentence(response)
        response.close()
        assert (await speaking).outcome == "achieved"
        return response.played_text

    assert rig.play(visit) == heard


@pytest.mark.parametrize("has_time", [True, False])
def test_news_that_the_model_has_had_no_time_to_read_waits_a_turn(rig, monkeypatch, has_time):
    if not has_time:
        monkeypatch.setattr(rig.thinking, "start", lambda job: None)
    rig.play(lambda: rig.say("I like kites."))
    assert ("You feel" in rig.last_prompt()) == has_time


def silences_s(rig, since):
    """Between the sounds that were played after that time."""
    sounding = [at for at, block in rig.played if block.any() and at > since]
    return np.diff([since, *sounding])


@pytest.mark.parametrize(
    ("takes_s", "fillers", "is_the_models"), [(1, 0, True), (4, 1, True), (60, 2, False)]
)
def test_a_slow_model_never_leaves_three_seconds_of_silence(
    rig, hall, takes_s, fillers, is_the_models
):
    async def visit():
        await asyncio.sleep(1)
        rig.thinking.takes_s = takes_s
        return await hall.say("I like kites.")

    stopped_at = hall.play(visit, then_wait_s=15)
    [said] = rig.all("said")
    assert max(silences_s(rig, stopped_at)) < 3
    assert len(rig.all("filler", "t")) == fillers
    assert (said == "How nice!") == is_the_models
    assert not any(filler in said for filler in language.lines("talk.fillers"))
    assert "deadline_exceeded" not in rig.all("status", "reason")


def test_one_slow_reply_does_not_turn_the_model_off(rig, hall):
    async def visit():
        await asyncio.sleep(1)
        rig.thinking.takes_s = 25
        await hall.say("I like kites.", then_wait_s=30)
        rig.thinking.takes_s = 0.2
        await hall.say("I like balloons.")

    hall.play(visit)
    assert [said == "How nice!" for said in rig.all("said")] == [False, True]


def test_a_visitor_who_speaks_over_a_filler_is_heard(rig, hall):
    async def visit():
        await asyncio.sleep(1)
        rig.thinking.takes_s = 5
        await hall.say("I like kites.")
        await hall.until("filler")
        await hall.say("Are you a real person?")

    hall.play(visit)
    assert rig.all("heard")[-1].endswith("Are you a real person?")
    assert len(rig.all("said")) == 1


def test_the_model_reads_a_reply_while_it_is_spoken_and_forgets_what_was_cut_off(rig, hall):
    async def visit():
        await hall.into_story(1.0)
        during = rig.talker.read[-1]
        await hall.say("Wait, stop.")
        return during

    during = hall.play(visit)
    assert [each.content for each in during[-2:]] == ["I like kites.", STORY]
    assert STORY not in [each.content for each in rig.talker.read[-1]]
