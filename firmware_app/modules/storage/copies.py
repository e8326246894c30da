"""Erases visitors from the copies in which they also are: backups, and databases set aside."""

import logging
import sqlite3
import zlib
from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import sqlite_utils

from firmware_app.contracts.errors import UsherError
from firmware_app.modules.storage import erasures, retractions, visitors
from firmware_app.modules.storage.database import Database, is_damage, is_misshapen, put_row
from firmware_app.modules.storage.disk import LOGS
from firmware_app.modules.storage.migrations import visitor_migrations
from firmware_app.modules.storage.retractions import Said

log = logging.getLogger(__name__)

BACKUPS, SET_ASIDE, SUFFIX = "backups", "set-aside", ".usher"
PEOPLE, SALVAGED = "visitors.db", "visitors-salvaged.db"
_NOBODY: Mapping[bytes, Said] = {}


def connect_to(file: Path) -> sqlite3.Connection:
    """Creates nothing. It can write if the file allows, so as to undo an interrupted change."""
    return sqlite3.connect(f"{file.absolute().as_uri()}?mode=rw", uri=True)


def erase_from_backup(
    file: Path, tags: Collection[bytes], retracted: Mapping[bytes, Said] = _NOBODY
) -> None:
    """Zeroes their records where they lie: a page or two each, and not the whole file again.

    The records of those who have `retracted` something lose what they no longer hold."""
    with closing(connect_to(file)) as backup, backup:
        backup.execute("PRAGMA synchronous = EXTRA")  # the journal holds them, so must stay gone
        held = backup.execute("SELECT number, tag FROM tags").fetchall()
        if numbers := [number for number, tag in held if tag in tags]:
            backup.execute("BEGIN IMMEDIATE")
        for number in numbers:
            with backup.blobopen("people", "record", number) as record:
                if any(record.read()):
                    record.seek(0)
                    record.write(bytes(len(record)))
        retractions.trim_backup(backup, retracted)


def retracted_in(data: Path) -> dict[bytes, Said]:
    """For whoever does not have the visitors' database open."""
    if not erasures.listed(data, retractions.NAME):
        return {}
    with closing(Database(data / PEOPLE, visitor_migrations)) as people:
        return people.transact(lambda db: retractions.current_of(db, data), write=False)


def erase_from_backups(
    folder: Path, tags: Collection[bytes], retracted: Mapping[bytes, Said] = _NOBODY
) -> None:
    """A damaged one can be neither cleaned nor restored, so it is deleted."""
    failure = None
    for file in folder.glob(f"*{SUFFIX}") if tags or retracted else ():
        try:
            erase_from_backup(file, tags, retracted)
        except (sqlite3.Error, ValueError, KeyError, zlib.error) as error:
            if not isinstance(error, sqlite3.Error) or is_damage(error) or is_misshapen(error):
                log.warning("The backup %s was damaged, and has been deleted.", file)
                file.unlink(missing_ok=True)
            elif file.exists():
                failure = f"Cannot erase visitors from {file}: {error}. Check that disk."
    if failure:
        raise UsherError(failure)


def erase_from_set_aside(data: Path, ids: list[str]) -> None:
    """Nobody can be cut out of a damaged file, so what can be read of the others replaces it."""
    for folder in (data / SET_ASIDE).glob("*"):
        damaged, salvaged = folder / PEOPLE, folder / SALVAGED
        if not (damaged.exists() or salvaged.exists()):
            continue
        try:
            with closing(Database(salvaged, visitor_migrations)) as clean:
                _clean(clean, damaged, ids)
        except UsherError as error:
            log.warning("%s It has been deleted, to erase a visitor.", error)
            _delete(salvaged)
        _delete(damaged)


def _clean(clean: Database, damaged: Path, ids: list[str]) -> None:
    def job(db: sqlite_utils.Database) -> int:
        if damaged.exists():
            _salvage(damaged, db)
        return visitors.delete(db, ids)

    if clean.transact(job, write=True):
        clean.scrub()


def _salvage(damaged: Path, into: sqlite_utils.Database) -> None:
    with closing(sqlite_utils.Database(connect_to(damaged))) as source:
        # An id that has been garbled is not among these, and could not be erased later.
        known = {row["id"] for row in _readable(source, "tags", "id")}
        for table in ("visitors", "enrolments"):
            for row in _readable(source, table, "rowid"):
                if row["id"] in known:
                    put_row(into, table, row)
        for row in _readable(source, "code_salt", "rowid"):
            into.execute("UPDATE code_salt SET salt = :salt", row)


def _readable(source: sqlite_utils.Database, table: str, key: str) -> Iterator[dict[str, Any]]:
    """From each end, as far as the damage."""
    for direction in ("ASC", "DESC"):
        with suppress(sqlite3.Error, UnicodeDecodeError):
            yield from source.query(f"SELECT * FROM {table} ORDER BY {key} {direction}")


def _delete(database: Path) -> None:
    for ending in (*LOGS, ""):
        Path(f"{database}{ending}").unlink(missing_ok=True)
