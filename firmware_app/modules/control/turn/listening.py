"""When a visitor has finished, when they have cut in, and when other talk was for Usher."""

import asyncio
import math
from collections.abc import AsyncGenerator
from dataclasses import dataclass, field, replace

import numpy as np

from firmware_app.contracts import goals
from firmware_app.contracts.control import Reason, Status
from firmware_app.contracts.percepts import (
    Overheard,
    Percept,
    Sought,
    SpeechBegan,
    SpeechPaused,
    Withdrawn,
)
from firmware_app.contracts.response import Move
from firmware_app.contracts.scene import Utterance, Why
from firmware_app.contracts.settings import Hearing
from firmware_app.contracts.sound import Yielding
from firmware_app.contracts.speech import HEARING_RATE, Samples
from firmware_app.modules.control.cues import Cue
from firmware_app.modules.control.station import Station
from firmware_app.modules.control.turn.first_words import FirstWords
from firmware_app.modules.control.visit.visit import Answered

LEAST_TALK_S = 1.0  # without words to go by, anything shorter may be a cough or an echo
LISTENING_GRACE_S = 2.0  # capture cuts speech itself; this covers a microphone that goes dead
# Other talk gives way to a visitor and to the making of a reply, but it may be an emergency.
MOST_PUT_OFF, LONGEST_YIELD_S, POLL_S = 2, 3.0, 0.1
_MORE_SOUND = (SpeechBegan, SpeechPaused)  # the second is the empty pause that cuts hearing off
# Of a voice heard over a reply. "Mm-hm" and "okay" are over before the second.
LOWER_AFTER_S, STOP_AFTER_S = 0.15, 0.42
MOST_ASKING_AGAIN = 2  # in a row, or a radio would be asked for ever
FALSE_ALARM_S = 0.35  # of silence, before a reply carries on
# The chances that a visitor has finished at which to wait longest, and shortest.
# Higher ones cut fewer people off, but to halve those, nearly half of all turns would wait longest.
UNFINISHED, FINISHED = 0.69, 0.79


@dataclass(frozen=True, eq=False)
class Words:
    """What there is to answer, if the visitor says no more."""

    cause: Percept | Move
    voice: Samples
    in_haste: bool


@dataclass
class _Utterance:
    over_reply: bool  # it began over Usher's voice, and may yet be a false alarm
    earlier: list[Samples]  # what that reply answers, if this seems to be the rest of it
    began_at: float
    by_button: bool = False
    parts: list[Samples] = field(default_factory=list)
    voiced_s: float = 0.0
    paused_at: float = -math.inf
    percept: Percept | None = None  # of all the parts


