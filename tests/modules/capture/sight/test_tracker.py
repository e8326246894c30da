import itertools
import math
import random

import pytest
from hypothesis import given, seed
from hypothesis import settings as examples
from hypothesis import strategies as st

from firmware_app.contracts.camera import Square
from firmware_app.contracts.scene import Arrived, Departed
from firmware_app.modules.capture.sight.detection import Detection, View
from firmware_app.modules.capture.sight.sight import SHARE, Pace
from firmware_app.modules.capture.sight.tracker import STRANGER_COST, Tracker, pair_off

RED, BLUE = ((4.5, 0.4, 0.0),) * 3, ((4.5, 0.0, 0.4),) * 3


def at(right_m, ahead_m=1.2, **more):
    return Detection(
        math.degrees(math.atan2(right_m, ahead_m)), 0, math.hypot(right_m, ahead_m), **more
    )


class Hall:
    def __init__(self, camera):
        self.camera, self.tracker = camera, Tracker(camera.near_m)
        self.now, self.cues, self.people = 0.0, [], ()

    def run(self, seconds, seen, step_s=0.1, head=(0, 0)):
        """`seen` is a list of glimpses, or makes one from the time into this stretch."""
        shown = []
        for index in range(round(seconds / step_s)):
            self.now += step_s
            detections = seen(index * step_s) if callable(seen) else seen
            view = View(self.camera, 640, 360, head)
            sighting, cues = self.tracker.update(self.now, detections, view)
            self.people = sighting.people
            self.cues += cues
            shown.append(self.people)
        return shown


@pytest.fixture
def hall(settings):
    return Hall(settings.camera)


def test_someone_who_stops_arrives_once_within_a_second_and_departs_when_gone(hall):
    hall.run(2, lambda t: [at(0, 3.2 - t)])
    assert hall.cues == []
    hall.run(1, [at(0)])
    assert hall.cues == [Arrived(1)]
    hall.run(30, [at(0)])
    hall.run(1.8, [])
    assert hall.cues == [Arrived(1)] and hall.people[0].occlusion == 1
    hall.run(0.3, [])
    assert hall.cues == [Arrived(1), Departed(1)] and hall.people == ()
    hall.run(1, [at(0)])
    assert hall.cues[-1] == Arrived(2)


@seed(0)
@examples(max_examples=40, deadline=None)
@given(st.floats(0.25, 1.6), st.floats(0.8, 1.9), st.floats(-0.5, 0.5), st.integers(0, 99))
def test_nobody_arrives_by_walking_past(settings, speed, ahead_m, slant, noise):
    hall, rng = Hall(settings.camera), random.Random(noise)

    def walking(t):
        right_m = speed * t - 0.6 * ahead_m
        return [at(right_m + rng.gauss(0, 0.005), ahead_m + slant * right_m + rng.gauss(0, 0.02))]

    shown = hall.run(1.2 * ahead_m / speed, walking)
    hall.run(3, [])
    assert hall.cues == []
    assert {person.track for people in shown for person in people} == {1}


@pytest.mark.parametrize("detection", [at(0, 2.5), at(0, yaw=70)], ids=["far off", "turned away"])
def test_standing_about_is_not_arriving(hall, detection):
    hall.run(10, [detection])
    assert hall.cues == [] and not hall.people[0].arrived


def test_someone_who_sways_arrives_in_the_end(hall):
    hall.run(2.5, lambda t: [at(0.1 * math.sin(5 * t))])
    assert hall.cues == [Arrived(1)]


def test_backing_well_away_is_leaving(hall):
    hall.run(1, [at(0)])
    hall.run(2, lambda t: [at(0, 1.2 + t)])
    assert hall.cues == [Arrived(1)]
    hall.run(3, [at(0, 3.3)])
    assert hall.cues == [Arrived(1), Departed(1)]


def test_a_flicker_a_cut_a_light_switch_and_a_long_wait_give_no_second_arrival(hall):
    hall.run(1, [at(0, colours=RED)])
    hall.run(1.5, [])
    hall.run(1, [at(0.05, colours=RED)])
    hall.run(1, [at(-0.6, colours=RED)])
    hall.run(1, [at(-0.6, colours=((3.3, 0.4, 0.0),) * 3)])
    hall.run(15, [], step_s=5)
    assert hall.cues == [Arrived(1)] and len(hall.people) == 1


