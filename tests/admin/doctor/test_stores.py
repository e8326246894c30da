import os
import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import pytest

from firmware_app.admin.backups import stored
from firmware_app.admin.backups.archive import DATABASES
from firmware_app.admin.backups.daily import back_up_if_due
from firmware_app.admin.backups.recovery import check_at_start
from firmware_app.admin.doctor.stores import check_backups, check_databases, check_disk
from firmware_app.modules.storage.database import Database
from firmware_app.runtime.troubles import TroubleList
from tests.virtual import ManualClock


@pytest.fixture
def data(tmp_path):
    (data := tmp_path / "data #1?").mkdir()
    for name, versions in DATABASES.items():
        Database(data / name, versions).close()
    return data


def test_the_disk(monkeypatch, data, expect):
    expect(check_disk(data / "usher.db" / "below"), "disk", "failure", "is not a folder")
    for free_mb, grade, words in ((4000, "ok", "4.0 GB"), (90, "warning", "Only 90 MB")):
        usage = SimpleNamespace(free=free_mb * 10**6)
        monkeypatch.setattr(shutil, "disk_usage", lambda _, usage=usage: usage)
        expect(check_disk(data / "new"), "disk", grade, words)
    monkeypatch.setattr(os, "access", lambda *_: False)
    expect(check_disk(data), "disk", "failure", "the folder's owner")
    expect(check_databases(data), "databases", "failure", "usher.db")
    monkeypatch.setattr(os, "statvfs", lambda _: SimpleNamespace(f_flag=os.ST_RDONLY))
    expect(check_disk(data), "disk", "failure", "read-only")


@pytest.mark.parametrize("at", [0, 4096])
def test_a_damaged_database_is_left_for_usher_to_mend(data, expect, at):
    with (data / "usher.db").open("r+b") as file:
        file.seek(at)
        file.write(b"\xff" * 8192)
    expect(check_databases(data), "databases", "warning", "usher.db is damaged")
    assert {file.name for file in data.iterdir()} == set(DATABASES)


def test_a_newer_database_is_found_even_in_its_log(data, expect):
    expect(check_databases(data), "databases", "ok", "visitors.db is whole")
    with closing(sqlite3.connect(data / "visitors.db", isolation_level=None)) as newer:
        newer.execute("INSERT INTO _sqlite_migrations (name) VALUES ('v999_faces')")
        expect(check_databases(data), "databases", "failure", "newer Usher")


def test_a_database_that_was_set_aside(data, expect):
    (data / "visitors.db").write_bytes(b"\xff" * 8192)
    check_at_start(data, ManualClock(), TroubleList())
    expect(check_databases(data), "databases", "warning", "set aside")


def test_backups_that_are_missing_old_or_damaged(data, settings, expect):
    clock = ManualClock()

    def newest():
        return [next(check_backups(data, settings.backup, clock))]

    expect(newest(), "backups", "note", "none yet")
    back_up_if_due(data, settings, clock, TroubleList())
    expect(newest(), "backups", "ok", "is whole")
    clock.skip_days(3)
    expect(newest(), "backups", "warning", "from 2030-05-14")
    with closing(sqlite3.connect(stored.kept(data)[0].path)) as backup, backup:
        backup.execute("UPDATE parts SET packed = zeroblob(50) WHERE name = 'usher.db'")
    expect(newest(), "backups", "warning", "is damaged")


def test_the_stick(monkeypatch, tmp_path, data, chosen, expect):
    (folder := tmp_path / "stick").mkdir()
    settings, clock = chosen(backup={"folder": str(folder)}), ManualClock()
    back_up_if_due(data, settings, clock, TroubleList())
    expect(check_backups(data, settings.backup, clock), "backups", "warning", "no USB stick")
    monkeypatch.setattr(stored, "is_plugged_in", lambda *_: True)
    expect(check_backups(data, settings.backup, clock), "backups", "warning", "lacks the newest")
    back_up_if_due(data, settings, clock, TroubleList())
    expect(check_backups(data, settings.backup, clock), "backups", "ok", "up to date")
