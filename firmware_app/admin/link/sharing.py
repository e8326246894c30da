"""Publishes this kiosk's notices, knowledge and persona to the others, and takes in theirs.

All of it is sealed, and retained for a kiosk that is off. Each message has a version, and only a
later one is acted on, so one that is sent again changes nothing.
"""

import asyncio
import hashlib
import logging
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Annotated, get_args

from pydantic import BaseModel, Field

from firmware_app.admin.link.connection import ROOT, Connection
from firmware_app.admin.link.kiosk import LinkedKiosk
from firmware_app.admin.link.sealing import Seal
from firmware_app.admin.link.stored import Held, LinkStore, Part, SharedNotice, Version
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.runtime import Clock
from firmware_app.runtime.waiting import until_set

log = logging.getLogger(__name__)

PARTS: tuple[Part, ...] = get_args(Part)
PIECE_BYTES, MAX_PIECES = 250_000, 200  # the broker holds them all in its memory
MAX_NOTICES = 200
AGAIN_S, FAILED_AGAIN_S = 5.0, 600.0


class Notices(BaseModel):
    """Those that one kiosk has posted or removed."""

    each: Annotated[list[SharedNotice], Field(max_length=MAX_NOTICES)]


class Heading(BaseModel):
    version: Version
    sha256: str
    pieces: Annotated[int, Field(ge=1, le=MAX_PIECES)]


class Publisher:
    """It notes what is to be published, so that this works with the broker away too."""

    def __init__(self, kiosk: LinkedKiosk, store: LinkStore, clock: Clock) -> None:
        self._kiosk, self._store, self._clock = kiosk, store, clock
        self.one_at_a_time = asyncio.Lock()

    def file_of(self, part: Part) -> Path:
        return self._store.folder / f"published-{part}.venue"

    def note_notices(self, notices: Iterable[SharedNotice]) -> None:
        memory, now = self._store.memory, self._clock.local()
        for notice in notices:
            version = self._store.next_version(now.timestamp())
            memory.notices[notice.key] = notice.model_copy(update={"version": version})
        memory.notices = {k: n for k, n in memory.notices.items() if n.last_day >= now.date()}
        self._store.save()

    async def pack(self, part: Part, scratch: Path) -> None:
        async with self.one_at_a_time:
            contents = await self._kiosk.pack(part, file := scratch / f"{part}.venue")
            if part == "knowledge" and not contents.documents:
                raise UsherError("This kiosk has no documents or answers to publish.")
            if file.stat().st_size > PIECE_BYTES * MAX_PIECES:
                most = f"{PIECE_BYTES * MAX_PIECES // 10**6} MB"
                raise UsherError(f"Only {most} can be published. Use Export and Import for more.")
            file.replace(self.file_of(part))
            version = self._store.next_version(self._clock.local().timestamp())
            self._store.memory.held[part] = Held(version=version, contents=contents)
            self._store.save()


