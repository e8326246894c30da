"""Capture's goals: switch hearing, survey the scene, and turn speech or typing into a percept."""

import asyncio
import logging
import math
import threading
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

import numpy as np

from firmware_app.contracts import goals
from firmware_app.contracts.conduct import Need
from firmware_app.contracts.control import Goal, GoalFailed, Reason
from firmware_app.contracts.engines import Expected, Hearers, Transcript
from firmware_app.contracts.percepts import Percept
from firmware_app.contracts.runtime import Worker
from firmware_app.contracts.scene import Utterance, Why
from firmware_app.contracts.speech import Samples
from firmware_app.contracts.state import UserState
from firmware_app.contracts.storage import Category, Store
from firmware_app.contracts.surroundings import Layout
from firmware_app.language import language
from firmware_app.modules.capture.ear import Ear
from firmware_app.modules.capture.interpreting import Interpreting
from firmware_app.modules.capture.languages import Readers, in_its_language, need_in, typed_in
from firmware_app.modules.capture.recognition import first_words, is_garbled, recognise
from firmware_app.modules.capture.senses import Senses, as_seen
from firmware_app.modules.capture.turn_end import chance_finished

log = logging.getLogger(__name__)

T = TypeVar("T")

MAX_CHARACTERS = 1000
CONCERN_WAIT_S = 4.0
UNKNOWN_WORDS = "…"  # for speech whose language was named, and nothing more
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
        readers: Readers,
        text_worker: Worker,
        grounding: Grounding,
        interpreting: Interpreting | None = None,
    ) -> None:
        """Without speech input, it takes typing only."""
        self._interpreting, self._spoken = interpreting, interpreting.spoken if interpreting else ()
        self._speech_input = speech_input
        self._expected = expected
        self._readers = readers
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
            case goals.HearSoFar(earlier):
                return await self._so_far(earlier)
            case goals.Understand(str(typed)):
                return await self._in_its_scene(await self._typed(typed, goal), None)
            case goals.Understand(samples) if not isinstance(samples, str):
                return await self._in_its_scene(await self._heard(samples, goal), goal.span)
            case _:
                raise TypeError(goal)
        return None

    async def _so_far(self, earlier: Sequence[Samples]) -> str:
        speech_input, dropped = self._speech_input, threading.Event()
        if not (speech_input and (windows := speech_input.ear.speech_under_way())):
            return ""
        samples = np.concatenate([*earlier, *windows])
        hearing = partial(first_words, speech_input.hearers.recogniser, samples, dropped.is_set)
        try:
            return language.safety.masked(await speech_input.worker.run(hearing))
        finally:
            dropped.set()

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
        transcript, finished = await self._recognise(samples, goal.language)
        words = language.hearing.spoken_words(transcript.text)
        is_mumble = not transcript.language and is_garbled(transcript)
        if goal.over is not None and _may_be_its_own(transcript, goal.over, goal.voiced_s):
            raise GoalFailed(Reason.INSUFFICIENT_CONTEXT)
        percept = replace(await self._in_any_language(transcript, goal), finished=finished)
        if percept.is_emergency and not (is_mumble and goal.over is not None):
            return percept
        is_idle = goal.over is not None and not language.hearing.interrupts(words, goal.over)
        if goal.only_emergency or is_idle:
            raise GoalFailed(Reason.INSUFFICIENT_CONTEXT)
        if is_mumble:
            raise GoalFailed(Reason.AMBIGUITY_UNRESOLVED)
        return percept

    async def _recognise(self, samples: Samples, so_far: str) -> tuple[Transcript, float]:
        """The words, and the chance that the visitor has finished."""
        if not (speech_input := self._speech_input):
            raise GoalFailed(Reason.PARTNER_UNAVAILABLE)
        expected, dropped = await self._venues_words(), threading.Event()

        def job() -> tuple[Transcript, float]:
            hearers, keeps = speech_input.hearers, so_far in self._spoken
            hearers = replace(hearers, second=None) if keeps else hearers  # it has only English
            heard = recognise(hearers, samples, expected, dropped.is_set)
            if (others := hearers.others) and language.hearing.spoken_words(heard.text):
                heard = in_its_language(others, samples, heard, so_far, dropped.is_set, keeps)
            if heard.language:  # the signs of an end are English, so it waits its longest
                return heard, 0.0
            return heard, chance_finished(heard, samples, hearers.sentences)

        try:
            return await speech_input.worker.run(job)
        finally:
            dropped.set()

    async def _venues_words(self) -> Expected:
        try:
            return await self._expected()
        except Exception:  # the words may be an emergency, so they are taken all the same
            log.exception("The venue's names could not be read")
            return Expected()

    async def _typed(self, text: str, goal: goals.Understand) -> Percept:
        words, expected = _printable(text), await self._venues_words()
        if goal.meaning and (so_far := goal.language) in self._spoken:
            return await self._interpreted(words, goal.meaning, so_far)
        naming = partial(typed_in, self._readers, words, expected, goal.language, self._spoken)
        code = await self._read(naming, "")
        return await (self._foreign(words, code, goal) if code else self._percept(words))

    async def _in_any_language(self, heard: Transcript, goal: goals.Understand) -> Percept:
        """An accent must not hide an emergency, so the English reading is always checked."""
        own = heard.rivals[0] if heard.language else heard
        percept = await self._percept(_printable(language.hearing.spoken_words(own.text)))
        if not heard.language:
            return percept
        words = language.hearing.spoken_words(heard.text) or UNKNOWN_WORDS
        theirs = await self._foreign(_printable(words), heard.language, goal)
        return percept if percept.is_emergency and not theirs.is_emergency else theirs

    async def _percept(self, words: str) -> Percept:
        plainest = language.safety.emergency_named(words)
        concern = await self._read(lambda: self._readers.concerns.read(words), plainest)
        return Percept(
            language.safety.masked(words),
            language.hearing.read_feeling(words),
            language.safety.with_abuse(concern, words),
        )

    async def _foreign(self, words: str, code: str, goal: goals.Understand) -> Percept:
        interpreting, is_for_it = self._interpreting, not (goal.is_overheard or goal.only_emergency)
        if interpreting and is_for_it and code in self._spoken and words != UNKNOWN_WORDS:
            meant = await interpreting.meaning(words, code)
            if meant.strip():
                return await self._interpreted(words, meant, code)
        reading = partial(need_in, self._readers, words, code, goal.language, goal.is_overheard)
        need = await self._read(reading, Need(language.safety.emergency_named(words)))
        return Percept(
            language.safety.masked(words),
            UserState(),
            need.emergency,
            language=code,
            wants_staff=need.wants_staff,
        )

    async def _interpreted(self, words: str, meant: str, code: str) -> Percept:
        """Only the translation can be read for swearing, so then none of theirs is shown."""
        percept = await self._percept(meant := _printable(meant))
        is_clean = percept.text == meant and not percept.abusive
        return replace(percept, language=code, original=words if is_clean else UNKNOWN_WORDS)

    async def _read(self, reading: Callable[[], T], otherwise: T) -> T:
        try:
            async with asyncio.timeout(CONCERN_WAIT_S):
                return await self._text_worker.run(reading)
        except Exception:
            log.exception("A text model failed, so only the plainest emergencies are noticed")
            return otherwise


def _printable(text: str) -> str:
    printable = "".join(each if each.isprintable() else " " for each in text[:MAX_CHARACTERS])
    if not (words := " ".join(printable.split())):
        raise GoalFailed(Reason.INSUFFICIENT_CONTEXT)
    return words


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
