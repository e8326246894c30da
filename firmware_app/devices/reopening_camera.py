"""Keeps a camera open, through calls that fail or never return."""

import queue
import threading
from contextlib import closing
from dataclasses import dataclass

from firmware_app.contracts.camera import CameraDevice, Shot
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.runtime import Clock
from firmware_app.runtime.retry import Retry, RetryPolicy

MAX_THREADS = 16
HUNG = "No camera. It has stopped responding; check its cable."
HUNG_FOR_GOOD = "No camera. It hangs whenever it is opened. Plug it in again, or restart Usher."


@dataclass(frozen=True)
class CameraTimeouts:
    frame_s: float = 1.5
    opening_s: float = 3.5  # up to the first frame
    slow_opening_s: float = 20.0  # the most allowed for a camera that has proved to need longer
    retry_s: float = 1.0


class _Reader(threading.Thread):
    """One opening of the camera. It takes every frame, so that none grows old in a queue."""

    def __init__(self, device: CameraDevice, clock: Clock) -> None:
        super().__init__(name="camera", daemon=True)
        self._device, self._clock = device, clock
        self.results: queue.SimpleQueue[Shot | UsherError | None] = queue.SimpleQueue()
        self.wanted = self.dropped = False
        self.opened_in_s: float | None = None

    def run(self) -> None:
        try:
            self._read()
            self.results.put(None)
        except UsherError as fault:
            self.results.put(fault)
        except Exception as error:  # the cameras' libraries have errors with no common base
            reason = " ".join(str(error).split()).rstrip(".!") or type(error).__name__
            cure = "Check its cable, and that nothing else uses it."
            self.results.put(UsherError(f"No camera. It failed: {reason}. {cure}"))

    def _read(self) -> None:
        began = self._clock.monotonic()
        if not (feed := self._device.open()):
            return
        with closing(feed):
            age_s = feed.wait()
            self.opened_in_s = self._clock.monotonic() - began
            while not self.dropped:
                if self.wanted:
                    self.wanted = False
                    self.results.put(Shot(self._clock.monotonic() - age_s, feed.picture()))
                age_s = feed.wait()


class ReopeningCamera:
    """Its calls are made on a thread that is abandoned if one never returns.

    One thread takes the shots. Another may close it.
    """

    def __init__(self, device: CameraDevice, clock: Clock, timeouts: CameraTimeouts | None = None):
        self._device, self._clock = device, clock
        self._timeouts = timeouts or CameraTimeouts()
        self._reader: _Reader | None = None
        self._dropped: list[_Reader] = []
        self._opened_in_s = 0.0
        self._retry = Retry(RetryPolicy(self._timeouts.retry_s))  # sight reports the trouble
        self._closed = threading.Event()

    def take(self) -> Shot | None:
        timeouts, wait_s = self._timeouts, self._timeouts.frame_s
        if not (reader := self._reader):
            if self._closed.wait(max(0.0, self._retry.due_at - self._clock.monotonic())):
                return None
            reader = self._open()
            wait_s = min(max(timeouts.opening_s, 2 * self._opened_in_s), timeouts.slow_opening_s)
        reader.wanted = True
        try:
            result = None if self._closed.is_set() else reader.results.get(timeout=wait_s)
        except queue.Empty:
            result = UsherError(HUNG)
        if not isinstance(result, Shot):
            self.reopen()
        if isinstance(result, UsherError):
            raise result
        return result

    def reopen(self) -> None:
        self._retry.failed(self._clock.monotonic())
        if reader := self._reader:
            self._reader, reader.dropped = None, True
            self._dropped.append(reader)

    def close(self, wait: bool = True) -> None:
        self._closed.set()
        if reader := self._reader:
            reader.dropped = True
            reader.results.put(None)
            reader.join(self._timeouts.frame_s if wait else 0)

    def _open(self) -> _Reader:
        for reader in self._dropped:
            self._opened_in_s = reader.opened_in_s or self._opened_in_s
        self._dropped = [reader for reader in self._dropped if reader.is_alive()]
        if len(self._dropped) >= MAX_THREADS:
            self.reopen()
            raise UsherError(HUNG_FOR_GOOD)
        reader = _Reader(self._device, self._clock)
        reader.start()
        self._reader = reader
        return reader
