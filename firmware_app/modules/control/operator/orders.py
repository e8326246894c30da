"""The operator's standing orders, and the replies and actions that wait for the operator's word."""

import asyncio
import itertools
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias

from firmware_app.contracts import goals
from firmware_app.contracts.commands import Mode, Refusal, Rejected, Standing
from firmware_app.contracts.runtime import Clock, Events
from firmware_app.modules.control.dispatch import Dispatcher

_SWITCHES = {
    (Mode.RUNNING, "pause"): Mode.PAUSED,
    (Mode.RUNNING, "stop"): Mode.STOPPED,
    (Mode.PAUSED, "resume"): Mode.RUNNING,
    (Mode.PAUSED, "stop"): Mode.STOPPED,
    (Mode.STOPPED, "start"): Mode.RUNNING,
}

Kind: TypeAlias = Literal["reply", "action"]
Ruling: TypeAlias = bool | str | None  # allowed or denied; a reply in its place; no answer


def switched(mode: Mode, command: str) -> Mode:
    if (mode, command) not in _SWITCHES:
        raise wrong_state(mode)
    return _SWITCHES[mode, command]


def wrong_state(mode: Mode) -> Rejected:
    ways_out = " or ".join(command for was, command in _SWITCHES if was is mode)
    return Rejected(Refusal.WRONG_STATE, f"Usher is {mode}. You can {ways_out} it.")


class Orders:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._direct = dispatcher.direct
        self.standing = Standing()

    @property
    def is_running(self) -> bool:
        return self.standing.mode is Mode.RUNNING

    def change(self, **changes: Any) -> None:
        """At once: a slow or full disk must not keep a pause waiting."""
        self.standing = replace(self.standing, **changes)

    async def save(self) -> bool:
        return not (await self._direct(goals.SaveOrders(self.standing))).failed


@dataclass(frozen=True)
class Pending:
    number: int
    kind: Kind
    proposal: str
    heard: str
    ruling: asyncio.Future[Ruling]


class Approvals:
    def __init__(self, wait_s: float, clock: Clock, events: Events) -> None:
        self._wait_s = wait_s
        self._clock = clock
        self._events = events
        self._numbers = itertools.count(1)
        self._asked: list[Pending] = []

    @property
    def waiting(self) -> list[Pending]:
        return [each for each in self._asked if not each.ruling.done()]

    async def ask(self, kind: Kind, proposal: str, heard: str) -> Ruling:
        """Cancelling this withdraws the question."""
        ruling: asyncio.Future[Ruling] = asyncio.get_running_loop().create_future()
        self._asked.append(pending := Pending(next(self._numbers), kind, proposal, heard, ruling))
        outcome = "withdrawn"
        self._note(pending, "asked")
        try:
            given = await asyncio.wait_for(ruling, self._wait_s)
            outcome = "overridden" if isinstance(given, str) else "allowed" if given else "denied"
            return given
        except TimeoutError:
            outcome = "unanswered"
            return None
        finally:
            self._asked.remove(pending)
            self._note(pending, outcome)

    def _note(self, pending: Pending, outcome: str) -> None:
        now = self._clock.monotonic()
        self._events("approval", now, number=pending.number, of=pending.kind, outcome=outcome)
