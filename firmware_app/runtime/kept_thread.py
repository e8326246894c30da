"""A long-lived thread that is run again when it dies, and may be replaced when it hangs."""

import logging
import math
import threading
from collections.abc import Callable
from dataclasses import dataclass

from firmware_app.contracts.heartbeat import Heartbeat
from firmware_app.contracts.runtime import Clock, Troubles
from firmware_app.runtime.progress import BackOff, Progress
from firmware_app.runtime.worker import be_nice, set_aside

log = logging.getLogger(__name__)

FIRST_WAIT_S, LONGEST_WAIT_S, CALM_S = 0.2, 30.0, 60.0
WELL_AFTER_S = 3.0  # of running since it last died
MAX_REPLACEMENTS = 3
DIED = "The {} thread has failed. It is being started again; the log says why."
HUNG = "The {} thread has hung. It is being replaced."
LEFT_OFF = "The {} thread keeps hanging, and is left off. Restart Usher to try it again."


@dataclass(frozen=True)
class Duty:
    name: str
    run: Callable[[Heartbeat], None]  # until `stop`, or until its pulse is abandoned
    stop: Callable[[], None]  # must not block
    essential: bool = False  # if it hangs, the whole appliance is restarted
    hang_s: float = 10.0
    niceness: int = 0
    stop_s: float = 2.0  # how long it may take to end
    on_hang: Callable[[], None] = lambda: None  # called before it is replaced or left off


class KeptThread:
    def __init__(self, duty: Duty, clock: Clock, troubles: Troubles) -> None:
        self._duty, self._clock, self._troubles = duty, clock, troubles
        self._part = f"{duty.name} thread"
        self._back_off = BackOff(FIRST_WAIT_S, LONGEST_WAIT_S, CALM_S)
        self._progress = Progress(self._mark, duty.hang_s)
        self._stopping = threading.Event()
        self._well_at: float | None = None  # set while a trouble stands
        self._replacements = 0
        self._begin()

    def tend(self, now: float) -> bool:
        """Gives whether the appliance can go on as it is."""
        if self._pulse.abandoned:
            return True
        if self._well_at is not None and now >= self._well_at:
            self._well_at = None
            self._troubles(self._part, None)
        if not self._progress.has_stalled(now):
            return True
        if not self._duty.essential:
            self._replace(now)
        return not self._duty.essential

    def close(self) -> None:
        self._stopping.set()
        self._duty.stop()
        if not self._pulse.abandoned:
            self._thread.join(self._duty.stop_s)
            if self._well_at is not None:  # or it would stand against a successor of the same name
                self._troubles(self._part, None)

    def _mark(self) -> object:
        if self._duty.essential and self._well_at is not None:
            return "failing"  # to die again and again is no progress either
        return self._pulse.mark()

    def _replace(self, now: float) -> None:
        self._pulse.abandoned = True
        set_aside(self._thread)
        self._duty.on_hang()
        if self._replacements >= MAX_REPLACEMENTS:
            self._troubles(self._part, LEFT_OFF.format(self._duty.name))
            return
        self._replacements += 1
        self._well_at = now + WELL_AFTER_S
        self._troubles(self._part, HUNG.format(self._duty.name))
        self._begin()

    def _begin(self) -> None:
        self._pulse = Heartbeat()
        self._thread = threading.Thread(
            target=self._run, args=(self._pulse,), name=self._duty.name, daemon=True
        )
        self._thread.start()

    def _run(self, pulse: Heartbeat) -> None:
        be_nice(self._duty.niceness)
        while not pulse.abandoned:
            try:
                self._duty.run(pulse)
                return
            except Exception:
                log.exception("The %s failed", self._part)
            finally:
                pulse.rest()
            if pulse.abandoned:
                return
            self._well_at = math.inf
            self._troubles(self._part, DIED.format(self._duty.name))
            if self._stopping.wait(self._back_off.after_failure(self._clock.monotonic())):
                return
            self._well_at = self._clock.monotonic() + WELL_AFTER_S
