"""What a voice does to the face, with no help from the dialogue thread."""

import itertools
from types import SimpleNamespace

import numpy as np
import pytest

from firmware_app.contracts.face import FPS, Activity
from firmware_app.contracts.sound import EarState
from firmware_app.modules.formation.face.lips import LipTrack
from firmware_app.modules.formation.face_state import FaceState, Line

IDLE, LISTENING = Activity.IDLE, Activity.LISTENING
PHRASE = "#" * 50 + "." * 10  # one character a frame; # is voiced


def play(sound, face_state=None, first=0, **flags):
    face_state = face_state or FaceState(1)
    ears = (EarState(voiced=mark == "#", **flags) for mark in sound)
    return [face_state.frame(n / FPS, ear=ear) for n, ear in enumerate(ears, start=first)]


def labels(frames):
    return [activity for activity, _ in itertools.groupby(frame.activity for frame in frames)]


def dips(sound, activity=LISTENING, seed=1):
    """Degrees by which each frame's head is lower than it would have been in silence."""

    def pitches(sound):
        face_state = FaceState(seed)
        face_state.show(activity, None)
        return np.array([frame.pose.head_pitch for frame in play(sound, face_state)])

    return pitches("." * len(sound)) - pitches(sound)


def nod_starts(dips):
    moving = np.flatnonzero(dips > 1e-6)
    return moving[np.diff(moving, prepend=-99) > 3]


def test_the_look_starts_in_the_first_frame_and_is_plain_within_100_ms():
    frames = play("." * 10 + "#" * 30)
    wide = [frame.pose.shapes.get("eyeWideLeft", 0) for frame in frames]
    assert wide[9] == 0
    assert wide[10] > 0.25 * wide[-1]
    assert wide[9 + FPS // 10] > 0.8 * wide[-1] > 0.4
    assert [frame.activity for frame in frames].index(LISTENING) == 11


@pytest.mark.parametrize(
    ("sound", "shown"),
    [
        ("#.....#..#", [IDLE]),
        ("##", [IDLE, LISTENING, IDLE]),
        (("####..#.##" + "." * 25) * 4, [IDLE, LISTENING, IDLE]),
    ],
)
def test_the_label_does_not_flicker(sound, shown):
    frames = play("." + sound + "." * 2 * FPS)
    assert labels(frames) == shown
    assert not 0 < sum(frame.activity == LISTENING for frame in frames) < FPS
    assert "eyeWideLeft" not in frames[-1].pose.shapes


@pytest.mark.parametrize("flag", ["muted", "button_only"])
def test_it_does_not_pretend_to_listen(flag):
    frames = play(PHRASE * 3, **{flag: True})
    assert labels(frames) == [IDLE]
    assert [frame.pose for frame in frames] == [frame.pose for frame in play("." * len(frames))]


def test_the_button_alone_makes_it_listen_at_once():
    assert labels(play("..", held=True, button_only=True)) == [LISTENING]


def test_a_reply_shows_at_once_and_the_voice_before_it_is_forgotten():
    face_state = FaceState(1)
    play("####", face_state)
    face_state.add_line(Line("Yes.", LipTrack([]), SimpleNamespace(starts_at=0.0)))
    assert labels(play("####", face_state, first=4)) == [Activity.SPEAKING]
    face_state.end_reply("Yes.")
    assert labels(play("....", face_state, first=8)) == [IDLE]


def test_it_nods_gently_at_most_pauses_but_not_all():
    lowered = dips(PHRASE * 30)
    starts = nod_starts(lowered)
    at_pauses = sum(start % len(PHRASE) >= PHRASE.index(".") for start in starts)
    assert 15 <= at_pauses < 30
    assert at_pauses > 0.7 * len(starts)
    assert 4 < lowered.max() <= 8
    assert np.abs(np.diff(lowered)).max() < 2.2


def test_it_nods_now_and_then_through_unbroken_or_choppy_speech():
    for sound in ("#" * 30 * FPS, ("#" * 16 + "." * 5) * 43):
        gaps_s = np.diff(nod_starts(dips(sound))) / FPS
        assert len(gaps_s) >= 5
        assert gaps_s.min() > 1.5 and np.ptp(gaps_s) > 0.3


def test_the_seed_decides_the_nods():
    first, again, other = (list(nod_starts(dips(PHRASE * 10, seed=seed))) for seed in (4, 4, 5))
    assert first == again != other


def test_a_cough_earns_no_nod():
    assert not dips("#####" + "." * 90).any()


@pytest.mark.parametrize("activity", [Activity.THINKING, Activity.SPEAKING])
def test_only_a_listener_nods(activity):
    assert not dips(PHRASE * 5, activity).any()


def test_a_nod_gives_way_to_speech():
    start = nod_starts(dips("#" * 6 * FPS))[0]

    def pitch(mark):
        face_state = FaceState(1)
        face_state.show(LISTENING, None)
        play(mark * (start + 1), face_state)
        face_state.show(Activity.SPEAKING, None)
        return play("." * 7, face_state, first=start + 1)[-1].pose.head_pitch

    assert pitch("#") == pytest.approx(pitch("."), abs=0.3)
