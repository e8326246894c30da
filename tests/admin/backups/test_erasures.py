import asyncio
import random
import sqlite3
from contextlib import closing

import pytest

from firmware_app.admin.backups import making, stored
from firmware_app.admin.backups.making import back_up
from firmware_app.admin.backups.restoring import restore, verify
from firmware_app.contracts.storage import Visitor
from firmware_app.modules.storage import copies, erasures, visitors
from firmware_app.modules.storage.database import Database
from tests.admin.backups.folder import Folder, holders, spoil


@pytest.fixture(autouse=True)
def two_people(kiosk):
    kiosk.enrol("Zelphine", keep_days=30)
    kiosk.enrol("Bartholomew")


def crowd(kiosk, count):
    rng, now = random.Random(0), kiosk.clock.local()
    by = dict.fromkeys(("author", "written_at", "category", "scope"), "")

    def fill(db):
        for number in range(count):
            body = rng.randbytes(rng.choice([20, 300, 900, 6000])).hex()
            visitors.put(db, Visitor(f"v{number}", "Sam", "Yes.", now, now, body), by)

    kiosk.storage.people.transact(fill, write=True)


@pytest.mark.parametrize("how", ["asked", "expiry"])
def test_an_erasure_reaches_every_backup_and_the_stick(kiosk, stick, how):
    for _ in range(3):
        kiosk.run_for(days=1)
    assert (
        len([each for each in holders("Zelphine", kiosk.data, stick) if "-2030" in each.name]) == 6
    )
    kiosk.forget("Zelphine") if how == "asked" else kiosk.clock.sleep(28 * 86_400)
    assert (kiosk.names(), holders("Zelphine", kiosk.data)) == (["Bartholomew"], [])
    kiosk.round()
    assert holders("Zelphine", stick) == []
    for each in stick.glob("*/*"):
        assert each in holders("Bartholomew", stick)
        verify(each)


def test_a_stick_that_was_out_is_cleaned_when_it_is_back(kiosk, stick, tmp_path):
    kiosk.round()
    stick.rename(tmp_path / "pocket")
    kiosk.forget("Zelphine")
    kiosk.run_for(days=3)
    (tmp_path / "pocket").rename(stick)
    assert holders("Zelphine", stick)
    kiosk.round()
    assert holders("Zelphine", stick) == []


def test_no_piece_of_a_record_stays_in_a_big_backup(kiosk):
    crowd(kiosk, 300)
    kiosk.round()
    (file,) = (each.path for each in stored.kept(kiosk.data))
    with closing(sqlite3.connect(file)) as db:
        rows = db.execute("SELECT tag, record FROM people JOIN tags USING (number)").fetchall()
    copies.erase_from_backup(file, {tag for tag, _ in rows})
    left = file.read_bytes()
    assert not any(record[-12:] in left or record[-40:-28] in left for _, record in rows)


def test_erasures_are_applied_to_the_operators_own_file_even_after_damage(kiosk, tmp_path):
    back_up(kiosk.data, tmp_path / "own", kiosk.clock)
    kiosk.forget("Zelphine")
    spoil(kiosk.data / "visitors.db", "visitors")
    assert "erased since: 1" in restore(kiosk.data, tmp_path / "own", kiosk.clock)[1]
    assert (kiosk.names(), holders("Zelphine", kiosk.data)) == (["Bartholomew"], [])


def test_the_list_travels_to_a_new_card(kiosk, tmp_path):
    back_up(kiosk.data, tmp_path / "older", kiosk.clock)
    kiosk.forget("Zelphine")
    back_up(kiosk.data, tmp_path / "newer", kiosk.clock)
    with Folder(tmp_path / "new", kiosk.settings).opened() as new:
        for name in ("older", "newer", "older"):
            restore(new.data, tmp_path / name, new.clock)
        assert (new.names(), holders("Zelphine", new.data)) == (["Bartholomew"], [])


