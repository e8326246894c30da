"""What has happened at a kiosk since a backup was made, which a restore must not take back."""

from collections import Counter

from sqlite_utils import Database

from firmware_app.modules.storage.database import put_row


def carry_over(present: Database, into: Database) -> None:
    _escalations(present, into)
    _replies(present, into)
    higher = "ON CONFLICT DO UPDATE SET value = max(value, excluded.value)"
    for row in present.execute("SELECT * FROM counts"):
        into.execute(f"INSERT INTO counts VALUES ({', '.join('?' * len(row))}) {higher}", row)


def _escalations(present: Database, into: Database) -> None:
    """A restore neither clears an open call nor reopens one. Another kiosk's get new numbers."""
    ours = list(present.table("escalations").rows)
    raised = {row["number"]: (row["matter"], row["raised_at"]) for row in ours}
    others = [
        row
        for row in into.query("SELECT * FROM escalations")
        if raised.get(row["number"]) not in (None, (row["matter"], row["raised_at"]))
    ]
    for row in (*ours, *(each | {"number": None} for each in others)):
        put_row(into, "escalations", row)


def _replies(present: Database, into: Database) -> None:
    """A new card has numbered its first replies from 1 again, so they go after the backup's."""
    theirs = Counter(into.execute("SELECT at, body FROM replies").fetchall())
    traces = {row["number"]: row for row in present.table("trace").rows}
    (last,) = into.execute("SELECT coalesce(max(number), 0) FROM replies").fetchone()
    for row in present.query("SELECT * FROM replies ORDER BY number"):
        theirs[row["at"], row["body"]] -= 1
        if theirs[row["at"], row["body"]] < 0:
            last = max(last + 1, row["number"])
            put_row(into, "replies", row | {"number": last})
            if trace := traces.get(row["number"]):
                put_row(into, "trace", trace | {"number": last})
