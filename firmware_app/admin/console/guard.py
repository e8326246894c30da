"""Stands before every route, so that a new one is guarded without asking to be."""

import asyncio
import ipaddress
import secrets
import socket
from collections.abc import Iterable
from contextlib import suppress

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketDisconnect

from firmware_app.admin.console import limits
from firmware_app.admin.console.credentials import read_token
from firmware_app.admin.console.refusals import Refused
from firmware_app.admin.console.site import Site

LOGIN_ENDED, TRY_LATER = 4401, 1013
RECHECK_S = 0.5
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; "
    "manifest-src 'self'; img-src 'self' blob: data:; media-src 'self' blob:; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'; connect-src 'self'"
)
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Permissions-Policy": "microphone=(self), camera=(), geolocation=()",
}


def cookie_name(connection: HTTPConnection) -> str:
    """Browsers share a host's cookies among its ports, and two Ushers may share a host."""
    return f"usher_{connection.scope['server'][1]}"


def cookie_of(connection: HTTPConnection) -> str:
    return connection.cookies.get(cookie_name(connection), "")


def own_names(extra: Iterable[str]) -> list[str]:
    name = socket.gethostname().lower()
    local = f"{name.partition('.')[0]}.local"
    return list(dict.fromkeys([local, name, "localhost", *map(str.lower, extra)]))


class Guard:
    def __init__(self, app: ASGIApp, site: Site) -> None:
        self._app, self._site = app, site
        self._sockets = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            return await self._app(scope, receive, send)
        connection = HTTPConnection(scope)
        host = connection.headers.get("host", "").lower()
        is_ours = self._is_our_name(host)
        send = _with_headers(send, scope["path"], host if is_ours else "")
        try:
            self._admit(connection, host, is_ours)
        except Refused as refusal:
            return await refusal.response()(scope, receive, send)
        if scope["type"] == "websocket":
            return await self._while_admitted(connection, receive, send)
        return await self._app(scope, _limited(receive, scope["path"]), send)

    def _admit(self, connection: HTTPConnection, host: str, is_ours: bool) -> None:
        scope, headers = connection.scope, connection.headers
        is_socket = scope["type"] == "websocket"
        is_private = is_socket or f"{scope['path']}/".startswith("/api/")
        by_token = scope["by_token"] = self._has_token(connection)
        login = self._site.logins.find(cookie_of(connection)) if is_private else None
        if is_private and not (by_token or login):
            advice = "Log in, or send the token that `usher control token` prints, as a Bearer."
            raise Refused(401, advice, {"WWW-Authenticate": "Bearer"})
        if not is_ours and scope["path"] != "/healthz":
            raise Refused(400, "That is not this kiosk's name. Add it to console.hosts if it is.")
        origin = headers.get("origin", None if by_token or not is_socket else "")
        is_secure = scope["scheme"] in ("https", "wss")
        if origin not in (None, f"https://{host}", None if is_secure else f"http://{host}"):
            raise Refused(403, "Only the console's own pages may do that.")
        if login and not (by_token or is_socket or scope["method"] in ("GET", "HEAD")):
            given = headers.get("x-csrf-token", "").encode()
            if not secrets.compare_digest(given, login.csrf.encode()):
                raise Refused(403, "This page is out of date. Please load it again.")
        limits.check_body(int(headers.get("content-length", 0)), scope["path"])

    def _is_our_name(self, host: str) -> bool:
        """Any address will do: another site can point only a name of its own at this kiosk."""
        name, colon, port = host.rpartition(":")
        name = name if colon and port.isdigit() else host
        with suppress(ValueError):
            ipaddress.ip_address(name.removeprefix("[").removesuffix("]"))
            return "%" not in name  # what follows that could be any text
        return name.removesuffix(".") in own_names(self._site.settings.console.hosts)

    def _has_token(self, connection: HTTPConnection) -> bool:
        """The file is read each time, so that renewing it shuts the old one out at once."""
        scheme, _, given = connection.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer":
            return False
        return secrets.compare_digest(given.encode(), read_token(self._site.data).encode())

    async def _while_admitted(
        self, connection: HTTPConnection, receive: Receive, send: Send
    ) -> None:
        if not self._site.is_ready or self._sockets >= limits.SOCKETS:
            await receive()
            await send({"type": "websocket.accept"})
            return await send({"type": "websocket.close", "code": TRY_LATER})

        async def serve() -> None:
            with suppress(WebSocketDisconnect):
                await self._app(connection.scope, receive, send)

        self._sockets += 1
        serving = asyncio.create_task(serve())
        try:
            while self._has_token(connection) or self._site.logins.find(cookie_of(connection)):
                if (await asyncio.wait([serving], timeout=RECHECK_S))[0]:
                    return serving.result()
        finally:
            self._sockets -= 1
            serving.cancel()
        await asyncio.wait([serving])
        with suppress(OSError, RuntimeError):  # it has closed meanwhile
            await send({"type": "websocket.close", "code": LOGIN_ENDED})
        return None


def _with_headers(send: Send, path: str, host: str) -> Send:
    async def sending(message: Message) -> None:
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            headers.update(_HEADERS)
            sockets = f" ws://{host} wss://{host}" if host else ""  # not 'self' to older Safaris
            headers["Content-Security-Policy"] = _POLICY + sockets
            headers["Cache-Control"] = "no-cache" if path.startswith("/static/") else "no-store"
        await send(message)

    return sending


def _limited(receive: Receive, path: str) -> Receive:
    """A body need not say how long it is."""
    size_bytes = 0

    async def receiving() -> Message:
        nonlocal size_bytes
        message = await receive()
        size_bytes += len(message.get("body", b""))
        limits.check_body(size_bytes, path)
        return message

    return receiving
