import numpy as np
import pytest

from firmware_app.contracts.face import FPS
from firmware_app.contracts.state import AUserState
from firmware_app.engines.piper import PiperSpeaker
from firmware_app.language.en.speech import stands
from firmware_app.language.en.spoken.pronouncer import Pronouncer
from firmware_app.modules.formation.face.gestures import BEAT, SHAKE, plan
from tests.modules.formation.face.rig import Hall, at
from tests.rig import written


@pytest.fixture(scope="module")
def voice(paths):
    return PiperSpeaker(paths.voice, threads=1)


@pytest.mark.parametrize(
    ("clause", "meant"),
    [
        ("Yes.", "yes"),
        ("Oh yes, every day.", "yes"),
        ("Of course you can!", "yes"),
        ("That’s quite right.", "yes"),
        ("You're welcome!", "yes"),
        ("No problem at all.", "yes"),
        ("Yes, but not on Sundays.", "yes"),
        ("No.", "no"),
        ("Of course not.", "no"),
        ("Sadly not, would you like something else?", "no"),
        ("I'm sorry, I don’t know that. A member of staff may be able to help.", "no"),
        ("I'm not sure.", "no"),
        ("That's not something I'll talk about. Can I help?", "no"),
        ("It costs 2.50 and isn't refunded.", "no"),
        ("No dogs are allowed. Guide dogs are welcome.", "no"),
        ("Yes. We don't charge.", "yes no"),
        ("People ask, “Can't I smoke?” The answer to that is: No, sorry.", "no"),
        ("Turn right, and you're right next to it.", ""),
        ("Make sure you know where the notes are, as yesterday.", ""),
        ("Don't miss the view!", ""),
        ("Take bus no. 5 from the no-parking zone.", ""),
        ("Isn't it lovely?", ""),
        ("Please say yes or no.", ""),
        ("If you don't have one, ask at the desk.", ""),
        ("There is a hoist for those who cannot climb.", ""),
        ("It opens at exactly nine.", ""),
        ("", ""),
        ("…?!", ""),
    ],
)
def test_what_agrees_and_what_denies(clause, meant):
    assert " ".join("yes" if stand.agrees else "no" for stand in stands(clause)) == meant


def added(act, seconds=2.0, energy=0.5):
    """What `act(hall)` adds to the head's yaw and pitch, beside a line with no gesture."""

    def angles(act):
        hall = Hall()
        hall.face_state.set_state(AUserState(energy=energy))
        act(hall)
        return np.array([(p.head_yaw, p.head_pitch) for p in hall.poses(seconds)]).T

    return angles(act) - angles(lambda hall: hall.say("Well"))


def test_yes_is_a_nod_and_no_is_a_shake():
    yaw, pitch = added(lambda hall: hall.say("Yes."))
    assert not yaw.any() and pitch.min() < -6 and pitch[-1] == 0
    yaw, pitch = added(lambda hall: hall.say("No."))
    assert not pitch.any() and yaw.min() < -5 < 5 < yaw.max() and yaw[-1] == 0


def test_the_eyes_stay_on_the_visitor_through_a_shake():
    hall = Hall()
    hall.face_state.attend(None, 10)
    hall.say("No.")
    assert at(hall.looks(1.5), 10).all()


def test_energy_scales_a_gesture():
    low, high = (added(lambda hall: hall.say("Yes."), energy=e)[1].min() for e in (0, 1))
    assert high < 3 * low < -3


def test_a_gesture_waits_for_its_own_clause_and_is_made_once():
    def act(hall):
        hall.say("Yes,")
        hall.say("Yes, it is on the left.", after_s=1.5)
        hall.say("Yes, it is on the left. I don't know more.", after_s=3)

    yaw, pitch = added(act, seconds=5)
    assert not pitch[FPS:].any()
    assert np.flatnonzero(yaw)[0] == pytest.approx(3 * FPS, abs=1)


def test_a_nod_outlasts_a_short_reply_and_a_shake_stops_for_the_visitor():
    def act(text, then):
        hall = Hall()
        hall.say(text)
        hall.poses(0.2)
        then(hall.face_state)
        return np.array([(p.head_yaw, p.head_pitch) for p in hall.poses(1)]).T

    def ended(face_state):
        face_state.end_reply("")

    def held(face_state):
        face_state.hold(True)

    assert (act("Yes.", ended) - act("Well", ended))[1, 10:].min() < -4
    assert np.abs(act("No.", held) - act("Well", held))[0, 7:].max() < 0.3


def test_a_real_voice_gets_its_shake_on_the_word(voice):
    spoken = Pronouncer({}).spoken("Tickets are £14.50 or £27.95 but we never take cheques.")
    phonemes = voice.speak(spoken, 1.0).phonemes
    word = phonemes["".join(each.symbol for each in phonemes).index("nˈɛv")]
    hall = Hall()
    hall.say("Tickets", phonemes, spoken=spoken)
    yaws = [pose.head_yaw for pose in hall.poses(phonemes[-1].end_s)]
    (shake,) = (gesture for gesture in plan(spoken, phonemes) if gesture.stroke is SHAKE)
    assert shake.start_s == pytest.approx(word.start_s, abs=0.4)
    assert 0 < np.abs(np.diff(yaws)).argmax() / FPS - shake.start_s < SHAKE.duration_s


def test_a_real_voice_gets_beats_of_head_and_brows_on_its_stresses(voice):
    text = "The garden opens in the morning, and the tower is at the end of the long path."
    phonemes = voice.speak(text, 1.0).phonemes
    peaks_s = sorted(beat.start_s + BEAT.turn_s for beat in plan(text, phonemes))
    assert 3 <= len(peaks_s) <= 7 and np.diff(peaks_s).min() >= 0.8

    def poses(phonemes):
        hall = Hall()
        hall.say(text, phonemes)
        return hall.poses(phonemes[-1].end_s)

    unstressed = [type(p)(p.symbol.replace("ˈ", "ˌ"), p.start_s, p.end_s) for p in phonemes]
    beaten, flat = poses(phonemes), poses(unstressed)  # the same lips
    for peak_s in peaks_s:
        assert any(p.symbol == "ˈ" and abs(p.end_s - peak_s) < 0.2 for p in phonemes)
        on, off = beaten[round(peak_s * FPS) - 1], flat[round(peak_s * FPS) - 1]
        assert -3.1 < on.head_pitch - off.head_pitch < -2
        assert on.shapes["browOuterUpLeft"] > off.shapes["browOuterUpLeft"] + 0.15


def test_not_knowing_an_answer_shakes_the_head(rig):
    rig.replies("How much is parking?")
    yaws = [frame.pose.head_yaw for frame in rig.frames]
    assert rig.all("said")[0] in written(rig.settings, "dont_know")
    assert np.abs(np.diff(yaws)).max() > 4
