import math
import random
from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import settings as limits
from hypothesis import strategies as st

from firmware_app import bundled
from firmware_app.contracts.face import FPS, Activity, Frame
from firmware_app.contracts.scene import Person
from firmware_app.contracts.sound import EarState
from firmware_app.modules.formation.drawing.painter import Painter
from tests.modules.formation.face.rig import Hall, at

ANN, BOB = Person(1, -20, salience=0.7), Person(2, 15, salience=0.5)
PAN_TILT = (bundled.CONFIG / "rigs/pan-tilt.toml").read_text("utf-8")


def listening_to(*people):
    hall = Hall(*people)
    hall.face_state.show(Activity.LISTENING, None)
    hall.looks(1)
    return hall


@pytest.mark.parametrize("activity", [Activity.IDLE, Activity.LISTENING, Activity.SPEAKING])
@pytest.mark.parametrize("bearing", [-28, 12, 25])
def test_the_eyes_are_on_a_new_face_in_two_frames_and_the_head_comes_after(activity, bearing):
    for seed in range(8):
        hall = Hall(seed=seed)
        hall.face_state.show(activity, None)
        hall.looks(1 + seed / 3)
        hall.holds(Person(1, bearing, elevation=-10))
        _, second, *_, last = hall.poses(1)
        assert second.head_yaw + second.gaze_yaw == pytest.approx(bearing, abs=4)
        assert second.head_pitch + second.gaze_pitch == pytest.approx(-10, abs=4)
        assert last.head_yaw / bearing > second.head_yaw / bearing + 0.1


def test_a_newcomer_gets_a_look_but_not_while_it_listens_to_someone():
    hall = Hall(ANN)
    hall.looks(1)
    hall.holds(ANN, Person(2, 15, salience=0.1, arrived=False))
    looks = at(hall.looks(12), 15)
    assert looks[1] and not looks[FPS:].any()  # only passing, so it gets no more

    hall = listening_to(ANN)
    hall.holds(ANN, BOB)
    assert at(hall.looks(12), -20).all()


def test_a_stream_of_passers_by_does_not_steal_a_reply():
    hall, looks = Hall(ANN), []
    hall.say("Well")
    for track in range(2, 42):
        hall.holds(ANN, Person(track, 15, salience=0.2, arrived=False))
        looks += list(hall.looks(0.5))
    assert at(np.array(looks), -20).mean() > 0.75


def test_it_follows_a_walker():
    hall = listening_to(Person(1, -30))
    for bearing in range(-30, 31, 2):
        hall.holds(Person(1, bearing))
        assert at(hall.looks(0.1)[-1], bearing)


def test_a_rival_must_lead_clearly_and_for_a_while():
    hall = listening_to(ANN, BOB)
    for salience, seconds in [(0.8, 5), (1.0, 0.5), (0.5, 0.1), (1.0, 0.5), (0.5, 0.1)]:
        hall.holds(ANN, Person(2, 15, salience=salience))
        assert at(hall.looks(seconds), -20).all()
    hall.holds(ANN, Person(2, 15, salience=1.0))
    assert at(hall.looks(1.2)[-1], 15)


def test_it_attends_to_the_speaker_until_the_talk_has_lapsed():
    hall = listening_to(ANN, BOB)
    hall.face_state.attend(2, 15)
    assert at(hall.looks(30)[4:], 15).all()
    hall.face_state.show(Activity.IDLE, None)
    assert at(hall.looks(8), 15).mean() > 0.6
    assert at(hall.looks(10), -20).mean() > 0.6


def test_it_can_be_told_to_choose_for_itself_again():
    hall = listening_to(ANN, BOB)
    hall.face_state.attend(2, None)
    assert at(hall.looks(1)[-1], 15)
    hall.face_state.attend(None, None)
    assert at(hall.looks(1.5)[-1], -20)


