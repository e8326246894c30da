import math
from dataclasses import replace
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firmware_app.contracts.geometry import apart
from firmware_app.contracts.scene import (
    Conversation,
    Person,
    Sighting,
    Source,
    Talker,
    Utterance,
    Verdict,
    Why,
)
from firmware_app.language.en.hearing import calls_by_name
from firmware_app.modules.capture.space.addressee import OPEN_S, attend, judge

SAID = Utterance(100, 102, "Where is the lift?")
NEW = Conversation()
TALKING_WITH_1 = Conversation(Talker(1, 10.0), replied_at=98)
ASKED_1 = replace(TALKING_WITH_1, asked=True)
VISITOR = Person(1, 10)
AWAY = Person(1, 10, head_yaw=70, facing=False)
COUPLE = [Person(1, -15, head_yaw=60, facing=False), Person(2, 15, head_yaw=-60, facing=False)]


def voice(bearing, confidence=0.9):
    return Source(bearing, confidence, -30, True)


def verdict(people, source=None, before=NEW, said=SAID, earlier=None):
    film = None
    if people is not None:
        earlier = people if earlier is None else earlier
        times = [95 + n / 5 for n in range(36)]
        film = [Sighting(at, tuple(people if at >= 99 else earlier)) for at in times]
    return judge(said, before, "Usher", film, source)


@pytest.mark.parametrize(
    ("people", "source", "track"),
    [
        ([VISITOR], None, 1),
        ([VISITOR], voice(-20), 1),
        ([VISITOR], voice(80), None),
        ([VISITOR], voice(80, confidence=0.2), 1),
        ([VISITOR], Source(80, 0.9, -30, is_speech=False), 1),
        ([Person(1, 175)], voice(-175), 1),
        ([Person(1, -20), Person(2, 20)], voice(8), 2),
        ([Person(1, -20), Person(2, 20, mouth=0.6)], None, 2),
        ([Person(1, -20, mouth=0.6), Person(2, 20)], voice(2), 1),
        ([Person(1, -20, mouth=0.9), Person(2, 20)], voice(17), 2),
        ([AWAY, Person(2, 20)], None, 2),
        ([Person(1, 10, occlusion=1)], voice(10), None),
        ([Person(1, 10, occlusion=0.5)], voice(10), 1),
    ],
)
def test_who_spoke(people, source, track):
    assert verdict(people, source).talker.track == track


@pytest.mark.parametrize(
    ("people", "source", "before", "why"),
    [
        ([VISITOR], None, NEW, Why.FACING),
        ([Person(1, 10, distance_m=1.8, arrived=False)], None, NEW, Why.FACING),
        ([Person(1, 10, distance_m=5, arrived=False)], None, NEW, Why.PASSING),
        ([], None, NEW, Why.NOBODY_THERE),
        ([], voice(0), NEW, Why.NOBODY_THERE),
        ([AWAY], None, NEW, Why.TURNED_AWAY),
        ([AWAY], None, TALKING_WITH_1, Why.TURNED_AWAY),
        ([AWAY], None, ASKED_1, Why.CONTINUES),
        ([AWAY], None, replace(ASKED_1, replied_at=60), Why.TURNED_AWAY),
        ([AWAY], None, NEW.replied(99, asked=True), Why.CONTINUES),
        ([AWAY], None, NEW.touched(97), Why.AT_THE_SCREEN),
        (COUPLE, None, NEW, Why.TO_EACH_OTHER),
        (COUPLE, voice(-15), ASKED_1.touched(99), Why.TO_EACH_OTHER),
        ([replace(AWAY, mouth=0.7), Person(2, -20)], None, NEW, Why.TURNED_AWAY),
        ([VISITOR], voice(-70), NEW, Why.ELSEWHERE),
        ([VISITOR], voice(-45), ASKED_1.touched(99), Why.ELSEWHERE),
        ([], voice(15), ASKED_1, Why.CONTINUES),
        ([], voice(15), TALKING_WITH_1, Why.NOBODY_THERE),
        ([], voice(60), ASKED_1, Why.NOBODY_THERE),
        ([], None, ASKED_1, Why.NOBODY_THERE),
        ([], None, NEW.touched(95), Why.AT_THE_SCREEN),
        ([], voice(90), NEW.touched(95), Why.NOBODY_THERE),
        ([], None, NEW.touched(60), Why.NOBODY_THERE),
        (None, None, NEW, Why.BY_EAR),
        (None, voice(120), NEW, Why.BY_EAR),
        (None, voice(120), TALKING_WITH_1, Why.ELSEWHERE),
        (None, voice(120, confidence=0.2), TALKING_WITH_1, Why.BY_EAR),
        (None, voice(-40), Conversation(Talker(None, 40), replied_at=99), Why.BY_EAR),
        (None, voice(-55), Conversation(Talker(None, 120), replied_at=99), Why.BY_EAR),
    ],
)
def test_whether_it_was_for_usher(people, source, before, why):
    assert verdict(people, source, before).why is why


