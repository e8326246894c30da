"""The nine real modules on virtual time, with stand-ins for speech and the language model."""

import asyncio
import itertools
import re
from contextlib import closing, contextmanager
from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from firmware_app.admin.requests import carry_out
from firmware_app.app.startup import social_mind
from firmware_app.app.wiring import Parts, wire_modules
from firmware_app.contracts.engines import Hearers, Transcript
from firmware_app.contracts.identity import Voiceprint
from firmware_app.contracts.percepts import SpeechBegan, SpeechPaused
from firmware_app.contracts.speech import Phoneme, Speech
from firmware_app.devices.playout import Playout
from firmware_app.devices.replayed.recorded import RecordedOutputs
from firmware_app.engines.loading import Engines, OnWorker, SoundEngines
from firmware_app.language import language
from firmware_app.modules.control.cues import Typed
from firmware_app.modules.control.operator.commands import CommandRunner
from firmware_app.modules.formation.face_state import FaceState
from firmware_app.modules.storage.database import Database
from firmware_app.modules.storage.migrations import visitor_migrations
from firmware_app.modules.storage.storage import Storage
from firmware_app.runtime.troubles import TroubleList
from tests import virtual

RATE = 1000
WORD_S = 0.3


class Talker:
    """Gives its scripted replies in turn, a word a token, and notes what it was shown."""

    def __init__(self):
        self.script, self.prompts, self.read = [], [], []
        self.kept, self.temperatures = [], []
        self.tokens_read = 0

    def count_tokens(self, messages):
        return sum(len(message.content.split()) + 4 for message in messages)

    def count_text(self, text):
        return len(text.split())

    def keep_only(self, messages):
        self.kept.append(messages)

    def read_ahead(self, messages, cancelled):
        self.read.append(messages)

    def unscripted(self, messages):
        return "How nice!"

    def reply(self, messages, begun, temperature, cancelled):
        self.temperatures.append(temperature)
        self.prompts.append(messages)
        text = self.script.pop(0) if self.script else self.unscripted(messages)
        if isinstance(text, Exception):
            raise text
        yield from re.findall(r"\s*\S+", text)


class LoudIsSpeech:
    def is_speech(self, window):
        return float(np.abs(window).mean()) > 0.05


class Recogniser:
    """A recording is a steady level, which stands for an index into what has been said."""

    def __init__(self):
        self.said, self.lengths_s = [], []

    def level_for(self, text, confidence=0.9):
        self.said.append(Transcript(text, confidence))
        return (199 + len(self.said)) / 1000

    def transcribe(self, samples, names, cancelled):
        self.lengths_s.append(len(samples) / 16_000)
        parts = [
            self.said[round(1000 * level) - 200] for level in np.unique(samples) if level > 0.1
        ]
        if not parts:
            return Transcript("[BLANK_AUDIO]", 0.9)
        return Transcript(" ".join(part.text for part in parts), parts[-1].confidence)


class Meter:
    """Each named speaker has a direction of their own, and speaks for as long as the test says."""

    def __init__(self):
        self.names, self.spoken, self.measured = [], {}, []

    def note(self, level, name, seconds):
        self.names += [] if name in self.names else [name]
        self.spoken[round(1000 * level)] = name, seconds

    def measure(self, samples):
        name, seconds = self.spoken.get(round(1000 * float(samples.max())), (None, 0))
        self.measured.append(name)
        if seconds < 0.3:
            return None
        return Voiceprint(np.eye(16, dtype=np.float32)[[self.names.index(name)]], seconds)

    def likeness(self, known, heard):
        return float(known.vectors[0] @ heard.vectors[0])


class Sentences:
    """Words are whole unless the test says that they trail off."""

    def __init__(self):
        self.unfinished = set()

    def log_odds(self, text):
        assert text
        return -7.0 if text in self.unfinished else 7.0


class Voice:
    fingerprint = "stand-in"

    def __init__(self):
        self.paces, self.texts, self.broken = [], [], False

    def stream(self, text, pace):
        if self.broken:
            raise RuntimeError("no voice")
        self.paces.append(pace)
        self.texts.append(text)
        seconds = WORD_S * len(text.split())
        parts = (("ɑ", 0, 0.01), ("ː", 0.01, WORD_S - 0.01), (" ", WORD_S - 0.01, WORD_S))
        phonemes = tuple(
            Phoneme(symbol, word * WORD_S + start, word * WORD_S + end)
            for word in range(len(text.split()))
            for symbol, start, end in parts
        )
        yield Speech(np.full(int(seconds * RATE), 0.2, np.float32), RATE, phonemes)


def all_talk_open(models):
    def read(words):
        return replace(models.intents.read(words), talk_chances={})

    return replace(models, intents=SimpleNamespace(read=read, read_own=models.intents.read_own))


def written(settings, *kinds):
    return [line for kind in kinds for line in language.character.lines(settings.persona, kind)]


def as_appliance(modules):
    """As much of an appliance as the operator's requests need."""
    dialogue = SimpleNamespace(with_modules=lambda job: job(modules))
    return SimpleNamespace(dialogue=dialogue, obey=CommandRunner(modules.control).obey)


