"""Takes the cues in turn, and does what is due between them."""

import asyncio
import math
from collections.abc import Awaitable, Callable

from firmware_app.contracts import goals
from firmware_app.contracts.control import GoalFailed, Reason
from firmware_app.contracts.percepts import Overheard, Sought, SpeechBegan, SpeechPaused
from firmware_app.contracts.response import Decision, Move, Reply
from firmware_app.contracts.scene import Arrived, CameraLost, Departed, Utterance
from firmware_app.contracts.social import Social
from firmware_app.contracts.speech import HEARING_RATE
from firmware_app.language import language
from firmware_app.modules.control import cues, rights
from firmware_app.modules.control.dispatch import Dispatcher
from firmware_app.modules.control.station import Station
from firmware_app.modules.control.turn.turn import Turns
from firmware_app.modules.control.visit.lifecycle import Visits

CACHE_SPEECH_EVERY_S = 30.0  # the venue's files, or the day, may have changed
STAY_S = 120.0  # by which a visit outlasts its timeout while its people are in view
HUSH_S = 0.2  # between an opener's tries for a gap in their talk
RECHECK_S = 5.0
TICK_WAIT_S = 2.0  # a tick runs on the model's thread, which may have hung
NEVER = math.inf

SUGGEST_DEADLINE_S = 30.0
SUGGEST_POLL_S = 0.2
SUGGEST_AGAIN_S = 30.0  # the venue's files, or what is on, may have changed


