"""Engines that fail, hang or do not load, supervised as in a running appliance."""

import asyncio
import threading
from contextlib import ExitStack
from types import SimpleNamespace

import pytest

from firmware_app.contracts.engines import Hearers
from firmware_app.contracts.errors import EngineLost, UsherError
from firmware_app.contracts.knowledge import TextModels
from firmware_app.contracts.prompt import Message
from firmware_app.contracts.response import FinalResponse
from firmware_app.engines import loading, reloading
from firmware_app.modules.reasoning.llm import LlmRunner
from tests import rig as stand_ins
from tests.runtime.faults.rig import until

HELLO = [Message("user", "Hello there, how are you?")]
LOST = "language model"


class Loaders:
    """Notes each engine that it makes. Those named in `refused` do not load."""

    def __init__(self):
        self.made, self.refused = {}, {}

    def _make(self, name, engine):
        if refuse := self.refused.get(name):
            refuse()
        self.made.setdefault(name, []).append(engine)
        return engine

    def text(self):
        return self._make("text", TextModels(*[SimpleNamespace(name="small")] * 7))

    def talker(self, path):
        return self._make("talker", stand_ins.Talker())

    def hearers(self):
        return self._make("hearers", Hearers(stand_ins.Recogniser(), stand_ins.Sentences()))

    def voice(self, path="voice"):
        return self._make(path, stand_ins.Voice())

    def detector(self):
        return self._make("detector", stand_ins.LoudIsSpeech())

    def canceller(self):
        return None

    def meter(self):
        return self._make("meter", stand_ins.Meter())


def missing():
    raise UsherError("It is missing. Run `usher models`.")


@pytest.fixture
def loaders(monkeypatch):
    loaders = Loaders()
    monkeypatch.setattr(loading, "Loaders", lambda *_: loaders)
    monkeypatch.setattr(loading, "LAST_JOB_S", 0.01)
    return loaders


@pytest.fixture
def start(care, loaders, settings):
    paths = SimpleNamespace(talk=None, gpu=False)
    with ExitStack() as stack:
        yield lambda: loading.load_engines(
            paths, settings, True, stack, care.supervisor, lambda: paths
        )


def reply(engines):
    talker = engines.talker
    return talker.worker.submit(lambda: "".join(talker.engine.reply(HELLO, "", 0.0, bool)))


def until_mended(care):
    """The clock moves only a little, so that a slow test machine is not taken for a hang."""
    care.run(2)
    until(lambda: care.supervisor.check() and not care.troubles.current)


def test_a_voice_that_fails_is_loaded_again(care, loaders, start):
    engines = start()
    voice = engines.sound.voice.engine
    assert (engines.sound.canceller, engines.text.engine.embedder.name) == (None, "small")
    loaders.made["voice"][0].broken = True
    with pytest.raises(RuntimeError):
        list(voice.stream("Hello", 1.0))
    assert "voice has failed" in care.troubles.current["voice"]
    until_mended(care)
    assert list(voice.stream("Hello", 1.0)) and loaders.made["voice"][1].texts == ["Hello"]
    assert [name for name, made in loaders.made.items() if len(made) > 1] == ["voice"]


def test_a_voice_that_was_changed_is_the_one_loaded_again(care, loaders, start):
    sound = start().sound
    sound.change_voice("other")
    loaders.refused["bad"] = missing
    with pytest.raises(UsherError):
        sound.change_voice("bad")
    loaders.made["other"][0].broken = True
    with pytest.raises(RuntimeError):
        list(sound.voice.engine.stream("Hello", 1.0))
    until_mended(care)
    assert (len(loaders.made["voice"]), len(loaders.made["other"])) == (1, 2)


def test_an_engine_that_does_not_load_again_stays_in_use(care, loaders, start):
    recogniser = start().sound.hearers.engine.recogniser
    loaders.refused["hearers"] = missing
    with pytest.raises(TypeError):
        recogniser.transcribe(None, (), bool)
    care.run(1)
    until(lambda: "Run `usher models`" in care.troubles.current["recogniser"])
    assert recogniser.transcribe([0.0], (), bool).text
    del loaders.refused["hearers"]
    until(lambda: care.run(1) and not care.troubles.current)


def test_an_essential_engine_that_no_load_cures_starves_the_watchdog(care, start):
    detector = start().sound.detector
    for loads in range(4):
        assert care.supervisor.check(), loads
        with pytest.raises(TypeError):
            detector.is_speech(None)
        care.run(2)
        until(lambda: "voice detector" not in care.troubles.current)
    assert care.supervisor.stalled == ("voice detector",)


