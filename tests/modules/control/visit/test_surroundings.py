"""Questions about who and what is around are answered from the scene, or honestly not."""

import asyncio
import shutil

import pytest

from firmware_app.contracts.response import Showing
from firmware_app.language import language
from tests.modules.reasoning.answers.conftest import mill_data  # noqa: F401

DIRECTIONS = {"toilets": 90, "cafe": 10, "North Gallery": -30, "Shop": 180}


@pytest.fixture
def mill(rig, mill_data):  # noqa: F811
    shutil.copytree(mill_data, rig.folder, dirs_exist_ok=True)
    rig.settings = rig.settings.model_copy(update={"directions": DIRECTIONS})


def answers(hall, *questions):
    async def visit():
        return [await hall.rig.type(question) for question in questions]

    replies = hall.play(visit, then_wait_s=0)
    assert hall.rig.talker.prompts == []
    return replies


def texts(hall, *questions):
    return [reply.text for reply in answers(hall, *questions)]


def test_the_party_is_counted_apart_from_those_further_off(hall, mill):
    hall.shows(1, -10)
    hall.shows(2, 15, distance_m=1.4)
    hall.shows(3, -12, distance_m=4, arrived=False)
    hall.shows(4, 25, occlusion=1)
    assert texts(
        hall, "How many of us are there?", "Is anyone behind me?", "Who's on my left?"
    ) == [
        "I can see two of you. There is one more further off, towards the North Gallery.",
        "I can see one person behind you. I can't tell who they are.",
        "I can see one person to your left. I can't tell who they are.",
    ]


def test_it_says_what_it_sees_of_the_visitor_and_no_more(hall):
    hall.shows(1, 25, distance_m=1.8)
    asked = (
        "Can you see me?",
        "Where am I standing?",
        "What am I wearing?",
        "Are you watching me?",
    )
    assert texts(hall, *asked) == [
        language.line("scene.sees_you"),
        "You're a little to my right, about two metres away.",
        language.line("scene.only_faces"),
        language.line("scene.watches"),
    ]


@pytest.mark.parametrize(
    ("has_camera", "expected"),
    [
        (False, [language.line("scene.blind"), language.line("scene.cannot_see")]),
        (True, [language.line("scene.nobody"), language.line("scene.not_you")]),
    ],
)
def test_it_makes_up_nothing_when_it_cannot_see(hall, has_camera, expected):
    hall.has_camera = has_camera
    replies = answers(hall, "How many of us are there?", "Can you see me?", "What is behind me?")
    assert [reply.text for reply in replies] == [
        *expected,
        "I'm sorry, I don't know what is behind you.",
    ]
    assert [reply.decision.declined for reply in replies] == [True, False, True]


def test_places_are_told_from_the_visitors_side_even_without_a_camera(hall, mill):
    hall.has_camera = False
    asked = ("What is behind me?", "What's on my left?", "What's behind you?", "And on my right?")
    replies = answers(hall, *asked)
    assert [reply.text for reply in replies] == [
        "Behind you are the Granary Café and the North Gallery.",
        "To your left are the toilets.",
        "Behind me is the shop.",
        "I'm sorry, I don't know what is to your right.",
    ]
    assert "courtyard" in replies[0].decision.sources[0].text


def test_two_questions_get_two_answers_and_a_place_can_be_asked_about_next(hall, mill):
    hall.shows(1)
    both, more = texts(hall, "What's behind you and how many of us are there?", "Where is it?")
    assert both == "Behind me is the shop. I can see just one of you."
    assert "main gate" in more


def test_behind_depends_on_where_the_one_who_spoke_stands(rig, hall, mill):
    hall.has_array = True
    hall.shows(1, -40)
    hall.shows(2, 50)

    async def visit():
        for bearing in (-40, 50):
            await hall.voice(bearing, "What is behind me?", then_wait_s=6)
        return rig.modules.control.station.showing

    card = hall.play(visit, then_wait_s=0)
    assert card == Showing("Toilets", 90)
    assert rig.all("said") == [
        "Behind you is the North Gallery.",
        "Behind you are the toilets and the Granary Café.",
    ]


def test_what_can_be_done_there_follows_the_clock(rig, hall, mill):
    async def visit():
        closed = await rig.type("What can I do behind me?")
        rig.clock.skip_days(1.5 / 24)
        return closed.text, (await rig.type("What can I do behind me?")).text

    closed, at_half_past_eleven = hall.play(visit, then_wait_s=0)
    assert closed.endswith("I don't know of anything to do at those just now.")
    assert at_half_past_eleven.endswith("you can get a hot drink and refill a water bottle.")


def test_an_unseen_voice_is_placed_by_ear(rig, hall):
    hall.has_camera, hall.has_array = False, True
    hall.play(lambda: hall.voice(-70, "Where am I standing?"))
    assert rig.all("said") == ["I can't see you, but your voice is coming from my left."]


def test_the_model_has_read_the_scene_before_the_visitor_speaks(rig, hall):
    async def visit():
        await hall.arrives(1, then_wait_s=4)
        await hall.say("I like kites.", then_wait_s=3)
        await hall.arrives(2, 20, then_wait_s=8)
        read = rig.talker.read[-1]
        await hall.say("I am so excited, I love kites!", then_wait_s=3)
        return read

    read = hall.play(visit, then_wait_s=0)
    assert "Two visitors are in view." in read[-1].content
    assert rig.talker.prompts[-1][:-1] == read
    assert rig.last_prompt().index("One visitor is") < rig.last_prompt().index("Two visitors")


@pytest.mark.parametrize("facing", [True, False])
def test_a_visitor_who_keeps_looking_away_is_not_kept_talking(rig, hall, facing):
    goals = rig.settings.social.goals.model_copy(update={"every_turns": 1})
    rig.change(
        "social", goals=goals.model_copy(update={"mention": ["Try the tour.", "See the bees."]})
    )
    hall.shows(1, facing=facing)

    async def visit():
        for _ in range(3):
            await rig.type("I like kites.")
            await asyncio.sleep(2)

    hall.play(visit, then_wait_s=0)
    assert ["Try the tour." in rig.all("said")[0], "bees" in rig.all("said")[2]] == [True, facing]
