"""Looks after the long-lived threads, and feeds the watchdog while the essential ones work."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, nullcontext
from typing import TypeAlias

from firmware_app.contracts.heartbeat import Heartbeat
from firmware_app.contracts.runtime import Clock, Troubles
from firmware_app.runtime.kept_thread import Duty, KeptThread
from firmware_app.runtime.notify import Watchdog
from firmware_app.runtime.progress import Progress

log = logging.getLogger(__name__)

# Given the time, it does what its part needs, and says whether the appliance can go on as it is.
Tend: TypeAlias = Callable[[float], bool]

TICK_S = 0.5
STALLED = "Stalled: {}. The service is about to be restarted; without one, restart Usher."


class Supervisor:
    def __init__(self, clock: Clock, troubles: Troubles) -> None:
        self.clock, self.troubles = clock, troubles
        self._wards: list[tuple[str, Tend]] = []
        self._lock = threading.Lock()  # so that nothing is tended once it has been let go
        self.stalled: tuple[str, ...] = ()

    @contextmanager
    def tending(self, name: str, tend: Tend) -> Iterator[None]:
        with self._lock:
            self._wards.append((name, tend))
        try:
            yield
        finally:
            with self._lock:
                self._wards.remove((name, tend))

    @contextmanager
    def requiring(self, name: str, limit_s: float) -> Iterator[Heartbeat]:
        """For an essential loop on a thread of its own. It is judged from its first beat."""
        progress = Progress((pulse := Heartbeat()).mark, limit_s)
        with self.tending(name, progress.goes_on):
            yield pulse

    @contextmanager
    def keeping(self, duty: Duty) -> Iterator[None]:
        thread = KeptThread(duty, self.clock, self.troubles)
        with closing(thread), self.tending(duty.name, thread.tend):
            yield

    def check(self) -> bool:
        """Gives whether all that is essential makes progress."""
        now = self.clock.monotonic()
        with self._lock:
            stalled = tuple(name for name, tend in self._wards if not tend(now))
        if stalled != self.stalled:
            self.stalled = stalled
            self.troubles("appliance", STALLED.format(", ".join(stalled)) if stalled else None)
        return not stalled


@contextmanager
def supervising(
    clock: Clock, troubles: Troubles, status: Callable[[], str] | None = None
) -> Iterator[Supervisor]:
    """Given a `status`, it answers to systemd: it shows that line, and feeds the watchdog."""
    supervisor, watchdog, stop = Supervisor(clock, troubles), Watchdog(), threading.Event()

    def watch() -> None:
        while not stop.wait(min(TICK_S, watchdog.every_s)):
            try:
                if supervisor.check() and status:
                    watchdog.feed(clock.monotonic())
                if status:
                    watchdog.show(status())
            except Exception:  # if it goes on failing, the watchdog goes unfed
                log.exception("The supervisor failed")

    threading.Thread(target=watch, name="supervisor", daemon=True).start()
    try:
        yield supervisor
    finally:
        stop.set()


@contextmanager
def kept(
    duty: Duty, supervisor: Supervisor | None, clock: Clock, troubles: Troubles
) -> Iterator[None]:
    """For a part that is also used alone, and then needs a supervisor of its own."""
    with (
        nullcontext(supervisor) if supervisor else supervising(clock, troubles) as chosen,
        chosen.keeping(duty),
    ):
        yield
