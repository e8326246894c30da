"""Erases visitors, and what they take back, from everywhere in the data folder."""

import logging
from datetime import date, timedelta

import sqlite_utils

from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.storage import Visitor
from firmware_app.modules.storage import copies, disk, erasures, retractions, visitors
from firmware_app.modules.storage.calendar import Calendar
from firmware_app.modules.storage.database import Database, Provenance
from firmware_app.modules.storage.retractions import Said

log = logging.getLogger(__name__)

# A scrub writes the whole file. People expire all day, so in a big file they wait to share one.
SMALL_BYTES, SHARED_WITHIN = 250_000, timedelta(days=2)


class Eraser:
    """It lists them, clears the copies, deletes and scrubs. So `catch_up` can finish any erasure
    that was cut short: they are listed yet still there, or a scrub is owed."""

    def __init__(self, people: Database, clock: Clock) -> None:
        self._people, self._data = people, people.path.parent
        self._calendar = Calendar(self._data, clock)

    def erase(self, ids: list[str], have_expired: bool = False) -> int:
        count = disk.using_reserve(self._data, lambda: self._delete(ids, have_expired))
        disk.using_reserve(self._data, self.scrub_if_due)
        return count

    def keep(self, visitor: Visitor, by: Provenance) -> None:
        """If the record loses a statement or its name, so do its copies."""

        def job(db: sqlite_utils.Database) -> bool:
            was, new = visitors.get(db, visitor.id), Said(visitor.name, visitor.body)
            visitors.put(db, visitor, by)
            if not was or retractions.trimmed(old := Said(was.name, was.body), new) == old:
                return False
            self._owe_scrub(db, may_wait=True)
            with disk.explained(f"use {self._data}"):
                erasures.add(self._data, visitors.tags(db, [visitor.id]).values(), retractions.NAME)
            return True

        if self._people.transact(job, write=True):
            current = self._people.transact(
                lambda db: retractions.current_of(db, self._data), False
            )
            self._clear_backups(set(), current)
            self.scrub_if_due()

    def catch_up(self) -> None:
        listed = set(erasures.listed(self._data))
        tags = self._people.transact(visitors.tags, write=False)
        if ids := [key for key, tag in tags.items() if tag in listed]:
            self.erase(ids)
        self.scrub_if_due()

    def scrub_if_due(self) -> None:
        owed_by, today = self._people.transact(visitors.scrub_owed_by, write=False), self._today()
        if owed_by and not today < owed_by <= today + SHARED_WITHIN:  # beyond it, a clock was wrong
            self._people.scrub()

    def _delete(self, ids: list[str], may_wait: bool) -> int:
        def job(db: sqlite_utils.Database) -> int:
            if count := visitors.delete(db, ids):
                self._owe_scrub(db, may_wait)
            return count

        tags = self._people.transact(lambda db: visitors.tags(db, ids), write=False).values()
        with disk.explained(f"erase from {self._data}"):
            erasures.add(self._data, tags)
            copies.erase_from_set_aside(self._data, ids)
            self._clear_backups(set(tags), {})
        return self._people.transact(job, write=True)

    def _owe_scrub(self, db: sqlite_utils.Database, may_wait: bool) -> None:
        waits = may_wait and visitors.size_bytes(db) > SMALL_BYTES
        visitors.owe_scrub(db, self._today() + SHARED_WITHIN if waits else date.min)

    def _clear_backups(self, erased: set[bytes], retracted: dict[bytes, Said]) -> None:
        try:
            copies.erase_from_backups(self._data / copies.BACKUPS, erased, retracted)
        except UsherError as error:  # the daily round tries again, and tells the operator
            log.warning("%s", error)

    def _today(self) -> date:
        return self._calendar.read().stamp.date()
