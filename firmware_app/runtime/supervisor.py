"""Restarts threads that die or hang, and feeds systemd's watchdog while essential ones work."""

import logging
import math
import os
import socket
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial

from firmware_app.contracts.runtime import Clock, Heartbeat, Troubles
from firmware_app.runtime.retry import Retry, RetryPolicy, StallDetector
from firmware_app.runtime.worker import HeartbeatThread

log = logging.getLogger(__name__)

TICK_S = 0.5
RETRIES = RetryPolicy(first_wait_s=0.2, longest_wait_s=30.0, reset_after_s=60.0, max_replacements=3)
WELL_AFTER_S = 3.0  # a restarted thread must run this long before its trouble is cleared
DIED = "The {} thread has failed. It is being started again; the log says why."
HUNG = "The {} thread has hung. It is being replaced."
LEFT_OFF = "The {} thread keeps hanging, and is left off. Restart Usher to try it again."
STALLED = "Stalled: {}. The service is about to be restarted; without one, restart Usher."

FEEDS_PER_TIMEOUT = 4  # systemd asks for two, and a busy board may be late with one


@dataclass(frozen=True)
class ThreadSpec:
    name: str
    run: Callable[[Heartbeat], None]  # until `stop`, or until its heartbeat is abandoned
    stop: Callable[[], None]  # must not block
    essential: bool = False  # if it hangs, the whole appliance is restarted
    hang_s: float = 10.0
    niceness: int = 0
    stop_s: float = 2.0  # how long it may take to end
    on_hang: Callable[[], None] = lambda: None  # called before it is replaced or left off


class Supervisor:
    def __init__(self, clock: Clock, troubles: Troubles) -> None:
        self.clock, self.troubles = clock, troubles
        self._checks: list[tuple[str, Callable[[float], bool]]] = []
        self._lock = threading.Lock()  # so that nothing is checked once it has been removed
        self.stalled: tuple[str, ...] = ()

    @contextmanager
    def checking(self, name: str, check: Callable[[float], bool]) -> Iterator[None]:
        """`check` is given the time at each tick. It gives False if the appliance must restart."""
        with self._lock:
            self._checks.append((name, check))
        try:
            yield
        finally:
            with self._lock:
                self._checks.remove((name, check))

    @contextmanager
    def requiring(
        self, name: str, limit_s: float, heartbeat: Heartbeat | None = None
    ) -> Iterator[Heartbeat]:
        """For essential work on a thread that was started elsewhere. A beat begins the judging."""
        heartbeat = heartbeat or Heartbeat()
        detector = StallDetector(heartbeat.mark, limit_s)
        with self.checking(name, lambda now: not detector.has_stalled(now)):
            yield heartbeat

    @contextmanager
    def running(self, spec: ThreadSpec) -> Iterator[None]:
        thread = _RestartingThread(spec, self.clock, self.troubles)
        with closing(thread), self.checking(spec.name, thread.check):
            yield

    def check(self) -> bool:
        """Gives whether all that is essential makes progress."""
        now = self.clock.monotonic()
        with self._lock:
            stalled = tuple(name for name, check in self._checks if not check(now))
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


class _RestartingThread:
    def __init__(self, spec: ThreadSpec, clock: Clock, troubles: Troubles) -> None:
        self._spec, self._clock = spec, clock
        self._retry = Retry(RETRIES, partial(troubles, f"{spec.name} thread"))
        self._detector = StallDetector(self._mark, spec.hang_s)
        self._stopping = threading.Event()
        self._thread = HeartbeatThread(spec.name, spec.niceness, self._run)

    def check(self, now: float) -> bool:
        spec, retry = self._spec, self._retry
        if retry.trouble and now >= retry.due_at + WELL_AFTER_S:
            retry.worked()
        if retry.is_left_off or not self._detector.has_stalled(now):
            return True
        if spec.essential:
            return False
        self._thread.abandon()
        spec.on_hang()
        retry.hung(now, HUNG.format(spec.name), LEFT_OFF.format(spec.name), at_once=True)
        if not retry.is_left_off:
            self._thread = HeartbeatThread(spec.name, spec.niceness, self._run)
        return True

    def close(self) -> None:
        self._stopping.set()
        self._spec.stop()
        if not self._retry.is_left_off:
            self._thread.join(self._spec.stop_s)
            self._retry.report(None)  # or it would stand against a successor of the same name

    def _mark(self) -> object:
        if self._spec.essential and self._retry.trouble:
            return "failing"  # to die again and again is no progress either
        return self._thread.heartbeat.mark()

    def _run(self, heartbeat: Heartbeat) -> None:
        while not heartbeat.abandoned:
            try:
                self._spec.run(heartbeat)
                return
            except Exception:
                log.exception("The %s thread failed", self._spec.name)
            finally:
                heartbeat.rest()
            if not heartbeat.abandoned:
                self._retry.failed(self._clock.monotonic(), DIED.format(self._spec.name))
                if self._stopping.wait(self._retry.wait_s):
                    return


def notify(state: str) -> None:
    """Tells systemd, if it is there, a state of sd_notify(3). It never blocks and never raises."""
    if not (address := os.environ.get("NOTIFY_SOCKET")):
        return
    if address.startswith("@"):  # an abstract socket
        address = f"\0{address[1:]}"
    with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
        # A second line would be read as another assignment.
        line = " ".join(state.splitlines()).encode(errors="replace")
        sender.sendto(line, socket.MSG_DONTWAIT, address)


class Watchdog:
    """systemd's. It restarts the service once this has gone unfed for `WatchdogSec`."""

    def __init__(self) -> None:
        timeout_us, own = os.environ.get("WATCHDOG_USEC"), str(os.getpid())
        self.every_s = math.inf
        if timeout_us and os.environ.get("WATCHDOG_PID", own) == own:
            self.every_s = int(timeout_us) / 1e6 / FEEDS_PER_TIMEOUT
        self._due_at = -math.inf if math.isfinite(self.every_s) else math.inf
        self._status: str | None = None

    def feed(self, now: float) -> None:
        if now >= self._due_at:
            self._due_at = now + self.every_s
            notify("WATCHDOG=1")

    def show(self, status: str) -> None:
        """The line that `systemctl status` gives."""
        if status != self._status:
            self._status = status
            notify(f"STATUS={status}")
