"""Lengthens a stream's blocks while it loses samples, which costs a little latency."""

from collections import deque

from firmware_app.devices.streams import BLOCK_S

LONGEST_BLOCK_S = 0.04
TOO_MANY, WITHIN_S = 5, 60.0


class Dropouts:
    def __init__(self) -> None:
        self.block_s = BLOCK_S
        self._times: deque[float] = deque(maxlen=TOO_MANY)

    def note(self, at: float) -> None:
        self._times.append(at)

    def are_frequent(self, now: float) -> bool:
        return len(self._times) == TOO_MANY and now - self._times[0] < WITHIN_S

    def lengthen(self) -> None:
        self.block_s *= 2
        self._times.clear()

    @property
    def can_lengthen(self) -> bool:
        return self.block_s < LONGEST_BLOCK_S
