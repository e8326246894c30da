"""Sound, heard and spoken."""

from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Samples: TypeAlias = NDArray[np.float32]  # mono, -1 to 1

HEARING_RATE = 16_000
AUDIBLE = 0.003  # about -50 dB
VOICE_LOUDNESS = 0.15  # what `loudness` gives for a typical clause, at full volume


@dataclass(frozen=True)
class Phoneme:
    """One symbol of Piper's espeak-ng IPA. Stress and length marks, spaces, punctuation and the
    `^` and `$` at a sentence's ends have lengths too, so the phonemes tile the sound."""

    symbol: str
    start_s: float
    end_s: float


@dataclass(frozen=True, eq=False)
class Speech:
    samples: Samples
    rate: int
    phonemes: tuple[Phoneme, ...]
    to_come_s: float = 0.0  # of sound that is still being made; the phonemes cover it

    @property
    def duration_s(self) -> float:
        return len(self.samples) / self.rate + self.to_come_s

    @property
    def word_starts_s(self) -> list[float]:
        return [0.0, *(each.end_s for each in self.phonemes[:-1] if each.symbol in " $")]

    def without_lead_in(self) -> "Speech":
        """From just before its first sound."""
        audible = np.flatnonzero(np.abs(self.samples[: self.rate // 4]) > AUDIBLE)
        first = max(0, int(audible[0]) - self.rate // 200) if len(audible) else 0
        cut_s = first / self.rate
        phonemes = tuple(
            Phoneme(each.symbol, max(0.0, each.start_s - cut_s), max(0.0, each.end_s - cut_s))
            for each in self.phonemes
        )
        return Speech(self.samples[first:], self.rate, phonemes, self.to_come_s)


def loudness(samples: Samples, rate: int) -> float:
    """The RMS of the 20 ms blocks within 20 dB of the loudest, so that pauses do not count."""
    block = rate // 50
    power = np.square(samples[: len(samples) // block * block]).reshape(-1, block).mean(axis=1)
    return float(np.sqrt(power[power >= power.max() / 100].mean())) if power.size else 0.0


def usual_gain(samples: Samples, rate: int) -> float:
    """To a voice's usual loudness, as far as that does not clip."""
    peak = float(np.abs(samples).max(initial=0))
    return min(VOICE_LOUDNESS / loudness(samples, rate), 1 / peak) if peak > AUDIBLE else 1.0
