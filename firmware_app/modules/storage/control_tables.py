"""Control's tables: standing orders, escalations, replies with their traces, and denials."""

import json
import re
import string
import unicodedata
import zlib
from collections.abc import Sequence
from datetime import datetime, timedelta
from itertools import groupby
from typing import Any

from pydantic import TypeAdapter
from sqlite_utils import Database

from firmware_app.contracts.commands import Standing
from firmware_app.contracts.control import Traced
from firmware_app.contracts.control_settings import Retention
from firmware_app.contracts.escalation import Escalation
from firmware_app.contracts.storage import Right, Search
from firmware_app.modules.storage.calendar import NEVER_SET, SLACK, Reading
from firmware_app.modules.storage.database import Provenance, as_text

# However much is said within the retention. A busy kiosk gives 100,000 replies a month.
MAX_ROWS = {"replies": 200_000, "trace": 5_000, "escalations": 2_000}
_STANDING, _ESCALATION = TypeAdapter(Standing), TypeAdapter(Escalation)
_APOSTROPHES = "'’‘ʼ"
_WORD = re.compile(rf"[£$€]?\w+(?:[{_APOSTROPHES}.:]\w+)*%?")
_BY = ":author, :written_at, :category, :scope"


def standing(db: Database) -> Standing:
    row = db.execute("SELECT body FROM orders").fetchone()
    return _STANDING.validate_json(row[0]) if row else Standing()


def put_standing(db: Database, orders: Standing, by: Provenance) -> None:
    body = _STANDING.dump_json(orders).decode()
    db.execute(f"REPLACE INTO orders VALUES (1, :body, {_BY})", {"body": body, **by})


def escalations(db: Database) -> list[Escalation]:
    rows = db.query(
        "SELECT number, matter, raised_at, detail, progress, kind, heard FROM escalations"
    )
    return [_ESCALATION.validate_python(row) for row in rows]


def put_escalation(db: Database, escalation: Escalation, by: Provenance) -> None:
    db.execute(
        "REPLACE INTO escalations VALUES "
        f"(:number, :matter, :raised_at, :detail, :progress, {_BY}, :kind, :heard)",
        vars(escalation) | {"raised_at": as_text(escalation.raised_at)} | by,
    )
    _cap(db, "escalations")


def last_numbers(db: Database) -> tuple[int, int]:
    given = dict(db.execute("SELECT name, seq FROM sqlite_sequence").fetchall())
    return given.get("replies", 0), given.get("escalations", 0)


def put_turns(
    db: Database, turns: Sequence[Traced], of_reply: Provenance, of_trace: Provenance
) -> None:
    # First, so that the new rows take the pages that this frees, and each is written once.
    for table in ("replies", "trace"):
        _cap(db, table, max((turn.number for turn in turns), default=0))
    for turn in turns:
        reply = {"at": as_text(turn.at), "body": json.dumps(turn.reply), **of_reply}
        working = {"body": zlib.compress(json.dumps(turn.working).encode()), **of_trace}
        number = {"number": turn.number}
        db.execute(f"REPLACE INTO replies VALUES (:number, :at, :body, {_BY})", number | reply)
        db.execute(f"REPLACE INTO trace VALUES (:number, :body, {_BY})", number | working)
    _cap(db, "replies")
    _cap(db, "trace")


def turns(db: Database, search: Search) -> list[Traced]:
    """A reply must hold each of the words sought, in any order."""
    words = {f"word{n}": _glob(word) for n, word in enumerate(_WORD.findall(search.said or ""))}
    holds = "".join(f"AND json_extract(replies.body, '$.said') GLOB :{name} " for name in words)
    rows = db.execute(
        "SELECT number, at, replies.body, trace.body FROM replies LEFT JOIN trace USING (number) "
        "WHERE number = coalesce(:number, number) AND at BETWEEN :since AND :until "
        f"{holds}ORDER BY number DESC LIMIT :last",
        vars(search)
        | words
        | {"since": as_text(search.since or datetime.min)}
        | {"until": as_text(search.until or datetime.max)},
    )
    return [
        Traced(number, datetime.fromisoformat(at), json.loads(reply), _unpacked(working))
        for number, at, reply, working in reversed(rows.fetchall())
    ]


def _glob(word: str) -> str:
    """Whatever its case, its accents and its kind of apostrophe. SQLite folds only ASCII."""
    alike = (f"[{each.lower()}{each.upper()}{_ALIKE.get(_bare(each), '')}]" for each in word)
    return f"*{''.join(alike)}*"


def _bare(letter: str) -> str:
    return "'" if letter in _APOSTROPHES else unicodedata.normalize("NFD", letter)[0].lower()


_LETTERS = string.ascii_letters + _APOSTROPHES + "".join(map(chr, range(0xC0, 0x180)))
_ALIKE = {bare: "".join(same) for bare, same in groupby(sorted(_LETTERS, key=_bare), _bare)}


def add_denial(db: Database, right: Right, by: Provenance) -> None:
    db.execute(
        f"INSERT INTO denials VALUES (:module, :mode, :wanted, :wanted_scope, 1, {_BY}) "
        "ON CONFLICT DO UPDATE SET times = times + 1, written_at = :written_at",
        vars(right) | {"wanted": right.category, "wanted_scope": right.scope} | by,
    )


def denials(db: Database) -> list[dict[str, Any]]:
    columns = "module, mode, wanted AS category, wanted_scope AS scope, times, written_at AS last"
    return list(db.query(f"SELECT {columns} FROM denials ORDER BY written_at"))


def prune(db: Database, retention: Retention, now: Reading) -> None:
    """A record that was dated by a wrong clock counts from now. Some keep only the day."""
    for setting, days in retention:
        table, before = setting.removesuffix("_days"), as_text(now.believed - timedelta(days=days))
        if now.is_sure:
            db.execute(
                f"UPDATE {table} SET written_at = substr(?, 1, length(written_at)) "
                "WHERE written_at < ? OR written_at > ?",
                [as_text(now.wall), as_text(NEVER_SET), as_text(now.wall + SLACK)],
            )
        db.execute(f"DELETE FROM {table} WHERE written_at <= ?", [before])
    db.execute("DELETE FROM trace WHERE number NOT IN (SELECT number FROM replies)")


def _cap(db: Database, table: str, coming: int = 0) -> None:
    newest = f"max(?, (SELECT max(number) FROM {table}))"
    db.execute(f"DELETE FROM {table} WHERE number <= {newest} - ?", [coming, MAX_ROWS[table]])


def _unpacked(body: bytes | None) -> dict[str, Any]:
    return dict(json.loads(zlib.decompress(body))) if body else {}
