"""The real models on composed clips, on virtual time."""

from collections import Counter

import numpy as np
import pytest

from firmware_app.contracts.camera import Shot
from firmware_app.contracts.scene import Arrived, CameraLost, Departed, Person, unturned
from firmware_app.devices.replayed.camera import empty_room
from firmware_app.modules.capture.sight.sight import Sight
from firmware_app.runtime.troubles import TroubleList
from tests.clips import (
    ALWAYS,
    PROFILE,
    STOPS_AT_S,
    Clip,
    Role,
    stands,
    walks_past,
    walks_up,
)


class Watcher:
    def __init__(self, models, camera, head=unturned):
        self._models, self.detections, self.reopenings = models, 0, 0
        self.now, self.cues, self.troubles = 0.0, [], TroubleList()
        self.inspect = models.inspect
        self.sight = Sight(camera, self, lambda: self, self.troubles, self.cues.append, head)

    def detect(self, picture, window):
        self.detections += 1
        return self._models.detect(picture, window)

    def take(self):
        return Shot(self.now, self._picture)

    def reopen(self):
        self.reopenings += 1

    def watch(self, picture_at, seconds, start_s=0.0, step_s=0.1):
        """Who was in view at each time."""
        samples = []
        for t in np.arange(start_s, start_s + seconds - 0.001, step_s):
            self.now, self._picture = self.now + step_s, picture_at(t)
            self.sight.look()
            people = self.sight.sighting.people if self.sight.sighting else ()
            samples.append((t, [person for person in people if person.occlusion < 1]))
        return samples

    def last_of(self, roles, seconds=1.0):
        _, people = self.watch(Clip(roles, seconds).picture, seconds)[-1]
        return sorted(people, key=lambda person: person.bearing)


def score(samples, truth):
    """`truth` gives each face's bearing by its name, or only their count, or None for no score.

    A swap is any change in the track that follows a true face.
    """
    right, scored, swaps = 0, 0, 0
    track_of = {}
    for t, people in samples:
        if (faces := truth(t)) is None:
            continue
        count = faces if isinstance(faces, int) else len(faces)
        scored, right = scored + 1, right + (len(people) == count)
        if len(people) != count:
            continue
        if isinstance(faces, int):  # with only a count, they are taken not to change places
            track_of = {name: track for name, track in track_of.items() if len(track_of) == count}
        names = range(count) if isinstance(faces, int) else sorted(faces, key=faces.__getitem__)
        for name, person in zip(names, sorted(people, key=lambda p: p.bearing), strict=True):
            swaps += track_of.get(name, person.track) != person.track
            track_of[name] = person.track
    return {
        "frames_scored": scored,
        "usual_count": Counter(len(people) for _, people in samples).most_common(1)[0][0],
        "right_count_percent": round(100 * right / scored, 1) if scored else None,
        "identity_swaps": swaps if scored else None,
    }


@pytest.fixture
def watcher(models, settings):
    return Watcher(models, settings.camera)


def test_a_visit_is_seen_from_arrival_to_departure(watcher, actor):
    clip = Clip([walks_up(actor, leaves_at_s=3.6)], 7)
    watcher.watch(clip.picture, STOPS_AT_S)
    assert watcher.cues == []
    watcher.watch(clip.picture, 1, STOPS_AT_S)
    assert watcher.cues == [Arrived(1)]
    watcher.watch(clip.picture, 3.5, STOPS_AT_S + 1)
    assert watcher.cues == [Arrived(1), Departed(1)]


def test_two_who_walk_past_each_other_are_counted_and_never_arrive(watcher, actor):
    clip = Clip([walks_past(actor, 1.2, 0.8), walks_past(actor, 1.7, -1.0)], 3)
    figures = score(watcher.watch(clip.picture, 3), clip.bearings)
    assert figures["right_count_percent"] >= 95 and figures["identity_swaps"] == 0
    assert figures["usual_count"] == 2 and watcher.cues == []


def test_a_visitor_keeps_their_track_while_someone_passes_in_front(watcher, actor):
    clip = Clip([stands(actor, 0, 1.6), Role(actor, [(0.7, -0.8, 1), (2.7, 0.8, 1)])], 3)
    samples = watcher.watch(clip.picture, 3)
    assert any(1 not in {person.track for person in people} for _, people in samples)
    assert [person.track for person in samples[-1][1]] == [1]
    assert watcher.cues == [Arrived(1)]


