"""Loads each engine on the thread that will run it, and has a supervisor watch them."""

import importlib
import os
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from pathlib import Path
from typing import Any, Generic, TypeVar

from firmware_app.contracts.conduct import OtherLanguages
from firmware_app.contracts.engines import (
    EchoCanceller,
    Hearers,
    OtherVoices,
    Recogniser,
    Talker,
    Voice,
    VoiceDetector,
)
from firmware_app.contracts.identity import VoiceMeter
from firmware_app.contracts.knowledge import Embedder, TextModels
from firmware_app.contracts.runtime import Worker
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.translations import LoadableTranslator
from firmware_app.engines import heap
from firmware_app.engines.other_voices import PiperOrEspeak
from firmware_app.engines.preparation.languages import find_translator, find_voice
from firmware_app.engines.preparation.locate import ModelPaths
from firmware_app.engines.reloading import TALKER, ReloadingEngine, ReloadingTalker
from firmware_app.engines.translator import LlamaTranslator
from firmware_app.runtime.folders import models_folder
from firmware_app.runtime.supervisor import Supervisor
from firmware_app.runtime.worker import ThreadWorker

E = TypeVar("E", covariant=True)
T = TypeVar("T")

# Each is added to that of the face and the audio callbacks. The voice outranks the language model
# because a clause that is written but not yet voiced is what the visitor is waiting for.
# The steps are small, or any other busy program would starve a reply: at 7 it took 8 times as long.
HEARING_NICENESS = VOICE_NICENESS = TEXT_NICENESS = 1
DELIBERATION_NICENESS = 2
TEXT_THREADS = 2  # the small models' steps are so short that waking more costs what it saves
JOB_S = 60.0  # several times what a Pi needs for the longest speech, or to load an engine
LAST_JOB_S = 5.0  # at shutdown; one that takes longer is left behind


@dataclass(frozen=True)
class OnWorker(Generic[E]):
    """An engine, and the one worker on which it may be called."""

    engine: E
    worker: Worker


@dataclass(frozen=True)
class SoundEngines:
    detector: VoiceDetector
    canceller: EchoCanceller | None
    hearers: OnWorker[Hearers]
    voice: OnWorker[Voice]
    meter: VoiceMeter | None = None  # it shares the hearers' worker
    other_voices: OtherVoices | None = None  # and these the voice's
    # To be called on the voice's worker. If it raises, the voice is as it was.
    change_voice: Callable[[Path], None] | None = None
    # Gives a fresh pair for a second source of sound, since both remember what they have heard.
    load_listening: Callable[[], tuple[VoiceDetector, EchoCanceller | None]] | None = None


@dataclass(frozen=True)
class Engines:
    talker: OnWorker[Talker]
    text: OnWorker[TextModels]
    sound: SoundEngines | None
    translator: OnWorker[LoadableTranslator] | None = None


def load_retriever(paths: ModelPaths, threads: int) -> Embedder:
    from firmware_app.engines.text.models import TextEmbedder

    return TextEmbedder(paths.retrieve, threads)


def load_multilingual(paths: ModelPaths, threads: int) -> OtherLanguages:
    from firmware_app.engines.text.languages import LanguageReader

    return LanguageReader(paths.languages, threads)


def open_translator(threads: int, gpu: bool) -> LoadableTranslator:
    return LlamaTranslator(partial(find_translator, models_folder()), threads, gpu)


def load_text_models(paths: ModelPaths, threads: int) -> TextModels:
    from firmware_app.engines.sorter import ExampleSorter, fitted_path
    from firmware_app.engines.text import models
    from firmware_app.engines.text.concerns import ConcernReader

    few = min(threads, TEXT_THREADS)
    embedder = models.TextEmbedder(paths.embed, few)
    judge = models.load_judge(paths.judge, threads)
    return TextModels(
        embedder=embedder,
        intents=models.IntentReader(paths.intent, few),
        retriever=load_retriever(paths, few),
        ranker=models.PairScorer(paths.rank, threads),
        judge=judge,
        concerns=ConcernReader(paths.concern, judge, few),
        sorter=ExampleSorter(embedder, fitted_path(paths.embed)),
        languages=load_multilingual(paths, few),
    )


def load_hearers(paths: ModelPaths, threads: int) -> Hearers:
    from firmware_app.engines.parakeet import ParakeetRecogniser
    from firmware_app.engines.reverberation import Dereverberator
    from firmware_app.engines.text.models import EndingReader
    from firmware_app.engines.weights import load_8_bit
    from firmware_app.engines.whisper import OtherLanguagesRecogniser

    second = load_8_bit(ParakeetRecogniser, paths.rehear, threads) if paths.rehear else None
    first, endings = open_recogniser(paths.hear, threads), EndingReader(paths.end, 1)
    others = OtherLanguagesRecogniser(paths.hear_others, threads)
    return Hearers(first, endings, second, Dereverberator(), others)


def load_canceller(settings: Settings) -> EchoCanceller | None:
    from firmware_app.engines.echo import Canceller

    return Canceller() if settings.hearing.echo == "cancel" else None


def engine_threads(settings: Settings) -> int:
    return settings.models.threads or min(4, len(os.sched_getaffinity(0)))


