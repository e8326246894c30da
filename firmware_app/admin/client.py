"""Sends a request from a command. It imports little, so that `usher control pause` is quick."""

import json
import os
import socket
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.requests import REQUEST_NAMES, Request
from firmware_app.runtime.clock import SystemClock

T = TypeVar("T")
SOCKET = "usher.sock"
STARTING_S, RETRY_S = 90.0, 0.2
MAX_REQUEST_BYTES = 32_000

TIMEOUT_S = 120


class NoAnswer(Exception):
    """Nothing listens. An appliance that is starting or stopping may still hold the folder."""


def send(data: Path, request: Request) -> Any:
    """To the appliance that runs on the data folder or, if none does, to the folder itself."""

    def attempt() -> Any:
        with suppress(NoAnswer):
            return ask_appliance(data, request)
        from firmware_app.admin.requests import answer_from_folder

        return _result_in(answer_from_folder(data, encoded(request)))

    return until_answered(data, attempt)


def ask_appliance(data: Path, request: Request) -> Any:
    return _result_in(ask_socket(data / SOCKET, encoded(request)))


def until_answered(data: Path, attempt: Callable[[], T]) -> T:
    """Repeat an attempt that raises NoAnswer, for as long as an appliance may take to start."""
    clock = SystemClock()
    gives_up_at = clock.monotonic() + STARTING_S
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    while clock.monotonic() < gives_up_at:
        with suppress(NoAnswer):
            return attempt()
        clock.sleep(RETRY_S)
    raise UsherError(f"The Usher running on {data} does not answer. Stop it and try again.")


def encoded(request: Request) -> bytes:
    line = json.dumps([REQUEST_NAMES[type(request)], *request], default=str).encode()
    if len(line) > MAX_REQUEST_BYTES:
        raise UsherError(f"That is over the limit of {MAX_REQUEST_BYTES:,} bytes. Shorten it.")
    return line


def _result_in(answer: bytes) -> Any:
    if not answer:
        raise NoAnswer
    if "error" in (outcome := json.loads(answer)):
        raise UsherError(outcome["error"])
    return outcome["result"]


def ask_socket(path: Path, line: bytes) -> bytes:
    """Empty if nobody answers."""
    with socket.socket(socket.AF_UNIX) as client, short_name(path) as name:
        client.settimeout(TIMEOUT_S)
        try:
            client.connect(name)
            client.sendall(line + b"\n")
            with client.makefile("rb") as answer:
                return answer.read()
        except (FileNotFoundError, ConnectionError, TimeoutError):
            return b""


@contextmanager
def short_name(path: Path) -> Iterator[str]:
    """A socket's path may have only 107 bytes, and a data folder's may be longer."""
    folder = os.open(path.parent, os.O_PATH)
    try:
        yield f"/proc/self/fd/{folder}/{path.name}"
    finally:
        os.close(folder)
