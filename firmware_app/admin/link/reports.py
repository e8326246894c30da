"""Tells the other kiosks how this one is, and hears how they are while someone is looking."""

import asyncio
import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, ValidationError

from firmware_app.admin.link import home_assistant
from firmware_app.admin.link.alerts import Alerts
from firmware_app.admin.link.connection import ROOT, Broken, Connection
from firmware_app.admin.link.kiosk import Condition, LinkedKiosk
from firmware_app.admin.link.sealing import Seal
from firmware_app.admin.link.sharing import Sharing
from firmware_app.admin.link.stored import LinkStore, Part, Version
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.escalation import Matter, Progress
from firmware_app.contracts.runtime import Clock
from firmware_app.runtime.waiting import until_set

LOOK_EVERY_S, REPORT_EVERY_S = 10.0, 120.0
SILENT_AFTER_S = 5 * REPORT_EVERY_S  # for one that died while the broker was down
WATCHED_S = 60.0
ALERTS_TOLD, MOST_KIOSKS = 20, 1000


class Report(BaseModel):
    name: str
    condition: Condition
    alerts: list[dict[str, Any]]  # the open ones, the most urgent first
    holds: dict[Part, Version]
    sharing_fault: str
    goodbye_hash: str  # only this session's will has what it is the hash of
    order: tuple[int, int] = (0, 0)  # of the session, and within it
    unix_s: float = 0.0


class Presence(BaseModel):
    online: bool
    goodbye: str = ""


def hash_of(goodbye: str) -> str:
    return hashlib.sha256(goodbye.encode()).hexdigest()


def topics_of(kiosk: str) -> list[str]:
    """Those that show a kiosk in other consoles and in Home Assistant."""
    own = [f"{ROOT}/{kiosk}/{name}" for name in ("report", "state", "online")]
    return [home_assistant.discovery_topic(kiosk), *own]


class Reporter:
    def __init__(
        self,
        kiosk: LinkedKiosk,
        store: LinkStore,
        connection: Connection,
        parts: tuple[Alerts, Sharing],
        clock: Clock,
    ) -> None:
        self._kiosk, self._store, self._connection, self._clock = kiosk, store, connection, clock
        self._alerts, self._sharing = parts
        self._seal = Seal(store.settings.key)
        self.changed = asyncio.Event()

    async def report(self, goodbye: str, order: Callable[[], tuple[int, int]]) -> None:
        """Until cancelled."""
        own, publish = self._connection.own, self._connection.publish
        last, due_at = None, 0.0
        while True:
            self.changed.clear()
            now = await self._made(goodbye)
            if now and not last:
                await self._announce(now.condition.usher)
            if now and (now != last or self._clock.monotonic() >= due_at):
                state = home_assistant.state(now.condition, now.alerts)
                if not last or state != home_assistant.state(last.condition, last.alerts):
                    await publish(f"{own}/state", json.dumps(state).encode())
                stamp = {"order": order(), "unix_s": self._clock.local().timestamp()}
                topic = f"{own}/report"
                await publish(topic, self._seal.close(topic, now.model_copy(update=stamp)))
                last, due_at = now, self._clock.monotonic() + REPORT_EVERY_S
            await until_set(self.changed, LOOK_EVERY_S)

    async def _announce(self, version: str) -> None:
        own, kiosk, name = self._connection.own, self._store.memory.kiosk, self._store.settings.name
        await self._connection.publish(f"{own}/online", b'{"online": true}')
        described = json.dumps(home_assistant.discovery(kiosk, name, own, version)).encode()
        with suppress(Broken):  # a venue with no Home Assistant may allow nothing under its topics
            await self._connection.publish(home_assistant.discovery_topic(kiosk), described)

    async def _made(self, goodbye: str) -> Report | None:
        try:
            condition, alerts = await self._kiosk.condition(), await self._kiosk.alerts()
        except UsherError:
            return None
        alerts = [each for each in alerts if each.progress is not Progress.ANSWERED]
        alerts.sort(key=lambda each: (each.matter is Matter.EMERGENCY, each.number), reverse=True)
        return Report(
            name=self._store.settings.name,
            condition=condition,
            alerts=list(map(self._alerts.described, alerts[:ALERTS_TOLD])),
            holds={part: held.version for part, held in self._store.memory.held.items()},
            sharing_fault=self._sharing.fault,
            goodbye_hash=hash_of(goodbye),
        )


class Others:
    """It listens only while a console is looking, or each of N kiosks would hear from all N."""

    def __init__(self, store: LinkStore, clock: Clock) -> None:
        self._store, self._clock, self._seal = store, clock, Seal(store.settings.key)
        self._reports: dict[str, Report] = {}
        self._gone: dict[str, str] = {}  # the hash of the goodbye that each has said
        self._watched_until = 0.0
        self._wanted, self._is_current = asyncio.Event(), asyncio.Event()

    async def listen(self, connection: Connection) -> None:
        """Until cancelled."""
        handlers = {f"{ROOT}/+/report": self._note_report, f"{ROOT}/+/online": self._note_presence}
        while await self._wanted.wait():
            try:
                for topics, handler in handlers.items():
                    await connection.subscribe(topics, handler)
                await connection.settle()
                self._is_current.set()
                while (left_s := self._watched_until - self._clock.monotonic()) > 0:  # noqa: ASYNC110
                    await asyncio.sleep(left_s)
            finally:
                self._is_current.clear()
            self._wanted.clear()
            for topics in handlers:
                connection.unsubscribe(topics)

    async def listed(self, wait_s: float) -> list[tuple[str, Report, bool]]:
        """Each one's id and last report, and whether it is there now."""
        self._watched_until = self._clock.monotonic() + WATCHED_S
        self._wanted.set()
        await until_set(self._is_current, wait_s)
        oldest = self._clock.local().timestamp() - SILENT_AFTER_S
        return [
            (kiosk, each, each.unix_s > oldest and self._gone.get(kiosk) != each.goodbye_hash)
            for kiosk, each in sorted(self._reports.items(), key=lambda pair: pair[1].name)
        ]

    def forget(self, kiosk: str) -> None:
        self._reports.pop(kiosk, None)

    def _note_report(self, topic: str, sealed: bytes) -> None:
        kiosk, report = topic.split("/")[1], self._seal.read(topic, sealed, Report)
        if report and kiosk != self._store.memory.kiosk and len(self._reports) < MOST_KIOSKS:
            known = self._reports.get(kiosk)
            self._reports[kiosk] = known if known and known.order >= report.order else report

    def _note_presence(self, topic: str, message: bytes) -> None:
        kiosk = topic.split("/")[1]
        with suppress(ValidationError):
            said = hash_of(Presence.model_validate_json(message).goodbye)
            if (report := self._reports.get(kiosk)) and said == report.goodbye_hash:
                self._gone[kiosk] = said