def test_its_partner_may_glance_away_but_a_stranger_may_not():
    assert verdict([AWAY], None, TALKING_WITH_1, earlier=[VISITOR]).why is Why.GLANCED_AWAY
    other = Conversation(Talker(7, -20), replied_at=98)
    assert not verdict([AWAY], None, other, earlier=[VISITOR]).addressed


def test_someone_who_has_just_left_does_not_vouch_for_the_voices_after_them():
    assert not verdict([], None, ASKED_1, earlier=[VISITOR]).addressed


@pytest.mark.parametrize(("source", "turns"), [(None, 6), (voice(0), 20)])
def test_one_touch_serves_a_visitor_below_the_camera_but_not_any_voice_for_ever(source, turns):
    before, answered = NEW.touched(0), 0
    for at in range(5, 205, 10):
        found = judge(Utterance(at, at + 2), before, "Usher", [Sighting(at)], source)
        if found.addressed:
            before = before.answering(found, at + 2).replied(at + 7, asked=False)
            answered += 1
    assert answered == turns


def test_a_word_too_short_to_place_keeps_the_partners_bearing():
    before = NEW.answering(Verdict(Why.BY_EAR, Talker(None, 20)), 1)
    assert before.answering(Verdict(Why.BY_EAR), 5).partner == Talker(None, 20)


def test_without_a_camera_a_newcomer_at_the_side_can_hail_it():
    hail = replace(SAID, words="Excuse me, where is the lift?")
    assert verdict(None, voice(120), TALKING_WITH_1, hail).addressed


def test_a_blind_camera_counts_as_none_and_a_slow_one_as_its_last_picture():
    empty = [Sighting(100.5)]
    blind = SimpleNamespace(sighting=None, between=lambda start, end: empty)
    slow = SimpleNamespace(sighting=Sighting(90, (VISITOR,)), between=lambda start, end: [])
    locator = SimpleNamespace(source=lambda start, end: voice(12))
    assert attend(SAID, NEW, "Usher", blind, None).why is Why.BY_EAR
    assert attend(SAID, NEW, "Usher", slow, locator) == Verdict(
        Why.FACING, Talker(1, 12), voice(12)
    )


