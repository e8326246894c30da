"""Has an action vetted, then carried out, and reports what came of it."""

import asyncio
import copy
import math
from collections import deque

from firmware_app.contracts import goals
from firmware_app.contracts.actions import Action, ActionKind, Asker, Obstacle
from firmware_app.contracts.control import Reason
from firmware_app.contracts.response import FinalResponse
from firmware_app.contracts.runtime import Clock, Events
from firmware_app.contracts.settings import Settings
from firmware_app.modules.control.dispatch import Dispatcher
from firmware_app.modules.control.operator.orders import Orders

VET_DEADLINE_S = 2.0
RECENT = 10


class Actions:
    def __init__(
        self,
        dispatcher: Dispatcher,
        orders: Orders,
        settings: Settings,
        clock: Clock,
        events: Events,
    ) -> None:
        self._direct = dispatcher.direct
        self._orders = orders
        self._clock = clock
        self._events = events
        self._bell = settings.control.staff_line
        self._lines = settings.lines
        self._ringing: asyncio.Task[None] | None = None
        self._pulsed_at: dict[Action, float] = {}
        self.recent: deque[dict[str, object]] = deque(maxlen=RECENT)

    def through(self, dispatcher: Dispatcher) -> "Actions":
        """For another station. What has been done, and when, stays shared."""
        others = copy.copy(self)
        others._direct = dispatcher.direct
        return others

    def ring(self) -> None:
        """The staff's bell, even while Usher is paused. If it is resting, it rings after that."""
        is_due = self._ringing and not self._ringing.done()
        if self._bell and not is_due and self._bell not in self._orders.standing.denied:
            self._ringing = asyncio.create_task(self._ring(Action(ActionKind.PULSE, self._bell)))

    async def _ring(self, bell: Action) -> None:
        line = self._lines[bell.target]
        rested_at = self._pulsed_at.get(bell, -math.inf) + line.pulse_s + line.rest_s
        await asyncio.sleep(max(0.0, rested_at - self._clock.monotonic()))
        await self._carry_out(bell, None)

    async def vet(self, action: Action, asker: Asker) -> Obstacle | None:
        """An action that cannot be checked is not permitted."""
        ago_s = self._clock.monotonic() - self._pulsed_at.get(action, -math.inf)
        goal = goals.CheckAction(action, asker, self._orders.standing.denied, ago_s)
        if not (status := await self._direct(goal, VET_DEADLINE_S)).failed:
            return None
        return self.report(action, status.result or Obstacle(Reason.FAILED, "the check failed"))

    async def perform(
        self, action: Action, response: FinalResponse | None = None
    ) -> Obstacle | None:
        """Only once it has been vetted."""
        if not self._orders.is_running:
            return self.report(action, Obstacle(Reason.CANCELLED, "Usher is not running"))
        return await self._carry_out(action, response)

    async def _carry_out(self, action: Action, response: FinalResponse | None) -> Obstacle | None:
        if (await self._direct(goals.PerformAction(action, response))).failed:
            return self.report(action, Obstacle(Reason.FAILED, "its device does not work"))
        if action.deed is ActionKind.PULSE:
            self._pulsed_at[action] = self._clock.monotonic()
        return self.report(action, None)

    async def attempt(
        self, action: Action, asker: Asker, response: FinalResponse | None = None
    ) -> Obstacle | None:
        return await self.vet(action, asker) or await self.perform(action, response)

    def report(self, action: Action, obstacle: Obstacle | None) -> Obstacle | None:
        fields = {"action": action.deed.value, "target": action.target, "done": not obstacle}
        why = {"why": obstacle.why} if obstacle else {}
        self._events("action", self._clock.monotonic(), **fields, **why)
        self.recent.append({"at": self._clock.local().isoformat(" ", "seconds"), **fields, **why})
        return obstacle
