"""Sends a Directive and makes sure that it gets exactly one Status."""

import asyncio
import itertools
import logging
from collections.abc import Mapping
from typing import Any, TypeVar, cast

from firmware_app.contracts.control import (
    Differently,
    Directive,
    Goal,
    GoalFailed,
    Module,
    Outcome,
    Reason,
    Receiver,
    Status,
)
from firmware_app.contracts.runtime import Clock, Events

R = TypeVar("R")
log = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, receivers: Mapping[Module, Receiver], clock: Clock, events: Events) -> None:
        self.receivers = receivers
        self._clock = clock
        self._events = events
        self._ids = itertools.count(1)
        self._wanted: dict[type, Goal[Any]] = {}
        self._in_doubt: set[type] = set()

    async def insist(self, goal: Goal[Any]) -> None:
        """For a state that must not stay wrong, such as whether it listens. See `try_again`."""
        kind = type(goal)
        if self._wanted.get(kind) == goal and kind not in self._in_doubt:
            return
        self._wanted[kind] = goal
        self._in_doubt.add(kind)
        is_done = not (await self.direct(goal)).failed and self._wanted[kind] is goal
        (self._in_doubt.discard if is_done else self._in_doubt.add)(kind)

    async def try_again(self) -> None:
        for kind in list(self._in_doubt):
            await self.insist(self._wanted[kind])

    async def direct(self, goal: Goal[R], deadline_s: float = 5.0) -> Status[R]:
        directive = Directive(next(self._ids), goal, deadline_s)
        self._events(
            "directive",
            self._clock.monotonic(),
            id=directive.id,
            instruction=goal.instruction,
            module=goal.module,
            goal=type(goal).__name__,
        )
        status = Status(directive.id, goal, Outcome.NOT_ACHIEVED, Reason.CANCELLED)
        try:
            status = await self._pursue(directive)
            return status
        finally:
            now = self._clock.monotonic()
            self._events("status", now, id=status.id, outcome=status.outcome, reason=status.reason)

    async def _pursue(self, directive: Directive[R]) -> Status[R]:
        goal = directive.goal
        try:
            async with asyncio.timeout(directive.deadline_s):
                result = await self.receivers[goal.module].pursue(goal)
        except GoalFailed as failure:
            found = cast(R, failure.result)
            return Status(directive.id, goal, Outcome.NOT_ACHIEVED, failure.reason, found)
        except TimeoutError:
            log.warning("%s missed its deadline for %s", goal.module, type(goal).__name__)
            reason = Reason.DEADLINE_EXCEEDED
        except Exception:
            log.exception("%s failed at %s", goal.module, type(goal).__name__)
            reason = Reason.FAILED
        else:
            if isinstance(result, Differently):
                outcome = Outcome.ACHIEVED_DIFFERENTLY
                return Status(directive.id, goal, outcome, result.reason, cast(R, result.result))
            return Status(directive.id, goal, Outcome.ACHIEVED, None, cast(R, result))
        return Status(directive.id, goal, Outcome.NOT_ACHIEVED, reason)