class Rig:
    def __init__(self, settings, folder, text_models):
        self.settings, self.folder, self.text_models = settings, folder, text_models
        self.clock, self.events, self.frames = virtual.ManualClock(), [], []
        self.talker, self.recogniser, self.voice = Talker(), Recogniser(), Voice()
        self.thinking, self.recognising = virtual.InlineWorker(0.2), virtual.InlineWorker(0.4)
        self.speaker, self.face_state = Playout(RATE, 1.0), FaceState(seed=0)
        self.sentences, self.speaker_works, self.played = Sentences(), True, []
        self.subject, self.has_screen, self.meter = None, True, Meter()
        self.panel = self.other_recogniser = self.other_voices = self.translator = None
        # Most tests script the reply, so common talk goes to the stand-in unless this is set.
        self.has_written_talk = False

    def change(self, table, **values):
        changed = getattr(self.settings, table).model_copy(update=values)
        self.settings = self.settings.model_copy(update={table: changed})

    def play(self, visit):
        """Run `await visit()` beside the appliance, and give its result."""
        with self.storage() as storage:
            return virtual.run(self.clock, self._play(visit, storage))

    @contextmanager
    def storage(self):
        with (
            closing(Database(self.folder / "usher.db")) as database,
            closing(Database(self.folder / "visitors.db", visitor_migrations)) as people,
        ):
            yield Storage(database, people, virtual.InlineWorker(), self.clock, TroubleList())

    def parts(self, storage):
        self.opened = storage
        voice = OnWorker(self.voice, virtual.InlineWorker(0.1))
        models = Hearers(self.recogniser, self.sentences, others=self.other_recogniser)
        hearers = OnWorker(models, self.recognising)
        sound = SoundEngines(LoudIsSpeech(), None, hearers, voice, self.meter, self.other_voices)
        models = self.text_models if self.has_written_talk else all_talk_open(self.text_models)
        text = OnWorker(models, virtual.InlineWorker())
        translator = self.translator and OnWorker(self.translator, virtual.InlineWorker(0.5))
        engines = Engines(OnWorker(self.talker, self.thinking), text, sound, translator)
        self.social = social_mind(self.settings, self.clock, storage, engines)
        return Parts(
            settings=self.settings,
            clock=self.clock,
            events=self._note,
            engines=engines,
            storage=storage,
            face_state=self.face_state,
            speaker=self.speaker,
            speech_cache=self.folder / "speech",
            social=self.social,
            subject=self.subject,
            has_screen=self.has_screen,
            panel=self.panel,
            outputs=RecordedOutputs(self.clock, self._note),
        )

    async def _play(self, visit, storage):
        async with wire_modules(self.parts(storage)) as self.modules, asyncio.TaskGroup() as group:
            self.running = group.create_task(self.modules.control.run())
            devices = group.create_task(self._devices())
            result = await visit()
            await self.modules.save_pending()
            self.running.cancel()
            devices.cancel()
        return result

    async def _devices(self):
        while True:
            if self.speaker_works:
                self.played.append((self.clock.now, self.speaker.fill(RATE // 10, self.clock.now)))
            self.frames.append(self.face_state.frame(self.clock.now, ear=self.modules.ear.state))
            await asyncio.sleep(0.1)

    def _note(self, event, at, **fields):
        self.events.append({"t": at, "event": event, **fields})

    def all(self, event, key="text"):
        return [noted[key] for noted in self.events if noted["event"] == event]

    def begin_speech(self, by_button=False):
        self.modules.cues.post(SpeechBegan(self.clock.now, by_button))

    async def say(
        self, text, confidence=0.9, then_wait_s=12, lasting_s=1, by_button=False, who=None
    ):
        self.begin_speech(by_button)
        await asyncio.sleep(lasting_s)
        samples = np.full(16_000, level := self.recogniser.level_for(text, confidence), np.float32)
        self.meter.note(level, who, WORD_S * len(text.split()))
        self.modules.cues.post(SpeechPaused(samples, self.clock.now, final=by_button))
        await asyncio.sleep(then_wait_s)

    async def type(self, text):
        self.modules.cues.post(typed := Typed(text))
        return await asyncio.wrap_future(typed.reply)

    async def request(self, request, modules=None):
        return await carry_out(request, as_appliance(modules or self.modules))

    def replies(self, *lines):
        async def visit():
            return [await self.type(line) for line in lines]

        return self.play(visit)

    def activities(self):
        return [activity for activity, _ in itertools.groupby(f.activity for f in self.frames)]

    def tells_all(self, *secrets):
        """Make the model give away any of these that it has been shown."""
        self.talker.unscripted = lambda messages: (
            " ".join(["How nice", *(each for each in secrets if each in str(messages))]) + "!"
        )

    def history(self):
        """The turns that the model was last shown, without persona, sections or newest words."""
        examples = 2 * len(language.character.examples(self.settings.persona))
        turns = self.talker.prompts[-1][1 + examples : -1]
        return [message.content for message in turns if message.role != "system"]

    def last_prompt(self):
        return " | ".join(message.content for message in self.talker.prompts[-1])