@pytest.mark.parametrize("track", [None, 9])
def test_it_turns_to_an_unseen_voice_and_takes_the_face_that_appears_there(track):
    hall = listening_to(ANN)
    hall.face_state.attend(track, 40)
    assert at(hall.looks(5)[FPS:], 40).all()
    hall.holds(ANN, Person(3, 30, salience=0.1))
    assert at(hall.looks(5)[2:], 30).all()


def test_without_a_camera_a_voice_is_faced_and_later_forgotten():
    hall = Hall()
    hall.sighting = None
    hall.face_state.attend(None, 330)
    assert at(hall.looks(7)[FPS:], -30).all()
    assert abs(np.median(hall.looks(20))) < 3


@pytest.mark.parametrize("others", [(), (BOB,)])
def test_a_lost_face_is_held_for_two_seconds(others):
    hall = listening_to(ANN, *others)
    hall.holds(Person(1, -20, salience=0.7, occlusion=1), *others)
    assert at(hall.looks(1), -20).all()
    hall.holds(*others)
    assert at(hall.looks(0.9), -20).all()
    assert at(hall.looks(0.6)[-1], 15 if others else 0)


@pytest.mark.parametrize("activity", [Activity.IDLE, Activity.SPEAKING])
def test_a_group_shares_its_glances_and_the_one_attended_to_gets_most(activity):
    hall = Hall(ANN, BOB, Person(3, 0, salience=0.3))
    hall.face_state.show(activity, None)
    looks = hall.looks(60)
    assert 0.65 < at(looks, -20).mean() < 0.9
    assert min(at(looks, 15).mean(), at(looks, 0).mean()) > 0.07


