"""Jobs that an audio callback hands to a thread. Neither handing over nor closing ever waits."""

import queue
from collections import deque
from collections.abc import Callable

from firmware_app.contracts.runtime import Heartbeat


class Backlog:
    def __init__(self, most: int) -> None:
        self._most = most
        self._jobs: deque[Callable[[], None]] = deque()
        self._calls: queue.SimpleQueue[bool] = queue.SimpleQueue()  # False is to close

    def __len__(self) -> int:
        return len(self._jobs)

    def offer(self, job: Callable[[], None], can_wait: bool = False) -> None:
        """It is dropped if the thread has fallen too far behind.

        One that can wait is done with the next that cannot, since to wake a thread for each small
        block of sound costs more than the work on it."""
        if len(self._jobs) < self._most:
            self._jobs.append(job)
        if not can_wait and self._calls.empty():
            self._calls.put(True)

    def work(self, heartbeat: Heartbeat) -> None:
        """Until `close`."""
        is_open = True
        self.catch_up(heartbeat)
        while is_open and not heartbeat.abandoned:
            is_open = self._calls.get()
            self.catch_up(heartbeat)

    def catch_up(self, heartbeat: Heartbeat | None = None) -> None:
        heartbeat = heartbeat or Heartbeat()
        while self._jobs and not heartbeat.abandoned:
            heartbeat.beat()
            self._jobs.popleft()()
        heartbeat.rest()

    def close(self) -> None:
        self._calls.put(False)