class Control:
    def __init__(
        self, station: Station, social: Social, is_visitor_talking: Callable[[], bool]
    ) -> None:
        self.station = station
        self._direct, self._clock = station.dispatcher.direct, station.clock
        self._cues, self._floor = station.cues, station.floor
        self._is_visitor_talking = is_visitor_talking
        self._visits = Visits(station, social)
        self._reflection = self._visits.reflection
        self._turns = Turns(station, self._visits)
        self._cache_speech_at = self._speak_at = NEVER
        self.talks_aloud = False
        self.is_sparing = False  # it is hot or asleep: nothing is prepared that may not be needed

    def reconsider(self) -> None:
        """The orders have changed."""
        self._reflection.due_at = self._clock.monotonic()
        self._cues.add(cues.Wake())

    def notice(self, cue: Arrived | Departed | CameraLost) -> None:
        """At once, and not in turn: a long speech must not make an arrival late."""
        self._visits.see(cue)
        self._cues.add(cues.Wake())

    async def start(self, subject: str | None) -> None:
        await self._direct(goals.OpenSession(rights.FOR_A_VISIT))
        await self.station.operator_state.open()
        if self.station.operator_state.orders.standing.mentions:
            await self.station.operator_state.send_goals(self.station.dispatcher)
        self._visits.begin(subject)
        await self._reflection.take_stock()
        await self.station.follow_mode()

    async def run(self, aloud: bool = True) -> None:
        """Take cues until cancelled. Unless it talks `aloud`, the typist says when a visit ends."""
        self.talks_aloud = aloud
        self._cache_speech_at = self._clock.monotonic() if aloud else NEVER
        try:
            while True:
                await self._open_or_close()
                await self._announce()
                timers = self._timers()
                first = min(timers, key=timers.__getitem__)
                if cue := await self._cues.take(timers[first] - self._clock.monotonic()):
                    await self._take(cue)
                else:
                    await first()
        finally:
            await self._floor.interrupt()
            self._reflection.cancel()

    async def end_visit(self) -> None:
        await self._visits.end()

    def abandon(self) -> None:
        """Call off whatever the visit still waits for."""
        self.station.visit.withdraw_actions()
        self.station.operator_state.escalations.let_go(self.station.visit)

    async def _open_or_close(self) -> None:
        station, now = self.station, self._clock.monotonic()
        visit, is_free = station.visit, not self._floor.taken
        if visit.presence.ends_at <= now or (visit.identity.is_erased and is_free):
            await self.end_visit()
        elif is_free:
            if self.talks_aloud and visit.signs_out_at <= now:
                visit.identity.sign_out()
            await self._visits.forget_whoever_left()
        if station.attended not in (None, *station.visit.presence.present):
            await station.attend(None)
        if station.is_running and not station.is_in_visit:
            self._visits.greet_arrival()

    async def _announce(self) -> None:
        """The operator's own words cut into a reply. Other news waits for the floor."""
        outbox = self.station.outbox
        if outbox.is_urgent and not self._floor.is_announcing:
            await self._floor.interrupt()
        is_free = not self._floor.taken and (outbox.is_urgent or not self._cues.are_waiting)
        if is_free and (announcement := outbox.take(only_calls=not self.station.is_running)):
            await self._turns.take(announcement)

    def _timers(self) -> dict[Callable[[], Awaitable[None]], float]:
        """A reply keeps them all waiting, unless its visitor has gone."""
        visit = self.station.visit
        if self._floor.taken:
            return {self.end_visit: visit.presence.ends_at}
        times_out_at = visit.times_out_at + STAY_S * visit.presence.is_attended
        if visit.is_waiting_for_staff:  # looked at again soon: that may end without a cue
            times_out_at = max(times_out_at, self._clock.monotonic() + RECHECK_S)
        return {
            self._reflection.settle: self._reflection.settles_at,
            self._cache_speech: self._cache_speech_at,
            self._reflect: self._reflection.due_at,
            self._speak_first: self._speak_at,
            self._open_or_close: visit.signs_out_at if self.talks_aloud else NEVER,
            self._time_out: min(visit.presence.ends_at, times_out_at)
            if self.talks_aloud
            else NEVER,
        }

    async def _time_out(self) -> None:
        visit = self.station.visit
        if visit.presence.ends_at <= self._clock.monotonic() or not visit.is_waiting_for_staff:
            await self.end_visit()

    async def _take(self, cue: cues.Cue) -> None:
        station = self.station
        match cue:
            case SpeechBegan() if station.is_running:
                await self._hear(cue)
            case SpeechPaused(samples, at):  # its start was not heeded, or hearing was cut off
                span = Utterance(at - len(samples) / HEARING_RATE, at)
                self._cues.add(Overheard(samples, span, Sought.EMERGENCY))
            case Overheard():
                await self._turns.overheard(cue)
            case cues.Typed():
                await self._type(cue)
            case cues.Repeat() if station.is_running:
                await self._turns.take(Move.REPEAT)
            case cues.CallStaff():
                await self._turns.take(Move.CALL_STAFF)
            case cues.ChoseLanguage(code) if station.is_running:
                await self._floor.interrupt()
                await station.speak_in(code)
                await self._turns.take(Move.GREET)
            case cues.Touched(on_control):
                self._visits.touched(on_control)
            case cues.Wake():
                await self._speak_first()
            case cues.Identified(subject, done):
                was_known = station.visit.identity.subject
                await self.end_visit()
                self._reflection.cancel()
                self._visits.begin(subject)
                await self._visits.clear_model(wipes=bool(was_known))
                done.set_result(None)
            case cues.EndVisit(done, by_agent):
                if station.visit.is_agents or not by_agent:
                    await self.end_visit()
                done.set_result(None)

    async def _hear(self, began: SpeechBegan) -> None:
        self.station.is_hearing = True
        await self._turns.spoken(began)
        self.station.is_hearing, self._reflection.opener = False, None
        if self.station.visit.counts.keys() == {"arrivals"}:  # the greeting is still owed
            self._reflection.due_at = self._clock.monotonic()
        await self._reflection.read_ahead()

    async def _type(self, typed: cues.Typed) -> None:
        """The words are read first, since an emergency is taken even where others are not."""
        station, visit = self.station, self.station.visit
        percept = (
            await station.understand(goals.Understand(typed.text, meaning=typed.meaning))
        ).result
        is_emergency = percept and percept.is_emergency
        is_a_persons = (station.is_in_visit or visit.identity.subject) and not visit.is_agents
        if not (is_emergency or station.is_running):
            notice = language.line(f"staff.notices.{station.operator_state.orders.standing.mode}")
            typed.reply.set_result(Reply(notice, notice, Decision(True, (), {}), None))
        elif typed.by_agent and is_a_persons and not is_emergency:
            typed.reply.set_exception(GoalFailed(Reason.CONSTRAINT_CONFLICT))
        else:
            visit.is_agents = typed.by_agent and not is_a_persons
            visit.presence.touched(self._clock.monotonic())
            await self._floor.interrupt()
            if not (typed.on_screen or is_emergency):
                await self._reflection.finish(TICK_WAIT_S)
            in_haste = typed.on_screen and not (await self._direct(goals.Prefill(()))).result
            ending = await self._turns.take(percept or Move.ASK_AGAIN, in_haste)
            ending.add_done_callback(lambda task: typed.reply.set_result(task.result()))

    async def _speak_first(self) -> None:
        station, visit, now = self.station, self.station.visit, self._clock.monotonic()
        self._speak_at = NEVER
        if self._reflection.opener and (visit.presence.is_deserted or self._is_visitor_talking()):
            self._speak_at = now + HUSH_S
            return
        opener, self._reflection.opener = self._reflection.opener, None
        is_due = station.is_running and not visit.is_waiting_for_staff
        is_free = not (self._floor.taken or self._cues.are_waiting or visit.identity.is_erased)
        is_theirs = not self._visits.holds_another
        if opener and is_due and is_free and is_theirs and visit.allows(opener, now):
            await self._turns.take(opener)

    async def _reflect(self) -> None:
        self._reflection.when_idle()

    async def _cache_speech(self) -> None:
        self._cache_speech_at = self._clock.monotonic() + CACHE_SPEECH_EVERY_S
        if not self.is_sparing and (
            sayings := (await self._direct(goals.ListLikelyOpenings())).result
        ):
            await self._direct(goals.CacheSpeech(sayings))


async def keep_suggesting(dispatcher: Dispatcher, is_busy: Callable[[], bool]) -> None:
    """Keeps the questions and events on offer up to date, in time that nobody is waiting for."""
    offered = goals.Offers()
    while True:
        await asyncio.sleep(SUGGEST_POLL_S)
        if is_busy():
            continue
        found = (await dispatcher.direct(goals.FindSuggestions(), SUGGEST_DEADLINE_S)).result
        if found and found.unfinished:
            continue  # a list that grew on the screen would move under a finger
        if found and (found != offered or found.events):  # the day may be new, or the clock set
            offered = found
            await dispatcher.direct(
                goals.ShowSuggestions(found.questions, found.events, found.translated)
            )
        await asyncio.sleep(SUGGEST_AGAIN_S)
