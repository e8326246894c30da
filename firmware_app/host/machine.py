"""The machine under the appliance: where things are, and how its programs are run."""

import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.runtime import Clock
from firmware_app.modules.storage import disk

USER = "usher"


class Failed(UsherError):
    """A program ended with an error."""


class Run(Protocol):
    def __call__(self, *command: str | Path) -> str:
        """What the command printed. Raises Failed."""


def run_program(*command: str | Path) -> str:
    plain = os.environ | {"LC_ALL": "C.UTF-8"}  # or nmcli translates its states
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", env=plain)
    if done.returncode:
        reason = (done.stderr.strip() or f"{command[0]} failed.").splitlines()[-1]
        raise Failed(reason.removeprefix("usher: "))
    return done.stdout


@dataclass(frozen=True)
class Machine:
    root: Path
    run: Run
    clock: Clock

    @property
    def home(self) -> Path:
        """Holds all that changes, so that the rest can be read-only."""
        return self.root / "opt/usher"

    @property
    def current(self) -> Path:
        return self.home / "current"

    @property
    def is_booted(self) -> bool:
        """False in a chroot, as when an image is built."""
        return (self.root / "run/systemd/system").is_dir()

    def wait_until(self, holds: Callable[[], bool], seconds: float) -> bool:
        ends_at = self.clock.monotonic() + seconds
        while not holds():
            if self.clock.monotonic() >= ends_at:
                return False
            self.clock.sleep(1)
        return True

    def tell(self, topic: str, text: str) -> None:
        """Has the face show and say this, until it is told "" on the same topic."""
        topics = self.root / "run/usher/notices"
        topics.mkdir(parents=True, exist_ok=True)
        (topics / topic).write_text(text and f"{text}\n", "utf-8")
        notice = topics.with_name("notice")
        if told := "".join(path.read_text("utf-8") for path in sorted(topics.iterdir())):
            write_whole(notice, told.encode())
        else:
            notice.unlink(missing_ok=True)

    @contextmanager
    def telling(self, topic: str, text: str) -> Iterator[None]:
        self.tell(topic, text)
        try:
            yield
        finally:
            self.tell(topic, "")


def write_whole(path: Path, content: bytes, mode: int = 0o644) -> None:
    """After a power cut the file is either as it was or as it should be."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    draft.unlink(missing_ok=True)
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
    disk.sync(path.parent)