class Sharing:
    def __init__(
        self,
        kiosk: LinkedKiosk,
        store: LinkStore,
        connection: Connection,
        publisher: Publisher,
        clock: Clock,
        on_change: Callable[[], None],
    ) -> None:
        self._kiosk, self._store, self._connection = kiosk, store, connection
        self._publisher, self._clock, self._on_change = publisher, clock, on_change
        self._seal, self._id = Seal(store.settings.key), store.memory.kiosk
        self._sent: dict[Part, Heading] = {}  # our own, as the broker has them
        self._offered: dict[Part, Heading] = {}  # the newest of the others'
        self._arrived: dict[str, SharedNotice] = {}
        self._failed: dict[Part, tuple[Version, float]] = {}  # and when to try it again
        self._notices_due, self._files_due = asyncio.Event(), asyncio.Event()
        self.fault = ""

    def wake(self) -> None:
        self._notices_due.set()
        self._files_due.set()

    def is_behind(self, part: Part) -> bool:
        offered = self._offered.get(part)
        return bool(offered and offered.version > self._held(part).version)

    async def run(self) -> None:
        """Until cancelled. A notice does not wait for a large publication."""
        await self._connection.subscribe(f"{ROOT}/+/shared/+", self._note)
        await self._connection.settle()
        async with asyncio.TaskGroup() as group:
            group.create_task(self._exchange_notices())
            group.create_task(self._exchange_files())

    async def withdraw(self) -> None:
        await self._connection.publish(self._topic("notices"), b"")
        for part in list(self._sent):
            await self._clear(part)

    def _note(self, topic: str, sealed: bytes) -> None:
        _, sender, _, name = topic.split("/")
        if name == "notices" and (notices := self._seal.read(topic, sealed, Notices)):
            for each in notices.each:
                self._store.has_seen(each.version)
                known = self._arrived.get(each.key) or self._store.memory.notices.get(each.key)
                if self._store.settings.follows and not (known and known.version >= each.version):
                    self._arrived[each.key] = each
        elif name in PARTS and (heading := self._seal.read(topic, sealed, Heading)):
            self._store.has_seen(heading.version)
            known_by = self._sent if sender == self._id else self._offered
            part = PARTS[PARTS.index(name)]
            if part not in known_by or known_by[part].version < heading.version:
                known_by[part] = heading
        else:
            return
        self.wake()

    async def _exchange_notices(self) -> None:
        memory, sent = self._store.memory, Notices(each=[])
        while True:
            self._notices_due.clear()
            for notice in list(self._arrived.values()):
                with suppress(UsherError):  # it stays, to be tried again
                    await self._take_notice(notice)
            own = [each for each in memory.notices.values() if each.version[1] == self._id]
            newest = sorted(own, key=lambda each: each.version)[-MAX_NOTICES:]
            if (now := Notices(each=newest)) != sent:
                topic = self._topic("notices")
                await self._connection.publish(topic, self._seal.close(topic, sent := now))
            await until_set(self._notices_due, AGAIN_S if self._arrived else None)

    async def _take_notice(self, notice: SharedNotice) -> None:
        memory, today = self._store.memory, self._clock.local().date()
        known = memory.notices.get(notice.key)
        if notice.last_day >= today and not (known and known.version >= notice.version):
            await self._kiosk.set_notice(notice)
            current = {key: each for key, each in memory.notices.items() if each.last_day >= today}
            memory.notices = current | {notice.key: notice}
            self._store.save()
        if self._arrived.get(notice.key) is notice:
            del self._arrived[notice.key]

    async def _exchange_files(self) -> None:
        while True:
            self._files_due.clear()
            for part in PARTS:
                async with self._publisher.one_at_a_time:
                    await self._take_in(part)
                    await self._give_out(part)
            await until_set(self._files_due, AGAIN_S if self._failed else None)

    async def _take_in(self, part: Part) -> None:
        if not (self._store.settings.follows and self.is_behind(part)):
            return
        heading, now = self._offered[part], self._clock.monotonic()
        version, again_at = self._failed.get(part, (None, 0.0))
        if version == heading.version and now < again_at:
            return
        if not (package := await self._fetched(part, heading)):
            self._failed[part] = heading.version, now + AGAIN_S
            return
        try:
            contents = await self._kiosk.take_in(package, self._held(part).contents)
        except (UsherError, OSError) as error:
            self.fault = f"It could not take in the {part}. {error}"
            self._failed[part] = heading.version, now + FAILED_AGAIN_S
        else:
            self._store.memory.held[part] = Held(version=heading.version, contents=contents)
            self._store.save()
            self._failed.pop(part, None)
            self.fault = self.fault if self._failed else ""
        self._on_change()

    async def _fetched(self, part: Part, heading: Heading) -> bytes | None:
        """None if it is not all there, as while its sender replaces it."""
        prefix, pieces = f"{ROOT}/{heading.version[1]}/file/{part}/", {}

        def note(topic: str, sealed: bytes) -> None:
            if piece := self._seal.open(f"{topic} {heading.sha256}", sealed):
                pieces[int(topic.removeprefix(prefix))] = piece

        # One at a time, so that an alert's packets never wait behind more than one.
        for number in range(heading.pieces):
            await self._connection.subscribe(f"{prefix}{number}", note)
            await self._connection.settle()
            self._connection.unsubscribe(f"{prefix}{number}")
            if number not in pieces:
                return None
        return b"".join(pieces[number] for number in range(heading.pieces))

    async def _give_out(self, part: Part) -> None:
        version, sent = self._held(part).version, self._sent.get(part)
        if version[1] != self._id:
            if sent:
                await self._clear(part)
            self._publisher.file_of(part).unlink(missing_ok=True)
        elif not (sent and sent.version == version):
            try:
                package = await asyncio.to_thread(self._publisher.file_of(part).read_bytes)
            except OSError as error:
                log.warning("What this kiosk published cannot be read: %s", error.strerror)
                return
            await self._upload(part, version, package)
            self._on_change()

    async def _upload(self, part: Part, version: Version, package: bytes) -> None:
        sha256, starts = hashlib.sha256(package).hexdigest(), range(0, len(package), PIECE_BYTES)
        for number, start in enumerate(starts):
            topic = f"{self._connection.own}/file/{part}/{number}"
            sealed = self._seal.close(f"{topic} {sha256}", package[start : start + PIECE_BYTES])
            await self._connection.publish(topic, sealed)
        await self._clear_pieces(part, first=len(starts))
        heading, topic = (
            Heading(version=version, sha256=sha256, pieces=len(starts)),
            self._topic(part),
        )
        await self._connection.publish(topic, self._seal.close(topic, heading))
        self._sent[part] = heading

    async def _clear(self, part: Part) -> None:
        await self._connection.publish(self._topic(part), b"")
        await self._clear_pieces(part, first=0)
        self._sent.pop(part, None)

    async def _clear_pieces(self, part: Part, first: int) -> None:
        for number in range(first, self._sent[part].pieces if part in self._sent else 0):
            await self._connection.publish(f"{self._connection.own}/file/{part}/{number}", b"")

    def _held(self, part: Part) -> Held:
        return self._store.memory.held.get(part, Held())

    def _topic(self, name: str) -> str:
        return f"{self._connection.own}/shared/{name}"