@pytest.mark.parametrize("name", ["recognition", "voice", "text"])
def test_a_job_of_an_essential_worker_that_never_ends_starves_the_watchdog(care, start, name):
    engines = start()
    owned = {"recognition": engines.sound.hearers, "voice": engines.sound.voice}
    owned.get(name, engines.text).worker.start(care.hang)
    care.wait_for_a_hang()
    assert care.run(59)
    care.run(2)
    assert name in care.supervisor.stalled


def test_a_benchmark_does_not_start_without_the_language_model(care, loaders, settings):
    loaders.refused["talker"] = missing
    with ExitStack() as stack, pytest.raises(UsherError, match="missing"):
        loading.load_engines(
            SimpleNamespace(talk=None, gpu=False), settings, False, stack, care.supervisor
        )


def test_a_language_model_that_fails_is_loaded_again(care, loaders, start):
    engines = start()
    loaders.made["talker"][0].script = [RuntimeError("llama_decode returned -3")]
    assert isinstance(reply(engines).exception(60), EngineLost)
    assert care.troubles.headline(LOST) == "No language model"
    until_mended(care)
    assert reply(engines).result(60) == "How nice!"


def test_a_language_model_that_is_missing_at_the_start_is_taken_up_when_it_comes(
    care, loaders, start
):
    loaders.refused["talker"] = missing
    engines = start()
    assert "Run `usher models`" in care.troubles.current[LOST]
    assert 0 < engines.talker.engine.count_tokens(HELLO) < 10
    loaders.refused["talker"] = care.hang
    care.run(2)
    care.wait_for_a_hang()
    assert isinstance(reply(engines).exception(60), EngineLost)  # and not queued behind the load
    care.freed.set()
    until_mended(care)
    assert reply(engines).result(60) == "How nice!"


def test_a_language_model_that_keeps_hanging_is_replaced_and_then_left_off(care, loaders, start):
    engines = start()
    for number in range(reloading.TALKER_RETRIES.max_replacements + 1):
        care.run(2)
        until_mended(care)
        loaders.made["talker"][number].reply = lambda *_: care.hang() or "Late"
        hung, behind = reply(engines), engines.talker.worker.submit(lambda: "ticked")
        assert care.until_hang_is_seen(LOST) == 16
        assert (type(hung.exception(60)), behind.result(60)) == (EngineLost, "ticked")
    assert care.run(3600) and "left off" in care.troubles.current[LOST]
    assert len(loaders.made["talker"]) == reloading.TALKER_RETRIES.max_replacements + 1


def test_a_thread_that_wakes_after_it_was_abandoned_does_not_touch_the_new_model(
    care, loaders, start
):
    talker, woke = start().talker, threading.Event()
    talker.worker.start(lambda: (care.hang(), talker.engine.keep_only(HELLO), woke.set()))
    care.until_hang_is_seen(LOST)
    until_mended(care)
    care.freed.set()
    assert woke.wait(60) and loaders.made["talker"][1].kept == []


def test_a_long_reading_that_goes_on_is_no_hang(care, loaders, start):
    talker = start().talker

    def read_slowly(messages, cancelled):
        for _ in range(20):
            cancelled()
            care.run(10)

    loaders.made["talker"][0].read_ahead = read_slowly
    talker.worker.submit(lambda: talker.engine.read_ahead(HELLO, bool)).result(60)
    assert not care.troubles.current


def test_a_cancel_completes_before_the_next_reply_begins_on_the_same_thread(care, loaders, start):
    talker, steps, writing = start().talker, [], threading.Event()

    def write(messages, begun, temperature, cancelled):
        steps.append((f"{begun} begins", threading.get_ident()))
        if begun == "first":
            writing.set()
            until(cancelled)
        steps.append((f"{begun} ends", threading.get_ident()))
        yield begun

    async def converse():
        llm = LlmRunner(talker.engine, talker.worker, 0.0, care.clock, lambda *_, **__: None)
        first, second = FinalResponse(), FinalResponse()
        asked = asyncio.create_task(llm.generate(HELLO, lambda go: go("first"), first))
        await asyncio.to_thread(writing.wait)
        asked.cancel()
        await llm.generate(HELLO, lambda go: go("second"), second)
        return first.text, second.text

    loaders.made["talker"][0].reply = write
    assert asyncio.run(converse()) == ("", "second")
    said, threads = zip(*steps, strict=True)
    assert said == ("first begins", "first ends", "second begins", "second ends")
    assert len(set(threads)) == 1
