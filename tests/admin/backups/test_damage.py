"""A card that wears."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from firmware_app.admin.backups import stored
from firmware_app.contracts.errors import UsherError
from tests.admin.backups.folder import Folder, spoil


@pytest.fixture
def stopped(tmp_path, settings):
    """With one question and one visitor in the backup, and one more of each since."""
    with Folder(tmp_path / "data", settings).opened() as kiosk:
        kiosk.ask("Any kites?")
        kiosk.enrol("Ada")
        kiosk.round()
        kiosk.ask("Any hats?")
        kiosk.enrol("Bo")
    return kiosk


def garble_orders(path):
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("INSERT INTO orders (id, body) VALUES (1, '{\"mo#e')")


DAMAGE = {
    "a page": lambda path: spoil(path, "unanswered"),
    "the header": lambda path: path.write_bytes(b"\xff" * 99 + path.read_bytes()[99:]),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:9000]),
    "emptied": lambda path: path.write_bytes(b""),
    "the schema": lambda path: path.write_bytes(
        path.read_bytes().replace(b"TABLE trace", b"T\xff\xfeLE trace")
    ),
    "a value": garble_orders,
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_worn_card_is_checked_at_start_and_restored_from_the_last_backup(stopped, damage):
    DAMAGE[damage](stopped.data / "usher.db")
    damaged = (stopped.data / "usher.db").read_bytes()
    with stopped.opened() as kiosk:
        assert (kiosk.questions(), kiosk.names()) == (["Any kites?"], ["Ada", "Bo"])
        assert (
            "usher.db is back as it was at 2030-05-14 10:00" in kiosk.troubles.current["database"]
        )
    assert [each.read_bytes() for each in kiosk.data.glob("set-aside/*/usher.db")] == [damaged]


def test_it_is_told_for_a_week_and_kept_for_thirty_days(stopped):
    spoil(stopped.data / "visitors.db", "visitors")
    with stopped.opened() as kiosk:
        assert (kiosk.names(), len(kiosk.questions())) == (["Ada"], 2)
        seen = []
        for days in (6, 2, 21, 2):
            kiosk.run_for(days)
            seen.append((len(kiosk.troubles.current), len(list(kiosk.data.glob("set-aside/*")))))
    assert seen == [(1, 1), (0, 1), (0, 1), (0, 0)]


def test_a_damaged_backup_is_passed_over_for_the_one_before(stopped):
    with stopped.opened() as kiosk:
        kiosk.run_for(days=1)
    spoil(stored.kept(kiosk.data)[0].path, "parts")
    spoil(kiosk.data / "usher.db", "counts")
    with stopped.opened():
        assert kiosk.questions() == ["Any kites?"]


def test_the_stick_serves_when_the_cards_backups_are_bad(kiosk, stick):
    kiosk.ask("Any kites?")
    kiosk.round()
    stored.kept(kiosk.data)[0].path.write_bytes(b"worn")
    spoil(kiosk.data / "usher.db", "counts")
    with Folder(kiosk.data, kiosk.settings).opened() as again:
        assert again.questions() == ["Any kites?"]


def test_with_no_backup_it_starts_empty_and_says_so(stopped):
    stored.kept(stopped.data)[0].path.unlink()
    spoil(stopped.data / "usher.db", "counts")
    with stopped.opened() as kiosk:
        assert kiosk.questions() == []
        assert "has started empty" in kiosk.troubles.current["database"]


def test_a_database_from_a_newer_usher_is_not_taken_for_damaged(stopped):
    with closing(sqlite3.connect(stopped.data / "usher.db")) as db, db:
        db.execute("INSERT INTO _sqlite_migrations VALUES (99, 'usher', 'm999', '')")
    with pytest.raises(UsherError, match="newer Usher"), stopped.opened():
        pass
    assert not (stopped.data / "set-aside").exists()


def test_damage_met_while_it_runs_is_mended_on_the_next_round(stopped):
    with stopped.opened() as kiosk:
        spoil(kiosk.data / "usher.db", "unanswered")
        with pytest.raises(UsherError, match="is damaged"):
            kiosk.ask("Any owls?")
        kiosk.round()
        kiosk.ask("Any maps?")
        kiosk.round()
        assert kiosk.questions() == ["Any kites?", "Any maps?"]
        assert set(kiosk.troubles.current) == {"database"}
    with stopped.opened():
        assert kiosk.questions() == ["Any kites?", "Any maps?"]
    assert len(list(kiosk.data.glob("set-aside/*"))) == 1


def test_damage_that_nothing_has_met_is_found_before_it_is_backed_up(stopped):
    with stopped.opened() as kiosk:
        spoil(kiosk.data / "usher.db", "denials")
        kiosk.run_for(days=1)
        assert len(stored.kept(kiosk.data)) == 1
        kiosk.round()
        assert asyncio.run(kiosk.control_store.denials()) == []
        assert (len(stored.kept(kiosk.data)), set(kiosk.troubles.current)) == (2, {"database"})
