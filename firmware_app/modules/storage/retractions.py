"""Takes what a visitor has had forgotten, or has corrected, out of their record's older copies."""

import json
import sqlite3
import zlib
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import sqlite_utils

from firmware_app.modules.storage import erasures

NAME = "retracted"  # a list of tags, like that of the erasures


class Said(NamedTuple):
    """What a record holds in its visitor's own words."""

    name: str
    body: str  # JSON, in which each statement is an object with a "text"


def trimmed(old: Said, current: Said) -> Said:
    """The old one, without what the current one no longer has."""
    kept = {
        each["text"] for part in json.loads(current.body).values() for each in _statements(part)
    }
    before = json.loads(old.body)
    body = {
        key: [each for each in part if each["text"] in kept] if _statements(part) else part
        for key, part in before.items()
    }
    name = old.name if old.name == current.name or not old.name else ""
    if name != old.name and "name" in body:
        body["name"] = name
    return (
        old
        if (name, body) == (old.name, before)
        else Said(name, json.dumps(body, separators=(",", ":")))
    )


def _statements(part: Any) -> list[dict[str, Any]]:
    is_list = isinstance(part, list) and all(isinstance(e, dict) and "text" in e for e in part)
    return list(part) if is_list else []


def current_of(db: sqlite_utils.Database, data: Path) -> dict[bytes, Said]:
    """By tag, for everyone still remembered who has ever taken something back."""
    if not (tags := set(erasures.listed(data, NAME))):
        return {}
    held = [(key, tag) for key, tag in db.execute("SELECT id, tag FROM tags") if tag in tags]
    query = "SELECT name, body FROM visitors WHERE id = ?"
    return {tag: Said(*row) for key, tag in held for row in db.execute(query, [key])}


def trim_record(record: dict[str, Any], current: Said) -> bool:
    """One of a backup's, in place. Gives whether that changed it."""
    [row] = record["visitors"]
    old = Said(row["name"], row["body"])
    row["name"], row["body"] = new = trimmed(old, current)
    return new != old


def trim_backup(backup: sqlite3.Connection, current: Mapping[bytes, Said]) -> None:
    """Each record is rewritten where it lies, so that SQLite leaves no copy of it elsewhere."""
    for number, tag in backup.execute("SELECT number, tag FROM tags").fetchall() if current else ():
        if tag not in current:
            continue
        [packed] = backup.execute("SELECT record FROM people WHERE number = ?", [number]).fetchone()
        if not any(packed):
            continue
        record = json.loads(zlib.decompressobj().decompress(packed))
        if trim_record(record, current[tag]):
            shorter = zlib.compress(
                json.dumps(record, separators=(",", ":"), ensure_ascii=False).encode()
            )
            with closing(backup.blobopen("people", "record", number)) as blob:
                blob.write(
                    (shorter if len(shorter) <= len(packed) else b"").ljust(len(packed), b"\0")
                )
