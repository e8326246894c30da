import shutil
import tempfile
from pathlib import Path

from firmware_app.admin.backups import daily, stored
from firmware_app.admin.backups.making import back_up
from firmware_app.admin.backups.restoring import restore, verify
from tests.admin.backups.folder import Folder


def days(kiosk):
    return [each.day.day for each in stored.kept(kiosk.data) if not each.before_restore]


def test_it_backs_up_once_a_day_and_keeps_seven_on_each_disk(kiosk, stick):
    for _ in range(18):
        kiosk.run_for(days=0.5)
    assert days(kiosk) == [23, 22, 21, 20, 19, 18, 17]
    copies = sorted(stick.glob("*/*"), reverse=True)
    assert [each.name for each in copies] == [each.name for each in stored.kept(kiosk.data)]
    verify(copies[0])
    assert kiosk.troubles.current == {}


def test_backing_up_again_and_restoring_push_out_no_other_day(kiosk, tmp_path):
    kiosk.round()
    back_up(kiosk.data, tmp_path / "file", kiosk.clock)
    kiosk.run_for(days=1)
    for _ in range(4):
        daily.back_up_today(kiosk.data, kiosk.settings, kiosk.clock)
        restore(kiosk.data, tmp_path / "file", kiosk.clock)
        kiosk.round()
    assert (days(kiosk), len(stored.kept(kiosk.data))) == ([15, 14], 5)
    assert not stored.kept(kiosk.data)[0].before_restore
    for _ in range(7):
        kiosk.run_for(days=1)
    assert len(stored.kept(kiosk.data)) == 7


def test_an_empty_mount_point_is_reported_and_left_empty(kiosk, tmp_path):
    (point := tmp_path / "mount").mkdir()
    kiosk.use_stick(point)
    kiosk.round()
    assert "stick is missing" in kiosk.troubles.current["stick"]
    assert (list(point.iterdir()), days(kiosk)) == ([], [14])


def test_memory_is_no_stick(kiosk):
    with tempfile.TemporaryDirectory(dir="/dev/shm") as name:
        assert not stored.is_plugged_in(Path(name), kiosk.data)


def test_another_disk_is_a_stick(kiosk, monkeypatch):
    monkeypatch.setattr(stored, "NOT_DISKS", ())
    with tempfile.TemporaryDirectory(dir="/dev/shm") as name:
        assert stored.is_plugged_in(Path(name), kiosk.data)


def test_a_stick_that_comes_back_gets_the_newest(kiosk, stick, tmp_path):
    stick.rename(tmp_path / "pocket")
    kiosk.round()
    assert set(kiosk.troubles.current) == {"stick"}
    (tmp_path / "pocket").rename(stick)
    kiosk.round()
    assert (len(list(stick.glob("*/*.usher"))), kiosk.troubles.current) == (1, {})


def test_a_new_card_leaves_the_old_ones_backups_on_the_stick(kiosk, stick, tmp_path):
    kiosk.round()
    (old,) = stick.glob("*/*.usher")
    with Folder(tmp_path / "new", kiosk.settings).opened() as new:
        for _ in range(8):
            new.run_for(days=1)
    assert old.exists() and len(list(stick.glob("*/*.usher"))) == 8


def test_with_no_room_it_says_so_and_keeps_those_it_has(kiosk, monkeypatch):
    kiosk.round()
    full = shutil.disk_usage(kiosk.data)._replace(free=1000)
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda path: full)
        kiosk.run_for(days=1)
    assert ("too full" in kiosk.troubles.current["backup"], days(kiosk)) == (True, [14])
    kiosk.round()
    assert (kiosk.troubles.current, days(kiosk)) == ({}, [15, 14])
