"""Takes a room's ringing out of speech, by weighted prediction error (Nakatani and others, 2010).

In each band, what the frames a little earlier can predict is the room, and not the voice.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from firmware_app.contracts.speech import Samples

FRAME, HOP = 512, 128  # samples
DELAY, TAPS = 2, 24  # frames; the first reflections help a recogniser, and are left
BANDS = 128  # up to 4 kHz, above which rooms ring little
BANDS_AT_ONCE = 8  # all together would take 10 MB for each second of speech
ROUNDS = 2
QUIETEST = 1e-3  # of a band's mean power, so that silence does not outweigh the speech
RINGS_FROM = 0.07  # of the power. In a dry room it removes less, and that is a part of the voice
LEAST_FRAMES = 4 * TAPS  # with fewer it would predict the voice itself


class Dereverberator:
    def dried(self, samples: Samples) -> Samples:
        if len(samples) < LEAST_FRAMES * HOP:
            return samples
        window = np.hanning(FRAME + 1)[:-1].astype(np.float32)
        frames = sliding_window_view(np.pad(samples, FRAME), FRAME)[::HOP]
        spectrum = np.fft.rfft(frames * window).T.astype(np.complex64)
        for bands in np.split(spectrum[:BANDS], BANDS // BANDS_AT_ONCE):
            bands[:] = _unpredicted(bands)
        pieces = (np.fft.irfft(spectrum.T) * window).reshape(len(frames), -1, HOP)
        joined = np.zeros((len(frames) + FRAME // HOP, HOP), np.float32)
        for part in range(FRAME // HOP):
            joined[part : part + len(frames)] += pieces[:, part]
        gain = np.square(window).sum() / HOP
        result = np.asarray(joined.ravel()[FRAME:][: len(samples)] / gain, np.float32)
        rings = np.square(result - samples).sum() > RINGS_FROM * np.square(samples).sum()
        return result if rings else samples


def _unpredicted(heard: NDArray[np.complex64]) -> NDArray[np.complex64]:
    """Each row is a band, and each column a frame."""
    padded = np.pad(heard, ((0, 0), (DELAY + TAPS - 1, 0)))
    past = np.ascontiguousarray(sliding_window_view(padded, heard.shape[1], axis=1)[:, :TAPS])
    floor = QUIETEST * np.square(np.abs(heard)).mean(axis=1, keepdims=True) + 1e-12
    conjugate, dry = past.conj(), heard
    for _ in range(ROUNDS):
        weighted = conjugate / np.maximum(np.square(np.abs(dry)), floor)[:, None]
        spread = weighted @ past.mT + np.eye(TAPS, dtype=np.float32)
        dry = heard - (np.linalg.solve(spread, weighted @ heard[..., None]).mT @ past)[:, 0]
    return dry
