"""`usher run` in a process of its own, with its console, on virtual sound devices and screen."""

import json
import os
import secrets
import socket
import ssl
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import IO, Any

import psutil

from firmware_app.admin.client import send
from firmware_app.admin.console.credentials import Password, read_token
from firmware_app.bench.visit import USHER, Event
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.requests import ReadHealth
from scripts.bench.processes import child, comes_true
from scripts.bench.sound_server import SoundServer, sound_server
from scripts.bench.stopwatch import READY_TIMEOUT_S

# SDL's dummy driver takes each frame as a window would, and the window is replay's 800x480.
SETTINGS = "display.fullscreen = false\n"
NO_CAMERA = 'camera.source = "off"\n'
PAGE_TIMEOUT_S = 60


@dataclass
class WholeRun:
    data: Path
    address: str
    sound: SoundServer
    environment: dict[str, str]
    process: subprocess.Popen[bytes]
    log: Path
    timings: IO[bytes]
    _events: list[Event] = field(default_factory=list)

    def events(self) -> list[Event]:
        """All so far, without anyone's words. Their `t` is on this process's monotonic clock."""
        for line in self.timings.readlines():
            if line.endswith(b"\n"):
                self._events.append(json.loads(line))
            else:
                self.timings.seek(-len(line), os.SEEK_CUR)
        return self._events

    def health(self) -> dict[str, Any]:
        self.check_alive()
        health: dict[str, Any] = send(self.data, ReadHealth())
        return health

    def fetch(self, path: str, body: bytes | None = None, kind: str = "application/json") -> bytes:
        """From its console, as the operator. A refusal raises OSError."""
        headers = {"Authorization": f"Bearer {read_token(self.data)}", "Content-Type": kind}
        trusting = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # its certificate signs only itself
        trusting.check_hostname, trusting.verify_mode = False, ssl.CERT_NONE
        browser = urllib.request.build_opener(
            urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=trusting)
        )
        asked = urllib.request.Request(self.address + path, body, headers)
        with browser.open(asked, timeout=PAGE_TIMEOUT_S) as answer:
            return bytes(answer.read())

    def family(self) -> list[psutil.Process]:
        parent = psutil.Process(self.process.pid)
        return [parent, *parent.children(recursive=True)]

    def printed(self) -> list[str]:
        return self.log.read_text("utf-8", "replace").splitlines()

    def check_alive(self) -> None:
        if (status := self.process.poll()) is not None:
            raise UsherError(f"Usher ended with status {status}. {' '.join(self.printed()[-3:])}")


def filmed(film: Path | None) -> list[str]:
    """The command with a camera. Without a film, the room stays empty."""
    return [sys.executable, "-m", "scripts.bench.filmed", str(film or "")]


@contextmanager
def whole_run(
    data: Path, now: datetime, usher: Sequence[str] = USHER, lan: bool = False
) -> Iterator[WholeRun]:
    """Yields once it is ready. It has a camera only if the command is `filmed`."""
    (data / "settings.toml").write_text(SETTINGS + NO_CAMERA * (usher[-3:] == USHER))
    Password(data).replace(Password(data).record, secrets.token_hex())  # or it shows its code
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with ExitStack() as stack:
        sound = stack.enter_context(sound_server())
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="usher-")))
        log, timings = folder / "log", folder / "timings.jsonl"
        ours = {"USHER_DATA": str(data), "SDL_VIDEODRIVER": "dummy", "PYTHONUNBUFFERED": "1"}
        environment = os.environ | sound.variables | ours
        command = [*usher, "run", "--port", str(port), "--now", now.isoformat()]
        command += ["--timings", str(timings), *["--lan"] * lan]
        output = stack.enter_context(log.open("wb"))
        events = stack.enter_context(timings.open("w+b"))
        process = stack.enter_context(child(command, environment, output, subprocess.STDOUT))
        address = f"{'https' if lan else 'http'}://127.0.0.1:{port}"
        run = WholeRun(data, address, sound, environment, process, log, events)

        def is_ready() -> bool:
            run.check_alive()
            return "Usher is ready" in run.printed()

        if not comes_true(is_ready, READY_TIMEOUT_S):
            raise UsherError(f"Usher was not ready in {READY_TIMEOUT_S} s. Run `usher doctor`.")
        yield run


def late_frames(before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    """Between two reports of health."""
    frames, late = (after[key] - before[key] for key in ("frames", "late_frames"))
    percent = round(100 * late / max(frames, 1), 2)
    return {"frames": frames, "late_frames": late, "late_frames_percent": percent}
