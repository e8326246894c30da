"""Searching the log of replies, and keeping it through a restore."""

from contextlib import closing
from datetime import datetime

import pytest

from firmware_app.admin.requests import SEARCH
from firmware_app.contracts.control import Traced
from firmware_app.modules.storage import control_tables, tallies
from firmware_app.modules.storage.carrying_over import carry_over
from firmware_app.modules.storage.database import Database

BY = {"author": "a", "written_at": "2030-05-14T10:00:00", "category": "c", "scope": "s"}


def write(database, *replies):
    turns = [
        Traced(number, datetime(2030, 5, 14, 10, minute, 30), {"said": said}, {"of": said})
        for number, minute, said in replies
    ]
    database.transact(lambda db: control_tables.put_turns(db, turns, BY, BY), write=True)


def found(database, **search):
    wanted = SEARCH.validate_python({"last": 9} | search)
    return database.transact(lambda db: control_tables.turns(db, wanted), write=False)


@pytest.mark.parametrize(
    ("search", "numbers"),
    [
        ({"said": "open CAFE"}, [1]),
        ({"said": "it’s café"}, [1]),
        ({"said": "don't"}, [2]),
        ({"said": "£4.50?"}, [2]),
        ({"said": "café know"}, []),
        ({"said": "[a-z]* %x"}, []),
        ({"until": "2030-05-14T10:05"}, [1]),
        ({"until": "2030-05-14T10:05:00"}, []),
        ({"until": "2030-05-14"}, [1, 2]),
    ],
)
def test_a_reply_is_found_as_people_search(tmp_path, search, numbers):
    with closing(Database(tmp_path / "a.db")) as database:
        write(database, (1, 5, "The Café? It's open."), (2, 6, "I don’t know if it is £4.50."))
        assert [each.number for each in found(database, **search)] == numbers


@pytest.mark.parametrize("since", [[(1, 1, "old"), (2, 2, "new")], [(1, 2, "new")]])
def test_a_restore_keeps_later_replies_and_counts_on_this_card_or_a_new_one(tmp_path, since):
    with (
        closing(Database(tmp_path / "a.db")) as live,
        closing(Database(tmp_path / "b.db")) as backup,
    ):
        write(backup, (1, 1, "old"))
        write(live, *since)
        for database, visits in ((backup, 2), (live, 5)):
            database.transact(lambda db, n=visits: tallies.add_counts(db, {"visits": n}, BY), True)
        live.transact(lambda now: backup.transact(lambda db: carry_over(now, db), True), False)
        kept = [(each.number, each.reply["said"], each.working["of"]) for each in found(backup)]
        assert kept == [(1, "old", "old"), (2, "new", "new")]
        assert backup.transact(
            lambda db: db.execute("SELECT value FROM counts").fetchall(), False
        ) == [(5,)]
