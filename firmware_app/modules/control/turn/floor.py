"""The one reply that may be under way, and the turn that it belongs to."""

import asyncio
import math
from dataclasses import dataclass, field
from typing import TypeAlias

from firmware_app.contracts import goals
from firmware_app.contracts.control import Status
from firmware_app.contracts.escalation import Announcement, Matter
from firmware_app.contracts.identity import SpeakerCheck, Voiceprint
from firmware_app.contracts.percepts import Percept
from firmware_app.contracts.response import Aside, Decision, FinalResponse, Move, Reply
from firmware_app.contracts.sound import Yielding
from firmware_app.modules.control.dispatch import Dispatcher

RINGING_S = 0.3  # how long after the last word its echo may still be heard
UNDECIDED = Decision(declined=False, sources=(), sections={})

# What a reply answers: a visitor, a button or a repair, Usher's own wish, or control.
Cause: TypeAlias = Percept | Move | Aside | Announcement


@dataclass(eq=False)
class Turn:
    cause: Cause
    response: FinalResponse
    subject: str | None
    speaker_check: SpeakerCheck
    began_at: float
    in_haste: bool = False  # the model is behind with its reading
    by_voice: bool = False
    code: str = field(default="", repr=False)  # it has been taken out of the words
    decision: Decision = UNDECIDED
    alert: Matter | None = None
    replying: asyncio.Task[None] = field(init=False)
    measuring: asyncio.Task[Status[Voiceprint]] | None = None

    @property
    def words(self) -> str:
        return self.cause.text if isinstance(self.cause, Percept) else ""

    @property
    def heard(self) -> str:
        """In the visitor's own language."""
        return (isinstance(self.cause, Percept) and self.cause.original) or self.words

    @property
    def is_emergency(self) -> bool:
        return isinstance(self.cause, Percept) and self.cause.is_emergency

    @property
    def concerns_staff(self) -> bool:
        """Then it is spoken even while Usher is paused, and never waits for approval."""
        is_news = isinstance(self.cause, Announcement) and self.cause.number is not None
        return is_news or self.is_emergency or self.cause is Move.CALL_STAFF

    def cancel(self) -> None:
        self.replying.cancel()
        if self.measuring:
            self.measuring.cancel()


class Floor:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._direct = dispatcher.direct
        self.turn: Turn | None = None
        self._ending: asyncio.Task[Reply] | None = None
        self._yielding = Yielding.NONE
        self.ended_at = -math.inf

    @property
    def taken(self) -> bool:
        return bool(self._ending and not self._ending.done())

    @property
    def is_announcing(self) -> bool:
        return bool(self.taken and self.turn and isinstance(self.turn.cause, Announcement))

    @property
    def said(self) -> str:
        """What has been played of the latest reply."""
        return self.turn.response.played_text if self.turn else ""

    def was_sounding(self, at: float) -> bool:
        return self.taken or at < self.ended_at + RINGING_S

    def take(self, turn: Turn, ending: asyncio.Task[Reply]) -> None:
        self.turn, self._ending, self._yielding = turn, ending, Yielding.NONE

    async def give_way(self, yielding: Yielding) -> None:
        if self.taken and yielding is not self._yielding:
            self._yielding = yielding
            await self._direct(goals.GiveWay(yielding))

    async def interrupt(self) -> None:
        if self.turn and self._ending:
            self.turn.cancel()
            await asyncio.wait([self._ending])
