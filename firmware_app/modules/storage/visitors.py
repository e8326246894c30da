"""The remembered visitors, in a database of their own, small enough to rewrite when one goes."""

import json
from datetime import date, datetime, timedelta

from sqlite_utils import Database

from firmware_app.contracts.storage import Remembered, Visitor, VisitorPage
from firmware_app.modules.storage.calendar import NEVER_SET, SLACK, Reading
from firmware_app.modules.storage.database import Provenance, as_text

PERSONAL_TABLES = ("visitors", "enrolments", "tags")  # each by id, and filled in this order
SHARED_TABLES = ("code_salt",)
EXPIRED_AT_ONCE = 10_000
_COLUMNS = "id, name, consent, consented_at, seen_at, body"
# SQLite can fold only ASCII, but needs no call to Python for each such name.
_FOLDED = "iif(length(name) = length(CAST(name AS BLOB)), lower(name), casefold(name))"


def get(db: Database, visitor_id: str) -> Visitor | None:
    row = db.execute(f"SELECT {_COLUMNS} FROM visitors WHERE id = ?", [visitor_id]).fetchone()
    return _visitor(*row) if row else None


def everyone(db: Database) -> list[Visitor]:
    return [_visitor(*row) for row in db.execute(f"SELECT {_COLUMNS} FROM visitors ORDER BY id")]


def page(db: Database, keep_days: float, search: str, offset: int, limit: int) -> VisitorPage:
    """Last seen first. The search is for part of a name or an id, in any case."""
    db.conn.create_function("casefold", 1, str.casefold, deterministic=True)
    text = search.strip().casefold()
    fits = f"instr({_FOLDED}, :text) OR instr(lower(id), :text)" if text else "1"
    order = "ORDER BY seen_at DESC, visitors.rowid DESC"
    query = f"SELECT json_group_array(rowid) FROM (SELECT rowid FROM visitors WHERE {fits} {order})"
    found = json.loads(db.execute(query, {"text": text}).fetchone()[0])
    rows = db.execute(
        "SELECT id, name, consent, consented_at, seen_at, min(:keep, coalesce(keep_days, :keep)), "
        "voiceprint IS NOT NULL, code_hash IS NOT NULL "
        "FROM visitors LEFT JOIN enrolments USING (id) WHERE visitors.rowid IN "
        f"(SELECT value FROM json_each(:shown)) {order}",
        {"keep": keep_days, "shown": json.dumps(found[offset : offset + limit])},
    )
    return VisitorPage(len(found), [_remembered(*row) for row in rows])


def put(db: Database, visitor: Visitor, provenance: Provenance) -> None:
    """The consent first given stays."""
    times = {"consented_at": as_text(visitor.consented_at), "seen_at": as_text(visitor.seen_at)}
    db.execute(
        "INSERT INTO visitors VALUES (:id, :name, :consent, :consented_at, :seen_at, :body, "
        ":author, :written_at, :category, :scope) ON CONFLICT DO UPDATE SET "
        "name = :name, seen_at = :seen_at, body = :body, written_at = :written_at",
        vars(visitor) | times | provenance,
    )


def unseen_since(db: Database, moment: datetime, at_most: int) -> list[str]:
    query = "SELECT id FROM visitors WHERE seen_at < ? LIMIT ?"
    return [row[0] for row in db.execute(query, [as_text(moment), at_most])]


def lapsed(db: Database, keep_days: float | None, now: Reading) -> list[str]:
    if now.is_sure:  # a visit that was dated by a wrong clock counts from now
        query = "UPDATE visitors SET seen_at = ? WHERE seen_at < ? OR seen_at > ?"
        db.execute(query, [as_text(now.wall), as_text(NEVER_SET), as_text(now.wall + SLACK)])
    # Raising the setting does not lengthen a term that someone has been promised.
    query = (
        "SELECT id FROM enrolments JOIN visitors USING (id) "
        "WHERE julianday(seen_at) + keep_days < julianday(?)"
    )
    ids = [row[0] for row in db.execute(query, [as_text(now.believed)])]
    if keep_days is not None:
        ids += unseen_since(db, now.believed - timedelta(days=keep_days), EXPIRED_AT_ONCE)
    return list(dict.fromkeys(ids))


def mark_seen(db: Database, visitor_id: str, now: str) -> bool:
    query = "UPDATE visitors SET seen_at = ?, written_at = ? WHERE id = ?"
    return bool(db.execute(query, [now, now, visitor_id]).rowcount)


def delete(db: Database, ids: list[str]) -> int:
    counts = {
        table: db.conn.executemany(f"DELETE FROM {table} WHERE id = ?", zip(ids)).rowcount
        for table in PERSONAL_TABLES
    }
    return counts["visitors"]


def owe_scrub(db: Database, by: date) -> None:
    """The day stands in `user_version`, which a scrub clears. An earlier one stays."""
    db.execute(f"PRAGMA user_version = {min(by, scrub_owed_by(db) or by).toordinal()}")


def scrub_owed_by(db: Database) -> date | None:
    (day,) = db.execute("PRAGMA user_version").fetchone()
    return date.fromordinal(day) if 0 < day <= date.max.toordinal() else None


def size_bytes(db: Database) -> int:
    query = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"
    return int(db.execute(query).fetchone()[0])


def tags(db: Database, ids: list[str] | None = None) -> dict[str, bytes]:
    if ids is None:
        return dict(db.execute("SELECT id, tag FROM tags").fetchall())
    query = "SELECT id, tag FROM tags WHERE id IN (SELECT value FROM json_each(?))"
    return dict(db.execute(query, [json.dumps(ids)]).fetchall())


def _visitor(key: str, name: str, consent: str, given: str, seen: str, body: str) -> Visitor:
    read = datetime.fromisoformat
    return Visitor(key, name, consent, read(given), read(seen), body)


def _remembered(
    key: str, name: str, consent: str, given: str, seen: str, days: float, voice: int, code: int
) -> Remembered:
    given_at, seen_at = datetime.fromisoformat(given), datetime.fromisoformat(seen)
    expires_at = seen_at + timedelta(days=days)
    return Remembered(key, name, consent, given_at, seen_at, expires_at, bool(voice), bool(code))
