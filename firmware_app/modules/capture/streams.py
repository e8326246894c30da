"""Brings the microphone and the loudspeaker to one rate, and cuts speech at each pause."""

from collections import deque

import numpy as np
import soxr

from firmware_app.contracts.engines import VAD_WINDOW
from firmware_app.contracts.percepts import SpeechBegan, SpeechPaused
from firmware_app.contracts.settings import Hearing
from firmware_app.contracts.speech import HEARING_RATE, Samples

WINDOW_S = VAD_WINDOW / HEARING_RATE
ONSET_WINDOWS = 2  # a click is shorter than this, and "no" is longer
# Work on the answer starts after this, and the detector adds one. Whether it is an end comes later.
PAUSE_WINDOWS = 1
LEAD_IN_WINDOWS = 12  # the detector is late for soft first sounds


class Stream:
    """Takes blocks at any rate, and gives them out at HEARING_RATE in any size."""

    def __init__(self) -> None:
        self._rate = 0
        self._resampler: soxr.ResampleStream | None = None
        self.waiting: Samples = np.zeros(0, np.float32)

    def add(self, samples: Samples, rate: int) -> None:
        if rate != self._rate:
            self._rate = rate
            # The better qualities hold samples back for longer, which would delay every reply.
            resampler = soxr.ResampleStream(rate, HEARING_RATE, 1, quality="LQ")
            self._resampler = None if rate == HEARING_RATE else resampler
        if self._resampler:
            samples = self._resampler.resample_chunk(samples)
        self.waiting = np.concatenate([self.waiting, samples])

    def take(self, count: int) -> Samples:
        taken, self.waiting = self.waiting[:count], self.waiting[count:]
        return taken


class Segmenter:
    """Cuts the microphone's stream at every pause. No I/O: time is counted in windows."""

    def __init__(self, settings: Hearing) -> None:
        self._end_windows = round(settings.end_silence_ms / 1000 / WINDOW_S)
        self._max_windows = round(settings.max_speech_s / WINDOW_S)
        self._lead_in: deque[Samples] = deque(maxlen=LEAD_IN_WINDOWS)
        self._part: list[Samples] = []
        self._voiced = self._silent = 0  # lengths of the current runs
        self._spoken = 0  # since the last long silence
        self._by_button = False

    @property
    def overrun(self) -> bool:
        """Speech has gone on past the limit. A radio must not get a reply for every cut."""
        return self._spoken >= self._max_windows

    @property
    def has_begun(self) -> bool:
        """Between two parts too, while a reply is being guessed at."""
        return bool(self._part or self._spoken)

    @property
    def part(self) -> list[Samples]:
        """The windows of speech since the last pause. Any thread may read it."""
        return list(self._part)

    def push(
        self, window: Samples, is_speech: bool, at: float, held: bool = False
    ) -> SpeechBegan | SpeechPaused | None:
        """`at` is when the window ended. While the talk button is `held`, there are no pauses."""
        if held != self._by_button:
            self._by_button, self._spoken = held, 0
            if self._part:
                return self._paused(at, final=not held)
        self._voiced = self._voiced + 1 if is_speech else 0
        self._silent = 0 if is_speech or held else self._silent + 1
        if self._silent >= self._end_windows:
            self._spoken = 0
        if self._part:
            self._part.append(window)
            self._spoken += 1
            if self.overrun or self._silent >= PAUSE_WINDOWS:
                return self._paused(at - self._silent * WINDOW_S, final=self.overrun)
        elif not self.overrun:
            self._lead_in.append(window)
            if held or self._voiced >= ONSET_WINDOWS:
                self._part = list(self._lead_in)[-1 if held else 0 :]
                self._spoken += len(self._part)
                return SpeechBegan(at - (0 if held else ONSET_WINDOWS * WINDOW_S), held)
        return None

    def discard(self, at: float) -> SpeechPaused | None:
        """Drop what has been heard. Whoever was told that speech began is told that it is over."""
        had_begun = self.has_begun
        self._part = []
        self._lead_in.clear()
        self._voiced = self._silent = self._spoken = 0
        return SpeechPaused(np.zeros(0, np.float32), at, final=True) if had_begun else None

    def _paused(self, at: float, final: bool) -> SpeechPaused:
        samples, self._part = np.concatenate(self._part), []
        self._lead_in.clear()
        return SpeechPaused(samples, at, final)
