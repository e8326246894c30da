"""The store as one module holds it. That module's rights are checked on every call."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from typing import Any, Literal, TypeVar

import sqlite_utils

from firmware_app.contracts.commands import Standing
from firmware_app.contracts.control import Module
from firmware_app.contracts.control_settings import Retention
from firmware_app.contracts.escalation import Escalation, Progress
from firmware_app.contracts.identity import Enrolment
from firmware_app.contracts.storage import (
    Category,
    Right,
    Scope,
    Search,
    Visitor,
    VisitorPage,
)
from firmware_app.contracts.trace import Traced
from firmware_app.modules.storage import control_tables, enrolments, expiry, tallies, visitors
from firmware_app.modules.storage.database import Provenance
from firmware_app.modules.storage.knowledge import KnowledgeTables
from firmware_app.modules.storage.records import Record, Records

T = TypeVar("T")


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
        self._require("read", Category.KNOWLEDGE, Scope.LONG_TERM)
        return await self._transact(lambda db: job(KnowledgeTables(db)))

    async def edit_knowledge(self, job: Callable[[KnowledgeTables, Provenance], T]) -> T:
        provenance = self._to_write(Category.KNOWLEDGE)
        return await self._transact(lambda db: job(KnowledgeTables(db), provenance), write=True)

    async def log_unanswered(self, question: str) -> None:
        provenance = self._to_write(Category.UNANSWERED)
        await self._transact(lambda db: tallies.add_question(db, question, provenance), write=True)

    async def unanswered(self) -> list[tuple[str, int]]:
        self._require("read", Category.UNANSWERED, Scope.LONG_TERM)
        return await self._transact(tallies.questions)

    async def drop_unanswered(self, *questions: str) -> int:
        self._require("write", Category.UNANSWERED, Scope.LONG_TERM)
        return await self._transact(lambda db: tallies.drop_questions(db, questions), write=True)

    async def daily_counts(self, first: date, last: date) -> dict[date, dict[str, int]]:
        """Both days are included. A day with no visit is left out."""
        self._require("read", Category.COUNTS, Scope.LONG_TERM)
        return await self._transact(lambda db: tallies.daily_counts(db, first, last))

    async def count(self, counts: Mapping[str, int]) -> None:
        provenance = self._to_write(Category.COUNTS)
        await self._transact(lambda db: tallies.add_counts(db, counts, provenance), write=True)

    async def standing(self) -> Standing:
        self._require("read", Category.ORDERS, Scope.LONG_TERM)
        return await self._transact(control_tables.standing)

    async def keep_standing(self, standing: Standing) -> None:
        by = self._to_write(Category.ORDERS)
        await self._transact(lambda db: control_tables.put_standing(db, standing, by), write=True)

    async def escalations(self) -> list[Escalation]:
        self._require("read", Category.ESCALATIONS, Scope.LONG_TERM)
        return await self._transact(control_tables.escalations)

    async def file(self, escalation: Escalation) -> None:
        by = self._to_write(Category.ESCALATIONS)
        await self._transact(
            lambda db: control_tables.put_escalation(db, escalation, by), write=True
        )
        if escalation.progress is Progress.ANSWERED:  # its words are still in the log
            await self._records.worker.run(self._records.database.empty_log)

    async def last_numbers(self) -> tuple[int, int]:
        for category in (Category.REPLIES, Category.ESCALATIONS):
            self._require("read", category, Scope.LONG_TERM)
        return await self._transact(control_tables.last_numbers)

    async def turns(self, search: Search) -> list[Traced]:
        for category in (Category.REPLIES, Category.TRACE):
            self._require("read", category, Scope.LONG_TERM)
        return await self._transact(lambda db: control_tables.turns(db, search))

    async def archive(self, turns: Sequence[Traced]) -> None:
        by = self._to_write(Category.REPLIES), self._to_write(Category.TRACE)
        await self._transact(lambda db: control_tables.put_turns(db, turns, *by), write=True)

    async def denials(self) -> list[dict[str, Any]]:
        self._require("read", Category.DENIALS, Scope.LONG_TERM)
        return await self._transact(control_tables.denials)

    async def prune(self, retention: Retention) -> None:
        for setting, _ in retention:
            self._to_write(Category(setting.removesuffix("_days")))
        now = self._records.calendar.read()
        await self._transact(lambda db: expiry.prune(db, retention, now), write=True)

    async def own_state(self) -> str | None:
        self._require("read", Category.OWN_STATE, Scope.LONG_TERM)
        return await self._transact(tallies.own_state)

    async def keep_own_state(self, body: str) -> None:
        provenance = self._to_write(Category.OWN_STATE)
        await self._transact(lambda db: tallies.put_own_state(db, body, provenance), write=True)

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
        self._require("write", Category.VISITORS, Scope.LONG_TERM)
        now = self._records.calendar.read()
        return await self._on_enrolments(lambda db: expiry.lapsed(db, keep_days, now), now.is_sure)

    async def erase_visitors(self, ids: list[str], have_expired: bool = False) -> int:
        self._require("write", Category.VISITORS, Scope.LONG_TERM)
        return await self._records.worker.run(lambda: self._records.eraser.erase(ids, have_expired))

    async def finish_erasing(self) -> None:
        self._require("write", Category.VISITORS, Scope.LONG_TERM)
        await self._records.worker.run(self._records.eraser.scrub_if_due)

    def _dated(self, visitor: Visitor) -> Visitor:
        """Its times are by the wall clock, which may be behind."""
        now = self._records.calendar.read()
        lag = now.stamp - now.wall
        return replace(
            visitor, consented_at=visitor.consented_at + lag, seen_at=visitor.seen_at + lag
        )

    async def _on_people(self, job: Callable[[sqlite_utils.Database], T], write: bool = False) -> T:
        self._require("read", Category.VISITORS, Scope.LONG_TERM)
        return await self._records.worker.run(lambda: self._records.people.transact(job, write))

    async def _on_enrolments(
        self, job: Callable[[sqlite_utils.Database], T], write: bool = False
    ) -> T:
        self._require("read", Category.ENROLMENTS, Scope.LONG_TERM)
        return await self._on_people(job, write)

    async def _transact(self, job: Callable[[sqlite_utils.Database], T], write: bool = False) -> T:
        return await self._records.worker.run(lambda: self._records.database.transact(job, write))

    def _to_write(self, category: Category) -> Provenance:
        """Check the right to write for the long term, and give the new record's provenance."""
        self._require("write", category, Scope.LONG_TERM)
        return self._records.provenance(self._module, category)

    def _require(self, mode: Literal["read", "write"], category: Category, scope: Scope) -> None:
        self._records.require(Right(self._module, mode, category, scope))
