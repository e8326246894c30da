import asyncio
from types import SimpleNamespace

import pytest

from firmware_app.app.events import no_events
from firmware_app.contracts.goals import Speak
from firmware_app.contracts.response import FinalResponse
from firmware_app.language import language
from firmware_app.modules.reasoning.llm import LlmRunner
from firmware_app.modules.reasoning.plain import end_sentence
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
        llm = LlmRunner(model, SimpleNamespace(run=write_slowly), rig.clock, no_events)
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
