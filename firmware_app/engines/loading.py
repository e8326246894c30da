"""Loads each engine on the thread that will own it."""

import importlib
import os
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from firmware_app.contracts.engines import EchoCanceller, Hearers, Talker, Voice, VoiceDetector
from firmware_app.contracts.identity import VoiceMeter
from firmware_app.contracts.knowledge import Embedder, TextModels
from firmware_app.contracts.runtime import Worker
from firmware_app.contracts.settings import Settings
from firmware_app.engines import heap
from firmware_app.engines.cores import spread_team
from firmware_app.engines.preparation.locate import ModelPaths
from firmware_app.runtime.worker import ThreadWorker

E = TypeVar("E", covariant=True)
T = TypeVar("T")

# The face and the audio callbacks stay at 0. The voice outranks the language model because a
# clause that is written but not yet voiced is what the visitor is waiting for.
HEARING_NICENESS = VOICE_NICENESS = TEXT_NICENESS = 2
DELIBERATION_NICENESS = 7
TEXT_THREADS = 2  # their steps are so short that waking more threads costs what it saves
LAST_JOB_S = 5.0  # at shutdown; one that takes longer is left behind


@dataclass(frozen=True)
class Owned(Generic[E]):
    engine: E
    worker: Worker


@dataclass(frozen=True)
class SoundEngines:
    detector: VoiceDetector
    canceller: EchoCanceller | None
    hearers: Owned[Hearers]
    voice: Owned[Voice]
    meter: VoiceMeter | None = None  # it shares the hearers' worker
    # To be called on the voice's worker. If it raises, the voice is as it was.
    change_voice: Callable[[Path], None] | None = None
    # For a second ear, since both keep a memory of what they have heard.
    load_listening: Callable[[], tuple[VoiceDetector, EchoCanceller | None]] | None = None


@dataclass(frozen=True)
class Engines:
    talker: Owned[Talker]
    text: Owned[TextModels]
    sound: SoundEngines | None


def load_retriever(paths: ModelPaths, threads: int) -> Embedder:
    from firmware_app.engines.text.models import TextEmbedder

    return TextEmbedder(paths.retrieve, threads)


def load_text_models(paths: ModelPaths, threads: int) -> TextModels:
    from firmware_app.engines.sorter import ExampleSorter, fitted_path
    from firmware_app.engines.text import models
    from firmware_app.engines.text.concerns import ConcernReader

    embedder, judge = (
        models.TextEmbedder(paths.embed, threads),
        models.load_judge(paths.judge, threads),
    )
    return TextModels(
        embedder=embedder,
        intents=models.IntentReader(paths.intent, threads),
        retriever=load_retriever(paths, threads),
        ranker=models.PairScorer(paths.rank, threads),
        judge=judge,
        concerns=ConcernReader(paths.concern, judge, threads),
        sorter=ExampleSorter(embedder, fitted_path(paths.embed)),
    )


def load_canceller(settings: Settings) -> EchoCanceller | None:
    from firmware_app.engines.echo import Canceller

    return Canceller() if settings.hearing.echo == "cancel" else None


def engine_threads(settings: Settings) -> int:
    return settings.models.threads or min(4, len(os.sched_getaffinity(0)))


class Loaders:
    """One method for each engine. Any may be called again, for a fresh one."""

    def __init__(self, paths: ModelPaths, settings: Settings) -> None:
        # Each library is shared by two of the threads, and Python can deadlock if both import it.
        for shared in ("llama_cpp", "onnxruntime", "onnx"):
            importlib.import_module(shared)
        heap.limit_slack()
        self._paths, self._settings, self._threads = paths, settings, engine_threads(settings)

    def spread(self) -> None:
        """For the threads of the language model and the recogniser, before their first job."""
        spread_team(self._threads)

    def text(self) -> TextModels:
        return _tidily(load_text_models(self._paths, TEXT_THREADS))

    def talker(self, path: Path | None = None) -> Talker:
        from firmware_app.engines.llama import LlamaTalker

        paths = self._paths
        return _tidily(
            LlamaTalker(path or paths.talk, self._settings.talk, self._threads, paths.gpu)
        )

    def hearers(self) -> Hearers:
        from firmware_app.engines.recognisers import open_recogniser
        from firmware_app.engines.sentence_end import SentenceEnds

        recogniser = open_recogniser(self._paths.hear, self._threads)
        return _tidily(Hearers(recogniser, SentenceEnds(self._paths.end, self._threads)))

    def voice(self, path: Path | None = None) -> Voice:
        from firmware_app.engines.piper import PiperSpeaker

        return _tidily(PiperSpeaker(path or self._paths.voice, self._threads))

    def detector(self) -> VoiceDetector:
        from firmware_app.engines.silero import SileroDetector

        return SileroDetector(self._paths.vad, self._settings.hearing.speech_threshold)

    def canceller(self) -> EchoCanceller | None:
        return load_canceller(self._settings)

    def meter(self) -> VoiceMeter:
        from firmware_app.engines.voiceprint import SpeakerEncoder

        return SpeakerEncoder(self._paths.voiceprint)


def open_worker(
    name: str, niceness: int, stack: ExitStack, prepare: Callable[[], None] | None = None
) -> ThreadWorker:
    worker = ThreadWorker(name, niceness, prepare)
    stack.callback(worker.close, LAST_JOB_S)
    return worker


def load_engines(paths: ModelPaths, settings: Settings, sound: bool, stack: ExitStack) -> Engines:
    """They load side by side. Without `sound`, only those for text are needed."""
    loaders = Loaders(paths, settings)

    def own(
        name: str, niceness: int, load: Callable[[], E], prepare: Callable[[], None] | None = None
    ) -> Future[Owned[E]]:
        worker = open_worker(name, niceness, stack, prepare)
        return worker.submit(lambda: Owned(load(), worker))

    reading = own("text", TEXT_NICENESS, loaders.text)
    talking = own("deliberation", DELIBERATION_NICENESS, loaders.talker, loaders.spread)
    if not sound:
        return Engines(talking.result(), reading.result(), None)
    hearing = own("recognition", HEARING_NICENESS, loaders.hearers, loaders.spread)
    speaking = own("voice", VOICE_NICENESS, loaders.voice)
    detector, canceller, meter = loaders.detector(), loaders.canceller(), loaders.meter()
    for_sound = SoundEngines(detector, canceller, hearing.result(), speaking.result(), meter)
    return Engines(talking.result(), reading.result(), for_sound)


def _tidily(engine: T) -> T:
    heap.give_back()
    return engine
