"""Records the visitor and the program as two channels, so that they share one clock."""

import time
from dataclasses import dataclass
from enum import IntEnum
from typing import IO

import numpy as np

from firmware_app.contracts.speech import AUDIBLE, Samples

RATE = 16_000
BLOCK = RATE // 100
CLOCK_BLOCKS = 200  # on each side of a moment, to place it on the monotonic clock


class Side(IntEnum):
    VISITOR = 0
    PROGRAM = 1


@dataclass(frozen=True)
class Sound:
    """Positions are counted in samples from the start of the tape."""

    start: int
    end: int
    longest_pause: int


class Tape:
    def __init__(self) -> None:
        self._blocks: list[Samples] = []
        self._origins: list[float] = []  # when the tape began, had this block come without delay
        self._audible: dict[Side, list[int]] = {side: [] for side in Side}  # block numbers

    def record(self, stream: IO[bytes]) -> None:
        """Read stereo float32 until the stream ends. Other threads may consult the tape."""
        size = BLOCK * len(Side) * 4
        while len(raw := stream.read(size)) == size:
            number = len(self._blocks)
            self._origins.append(time.monotonic() - (number + 1) * BLOCK / RATE)
            block = np.frombuffer(raw, "<f4").reshape(BLOCK, len(Side)).T
            self._blocks.append(block)
            for side in Side:
                if block[side] @ block[side] > BLOCK * AUDIBLE**2:
                    self._audible[side].append(number)

    @property
    def position(self) -> int:
        return len(self._blocks) * BLOCK

    def quiet_since(self, side: Side) -> int:
        audible = self._audible[side]
        return (audible[-1] + 1) * BLOCK if audible else 0

    def sound(self, side: Side, since: int) -> Sound | None:
        numbers = [number for number in self._audible[side] if number * BLOCK >= since]
        if not numbers:
            return None
        first, last = (
            number * BLOCK + np.flatnonzero(np.abs(self._blocks[number][side]) >= AUDIBLE)
            for number in (numbers[0], numbers[-1])
        )
        pause = (np.diff(numbers).max(initial=1) - 1) * BLOCK
        return Sound(int(first[0]), int(last[-1]) + 1, int(pause))

    def samples(self, side: Side) -> Samples:
        return np.concatenate([block[side] for block in self._blocks])

    def monotonic(self, position: int) -> float:
        """Blocks arrive late but never early, so the promptest one nearby gives the time."""
        number = position // BLOCK
        nearby = self._origins[max(0, number - CLOCK_BLOCKS) : number + CLOCK_BLOCKS]
        return min(nearby) + position / RATE
