"""Unpacks a backup beside the data, checks it and brings it up to date, ready to be swapped in."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing, suppress
from pathlib import Path

import sqlite_utils

from firmware_app.admin.backups import archive
from firmware_app.admin.backups.archive import MAIN, Backup, Binary, Record, check_database
from firmware_app.contracts.errors import UsherError
from firmware_app.modules.storage import disk, erasures, retractions, visitors
from firmware_app.modules.storage.carrying_over import carry_over
from firmware_app.modules.storage.copies import PEOPLE, connect_to, retracted_in
from firmware_app.modules.storage.database import (
    Damaged,
    Database,
    TooNew,
    image_of,
    known_versions,
    put_row,
)
from firmware_app.modules.storage.migrations import visitor_migrations

GATHERING = "gathering"  # a folder, for whoever holds the backups' lock


def unpack_files(backup: Backup, names: Iterable[str], folder: Path) -> None:
    disk.require_room(folder, backup.size_bytes + backup.file.stat().st_size)
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        with (folder / name).open("wb") as file:
            file.writelines(backup.read(name))


def unpack_main(backup: Backup, folder: Path) -> None:
    unpack_files(backup, [MAIN], folder)
    with closing(connect_to(folder / MAIN)) as raw:
        if raw.execute("SELECT 1 FROM sqlite_master WHERE type IN ('view', 'trigger')").fetchone():
            raise archive.damaged(backup.file, f"{MAIN} has the wrong tables")
    try:
        with closing(Database(folder / MAIN)) as database:
            check_database(database)
            query = "INSERT INTO passages_fts (passages_fts) VALUES ('integrity-check')"
            database.transact(lambda db: db.execute(query).rowcount, write=True)
    except TooNew as error:
        raise archive.too_new(backup.file) from error
    except Damaged as error:
        raise archive.damaged(backup.file, f"{MAIN} is not whole") from error


def keep_records(data: Path, folder: Path) -> None:
    """The alerts, replies and counts of the data folder, if they can be read, stay through it."""
    if (data / MAIN).exists():
        with (
            suppress(Damaged, TooNew),
            closing(Database(data / MAIN)) as live,
            closing(Database(folder / MAIN)) as unpacked,
            closing(sqlite_utils.Database(memory=True)) as present,
        ):
            check_database(live)
            present.conn.deserialize(live.transact(image_of, write=False))
            unpacked.transact(lambda db: carry_over(present, db), write=True)


def erased_before(backup: Backup) -> list[bytes]:
    if erasures.NAME not in backup.manifest.files:
        return []
    if backup.manifest.files[erasures.NAME].size_bytes > archive.PART_BYTES:
        raise archive.damaged(backup.file, "its list of erasures is too long")
    return erasures.split(b"".join(backup.read(erasures.NAME)))


def unpack_people(backup: Backup, folder: Path, data: Path) -> int:
    """Gives how many were left out, as having been erased since."""
    erased, left_out = set(erasures.listed(data)), 0
    # If the list has been cut since the file was made, it cannot say who may come back.
    is_cut = len(erased) >= erasures.KEPT_AT_LEAST and erased.isdisjoint(erased_before(backup))
    present = _tags_now(data) if is_cut else None
    retracted = {}
    with suppress(UsherError):  # a restore is also the cure for a database that cannot be read
        retracted = retracted_in(data)
    try:
        with closing(sqlite_utils.Database(sqlite3.connect(":memory:"))) as db:
            versions = known_versions(visitor_migrations)
            later = [v for v in versions if v not in backup.manifest.versions.get(PEOPLE, ())]
            visitor_migrations.apply(db, stop_before=later)
            with db.conn:
                for table in visitors.SHARED_TABLES:
                    db.execute(f"DELETE FROM {table}")
                _put(db, backup.manifest.shared, visitors.SHARED_TABLES)
                for tag, record in backup.people():
                    if tag in erased or (present is not None and tag not in present):
                        left_out += 1
                    else:
                        if tag in retracted:
                            retractions.trim_record(record, retracted[tag])
                        _put(db, record, visitors.PERSONAL_TABLES)
            visitor_migrations.apply(db)
            visitors.everyone(db)  # each can be read
            (folder / PEOPLE).write_bytes(db.conn.serialize())
    except (KeyError, OverflowError) as error:
        raise archive.damaged(backup.file, "a visitor cannot be read") from error
    return left_out


def _put(db: sqlite_utils.Database, record: Record, tables: Iterable[str]) -> None:
    for table in tables:
        for row in record[table]:
            plain = {k: v.base64 if isinstance(v, Binary) else v for k, v in row.items()}
            put_row(db, table, plain)


def _tags_now(data: Path) -> set[bytes]:
    try:
        with closing(Database(data / PEOPLE, visitor_migrations)) as people:
            return set(people.transact(visitors.tags, write=False).values())
    except UsherError:
        return set()
