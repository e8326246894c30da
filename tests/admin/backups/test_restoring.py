import asyncio
import itertools
import json
import sqlite3
import tarfile
import threading
import zipfile
from contextlib import closing
from pathlib import Path

import pytest
from sqlite_utils import Migrations

from firmware_app import cli
from firmware_app.admin.backups import archive, stored
from firmware_app.admin.backups.making import back_up
from firmware_app.admin.backups.restoring import put_back, restore, settings_in
from firmware_app.admin.console import package
from firmware_app.admin.requests import serving
from firmware_app.app.data_folder import lock_of
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.storage import Search
from firmware_app.modules.storage import visitors
from firmware_app.settings.loading import load_settings
from tests.admin.backups.folder import Folder, contents, spoil

RELEASED = Path(__file__).with_name("written-by-0.1.0.tar.gz")


@pytest.fixture
def file(kiosk, tmp_path):
    """Of a kiosk that has changed in every way since."""
    kiosk.enrol("Zelphine", code="12345678")
    kiosk.ask("Any kites?")
    (kiosk.data / "pictures").mkdir()
    (kiosk.data / "pictures/map.png").write_bytes(b"\x89PNG map")
    (kiosk.data / "settings.toml").write_text('persona.name = "Before"')
    kiosk.before = contents(kiosk.data)
    back_up(kiosk.data, file := tmp_path / "my backup #1?.usher", kiosk.clock)
    kiosk.enrol("Bo")
    kiosk.ask("Any hats?")
    (kiosk.data / "pictures/map.png").unlink()
    (kiosk.data / "settings.toml").write_text('persona.name = "After"')
    kiosk.after = contents(kiosk.data)
    return file


def test_everything_comes_back_and_open_storage_follows(kiosk, file):
    restore(kiosk.data, file, kiosk.clock)
    assert contents(kiosk.data) == kiosk.before
    assert (kiosk.names(), kiosk.questions()) == (["Zelphine"], ["Any kites?"])
    assert asyncio.run(kiosk.people.enrolment_with("12345678")).name == "Zelphine"
    kiosk.ask("Any owls?")
    assert len(contents(kiosk.data)["unanswered"]) == 2


def test_a_restore_can_be_undone(kiosk, file):
    notes = restore(kiosk.data, file, kiosk.clock)
    (undo,) = stored.kept(kiosk.data)
    assert str(undo.path) in notes[-1]
    restore(kiosk.data, undo.path, kiosk.clock)
    assert contents(kiosk.data) == kiosk.after | {"map.png": b"\x89PNG map"}


def test_two_backups_before_a_change_on_one_day_are_told_apart(kiosk, file):
    for _ in range(2):
        restore(kiosk.data, file, kiosk.clock)
        kiosk.clock.now += 20
    (kiosk.data / "backups/000000-2030-01-02-before-restore.usher").touch()  # with no time
    second, first, older = stored.kept(kiosk.data)
    assert second.day == first.day
    assert second.time_of_day > first.time_of_day
    assert (str(older.day), older.time_of_day, older.before_restore) == ("2030-01-02", None, True)


def test_an_export_and_a_backup_each_point_to_their_own_way_in(kiosk, file, tmp_path):
    with zipfile.ZipFile(export := tmp_path / "next.venue", "w") as zipped:
        zipped.writestr(package.CONTENTS, "{}")
    with pytest.raises(UsherError, match=r"is an export.*Import"):
        restore(kiosk.data, export, kiosk.clock)
    with pytest.raises(UsherError, match=r"is a backup.*Restore from a file"):
        package.examine(kiosk.data, file)
    assert contents(kiosk.data) == kiosk.after


def test_the_commands_move_a_kiosk_without_its_secrets(kiosk, tmp_path, monkeypatch, capsys):
    kiosk.enrol("Zelphine")
    (kiosk.data / "head.toml").write_text("# a rig")
    (kiosk.data / "token").write_text("secret")
    for data, command in ((kiosk.data, "backup"), (new := tmp_path / "new", "restore")):
        monkeypatch.setenv("USHER_DATA", str(data))
        assert not cli.main([command, str(tmp_path / "kiosk.usher")])
    assert "Restored the backup" in capsys.readouterr().out
    assert contents(new) == contents(kiosk.data)
    assert not (new / "token").exists()
    assert (tmp_path / "kiosk.usher").stat().st_mode & 0o077 == 0


def test_a_backup_made_amid_writes_is_of_one_moment(kiosk, tmp_path):
    stop = threading.Event()

    async def count():
        while not stop.is_set():
            await kiosk.control_store.count({f"name {number}" * 30: 1 for number in range(50)})

    (writer := threading.Thread(target=asyncio.run, args=[count()])).start()
    try:
        while not contents(kiosk.data)["counts"]:
            pass
        back_up(kiosk.data, tmp_path / "file", kiosk.clock)
    finally:
        stop.set()
        writer.join()
    restore(tmp_path / "new", tmp_path / "file", kiosk.clock)
    values = [row[2] for row in contents(tmp_path / "new")["counts"]]
    assert values == [values[0]] * 50


