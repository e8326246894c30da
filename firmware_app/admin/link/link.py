"""Keeps a session with the broker for as long as the link is on. It is for one event loop."""

import asyncio
import itertools
import logging
import random
import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from firmware_app.admin.link import reports
from firmware_app.admin.link.alerts import Alerts, Response
from firmware_app.admin.link.connection import ROOT, UNREACHABLE, Broken, Connection, connected
from firmware_app.admin.link.kiosk import LinkedKiosk
from firmware_app.admin.link.reports import Others, Presence, Report, Reporter
from firmware_app.admin.link.sharing import Publisher, Sharing
from firmware_app.admin.link.stored import LinkSettings, LinkStore, Part, SharedNotice
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.runtime import Clock, Troubles
from firmware_app.runtime.retry import Retry, RetryPolicy
from firmware_app.runtime.waiting import until_set

log = logging.getLogger(__name__)

# The relay keeps its old address until it has been idle for a moment, hence the first wait.
RETRIES = RetryPolicy(first_wait_s=0.5, longest_wait_s=4.0, reset_after_s=5.0)
OUTCOME_S, LEAVING_S, LISTING_S = 15.0, 5.0, 3.0
HELD_BACK = "Alerts wait on this kiosk meanwhile."
DAMAGED = "The link's settings were damaged, so alerts reach no broker. Set it up again."


@dataclass(frozen=True)
class Session:
    connection: Connection
    alerts: Alerts
    sharing: Sharing
    reporter: Reporter


