"""Presses a scene's controls in turn, each once it is on the screen."""

import math
from collections import deque
from collections.abc import Callable, Mapping

from firmware_app.contracts.screen import Touch

BETWEEN_S = 0.6  # any sooner might be taken for a double tap
PATIENCE_S = 20.0


class ScriptedTaps:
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
