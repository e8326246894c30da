"""Joins the sound devices to whichever ear is awake."""

from collections import deque
from typing import Protocol

import numpy as np

from firmware_app.contracts.microphone import EarState, Microphone
from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.sound import Listener
from firmware_app.contracts.speech import Samples

LEVEL_BLOCKS, LEVEL_S = 25, 0.5


class Hearer(Listener, Microphone, Protocol):
    is_muted: bool  # until someone unmutes it, and not only for a visit


class MicrophoneSwitch:
    """The `Listener` and the `Microphone` of a running appliance. Nothing here waits."""

    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._ear: Hearer | None = None
        self._is_muted = False  # while there is no ear
        self._recent: deque[tuple[float, Samples]] = deque(maxlen=LEVEL_BLOCKS)

    def plug(self, ear: Hearer | None) -> None:
        """A new ear is muted if the last one was."""
        self._is_muted = self._ear.is_muted if self._ear else self._is_muted
        if ear:
            ear.is_muted = self._is_muted
        self._ear = ear

    def hear(self, samples: Samples, rate: int) -> None:
        if len(samples):
            if not self.state.muted:
                self._recent.append((self._clock.monotonic(), samples))
            if ear := self._ear:
                ear.hear(samples, rate)

    def played(self, samples: Samples, rate: int) -> None:
        if ear := self._ear:
            ear.played(samples, rate)

    @property
    def state(self) -> EarState:
        return ear.state if (ear := self._ear) else EarState(muted=self._is_muted)

    def hold(self, down: bool) -> None:
        if ear := self._ear:
            ear.hold(down)

    def toggle_mute(self, for_visit: bool = False) -> None:
        if ear := self._ear:
            ear.toggle_mute(for_visit)
        else:
            self._is_muted = not (self._is_muted or for_visit)

    @property
    def level_db(self) -> float | None:
        """Of the loudest block just now, or None if the microphone gives nothing."""
        since = self._clock.monotonic() - LEVEL_S
        powers = [np.square(block).mean() for at, block in self._recent.copy() if at >= since]
        return round(10 * float(np.log10(max(powers) + 1e-12)), 1) if powers else None
