"""The SQLite file. Each change is one durable transaction."""

import logging
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import sqlite_utils

from firmware_app.contracts.errors import UsherError
from firmware_app.modules.storage import disk
from firmware_app.modules.storage.migrations import migrations

log = logging.getLogger(__name__)

T = TypeVar("T")
Provenance: TypeAlias = dict[str, str]  # a record's author, written_at, category and scope
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_UNREADABLE = (sqlite3.SQLITE_IOERR_READ, sqlite3.SQLITE_IOERR_CORRUPTFS)  # a worn card


class Damaged(UsherError):
    pass


class TooNew(UsherError):
    pass


def is_damage(error: sqlite3.Error) -> bool:
    if (code := getattr(error, "sqlite_errorcode", None)) is None:
        return isinstance(error, sqlite3.OperationalError)  # Python met text that is not UTF-8
    return code & 0xFF in _DAMAGE or code in _UNREADABLE


def is_misshapen(error: sqlite3.Error) -> bool:
    """A table or a column is not as it should be. The disk is not at fault."""
    return getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_ERROR


def damage_note(path: Path, inode: int) -> Path:
    """An empty file, left by whoever met damage. It names the inode, so as to blame no other."""
    return path.with_name(f"{path.name}.damaged-{inode}")


def known_versions(versions: sqlite_utils.Migrations) -> list[str]:
    with closing(sqlite_utils.Database(memory=True)) as new:
        return [version.name for version in versions.pending(new)]


def image_of(db: sqlite_utils.Database) -> bytearray:
    """The whole database, as a file with no log beside it."""
    image = bytearray(db.conn.serialize())
    image[18:20] = b"\1\1"  # the header's word on whether there is a write-ahead log
    return image


def put_row(db: sqlite_utils.Database, table: str, row: dict[str, Any]) -> None:
    """A row as `SELECT *` gave it, from a copy of the same version."""
    db.execute(f"REPLACE INTO {table} VALUES ({', '.join('?' * len(row))})", list(row.values()))


def as_text(moment: datetime) -> str:
    return moment.isoformat(timespec="seconds")


class Database:
    def __init__(self, path: Path, versions: sqlite_utils.Migrations = migrations) -> None:
        self.path, self._versions, self._inode = path, versions, 0
        with self._explained():
            self._db = self._opened()

    def _opened(self) -> sqlite_utils.Database:
        with disk.settled(self.path.parent):
            # Opened before the storage thread takes it over; one thread uses it at a time.
            connection = sqlite3.connect(self.path, check_same_thread=False)
            self._inode = self.path.stat().st_ino
            with ExitStack() as on_failure:
                on_failure.callback(connection.close)
                db = sqlite_utils.Database(connection)
                try:
                    self._upgrade(db)
                except (TooNew, sqlite3.OperationalError, UnicodeDecodeError):
                    self._check(db)  # a garbled list of versions looks like either
                    raise
                on_failure.pop_all()
        self._open_inode = self._inode
        return db

    def _upgrade(self, db: sqlite_utils.Database) -> None:
        db.enable_wal()
        db.execute("PRAGMA synchronous = FULL")  # or a power cut loses the last commits
        db.execute("PRAGMA secure_delete = ON")
        db.execute("PRAGMA temp_store = MEMORY")  # or a sort could leave a copy on disk
        db.execute("PRAGMA journal_size_limit = 8000000")  # or one big document's log stays big
        try:
            applied = {each.name for each in self._versions.applied(db)}
        except KeyError as error:
            raise self.damaged("its list of versions is garbled") from error
        if applied.difference(known_versions(self._versions)):
            raise TooNew(f"{self.path} was written by a newer Usher. Upgrade this one.")
        self._versions.apply(db)

    def close(self) -> None:
        self._db.close()

    def transact(self, job: Callable[[sqlite_utils.Database], T], write: bool) -> T:
        """All of the job or none of it, on one snapshot even while a command changes the file."""
        with self._explained():
            while True:
                self._follow_swap()
                # Asking for the write lock at the start waits for it; asking midway would fail.
                self._db.conn.execute("BEGIN IMMEDIATE" if write else "BEGIN")
                with self._db.conn:
                    if not self._is_swapped():  # as it may be, by whoever held that lock
                        return job(self._db)

    def scrub(self) -> None:
        """Put a clean copy in the file's place. Pieces of a deleted row linger in it and its log.

        VACUUM would write it all twice. The copy's `user_version` is 0.
        """

        def rewrite(db: sqlite_utils.Database) -> None:
            with (
                closing(sqlite3.connect(":memory:")) as copy,
                disk.gathering(self.path.parent / "scrubbing") as folder,
            ):
                copy.deserialize(image_of(db))
                copy.executescript("PRAGMA temp_store = MEMORY; PRAGMA user_version = 0; VACUUM")
                with closing(sqlite3.connect(folder / self.path.name)) as file:
                    file.execute("PRAGMA journal_mode = OFF")
                    copy.backup(file)
                disk.swap_in(folder, self.path.parent)

        with self._explained():
            self._follow_swap()
            if self._db.conn.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                raise UsherError(f"Another program has {self.path} open. Close it and try again.")
            self.transact(rewrite, write=True)
            self._follow_swap()

    def empty_log(self) -> None:
        """Old pages stay in the write-ahead log until then. A reader may put it off."""
        with self._explained():
            self._db.conn.execute("PRAGMA wal_checkpoint(TRUNCATE)")

    def check(self) -> None:
        """Reads every page."""
        self.transact(self._check, write=False)

    def _check(self, db: sqlite_utils.Database) -> None:
        try:
            (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
        except UnicodeDecodeError:  # SQLite's complaint quotes what is garbled
            verdict = "its schema is garbled"
        except sqlite3.OperationalError as error:
            if not is_misshapen(error):
                raise
            verdict = str(error)
        if verdict != "ok":
            raise self.damaged(verdict.splitlines()[-1])

    def _is_swapped(self) -> bool:
        """A restore or a scrub puts another file at the path."""
        return not self.path.exists() or self.path.stat().st_ino != self._open_inode

    def _follow_swap(self) -> None:
        if self._is_swapped():
            old, self._db = self._db, self._opened()
            old.close()

    def damaged(self, finding: object) -> Damaged:
        with suppress(OSError):
            damage_note(self.path, self._inode).touch()
        log.info("%s: %s", self.path, finding)
        cure = "Put back a copy with `usher restore`, or let `usher run` put back the last backup."
        return Damaged(f"Cannot use {self.path}: it is damaged. {cure}")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            with disk.explained(f"use {self.path}"):
                yield
        except sqlite3.DatabaseError as error:
            if is_damage(error):  # Python's own message would quote what was stored
                finding = error if hasattr(error, "sqlite_errorcode") else "its text is garbled"
                raise self.damaged(finding) from error
            cure = disk.CHECK_THE_DISK
            if getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY:
                cure = "Try again when the other program has finished with it."
            raise UsherError(f"Cannot use {self.path}: {error}. {cure}") from error
