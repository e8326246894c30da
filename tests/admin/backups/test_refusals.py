"""Files that must be refused, with nothing changed."""

import hashlib
import json
import random
import sqlite3
import zlib
from contextlib import closing

import pytest

from firmware_app.admin.backups import archive
from firmware_app.admin.backups.making import back_up
from firmware_app.admin.backups.restoring import put_back, restore
from firmware_app.contracts.errors import UsherError
from tests.admin.backups.folder import contents


@pytest.fixture
def file(kiosk, tmp_path):
    kiosk.enrol("Zelphine")
    back_up(kiosk.data, file := tmp_path / "backup", kiosk.clock)
    return file


def change(file, sql, *values):
    with closing(sqlite3.connect(file)) as db, db:
        return db.execute(sql, values).fetchall()


def part(file, name):
    return zlib.decompress(change(file, "SELECT packed FROM parts WHERE name = ?", name)[0][0])


def put_part(file, name, content):
    change(file, "REPLACE INTO parts VALUES (?, 0, ?)", name, zlib.compress(content))


def declare(file, **values):
    put_part(file, "manifest.json", json.dumps(manifest(file) | values).encode())


def manifest(file):
    return json.loads(part(file, "manifest.json"))


def put_file(file, name, content, size=None):
    put_part(file, name, content)
    member = {"size_bytes": size or len(content), "sha256": hashlib.sha256(content).hexdigest()}
    declare(file, files=manifest(file)["files"] | {name: member})


def change_main(file, sql):
    with closing(sqlite3.connect(":memory:")) as db:
        db.deserialize(part(file, "usher.db"))
        db.executescript(sql)
        put_file(file, "usher.db", db.serialize())


BAD = {
    "a newer format": (lambda f: change(f, "PRAGMA user_version = 2"), "newer Usher"),
    "a newer release": (lambda f: declare(f, usher="99.0.0"), "newer Usher"),
    "newer visitors": (lambda f: declare(f, versions={"visitors.db": ["v999"]}), "newer Usher"),
    "a newer database": (
        lambda f: change_main(f, "INSERT INTO _sqlite_migrations VALUES (99, 'usher', 'm999', '')"),
        "newer Usher",
    ),
    "missing": (lambda f: f.unlink(), "no file"),
    "empty": (lambda f: f.write_bytes(b""), "not a backup"),
    "a letter": (lambda f: f.write_text("Dear all" * 99), "not a backup"),
    "cut short": (lambda f: f.write_bytes(f.read_bytes()[:-5000]), "damaged"),
    "a visitor lost": (lambda f: change(f, "DELETE FROM people"), "visitors are missing"),
    "a file changed": (lambda f: put_part(f, "usher.db", b"other"), "usher.db has changed"),
    "no database in it": (lambda f: put_file(f, "usher.db", b"other" * 999), "damaged"),
    "a table lost": (lambda f: change_main(f, "DROP TABLE counts"), "not whole"),
    "a view": (lambda f: change_main(f, "CREATE VIEW v AS SELECT 1"), "wrong tables"),
    "a stated bomb": (lambda f: put_file(f, "a.toml", b"0", size=10**12), "over the limit"),
    "a hidden bomb": (lambda f: put_file(f, "a.toml", bytes(9**7), size=10), "wrong size"),
    "a path above": (lambda f: put_file(f, "../out.toml", b"0"), "no file of Usher's"),
    "a path within": (lambda f: put_file(f, "pictures/../../out", b"0"), "no file of Usher's"),
    "a whole path": (lambda f: put_file(f, f"{f.parent}/out.toml", b"0"), "no file of Usher's"),
    "the token": (lambda f: put_file(f, "token", b"0"), "no file of Usher's"),
}


@pytest.mark.parametrize("fault", BAD)
def test_a_bad_file_is_refused_in_one_line(kiosk, file, tmp_path, fault):
    spoil, message = BAD[fault]
    spoil(file)
    kiosk.ask("Any kites?")
    before, paths = contents(kiosk.data), set(tmp_path.rglob("*"))
    for attempt in (restore, put_back):
        with pytest.raises(UsherError, match=message) as refusal:
            attempt(kiosk.data, file, kiosk.clock)
        assert "\n" not in str(refusal.value)
    assert contents(kiosk.data) == before
    assert {path.suffix for path in set(tmp_path.rglob("*")) - paths} <= {".lock"}


def test_no_flipped_bit_changes_what_is_read(file):
    def read():
        with archive.opened(file) as backup:
            files = {name: b"".join(backup.read(name)) for name in backup.manifest.files}
            return backup.manifest, files, list(backup.people())

    whole, expected, rng, refused = file.read_bytes(), read(), random.Random(0), 0
    for at in rng.sample([at for at, byte in enumerate(whole) if byte], 300):
        file.write_bytes(whole[:at] + bytes([whole[at] ^ 1 << rng.randrange(8)]) + whole[at + 1 :])
        try:
            assert read() == expected
        except UsherError:
            refused += 1
    assert refused > 200
