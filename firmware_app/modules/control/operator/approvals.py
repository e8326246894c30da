"""Replies and actions that wait for the operator's word."""

import asyncio
import itertools
from dataclasses import dataclass
from typing import Literal, TypeAlias

from firmware_app.contracts.runtime import Clock, Events

Kind: TypeAlias = Literal["reply", "action"]
Ruling: TypeAlias = bool | str | None  # allowed or denied; a reply in its place; no answer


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
