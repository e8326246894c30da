import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firmware_app.contracts.face import FPS
from firmware_app.contracts.speech import Phoneme
from firmware_app.modules.formation.face.lips import VISEME_OF, VISEMES, LipTrack


def timed(symbols, lengths_ms):
    edges = [0, *itertools.accumulate(length / 1000 for length in lengths_ms)]
    return [Phoneme(s, edges[n], edges[n + 1]) for n, s in enumerate(symbols)]


def track(symbols, each_ms=200):
    return LipTrack(timed(symbols, [each_ms] * len(symbols)))


def nearest_viseme(shapes):
    def distance(name):
        target = VISEMES[name]
        return sum((shapes.get(k, 0) - target.get(k, 0)) ** 2 for k in {*shapes, *target})

    return min(VISEMES, key=distance)


def heard_as(symbols):
    """The viseme late in each slot."""
    lips = track(symbols)
    return [nearest_viseme(lips.shapes(0.2 * n + 0.17)) for n in range(len(symbols))]


def test_there_are_the_15_standard_visemes_and_each_has_a_symbol():
    standard = "sil PP FF TH DD kk CH SS nn RR aa E ih oh ou"
    assert " ".join(VISEMES) == standard
    assert set(VISEME_OF.values()) == set(VISEMES)


@pytest.mark.parametrize(
    ("symbols", "expected"),
    [
        ("^mˈuːn.$", "PP ou ou ou nn sil sil sil"),  # stress looks ahead, length looks back
        ("^fˈaɪv$", "FF aa aa ih FF sil sil"),  # a diphthong moves
        ("^s ʃ$", "SS CH CH sil sil"),  # a space holds the next word's first sound
        ("^s, θ$", "SS sil sil TH sil sil"),  # unless it follows a pause
        ("^hˈɔ$", "oh oh oh sil sil"),
        ("^ˈõˈжs̩$", "oh oh E E SS SS sil sil"),  # accents, unknown letters and diacritics
    ],
)
def test_each_symbol_is_shown_in_the_slot_before_its_own(symbols, expected):
    assert heard_as(symbols) == expected.split()


@pytest.mark.parametrize("symbol", "pbm")
@pytest.mark.parametrize("length_ms", [12, 23, 35, 90])
def test_some_frame_has_the_lips_fully_closed_whatever_the_phase(symbol, length_ms):
    lips = LipTrack(timed(f"^ˈa{symbol}ˈa$", [100, 100, length_ms, 100, 100, 100, 50]))
    for phase in np.linspace(0, 1, 20):
        frames = [lips.shapes((n + phase) / FPS) for n in range(FPS)]
        assert any(f.get("mouthClose") == 1 and not f.get("jawOpen") for f in frames)


def test_a_shape_is_centred_on_its_sound_and_starts_at_most_60_ms_early():
    lips = track("^nˈan$")  # the vowel is heard from 0.215 s to 0.615 s
    times = np.arange(0.15, 0.8, 0.001)
    opened = np.array([lips.shapes(t).get("mouthLowerDownLeft", 0) for t in times])
    assert np.average(times, weights=opened) == pytest.approx(0.415, abs=0.005)
    assert 0.215 - 0.06 <= times[opened > 0][0] < 0.215 - 0.02


def test_the_jaw_keeps_time_with_recorded_piper_speech():
    # "Maybe my map will be a big help." by en_US-ljspeech-medium, and its loudness in each frame.
    symbols = "^mˈeɪbiː maɪ mˈap wɪl biːʲ ɐ bˈɪɡ hˈɛlp.$"
    lengths_ms = (
        "35 46 70 58 35 58 46 35 58 58 70 58 58 58 139 46 46 58 58 70 58 35 58 58 58 58 35 58 "
        "70 46 58 46 35 58 58 81 70 70 23 35 23 "
    )
    loudness = (
        "4 21 33 28 21 21 6 10 9 12 16 9 7 15 18 13 11 8 5 5 6 10 11 10 14 14 4 1 1 0 3 11 11 9 "
        "10 2 1 6 15 12 13 13 3 1 11 12 3 1 0 11 26 23 9 4 3 1 2 9 19 22 22 19 6 2 1 0 0 "
    )
    lips = LipTrack(timed(symbols, map(int, lengths_ms.split())))
    heard = [int(level) for level in loudness.split()]

    def match(lag_s):
        jaw = [lips.shapes((n + 0.5) / FPS + lag_s).get("jawOpen", 0) for n in range(len(heard))]
        return np.corrcoef(jaw, heard)[0, 1]

    assert abs(max(np.arange(-0.15, 0.15, 0.005), key=match)) < 1 / FPS


@settings(derandomize=True, deadline=None)
@given(
    st.lists(
        st.tuples(
            st.sampled_from([*VISEME_OF, *"ˈː _h"]) | st.text(max_size=2), st.integers(0, 300)
        )
    ),
    st.floats(-1, 5),
)
def test_any_phonemes_give_weights_in_range_and_rest_outside_the_sound(parts, position_s):
    lengths_ms = [length for _, length in parts]
    lips = LipTrack(timed([symbol for symbol, _ in parts], lengths_ms))
    assert all(0 <= weight <= 1 for weight in lips.shapes(position_s).values())
    assert lips.shapes(-0.061) == lips.shapes(sum(lengths_ms) / 1000 + 0.061) == {}
