import threading

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.geometry import apart, geometry_of
from firmware_app.modules.capture.space.addressee import SURE, sure_bearing
from firmware_app.runtime.troubles import TroubleList
from tests.modules.capture.space.rig import DIAMOND, RATE, Ears, array, from_bearing, syllables

VOICE = syllables(1.2)
SQUARE = [(33, -33), (33, 33), (-33, 33), (-33, -33)]
PAIR, BAR = [(-30, 0), (30, 0)], [(x, 0) for x in (-60, -20, 20, 60)]
RING = [(120 * np.sin(a), 120 * np.cos(a)) for a in np.arange(16) * np.pi / 8]
WIDE = [(-400, 0), (400, 0), (0, 300)]


@pytest.mark.parametrize(
    ("stated", "names"),
    [
        (array([(0, 0)]), "one microphone"),
        (array([(0, 0), (30, 0), (30, 0)]), "channels 1 and 2 under 5 mm"),
        (array([(-0.032, 0), (0.032, 0)]), "in millimetres"),
        (array(PAIR, preset="respeaker-4-usb"), "both array.preset and array.microphones"),
        (
            array(microphones=[{"channel": 3, "right_mm": x, "forward_mm": 0} for x in (0, 40)]),
            "channel 3 twice",
        ),
    ],
)
def test_a_geometry_that_cannot_work_is_refused(stated, names):
    with pytest.raises(UsherError, match=names):
        geometry_of(stated)


def test_there_is_no_array_by_default(settings):
    assert geometry_of(settings.array) is None


@pytest.mark.parametrize(
    ("preset", "positions"), [("respeaker-4-usb", DIAMOND), ("respeaker-xvf3800", SQUARE)]
)
@settings(max_examples=12, derandomize=True, deadline=None)
@given(degrees=st.floats(-180, 180), yaw=st.floats(-180, 360))
def test_a_voice_is_found_all_round_however_the_array_is_mounted(preset, positions, degrees, yaw):
    ears = Ears((), preset=preset, yaw_degrees=yaw)
    source = ears.hear(from_bearing(VOICE, degrees - yaw, positions))
    assert apart(sure_bearing(source), degrees) < 3
    assert -180 <= source.bearing <= 180


@pytest.mark.parametrize("positions", [PAIR, BAR, RING, WIDE], ids=["2", "bar", "16", "wide"])
@pytest.mark.parametrize("degrees", [-48, 0, 22])
def test_any_stated_geometry_works(positions, degrees):
    source = Ears(positions).hear(from_bearing(VOICE, degrees, positions))
    assert apart(sure_bearing(source), degrees) < 4


@pytest.mark.parametrize("yaw", [0, 180])
def test_a_line_takes_a_voice_to_be_in_front(yaw):
    source = Ears(BAR, yaw_degrees=yaw).hear(from_bearing(VOICE, 150 - yaw, BAR))
    assert apart(source.bearing, 30) < 4


def test_a_line_that_points_forward_admits_that_it_cannot_tell_left_from_right():
    assert Ears(BAR, yaw_degrees=90).hear(from_bearing(VOICE, 40 - 90, BAR)).confidence < SURE


@pytest.mark.parametrize("rate", [8_000, 22_050, 44_100, 48_000])
def test_any_rate_gives_the_same_bearing(rate):
    heard = from_bearing(syllables(1.2, rate=rate), -35, rate=rate)
    assert apart(sure_bearing(Ears().hear(heard, rate=rate)), -35) < 3


def test_it_allows_for_a_head_that_turns_during_the_speech():
    head = {"head": lambda at: (40.0 if at > 2.3 else -20.0, 0.0)}
    heard = np.concatenate([from_bearing(VOICE, 30), from_bearing(VOICE, -30, after_s=0.2)])
    assert apart(sure_bearing(Ears(options=head, on_head=True).hear(heard)), 10) < 3
    assert apart(Ears(options=head).hear(from_bearing(VOICE, 30)).bearing, 30) < 3


