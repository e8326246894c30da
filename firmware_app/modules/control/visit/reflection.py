"""Between turns: tells the social mind what happened, has it tick, and has the model read on."""

import asyncio
import math

from firmware_app.contracts import goals
from firmware_app.contracts.face import Activity
from firmware_app.contracts.percepts import Percept
from firmware_app.contracts.prompt import Message
from firmware_app.contracts.response import Aside, Move, Reply
from firmware_app.contracts.social import Exchanged, Signal, Social
from firmware_app.modules.control.cues import Wake
from firmware_app.modules.control.station import Station

LINGER_S = 5.0  # how long captions and the expression outlast a reply
EVERY_S, IN_COMPANY_S = 30.0, 3.0
DEADLINE_S = 60.0  # a tick may wait for the model's thread


class Reflection:
    def __init__(self, station: Station, social: Social) -> None:
        self._station = station
        self._direct, self._clock = station.dispatcher.direct, station.clock
        self._record = social.record
        self._ticking: asyncio.Task[None] | None = None
        self._must_save = False
        self.opener: Aside | None = None  # the last tick's, until anything else happens
        self.due_at = station.clock.monotonic() + EVERY_S
        self.settles_at = math.inf

    @property
    def _subject(self) -> str | None:
        return self._station.visit.identity.subject

    def note(self, signal: Signal) -> None:
        self.opener = None
        self._record(signal)

    def note_turn(self, percept: Percept, reply: Reply) -> None:
        decision = reply.decision
        subject = reply.subject if reply.subject == self._subject else None
        aside = decision.aside
        is_checked = not decision.off_record and decision.move is not Move.APOLOGISE
        self.note(
            Exchanged(
                self._clock.local(),
                subject,
                percept.text if subject and is_checked else "",
                percept.first_pass.feeling,
                decision.move,
                decision.topic,
                percept.abusive or decision.abusive,
                reply.interrupted,
                asked=reply.text.endswith("?"),
                aside=aside if aside and reply.text.endswith(aside.text) else None,
            )
        )

    def after_reply(self, save: bool) -> None:
        self.opener, self.settles_at = None, self._clock.monotonic() + LINGER_S
        self._put_off()
        self._start(save)

    def when_idle(self) -> None:
        self._put_off()
        self._start(save=not self._station.visit.was_noticed)

    async def take_stock(self) -> None:
        self._start(save=True)
        await self.finish()
        await self.settle()

    async def settle(self) -> None:
        """Go back to the resting face, with no captions."""
        self.settles_at = math.inf
        await self._direct(goals.ResetState())
        await self._direct(goals.ShowActivity(Activity.IDLE, heard=""))

    def _put_off(self) -> None:
        wait_s = IN_COMPANY_S if self._station.visit.was_noticed else EVERY_S
        self.due_at = self._clock.monotonic() + wait_s

    def _start(self, save: bool = False) -> None:
        """In the background, in place of one that is under way. A cancelled tick loses nothing."""
        self.cancel()
        self._must_save |= save
        self._ticking = asyncio.create_task(self._tick())

    async def finish(self, wait_s: float | None = None) -> None:
        if self._ticking:
            await asyncio.wait([self._ticking], timeout=wait_s)

    def cancel(self) -> None:
        if self._ticking:
            self._ticking.cancel()

    async def read_ahead(self) -> None:
        if not self._station.is_busy():
            await self.read_on()

    async def read_on(self, first_words: str = "") -> None:
        if self._station.has_seen and not first_words:
            await self._direct(goals.SnapshotScene())
        if self._station.visit.language in self._station.settings.languages.also:
            return  # the model will not be asked, and the translator needs the cores
        if messages := (await self._direct(goals.BuildPromptPrefix(self._subject))).result:
            begun = (Message("user", first_words),) if first_words else ()
            await self._direct(goals.Prefill((*messages, *begun)))

    async def read_during(self, reply: str) -> None:
        """While it is spoken, since the visitor may leave no time before their next turn."""
        if messages := (await self._direct(goals.BuildPromptPrefix(self._subject, reply))).result:
            await self._direct(goals.Prefill(messages))

    async def _tick(self) -> None:
        await self._direct(goals.Prefill(()))  # the tick runs on the model's thread
        ticked = await self._direct(goals.TickSocialMind(self._must_save), DEADLINE_S)
        self._must_save, self.opener = False, ticked.result
        if self.opener:
            self._station.cues.add(Wake())
        await self.read_ahead()
