"""Speaks other languages with eSpeak NG, through the system's library, which times each phoneme."""

import ctypes
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from firmware_app.contracts.speech import Phoneme, Speech, usual_gain

WORDS_A_MINUTE = 150  # slower than its own, since it is harder to follow than Piper
VARIANT = "f3"
SHORTEST_PAUSE_S = 0.08  # in which the mouth closes
# From speak_lib.h.
_SYNCHRONOUS, _PHONEME_EVENTS, _IN_IPA, _DONT_EXIT = 2, 1, 2, 0x8000
_RATE, _BY_CHARACTER, _UTF8 = 1, 1, 1
_LAST, _WORD, _PHONEME = 0, 1, 7


class _Event(ctypes.Structure):
    _fields_ = (
        *((name, ctypes.c_int) for name in ("kind", "id", "position", "length", "at_ms", "sample")),
        ("user_data", ctypes.c_void_p),
        ("symbols", ctypes.c_char * 8),
    )


_Callback = ctypes.CFUNCTYPE(
    ctypes.c_int, ctypes.POINTER(ctypes.c_short), ctypes.c_int, ctypes.POINTER(_Event)
)


class EspeakVoices:
    """The library has one state, so only one thread may speak."""

    def speak(self, text: str, code: str, pace: float) -> Speech:
        library, rate = _opened()
        stretches: list[bytes] = []
        starts: list[tuple[str, float]] = []

        def take(sound: Any, count: int, events: Any) -> int:
            stretches.append(ctypes.string_at(sound, 2 * count) if sound else b"")
            for event in events:
                if event.kind == _LAST:
                    break
                if event.kind in (_WORD, _PHONEME):
                    symbols = " " if event.kind == _WORD else event.symbols.decode(errors="ignore")
                    starts.append((symbols, event.at_ms / 1000))
            return 0

        library.espeak_SetSynthCallback(held := _Callback(take))
        if library.espeak_SetVoiceByName(f"{code}+{VARIANT}".encode()):
            raise LookupError(f"eSpeak NG has no voice for {code}")
        library.espeak_SetParameter(_RATE, round(WORDS_A_MINUTE * pace), 0)
        size = ctypes.c_size_t(len(encoded := text.encode()) + 1)
        library.espeak_Synth(encoded, size, 0, _BY_CHARACTER, 0, _UTF8, None, None)
        del held  # only now may it be freed
        samples = (np.frombuffer(b"".join(stretches), np.int16) / 2**15).astype(np.float32)
        phonemes = _tiled(starts[1:], len(samples) / rate)
        return Speech(samples * usual_gain(samples, rate), rate, phonemes)


@cache
def _opened() -> tuple[ctypes.CDLL, int]:
    library, options = ctypes.CDLL("libespeak-ng.so.1"), _PHONEME_EVENTS | _IN_IPA | _DONT_EXIT
    return library, library.espeak_Initialize(_SYNCHRONOUS, 0, None, options)


def _tiled(starts: list[tuple[str, float]], length_s: float) -> tuple[Phoneme, ...]:
    """In Piper's manner, which the lips expect: each symbol's slot begins where its sound ends."""
    ends = [("^", 0.0)]
    for (symbols, start_s), (_, end_s) in pairwise([*starts, ("", length_s)]):
        symbols = symbols or ("," if end_s - start_s >= SHORTEST_PAUSE_S else "_")
        shares = np.linspace(start_s, end_s, len(symbols) + 1)[1:].tolist()
        ends += zip(symbols, shares, strict=True)
    slots = pairwise([*ends, ("", length_s)])
    return tuple(Phoneme(symbol, start_s, end_s) for (symbol, start_s), (_, end_s) in slots)
