"""A data folder with its storage open, as a running appliance has it, and no models."""

import asyncio
import sqlite3
import zlib
from contextlib import closing, contextmanager, suppress
from datetime import timedelta

import numpy as np

from firmware_app.admin.backups import daily, recovery
from firmware_app.app.data_folder import open_storage
from firmware_app.contracts.control import Module
from firmware_app.contracts.identity import Enrolment, Voiceprint
from firmware_app.contracts.social import NoSocialMind
from firmware_app.contracts.storage import Visitor
from firmware_app.modules.control import rights
from firmware_app.modules.storage.calendar import Calendar
from firmware_app.modules.user_state.known_visitors import KnownVisitors
from firmware_app.runtime.troubles import TroubleList
from tests.virtual import ManualClock


class Folder:
    def __init__(self, data, settings):
        self.data, self.settings = data, settings
        self.clock, self.troubles = ManualClock(), TroubleList()

    @contextmanager
    def opened(self):
        recovery.check_at_start(self.data, self.clock, self.troubles)
        with open_storage(self.data, self.clock, self.troubles) as self.storage:
            self.storage.open_session(rights.FOR_THE_OPERATOR)
            self.people = self.storage.seen_by(Module.USER_STATE)
            self.control_store = self.storage.seen_by(Module.CONTROL)
            self.known = KnownVisitors(self.people, NoSocialMind(), self.settings.social)
            yield self

    def use_stick(self, folder):
        (self.data / "settings.toml").write_text(f'backup.folder = "{folder}"')
        backup = self.settings.backup.model_copy(update={"folder": str(folder)})
        self.settings = self.settings.model_copy(update={"backup": backup})

    def enrol(self, name, keep_days=365, code="", body="{}"):
        now, key = self.clock.local(), name.lower()
        voice = Voiceprint(np.eye(2, 16, dtype=np.float32), 3.0)
        enrolment = Enrolment(key, name, keep_days, voice, bool(code))
        asyncio.run(self.people.enrol(Visitor(key, name, "Yes.", now, now, body), enrolment, code))

    def forget(self, name):
        return asyncio.run(self.known.forget(name.lower()))

    def names(self):
        """Once those who are due have expired."""
        return sorted(each.name for each in asyncio.run(self.known.everyone()))

    def ask(self, question):
        asyncio.run(self.control_store.log_unanswered(question))

    def questions(self):
        """Once those that are due have been pruned."""
        asyncio.run(self.control_store.prune(self.settings.retention))
        return sorted(question for question, _ in asyncio.run(self.control_store.unanswered()))

    def round(self):
        Calendar(self.data, self.clock).keep(self.troubles)
        daily.back_up_if_due(self.data, self.settings, self.clock, self.troubles)

    def run_for(self, days):
        """Both clocks go on, and a round ends it."""
        self.clock.sleep(timedelta(days).total_seconds())
        self.round()


def holders(name, *folders):
    """The files with the name in them, as it is or packed, in a live row or in free space."""
    found = []
    for path in (path for folder in folders for path in folder.rglob("*")):
        if path.is_file() and path.name != "reserve":
            content = path.read_bytes()
            packed = streams_in(content) if path.suffix == ".usher" else []
            if any(name.lower().encode() in each.lower() for each in (content, *packed)):
                found.append(path)
    return found


def streams_in(content):
    at = -1
    while (at := content.find(b"\x78\x9c", at + 1)) >= 0:
        with suppress(zlib.error):
            yield zlib.decompressobj().decompress(content[at : at + 400])


def spoil(path, table):
    """Garble the first page of a table, as a worn card would."""
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        (page,) = db.execute(
            "SELECT rootpage FROM sqlite_master WHERE name = ?", [table]
        ).fetchone()
        (page_bytes,) = db.execute("PRAGMA page_size").fetchone()
    with path.open("r+b") as file:
        file.seek(page_bytes * (page - 1))
        file.write(b"\xff" * 16)


def contents(data):
    """Every row of both databases, and the operator's files."""
    held = {path.name: path.read_bytes() for path in data.glob("pictures/*")}
    held |= {path.name: text for path in data.glob("*.toml") if (text := path.read_bytes())}
    for name in ("usher.db", "visitors.db"):
        with closing(sqlite3.connect(data / name)) as db:
            tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
            for (table,) in tables:
                if table != "_sqlite_migrations":
                    held[table] = sorted(db.execute(f"SELECT * FROM {table}"), key=repr)
    return held
