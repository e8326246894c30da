"""Starts and stops the console. It answers from before the appliance has started."""

import asyncio
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from datetime import UTC
from pathlib import Path

import uvicorn

from firmware_app.admin.console import certificate, health_history, listening
from firmware_app.admin.console.app import application
from firmware_app.admin.console.files import own_folder
from firmware_app.admin.console.guard import Guard, own_names
from firmware_app.admin.console.mcp_routes import McpRoutes
from firmware_app.admin.console.site import Site
from firmware_app.app.appliance import Appliance
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.runtime import Clock
from firmware_app.runtime.troubles import TroubleList


class Console:
    def __init__(self, site: Site, listener: socket.socket, lan: bool, stack: ExitStack) -> None:
        self.site, self._stack = site, stack
        self._mcp = McpRoutes()
        self._certificate = own_folder(site.data) / "certificate.pem" if lan else None
        self._server: uvicorn.Config | None = None
        self.renew_certificate()
        app = Guard(application(site, self._mcp, self._lifespan), site)
        self._server = stack.enter_context(listening.serving(app, listener, self._certificate))
        origin = f"https://{own_names(())[0]}" if lan else "http://127.0.0.1"
        self.port: int = listener.getsockname()[1]
        self.address = f"{origin}:{self.port}".removesuffix(":443" * lan)

    @property
    def code(self) -> str | None:
        """None once a password is set. `usher console reset` makes a new one at any time."""
        try:
            return self.site.password.code
        except OSError:  # a full disk, which is reported elsewhere
            return None

    def attach(self, appliance: Appliance) -> None:
        site = self.site

        def on_event(event: str, at: float, **fields: object) -> None:
            if event == "gap" and isinstance(gap_ms := fields["ms"], int | float):
                site.health_history.gaps_ms.append(gap_ms)

        self._stack.enter_context(appliance.event_bus.watch(on_event))
        if appliance.settings.mcp.on:
            self._mcp.offer(appliance.tools, appliance.thread.loop)
        site.jobs.sweep()  # not sooner: another Usher may have had the folder
        site.attach(appliance)
        site.health_history.note(appliance.health())

    @asynccontextmanager
    async def _lifespan(self, app: object) -> AsyncIterator[None]:
        rounds = asyncio.create_task(self._make_rounds())
        async with self._mcp.lifespan(app):
            yield
        self.site.grouper.is_closed = True
        rounds.cancel()

    async def _make_rounds(self) -> None:
        while True:
            await asyncio.sleep(health_history.EVERY_S)
            if self.site.is_ready:
                self.site.health_history.note(self.site.appliance.health())
            self.renew_certificate()

    def renew_certificate(self) -> None:
        """The addresses change with the network, and the clock may be put right at any time."""
        if not (path := self._certificate):
            return
        names = own_names(self.site.settings.console.hosts)
        now = self.site.clock.local().astimezone(UTC)
        try:
            is_new = certificate.renew_if_due(path, names, certificate.own_addresses(), now)
        except OSError as error:
            fault = f"The console's certificate cannot be made ({error.strerror}). Check the disk."
            if not path.exists():
                raise UsherError(fault) from error
            self.site.troubles("console", fault)
            return
        self.site.troubles("console", None)
        if is_new and self._server and self._server.ssl:
            self._server.ssl.load_cert_chain(path)


@contextmanager
def open_console(
    data: Path, clock: Clock, troubles: TroubleList, port: int | None, lan: bool
) -> Iterator[Console]:
    with ExitStack() as parts, ExitStack() as serving:
        site = Site(data, clock, troubles, parts)
        listener = serving.enter_context(listening.listen(port, lan))
        yield Console(site, listener, lan, serving)
