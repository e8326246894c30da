"""Storage's goals: open a session with its rights, close a turn, and write for control."""

from typing import Any

from firmware_app.contracts import goals
from firmware_app.contracts.control import Goal, GoalFailed, Module, Reason
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.runtime import Clock, Troubles, Worker
from firmware_app.contracts.storage import Scope
from firmware_app.modules.storage.access import Access, Records
from firmware_app.modules.storage.database import Database


class Storage(Records):
    def __init__(
        self, database: Database, people: Database, worker: Worker, clock: Clock, troubles: Troubles
    ) -> None:
        super().__init__(database, people, worker, clock)
        self._troubles = troubles

    def with_own_session(self) -> "Storage":
        """The same files, for a second visit that goes on beside this one's."""
        return Storage(self.database, self.people, self.worker, self.clock, self._troubles)

    def seen_by(self, module: Module) -> Access:
        return Access(self, module)

    async def pursue(self, goal: Goal[Any]) -> None:
        match goal:
            case goals.OpenSession(rights):
                self.open_session(rights)
            case goals.CloseTurn():
                self.memory[Scope.TEMPORARY].clear()
            case _:
                try:
                    await self._write(goal, self.seen_by(Module.CONTROL))
                except UsherError as error:  # a full disk must not stop the conversation
                    self._troubles("storage", str(error))
                    raise GoalFailed(Reason.FAILED) from error
                self._troubles("storage", None)

    async def _write(self, goal: Goal[Any], store: Access) -> None:
        match goal:
            case goals.AddToTotals(counts):
                await store.count(counts)
            case goals.SaveOrders(standing):
                await store.keep_standing(standing)
            case goals.SaveEscalation(escalation):
                await store.file(escalation)
            case goals.SaveTurns(turns):
                await store.archive(turns)
            case goals.Prune(retention):
                await store.prune(retention)
            case _:
                raise TypeError(goal)
