"""What is stored, and the rights in force: memory for a turn or a visit, SQLite for the rest."""

import logging
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from firmware_app.contracts.control import GoalFailed, Module, Reason
from firmware_app.contracts.runtime import Clock, Worker
from firmware_app.contracts.storage import Category, Right, Scope, is_grantable
from firmware_app.modules.storage import control_tables
from firmware_app.modules.storage.calendar import Calendar
from firmware_app.modules.storage.database import Database, Provenance
from firmware_app.modules.storage.eraser import Eraser

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Record:
    author: Module
    written_at: datetime
    value: object


class Records:
    def __init__(self, database: Database, people: Database, worker: Worker, clock: Clock) -> None:
        self.database = database
        self.people = people
        self.worker = worker
        self.clock = clock
        self.calendar = Calendar(database.path.parent, clock)
        self.eraser = Eraser(people, clock)
        self.memory: dict[Scope, defaultdict[Category, list[Record]]] = {
            scope: defaultdict(list) for scope in (Scope.TEMPORARY, Scope.SESSION)
        }
        self.rights: frozenset[Right] = frozenset()

    def open_session(self, rights: frozenset[Right]) -> None:
        """The last session's data and rights go even if these rights are refused."""
        self.rights = frozenset()
        for records in self.memory.values():
            records.clear()
        for right in rights:
            if not is_grantable(right):
                raise self._denial(right)
        self.rights = rights

    def require(self, right: Right) -> None:
        if right not in self.rights:
            raise self._denial(right)

    def provenance(self, author: Module, category: Category) -> Provenance:
        now = self.calendar.read().stamp.isoformat(timespec="seconds")
        return {"author": author, "written_at": now, "category": category, "scope": Scope.LONG_TERM}

    def _denial(self, right: Right) -> GoalFailed:
        log.warning("%s may not %s %s (%s)", right.module, right.mode, right.category, right.scope)
        by = self.provenance(Module.STORAGE, Category.DENIALS)
        self.worker.start(
            lambda: self.database.transact(
                lambda db: control_tables.add_denial(db, right, by), write=True
            )
        )
        return GoalFailed(Reason.NOT_PERMITTED)