@pytest.mark.parametrize(
    ("text", "name", "calls"),
    [
        ("Usher, where is the lift?", "Usher", True),
        ("usher where is the lift", "Usher", True),
        ("Hey Asher, is it far?", "Usher", True),
        ("Usher is it far", "Usher", True),
        ("Usher can you help", "Usher", True),
        ("Where is the lift, Usher?", "Usher", True),
        ("Thank you Usher.", "Usher", True),
        ("Tell me, Kora, is it far?", "Cora", True),
        ("Hello Dr. Watt!", "Dr Watt", True),
        ("Zoë?", "Zoë", True),
        ("Hey robot, are you on?", "Cora", True),
        ("Asha wear is the left.", "Usher", True),
        ("Where can I get a coffee widget?", "Widget", True),
        ("Where can I find an usher?", "Usher", False),
        ("What do you make of Cora?", "Cora", False),
        ("Same here.", "Sam", False),
        ("Ask the usher.", "Usher", False),
        ("Shall we ask Usher?", "Usher", False),
        ("Usher said it was upstairs.", "Usher", False),
        ("Usher is a funny name.", "Usher", False),
        ("Usher's over there.", "Usher", False),
        ("User error, I think.", "Usher", False),
        ("Carry on.", "Cora", False),
        ("What a day.", "Watt", False),
        ("Hey, look at the robot.", "Cora", False),
        ("", "Usher", False),
        ("Hello there!", "(*)", False),
    ],
)
def test_calling_it_is_told_from_talking_about_it(text, name, calls):
    assert calls_by_name(text, name) is calls


bearings, shares = st.floats(-180, 180), st.floats(0, 1)
persons = st.builds(
    Person,
    track=st.integers(1, 5),
    bearing=st.floats(-60, 60),
    distance_m=st.floats(0.3, 8),
    head_yaw=st.floats(-90, 90),
    facing=st.booleans(),
    mouth=shares,
    occlusion=shares,
    salience=shares,
    arrived=st.booleans(),
)
crowds = st.lists(persons, max_size=4, unique_by=lambda person: person.track)
sources = st.none() | st.builds(Source, bearings, shares, st.just(-30), st.booleans())
talkers = st.none() | st.builds(Talker, st.none() | st.integers(1, 5), st.none() | bearings)
long_ago = st.just(-math.inf) | st.floats(0, 30)
times = long_ago | st.floats(80, 100)
pasts = st.builds(Conversation, talkers, times, st.booleans(), times, times)
closed = st.builds(Conversation, talkers, long_ago, st.booleans(), long_ago, long_ago)
seeded = settings(max_examples=80, derandomize=True, deadline=None)


@seeded
@given(st.none() | crowds, sources, pasts)
def test_its_name_and_the_button_always_reach_it(people, source, before):
    assert verdict(people, source, before, replace(SAID, by_button=True)).addressed
    assert verdict(people, source, before, replace(SAID, words="Usher, help!")).addressed


@seeded
@given(crowds, sources, closed)
def test_nothing_else_does_while_nobody_faces_it(people, source, before):
    assert not verdict([replace(each, facing=False) for each in people], source, before).addressed


@seeded
@given(sources, pasts)
def test_without_a_camera_nobody_is_kept_out_for_long(source, before):
    later = Utterance(100.1 + OPEN_S, 102 + OPEN_S, SAID.words)
    assert verdict(None, source, before, later).addressed


@seeded
@given(persons, st.floats(-39, 39), shares, pasts)
def test_the_only_visitor_is_answered_whatever_their_mouth_does(person, off, confidence, before):
    person = replace(person, facing=True, arrived=True, occlusion=0)
    found = verdict([person], voice(person.bearing + off, confidence), before)
    assert (found.addressed, found.talker.track) == (True, person.track)


@seeded
@given(crowds, bearings, pasts)
def test_a_sure_voice_is_never_given_to_a_face_far_from_it(people, bearing, before):
    track = verdict(people, voice(bearing), before).talker.track
    near = [each.track for each in people if apart(each.bearing, bearing) <= 40]
    assert track is None or track in near


@seeded
@given(crowds, sources, pasts)
def test_left_and_right_are_alike(people, source, before):
    flipped = [replace(each, bearing=-each.bearing, head_yaw=-each.head_yaw) for each in people]
    partner = before.partner
    if partner and partner.bearing:
        partner = replace(partner, bearing=-partner.bearing)
    mirrored = source and replace(source, bearing=-source.bearing)
    found = verdict(flipped[::-1], mirrored, replace(before, partner=partner))
    assert found.why is verdict(people, source, before).why