def test_a_running_appliance_is_asked_and_given_a_copy(kiosk, file):
    asked = []

    async def answer(line):
        asked.append(json.loads(line))
        return json.dumps({"result": put_back(kiosk.data, Path(asked[0][1]), kiosk.clock)}).encode()

    async def run():
        async with serving(kiosk.data / "usher.sock", answer):
            return await asyncio.to_thread(restore, kiosk.data, file, kiosk.clock)

    with lock_of(kiosk.data):
        assert "Restored" in asyncio.run(run())[0]
    ((word, copy),) = asked
    assert (word, Path(copy).parent, Path(copy).exists()) == ("restore", kiosk.data, False)
    assert contents(kiosk.data) == kiosk.before


def test_a_restore_cut_short_at_any_step_leaves_all_of_one_state(kiosk, file, monkeypatch):
    class Killed(BaseException):
        pass

    def dying(move):
        def step(old, new):
            if next(steps) == last:
                raise Killed
            return move(old, new)

        return step

    outcomes = []
    for last in itertools.count():
        steps = itertools.count()
        with monkeypatch.context() as patch:
            patch.setattr(Path, "replace", dying(Path.replace))
            patch.setattr(Path, "rename", dying(Path.rename))
            try:
                put_back(kiosk.data, file, kiosk.clock)
                break
            except Killed:
                pass
        with Folder(kiosk.data, kiosk.settings).opened():
            outcomes.append(contents(kiosk.data))
        assert outcomes[-1] in (kiosk.before, kiosk.after)
        if outcomes[-1] == kiosk.before:  # so that the next half-made swap would show
            (kiosk.data / "settings.toml").write_text("# changed")
            kiosk.ask(f"Any of number {last}?")
            kiosk.enrol(f"Visitor{last}")
            kiosk.after = contents(kiosk.data)
    assert outcomes[0] != kiosk.before and outcomes.count(kiosk.before) >= 4


def test_settings_that_cannot_be_used_do_not_cost_the_rest(kiosk, tmp_path):
    kiosk.enrol("Bo")
    (kiosk.data / "settings.toml").write_text("persona.nmae = 3")
    back_up(kiosk.data, tmp_path / "file", kiosk.clock)
    assert settings_in(tmp_path / "file") == "persona.nmae = 3"
    notes = restore(new := tmp_path / "new", tmp_path / "file", kiosk.clock)
    assert "present settings stay" in notes[1] and "persona.nmae" in notes[1]
    assert load_settings(new).persona.name == "Usher" and contents(new)["visitors"]


def test_a_damaged_kiosk_can_be_restored(kiosk, file):
    spoil(kiosk.data / "usher.db", "unanswered")
    assert "could not be read" in restore(kiosk.data, file, kiosk.clock)[-1]
    assert contents(kiosk.data) == kiosk.before
    assert list(kiosk.data.glob("set-aside/*/usher.db"))


def test_a_later_usher_migrates_a_backup(kiosk, file, tmp_path, monkeypatch):
    def z999_later(db):
        db.execute("CREATE TABLE later AS SELECT count(*) AS tables FROM sqlite_master")

    for versions in archive.DATABASES.values():
        later = Migrations._Migration("z999_later", z999_later)
        monkeypatch.setattr(versions, "_migrations", [*versions._migrations, later])
    restore(new := tmp_path / "new", file, kiosk.clock)
    held = contents(new)
    assert held.pop("later") and held == kiosk.before


def test_every_table_of_visitors_is_backed_up(kiosk):
    with closing(sqlite3.connect(kiosk.data / "visitors.db")) as db:
        tables = {row[0] for row in db.execute("SELECT name FROM sqlite_master WHERE type='table'")}
    assert tables == {*visitors.PERSONAL_TABLES, *visitors.SHARED_TABLES, "_sqlite_migrations"}


def test_data_written_by_the_first_release_opens_whole(tmp_path, settings):
    with tarfile.open(RELEASED) as released:
        released.extractall(data := tmp_path / "data", filter="data")
    before = contents(data)
    with Folder(data, settings).opened() as kiosk:
        after = contents(data)
        before["escalations"] = [(*row, None, None) for row in before["escalations"]]
        assert {name: after[name] for name in before} == before
        assert (kiosk.troubles.current, load_settings(data).persona.name) == ({}, "Juniper")
        assert kiosk.names() == ["Sam", "Zelphine"]
        assert asyncio.run(kiosk.people.enrolment_with("12345678")).voiceprint.speech_s == 3
        assert asyncio.run(
            kiosk.control_store.read_knowledge(lambda tables: tables.search(["sledge"], 1))
        )
        assert asyncio.run(kiosk.control_store.turns(Search(said="north stairs")))
        assert asyncio.run(kiosk.control_store.standing()).mode == "paused"
        back_up(data, tmp_path / "file", kiosk.clock)
    restore(tmp_path / "new", tmp_path / "file", kiosk.clock)
    assert contents(tmp_path / "new") == after


def test_a_backup_replaces_only_a_backup(kiosk, file, tmp_path):
    back_up(kiosk.data, file, kiosk.clock)
    (letter := tmp_path / "letter.txt").write_text("Dear all")
    for wrong in (letter, kiosk.data / "usher.db", tmp_path):
        with pytest.raises(UsherError, match="is not a backup"):
            back_up(kiosk.data, wrong, kiosk.clock)
    with pytest.raises(UsherError, match="no folder"):
        back_up(kiosk.data, tmp_path / "nowhere/file", kiosk.clock)
    assert (letter.read_text(), contents(kiosk.data)) == ("Dear all", kiosk.after)
