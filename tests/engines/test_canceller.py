"""The real echo canceller, in a synthetic room whose echo is as loud as the visitor."""

import numpy as np
import pytest

from firmware_app.contracts.engines import ECHO_FRAME
from firmware_app.engines.echo import Canceller

RATE = 16_000
LAST = slice(-2 * RATE, None)


def babble(seed, seconds=8):
    """Noise with the slope and the syllables of speech."""
    noise = np.random.default_rng(seed).normal(0, 1, seconds * RATE)
    syllables = np.sin(np.arange(len(noise)) * np.pi * (3 + seed) / RATE) ** 2
    sound = np.convolve(noise, 0.8 ** np.arange(30), "same") * syllables
    return 0.08 * sound / sound.std()


def echo_of(played, delay_ms, ringing_s):
    decay = 10 ** (-3 * np.arange(int(ringing_s * RATE)) / (ringing_s * RATE))
    room = 0.05 * np.random.default_rng(9).normal(0, 1, len(decay)) * decay
    room[0] = 1
    room = np.pad(room, (delay_ms * RATE // 1000, 0))
    size = 2 * len(played)
    echo = np.fft.irfft(np.fft.rfft(played, size) * np.fft.rfft(room, size))[: len(played)]
    return echo * played.std() / echo.std()


def cancel(near, far):
    canceller = Canceller()
    frames = (sound.astype(np.float32).reshape(-1, ECHO_FRAME) for sound in (near, far))
    clean, whole = zip(*map(canceller.process, *frames), strict=True)
    return np.concatenate(clean), np.concatenate(whole)


def db_below(loud, quiet):
    return 10 * np.log10(np.square(loud[LAST]).mean() / (np.square(quiet[LAST]).mean() + 1e-20))


ROOMS = pytest.mark.parametrize(("delay_ms", "ringing_s"), [(20, 0.05), (60, 0.4), (200, 0.2)])


@ROOMS
def test_the_echo_is_taken_out(delay_ms, ringing_s):
    played = babble(0)
    echo = echo_of(played, delay_ms, ringing_s)
    clean, whole = cancel(echo, played)
    assert db_below(echo, whole) > 15
    assert db_below(echo, clean) > 30


@ROOMS
def test_a_visitor_who_speaks_over_the_echo_is_kept_whole(delay_ms, ringing_s):
    played, visitor = babble(0), babble(1)
    visitor[: LAST.start] = 0
    _, whole = cancel(echo_of(played, delay_ms, ringing_s) + visitor, played)
    assert db_below(visitor, whole - visitor) > 10


def test_with_the_loudspeaker_silent_the_visitor_is_untouched():
    visitor = babble(1, 3)
    clean, whole = cancel(visitor, 0 * visitor)
    assert np.array_equal(whole, visitor.astype(np.float32))
    assert db_below(visitor, clean) < 3
