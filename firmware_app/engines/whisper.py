"""Speech to text with whisper.cpp."""

import atexit
import math
import statistics
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import _pywhispercpp
import numpy as np
from pywhispercpp.model import Model

from firmware_app.contracts.engines import Transcript
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.speech import HEARING_RATE, Samples
from firmware_app.engines import heap
from firmware_app.engines.preparation import formats
from firmware_app.language import language

# Whisper always encodes 30 s (1,500 positions) unless told otherwise. Encoding less is much
# faster, but with too little it repeats itself.
POSITIONS_PER_S = 50
MIN_POSITIONS = 256
MAX_POSITIONS = 1500
SPARE_POSITIONS = 64
MAX_TOKENS_PER_S = 7  # faster than anyone speaks: it only ends a loop

_pywhispercpp.whisper_log_set(lambda level, text: None)
atexit.register(_pywhispercpp.whisper_log_set, None)  # a callback that outlives Python crashes it


class WhisperRecogniser:
    def __init__(self, path: Path, threads: int) -> None:
        if not formats.is_ggml_whisper(path):  # whisper.cpp can abort on a damaged header
            raise UsherError(f"{path} is not a Whisper model. Replace the file.")
        self._model = Model(
            str(path),
            context_params={"flash_attn": False},  # it is slower for so few positions
            n_threads=threads,
            language=language.code,
            print_progress=False,
            no_context=True,  # one visitor's words must not colour the next one's
            single_segment=True,
            temperature_inc=0.0,  # retries at higher temperatures take seconds and invent words
        )
        self._context = self._model._ctx  # type: ignore[attr-defined]
        if self._context is None:
            raise UsherError(f"{path} is not a Whisper model that loads. Replace the file.")
        self.transcribe(np.zeros(0, np.float32), (), lambda: False)  # the first run is slow

    def transcribe(
        self, samples: Samples, names: Sequence[str], cancelled: Callable[[], bool]
    ) -> Transcript:
        return self._heard(samples, language.code, names, cancelled)

    def transcribe_in(
        self, code: str, samples: Samples, cancelled: Callable[[], bool]
    ) -> Transcript:
        return replace(self._heard(samples, code, (), cancelled), language=code)

    def language_of(self, samples: Samples) -> str:
        """By its first seconds. The library's call that gives every language's chance would hold
        the interpreter lock, and so freeze the face and the sound."""
        first = _padded(samples[: MIN_POSITIONS * HEARING_RATE // POSITIONS_PER_S])
        self._model.transcribe(first, detect_language=True, abort_callback=lambda: False)
        number = _pywhispercpp.whisper_full_lang_id(self._context)
        return str(_pywhispercpp.whisper_lang_str(number))

    def _heard(
        self, samples: Samples, code: str, names: Sequence[str], cancelled: Callable[[], bool]
    ) -> Transcript:
        if cancelled():
            return Transcript("", 0.0)
        samples = _padded(samples)
        seconds = len(samples) / HEARING_RATE
        needed = math.ceil((seconds * POSITIONS_PER_S + SPARE_POSITIONS) / 32) * 32
        segments = self._model.transcribe(
            samples,
            language=code,
            detect_language=False,
            audio_ctx=min(MAX_POSITIONS, max(MIN_POSITIONS, needed)),
            max_tokens=math.ceil(seconds * MAX_TOKENS_PER_S) + 4,
            abort_callback=cancelled,
            initial_prompt=f"{', '.join(names)}." if names else "",
        )
        if cancelled() or not (chances := self._word_chances(len(segments))):
            return Transcript("", 0.0)
        text = " ".join(segment.text for segment in segments)
        return Transcript(text, statistics.geometric_mean(chances), min(chances), min(chances[-2:]))

    def _word_chances(self, segments: int) -> list[float]:
        """Those of timestamps are left out: they are low, and say nothing about the words."""
        whisper, context = _pywhispercpp, self._context
        return [
            max(1e-6, whisper.whisper_full_get_token_p(context, segment, token))
            for segment in range(segments)
            for token in range(whisper.whisper_full_n_tokens(context, segment))
            if whisper.whisper_full_get_token_id(context, segment, token)
            < whisper.whisper_token_eot(context)
        ]


class OtherLanguagesRecogniser:
    """It loads the model when speech is first in doubt."""

    def __init__(self, path: Path, threads: int) -> None:
        self._path, self._threads = path, threads

    def language_of(self, samples: Samples) -> str:
        return self._whisper.language_of(samples)

    def transcribe_in(
        self, code: str, samples: Samples, cancelled: Callable[[], bool]
    ) -> Transcript:
        return self._whisper.transcribe_in(code, samples, cancelled)

    @cached_property
    def _whisper(self) -> WhisperRecogniser:
        with heap.loading():
            return WhisperRecogniser(self._path, self._threads)


def _padded(samples: Samples) -> Samples:
    """whisper.cpp skips anything shorter than a second."""
    return np.pad(samples, (0, max(0, int(1.2 * HEARING_RATE) - len(samples))))
