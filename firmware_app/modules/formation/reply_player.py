"""Speaks a Final Response clause by clause, and knows how much of it was heard."""

import asyncio
import itertools
import logging
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from firmware_app.contracts.engines import OtherVoices, Voice
from firmware_app.contracts.language.speech import Pronouncer
from firmware_app.contracts.panel import Delivery
from firmware_app.contracts.response import Clause, FinalResponse
from firmware_app.contracts.runtime import Clock, Events, Worker
from firmware_app.contracts.settings import Speaking
from firmware_app.contracts.sound import Playback, Speaker, Yielding
from firmware_app.contracts.speech import HEARING_RATE, Speech
from firmware_app.language import language, phrasebooks
from firmware_app.modules.formation.face.lips import LipTrack
from firmware_app.modules.formation.face_state import FaceState, Line
from firmware_app.modules.formation.speech_cache import SpeechCache

log = logging.getLogger(__name__)

SENTENCE_PAUSE_S = 0.18
CLAUSE_PAUSE_S = 0.05
READING_S_PER_LETTER = 0.06  # how long a caption stays when the voice has failed

POLL_S = 0.01
PATIENCE_S = 0.2  # for the model's next sentence; after more, the visitor would take the turn
LONGEST_WAIT_S = 0.3  # for the rest of a sentence
WHOLE_REPLY_WORDS = 4
# A visitor never waits three seconds in silence. The rest is for the first clause's synthesis.
FILLER_AFTER_S = 2.3
FILLERS_FOR_THE_MODEL = 2  # with the last of these, a written line takes the model's place


class Synthesis:
    """Has the voice make a clause's sound, a stretch at a time, with the pause that follows it."""

    def __init__(
        self,
        voice: Voice,
        worker: Worker,
        pronouncer: Pronouncer,
        others: OtherVoices | None = None,
    ) -> None:
        self._others = others
        self._voice = voice
        self._worker = worker
        self._pronouncer = pronouncer
        self.failures = 0

    async def growing(self, text: str, pace: float, code: str = "") -> AsyncIterator[Speech]:
        """Ever more of the sound, until it is whole. What the voice fails to make is silence."""
        speech = Speech(np.zeros(0, "f"), HEARING_RATE, (), len(text) * READING_S_PER_LETTER)
        try:
            async for speech in self._made(text, pace, code):
                yield speech
        except Exception:
            log.exception("The voice failed, so a clause is only captioned")
            self.failures += 1
            yield _ended(speech, speech.to_come_s)

    def identify(self, text: str) -> str:
        return f"{self._voice.fingerprint} {self._pronouncer.spoken(text)}"

    async def whole(self, text: str, pace: float) -> Speech:
        return [speech async for speech in self._made(text, pace) if not speech.to_come_s][0]  # noqa: RUF015

    async def _made(self, text: str, pace: float, code: str = "") -> AsyncIterator[Speech]:
        pause_s = CLAUSE_PAUSE_S if text.endswith(",") else SENTENCE_PAUSE_S
        if code and self._others:
            speaking = partial(self._others.speak, phrasebooks[code].spoken(text), code, pace)
            yield _ended(await self._worker.run(speaking), pause_s)
            return
        stream = self._voice.stream(self._pronouncer.spoken(text), pace)
        while (speech := await self._worker.run(lambda: next(stream))).to_come_s:
            yield replace(speech, to_come_s=speech.to_come_s + pause_s)
        yield _ended(speech, pause_s)


def as_spoken(text: str, code: str, own: Pronouncer) -> str:
    return (phrasebooks[code] if code else own).spoken(text)


def _ended(speech: Speech, silence_s: float) -> Speech:
    samples = np.pad(speech.samples, (0, int(silence_s * speech.rate)))
    return replace(speech, samples=samples, to_come_s=0.0)


@dataclass(frozen=True)
class SpeechOutput:
    voice: Voice
    worker: Worker
    speaker: Speaker
    cache: Path
    others: OtherVoices | None = None  # they share the worker


