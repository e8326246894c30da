"""Passes sound and button presses to the current hearer, which is new after each restart."""

from collections import deque
from typing import Protocol

import numpy as np

from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.sound import EarState, Listener, Microphone
from firmware_app.contracts.speech import Samples

LEVEL_BLOCKS, LEVEL_S = 25, 0.5


class Hearer(Listener, Microphone, Protocol):
    is_muted: bool  # until someone unmutes it, and not only for a visit


class MicrophoneSwitch:
    """The `Listener` and the `Microphone` of a running appliance. Nothing here waits."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._hearer: Hearer | None = None
        self._is_muted = False  # while there is no hearer
        self._recent: deque[tuple[float, Samples]] = deque(maxlen=LEVEL_BLOCKS)

    def plug(self, hearer: Hearer | None) -> None:
        """A new hearer is muted if the last one was."""
        self._is_muted = self._hearer.is_muted if self._hearer else self._is_muted
        if hearer:
            hearer.is_muted = self._is_muted
        self._hearer = hearer

    def hear(self, samples: Samples, rate: int) -> None:
        if len(samples):
            if not self.state.muted:
                self._recent.append((self._clock.monotonic(), samples))
            if hearer := self._hearer:
                hearer.hear(samples, rate)

    def played(self, samples: Samples, rate: int) -> None:
        if hearer := self._hearer:
            hearer.played(samples, rate)

    @property
    def state(self) -> EarState:
        return hearer.state if (hearer := self._hearer) else EarState(muted=self._is_muted)

    def hold(self, down: bool) -> None:
        if hearer := self._hearer:
            hearer.hold(down)

    def toggle_mute(self, for_visit: bool = False) -> None:
        if hearer := self._hearer:
            hearer.toggle_mute(for_visit)
        else:
            self._is_muted = not (self._is_muted or for_visit)

    @property
    def level_db(self) -> float | None:
        """Of the loudest block just now, or None if the microphone gives nothing."""
        since = self._clock.monotonic() - LEVEL_S
        powers = [np.square(block).mean() for at, block in self._recent.copy() if at >= since]
        return round(10 * float(np.log10(max(powers) + 1e-12)), 1) if powers else None