def test_to_think_it_looks_away_from_the_visitor_and_comes_back():
    hall = listening_to(BOB)
    hall.face_state.show(Activity.THINKING, None)
    poses = hall.poses(2.2)
    on = at(np.array([pose.head_yaw + pose.gaze_yaw for pose in poses]), 15)
    assert not on[FPS // 2] and on[-1]
    assert np.ptp([pose.head_yaw for pose in poses]) < 3


def test_a_trackers_jitter_does_not_reach_the_head():
    hall, chance, yaws = listening_to(BOB), random.Random(1), []
    for _ in range(100):
        hall.holds(Person(2, 15 + chance.uniform(-3, 3)))
        yaws += [pose.head_yaw for pose in hall.poses(0.1)]
    assert np.ptp(yaws[FPS:]) < 2


@pytest.mark.parametrize(("degrees", "look"), [(40, 40), (-90, -55), (270, -55), (170, 55)])
def test_it_turns_towards_the_place_as_the_reply_sounds_and_comes_back(degrees, look):
    hall = Hall(BOB)
    hall.face_state.point(degrees)
    hall.say("Over there", after_s=1)
    assert at(hall.looks(1.1), 15).all()
    turned = hall.poses(1.5)[-1]
    assert at(turned.head_yaw + turned.gaze_yaw, look)
    assert turned.head_yaw * math.copysign(1, look) > 20
    assert at(hall.looks(1.5)[-1], 15)
    hall.face_state.end_reply("Over there")
    hall.say("Something else")
    assert at(hall.looks(3), 15).all()


def test_it_stops_pointing_when_the_visitor_cuts_in():
    hall = Hall(BOB)
    hall.face_state.point(-90)
    hall.say("Over there")
    hall.looks(1)
    hall.face_state.hold(True)
    assert at(hall.looks(0.5)[-1], 15)


def test_the_drawn_face_looks_to_the_side_where_the_visitor_stands(settings):
    """Someone on the avatar's right faces the left of the picture."""

    def pupils_x(bearing):
        pose = listening_to(Person(1, bearing)).poses(0.1)[-1]
        painter = Painter((800, 480), 0, settings.look.model_copy(update={"background": "#ffffff"}))
        pixels = np.frombuffer(painter.paint(Frame(0, pose, Activity.IDLE)), np.uint8)
        x, y = (
            round(share * size) for share, size in zip(painter.face_centre, (800, 480), strict=True)
        )
        eyes = pixels.reshape(480, 800, 4)[y - 20 : y + 30, x - 150 : x + 150, :3]
        return np.nonzero(eyes.max(axis=2) < 30)[1].mean()

    assert pupils_x(25) + 15 < pupils_x(0) < pupils_x(-25) - 15


def driven(bench, *people, rig=PAN_TILT):
    hall, frames = Hall(*people), []
    hall.face_state.drive(bench.start(rig))

    def run(seconds, voiced=lambda now: False):
        def frame(now):
            frames.append(hall.face_state.frame(now, ear=EarState(voiced=voiced(now))))

        bench.run(seconds, frame=frame)
        return frames[-1].pose, bench.driver.angles(bench.clock.now)[0]

    return hall, run


@pytest.mark.parametrize("carried", [True, False])
def test_a_screen_on_the_head_does_not_turn_twice(bench, carried):
    rig = PAN_TILT.replace("screen = true", f"screen = {str(carried).lower()}")
    _, run = driven(bench, Person(1, 55), rig=rig)
    pose, neck = run(2)
    assert neck > 38
    assert at(neck * carried + pose.head_yaw + pose.gaze_yaw, 55)


def test_a_carried_screen_stays_under_the_finger(bench):
    hall, run = driven(bench, Person(1, 40))
    _, before = run(2)
    hall.face_state.glance(bench.clock.now, 0.4, 0)
    pose, neck = run(1)
    assert neck == before and at(neck + pose.head_yaw + pose.gaze_yaw, before - 20)
    hall.holds(Person(1, -30))
    assert run(1.5)[1] == before
    assert run(2)[1] < -15


def test_the_servos_are_silent_while_it_listens_unless_the_visitor_moves(bench):
    chest = '[servos.chest]\nfollows = "breath"\noutput = 2\nends_us = [1400, 1600]'
    hall, run = driven(bench, BOB, rig=PAN_TILT + chest)
    run(3)
    run(30, voiced=lambda now: now % 2 < 1.6)
    assert max(sent[-1][0] for sent in bench.chip.history.values()) < 5
    assert bench.chip.pulse_us(0) is None
    hall.holds(Person(2, -20))
    assert run(2, voiced=lambda now: True)[1] < -12


PEOPLE = st.lists(
    st.builds(
        Person,
        st.integers(0, 4),
        st.floats(-180, 360),
        st.floats(-90, 90),
        occlusion=st.sampled_from([0, 1]),
        salience=st.floats(0, 1),
        arrived=st.booleans(),
    ),
    max_size=4,
    unique_by=lambda person: person.track,
)
BEARINGS = st.none() | st.floats(-180, 360)
ACTS = st.one_of(
    st.tuples(st.just("attend"), st.none() | st.integers(0, 5), BEARINGS),
    st.tuples(st.just("point"), BEARINGS),
    st.tuples(st.just("show"), st.sampled_from(Activity), st.none()),
    st.tuples(st.just("hold"), st.booleans()),
    st.tuples(st.sampled_from(["end_reply", "say"]), st.sampled_from(["Yes.", "No.", ""])),
)


@limits(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.tuples(PEOPLE, ACTS, st.integers(1, 20)), min_size=4, max_size=12))
def test_whatever_happens_the_head_moves_smoothly_and_within_bounds(script):
    hall, poses = Hall(), []
    for people, (act, *arguments), frames in script:
        hall.holds(*people)
        getattr(hall if act == "say" else hall.face_state, act)(*arguments)
        poses += hall.poses(frames / FPS)
    angles = np.array([astuple(pose)[1:6] for pose in poses])
    assert (np.abs(angles) <= (30, 30, 25, 25, 25)).all()
    assert np.abs(np.diff(angles[:, 2:], axis=0)).max() < 10