def test_someone_who_consents_again_is_kept(kiosk, tmp_path):
    kiosk.forget("Zelphine")
    kiosk.enrol("Zelphine")
    back_up(kiosk.data, tmp_path / "own", kiosk.clock)
    restore(kiosk.data, tmp_path / "own", kiosk.clock)
    assert kiosk.names() == ["Bartholomew", "Zelphine"]


def test_the_list_is_bounded_and_a_file_older_than_it_revives_nobody(kiosk, tmp_path, monkeypatch):
    monkeypatch.setattr(erasures, "KEPT_AT_LEAST", 3)
    monkeypatch.setattr(erasures, "KEPT_AT_MOST", 4)
    back_up(kiosk.data, tmp_path / "own", kiosk.clock)
    for _ in range(9):
        kiosk.forget("Zelphine")
        kiosk.enrol("Zelphine")
        assert (kiosk.data / "erased").stat().st_size <= 4 * erasures.TAG_BYTES
    assert len(set(erasures.listed(kiosk.data))) >= 3  # the same person, and nothing in common
    restore(kiosk.data, tmp_path / "own", kiosk.clock)
    assert kiosk.names() == ["Bartholomew"]


def test_a_torn_end_of_the_list_does_not_garble_the_next_tag(tmp_path):
    (tmp_path / "erased").write_bytes(b"complete" + b"tor")
    erasures.add(tmp_path, [b"the next"])
    assert erasures.listed(tmp_path) == [b"complete", b"the next"]


def test_an_erasure_cut_short_is_finished_at_the_next_start(kiosk):
    kiosk.round()
    tags = kiosk.storage.people.transact(lambda db: visitors.tags(db, ["zelphine"]), False)
    erasures.add(kiosk.data, tags.values())
    with Folder(kiosk.data, kiosk.settings).opened():
        assert holders("Zelphine", kiosk.data) == []


def test_an_erasure_in_the_middle_of_a_backup_reaches_it(kiosk, monkeypatch):
    def put_people(*both, put=making._put_people):
        kiosk.forget("Zelphine")
        return put(*both)

    monkeypatch.setattr(making, "_put_people", put_people)
    kiosk.round()
    assert stored.kept(kiosk.data) and holders("Zelphine", kiosk.data) == []


def test_a_backup_too_damaged_to_clean_is_deleted(kiosk):
    kiosk.round()
    spoil(stored.kept(kiosk.data)[0].path, "tags")
    kiosk.forget("Zelphine")
    assert (stored.kept(kiosk.data), holders("Zelphine", kiosk.data)) == ([], [])


@pytest.mark.parametrize(("table", "others_stay"), [("enrolments", True), ("tags", False)])
def test_an_erasure_reaches_a_database_that_was_set_aside(kiosk, table, others_stay):
    kiosk.round()
    spoil(kiosk.data / "visitors.db", table)
    with Folder(kiosk.data, kiosk.settings).opened():
        assert holders("Zelphine", aside := kiosk.data / "set-aside")
    kiosk.forget("Zelphine")
    assert holders("Zelphine", kiosk.data) == []
    assert bool(holders("Bartholomew", aside)) == others_stay
    kiosk.forget("Bartholomew")
    assert holders("Bartholomew", kiosk.data) == []


def test_in_a_big_file_those_who_expire_share_one_rewrite(kiosk, monkeypatch):
    crowd(kiosk, 150)
    scrubs = []
    monkeypatch.setattr(Database, "scrub", lambda db, do=Database.scrub: scrubs.append(do(db)))
    for hour in range(1, 5):
        kiosk.enrol(f"Brief{hour}", keep_days=hour / 24)
    for hour in range(1, 5):
        kiosk.clock.sleep(3601)
        assert f"Brief{hour}" not in kiosk.names()
        assert not asyncio.run(kiosk.people.enrolment(f"brief{hour}"))
    assert len(scrubs) == 0
    kiosk.clock.sleep(2 * 86_400)
    kiosk.names()
    assert (len(scrubs), holders("Brief", kiosk.data)) == (1, [])
    kiosk.forget("Zelphine")
    assert len(scrubs) == 2