class Listening:
    def __init__(self, station: Station) -> None:
        self._station = station
        self._direct = station.dispatcher.direct
        self._cues, self._floor, self._clock = station.cues, station.floor, station.clock
        self._settings = station.settings.hearing

    async def pauses(
        self, first: SpeechBegan, first_words: FirstWords
    ) -> AsyncGenerator[Words | None, None]:
        """Gives the words at each pause, and None when they go on. The last one given stands."""
        utterance, words = self._opened(first), None
        cue: Cue | None = first
        while isinstance(cue, SpeechBegan):
            with first_words.following(utterance.parts):
                end = await self._until_pause(cue, utterance)
            if not end:
                break
            waits = not (end.final or self._is_full(utterance.parts))
            words, cue = await self._words_unless_resumed(utterance, waits)
            if words and not cue:
                yield words
            if waits and not cue:
                percept = utterance.percept if utterance.percept and words else None
                ends_at = utterance.paused_at + silence_s(
                    percept, utterance.over_reply, self._settings
                )
                cue = await self._cues.take(ends_at - self._clock.monotonic(), _MORE_SOUND)
            if cue:
                yield (words := None)
        if words:
            garbled = self._times_garbled() + 1 if words.cause is Move.ASK_AGAIN else 0
            self._station.visit.answered = Answered(utterance.parts, utterance.paused_at, garbled)
        elif cue and (sound := [part for part in utterance.parts if len(part)]):  # cut off
            span = Utterance(utterance.began_at, utterance.paused_at)
            self._cues.add(Overheard(np.concatenate(sound), span, Sought.EMERGENCY))
        elif (percept := utterance.percept) and not percept.addressed:
            self._station.tracer.heard(percept.text, percept.scene.verdict, None, addressed=False)

    async def overhear(self, talk: Overheard) -> Percept | None:
        """Its words, if they turn out to be for Usher or to be an emergency."""
        span, sought, tracer = talk.span, talk.sought, self._station.tracer
        is_over_reply = self._floor.was_sounding(span.start)
        if is_over_reply or not self._station.is_running:
            sought = Sought.EMERGENCY
        over = self._floor.said if is_over_reply else None
        voiced_s = span.end - span.start
        goal = goals.Understand(talk.samples, over, voiced_s, span, sought is Sought.EMERGENCY)
        goal = replace(goal, is_overheard=True)
        hearing = asyncio.create_task(self._understand_in_spare_time(goal))
        wanted = asyncio.create_task(self._cues.until_waiting())
        try:
            racing = [hearing] if talk.times_put_off >= MOST_PUT_OFF else [hearing, wanted]
            await asyncio.wait(racing, return_when=asyncio.FIRST_COMPLETED)
            if not hearing.done():
                later = replace(talk, sought=Sought.EMERGENCY, times_put_off=talk.times_put_off + 1)
                self._cues.add(later)
                return None
        finally:
            hearing.cancel()
            wanted.cancel()
        if percept := hearing.result():
            verdict = percept.scene.verdict
            is_named = bool(verdict and verdict.why is Why.NAMED)
            if percept.is_emergency or (is_named if sought is Sought.NAME else percept.addressed):
                return percept
            tracer.heard(percept.text, None if sought is Sought.NAME else verdict, None, False)
        elif voiced_s >= LEAST_TALK_S and talk.is_others:
            tracer.heard("", None, None, addressed=False)
        return None

    async def _understand_in_spare_time(self, goal: goals.Understand) -> Percept | None:
        for _ in range(round(LONGEST_YIELD_S / POLL_S)):
            if self._floor.taken and not self._floor.said:
                await asyncio.sleep(POLL_S)
        return (await self._station.understand(goal)).result

    def _opened(self, began: SpeechBegan) -> _Utterance:
        floor, last = self._floor, self._station.visit.answered
        over_reply = floor.was_sounding(began.at) and not began.by_button
        if over_reply and last and floor.taken and not self._is_full(last.parts):
            soon = began.at - last.paused_at < self._settings.end_silence_ms / 1000
            if soon or not floor.said:
                return _Utterance(over_reply, last.parts, began.at)
        return _Utterance(over_reply, [], began.at)

    def _times_garbled(self) -> int:
        return last.times_garbled if (last := self._station.visit.answered) else 0

    def _is_full(self, parts: list[Samples]) -> bool:
        """Capture's own limit starts again after a long pause, which an utterance can outlast."""
        return sum(map(len, parts)) >= self._settings.max_speech_s * HEARING_RATE

    async def _until_pause(self, began: SpeechBegan, utterance: _Utterance) -> SpeechPaused | None:
        """Meanwhile a reply gives way, by more the longer the voice goes on."""
        if began.by_button:
            utterance.over_reply, utterance.by_button = False, True
            await self._floor.interrupt()
        gives_up_at = began.at + self._settings.max_speech_s + LISTENING_GRACE_S
        steps = giving_way(utterance.voiced_s, bool(self._floor.said))
        for after_s, yielding in [*steps, (gives_up_at - began.at, None)]:
            wait_s = began.at + after_s - self._clock.monotonic()
            paused = await self._cues.take(wait_s, (SpeechPaused, Withdrawn))
            if isinstance(paused, Withdrawn):  # so the visitor stopped at the pause before
                parts = utterance.parts
                return SpeechPaused(parts[-1], utterance.paused_at) if parts else None
            if isinstance(paused, SpeechPaused):
                now = self._clock.monotonic()
                self._station.tracer("paused", now, since_ms=round(1000 * (now - paused.at)))
                utterance.parts.append(paused.samples)
                utterance.voiced_s += paused.at - began.at
                utterance.paused_at = paused.at
                return paused if len(paused.samples) else None
            if yielding:
                await self._floor.give_way(yielding)
        return None

    async def _words_unless_resumed(
        self, utterance: _Utterance, may_resume: bool
    ) -> tuple[Words | None, Cue | None]:
        """Or the cue that cut the recognising short."""
        if not may_resume:
            return await self._words(utterance), None
        async with asyncio.TaskGroup() as group:
            resumed = group.create_task(self._cues.take(math.inf, _MORE_SOUND))
            heard = group.create_task(self._words(utterance))
            resumed.add_done_callback(lambda _: heard.cancel())
            heard.add_done_callback(lambda _: resumed.cancel())
        return (heard.result(), None) if resumed.cancelled() else (None, resumed.result())

    async def _words(self, utterance: _Utterance) -> Words | None:
        reading = await self._direct(goals.Prefill(()))  # the recogniser needs the cores
        status = await self._understand(utterance)
        is_voice = status.result or status.reason is Reason.AMBIGUITY_UNRESOLVED
        if utterance.over_reply and is_voice:
            utterance.over_reply = False
            utterance.parts[:0] = utterance.earlier
            await self._floor.interrupt()
            if utterance.earlier and not (status.result and status.result.is_emergency):
                status = await self._understand(utterance)
        is_mumble = status.reason is not Reason.INSUFFICIENT_CONTEXT and not utterance.over_reply
        asks_again = is_mumble and self._times_garbled() < MOST_ASKING_AGAIN
        cause = status.result or (Move.ASK_AGAIN if asks_again else None)
        voice = np.concatenate(utterance.parts)
        return Words(cause, voice, in_haste=not reading.result) if cause else None

    async def _understand(self, utterance: _Utterance) -> Status[Percept]:
        over = self._floor.said if utterance.over_reply else None
        span = Utterance(utterance.began_at, utterance.paused_at, by_button=utterance.by_button)
        goal = goals.Understand(np.concatenate(utterance.parts), over, utterance.voiced_s, span)
        status = await self._station.understand(goal)
        utterance.percept = status.result
        if status.result and not status.result.addressed:  # as if nothing had been said
            return replace(status, result=None, reason=Reason.INSUFFICIENT_CONTEXT)
        return status


def giving_way(voiced_s: float, reply_has_begun: bool) -> list[tuple[float, Yielding]]:
    """What to do after how much more of a voice that has been heard for `voiced_s` already."""
    if not reply_has_begun or voiced_s >= STOP_AFTER_S:
        return [(0.0, Yielding.STOPPED)]
    return [
        (LOWER_AFTER_S - voiced_s, Yielding.LOWERED),
        (STOP_AFTER_S - voiced_s, Yielding.STOPPED),
    ]


def silence_s(percept: Percept | None, over_reply: bool, settings: Hearing) -> float:
    """How long a silence must be to end the turn."""
    longest_s = settings.end_silence_ms / 1000
    if not percept:
        return FALSE_ALARM_S if over_reply else longest_s
    shortest_s = min(longest_s, settings.min_silence_ms / 1000)
    doubt = min(1.0, max(0.0, (FINISHED - percept.finished) / (FINISHED - UNFINISHED)))
    return shortest_s + doubt * (longest_s - shortest_s)
