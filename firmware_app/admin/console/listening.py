"""The port, and uvicorn on a thread of its own."""

import os
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import uvicorn
from starlette.types import ASGIApp

from firmware_app.admin.console import limits
from firmware_app.contracts.errors import UsherError

USUAL_PORT = 8480
FROM_SYSTEMD = 3  # sd_listen_fds(3)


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
