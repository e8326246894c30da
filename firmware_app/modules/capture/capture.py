"""Capture's goals: switch hearing, survey the scene, and turn speech or typing into a percept."""

import asyncio
import logging
import math
import threading
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from firmware_app.contracts import goals
from firmware_app.contracts.conduct import Concern, ConcernModel
from firmware_app.contracts.control import Goal, GoalFailed, Reason
from firmware_app.contracts.engines import Expected, Hearers, Transcript
from firmware_app.contracts.percepts import Percept
from firmware_app.contracts.runtime import Worker
from firmware_app.contracts.scene import Utterance, Why
from firmware_app.contracts.speech import Samples
from firmware_app.contracts.storage import Category, Store
from firmware_app.contracts.surroundings import Layout
from firmware_app.language import language
from firmware_app.modules.capture.ear import Ear
from firmware_app.modules.capture.recognition import is_garbled, recognise
from firmware_app.modules.capture.senses import Senses, as_seen
from firmware_app.modules.capture.turn_end import chance_finished

log = logging.getLogger(__name__)

MAX_CHARACTERS = 1000
CONCERN_WAIT_S = 4.0
UNCLEAR_BELOW = 0.5  # the mean of the tokens' probabilities, over Usher's own voice
# An unclear voice over a reply is ignored up to this long. The canceller lets that much echo
# through while it learns the room.
SHORTEST_WORD_S, LONGEST_MURMUR_S = 0.18, 1.0


@dataclass(frozen=True)
class SpeechInput:
    ear: Ear
    hearers: Hearers
    worker: Worker


@dataclass(frozen=True)
class Grounding:
    """The senses that describe the scene, the query that grounds it, and where it is kept."""

    senses: Senses
    layout: Callable[[], Awaitable[Layout]]
    store: Store


class Capture:
    def __init__(
        self,
        speech_input: SpeechInput | None,
        expected: Callable[[], Awaitable[Expected]],
        concerns: ConcernModel,
        text_worker: Worker,
        grounding: Grounding,
    ) -> None:
        """Without speech input, it takes typing only."""
        self._speech_input = speech_input
        self._expected = expected
        self._concerns = concerns
        self._text_worker = text_worker
        self._grounding = grounding

    async def pursue(self, goal: Goal[Any]) -> object:
        grounding, ear = self._grounding, self._speech_input.ear if self._speech_input else None
        match goal:
            case goals.SetListening(on) if ear:
                ear.switch(on)
            case goals.ListenOnlyForEmergencies(on) if ear:
                ear.is_on_standby = on
            case goals.EndVisitorsMute() if ear:
                ear.is_muted_for_visit = False
            case goals.SetListening() | goals.ListenOnlyForEmergencies() | goals.EndVisitorsMute():
                pass
            case goals.SetAttention(scanning, track):
                grounding.senses.prioritise(scanning, track)
            case goals.SnapshotScene():
                scene = grounding.senses.surroundings(await grounding.layout())
                grounding.store.note(Category.SCENES, scene)
                grounding.store.keep_newest(Category.SCENES, 1)
            case goals.Understand(str(typed)):
                return await self._in_its_scene(await self._percept(typed), None)
            case goals.Understand(samples) if not isinstance(samples, str):
                return await self._in_its_scene(await self._heard(samples, goal), goal.span)
            case _:
                raise TypeError(goal)
        return None

    async def _in_its_scene(self, percept: Percept, span: Utterance | None) -> Percept:
        senses, verdict = self._grounding.senses, None
        if span and senses.can_tell:
            verdict = senses.attend(replace(span, words=percept.text))
            if percept.is_emergency and not verdict.addressed:
                verdict = replace(verdict, why=Why.EMERGENCY)
            if verdict.addressed:
                senses.turn_to(verdict.talker)
        layout = Layout(near_m=math.inf)
        with _needless_in(percept):
            layout = await self._grounding.layout()
        scene = senses.surroundings(layout, verdict)
        return replace(percept, first_pass=as_seen(percept.first_pass, scene), scene=scene)

    async def _heard(self, samples: Samples, goal: goals.Understand) -> Percept:
        if goal.over is not None and goal.voiced_s < SHORTEST_WORD_S:
            raise GoalFailed(Reason.INSUFFICIENT_CONTEXT)
        transcript, finished = await self._recognise(samples)
        words = language.hearing.spoken_words(transcript.text)
        is_mumble = is_garbled(transcript)
        if goal.over is not None and _may_be_its_own(transcript, goal.over, goal.voiced_s):
            raise GoalFailed(Reason.INSUFFICIENT_CONTEXT)
        percept = replace(await self._percept(words), finished=finished)
        if percept.is_emergency and not (is_mumble and goal.over is not None):
            return percept
        is_idle = goal.over is not None and not language.hearing.interrupts(words, goal.over)
        if goal.only_emergency or is_idle:
            raise GoalFailed(Reason.INSUFFICIENT_CONTEXT)
        if is_mumble:
            raise GoalFailed(Reason.AMBIGUITY_UNRESOLVED)
        return percept

    async def _recognise(self, samples: Samples) -> tuple[Transcript, float]:
        """The words, and the chance that the visitor has finished."""
        if not (speech_input := self._speech_input):
            raise GoalFailed(Reason.PARTNER_UNAVAILABLE)
        expected, dropped = Expected(), threading.Event()
        try:
            expected = await self._expected()
        except Exception:  # the words may be an emergency, so they are heard all the same
            log.exception("The venue's names could not be read")

        def job() -> tuple[Transcript, float]:
            hearers = speech_input.hearers
            transcript = recognise(hearers, samples, expected, dropped.is_set)
            return transcript, chance_finished(transcript, samples, hearers.sentences)

        try:
            return await speech_input.worker.run(job)
        finally:
            dropped.set()

    async def _percept(self, text: str) -> Percept:
        printable = "".join(each if each.isprintable() else " " for each in text[:MAX_CHARACTERS])
        if not (words := " ".join(printable.split())):
            raise GoalFailed(Reason.INSUFFICIENT_CONTEXT)
        return Percept(
            language.safety.masked(words),
            language.hearing.read_feeling(words),
            await self._concern(words),
        )

    async def _concern(self, words: str) -> Concern | None:
        try:
            async with asyncio.timeout(CONCERN_WAIT_S):
                concern = await self._text_worker.run(lambda: self._concerns.read(words))
        except Exception:
            log.exception("The concern model failed, so only the plainest emergencies are noticed")
            concern = language.safety.emergency_named(words)
        return language.safety.with_abuse(concern, words)


@contextmanager
def _needless_in(percept: Percept) -> Iterator[None]:
    """What fails in the block does not stop an emergency."""
    try:
        yield
    except Exception:
        if not percept.is_emergency:
            raise
        log.exception("An emergency was taken without the venue's layout")


def _may_be_its_own(transcript: Transcript, over: str, voiced_s: float) -> bool:
    """`over` is what Usher had said of the reply that these words were heard over."""
    is_unclear = transcript.confidence < UNCLEAR_BELOW and voiced_s < LONGEST_MURMUR_S
    words = language.hearing.spoken_words(transcript.text)
    return is_unclear or language.hearing.is_own_echo(words, over)
