"""The mel scale, as the speech models were trained on it."""

import numpy as np
from numpy.typing import NDArray

from firmware_app.contracts.speech import HEARING_RATE


def mel_filters(bands: int, fft_size: int, stretch: float = 1.0) -> NDArray[np.float32]:
    """Triangles of equal area on Slaney's scale: 15 mels up to 1 kHz, then 27 per factor of 6.4."""
    mels = np.linspace(0, 15 + 27 * np.log(HEARING_RATE / 2000) / np.log(6.4), bands + 2)
    corners_hz = stretch * np.where(mels < 15, mels * 1000 / 15, 1000 * 6.4 ** ((mels - 15) / 27))
    bins_hz = np.fft.rfftfreq(fft_size, 1 / HEARING_RATE)
    triangles = [
        np.interp(bins_hz, (low, peak, high), (0, 2 / (high - low), 0))
        for low, peak, high in zip(corners_hz, corners_hz[1:], corners_hz[2:], strict=False)
    ]
    return np.array(triangles, np.float32)
