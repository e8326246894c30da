"""Servo boards that move nothing, and record what they are told."""

from collections import deque
from dataclasses import dataclass

from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.servos import Board
from firmware_app.devices.servos.pca9685 import step_us

MAX_RECORDED = 50_000


@dataclass(frozen=True, slots=True)
class Sent:
    at: float
    board: Board
    output: int
    pulse_us: float
    powered: bool


class RecordedBoards:
    """Give it to `open_servos` as `connect`."""

    def __init__(self, clock: Clock) -> None:
        self.clock = clock
        self.sent: deque[Sent] = deque(maxlen=MAX_RECORDED)

    def __call__(self, board: Board) -> "_Recorded":
        return _Recorded(board, self)


class _Recorded:
    def __init__(self, board: Board, record: RecordedBoards) -> None:
        self.step_us = step_us(board.frequency_hz)
        self._board, self._record = board, record

    def last_pulse_us(self, output: int) -> float | None:
        return None

    def send(self, output: int, pulse_us: float, powered: bool) -> None:
        now = self._record.clock.monotonic()
        self._record.sent.append(Sent(now, self._board, output, pulse_us, powered))

    def check(self) -> None:
        pass

    def close(self) -> None:
        pass
