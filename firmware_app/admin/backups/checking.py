"""Whether a database is whole. SQLite checks its pages, but not the values within them."""

import sqlite3
import zlib
from collections import deque
from collections.abc import Callable
from contextlib import closing

import sqlite_utils

from firmware_app.admin.backups.archive import DATABASES, MAIN
from firmware_app.modules.storage import control_tables, tallies, visitors
from firmware_app.modules.storage.copies import PEOPLE
from firmware_app.modules.storage.database import Database, is_misshapen

_NEEDED: dict[str, list[Callable[[sqlite_utils.Database], object]]] = {
    MAIN: [control_tables.standing, control_tables.escalations, tallies.own_state],
    PEOPLE: [visitors.everyone],
}


def check(database: Database) -> None:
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