class Link:
    def __init__(self, data: Path, kiosk: LinkedKiosk, clock: Clock, troubles: Troubles) -> None:
        self.store = LinkStore(data)
        self._kiosk, self._clock, self._troubles = kiosk, clock, troubles
        self._publisher = Publisher(kiosk, self.store, clock)
        self._others = Others(self.store, clock)
        self._session: Session | None = None
        self._keeping: asyncio.Task[None] | None = None
        self._is_leaving = False
        self._has_outcome, self._configuring = asyncio.Event(), asyncio.Lock()
        self.trouble: str | None = None

    @property
    def is_connected(self) -> bool:
        return self._session is not None

    def start(self) -> None:
        self._report(None)
        if self.store.is_damaged:
            self._troubles("link", DAMAGED)
        if self.store.settings.on:
            self._has_outcome.clear()
            self._keeping = asyncio.create_task(self._keep_connected())

    async def stop(self) -> None:
        if keeping := self._keeping:
            self._keeping = None
            keeping.cancel()
            await asyncio.wait([keeping])

    async def configure(self, new: LinkSettings) -> None:
        """Returns once the first attempt to connect has an outcome."""
        async with self._configuring:
            old = self.store.settings
            moves = (old.on, old.address, old.key) != (new.on, new.address, new.key)
            self._is_leaving = moves
            await self.stop()
            self._is_leaving = False
            if moves:
                self.store.memory.on_since = f"{self._clock.local():%FT%T}"
            try:
                self.store.configure(new)
                self._others = Others(self.store, self._clock)
            finally:
                if old.on and self.store.settings.on:
                    await asyncio.sleep(RETRIES.first_wait_s)
                self.start()
            await until_set(self._has_outcome, OUTCOME_S * new.on)

    def wake(self) -> None:
        """An alert, or the kiosk's condition, has changed."""
        if self._session:
            self._session.alerts.changed.set()
            self._session.reporter.changed.set()

    async def send_test(self) -> None:
        await self._in_session().alerts.send_test()

    def is_shared(self, notice: SharedNotice) -> bool:
        known = self.store.memory.notices.get(notice.key)
        return bool(self.store.settings.on and known and known.is_on)

    def share(self, notices: Iterable[SharedNotice]) -> None:
        self.require_on()
        self._publisher.note_notices(notices)
        if self._session:
            self._session.sharing.wake()

    async def publish(self, parts: Sequence[Part], scratch: Path) -> None:
        self.require_on()
        for part in parts:
            is_behind = self._session and self._session.sharing.is_behind(part)
            if is_behind and self.store.settings.follows and not self.sharing_fault:
                raise UsherError(f"This kiosk is still taking in another's {part}. Try again soon.")
            await self._publisher.pack(part, scratch)
        if self._session:
            self._session.sharing.wake()

    @property
    def sharing_fault(self) -> str:
        return self._session.sharing.fault if self._session else ""

    async def others(self) -> list[tuple[str, Report, bool]]:
        return await self._others.listed(LISTING_S * self.is_connected)

    async def respond(self, kiosk: str, response: Response) -> None:
        if not any(each == kiosk and is_there for each, _, is_there in await self.others()):
            raise UsherError("That kiosk is out of reach, so it cannot be told.")
        message = response.model_dump_json().encode()
        await self._in_session().connection.publish(f"{ROOT}/{kiosk}/respond", message, False)

    async def forget(self, kiosk: str) -> None:
        """One that comes back announces itself again."""
        await self._erase(self._in_session().connection, kiosk)
        self._others.forget(kiosk)

    def require_on(self) -> None:
        if not self.store.settings.on:
            raise UsherError("This kiosk is not linked to a broker. Link it under Health, Alerts.")

    def _in_session(self) -> Session:
        self.require_on()
        if not self._session:
            raise UsherError(self.trouble or UNREACHABLE)
        return self._session

    def _report(self, trouble: str | None) -> None:
        self.trouble = trouble
        self._troubles("link", trouble and f"{trouble} {HELD_BACK}")

    async def _keep_connected(self) -> None:
        retry = Retry(RETRIES, self._report)
        start, _ = self.store.next_version(self._clock.local().timestamp())
        self.store.save()
        order = zip(itertools.repeat(start), itertools.count())
        while self._keeping:  # a session that breaks just as it is cancelled hides the cancelling
            trouble = UNREACHABLE
            try:
                await self._hold_session(retry, order)
            except* Broken as broken:
                trouble = str(_first_of(broken))
            except* Exception:  # whatever it is, the next alert must still get out
                log.exception("The link failed")
            retry.failed(self._clock.monotonic(), trouble)
            self._has_outcome.set()
            await asyncio.sleep(retry.wait_s * random.uniform(1, 1.25))

    async def _hold_session(self, retry: Retry, order: Iterator[tuple[int, int]]) -> None:
        kiosk, store, clock, goodbye = self._kiosk, self.store, self._clock, secrets.token_hex(16)
        will = Presence(online=False, goodbye=goodbye).model_dump_json().encode()
        opening = connected(store.settings, store.memory.kiosk, will, lambda: self._is_leaving)
        async with opening as connection:
            alerts = Alerts(kiosk, store, connection)
            sharing = Sharing(kiosk, store, connection, self._publisher, clock, self.wake)
            reporter = Reporter(kiosk, store, connection, (alerts, sharing), clock)
            self._session = session = Session(connection, alerts, sharing, reporter)
            retry.worked()
            self._has_outcome.set()
            try:
                async with asyncio.TaskGroup() as group:
                    group.create_task(connection.until_ended())
                    group.create_task(alerts.send())
                    group.create_task(alerts.take_responses())
                    group.create_task(sharing.run())
                    group.create_task(reporter.report(goodbye, order.__next__))
                    group.create_task(self._others.listen(connection))
            finally:
                self._session = None
                if self._is_leaving:  # only now, or a last report would put some of it back
                    await self._leave(session)

    async def _leave(self, session: Session) -> None:
        """Takes all that is this kiosk's off the broker, if that can be done now."""
        with suppress(Broken, TimeoutError):
            async with asyncio.timeout(LEAVING_S):
                await session.alerts.withdraw()
                await session.sharing.withdraw()
                await self._erase(session.connection, self.store.memory.kiosk)

    async def _erase(self, connection: Connection, kiosk: str) -> None:
        for topic in reports.topics_of(kiosk):
            with suppress(Broken):
                await connection.publish(topic, b"")


def _first_of(error: BaseException) -> BaseException:
    return _first_of(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
