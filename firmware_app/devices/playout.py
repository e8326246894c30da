"""The queue between the voice and a loudspeaker, and the clock that the lips follow."""

import threading
from collections import deque
from dataclasses import dataclass

import numpy as np
import soxr

from firmware_app.contracts.sound import Playback, Yielding
from firmware_app.contracts.speech import Samples, Speech


@dataclass(eq=False)
class Clip:
    samples: Samples
    word_starts_s: list[float]
    is_whole: bool = False
    played: int = 0
    starts_at: float | None = None

    @property
    def has_begun(self) -> bool:
        return self.is_whole or len(self.samples) > 0


class Playout:
    def __init__(self, rate: int, volume: float) -> None:
        self.rate = rate
        self._volume = volume
        self._share = self._last_share = 1.0
        self._clips: deque[Clip] = deque()
        self._lock = threading.Lock()
        self._yielding = Yielding.NONE
        self._gain = 1.0  # at the end of the last block

    @property
    def busy(self) -> bool:
        return bool(self._clips)

    def play(self, speech: Speech) -> Clip:
        clip = Clip(np.zeros(0, np.float32), speech.word_starts_s)
        with self._lock:
            self._clips.append(clip)
        self.extend(clip, speech)
        return clip

    def extend(self, playback: Playback, speech: Speech) -> None:
        assert isinstance(playback, Clip)
        rate = self.rate
        samples = soxr.resample((speech.samples * self._volume).clip(-1, 1), speech.rate, rate)
        with self._lock:
            if rate != self.rate:  # the device changed while resampling, outside the lock
                samples = soxr.resample(samples, rate, self.rate)
            playback.samples, playback.is_whole = samples, not speech.to_come_s

    def set_volume(self, volume: float) -> None:
        self._volume = volume

    def set_share(self, share: float) -> None:
        self._share = share

    def silence(self) -> None:
        with self._lock:
            self._clips.clear()
            self._yielding, self._gain = Yielding.NONE, 1.0

    def give_way(self, yielding: Yielding) -> None:
        """After a stop, it goes on from the start of the word that it broke off."""
        with self._lock:
            if self._gain == 0 and yielding is not Yielding.STOPPED and self._clips:
                clip = self._clips[0]
                starts = (int(start_s * self.rate) for start_s in clip.word_starts_s)
                clip.played = max(start for start in starts if start <= clip.played)
            self._yielding = yielding

    def retune(self, rate: int) -> None:
        """Carry on, at the rate of another device."""
        with self._lock:
            for clip in self._clips:
                clip.samples = soxr.resample(clip.samples, self.rate, rate)
                clip.played = min(len(clip.samples), clip.played * rate // self.rate)
            self.rate = rate

    def fill(self, frames: int, sounds_at: float) -> Samples:
        """The next block, given when its first sample will sound. Silence if nothing is queued."""
        block = np.zeros(frames, np.float32)
        filled = 0
        last_share, share = self._last_share, self._share
        self._last_share = share
        with self._lock:
            before, self._gain = self._gain, self._yielding.value
            if self._gain == 0 and self._clips and not (before and self._clips[0].played):
                if (clip := self._clips[0]).starts_at is not None:
                    clip.starts_at = sounds_at - clip.played / self.rate
                return block
            while self._clips and filled < frames and self._clips[0].has_begun:
                clip = self._clips[0]
                # Set again for every block, so that the lips follow through an underrun.
                clip.starts_at = sounds_at + (filled - clip.played) / self.rate
                part = clip.samples[clip.played : clip.played + frames - filled]
                block[filled : filled + len(part)] = part
                filled += len(part)
                clip.played += len(part)
                if clip.played >= len(clip.samples):
                    if not clip.is_whole:
                        break
                    self._clips.popleft()
            first, last = before * last_share, self._gain * share
        if not first == last == 1:  # a sudden change would click
            block = (block * np.linspace(first, last, frames, dtype=np.float32)).clip(-1, 1)
        return block
