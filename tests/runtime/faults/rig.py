"""A supervisor on a manual clock, looking after real threads."""

import threading
import time

from firmware_app.runtime.supervisor import Supervisor
from firmware_app.runtime.troubles import TroubleList
from tests.virtual import ManualClock


def until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


class Care:
    def __init__(self):
        self.clock, self.troubles = ManualClock(), TroubleList()
        self.supervisor = Supervisor(self.clock, self.troubles)
        self.hung, self.freed = threading.Semaphore(0), threading.Event()

    def hang(self, *_):
        self.hung.release()
        self.freed.wait()

    def wait_for_a_hang(self):
        assert self.hung.acquire(timeout=60)

    def run(self, seconds):
        """Gives whether the watchdog would be fed at the end."""
        for _ in range(seconds):
            self.clock.sleep(1)
            is_fed = self.supervisor.check()
        return is_fed

    def until_hang_is_seen(self, part):
        """No further, or the thread that replaces it might be judged before it has had a turn."""
        self.wait_for_a_hang()
        for seconds in range(1, 1000):
            self.run(1)
            if "hung" in (said := self.troubles.current.get(part, "")) or "hanging" in said:
                return seconds
        raise AssertionError("it was never seen")
