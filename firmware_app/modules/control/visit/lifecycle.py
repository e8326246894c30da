"""Keeps the visit up to date with what is seen, touched and said, and ends it."""

from dataclasses import replace

from firmware_app.contracts import goals
from firmware_app.contracts.escalation import Announcement
from firmware_app.contracts.identity import Identity
from firmware_app.contracts.percepts import Percept
from firmware_app.contracts.response import Aside, Move, Reply, Showing
from firmware_app.contracts.scene import Arrived, CameraLost, Departed, Verdict
from firmware_app.contracts.social import Left, Noticed, Opened, Social
from firmware_app.language import language
from firmware_app.modules.control import rights
from firmware_app.modules.control.station import Station
from firmware_app.modules.control.turn.floor import Turn
from firmware_app.modules.control.visit.reflection import Reflection
from firmware_app.modules.control.visit.visit import TAPPING_S, Circumstances, Visit, counted


class Visits:
    def __init__(self, station: Station, social: Social) -> None:
        self._station, self._clock = station, station.clock
        self._direct = station.dispatcher.direct
        self.reflection = Reflection(station, social)

    @property
    def holds_another(self) -> bool:
        """The history and the model hold someone who is no longer the one identified."""
        visit = self._station.visit
        return visit.in_history not in (None, visit.identity.subject)

    def begin(self, declared: str | None) -> None:
        """The next one. Nothing is carried over but who is in view."""
        station = self._station
        declared = declared if station.settings.social.remember else None
        presence = station.visit.presence.for_next_visit()
        station.visit, station.floor.turn = Visit(presence, Identity(declared)), None

    async def end(self) -> None:
        station = self._station
        await station.floor.interrupt()
        visit = station.visit
        visit.withdraw_actions()
        station.operator_state.escalations.let_go(visit)
        station.outbox.drop_the_visitors()
        self.begin(visit.identity.declared)
        if not (visit.is_open or visit.identity.is_erased):
            return
        await self._direct(goals.EndVisitorsMute())
        await self._direct(goals.ClearScreen())
        if visit.counts["turns"]:
            await self._direct(goals.AddToTotals({"visits": 1, **visit.counts}))
        await self._clear_after(visit, visit.identity.subject or visit.in_history)

    async def forget_whoever_left(self) -> None:
        """Leave nothing of them on the screen, in the history or in the model."""
        visit = self._station.visit
        if self.holds_another:
            gone, visit.in_history = visit.in_history, None
            visit.last_played, visit.answered, visit.showing = "", None, Showing()
            await self._direct(goals.HideLastReply())
            await self._clear_after(visit, gone)

    async def clear_model(self, wipes: bool) -> None:
        """After a stranger the model keeps the persona, which takes seconds to read again."""
        fresh = () if wipes else (await self._direct(goals.BuildPromptPrefix(None))).result
        await self._direct(goals.ClearModelCache(fresh or ()))
        await self.reflection.take_stock()

    async def _clear_after(self, visit: Visit, subject: str | None) -> None:
        is_erased = visit.identity.is_erased  # then a note that they have left would store them
        self.reflection.cancel()
        self.reflection.note(Left(self._clock.local(), None if is_erased else subject))
        await self._direct(goals.OpenSession(rights.FOR_A_VISIT))
        await self.clear_model(wipes=is_erased or bool(subject))

    def see(self, cue: Arrived | Departed | CameraLost) -> None:
        """A claim ends at once when anyone who saw it proved leaves: it may have been theirs."""
        station, now = self._station, self._clock.monotonic()
        visit, turn = station.visit, station.floor.turn
        if not isinstance(cue, CameraLost):
            station.has_seen = True
            station.tracer("arrived" if isinstance(cue, Arrived) else "left", now, track=cue.track)
        claim = visit.identity.claim
        has_pointed = station.showing.degrees is not None
        known = claim.track if claim else None
        how = Circumstances(station.is_busy(), bool(visit.identity.subject), has_pointed, known)
        visit.presence.notice(cue, now, how)
        if claim and isinstance(cue, CameraLost):
            visit.identity.claim = replace(claim, track=None, witnesses=frozenset())
        elif claim and isinstance(cue, Departed) and cue.track in claim.witnesses:
            visit.identity.sign_out()
            if turn and turn.subject:
                turn.cancel()

    def greet_arrival(self) -> None:
        if self._station.visit.presence.welcome(self._clock.monotonic()):
            self._notice(stopped=True, arrivals=1)

    def touched(self, on_control: bool) -> None:
        self._station.visit.touched(self._clock.monotonic(), on_control)
        self._notice(stopped=False, touches=1)

    def spoken_to(self, verdict: Verdict | None) -> None:
        visit, now = self._station.visit, self._clock.monotonic()
        visit.is_agents = False
        visit.presence.spoken_to(verdict.talker.track if verdict else None, now)
        if verdict:
            visit.conversation = visit.conversation.answering(verdict, now)

    def note_identity(self) -> None:
        visit = self._station.visit
        visit.in_history = visit.identity.subject or visit.in_history

    def note_reply(self, turn: Turn, reply: Reply) -> None:
        visit, cause, now = self._station.visit, turn.cause, self._clock.monotonic()
        visit.conversation = visit.conversation.replied(now, asked=reply.text.endswith("?"))
        visit.presence.replied(now, greeted=isinstance(cause, Aside))
        if not turn.response.leaves_screen:
            visit.shown(turn.response.showing, now)
        if cause is Move.REPEAT:  # the social mind is not told of it, so would leave no pause
            visit.leave_alone_until(now + TAPPING_S)
        if isinstance(cause, Aside):
            self._stay_open(openers=1)
            self.reflection.note(Opened(self._clock.local(), cause))
        elif isinstance(cause, Announcement):
            if visit.is_open:  # to an empty hall, it opens none
                self._stay_open()
        else:
            visit.exchanged(now)
            self._stay_open(**counted(reply.decision, self._station.tracer.gap_ms))
            if isinstance(cause, Percept) and reply.text:
                self.reflection.note_turn(cause, reply)
        # What they have asked to have forgotten must be off the disk, and not only out of mind.
        self.reflection.after_reply(
            save=bool(reply.subject and language.memory.asked_in(turn.words))
        )

    def _notice(self, stopped: bool, **counts: int) -> None:
        visit = self._station.visit
        visit.was_noticed, visit.is_agents = True, False
        self._stay_open(**counts)
        self.reflection.note(Noticed(self._clock.local(), stopped))
        self.reflection.due_at = self._clock.monotonic()

    def _stay_open(self, **counts: int) -> None:
        timeout_s = self._station.settings.talk.visit_timeout_s
        self._station.visit.stay_open(self._clock.monotonic() + timeout_s, **counts)
