"""Voiceprints from Resemblyzer's LSTM, through onnxruntime.

A room and its noise make any two voices more alike. So each print has a second row, of decoys:
the same sound as much larger and smaller people would have made it. Likeness to the decoys is
owed to the room, and is taken off.
"""

import math
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from firmware_app.contracts.identity import Voiceprint
from firmware_app.contracts.speech import AUDIBLE, HEARING_RATE, Samples
from firmware_app.engines.mel import mel_filters
from firmware_app.engines.onnx_options import session_options

Floats: TypeAlias = NDArray[np.float32]

FRAME, HOP, BANDS, WINDOW_FRAMES = 400, 160, 40, 160  # as the model was trained
FRAMES_PER_S = HEARING_RATE // HOP
LOUDNESS = 0.05
SHORTEST_S, LONGEST_S = 0.3, 8.0  # of speech; the longest bounds what a turn can cost
SPEECH_BINS = slice(3, 100)  # 120 Hz to 4 kHz
MARGIN_FRAMES = 6  # kept on each side of speech, for its quiet consonants
DECOY_SCALES = (0.7, 1.4)  # of every frequency
DECOY_WEIGHT = 0.5
BATCH = 6  # windows; each takes over a megabyte while it runs


class SpeakerEncoder:
    """The model is loaded when first needed, which for most visitors is never."""

    def __init__(self, path: Path) -> None:
        self._path = path

    @cached_property
    def _session(self) -> Any:
        return onnxruntime.InferenceSession(self._path, session_options(threads=1))

    def measure(self, samples: Samples) -> Voiceprint | None:
        if (power := _speech_in(samples)) is None:
            return None
        voice = _windows(power @ _mel_filters(1.0), overlap=2)
        own = [*voice, *(each[::-1] for each in voice)]  # played backwards it is a second opinion
        decoys = [w for scale in DECOY_SCALES for w in _windows(power @ _mel_filters(scale))]
        mel = np.stack([*own, *decoys], axis=1)
        batches = np.array_split(mel, math.ceil(mel.shape[1] / BATCH), axis=1)
        found = np.concatenate([self._session.run(None, {"mel": each})[0][-1] for each in batches])
        vectors = found / _lengths(found)
        rows = [each.mean(axis=0) for each in np.split(vectors, [len(own)])]
        return Voiceprint(np.stack(rows), len(power) / FRAMES_PER_S)

    def likeness(self, known: Voiceprint, heard: Voiceprint) -> float:
        # A mean is short where its windows disagree, as they do in a live room. Restoring only
        # part of its length gives strangers about the same scores in every room.
        one, other = (each.vectors / np.sqrt(_lengths(each.vectors)) for each in (known, heard))
        scores = one @ other.T
        return float(scores[0, 0] - DECOY_WEIGHT * (scores[0, 1] + scores[1, 0]) / 2)


def _speech_in(samples: Samples) -> Floats | None:
    """The power spectrum of each frame, without the pauses and at one loudness."""
    if len(samples) < SHORTEST_S * HEARING_RATE:
        return None
    frames = np.lib.stride_tricks.sliding_window_view(np.nan_to_num(samples), FRAME)[::HOP]
    taper = np.hanning(FRAME + 1)[:-1].astype(np.float32)
    power = np.square(np.abs(np.fft.rfft(frames * taper)))
    per_mean_square = FRAME / 2 * float(taper @ taper)
    level = np.convolve(power[:, SPEECH_BINS].sum(axis=1), np.full(5, 1 / 5), "same")
    noise = level[level <= np.percentile(level, 15)].mean()
    is_speech = level > max(2 * noise, level.max() / 1000, per_mean_square * AUDIBLE**2 / 100)
    if is_speech.sum() < SHORTEST_S * FRAMES_PER_S / 2:
        return None
    is_kept = np.convolve(is_speech, np.ones(2 * MARGIN_FRAMES + 1), "same") > 0
    gain = LOUDNESS**2 * per_mean_square / power[is_speech].sum(axis=1).mean()
    return np.asarray(power[is_kept][: round(LONGEST_S * FRAMES_PER_S)] * gain, np.float32)


@cache
def _mel_filters(scale: float) -> Floats:
    return mel_filters(BANDS, FRAME, scale).T


def _windows(mel: Floats, overlap: int = 1) -> list[Floats]:
    size = min(WINDOW_FRAMES, len(mel))
    count = 1 + round(overlap * (len(mel) - size) / size)
    return [
        mel[first : first + size] for first in np.linspace(0, len(mel) - size, count, dtype=int)
    ]


def _lengths(vectors: Floats) -> Floats:
    return np.asarray(np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-9), np.float32)
