"""The backup file's format, and reading one without trusting it.

It is itself an SQLite file. Each visitor is a record of their own in it, so that one can be erased
safely by changing a page, where a zip file would have to be written again.
"""

import hashlib
import importlib.metadata
import re
import sqlite3
import zipfile
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Annotated, TypeAlias

import sqlite_utils
from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from firmware_app.contracts.errors import UsherError
from firmware_app.modules.storage import control_tables, tallies, visitors
from firmware_app.modules.storage.copies import PEOPLE, connect_to
from firmware_app.modules.storage.database import Database, is_misshapen, known_versions
from firmware_app.modules.storage.migrations import migrations, visitor_migrations

APPLICATION_ID, FORMAT = int.from_bytes(b"Ushr"), 1
MAIN, SETTINGS, MANIFEST = "usher.db", "settings.toml", "manifest.json"
EXPORT_CONTENTS = "usher.json"  # by which an export is known from any other zip file
DATABASES = {MAIN: migrations, PEOPLE: visitor_migrations}
MAX_BYTES = 2_000_000_000  # of the file, and of all that it unpacks to
MAX_FILES, MAX_PEOPLE, PART_BYTES = 5_000, 200_000, 1_000_000
SCHEMA = (
    "CREATE TABLE parts (name TEXT, number INTEGER, packed BLOB, PRIMARY KEY (name, number))",
    "CREATE TABLE people (number INTEGER PRIMARY KEY, record BLOB)",
    "CREATE TABLE tags (number INTEGER PRIMARY KEY, tag BLOB)",
)

_NEEDED: dict[str, list[Callable[[sqlite_utils.Database], object]]] = {
    MAIN: [control_tables.standing, control_tables.escalations, tallies.own_state],
    PEOPLE: [visitors.everyone],
}


class BadBackup(UsherError):
    """The fault is the backup's, and not the disk's."""


class Binary(BaseModel):
    model_config = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64")
    base64: bytes


class Member(BaseModel):
    size_bytes: Annotated[int, Field(ge=0)]
    sha256: str


Row: TypeAlias = dict[str, Binary | str | int | float | None]
Record: TypeAlias = dict[str, list[Row]]  # by table
RECORD = TypeAdapter(Record)


class Manifest(BaseModel):
    usher: Annotated[str, Field(max_length=40)]
    made_at: datetime
    versions: dict[str, list[str]]  # of each database
    files: dict[str, Member]
    people: Annotated[int, Field(ge=0)]
    shared: Record  # what the visitors' database holds of nobody in particular


def this_version() -> str:
    return importlib.metadata.version("usher-avatar")


@contextmanager
def opened(file: Path) -> Iterator["Backup"]:
    if not file.is_file():
        raise UsherError(f"There is no file {file}. Check the path.")
    try:
        with closing(connect_to(file)) as connection:
            yield Backup(file, connection)
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_CANTOPEN:
            raise UsherError(f"Cannot read {file}. Check its permissions.") from error
        if _is_an_export(file):
            raise BadBackup(
                f"{file} is an export, not a backup. Use Import, under Health in the console."
            ) from error
        raise damaged(file, str(error)) from error
    except (zlib.error, ValueError, TypeError) as error:
        raise damaged(file, "its contents cannot be read") from error


def is_a_backup(file: Path) -> bool:
    """By its mark alone, so it may yet be damaged."""
    try:
        with closing(connect_to(file)) as connection:
            return bool(connection.execute("PRAGMA application_id").fetchone() == (APPLICATION_ID,))
    except sqlite3.Error:
        return False


