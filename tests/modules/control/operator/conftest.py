import asyncio
import shutil

import pytest

from firmware_app.admin.knowledge import open_library
from firmware_app.contracts.control_settings import Output
from firmware_app.contracts.requests import GiveCommand, ReadStatus, ReadTrace
from firmware_app.modules.formation.touch.panel import Panel
from tests import virtual

GUIDE = """# Harbour Baths

The baths are open from 9 am to 6 pm every day.
The sauna is on the first floor, beside the showers.
The boiler room is in the basement, past the laundry.
Towels can be hired at the desk for £2.
To talk about membership, ring Dana on extension 12.

## House rules

- Visitors must not enter the boiler room.
- Do not use the sauna in outdoor shoes.
- The river gate must be kept locked.
"""
EVENTS = """Event,Date,Start,Where
Roof tour,2030-05-14,11:00,Foyer
Roof tour,2030-05-14,14:00,Foyer
Water polo,2030-05-15,18:00,Main pool
"""
LINES = {
    "door": Output(gpio=17, asked_by=["Open the door"], said="The door is unlocked."),
    "gate": Output(gpio=18, asked_by=["open the gate"], place="river gate"),
    "locker": Output(gpio=19, asked_by=["open my locker"], who="identified"),
    "lamp": Output(gpio=20, asked_by=["turn on the lamp"], hours="18:00-23:00"),
    "bell": Output(gpio=21),
}


class Operator:
    """Speaks to the rig as `usher control` and `usher trace` do."""

    def __init__(self, rig):
        self.rig = rig

    async def __call__(self, command, then_wait_s=0, **fields):
        receipt = await self.rig.request(GiveCommand({"command": command, **fields}))
        await asyncio.sleep(then_wait_s)
        return receipt

    async def does(self, command, then_wait_s=0, **fields):
        receipt = await self(command, then_wait_s, **fields)
        assert receipt["accepted"], receipt
        return receipt["reason"]

    async def status(self):
        return await self.rig.request(ReadStatus())

    async def trace(self, **search):
        return await self.rig.request(ReadTrace(search))

    async def waiting(self):
        await asyncio.sleep(2)
        (pending,) = (await self.status())["approvals"]
        return pending


@pytest.fixture(scope="package")
def baths(tmp_path_factory, text_models):
    data = tmp_path_factory.mktemp("baths")
    files = tmp_path_factory.mktemp("files")
    (files / "guide.md").write_text(GUIDE)
    (files / "events.csv").write_text(EVENTS)
    (files / "places.csv").write_text("Place,Where\nMain pool,Ground floor\nDiving pool,Annexe\n")
    with open_library(data, virtual.ManualClock(), text_models.retriever) as library:
        library.add(sorted(files.iterdir()))
    return data


@pytest.fixture
def operator(rig, baths):
    shutil.copytree(baths, rig.folder, dirs_exist_ok=True)
    directions = {"sauna": 60.0, "boiler room": -90.0}
    rig.settings = rig.settings.model_copy(update={"lines": LINES, "directions": directions})
    rig.panel = Panel(rig.settings.touch, rig.folder, virtual.InlineWorker())
    return Operator(rig)
