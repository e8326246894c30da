"""Silero voice activity detection."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from firmware_app.contracts.engines import VAD_WINDOW
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.speech import HEARING_RATE, Samples
from firmware_app.engines.onnx_options import session_from, session_options

CONTEXT = 64  # samples of the window before, which the model wants as well
STATE_SHAPE = (2, 1, 128)
EASED_BY = 0.15  # once speech has begun, it needs this much less of a chance to go on


class SileroDetector:
    """It changes its mind at the second window in a row that says otherwise."""

    def __init__(self, path: Path, threshold: float) -> None:
        try:
            self._session = session_from(path.read_bytes(), session_options(1))
        except Exception as error:  # onnxruntime's errors share no narrower base
            raise UsherError(f"{path} is not a model that loads. Run `usher models`.") from error
        self._threshold = threshold
        self._recent: Samples = np.zeros(CONTEXT + VAD_WINDOW, np.float32)
        self._state: NDArray[np.float32] = np.zeros(STATE_SHAPE, np.float32)
        self._is_speech = self._is_in_doubt = False

    def is_speech(self, window: Samples) -> bool:
        chance = self._chance(window)
        if (chance > self._threshold - EASED_BY * self._is_speech) != self._is_speech:
            self._is_speech ^= self._is_in_doubt
            self._is_in_doubt = not self._is_in_doubt
        elif chance > self._threshold or not self._is_speech:  # a faint window settles nothing
            self._is_in_doubt = False
        return self._is_speech

    def _chance(self, window: Samples) -> float:
        self._recent = np.concatenate([self._recent[len(window) :], window], dtype=np.float32)
        given = {"input": self._recent[None], "state": self._state, "sr": np.array(HEARING_RATE)}
        chance, self._state = self._session.run(None, given)
        return float(chance[0, 0])
