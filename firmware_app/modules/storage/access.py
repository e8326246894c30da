"""What is stored, and the store as one module holds it. Its rights are checked on every call."""

import logging
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Any, Literal, TypeAlias, TypeVar

import sqlite_utils

from firmware_app.contracts.commands import Standing
from firmware_app.contracts.control import GoalFailed, Module, Reason, Traced
from firmware_app.contracts.control_settings import Retention
from firmware_app.contracts.escalation import Escalation, Progress
from firmware_app.contracts.identity import Enrolment
from firmware_app.contracts.runtime import Clock, Worker
from firmware_app.contracts.storage import (
    Category,
    Right,
    Scope,
    Search,
    Visitor,
    VisitorPage,
    is_grantable,
)
from firmware_app.modules.storage import control_tables, enrolments, tallies, visitors
from firmware_app.modules.storage.calendar import Calendar
from firmware_app.modules.storage.database import Database, Provenance
from firmware_app.modules.storage.eraser import Eraser
from firmware_app.modules.storage.knowledge import KnowledgeTables

log = logging.getLogger(__name__)

T = TypeVar("T")
Job: TypeAlias = Callable[[sqlite_utils.Database], T]


@dataclass(frozen=True)
class Record:
    author: Module
    written_at: datetime
    value: object


class Records:
    """Memory for a turn or a visit, SQLite for the rest, and the rights in force."""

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


