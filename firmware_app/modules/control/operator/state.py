"""All that control holds for the operator, and its upkeep. Every station shares it."""

import asyncio
import math
from collections.abc import Callable

from firmware_app.contracts import goals
from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.storage import ControlStore
from firmware_app.modules.control.dispatch import Dispatcher
from firmware_app.modules.control.operator.actions import Actions
from firmware_app.modules.control.operator.escalations import Escalations
from firmware_app.modules.control.operator.orders import Approvals, Orders
from firmware_app.modules.control.turn.tracing import Tracer

# Together the first two are under a minute, which is all of the replies that a power cut may lose.
UPKEEP_EVERY_S, GIVES_WAY_S, PRUNE_EVERY_S = 45.0, 5, 3600.0


class OperatorState:
    def __init__(
        self,
        dispatcher: Dispatcher,
        control_store: ControlStore,
        tracer: Tracer,
        settings: Settings,
        clock: Clock,
    ) -> None:
        """The dispatcher and the tracer are the kiosk's."""
        self._dispatcher, self._direct = dispatcher, dispatcher.direct
        self._retention = settings.retention
        self._clock = clock
        self._pruned_at = -math.inf
        self._is_open = False
        self.control_store = control_store
        self.turn_log = tracer.turn_log
        self.orders = Orders(dispatcher)
        self.approvals = Approvals(settings.control.approval_s, clock, tracer)
        self.actions = Actions(dispatcher, self.orders, settings, clock, tracer)
        self.escalations = Escalations(
            dispatcher, control_store, self.actions, settings, clock, tracer
        )

    async def open(self) -> None:
        if not self._is_open:
            self._is_open = True
            self.orders.standing = await self.control_store.standing()
            numbers = await self.control_store.last_numbers()
            self.turn_log.last_number, self.escalations.last_number = numbers
            await self._upkeep()

    async def send_goals(self, dispatcher: Dispatcher | None = None) -> bool:
        """Hand the operator's goals to the kiosk's social mind, or to that of this dispatcher."""
        lines = tuple(each.line for each in self.orders.standing.mentions)
        return not (await (dispatcher or self._dispatcher).direct(goals.SetMentions(lines))).failed

    async def archive(self) -> None:
        """Not after each turn or visit, to spare the card."""
        turns = tuple(self.turn_log.unsaved)
        if turns and not (await self._direct(goals.SaveTurns(turns))).failed:
            self.turn_log.mark_saved(turns[-1].number)

    async def run_upkeep(self, is_busy: Callable[[], bool]) -> None:
        while True:
            await asyncio.sleep(UPKEEP_EVERY_S)
            # A turn should not wait behind it on the storage thread, but it must not starve.
            for _ in range(2 * GIVES_WAY_S):
                if is_busy():
                    await asyncio.sleep(0.5)
            await self._upkeep()

    async def _upkeep(self) -> None:
        await self.archive()
        await self._dispatcher.try_again()
        await self.escalations.finish_filing()
        mentions, now = self.orders.standing.mentions, self.control_store.now()
        if (current := tuple(each for each in mentions if each.until > now)) != mentions:
            self.orders.change(mentions=current)
            await self.send_goals()
            await self.orders.save()
        if self._clock.monotonic() - self._pruned_at >= PRUNE_EVERY_S:
            self._pruned_at = self._clock.monotonic()
            await self._direct(goals.Prune(self._retention), deadline_s=60)
