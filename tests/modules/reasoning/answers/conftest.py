import shutil
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path

import pytest

from firmware_app.admin.knowledge import open_library
from firmware_app.contracts.control import Module
from firmware_app.modules.control import rights
from firmware_app.modules.domain.domain import Domain
from firmware_app.runtime.mcp_link import link
from tests import virtual

VENUE = Path(__file__).with_name("venue")


class Kiosk:
    """The rig, with what an operator can do to it. Its clock starts on Tuesday 14 May 2030."""

    def __init__(self, rig):
        self.rig = rig

    def library(self):
        return open_library(self.rig.folder, self.rig.clock, self.rig.text_models.retriever)

    def write(self, name, content):
        path = self.rig.folder / "files" / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def add(self, name, content, *options):
        with self.library() as library:
            library.add([self.write(name, content)], *options)

    def type_answer(self, question, answer):
        with self.library() as library:
            library.answer(question, answer)

    def unanswered(self):
        with self.library() as library:
            return dict(library.unanswered())

    def set_clock(self, moment):
        self.rig.clock.now = (datetime.fromisoformat(moment) - virtual.EPOCH).total_seconds()

    def ask(self, *lines):
        """The reply to the last line of one visit."""
        return self.rig.replies(*lines)[-1]

    @contextmanager
    def domain(self):
        rig = self.rig
        with rig.storage() as storage:
            worker = virtual.InlineWorker()
            storage.open_session(rights.FOR_A_VISIT)
            store = storage.seen_by(Module.DOMAIN)
            known = rig.settings.directions, rig.settings.links
            yield Domain(store, rig.clock, rig.text_models, worker, *known)

    def call(self, tool, answer_type, **arguments):
        """One of Domain Access's tools, over MCP."""

        async def job(domain):
            async with link("domain", domain.tools) as partner:
                return await partner.ask(tool, answer_type, dialogue_id="", **arguments)

        with self.domain() as domain:
            return virtual.run(self.rig.clock, job(domain))


@pytest.fixture
def kiosk(rig):
    """It knows nothing."""
    return Kiosk(rig)


@pytest.fixture(scope="session")
def mill_data(tmp_path_factory, text_models):
    folder = tmp_path_factory.mktemp("mill")
    with open_library(folder, virtual.ManualClock(), text_models.retriever) as library:
        library.add(sorted(VENUE.iterdir()))
    return folder


@pytest.fixture
def mill(kiosk, mill_data):
    """It knows the files in venue/."""
    shutil.copytree(mill_data, kiosk.rig.folder, dirs_exist_ok=True)
    return kiosk
