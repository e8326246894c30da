"""What has had its time, by the calendar and not by a clock that may have jumped."""

from datetime import timedelta

from sqlite_utils import Database

from firmware_app.contracts.control_settings import Retention
from firmware_app.modules.storage import control_tables, enrolments, visitors
from firmware_app.modules.storage.calendar import NEVER_SET, SLACK, Reading

EXPIRED_AT_ONCE = 10_000


def prune(db: Database, retention: Retention, now: Reading) -> None:
    if now.is_sure:
        control_tables.restamp(db, retention, NEVER_SET, now.wall + SLACK, now.wall)
    control_tables.prune(db, retention, now.believed)


def lapsed(db: Database, keep_days: float | None, now: Reading) -> list[str]:
    if now.is_sure:
        visitors.restamp(db, NEVER_SET, now.wall + SLACK, now.wall)
    # Raising the setting does not lengthen a term that someone has been promised.
    ids = enrolments.lapsed(db, now.believed)
    if keep_days is not None:
        since = now.believed - timedelta(days=keep_days)
        ids += visitors.unseen_since(db, since, EXPIRED_AT_ONCE)
    return list(dict.fromkeys(ids))
