"""Usher answers those who address it, and stays out of other people's talk."""

import asyncio
import random

import pytest

from firmware_app.modules.capture.ear import BUTTON_ONLY_S
from firmware_app.modules.control.cues import Touched, Typed
from tests.modules.control.turn.rig import STORY
from tests.modules.control.visit.rig import Concourse
from tests.rig import Rig

KITES, BUS = "I like kites.", "Then we took the bus home."


def volumes_in_the_last_reply(rig, hall):
    start, end = rig.all("speaking", "t")[-1], rig.all("said", "t")[-1]
    return {hall.volume(start + 0.3 + step / 10) for step in range(round(10 * (end - start)) - 8)}


def test_talk_in_front_of_an_empty_picture_gets_no_reply_and_no_look_of_listening(rig, hall):
    async def visit():
        await hall.chatter(30)
        await asyncio.sleep(2)
        await hall.say(BUS, then_wait_s=2)
        return hall.ear.state

    assert hall.play(visit).noisy  # so the talk button is offered
    assert (rig.all("said"), hall.heard(), rig.activities()) == ([], [], ["idle"])
    assert hall.heard(addressed=False)[-1] == BUS
    assert not hall.ear.state.noisy


@pytest.mark.parametrize("way", ["name", "button", "touch", "typing"])
def test_someone_whom_it_cannot_see_can_still_reach_it(rig, hall, way):
    async def visit():
        if way == "touch":
            rig.modules.cues.post(Touched())
            await asyncio.sleep(5)
        say = {"button": hall.say_by_button, "typing": rig.type}.get(way, hall.say)
        await say(f"Usher, {KITES}" if way == "name" else KITES)
        await asyncio.sleep(5)
        await (rig.type if way == "typing" else hall.say)("I love balloons.")

    hall.play(visit)
    assert [text.removeprefix("Usher, ") for text in hall.heard()] == [KITES, "I love balloons."]
    assert KITES in rig.last_prompt()


def test_typing_is_answered_at_once_and_in_full_while_the_hall_talks(rig, hall):
    rig.talker.script = [STORY]

    async def visit():
        chatter = asyncio.create_task(hall.chatter(20))
        await asyncio.sleep(3)
        typed_at = rig.clock.now
        await rig.type(KITES)
        await chatter
        return typed_at

    typed_at = hall.play(visit)
    assert rig.all("speaking", "t")[0] - typed_at < 1
    assert (rig.all("said"), volumes_in_the_last_reply(rig, hall)) == ([STORY], {1.0})


@pytest.mark.parametrize("told_by", ["array", "mouth"])
def test_other_peoples_talk_does_not_so_much_as_lower_a_reply(rig, hall, told_by):
    hall.has_array = told_by == "array"

    async def visit():
        await hall.arrives(1, then_wait_s=4)
        hall.shows(2, 20, head_yaw=60, facing=False, arrived=False)
        hall.shows(3, 30, head_yaw=-60, facing=False, arrived=False)
        await hall.into_story(0.5)
        hall.change(2, mouth=0.7 * (told_by == "mouth"))
        await hall.chatter(6)

    hall.play(visit)
    assert (rig.all("said")[1:], hall.heard()) == ([STORY], [KITES])
    assert volumes_in_the_last_reply(rig, hall) == {1.0}


@pytest.mark.parametrize("mouth", [0.0, 0.7])
def test_where_a_reply_hides_bearings_only_a_moving_mouth_cuts_in_on_a_talking_hall(
    rig, hall, mouth
):
    hall.has_array = hall.is_drowned = True

    async def visit():
        await hall.arrives(1, then_wait_s=4)
        await hall.chatter(3)
        await asyncio.sleep(1)
        rig.talker.script = [STORY]
        await hall.voice(0, KITES)
        await hall.until("speaking")
        await asyncio.sleep(0.5)
        hall.change(1, mouth=mouth)
        await hall.say("Wait, stop please!", 1.5)

    hall.play(visit, then_wait_s=5)
    assert rig.all("said", "interrupted")[1] == bool(mouth)


@pytest.mark.parametrize(("bearing", "heard"), [(100, []), (0, [KITES])])
def test_an_unsure_bearing_towards_the_halls_talk_is_more_of_it(hall, bearing, heard):
    hall.has_array = True

    async def visit():
        await hall.arrives(1, then_wait_s=4)
        await hall.voice(100, BUS, 2, then_wait_s=2)
        hall.confidence = 0.3
        await hall.voice(bearing, KITES, 2)

    hall.play(visit, then_wait_s=4)
    assert hall.heard() == heard


@pytest.mark.parametrize("has_array", [False, True])
def test_the_visitor_still_interrupts(rig, hall, has_array):
    hall.has_array = has_array

    async def visit():
        await hall.arrives(1, then_wait_s=4)
        await hall.into_story()
        began_at = rig.clock.now
        await hall.voice(0, "Wait, stop please!")
        return began_at

    began_at = hall.play(visit)
    assert hall.volume(began_at + 0.6) == 0
    assert rig.all("said", "interrupted") == [False, True, False]


