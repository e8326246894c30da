"""Time, threads and their heartbeats, MCP and the event log, as the modules see them."""

import itertools
from collections.abc import Callable
from datetime import datetime
from typing import Protocol, TypeVar

T = TypeVar("T")

_beats = itertools.count()  # shared, so that a new thread's beat is never taken for the old one's


class Clock(Protocol):
    def monotonic(self) -> float:
        """Seconds, for durations. Never jumps."""

    def local(self) -> datetime:
        """The venue's wall clock. May jump."""

    def sleep(self, seconds: float) -> None: ...


class Worker(Protocol):
    """One thread that takes jobs in order."""

    async def run(self, job: Callable[[], T]) -> T: ...

    def start(self, job: Callable[[], object]) -> object:
        """Queue a job without waiting for it. A failure is logged."""


class Partner(Protocol):
    """Another module, reached over MCP. Raises GoalFailed if it does not answer."""

    async def ask(self, tool: str, answer_type: type[T], **arguments: object) -> T: ...


class Events(Protocol):
    def __call__(self, event: str, at: float, **fields: object) -> None:
        """Note that something happened at a monotonic time. Must not block."""


class Troubles(Protocol):
    def __call__(self, part: str, message: str | None) -> None:
        """Say in one line what is wrong with a part, or with None that it works again."""


class Heartbeat:
    """Shows that a thread is getting on with its work. That thread beats it, and any may read."""

    def __init__(self) -> None:
        self._beat: int | None = None
        self.abandoned = False  # the thread has been replaced, and must end if it ever wakes

    def beat(self) -> None:
        """A step begins. From now until `rest`, the next beat is expected."""
        self._beat = next(_beats)

    def rest(self) -> None:
        self._beat = None

    def mark(self) -> int | None:
        return self._beat
