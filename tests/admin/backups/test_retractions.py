"""What a visitor takes back, and an alert's words, stay in no copy. A restore clears no alert."""

import asyncio
import json
from dataclasses import replace

from firmware_app.admin.backups.making import back_up
from firmware_app.admin.backups.restoring import restore, verify
from firmware_app.contracts.conduct import Concern
from firmware_app.contracts.escalation import Escalation, Matter, Progress
from tests.admin.backups.folder import holders


def body(*texts):
    return json.dumps({"memories": [{"text": text} for text in texts], "visits": 2})


def test_a_forgotten_statement_leaves_every_backup_and_does_not_come_back(kiosk, stick, tmp_path):
    kiosk.enrol("Zelphine", body=body("I keep quokkas", "I play the oboe"))
    for _ in range(2):
        kiosk.run_for(days=1)
    back_up(kiosk.data, own := tmp_path / "own.copy", kiosk.clock)
    assert len(holders("quokkas", kiosk.data, stick)) >= 5
    held = asyncio.run(kiosk.people.visitor("zelphine"))
    asyncio.run(kiosk.people.keep_visitor(replace(held, body=body("I play the oboe"))))
    assert holders("quokkas", kiosk.data) == []
    kiosk.round()
    assert holders("quokkas", stick) == []
    for file in (own, *stick.glob("*/*")):
        verify(file)
        restore(kiosk.data, file, kiosk.clock)
        assert json.loads(asyncio.run(kiosk.people.visitor("zelphine")).body) == json.loads(
            body("I play the oboe")
        )


def test_a_restore_neither_clears_an_alert_nor_reopens_one(kiosk, tmp_path):
    def alert(number, heard):
        now = kiosk.clock.local()
        return Escalation(number, Matter.EMERGENCY, now, kind=Concern.FIRE, heard=heard)

    asyncio.run(kiosk.control_store.file(old := alert(1, "Smoke by the zebras")))
    back_up(kiosk.data, file := tmp_path / "before.usher", kiosk.clock)
    dealt_with = replace(old, progress=Progress.ANSWERED, heard=None)
    for each in (dealt_with, new := alert(2, "Flames in the shop")):
        asyncio.run(kiosk.control_store.file(each))
    restore(kiosk.data, file, kiosk.clock)
    assert asyncio.run(kiosk.control_store.escalations()) == [dealt_with, new]
    assert holders("zebras", tmp_path) == []