class Access:
    def __init__(self, records: Records, module: Module) -> None:
        self._records = records
        self._module = module

    def now(self) -> datetime:
        return self._records.calendar.read().stamp

    def note(self, category: Category, value: object, scope: Scope = Scope.SESSION) -> None:
        self._require("write", category, scope)
        record = Record(self._module, self._records.clock.local(), value)
        self._records.memory[scope][category].append(record)

    def notes(
        self, category: Category, value_type: type[T], scope: Scope = Scope.SESSION
    ) -> list[T]:
        self._require("read", category, scope)
        values = (record.value for record in self._records.memory[scope][category])
        return [value for value in values if isinstance(value, value_type)]

    def keep_newest(self, category: Category, count: int, scope: Scope = Scope.SESSION) -> None:
        self._require("write", category, scope)
        records = self._records.memory[scope][category]
        del records[: max(0, len(records) - count)]

    async def read_knowledge(self, job: Callable[[KnowledgeTables], T]) -> T:
        return await self._read(Category.KNOWLEDGE, lambda db: job(KnowledgeTables(db)))

    async def edit_knowledge(self, job: Callable[[KnowledgeTables, Provenance], T]) -> T:
        return await self._write(Category.KNOWLEDGE, lambda db, by: job(KnowledgeTables(db), by))

    async def log_unanswered(self, question: str) -> None:
        await self._write(
            Category.UNANSWERED, lambda db, by: tallies.add_question(db, question, by)
        )

    async def unanswered(self) -> list[tuple[str, int]]:
        return await self._read(Category.UNANSWERED, tallies.questions)

    async def drop_unanswered(self, *questions: str) -> int:
        return await self._write(
            Category.UNANSWERED, lambda db, _: tallies.drop_questions(db, questions)
        )

    async def daily_counts(self, first: date, last: date) -> dict[date, dict[str, int]]:
        """Both days are included. A day with no visit is left out."""
        return await self._read(Category.COUNTS, lambda db: tallies.daily_counts(db, first, last))

    async def count(self, counts: Mapping[str, int]) -> None:
        await self._write(Category.COUNTS, lambda db, by: tallies.add_counts(db, counts, by))

    async def standing(self) -> Standing:
        return await self._read(Category.ORDERS, control_tables.standing)

    async def keep_standing(self, standing: Standing) -> None:
        await self._write(
            Category.ORDERS, lambda db, by: control_tables.put_standing(db, standing, by)
        )

    async def escalations(self) -> list[Escalation]:
        return await self._read(Category.ESCALATIONS, control_tables.escalations)

    async def file(self, escalation: Escalation) -> None:
        await self._write(
            Category.ESCALATIONS, lambda db, by: control_tables.put_escalation(db, escalation, by)
        )
        if escalation.progress is Progress.ANSWERED:  # its words are still in the log
            await self._records.worker.run(self._records.database.empty_log)

    async def last_numbers(self) -> tuple[int, int]:
        self._require("read", Category.REPLIES)
        return await self._read(Category.ESCALATIONS, control_tables.last_numbers)

    async def turns(self, search: Search) -> list[Traced]:
        self._require("read", Category.REPLIES)
        return await self._read(Category.TRACE, lambda db: control_tables.turns(db, search))

    async def archive(self, turns: Sequence[Traced]) -> None:
        by = self._to_write(Category.REPLIES), self._to_write(Category.TRACE)
        await self._transact(lambda db: control_tables.put_turns(db, turns, *by), write=True)

    async def denials(self) -> list[dict[str, Any]]:
        return await self._read(Category.DENIALS, control_tables.denials)

    async def prune(self, retention: Retention) -> None:
        for setting, _ in retention:
            self._to_write(Category(setting.removesuffix("_days")))
        now = self._records.calendar.read()
        await self._transact(lambda db: control_tables.prune(db, retention, now), write=True)

    async def own_state(self) -> str | None:
        return await self._read(Category.OWN_STATE, tallies.own_state)

    async def keep_own_state(self, body: str) -> None:
        await self._write(Category.OWN_STATE, lambda db, by: tallies.put_own_state(db, body, by))

    async def visitor(self, visitor_id: str) -> Visitor | None:
        return await self._on_people(lambda db: visitors.get(db, visitor_id))

    async def visitors(self) -> list[Visitor]:
        return await self._on_people(visitors.everyone)

    async def visitor_page(
        self, keep_days: float, search: str = "", offset: int = 0, limit: int = 50
    ) -> VisitorPage:
        return await self._on_enrolments(
            lambda db: visitors.page(db, keep_days, search, offset, limit)
        )

    async def unseen_since(self, moment: datetime, at_most: int) -> list[str]:
        return await self._on_people(lambda db: visitors.unseen_since(db, moment, at_most))

    async def keep_visitor(self, visitor: Visitor) -> None:
        provenance, visitor = self._to_write(Category.VISITORS), self._dated(visitor)
        await self._records.worker.run(lambda: self._records.eraser.keep(visitor, provenance))

    async def mark_seen(self, visitor_id: str) -> bool:
        now = self._to_write(Category.VISITORS)["written_at"]
        return await self._on_people(lambda db: visitors.mark_seen(db, visitor_id, now), write=True)

    async def enrol(self, visitor: Visitor, enrolment: Enrolment, code: str) -> None:
        of_visitor, of_enrolment = map(self._to_write, (Category.VISITORS, Category.ENROLMENTS))

        def job(db: sqlite_utils.Database) -> None:
            visitors.put(db, self._dated(visitor), of_visitor)
            enrolments.put(db, enrolment, code, of_enrolment)

        await self._on_enrolments(job, write=True)

    async def set_code(self, visitor_id: str, code: str) -> None:
        by = self._to_write(Category.ENROLMENTS)
        await self._on_enrolments(lambda db: enrolments.set_code(db, visitor_id, code, by), True)

    async def enrolment(self, visitor_id: str) -> Enrolment | None:
        return await self._on_enrolments(lambda db: enrolments.get(db, visitor_id))

    async def enrolment_with(self, code: str) -> Enrolment | None:
        return await self._on_enrolments(lambda db: enrolments.with_code(db, code))

    async def voices(self, has_name: Callable[[str], bool]) -> list[Enrolment]:
        return await self._on_enrolments(lambda db: enrolments.voices(db, has_name))

    async def lapsed(self, keep_days: float | None = None) -> list[str]:
        self._require("write", Category.VISITORS)
        now = self._records.calendar.read()
        return await self._on_enrolments(
            lambda db: visitors.lapsed(db, keep_days, now), now.is_sure
        )

    async def erase_visitors(self, ids: list[str], have_expired: bool = False) -> int:
        self._require("write", Category.VISITORS)
        return await self._records.worker.run(lambda: self._records.eraser.erase(ids, have_expired))

    async def finish_erasing(self) -> None:
        self._require("write", Category.VISITORS)
        await self._records.worker.run(self._records.eraser.scrub_if_due)

    def _dated(self, visitor: Visitor) -> Visitor:
        """Its times are by the wall clock, which may be behind."""
        now = self._records.calendar.read()
        lag = now.stamp - now.wall
        return replace(
            visitor, consented_at=visitor.consented_at + lag, seen_at=visitor.seen_at + lag
        )

    async def _on_people(self, job: Job[T], write: bool = False) -> T:
        self._require("read", Category.VISITORS)
        return await self._records.worker.run(lambda: self._records.people.transact(job, write))

    async def _on_enrolments(self, job: Job[T], write: bool = False) -> T:
        self._require("read", Category.ENROLMENTS)
        return await self._on_people(job, write)

    async def _read(self, category: Category, job: Job[T]) -> T:
        self._require("read", category)
        return await self._transact(job)

    async def _write(
        self, category: Category, job: Callable[[sqlite_utils.Database, Provenance], T]
    ) -> T:
        by = self._to_write(category)
        return await self._transact(lambda db: job(db, by), write=True)

    async def _transact(self, job: Job[T], write: bool = False) -> T:
        return await self._records.worker.run(lambda: self._records.database.transact(job, write))

    def _to_write(self, category: Category) -> Provenance:
        """Check the right to write for the long term, and give the new record's provenance."""
        self._require("write", category)
        return self._records.provenance(self._module, category)

    def _require(
        self, mode: Literal["read", "write"], category: Category, scope: Scope = Scope.LONG_TERM
    ) -> None:
        self._records.require(Right(self._module, mode, category, scope))
