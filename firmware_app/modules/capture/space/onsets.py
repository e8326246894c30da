"""Cuts sound into spectra, and finds the moments at which it comes straight from its source.

Where a frequency has just grown louder, its reflections have not yet arrived. Steady noise, a
room's ringing and whatever the loudspeaker may have caused are all left out.
"""

import math
from collections import deque
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from firmware_app.contracts.speech import Samples

Bins: TypeAlias = NDArray[np.complex64]
Power: TypeAlias = NDArray[np.float32]

FRAME_S = 0.016  # short, so that a sound's first frame holds few of its reflections
FIRST_BIN, LAST_BIN = 5, 112  # 310 Hz to 7 kHz
HERTZ = np.arange(FIRST_BIN, LAST_BIN + 1) / FRAME_S

QUIETEST = 1e-14
RISE = 2.0  # over what was there before
FADING = 0.9  # of a sound's peak, from frame to frame; a live room fades a little faster
OVER_NOISE = 5.0  # of its lowest recent level, which is well under its peaks
NOISE_SMOOTHING, NOISE_CREEP = 0.3, 1.05  # for each slice
STIR, CALM_SLICES = 1.5, 10
ECHO_SLICES = 4  # the devices' delay is unknown, but under this
ECHO_FADING = 0.25
ECHO_MARGIN = 2.0
ECHO_LEARNING_SLICES, ECHO_MEMORY = 8, 0.99


class Spectra:
    """Frames overlap by half, and their bins are the same at any sample rate. Nothing is
    resampled, which would cost more than all the rest."""

    def __init__(self) -> None:
        self._rate = 0
        self._window: Samples = np.zeros(0, np.float32)
        self._rest: Samples = np.zeros(0, np.float32)

    def skip(self) -> None:
        """The next sound does not follow on, and a frame across the gap would hold a click."""
        self._rest = self._rest[:0]

    def of(self, samples: Samples, rate: int) -> Bins:
        """By frame, then by channel if there are several, then by bin."""
        if rate != self._rate:
            self._rate, self._rest = rate, samples[:0]
            window = np.hanning(round(FRAME_S * rate))
            self._window = (window / window.sum()).astype(np.float32)
        samples, size = np.concatenate([self._rest, samples]), len(self._window)
        starts = np.arange(0, len(samples) - size + 1, size // 2)
        self._rest = samples[len(starts) * (size // 2) :]
        bins = np.zeros((len(starts), *samples.shape[1:], len(HERTZ)), np.complex64)
        if len(starts) and samples.any():
            frames = np.lib.stride_tricks.sliding_window_view(samples, size, axis=0)[starts]
            found = np.fft.rfft(frames * self._window)[..., FIRST_BIN : LAST_BIN + 1]
            bins[..., : found.shape[-1]] = found  # a slow sound card lacks the highest
        return bins


def power_of(bins: Bins) -> Power:
    power: Power = np.square(bins.real) + np.square(bins.imag)
    return power


class Calm:
    """Tells when the room is so still that its spectrum need be taken only now and then."""

    def __init__(self) -> None:
        self._floor = math.inf
        self._slices = 0

    def may_skip(self, samples: Samples, is_busy: bool) -> bool:
        level = float(np.square(np.diff(samples)).mean()) + QUIETEST  # without the rumble
        is_still = level < STIR * self._floor and not is_busy
        self._floor = min(self._floor * NOISE_CREEP, level)
        self._slices = self._slices + 1 if is_still else 0
        return self._slices > CALM_SLICES and self._slices % CALM_SLICES > 0


class Onsets:
    def __init__(self) -> None:
        self._peak: Power = np.full(len(HERTZ), QUIETEST, np.float32)
        self._last = self._level = self._peak
        self._noise: Power | None = None

    def weigh(self, power: Power, echo: Power) -> Power:
        """For each frame and bin of a slice, the share of its power that is new."""
        mean: Power = power.mean(axis=0, dtype=np.float32) + QUIETEST
        if self._noise is None:
            self._noise = self._level = 2 * mean  # it falls quickly, and rises slowly
        self._level = self._level + NOISE_SMOOTHING * (mean - self._level)
        self._noise = np.minimum(self._noise * NOISE_CREEP, self._level)
        before = np.empty_like(power)
        for index, frame in enumerate(power):
            before[index] = self._peak  # without the last frame, which overlaps this one
            self._peak = np.maximum(self._peak * FADING + QUIETEST, self._last)
            self._last = frame
        old = RISE * np.maximum(before, OVER_NOISE * self._noise) + echo
        weights: Power = np.maximum(0, 1 - old / (power + QUIETEST))
        return weights


class OwnVoice:
    """The most that the loudspeaker can have put into each bin, wherever it stands."""

    def __init__(self) -> None:
        self._played, self._heard = _Held(), _Held()
        self._played_sum = np.zeros(len(HERTZ), np.float32)
        self._heard_sum = np.zeros(len(HERTZ), np.float32)
        self._learned = 0

    def bound(self, played: Power, heard: Power) -> Power:
        """Takes the peaks of one slice. A visitor's voice only makes it more careful."""
        is_playing = played.any()
        played, heard = self._played.push(played), self._heard.push(heard)
        if is_playing:
            self._learned += 1
            self._played_sum = ECHO_MEMORY * self._played_sum + played
            self._heard_sum = ECHO_MEMORY * self._heard_sum + heard
        if self._learned < ECHO_LEARNING_SLICES:
            bound: Power = np.full(len(HERTZ), self._played.is_fresh, np.float32)  # all, or nothing
        else:
            bound = ECHO_MARGIN * played * self._heard_sum / (self._played_sum + QUIETEST)
        return bound


class _Held:
    """Each bin's recent peak."""

    def __init__(self) -> None:
        self._recent: deque[Power] = deque(maxlen=ECHO_SLICES)
        self._held: Power = np.zeros(len(HERTZ), np.float32)

    @property
    def is_fresh(self) -> bool:
        return any(peaks.any() for peaks in self._recent)

    def push(self, peaks: Power) -> Power:
        self._recent.append(peaks)
        held: Power = np.max([self._held * ECHO_FADING, *self._recent], axis=0)
        self._held = held
        return held
