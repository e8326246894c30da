"""Finds where sounds come from, and keeps half a minute of that. It keeps no sound."""

import itertools
import math
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from firmware_app.contracts.geometry import Geometry
from firmware_app.contracts.runtime import Clock, Heartbeat, Troubles
from firmware_app.contracts.scene import HeadAngles, Source, unturned
from firmware_app.contracts.speech import Samples
from firmware_app.modules.capture.backlog import Backlog
from firmware_app.modules.capture.space.onsets import (
    HERTZ,
    Bins,
    Calm,
    Onsets,
    OwnVoice,
    Power,
    Spectra,
    power_of,
)

STEP_DEGREES = 5
BEARINGS = np.arange(-180.0, 180.0, STEP_DEGREES)
ELEVATIONS = (10.0, 40.0)  # mouths are above or below the array, which cannot tell by which
IN_LINE = 0.05  # an array this much narrower than it is long is a line
WIDTH_HERTZ_M = 1000.0  # above this, a wide array's beam would fall between two bearings
MOST_VOTES = 120  # in a slice: this bounds the work, and what one bang can count for
SHARPNESS = 8.0
RIVAL_DEGREES = 30
CLEAR_LEAD, ENOUGH_LEAD = 0.5, 2.5

SLICE_S = 0.1  # sound is worked on this much at a time, since every waking has its cost
KEPT_S = 30.0
MAX_QUEUED_SLICES = 20
MAX_PLAYED_BLOCKS = 100
VOICED_LATE_S = 0.25  # the voice detector says so only after a word's onset
LOUD_PERCENTILE = 75  # slices from here up count in full, so that one bang cannot outvote them
FAULTY_SLICES = 30
NOT_RAW = (
    "No direction of sound. Some channels of [array] are silent or copies of another; name the "
    "array itself in audio.microphone, and check the channels' numbers."
)

Played = list[tuple[Samples, int]]


class Steering:
    """Steered response power with the phase transform, in which each onset votes for itself.

    A bin that fits no direction well gives next to no vote, so reflections and aliases add little.
    """

    def __init__(self, geometry: Geometry) -> None:
        positions = geometry.positions_m
        _, (length, width), axes = np.linalg.svd(positions, full_matrices=False)
        is_line = width < IN_LINE * length
        self._possible = _not_mirrored(axes[0]) if is_line else np.ones(len(BEARINGS), bool)
        elevations = ELEVATIONS[:1] if is_line else ELEVATIONS
        delays_s = np.stack([geometry.delays_s(BEARINGS, each) for each in elevations])
        phases = 2 * np.pi * HERTZ[:, None, None] * delays_s.reshape(-1, len(positions))
        self._undo = (np.exp(1j * phases) / len(positions)).astype(np.complex64)
        self._usable = HERTZ * 2 * np.hypot(*positions.T).max() <= WIDTH_HERTZ_M

    def votes(self, bins: Bins, weights: Power, turned: float) -> Power | None:
        """For each of BEARINGS, given how far the array was turned. None if nothing began."""
        frames, pitches = np.nonzero(weights * self._usable)
        if not len(frames):
            return None
        best = np.argsort(weights[frames, pitches])[-MOST_VOTES:]
        frames, pitches = frames[best], pitches[best]
        phases = np.exp(1j * np.angle(bins[frames, :, pitches]))
        fit = power_of((self._undo[pitches] @ phases[..., None])[..., 0])
        each = np.exp(SHARPNESS * (fit - 1))
        each -= each.mean(axis=1, keepdims=True)  # a low note fits everywhere, and says nothing
        votes = (weights[frames, pitches] @ each).reshape(-1, len(BEARINGS)).max(axis=0)
        votes = np.where(self._possible, votes, votes.min())
        return np.asarray(np.interp(BEARINGS - turned, BEARINGS, votes, period=360), np.float32)


def winner(votes: Power) -> tuple[float, float]:
    """The bearing, and a confidence from its lead over the best of those well away from it."""
    best = int(votes.argmax())
    around = np.roll(votes - np.median(votes), -best)
    left, top, right = float(around[-1]), float(around[0]), float(around[1])
    shift = 0.5 * (left - right) / min(left - 2 * top + right, -1e-9)
    steps = RIVAL_DEGREES // STEP_DEGREES
    lead = top - float(around[steps : 1 - steps].max())
    confidence = min(1.0, lead / (CLEAR_LEAD * top + 1e-9)) * lead / (lead + ENOUGH_LEAD)
    return (float(BEARINGS[best]) + shift * STEP_DEGREES + 180) % 360 - 180, confidence


def _not_mirrored(axis: NDArray[np.float64]) -> NDArray[np.bool_]:
    """A line hears both of its sides alike. A bearing behind gives way to its twin in front."""
    twins = 2 * np.arctan2(*axis) - np.radians(BEARINGS)
    forward = np.cos(np.radians(BEARINGS))
    possible: NDArray[np.bool_] = forward >= np.minimum(0, np.cos(twins)) - 1e-6
    return possible


@dataclass(frozen=True, eq=False)
class _Slice:
    at: float  # its end
    votes: Power | None
    power: float
    voiced: bool


