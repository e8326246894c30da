"""Takes the loudspeaker's echo out of the microphone's sound, in two steps.

WebRTC's canceller leaves next to no echo, but does so by silencing whatever might be one, a visitor
who cuts in included. So a long linear filter goes first. It subtracts only what it can predict,
which keeps the visitor's words whole and leaves WebRTC less to silence.
"""

import numpy as np
import pywebrtc_audio

from firmware_app.contracts.engines import ECHO_FRAME
from firmware_app.contracts.speech import HEARING_RATE, Samples

FRAMES = 64  # of the loudspeaker's past, for the devices' delay and the room's ringing
STEADINESS = 0.9995  # how much of the echo's path is taken to hold from one frame to the next
FIRST_DOUBT = 0.3
TRIMMED_EACH_FRAME = 8
# Both steps let words through until they have heard this many frames from the loudspeaker. So
# meanwhile, sound of which the filter leaves less than this share is taken for echo alone.
LEARNING_FRAMES, MOSTLY_ECHO, SMOOTHING = 600, 0.5, 0.2


class Canceller:
    def __init__(self) -> None:
        self._filter = RoomFilter()
        self._webrtc = pywebrtc_audio.EchoCanceller(HEARING_RATE)
        self._frames_played, self._powers = 0, np.zeros(2)

    def process(self, near: Samples, far: Samples) -> tuple[Samples, Samples]:
        whole = self._filter.subtract(near, far)
        clean = self._webrtc.process(whole, far)
        if self._frames_played < LEARNING_FRAMES:
            self._frames_played += bool(far.any())
            self._powers += SMOOTHING * (np.array([near @ near, whole @ whole]) - self._powers)
            heard, left = self._powers
            if left < MOSTLY_ECHO * heard:
                return np.zeros_like(clean), whole
        return clean, whole


class RoomFilter:
    """A partitioned frequency-domain Kalman filter. It learns least while a visitor speaks."""

    def __init__(self) -> None:
        shape = (FRAMES, ECHO_FRAME + 1)
        self._path = np.zeros(shape, np.complex64)
        self._doubt = np.full(shape, FIRST_DOUBT, np.float32)
        self._doubt *= np.geomspace(1, 0.003, FRAMES)[:, None]  # a room's ringing dies away
        self._played = np.zeros(shape, np.complex64)  # spectra, the newest first
        self._unexplained = np.zeros(shape[1], np.float32)
        self._last: Samples = np.zeros(ECHO_FRAME, np.float32)
        self._silent_frames = FRAMES + 1
        self._turn = 0

    def subtract(self, near: Samples, far: Samples) -> Samples:
        self._silent_frames = 0 if far.any() else self._silent_frames + 1
        if self._silent_frames > FRAMES + 1:
            return near
        self._played[1:] = self._played[:-1]
        self._played[0] = np.fft.rfft(np.concatenate([self._last, far]))
        self._last = far
        echo = np.fft.irfft((self._path * self._played).sum(axis=0))[ECHO_FRAME:]
        rest: Samples = (near - echo).astype(np.float32)
        self._learn(rest)
        return rest

    def _learn(self, rest: Samples) -> None:
        error = np.fft.rfft(np.concatenate([np.zeros_like(rest), rest]))
        self._unexplained += 0.3 * (_power(error) - self._unexplained)
        expected = self._doubt * _power(self._played)
        share = 1 / (expected.sum(axis=0) + 2 * self._unexplained + 1e-9)
        self._path += self._doubt * self._played.conj() * (share * error)
        self._doubt *= STEADINESS * (1 - 0.5 * share * expected)
        self._doubt += (1 - STEADINESS) * _power(self._path)
        # Each part of the path must stay one frame long. Doing a few in turn is enough.
        self._turn = (self._turn + TRIMMED_EACH_FRAME) % FRAMES
        parts = self._path[self._turn : self._turn + TRIMMED_EACH_FRAME]
        parts[:] = np.fft.rfft(np.fft.irfft(parts)[:, :ECHO_FRAME], 2 * ECHO_FRAME)


def _power(spectrum: np.ndarray) -> Samples:
    power: Samples = np.square(spectrum.real) + np.square(spectrum.imag)
    return power