def test_each_span_has_its_own_source_and_level_for_half_a_minute():
    ears = Ears()
    loud = ears.hear(from_bearing(VOICE, -60))
    ears.voiced = False
    quiet = ears.hear(from_bearing(VOICE / 100, 45), hiss=1e-6)
    assert (round(quiet.bearing / 5), quiet.is_speech, loud.is_speech) == (9, False, True)
    assert loud.level_db - quiet.level_db == pytest.approx(40, abs=1)
    assert apart(ears.locator.source(0, 2.3).bearing, -60) < 3
    assert ears.hear(np.zeros((31 * RATE, 4)), hiss=0) is None
    assert ears.locator.source(0, 5) is None


def test_a_louder_fan_does_not_draw_it_away():
    fan = from_bearing(np.random.default_rng(1).normal(0, 0.06, 2 * RATE + 3200), 100, after_s=0)
    assert fan.std() > from_bearing(VOICE, -20).std()
    assert sure_bearing(Ears().hear(fan)) is None
    assert apart(Ears().hear(fan + from_bearing(VOICE, -20)).bearing, -20) < 8


def test_a_long_stillness_is_mostly_skipped_but_the_first_word_after_it_is_not(monkeypatch):
    ears, transforms, transform = Ears(), [], np.fft.rfft
    word, ears.voiced = from_bearing(VOICE[: RATE // 3], 50, after_s=0.03), False
    monkeypatch.setattr(np.fft, "rfft", lambda frames: transforms.append(1) or transform(frames))
    assert ears.hear(np.zeros((20 * RATE, 4))) is None
    assert len(transforms) < 40  # of 200 slices
    assert apart(ears.hear(word).bearing, 50) < 3


def test_clatter_without_a_direction_has_no_sure_bearing():
    heard = np.stack([np.pad(syllables(3, seed), (RATE, 0)) for seed in range(4)], axis=1)
    assert sure_bearing(Ears().hear(heard)) is None


def test_a_noise_between_words_does_not_count():
    ears = Ears()
    ears.voiced = False
    ears.hear(from_bearing(syllables(3, seed=1), 120))
    ears.voiced = True
    ears.hear(from_bearing(VOICE[: RATE // 2], -15, after_s=0.3))
    assert apart(ears.locator.source(0, ears.clock.now).bearing, -15) < 3


@pytest.mark.parametrize("delay_s", [0.02, 0.25])
def test_it_points_at_a_visitor_who_talks_over_it_and_never_at_itself(delay_s):
    own = np.pad(syllables(5, seed=2), (RATE, 0))
    echo = from_bearing(own, 130, after_s=delay_s)[: len(own)]
    visitor = from_bearing(VOICE, -25, after_s=4.7)
    assert apart(sure_bearing(Ears().hear(echo + visitor)), 130) < 5  # if it is not told
    assert sure_bearing(Ears().hear(echo, own)) is None
    assert apart(sure_bearing(Ears().hear(echo + visitor, own)), -25) < 5


def test_channels_that_a_sound_server_made_up_are_reported():
    troubles = TroubleList()
    ears = Ears(PAIR, options={"troubles": troubles})
    assert ears.hear(np.zeros((4 * RATE, 2)), hiss=0) is None
    assert troubles.current == {}
    mono = np.random.default_rng(0).normal(0, 1e-4, 4 * RATE) + syllables(4)
    assert ears.hear(np.stack([mono, mono], axis=1), hiss=0) is None
    assert troubles.headline("array") == "No direction of sound"
    assert apart(ears.hear(from_bearing(VOICE, 30, PAIR)).bearing, 30) < 4
    assert troubles.current == {}


def test_the_callbacks_never_wait_for_its_thread():
    ears = Ears()
    heard = np.concatenate([from_bearing(VOICE, 70, after_s=0.5), np.zeros((20 * RATE, 4))])
    for block in heard.astype(np.float32).reshape(-1, RATE // 10, 4):
        ears.clock.sleep(0.1)
        ears.locator.hear(block, RATE)
    assert ears.locator.source(0, 2) is None
    (thread := threading.Thread(target=ears.locator.run)).start()
    ears.locator.close()
    thread.join()
    assert apart(ears.locator.source(0, 2).bearing, 70) < 3
