"""Visitors who introduce themselves to the rig, each in a voice of their own."""

import asyncio
import sqlite3
from contextlib import closing

from tests.social.lobby import Lobby

# The rig's speakers take 0.3 s for each word.
DESCRIPTION = "I like a good thick soup with fresh bread and then a bit of lemon cake to follow it."
SENTENCE = "It took a good while to get here on the bus through all of that rain."


class Front(Lobby):
    @property
    def subject(self):
        return self.rig.modules.known_visitors.subject

    @property
    def showing(self):
        return self.rig.modules.control.station.showing

    async def says(self, who, *lines):
        """Gives the last reply. Each is heard to its end."""
        for line in lines:
            before = len(self.rig.all("said"))
            await self.rig.say(line, who=who, then_wait_s=1)
            for _ in range(40):
                if len(self.rig.all("said")) > before:
                    break
                await self.wait(1)
            await self.wait(0.5)
        return " ".join(self.rig.all("said")[before:])

    async def wait(self, seconds):
        await asyncio.sleep(seconds)

    async def enrols(self, who, *told, name=None):
        """Gives their ID and code, and leaves them there."""
        await self.says(who, "Remember me.", "Yes.", f"{name or who}.", DESCRIPTION)
        subject, code = self.subject, self.showing.code
        assert subject
        if told:
            await self.says(who, *told)
        return subject, code

    def enrolled(self, who, *told, name=None):
        """In a run of the appliance that is over."""

        async def visit():
            found = await self.enrols(who, *told, name=name)
            await self.leave()
            return found

        self.rig.subject = None
        return self.rig.play(visit)

    def hears(self, who, *lines):
        """The last reply and the subject, in a run of its own."""

        async def visit():
            return await self.says(who, *lines), self.subject

        return self.rig.play(visit)

    def rows(self, table):
        with closing(sqlite3.connect(self.rig.folder / "visitors.db")) as connection:
            return connection.execute(f"SELECT * FROM {table}").fetchall()

    def holds_nobody(self):
        return not (self.rows("visitors") or self.rows("enrolments"))

    def on_disk(self):
        return b"".join(path.read_bytes() for path in self.rig.folder.iterdir() if path.is_file())
