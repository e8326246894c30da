"""Speech that is synthesised ahead of need."""

import asyncio

import pytest

from firmware_app.modules.formation import speech_cache
from tests import virtual
from tests.rig import Voice, written

LINES = [f"Room {number} is open." for number in range(10)]


class Rehearsal:
    def __init__(self, folder):
        self.folder, self.voice = folder, Voice()
        self.restart()

    def restart(self):
        def identify(text):
            return self.voice.fingerprint + text

        worker = virtual.InlineWorker()
        self.speech_cache = speech_cache.SpeechCache(
            self.folder, identify, self._synthesise, worker
        )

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
def rehearsal(tmp_path):
    return Rehearsal(tmp_path / "speech")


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
    rehearsal.run(LINES[:1])
    [one] = rehearsal.folder.iterdir()
    monkeypatch.setattr(speech_cache, "MAX_BYTES", 3 * one.stat().st_size)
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


def test_after_a_restart_it_is_ready_at_once_and_nothing_is_made_again(rehearsal):
    rehearsal.run(LINES, pace=1.1)
    made = next(Voice().stream(LINES[0], 1.1))
    rehearsal.restart()
    assert rehearsal.ready(1.1) == LINES
    kept = rehearsal.speech_cache.get(LINES[0], 1.1)
    assert (kept.rate, kept.phonemes) == (made.rate, made.phonemes)
    assert kept.samples == pytest.approx(made.samples, abs=0.001)
    rehearsal.run(LINES, pace=1.11)
    assert rehearsal.voice.texts == LINES


@pytest.mark.parametrize(("voice", "pace"), [("another", 1.0), (Voice.fingerprint, 1.2)])
def test_another_voice_or_pace_replaces_what_was_kept(rehearsal, voice, pace):
    rehearsal.run(LINES)
    rehearsal.voice.fingerprint = voice
    rehearsal.restart()
    assert rehearsal.ready(pace) == []
    rehearsal.run(LINES, pace)
    assert rehearsal.ready(pace) == LINES
    assert len(list(rehearsal.folder.iterdir())) == len(LINES)


def test_the_sound_of_a_removed_document_leaves_the_disk(rehearsal):
    rehearsal.run(LINES)
    rehearsal.run(LINES[:2])
    assert len(list(rehearsal.folder.iterdir())) == 2


@pytest.mark.parametrize("left", [slice(0), slice(100), slice(-30)])
def test_a_file_that_a_power_cut_left_short_is_made_again(rehearsal, left):
    rehearsal.run(LINES[:1])
    [file] = rehearsal.folder.iterdir()
    file.write_bytes(file.read_bytes()[left])
    rehearsal.restart()
    assert rehearsal.ready() == []
    rehearsal.run(LINES[:1])
    assert rehearsal.ready() == LINES[:1]


def test_it_leaves_a_nearly_full_disk_alone(rehearsal, monkeypatch):
    monkeypatch.setattr(speech_cache, "LEAST_FREE_BYTES", 10**18)
    rehearsal.run(LINES)
    assert rehearsal.voice.texts == []
