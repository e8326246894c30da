"""The real echo canceller, in a synthetic room whose echo is as loud as the visitor."""

import numpy as np
import pytest

from firmware_app.bench.hearing import POCKETSPHINX
from firmware_app.contracts.engines import ECHO_FRAME, VAD_WINDOW
from firmware_app.devices.replayed.scene import read_sound
from firmware_app.engines.echo import Canceller
from firmware_app.engines.silero import SileroDetector
from firmware_app.modules.control.turn.listening import STOP_AFTER_S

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


def heard_as_a_voice_s(paths, near, far):
    detector = SileroDetector(paths.vad, 0.5)
    clean, _ = cancel(near, far)
    windows = clean[: len(clean) // VAD_WINDOW * VAD_WINDOW].reshape(-1, VAD_WINDOW)
    return np.array([*map(detector.is_speech, windows)]) * VAD_WINDOW / RATE


@pytest.fixture(scope="module")
def voices():
    """A second of silence, and then three of speech."""
    files = sorted((POCKETSPHINX / "librivox").glob("*.wav"))
    sounds = (np.resize(read_sound(file, RATE), 3 * RATE) for file in files)
    return [np.pad(0.08 * sound / sound.std(), (RATE, 0)) for sound in sounds]


def test_its_first_words_after_a_start_are_not_taken_for_a_visitor(paths, voices):
    leaks_s = [
        heard_as_a_voice_s(paths, echo_of(played, delay_ms, 0.14), played).sum()
        for played in voices
        for delay_ms in (60, 120)
    ]
    assert max(leaks_s) < STOP_AFTER_S


def test_a_visitor_can_cut_into_its_first_words(paths, voices):
    played, visitor = voices[0], np.pad(voices[1][2 * RATE :], (2 * RATE, 0))
    voiced_s = heard_as_a_voice_s(paths, echo_of(played, 60, 0.14) + visitor, played)
    assert voiced_s[len(voiced_s) // 2 :].sum() >= STOP_AFTER_S


def test_with_the_loudspeaker_silent_the_visitor_is_untouched():
    visitor = babble(1, 3)
    clean, whole = cancel(visitor, 0 * visitor)
    assert np.array_equal(whole, visitor.astype(np.float32))
    assert db_below(visitor, clean) < 3
