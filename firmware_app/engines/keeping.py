"""Loads the engines for an appliance that is left to run, and puts them in a supervisor's care."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from operator import attrgetter
from typing import TypeVar

from firmware_app.contracts.engines import Hearers, Talker
from firmware_app.contracts.knowledge import TextModels
from firmware_app.contracts.settings import Settings
from firmware_app.engines import loading
from firmware_app.engines.kept import Kept
from firmware_app.engines.kept_talker import PART, KeptTalker
from firmware_app.engines.loading import Engines, Loaders, Owned, SoundEngines
from firmware_app.engines.preparation.locate import ModelPaths
from firmware_app.runtime.progress import Progress
from firmware_app.runtime.supervisor import Supervisor
from firmware_app.runtime.worker import ThreadWorker

E = TypeVar("E")

JOB_S = 60.0  # several times what a Pi needs for the longest speech, or to load one of these


def keep_engines(
    paths: ModelPaths,
    locate_again: Callable[[], ModelPaths],
    settings: Settings,
    sound: bool,
    stack: ExitStack,
    supervisor: Supervisor,
) -> Engines:
    """As `load_engines`, but it starts without the language model if it has to.

    That model is looked for anew at each try, so `usher models` cures a running appliance."""
    loaders = Loaders(paths, settings)
    clock, troubles = supervisor.clock, supervisor.troubles
    essential: dict[str, Progress] = {}

    def load_talker() -> Talker:
        return loaders.talker(locate_again().talk)

    def required(name: str, niceness: int, prepare: Callable[[], None] | None) -> ThreadWorker:
        worker = loading.open_worker(name, niceness, stack, prepare)
        essential[name] = Progress(worker.pulse.mark, JOB_S)
        return worker

    def begin(name: str, load: Callable[[], E], worker: ThreadWorker) -> Callable[[], Kept[E]]:
        """They load side by side, and each is waited for by calling what this gives."""
        loaded = worker.submit(load)

        def finish() -> Kept[E]:
            kept = Kept(name, loaded.result(), load, worker, clock, troubles)
            stack.enter_context(supervisor.tending(name, kept.tend))
            return kept

        return finish

    reader = required("text", loading.TEXT_NICENESS, None)
    reading = begin("search", loaders.text, reader)
    niceness = loading.DELIBERATION_NICENESS
    thinker = loading.open_worker("deliberation", niceness, stack, loaders.spread)
    loader = loading.open_worker("loading", niceness, stack)
    talker = KeptTalker(load_talker, thinker, loader, clock, troubles)
    for_sound = None
    if sound:
        hearer = required("recognition", loading.HEARING_NICENESS, loaders.spread)
        speaker = required("voice", loading.VOICE_NICENESS, None)
        hearing = begin("recogniser", loaders.hearers, hearer)
        speaking = begin("voice", loaders.voice, speaker)
        detecting = begin("voice detector", loaders.detector, speaker)
        cancelling = begin("echo canceller", loaders.canceller, speaker)
        measuring = begin("voiceprint model", loaders.meter, speaker)
        hearers, voice, canceller = hearing(), speaking(), cancelling()
        parts = hearers.part(attrgetter("recogniser")), hearers.part(attrgetter("sentences"))
        for_sound = SoundEngines(
            _whole(detecting()),
            canceller.engine and _whole(canceller),
            Owned(Hearers(*parts), hearer),
            Owned(_whole(voice), speaker),
            _whole(measuring()),
            lambda path: voice.change(partial(loaders.voice, path)),
            lambda: (loaders.detector(), loaders.canceller()),
        )
    text = reading()
    models = TextModels(*(text.part(attrgetter(name)) for name in vars(text.engine)))
    for name, progress in essential.items():  # only now: a first load may take what the card needs
        stack.enter_context(supervisor.tending(name, progress.goes_on))
    # Someone who types at a model of their own choosing wants to hear of a mistake in the choice.
    talker.wait_for_first_load(must_work=not sound and bool(settings.models.talk))
    stack.enter_context(supervisor.tending(PART, talker.tend))
    return Engines(Owned(talker, thinker), Owned(models, reader), for_sound)


def _whole(kept: Kept[E]) -> E:
    return kept.part(lambda engine: engine)