@dataclass(frozen=True, eq=False)
class _Queued:
    clause: Clause
    playback: Playback
    speech: Speech
    given_at: float  # to the loudspeaker, whose block may be dated a moment earlier


class ReplyPlayer:
    def __init__(
        self,
        speech_output: SpeechOutput,
        face_state: FaceState,
        settings: Speaking,
        clock: Clock,
        events: Events,
    ) -> None:
        self._speech_output = speech_output
        self._face_state = face_state
        self._pronouncer = language.speech.pronouncer(settings.pronunciations)
        self._pace = settings.pace
        self._clock = clock
        self._events = events
        self._sounding: _Queued | None = None
        self._stopped_at: float | None = None
        self._has_reply = False
        self._synthesis = Synthesis(
            speech_output.voice, speech_output.worker, self._pronouncer, speech_output.others
        )
        self.speech_cache = SpeechCache(
            speech_output.cache,
            self._synthesis.identify,
            self._synthesis.whole,
            speech_output.worker,
        )
        self.delivery = Delivery()

    def deliver(self, delivery: Delivery) -> None:
        """As this visitor has asked, by touch or in words."""
        self.delivery = delivery
        self._speech_output.speaker.set_share(delivery.volume)

    def cache(self, texts: Sequence[str]) -> None:
        self.speech_cache.fill(texts, self._pace * self._face_state.state.pace)

    def give_way(self, yielding: Yielding) -> None:
        if not self._has_reply:  # it has just ended, and nothing would lift a stop again
            return
        is_stopped = yielding is Yielding.STOPPED
        self._speech_output.speaker.give_way(yielding)
        self._face_state.hold(is_stopped)
        self._stopped_at = self._clock.monotonic() if is_stopped else None

    async def speak(self, response: FinalResponse) -> bool:
        """False if any clause had to go unvoiced."""
        queued: asyncio.Queue[_Queued | None] = asyncio.Queue()
        interrupted = self._has_reply = True
        failures = self._synthesis.failures
        try:
            async with asyncio.TaskGroup() as group:
                voiced = group.create_task(self._voice(response, queued))
                await self._follow(queued, response)
                voiced.cancel()  # if it is still waiting for words, they come too late
            interrupted = False
        finally:
            self._has_reply = False
            if response.committed.is_set():
                self._end(response, interrupted)
        return self._synthesis.failures == failures

    def _end(self, response: FinalResponse, interrupted: bool) -> None:
        now = self._clock.monotonic()
        if interrupted and (item := self._sounding) and item.playback.starts_at is not None:
            response.played[-1] = self._cut(item, now - item.playback.starts_at)
        ended_at = self._stopped_at if interrupted and self._stopped_at is not None else now
        self._sounding = self._stopped_at = None
        self.speech_cache.free.clear()  # until it is idle, the model's reading comes first
        self._speech_output.speaker.silence()
        self._face_state.end_reply(said := response.played_text)
        if said:
            self._events(
                "said", ended_at, text=said, initiated=response.initiated, interrupted=interrupted
            )

    def _cut(self, item: _Queued, position_s: float) -> Clause:
        """The clause up to the word that was being said."""
        starts = item.speech.word_starts_s
        words = item.clause.text.split()
        share = sum(start <= position_s for start in starts) / len(starts)
        text = " ".join(words[: max(1, round(share * len(words)))])
        return Clause(text, self._pronouncer.spoken(text))

    async def _voice(self, response: FinalResponse, queued: asyncio.Queue[_Queued | None]) -> None:
        """Synthesise each clause while the one before plays, and its end while its start does."""
        caption, clauses = "", aiter(response)
        text = await self._first_clause(response, clauses)
        while text is not None:
            if opens := not caption:
                self._events("first_clause", self._clock.monotonic())
            caption = f"{caption} {text}".lstrip()
            delivery = self.delivery.adjusted(response.adjustment if opens else None)
            pace = self._pace * self._face_state.coming_state.pace * delivery.pace
            code = response.language_of(text)
            cached = None if code else self.speech_cache.get(text, pace)
            stretches = self._synthesis.growing(text, pace, code)
            speech = cached or await anext(stretches)
            trimmed = Speech.without_lead_in if opens else lambda speech: speech
            if opens:
                self._events("voiced", self._clock.monotonic(), cached=bool(cached))
                await response.committed.wait()
                if response.adjustment:
                    self.deliver(delivery)
                self._face_state.set_state(self._face_state.coming_state)
            given_at = self._clock.monotonic()
            playback = self._speech_output.speaker.play(speech := trimmed(speech))
            clause = Clause(text, as_spoken(text, code, self._pronouncer))
            lips = LipTrack(speech.phonemes)
            self._face_state.add_line(Line(caption, lips, playback, spoken=clause.spoken))
            queued.put_nowait(_Queued(clause, playback, speech, given_at))
            if not cached:
                async for speech in stretches:
                    self._speech_output.speaker.extend(playback, trimmed(speech))
            text = await anext(clauses, None)
        queued.put_nowait(None)
        self.speech_cache.free.set()

    async def _first_clause(
        self, response: FinalResponse, clauses: AsyncIterator[str]
    ) -> str | None:
        """While it is long in coming, Usher says that it is thinking."""
        quiet_since = response.awaited_since
        if quiet_since is None or response.held or response.language:
            return await anext(clauses, None)
        first = asyncio.ensure_future(anext(clauses, None))
        fillers = enumerate(itertools.cycle(language.lines("talk.fillers")), 1)
        try:
            while True:
                wait_s = quiet_since + FILLER_AFTER_S - self._clock.monotonic()
                await asyncio.wait([first], timeout=max(0.0, wait_s))
                if not first.done():
                    await response.committed.wait()
                if first.done():
                    return first.result()
                count, filler = next(fillers)
                if count >= FILLERS_FOR_THE_MODEL:
                    response.stalled.set()
                await self._say_filler(filler)
                quiet_since = self._clock.monotonic()
        finally:
            first.cancel()

    async def _say_filler(self, text: str) -> None:
        """It is no part of the reply, so it is left out of the history and the log."""
        pace = self._pace * self._face_state.state.pace * self.delivery.pace
        speech = self.speech_cache.get(text, pace)
        speech = speech or [each async for each in self._synthesis.growing(text, pace)][-1]
        playback = self._speech_output.speaker.play(speech)
        self._face_state.add_line(Line(text, LipTrack(speech.phonemes), playback))
        self._events("filler", await self._reach(playback, 0.0))
        await self._reach(playback, speech.duration_s)
        self._face_state.clear_lines()

    async def _follow(self, queued: asyncio.Queue[_Queued | None], response: FinalResponse) -> None:
        """Report each clause as played once it begins to sound, and return after the last."""
        while item := await queued.get():
            started_at = await self._reach(item.playback, 0.0)
            if not response.played:
                self._events("speaking", max(started_at, item.given_at))
            response.played.append(item.clause)
            self._sounding = item
            await self._reach(item.playback, item.speech.duration_s)
            if queued.empty() and _could_end(response):
                await asyncio.sleep(PATIENCE_S)
                if _could_end(response):
                    return
            elif queued.empty() and _hangs(response):
                await asyncio.sleep(LONGEST_WAIT_S)
                if _hangs(response):
                    response.stalled.set()

    async def _reach(self, playback: Playback, position_s: float) -> float:
        """Wait until the playback is at a position, and give the time at which it started."""
        while True:
            starts_at = playback.starts_at
            if starts_at is None:
                await asyncio.sleep(POLL_S)
            elif (wait_s := starts_at + position_s - self._clock.monotonic()) > 0:
                await asyncio.sleep(max(wait_s, 0.001))
            else:
                return starts_at


def _hangs(response: FinalResponse) -> bool:
    """All that has been written has been played, and it stops at a comma."""
    return response.played_text == response.text and response.text.endswith(",")


def _could_end(response: FinalResponse) -> bool:
    """All that has been written has been played, and it makes a reply."""
    said = response.played_text
    return (
        said == response.text
        and language.text.ends_sentence(said)
        and len(said.split()) >= WHOLE_REPLY_WORDS
    )