class Loaders:
    """One method for each engine. Any may be called again, for a fresh one."""

    def __init__(self, paths: ModelPaths, settings: Settings, cache: Path | None) -> None:
        # Each library is shared by two of the threads, and Python can deadlock if both import it.
        for shared in ("llama_cpp", "onnxruntime", "onnx"):
            importlib.import_module(shared)
        self._prompts = cache / "prompts" if cache else None
        self._paths, self._settings, self._threads = paths, settings, engine_threads(settings)

    @heap.loading()
    def text(self) -> TextModels:
        return load_text_models(self._paths, self._threads)

    @heap.loading()
    def talker(self, path: Path) -> Talker:
        from firmware_app.engines.llama import LlamaTalker

        talk, gpu = self._settings.talk, self._paths.gpu
        return LlamaTalker(path, talk, self._threads, gpu, self._prompts)

    @heap.loading()
    def hearers(self) -> Hearers:
        return load_hearers(self._paths, self._threads)

    @heap.loading()
    def voice(self, path: Path | None = None) -> Voice:
        from firmware_app.engines.piper import PiperSpeaker

        return PiperSpeaker(path or self._paths.voice, self._threads)

    def detector(self) -> VoiceDetector:
        from firmware_app.engines.silero import SileroDetector

        return SileroDetector(self._paths.vad, self._settings.hearing.speech_threshold)

    def canceller(self) -> EchoCanceller | None:
        return load_canceller(self._settings)

    def meter(self) -> VoiceMeter:
        from firmware_app.engines.voiceprint import SpeakerEncoder

        return SpeakerEncoder(self._paths.voiceprint)


def open_worker(name: str, niceness: int, stack: ExitStack) -> ThreadWorker:
    worker = ThreadWorker(name, niceness)
    stack.callback(worker.close, LAST_JOB_S)
    return worker


def load_engines(
    paths: ModelPaths,
    settings: Settings,
    sound: bool,
    stack: ExitStack,
    supervisor: Supervisor,
    locate_again: Callable[[], ModelPaths] | None = None,
    cache: Path | None = None,
) -> Engines:
    """They load side by side. Without `sound`, only those for text are needed.

    Given `locate_again`, it starts without the language model if it has to, and looks for that
    anew at each try, so `usher models` cures a running appliance."""
    loaders = Loaders(paths, settings, cache)
    threads = engine_threads(settings)
    workers: dict[str, ThreadWorker] = {}
    engines: list[ReloadingEngine[Any]] = []

    def essential(name: str, niceness: int) -> ThreadWorker:
        workers[name] = open_worker(name, niceness, stack)
        return workers[name]

    def begin(name: str, load: Callable[[], T], worker: ThreadWorker) -> ReloadingEngine[T]:
        engines.append(engine := ReloadingEngine(name, load, worker, supervisor))
        return engine

    def load_talker() -> Talker:
        return loaders.talker((locate_again() if locate_again else paths).talk)

    text_worker = essential("text", TEXT_NICENESS)
    text = begin("search", loaders.text, text_worker)
    talk_worker = open_worker("deliberation", DELIBERATION_NICENESS, stack)
    load_worker = open_worker("loading", DELIBERATION_NICENESS, stack)
    talker = ReloadingTalker(load_talker, talk_worker, load_worker, supervisor)
    for_sound = None
    if sound:
        hearing_worker = essential("recognition", HEARING_NICENESS)
        voice_worker = essential("voice", VOICE_NICENESS)
        hearers = begin("recogniser", loaders.hearers, hearing_worker)
        voice = begin("voice", loaders.voice, voice_worker)
        detector = begin("voice detector", loaders.detector, voice_worker)
        canceller = begin("echo canceller", loaders.canceller, voice_worker)
        meter = begin("voiceprint model", loaders.meter, voice_worker)
        canceller.first_load.result()  # whether there is one depends on the settings
        for_sound = SoundEngines(
            detector=_whole(detector),
            canceller=canceller.engine and _whole(canceller),
            hearers=OnWorker(_by_field(hearers), hearing_worker),
            voice=OnWorker(_whole(voice), voice_worker),
            meter=_whole(meter),
            other_voices=PiperOrEspeak(partial(find_voice, models_folder()), threads),
            change_voice=lambda path: voice.change(partial(loaders.voice, path)),
            load_listening=lambda: (loaders.detector(), loaders.canceller()),
        )
    for engine in engines:
        engine.first_load.result()
        stack.enter_context(supervisor.checking(engine.name, engine.check))
    for name, worker in workers.items():  # only now: a first load may take what the card needs
        stack.enter_context(supervisor.requiring(name, JOB_S, worker.heartbeat))
    # Someone who types at a model of their own choosing wants to hear of a mistake in the choice.
    is_own_choice = not sound and bool(settings.models.talk)
    talker.wait_for_first_load(must_work=is_own_choice or not locate_again)
    stack.enter_context(supervisor.checking(TALKER, talker.check))
    translator = open_translator(threads, paths.gpu)
    return Engines(
        talker=OnWorker(talker, talk_worker),
        text=OnWorker(_by_field(text), text_worker),
        sound=for_sound,
        translator=OnWorker(translator, open_worker("translation", DELIBERATION_NICENESS, stack)),
    )


def _whole(reloading: ReloadingEngine[T]) -> T:
    return reloading.proxy(lambda engine: engine)


def _by_field(reloading: ReloadingEngine[T]) -> T:
    """For a dataclass of models that are loaded together. Each field gets a proxy of its own."""
    reloading.first_load.result()
    models = reloading.engine
    present = (name for name, model in vars(models).items() if model)
    return type(models)(**{name: reloading.proxy(attrgetter(name)) for name in present})


def open_recogniser(path: Path, threads: int) -> Recogniser:
    if path.suffix == ".onnx":
        from firmware_app.engines.moonshine import MoonshineRecogniser

        return MoonshineRecogniser(path, threads)
    from firmware_app.engines.whisper import WhisperRecogniser

    return WhisperRecogniser(path, threads)