def test_two_faces_are_placed_and_the_moving_mouth_is_told_from_the_still(watcher, actor):
    clip = Clip([stands(actor, -20, 1.0), stands(actor, 20, 1.4, talks=ALWAYS)], 2.5)
    samples = watcher.watch(clip.picture, 2.5)
    assert len(samples[0][1]) == 2
    rows = [sorted(people, key=lambda person: person.bearing) for _, people in samples[10:]]
    assert [p.bearing for p in rows[-1]] == pytest.approx([-20, 20], abs=1.5)
    assert [p.distance_m for p in rows[-1]] == pytest.approx([1.0, 1.4], rel=0.15)
    still, talking = np.mean([[person.mouth for person in row] for row in rows], axis=0)
    assert still < 0.15 and talking > 0.35
    assert watcher.sight.between(1.05, 1.35) == watcher.sight.between(0, 9)[10:13]


def test_a_turned_head_is_measured_and_a_profile_does_not_arrive(watcher, actor):
    roles = [stands(actor, -18, turned=-PROFILE), stands(actor, 18, turned=30)]
    away, toward = watcher.last_of(roles, 1.5)
    assert away.head_yaw < -55 and not away.facing and not away.arrived
    assert toward.head_yaw == pytest.approx(30, abs=12) and toward.facing and toward.arrived


def test_a_visitor_who_turns_aside_has_not_left(watcher, actor):
    watcher.last_of([stands(actor)])
    (person,) = watcher.last_of([stands(actor, turned=-PROFILE)], 2.5)
    assert not person.facing and watcher.cues == [Arrived(1)]


def test_a_masked_visitor_arrives_and_faces_it(watcher, actor):
    masked = Clip([stands(actor, 0, 1.0)], 1).picture(0)
    masked[128:170, 286:354] = (150, 190, 220)
    _, (person,) = watcher.watch(lambda _: masked, 1)[-1]
    assert person.facing and person.arrived


def test_a_greater_near_m_finds_smaller_faces(models, settings, actor):
    watcher = Watcher(models, settings.camera.model_copy(update={"near_m": 4.0}))
    (person,) = watcher.last_of([stands(actor, 0, 3.4)], 4)
    assert person.arrived and person.distance_m == pytest.approx(3.4, rel=0.15)


@pytest.mark.parametrize(("on_head", "bearing"), [(True, 10), (False, -15)])
def test_only_a_camera_on_the_head_turns_with_it(models, settings, actor, on_head, bearing):
    camera = settings.camera.model_copy(update={"on_head": on_head})
    watcher = Watcher(models, camera, head=lambda at: (250 * at, 0))
    (person,) = watcher.last_of([stands(actor, -15)], 0.1)
    assert person.bearing == pytest.approx(bearing, abs=1.5)


def test_an_empty_still_room_is_searched_once(watcher):
    watcher.last_of([], 1)
    before = watcher.detections
    assert watcher.last_of([], 3) == []
    assert watcher.detections == before and watcher.troubles.current == {}


def shaded(colour, least):
    shade = np.linspace(least, 1, 640)[:, np.newaxis] * colour
    return (shade + np.random.default_rng(0).normal(0, 3, (360, 640, 3))).clip(0, 255).astype("u1")


@pytest.mark.parametrize(
    ("picture", "word"),
    [
        (empty_room() // 16, "darkness"),
        (shaded((200, 200, 190), 0.97), "covered"),
        (shaded((220, 70, 40), 0.5), "covered"),
        (shaded((50, 50, 50), 0.3), "covered"),
    ],
    ids=["night", "paper", "finger", "cloth"],
)
def test_a_dark_or_covered_camera_blinds_until_it_sees_again(watcher, actor, picture, word):
    watcher.last_of([stands(actor)], 0.9)
    watcher.watch(lambda _: picture, 0.5)
    assert watcher.last_of([stands(actor)], 0.1) and watcher.cues == [Arrived(1)]
    watcher.watch(lambda _: picture, 70, step_s=1)
    assert watcher.cues == [Arrived(1), CameraLost()] and watcher.sight.sighting is None
    assert word in watcher.troubles.current["camera"] and watcher.reopenings == 1
    assert watcher.last_of([stands(actor)], 0.1) and watcher.troubles.current == {}
    assert len(watcher.sight.between(0, 999)) == 1  # the earlier ones are over half a minute old


def test_a_bare_wall_and_a_dim_room_are_no_fault(watcher, actor):
    watcher.watch(lambda _: shaded((200, 200, 190), 0.7), 2, step_s=0.5)
    clip = Clip([stands(actor)], 1)
    watcher.watch(lambda t: clip.picture(t) // 4, 1.2)
    assert watcher.cues == [Arrived(1)]


def test_the_benchmark_counts_wrong_frames_and_swaps():
    pair, swapped = [Person(1, -9), Person(2, 9)], [Person(2, -9), Person(1, 9)]
    figures = score(list(enumerate([pair, pair[:1], swapped, swapped])), lambda _: 2)
    assert (figures["right_count_percent"], figures["identity_swaps"]) == (75, 2)
