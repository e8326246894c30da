"""Writes a backup, from a snapshot that the running appliance does not have to wait for."""

import hashlib
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import filelock
import sqlite_utils

from firmware_app.admin.backups import archive
from firmware_app.admin.backups.archive import (
    DATABASES,
    MAIN,
    PART_BYTES,
    RECORD,
    Binary,
    Member,
    Row,
    check_database,
)
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.runtime import Clock
from firmware_app.modules.storage import copies, disk, erasures
from firmware_app.modules.storage.calendar import Calendar
from firmware_app.modules.storage.copies import PEOPLE
from firmware_app.modules.storage.database import Database, image_of, known_versions
from firmware_app.modules.storage.visitors import PERSONAL_TABLES, SHARED_TABLES

WAIT_S = 60.0
PACKING = 6  # zlib's level
_BESIDE = ("*.toml", "rigs/*.toml", "pictures/*", erasures.NAME)


def back_up(data: Path, file: Path, clock: Clock) -> None:
    """An older backup at that path is replaced. Any other file is left alone."""
    if not file.absolute().parent.is_dir():
        raise UsherError(f"There is no folder {file.parent}. Make it, or choose another.")
    if file.exists() and not (file.is_file() and _is_replaceable(file)):
        raise UsherError(f"{file} exists and is not a backup. Give a new file's name.")
    with undisturbed(data):
        write(data, file, clock)


@contextmanager
def undisturbed(data: Path) -> Iterator[None]:
    """By another backup or restore, or by a change of documents, whose pictures lie in files."""
    with disk.explained(f"use {data}"):
        data.mkdir(mode=0o700, parents=True, exist_ok=True)
        with lock(data, "knowledge"), lock(data, "backups"):
            yield


@contextmanager
def lock(data: Path, name: str) -> Iterator[None]:
    try:
        held = filelock.FileLock(data / f"{name}.lock").acquire(WAIT_S)
    except filelock.Timeout as error:
        raise UsherError(f"Usher is busy with its {name}. Try again in a while.") from error
    with held:
        yield


def write(data: Path, file: Path, clock: Clock) -> None:
    """The caller holds the locks."""
    with new_backup(file, data) as backup:
        backup.execute("PRAGMA page_size = 512")  # visitors' records would half fill bigger ones
        backup.execute(f"PRAGMA application_id = {archive.APPLICATION_ID}")
        backup.execute(f"PRAGMA user_version = {archive.FORMAT}")
        for statement in archive.SCHEMA:
            backup.execute(statement)
        files = {name: _put(backup, name, content) for name, content in _files(data)}
        with closing(sqlite3.connect(":memory:")) as connection:
            connection.deserialize(_snapshot(data, PEOPLE))
            people = sqlite_utils.Database(connection)
            manifest = archive.Manifest(
                usher=archive.this_version(),
                made_at=Calendar(data, clock).read().stamp,
                versions={name: known_versions(each) for name, each in DATABASES.items()},
                files=files,
                people=_put_people(backup, people),
                shared={name: list(map(_row, people.table(name).rows)) for name in SHARED_TABLES},
            )
        if sum(each.size_bytes for each in files.values()) > archive.MAX_BYTES:
            limit = f"{archive.MAX_BYTES // 10**9} GB"
            raise UsherError(f"A backup holds up to {limit}. Remove some documents or pictures.")
        _put(backup, archive.MANIFEST, manifest.model_dump_json().encode())


@contextmanager
def new_backup(file: Path, data: Path) -> Iterator[sqlite3.Connection]:
    try:
        with disk.explained(f"write {file}"):
            with (
                disk.replacing(file) as unfinished,
                closing(sqlite3.connect(unfinished)) as backup,
                backup,
            ):
                for pragma in ("journal_mode = OFF", "synchronous = OFF", "secure_delete = ON"):
                    backup.execute(f"PRAGMA {pragma}")
                yield backup
                Path(f"{file}-journal").unlink(missing_ok=True)  # an older file's
            # Someone may have been erased since the snapshot, before this file could be found.
            copies.erase_from_backup(file, set(erasures.listed(data)), copies.retracted_in(data))
    except sqlite3.Error as error:
        raise UsherError(f"Cannot write {file}: {error}. {disk.CHECK_THE_DISK}") from error


def _is_replaceable(file: Path) -> bool:
    try:
        with closing(copies.connect_to(file)) as old:
            query = "SELECT * FROM pragma_application_id, pragma_page_count"
            kind, pages = old.execute(query).fetchone()
    except sqlite3.Error:
        return False
    return bool(kind == archive.APPLICATION_ID or not (pages or file.stat().st_size))


def _snapshot(data: Path, name: str) -> bytearray:
    """In memory, since a copy on the card would be most of a day's writing."""
    with closing(Database(data / name, DATABASES[name])) as database:
        check_database(database)
        return database.transact(image_of, write=False)


def _without_visitors_words(image: bytearray) -> bytes | bytearray:
    """An alert's words go once it is dealt with, which no backup would hear of."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
        copy.deserialize(image)
        copy.execute("PRAGMA secure_delete = ON")
        clearing = copy.execute("UPDATE escalations SET heard = NULL WHERE heard NOT NULL")
        return copy.serialize() if clearing.rowcount else image


def _files(data: Path) -> Iterator[tuple[str, bytes | bytearray]]:
    yield MAIN, _without_visitors_words(_snapshot(data, MAIN))
    for path in sorted(path for pattern in _BESIDE for path in data.glob(pattern)):
        if path.is_file() and archive.is_restorable(name := str(path.relative_to(data))):
            yield name, path.read_bytes()


def _put(backup: sqlite3.Connection, name: str, content: bytes | bytearray) -> Member:
    for number, start in enumerate(range(0, len(content), PART_BYTES)):
        packed = zlib.compress(content[start : start + PART_BYTES], PACKING)
        backup.execute("INSERT INTO parts VALUES (?, ?, ?)", [name, number, packed])
    return Member(size_bytes=len(content), sha256=hashlib.sha256(content).hexdigest())


def _put_people(backup: sqlite3.Connection, people: sqlite_utils.Database) -> int:
    """Each goes at the table's end, so that SQLite moves none and leaves no second copy."""
    tags = people.execute("SELECT id, tag FROM tags JOIN visitors USING (id)").fetchall()
    for number, (key, tag) in enumerate(tags):
        record = {
            table: list(map(_row, people.query(f"SELECT * FROM {table} WHERE id = ?", [key])))
            for table in PERSONAL_TABLES
        }
        packed = zlib.compress(RECORD.dump_json(record), PACKING)
        backup.execute("INSERT INTO people VALUES (?, ?)", [number, packed])
        backup.execute("INSERT INTO tags VALUES (?, ?)", [number, tag])
    return len(tags)


def _row(values: dict[str, Any]) -> Row:
    return {k: Binary(base64=v) if isinstance(v, bytes) else v for k, v in values.items()}
