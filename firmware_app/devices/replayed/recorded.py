"""A screen with scripted taps, GPIO lines and servo boards, which only record what they get."""

import math
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from firmware_app.contracts.runtime import Clock, Events
from firmware_app.contracts.screen import Happening, Lift, Touch
from firmware_app.contracts.servos import Board
from firmware_app.devices.servos.pca9685 import step_us

BETWEEN_S = 0.6  # any sooner might be taken for a double tap
PATIENCE_S = 20.0

MAX_RECORDED = 50_000


class UnseenScreen:
    def __init__(self, size: tuple[int, int] | None) -> None:
        """With a size, every frame is drawn and copied, as for a real panel. With None, none is."""
        self.size = size
        self.pixels = b""
        self._happenings: list[Happening] = []

    def tap(self, touch: Touch) -> None:
        self._happenings += [touch, Lift(touch.finger)]

    def poll(self) -> list[Happening]:
        happenings, self._happenings = self._happenings, []
        return happenings

    def show(self, pixels: memoryview) -> None:
        self.pixels = bytes(pixels)


class ScriptedTaps:
    """Presses a scene's controls in turn, each once it is on the screen."""

    def __init__(self, tap: Callable[[Touch], None], on_missed: Callable[[str], None]) -> None:
        self._tap = tap
        self._on_missed = on_missed
        self._free_at = -math.inf
        self._waiting: deque[tuple[float, str]] = deque()

    def add(self, now: float, name: str) -> None:
        """Any thread may call it."""
        self._waiting.append((now, name))

    def step(self, now: float, targets: Callable[[], Mapping[str, Touch]]) -> None:
        if not self._waiting or now < self._free_at:
            return
        since, name = self._waiting[0]
        if touch := targets().get(name):
            self._tap(touch)
        elif now - max(since, self._free_at) >= PATIENCE_S:
            self._on_missed(name)
        else:
            return
        self._waiting.popleft()
        self._free_at = now + BETWEEN_S

    def give_up(self) -> None:
        """The scene is over."""
        while self._waiting:
            self._on_missed(self._waiting.popleft()[1])


class RecordedOutputs:
    def __init__(self, clock: Clock, events: Events) -> None:
        self._clock = clock
        self._events = events

    def pulse(self, line: str) -> bool:
        self._events("pulse", self._clock.monotonic(), line=line)
        return True

    def release(self) -> None:
        self._events("released", self._clock.monotonic())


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
