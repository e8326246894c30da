"""Starts and stops the console. It answers from before the appliance has started."""

import asyncio
import os
import socket
import threading
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import (
    AbstractAsyncContextManager,
    ExitStack,
    asynccontextmanager,
    contextmanager,
    suppress,
)
from datetime import UTC
from pathlib import Path

import uvicorn
from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.types import ASGIApp

from firmware_app.admin.console import certificate, health_history, limits
from firmware_app.admin.console.files import own_folder
from firmware_app.admin.console.guard import Guard, own_names
from firmware_app.admin.console.mcp_routes import PREFIX, McpRoutes
from firmware_app.admin.console.refusals import Refused, explained
from firmware_app.admin.console.routes import (
    health,
    knowledge,
    link,
    live,
    login,
    notices,
    people,
    places,
    settings,
    sockets,
    transfer,
    translations,
)
from firmware_app.admin.console.site import Site
from firmware_app.admin.console.wording import for_the_page
from firmware_app.app.appliance import Appliance
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.runtime import Clock
from firmware_app.modules.domain.editing import Missing
from firmware_app.runtime.troubles import TroubleList

STATIC = Path(__file__).parent / "static"
_FILES = (
    login,
    settings,
    live,
    sockets,
    knowledge,
    places,
    notices,
    translations,
    transfer,
    people,
    health,
    link,
)
_pages = APIRouter()

USUAL_PORT = 8480
FROM_SYSTEMD = 3  # sd_listen_fds(3)


class Console:
    def __init__(self, site: Site, listener: socket.socket, lan: bool, stack: ExitStack) -> None:
        self.site, self._stack = site, stack
        self._mcp, self._is_attached = McpRoutes(), asyncio.Event()
        self._certificate = own_folder(site.data) / "certificate.pem" if lan else None
        self._server: uvicorn.Config | None = None
        self.renew_certificate()
        app = Guard(application(site, self._mcp, self._lifespan), site)
        self._server = stack.enter_context(serving(app, listener, self._certificate))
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
            elif event in ("escalation", "command"):
                self._loop.call_soon_threadsafe(site.link.wake)

        self._stack.enter_context(appliance.event_bus.watch(on_event))
        if appliance.settings.mcp.on:
            self._mcp.offer(appliance.tools, appliance.thread.loop)
        site.jobs.sweep()  # not sooner: another Usher may have had the folder
        site.attach(appliance)
        site.health_history.note(appliance.health())
        self._loop.call_soon_threadsafe(self._is_attached.set)

    @asynccontextmanager
    async def _lifespan(self, app: object) -> AsyncIterator[None]:
        self._loop = asyncio.get_running_loop()
        work = [asyncio.create_task(each) for each in (self._make_rounds(), self._once_attached())]
        async with self._mcp.lifespan(app):
            yield
        await self.site.link.stop()
        for each in work:
            each.cancel()

    async def _once_attached(self) -> None:
        await self._is_attached.wait()
        self.site.link.start()
        await self.site.review.run()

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
        listener = serving.enter_context(listen(port, lan))
        yield Console(site, listener, lan, serving)


@_pages.get("/")
async def page() -> FileResponse:
    """Gives the console's page."""
    return FileResponse(STATIC / "index.html")


def application(
    site: Site, mcp: McpRoutes, lifespan: Callable[[object], AbstractAsyncContextManager[None]]
) -> FastAPI:
    routers = [_pages, *(file.router for file in _FILES)]
    app = FastAPI(openapi_url=None, lifespan=lifespan, redirect_slashes=False)
    app.router.routes += [route for router in routers for route in router.routes]
    app.mount(PREFIX, mcp)
    app.mount("/static", StaticFiles(directory=STATIC))
    app.state.site = site
    for kind in (UsherError, OSError, HTTPException, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, _refuse)
    app.add_exception_handler(Exception, _apologise)
    return app


async def _apologise(request: Request, error: Exception) -> Response:
    """uvicorn goes on to log it."""
    return Refused(500, "Something went wrong inside Usher. Please try again.").response()


async def _refuse(request: Request, error: Exception) -> Response:
    match error:
        case Refused():
            refusal = error
        case RequestValidationError():
            refusal = explained(error.errors(), skip=1)
        case HTTPException():
            refusal = Refused(error.status_code, f"{error.detail}.", error.headers)
        case OSError():
            refusal = Refused(
                507, f"The disk refused: {error.strerror}. Check that it is not full."
            )
        case _:
            refusal = Refused(404 if isinstance(error, Missing) else 409, for_the_page(str(error)))
    return refusal.response()


def listen(port: int | None, lan: bool) -> socket.socket:
    """With no port, the usual one, or any if that is taken."""
    if os.environ.get("LISTEN_PID") == str(os.getpid()):  # the unit may open no socket itself
        listener = socket.socket(fileno=FROM_SYSTEMD)
        listener.set_inheritable(False)
        return listener
    if port is None:
        with suppress(OSError):
            return _bound(USUAL_PORT, lan)
    try:
        return _bound(port or 0, lan)
    except OSError as error:
        raise UsherError(
            f"Port {port} cannot be used ({error.strerror}). Choose another."
        ) from error


def _bound(port: int, lan: bool) -> socket.socket:
    if lan and socket.has_dualstack_ipv6():
        return socket.create_server(("", port), family=socket.AF_INET6, dualstack_ipv6=True)
    return socket.create_server(("" if lan else "127.0.0.1", port))


@contextmanager
def serving(
    app: ASGIApp, listener: socket.socket, certificate: Path | None
) -> Iterator[uvicorn.Config]:
    # asyncio leaves this off for a socket made elsewhere, and each answer would wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    config = uvicorn.Config(
        app,
        log_level="error",
        log_config=None,  # its own handler would print errors that quote a visitor
        access_log=False,
        timeout_graceful_shutdown=2,
        ssl_certfile=certificate,
        proxy_headers=False,  # or a guesser could claim a new address for each try
        server_header=False,
        limit_concurrency=limits.CONNECTIONS,
        ws="websockets-sansio",
        ws_max_size=limits.MESSAGE_BYTES,
        ws_per_message_deflate=False,  # pictures and sound gain nothing by it
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), name="console", daemon=True)
    thread.start()
    try:
        while not server.started:
            if not thread.is_alive():
                raise UsherError("The console could not start, for the reason above.")
            time.sleep(0.01)
        yield config
    finally:
        server.should_exit = True
        thread.join()