def test_a_stranger_does_not_inherit_a_held_track(hall):
    hall.run(1, [at(0, colours=RED)])
    hall.run(0.5, [])
    hall.run(2, [at(0, colours=BLUE)])
    assert hall.cues == [Arrived(1), Arrived(2), Departed(1)]


@seed(0)
@examples(max_examples=60, deadline=None)
@given(st.floats(0.3, 1.4), st.floats(0.3, 1.4), st.sampled_from(["alike", "pass", "turn back"]))
def test_two_who_meet_keep_their_tracks(settings, near_speed, far_speed, kind):
    def both(t):
        since = -abs(t - 1) if kind == "turn back" else t - 1
        near = at(near_speed * since, 1.4, colours=RED, pitch=5)
        far = at(-far_speed * since, 1.6, colours=RED if kind == "alike" else BLUE, pitch=-5)
        return [near] if abs(near.bearing - far.bearing) < 6 else [far, near]

    shown = Hall(settings.camera).run(2, both)
    pairs = {(person.track, person.head_pitch) for people in shown for person in people}
    assert pairs == {(1, -5), (2, 5)}


def test_facing_outlasts_a_glance_and_does_not_flicker(hall):
    def facing(seconds, yaws):
        cycle = itertools.cycle(yaws)
        return {p.facing for (p,) in hall.run(seconds, lambda _: [at(0, yaw=next(cycle))])}

    assert facing(1, [0]) | facing(0.2, [80]) | facing(2, [42, 53]) == {True}
    assert facing(0.6, [70]) == {True, False}
    assert facing(2, [42, 53]) == {False}
    assert facing(0.1, [20]) == {True}


def test_talking_counts_and_one_smile_does_not(hall):
    def three(t):
        lips = (30 + 3 * math.sin(27 * t), 30 if t < 1.6 else 40, 30)
        return [at(0.5 * (n - 1), lips_mm=each) for n, each in enumerate(lips)]

    hall.run(2, three)
    talker, smiler, quiet = hall.people
    assert talker.mouth > 0.5 and smiler.mouth == quiet.mouth == 0
    assert talker.salience > quiet.salience


def test_someone_the_head_has_turned_from_is_held_longer(hall):
    hall.run(1, [at(0)])
    hall.run(8, [], head=(60, 0))
    hall.run(1, [at(0)])
    assert hall.cues == [Arrived(1)]
    hall.run(16, [], head=(60, 0))
    assert hall.cues == [Arrived(1), Departed(1)]


def test_bearings_allow_for_the_mounting_and_the_head(settings):
    def located(x, y, head=(0, 0), **mount):
        camera = settings.camera.model_copy(update={"fov_degrees": 90, **mount})
        return View(camera, 600, 600, head).locate(Square(x, y, 45))

    assert located(300, 300) == pytest.approx((0, 0, 1))
    assert located(600, 300) == pytest.approx((45, 0, math.sqrt(2)))
    assert located(300, 600, pitch_degrees=30)[:2] == pytest.approx((0, -15))
    assert located(0, 300, (30, 0), yaw_degrees=350)[0] == pytest.approx(-25)
    assert located(300, 300, (-20, 10), pitch_degrees=5)[:2] == pytest.approx((-20, 15))


@seed(0)
@given(st.lists(st.lists(st.floats(0, 6), min_size=3, max_size=3), max_size=4))
def test_pairing_is_the_cheapest_of_all(costs):
    def total(pairs):
        return sum(costs[row][column] - STRANGER_COST for row, column in pairs if column < 3)

    least = min(total(enumerate(each)) for each in itertools.permutations(range(7), len(costs)))
    assert total(pair_off(costs).items()) == pytest.approx(least)


def looks_in(seconds, work_s, eased=False):
    pace, now, count = Pace(), 0.0, 0
    pace.ease_off(0.0, eased)
    while (now := math.ceil(30 * (now + pace.rest_s(now))) / 30) < seconds:
        pace.looked(now, work_s, anyone=True)
        now, count = now + work_s, count + 1
    return count


def test_the_pace_keeps_to_its_share_on_a_slow_board_and_eases_off_only_for_a_while():
    assert looks_in(60, 0.005) == 600
    assert looks_in(60, 0.05) * 0.05 / 60 == pytest.approx(SHARE, abs=0.005)
    assert looks_in(1.5, 0.005, eased=True) == 2
    assert looks_in(60, 0.005, eased=True) > 540
