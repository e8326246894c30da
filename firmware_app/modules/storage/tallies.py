"""What is kept with no name: daily totals, unanswered questions, and the avatar's own state."""

import zlib
from collections.abc import Iterable, Mapping
from datetime import date

from sqlite_utils import Database

from firmware_app.language import language
from firmware_app.modules.storage.database import Provenance

MAX_QUESTIONS = 2000
PACKED_FROM_BYTES = 3500  # to keep within one page what is written again after every visit


def add_counts(db: Database, counts: Mapping[str, int], provenance: Provenance) -> None:
    for name, value in counts.items():
        db.execute(
            "INSERT INTO counts VALUES "
            "(date(:written_at), :name, :value, :author, :written_at, :category, :scope) "
            "ON CONFLICT DO UPDATE SET value = value + :value, written_at = :written_at",
            {"name": name, "value": value, **provenance},
        )


def daily_counts(db: Database, first: date, last: date) -> dict[date, dict[str, int]]:
    days: dict[date, dict[str, int]] = {}
    query = "SELECT day, name, value FROM counts WHERE day BETWEEN ? AND ? ORDER BY day"
    for day, name, value in db.execute(query, [first.isoformat(), last.isoformat()]):
        days.setdefault(date.fromisoformat(day), {})[name] = value
    return days


def add_question(db: Database, question: str, provenance: Provenance) -> None:
    # Only the day is kept: the minute could tie a question to whoever stood there.
    db.execute(
        "INSERT INTO unanswered VALUES "
        "(:key, :question, 1, :author, date(:written_at), :category, :scope) "
        "ON CONFLICT DO UPDATE SET times = times + 1, written_at = date(:written_at)",
        {"key": language.text.plain(question), "question": question, **provenance},
    )
    if (extra := db.table("unanswered").count - MAX_QUESTIONS) > 0:
        # A twentieth more, or each new question would also write the pages of an old one.
        db.execute(
            "DELETE FROM unanswered WHERE rowid IN "
            "(SELECT rowid FROM unanswered ORDER BY times, written_at, rowid LIMIT ?)",
            [extra + MAX_QUESTIONS // 20],
        )


def questions(db: Database) -> list[tuple[str, int]]:
    return db.execute("SELECT question, times FROM unanswered ORDER BY times DESC, key").fetchall()


def drop_questions(db: Database, asked: Iterable[str]) -> int:
    keys = zip(map(language.text.plain, asked))
    return db.conn.executemany("DELETE FROM unanswered WHERE key = ?", keys).rowcount


def own_state(db: Database) -> str | None:
    body = next((row[0] for row in db.execute("SELECT body FROM own_state")), None)
    return zlib.decompress(body).decode() if isinstance(body, bytes) else body


def put_own_state(db: Database, body: str, provenance: Provenance) -> None:
    text = body.encode()
    db.execute(
        "REPLACE INTO own_state VALUES (1, :body, :author, :written_at, :category, :scope)",
        {"body": body if len(text) < PACKED_FROM_BYTES else zlib.compress(text), **provenance},
    )