class ArrayLocator:
    def __init__(
        self,
        geometry: Geometry,
        clock: Clock,
        voiced: Callable[[], bool],
        head: HeadAngles = unturned,
        troubles: Troubles | None = None,
    ) -> None:
        """`voiced` says whether a voice other than Usher's is being heard just now."""
        self.geometry = geometry
        self._clock = clock
        self._voiced = voiced
        self._head = head
        self._troubles = troubles
        self._steering, self._onsets, self._own_voice = Steering(geometry), Onsets(), OwnVoice()
        self._heard_spectra, self._played_spectra = Spectra(), Spectra()
        self._calm = Calm()
        self._heard: list[Samples] = []
        self._rate = self._frames = self._faulty = 0
        self._played: deque[tuple[Samples, int]] = deque(maxlen=MAX_PLAYED_BLOCKS)
        self._jobs = Backlog(MAX_QUEUED_SLICES)
        self._slices: tuple[_Slice, ...] = ()  # replaced, never changed, so readers need no lock

    def turned(self, at: float) -> float:
        return self._head(at)[0] if self.geometry.on_head else 0.0

    def hear(self, samples: Samples, rate: int) -> None:
        """For the microphone's callback."""
        if rate != self._rate:
            self._rate, self._heard, self._frames = rate, [], 0
        self._heard.append(samples)
        self._frames += len(samples)
        if self._frames >= round(SLICE_S * rate):
            played = [self._played.popleft() for _ in range(len(self._played))]
            job = partial(self._process, self._heard, rate, played, self._clock.monotonic())
            self._heard, self._frames = [], 0
            self._jobs.offer(job)

    def played(self, samples: Samples, rate: int) -> None:
        """For the loudspeaker's callback."""
        self._played.append((samples, rate))

    def run(self, heartbeat: Heartbeat | None = None) -> None:
        """The array's thread, until `close`. If it raises or hangs, it may be run again."""
        self._heard_spectra, self._played_spectra = Spectra(), Spectra()
        self._jobs.work(heartbeat or Heartbeat())

    def catch_up(self) -> None:
        """In place of that thread, for sound that does not come in real time."""
        self._jobs.catch_up()

    def close(self) -> None:
        self._jobs.close()

    def source(self, start: float, end: float) -> Source | None:
        slices = self._slices
        span = [each for each in slices if start < each.at < end + SLICE_S]
        voiced = np.array([each.at for each in slices if each.voiced and each.at > start])
        # Between a visitor's words, a bang from elsewhere must not count.
        times = np.array([each.at for each in span])
        follows = np.append(voiced, math.inf)[np.searchsorted(voiced, times)] - times
        speech = list(itertools.compress(span, follows < VOICED_LATE_S))
        voting = [(each.votes, each.power) for each in speech or span if each.votes is not None]
        if not voting:
            return None
        votes, powers = map(np.array, zip(*voting, strict=True))
        # The nearest voice is the loudest, and others are heard mostly in its pauses.
        weights = np.minimum(1, powers / np.percentile(powers, LOUD_PERCENTILE))
        bearing, confidence = winner(weights @ votes)
        power = sum(each.power for each in speech or span) / len(speech or span)
        return Source(bearing, confidence, 10 * math.log10(power + 1e-12), bool(speech))

    def _process(self, blocks: list[Samples], rate: int, played: Played, at: float) -> None:
        samples = np.concatenate(blocks)
        first, voiced, votes = samples[:, 0], self._voiced(), None
        is_playing = any(block.any() for block, _ in played)
        if self._calm.may_skip(first, voiced or is_playing):
            self._heard_spectra.skip()
        else:
            votes = self._votes(samples, rate, played, at)
        newest = _Slice(at, votes, float(np.square(first).mean()), voiced)
        self._slices = (*self._slices[-round(KEPT_S / SLICE_S) :], newest)

    def _votes(self, samples: Samples, rate: int, played: Played, at: float) -> Power | None:
        bins = self._heard_spectra.of(samples, rate)
        power = power_of(bins).mean(axis=1)
        echo = self._own_voice.bound(self._peaks(played), power.max(axis=0))
        if not self._is_raw(samples):
            return None
        weights = self._onsets.weigh(power, echo)
        return self._steering.votes(bins, weights, self.turned(at - SLICE_S / 2))

    def _peaks(self, played: Played) -> Power:
        peaks: Power = np.zeros(len(HERTZ), np.float32)
        for rate, blocks in itertools.groupby(played, lambda block: block[1]):
            bins = self._played_spectra.of(np.concatenate([block for block, _ in blocks]), rate)
            peaks = np.maximum(peaks, power_of(bins).max(axis=0, initial=0))
        return peaks

    def _is_raw(self, samples: Samples) -> bool:
        """A sound server makes up channels that a device lacks, and they would all point ahead."""
        if not samples.any():  # muted
            return False
        channels = {channel.tobytes() for channel in samples.T if channel.any()}
        is_raw = len(channels) == len(self.geometry.capsules)
        was_reported = self._faulty >= FAULTY_SLICES
        self._faulty = 0 if is_raw else self._faulty + 1
        if self._troubles and was_reported != (self._faulty >= FAULTY_SLICES):
            self._troubles("array", None if is_raw else NOT_RAW)
        return is_raw
