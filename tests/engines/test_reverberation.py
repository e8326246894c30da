import numpy as np
import pytest
from scipy import signal

from firmware_app.bench.hearing import POCKETSPHINX, made_rooms
from firmware_app.devices.replayed.scene import read_sound
from firmware_app.engines.reverberation import Dereverberator

dried = Dereverberator().dried


@pytest.fixture(scope="module")
def speech():
    return read_sound(min(POCKETSPHINX.glob("librivox/*.wav")), 16_000)


def error_db(heard, wanted):
    return 10 * np.log10(np.square(heard - wanted).sum() / np.square(wanted).sum())


def test_late_reflections_are_weakened(speech, tmp_path):
    room = read_sound(made_rooms(tmp_path)[1], 16_000)
    heard, early = (signal.fftconvolve(speech, r)[: len(speech)] for r in (room, room[:256]))
    assert error_db(dried(heard.astype(np.float32)), early) < error_db(heard, early) - 2


def test_dry_speech_is_left_as_it_was(speech):
    assert np.array_equal(dried(speech), speech)


@pytest.mark.parametrize("length", [0, 1, 12_287, 12_288, 40_001])
@pytest.mark.parametrize("level", [0.0, 1e-6, 1.0])
def test_any_length_and_level_comes_back_finite_and_as_long(length, level):
    tone = (level * np.sin(np.arange(length) / 5)).astype(np.float32)
    assert np.isfinite(result := dried(tone)).all()
    assert (len(result), result.dtype) == (length, np.float32)