def _is_an_export(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as zipped:
            return EXPORT_CONTENTS in zipped.namelist()
    except (zipfile.BadZipFile, OSError, ValueError, NotImplementedError):
        return False


def damaged(file: Path, finding: str) -> BadBackup:
    return BadBackup(f"{file} is damaged, or is not a backup: {finding}. Choose another backup.")


def too_new(file: Path) -> BadBackup:
    return BadBackup(f"{file} was made by a newer Usher. Upgrade this one, then restore it.")


class Backup:
    def __init__(self, file: Path, connection: sqlite3.Connection) -> None:
        self.file, self._db = file, connection
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, 2 * PART_BYTES)
        connection.execute("BEGIN")
        kind, number = connection.execute(
            "SELECT * FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if kind != APPLICATION_ID:
            raise damaged(file, "`usher backup` did not make it")
        if number > FORMAT:
            raise too_new(file)
        schema = connection.execute("SELECT sql FROM sqlite_master WHERE sql NOT NULL").fetchall()
        if tuple(sql for (sql,) in schema) != SCHEMA:
            raise damaged(file, "it has the wrong tables")
        self.manifest = Manifest.model_validate_json(self._part(MANIFEST, 0))
        self._check_manifest()

    def _check_manifest(self) -> None:
        manifest = self.manifest
        is_unknown = any(
            set(manifest.versions.get(name, ())) - set(known_versions(versions))
            for name, versions in DATABASES.items()
        )
        if is_unknown or _numbers(manifest.usher) > _numbers(this_version()):
            raise too_new(self.file)
        size = max(self.size_bytes, self.file.stat().st_size)
        if size > MAX_BYTES or len(manifest.files) > MAX_FILES or manifest.people > MAX_PEOPLE:
            raise BadBackup(
                f"{self.file} is over the limit of {MAX_BYTES // 10**9} GB, {MAX_FILES:,} files "
                f"or {MAX_PEOPLE:,} visitors. Choose another backup."
            )
        if MAIN not in manifest.files:
            raise damaged(self.file, f"it has no {MAIN}")
        for name in manifest.files:
            if not is_restorable(name):
                raise damaged(self.file, f"{name[:60]!r} is no file of Usher's")

    @property
    def size_bytes(self) -> int:
        """Unpacked, without the visitors."""
        return sum(member.size_bytes for member in self.manifest.files.values())

    def read(self, name: str) -> Iterator[bytes]:
        """In parts. Nothing is to be relied on until the last has come."""
        member, digest, size = self.manifest.files[name], hashlib.sha256(), 0
        for number, _ in enumerate(range(0, member.size_bytes, PART_BYTES)):
            digest.update(part := self._part(name, number))
            size += len(part)
            yield part
        if (size, digest.hexdigest()) != (member.size_bytes, member.sha256):
            raise damaged(self.file, f"{name} has changed")

    def people(self) -> Iterator[tuple[bytes, Record]]:
        """Each tag with its visitor, but for those erased from the file."""
        count, size = 0, self.size_bytes
        for tag, packed in self._db.execute(
            "SELECT tag, record FROM people JOIN tags USING (number)"
        ):
            count += 1
            size += len(text := self._unpacked(packed) if any(packed) else b"")
            if size > MAX_BYTES or count > self.manifest.people:
                raise damaged(self.file, "it holds more than it says")
            if text:
                record = RECORD.validate_json(text)
                if [row.get("tag") for row in record.get("tags", ())] != [Binary(base64=tag)]:
                    raise damaged(self.file, "a visitor has changed")
                yield tag, record
        if count != self.manifest.people:
            raise damaged(self.file, "visitors are missing")

    def _part(self, name: str, number: int) -> bytes:
        query = "SELECT packed FROM parts WHERE name = ? AND number = ?"
        if not (row := self._db.execute(query, [name, number]).fetchone()):
            raise damaged(self.file, f"part of {name} is missing")
        return self._unpacked(row[0])

    def _unpacked(self, packed: bytes) -> bytes:
        unpacker = zlib.decompressobj()
        content = unpacker.decompress(packed, PART_BYTES + 1)
        if not unpacker.eof or len(content) > PART_BYTES:
            raise damaged(self.file, "a part has the wrong size")
        return content


def is_restorable(name: str) -> bool:
    """Beside the main database: the erasures, the pictures, and settings or a rig in TOML."""
    return bool(re.fullmatch(_RESTORABLE, name)) and name.isprintable()


_STEM = r"[^./][^/]{0,60}"
_RESTORABLE = rf"usher\.db|erased|pictures/{_STEM}|(rigs/)?{_STEM}\.toml"


def _numbers(version: str) -> list[int]:
    return [int(digits) for digits in re.findall(r"\d+", version)[:3]]


def check_database(database: Database) -> None:
    """SQLite checks its pages, but not the values within them."""
    database.check()
    if not database.transact(lambda db: _is_readable(db, database.path.name), write=False):
        raise database.damaged("its tables are garbled")


def _is_readable(db: sqlite_utils.Database, name: str) -> bool:
    with closing(sqlite_utils.Database(memory=True)) as new:
        DATABASES[name].apply(new)
        expected = _columns(new)
    try:
        for table in {table for table, _ in expected}:
            deque(db.execute(f"SELECT * FROM {table}"), 0)
        for read in _NEEDED[name]:
            read(db)
        return expected <= _columns(db)
    except (ValueError, TypeError, zlib.error):
        return False
    except sqlite3.OperationalError as error:
        if not is_misshapen(error):
            raise
        return False


def _columns(db: sqlite_utils.Database) -> set[tuple[str, str]]:
    query = "SELECT t.name, c.name FROM sqlite_master t, pragma_table_info(t.name) c"
    return set(db.execute(query))
