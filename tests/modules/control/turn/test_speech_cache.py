"""Speech that is synthesised ahead of need."""

import asyncio

import pytest

from firmware_app.modules.formation import speech_cache
from tests import virtual
from tests.rig import Voice, written

LINES = [f"Room {number} is open." for number in range(10)]
LINE_BYTES = 2400  # 1.2 s, at 16 bits and the stand-in's rate


class Rehearsal:
    def __init__(self):
        self.voice = Voice()
        self.speech_cache = speech_cache.SpeechCache(self._synthesise)

    async def _synthesise(self, text, pace):
        return next(self.voice.stream(text, pace))

    def run(self, texts, pace=1.0):
        async def fill():
            self.speech_cache.fill(texts, pace)
            await asyncio.sleep(1)

        virtual.run(virtual.ManualClock(), fill())

    def ready(self, pace=1.0):
        return [line for line in LINES if self.speech_cache.get(line, pace)]


@pytest.fixture
def rehearsal():
    return Rehearsal()


def test_a_fixed_phrase_is_spoken_from_the_cache_and_the_models_words_are_not(rig, hall):
    async def visit():
        await asyncio.sleep(20)
        rig.voice.texts.clear()
        await hall.say("I like kites.", then_wait_s=8)
        await hall.say("I like balloons.", then_wait_s=8)
        await hall.say("Are you a real person?")

    hall.play(visit)
    assert rig.all("said")[2] in written(rig.settings, "asks_if_ai")
    assert rig.all("voiced", "cached") == [False, False, True]
    assert rig.voice.texts.count("How nice!") == 2


def test_rehearsal_waits_while_a_visitor_speaks(rig, hall):
    async def visit():
        await hall.say("(music)", 0.3)
        before = len(rig.voice.texts)
        await hall.say("(music)", 5)
        return before, len(rig.voice.texts)

    before, after = hall.play(visit)
    assert before == after < len(rig.voice.texts)


def test_the_cache_is_bounded_and_keeps_the_likeliest(rehearsal, monkeypatch):
    monkeypatch.setattr(speech_cache, "MAX_BYTES", 3.5 * LINE_BYTES)
    rehearsal.run(LINES)
    assert rehearsal.ready() == LINES[:3]
    rehearsal.run([LINES[1], *LINES[5:]])
    assert rehearsal.ready() == [LINES[1], *LINES[5:7]]
    assert rehearsal.voice.texts.count(LINES[1]) == 1


def test_only_the_opening_of_a_long_text_is_kept(rehearsal):
    rehearsal.run([" ".join(LINES)])
    assert rehearsal.ready() == LINES[:2]


def test_speech_at_another_pace_is_not_taken_from_the_cache(rehearsal):
    rehearsal.run(LINES)
    assert (rehearsal.ready(1.03), rehearsal.ready(0.85)) == (LINES, [])


def test_new_texts_that_come_during_a_mood_keep_the_usual_pace(rehearsal):
    rehearsal.run(LINES[:5])
    rehearsal.run(LINES, pace=0.85)
    assert (rehearsal.ready(), rehearsal.ready(0.85)) == (LINES, [])
    assert set(rehearsal.voice.paces) == {1.0}
