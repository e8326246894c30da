"""Takes a request to the desk. It imports little, so that `usher control pause` is quick."""

import json
from pathlib import Path
from typing import Any

from firmware_app.contracts.errors import UsherError
from firmware_app.runtime import local_socket
from firmware_app.runtime.clock import SystemClock

SOCKET = "usher.sock"
STARTING_S, RETRY_S = 90.0, 0.2
MAX_REQUEST_BYTES = 32_000


def request(data: Path, *words: object) -> Any:
    clock, line = SystemClock(), json.dumps(words, default=str).encode()
    if len(line) > MAX_REQUEST_BYTES:
        raise UsherError(f"That is over the limit of {MAX_REQUEST_BYTES:,} bytes. Shorten it.")
    gives_up_at = clock.monotonic() + STARTING_S
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    while not (answer := local_socket.ask(data / SOCKET, line) or _answer_alone(data, line)):
        if clock.monotonic() > gives_up_at:
            raise UsherError(f"The Usher running on {data} does not answer. Stop it and try again.")
        clock.sleep(RETRY_S)
    if "error" in (outcome := json.loads(answer)):
        raise UsherError(outcome["error"])
    return outcome["result"]


def _answer_alone(data: Path, line: bytes) -> bytes:
    from firmware_app.admin.requests import answer_alone

    return answer_alone(data, line)
