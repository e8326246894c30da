import asyncio
import sqlite3
from contextlib import closing

import pytest
import sqlite_utils

from firmware_app.app.data_folder import open_storage
from firmware_app.contracts import goals
from firmware_app.contracts.control import GoalFailed, Module
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.storage import Category
from firmware_app.modules.control import rights
from firmware_app.modules.storage import tallies
from firmware_app.modules.storage.database import Database
from firmware_app.modules.storage.migrations import migrations
from firmware_app.runtime.troubles import TroubleList
from tests.virtual import ManualClock


@pytest.fixture
def troubles():
    return TroubleList()


@pytest.fixture
def storage(tmp_path, troubles):
    with open_storage(tmp_path, ManualClock(), troubles) as storage:
        storage.open_session(rights.FOR_A_VISIT | rights.FOR_THE_OPERATOR)
        yield storage


def rows(path, sql):
    with closing(sqlite3.connect(path / "usher.db")) as connection:
        return connection.execute(sql).fetchall()


def test_a_module_gets_only_what_control_granted(storage):
    storage.seen_by(Module.PROMPTING).note(Category.HISTORY, "secret")
    with pytest.raises(GoalFailed, match="not_permitted"):
        storage.seen_by(Module.DOMAIN).notes(Category.HISTORY, str)
    with pytest.raises(GoalFailed, match="not_permitted"):
        asyncio.run(storage.seen_by(Module.DOMAIN).edit_knowledge(lambda tables, by: None))


def test_a_new_session_has_none_of_the_last_ones_data_or_rights(storage):
    prompting = storage.seen_by(Module.PROMPTING)
    prompting.note(Category.HISTORY, "secret")
    storage.open_session(rights.FOR_A_VISIT)
    assert prompting.notes(Category.HISTORY, str) == []
    storage.open_session(frozenset())
    with pytest.raises(GoalFailed):
        prompting.notes(Category.HISTORY, str)


def test_counts_add_up_and_carry_their_provenance(storage, tmp_path):
    for turns in (2, 3):
        asyncio.run(storage.pursue(goals.AddToTotals({"turns": turns})))
    assert rows(tmp_path, "SELECT * FROM counts") == [
        ("2030-05-14", "turns", 5, "AUC", "2030-05-14T10:00:00", "counts", "long_term")
    ]


def test_the_unanswered_list_is_bounded_and_keeps_the_most_asked(storage, monkeypatch):
    monkeypatch.setattr(tallies, "MAX_QUESTIONS", 2)
    for question in ["Any kites?", "any kites", "Any hats?", "Any maps?"]:
        asyncio.run(storage.seen_by(Module.DOMAIN).log_unanswered(question))
    listed = asyncio.run(storage.seen_by(Module.CONTROL).unanswered())
    assert listed == [("Any kites?", 2), ("Any maps?", 1)]


def test_a_full_disk_is_reported_once_and_writes_nothing(storage, troubles, tmp_path):
    def limit(pages):
        storage.database.transact(lambda db: db.execute(f"PRAGMA max_page_count = {pages}"), False)

    limit(1)  # SQLite takes this as "no bigger than now"
    many = goals.AddToTotals({f"name {index}" * 20: 1 for index in range(500)})
    with pytest.raises(GoalFailed):
        asyncio.run(storage.pursue(many))
    assert "disk is full" in troubles.current["storage"]
    assert rows(tmp_path, "SELECT count(*) FROM counts") == [(0,)]
    limit(100_000)
    asyncio.run(storage.pursue(many))
    assert troubles.current == {}


def test_a_database_from_an_earlier_version_is_upgraded_whole(tmp_path):
    with closing(sqlite_utils.Database(tmp_path / "usher.db")) as db:
        migrations.apply(db, stop_before="m002_tallies")
        db.table("documents").insert({"name": "kept.md"})
    Database(tmp_path / "usher.db").close()
    with closing(sqlite_utils.Database(tmp_path / "usher.db")) as db:
        assert not migrations.pending(db)
    assert rows(tmp_path, "SELECT name FROM documents") == [("kept.md",)]


def test_a_database_from_a_later_version_is_refused(tmp_path):
    Database(tmp_path / "usher.db").close()
    with closing(sqlite_utils.Database(tmp_path / "usher.db")) as db:
        db.table("_sqlite_migrations").insert({"migration_set": "usher", "name": "m999_future"})
    with pytest.raises(UsherError, match="newer Usher"):
        Database(tmp_path / "usher.db")


def test_a_damaged_database_is_named_and_left_alone(tmp_path):
    (tmp_path / "usher.db").write_bytes(b"not a database" * 99)
    with pytest.raises(UsherError, match=r"usher\.db: it is damaged\. Put back a copy"):
        Database(tmp_path / "usher.db")
    assert (tmp_path / "usher.db").read_bytes() == b"not a database" * 99