@pytest.mark.parametrize("gap_s", [0.0, 0.15, 0.4])
def test_a_question_is_picked_out_of_talk_that_never_stops(rig, hall, gap_s):
    hall.has_array = True

    async def visit():
        await hall.arrives(1, then_wait_s=4)
        await hall.chatter(14)
        stopped_at = await hall.voice(0, KITES, 2, gap_s)
        await hall.voice(100, BUS, 5)
        await hall.chatter(6)
        return stopped_at

    stopped_at = hall.play(visit, then_wait_s=3)
    (heard,) = hall.heard()
    assert KITES in heard
    assert gap_s == 0 or heard == KITES
    assert rig.recogniser.lengths_s[0] < 3.5  # the rest is checked for an emergency afterwards
    assert rig.all("speaking", "t")[1] - stopped_at < 2


def test_a_visitor_who_turns_away_in_mid_sentence_is_heard_to_the_end(rig, hall):
    rig.sentences.unfinished.add("I like my")

    async def visit():
        await hall.arrives(1, then_wait_s=15)
        await hall.say("I like my", 1.5, then_wait_s=0.6)
        hall.change(1, head_yaw=70, facing=False)
        await hall.say("red kite.", 1.5)

    hall.play(visit, then_wait_s=3)
    assert hall.heard() == ["I like my red kite."]


def test_first_words_are_kept_though_the_face_came_after_them(rig, hall):
    async def visit():
        await hall.say("I like my", 0.6, then_wait_s=0.2)
        hall.shows(1, arrived=False)
        await hall.say("red kite.", 1.5)

    hall.play(visit)
    assert hall.heard() == ["I like my red kite."]


def test_it_looks_at_whichever_of_two_faces_spoke(rig, hall):
    hall.has_array = True

    async def visit():
        await hall.arrives(1, -20)
        await hall.arrives(2, 20, then_wait_s=4)
        looks = []
        for bearing in (20, -20, 20):
            await hall.voice(bearing, KITES)
            looks.append(hall.gaze())
            await asyncio.sleep(4)
        return looks

    assert hall.play(visit) == pytest.approx([20, -20, 20], abs=5)
    assert rig.all("heard", "track") == [2, 1, 2]


def test_muting_drops_what_was_overheard(rig, hall):
    async def visit():
        await hall.say("Usher, this is private.", then_wait_s=0.2)
        hall.ear.toggle_mute()

    hall.play(visit)
    assert rig.all("heard") == rig.recogniser.lengths_s == []


def test_the_senses_add_nothing_to_the_wait_for_a_reply(settings, tmp_path, text_models):
    def gap_s(has_camera, has_array):
        (folder := tmp_path / f"{has_camera}{has_array}").mkdir()
        hall = Concourse(rig := Rig(settings, folder, text_models))
        hall.has_camera, hall.has_array = has_camera, has_array
        hall.shows(1)
        stopped_at = hall.play(lambda: hall.voice(0, KITES), then_wait_s=3)
        return rig.all("speaking", "t")[0] - stopped_at

    assert gap_s(True, True) == gap_s(False, True) == gap_s(True, False) == gap_s(False, False)


@pytest.mark.parametrize("seed", range(5))
def test_whoever_comes_goes_and_talks_it_ends_at_rest_and_never_answers_the_hall(
    rig, hall, seed, caplog
):
    rng, typed, tracks = random.Random(seed), [], iter(range(1, 1000))
    hall.has_array = True

    async def visit():
        for _ in range(30):
            rig.talker.script = [rng.choice([STORY, "Oh good!", "Are you having fun?"])]
            rig.recognising.takes_s = rng.choice([0, 0.1, 0.6])
            someone = rng.choice([None, *hall.people])
            match rng.randrange(8):
                case 0 | 1 if len(hall.people) < 3:
                    await hall.arrives(next(tracks), rng.uniform(-30, 30))
                case 2 if someone:
                    await hall.leaves(someone)
                case 3 if someone:
                    hall.change(someone, facing=rng.random() < 0.5)
                case 4:
                    typed.append(Typed(KITES))
                    rig.modules.cues.post(rng.choice([typed[-1], Touched()]))
                case 5 if someone:
                    bearing = hall.people[someone].bearing
                    await hall.voice(bearing, KITES, rng.choice([0.1, 0.5, 2]), 0.1)
                case 6 if rng.random() < 0.3:
                    await hall.say_by_button(KITES)
                    await asyncio.sleep(0.1)
                case _:
                    await hall.voice(rng.choice([120, -120]), BUS, rng.choice([0.7, 3]), 0.1)
            await asyncio.sleep(rng.choice([0, 0.2, 1, 5]))
        for track in list(hall.people):
            await hall.leaves(track)
        await asyncio.sleep(BUTTON_ONLY_S)
        await hall.arrives(next(tracks), then_wait_s=4)
        await hall.voice(0, "I love red balloons.")

    hall.play(visit)
    assert sorted(rig.all("status", "id")) == rig.all("directive", "id")
    assert not any(BUS in text for text in hall.heard())
    assert sorted(rig.all("left", "track")) == rig.all("arrived", "track")[:-1]
    last_visit = [each for each in rig.events if each["t"] >= rig.all("arrived", "t")[-1]]
    greeting, reply, *_ = (each for each in last_visit if each["event"] == "said")
    assert (greeting["initiated"], reply["initiated"]) == (True, False)
    assert hall.heard()[-1] == "I love red balloons."
    assert KITES not in rig.last_prompt()
    assert (rig.frames[-1].activity, rig.speaker.busy, caplog.records) == ("idle", False, [])
