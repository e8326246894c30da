"""Whole visits made by touch, with no face in view, on virtual time."""

import asyncio
import random

import pytest

from firmware_app.contracts.panel import SLOW_PACE, Page, PanelView, Preferences, Slide
from firmware_app.language import language
from firmware_app.modules.control.cues import EndVisit
from tests.modules.control.turn.rig import STORY, Hall
from tests.modules.control.visit.rig import Concourse

CAFE = "https://example.org/cafe"


async def leaves(visitor):
    visitor.rig.modules.cues.post(EndVisit())
    await asyncio.sleep(2)


def pace_of_the_reply(rig):
    """The speech cache uses the voice too."""
    made = zip(rig.voice.texts, rig.voice.paces, strict=True)
    return [pace for text, pace in made if text in rig.all("said")[-1]][-1]


def loudest_since(rig, start):
    return max(float(block.max()) for at, block in rig.played if at >= start)


def test_a_tapped_question_is_answered_aloud_while_the_camera_sees_nobody(at_the_mill):
    visitor = at_the_mill

    async def visit():
        await visitor.until(lambda: visitor.view.suggestions)
        return visitor.view.suggestions[0], await visitor.ask("suggestion 1")

    question, reply = visitor.play(visit, Concourse(visitor.rig))
    assert visitor.rig.all("heard") == [question] == ["Where are the toilets?"]
    assert "first floor" in reply


def test_a_tapped_question_does_not_wait_for_the_language_model(at_the_mill):
    visitor, rig = at_the_mill, at_the_mill.rig

    async def visit():
        await visitor.until(lambda: visitor.view.suggestions)
        rig.thinking.takes_s = 15
        await visitor.tap("more")
        tapped_at = rig.clock.now
        await visitor.ask("suggestion 1")
        return rig.all("speaking", "t")[0] - tapped_at

    assert visitor.play(visit) < 1


def test_it_turns_to_the_place_and_shows_it_until_the_next_reply(at_the_mill):
    visitor, rig = at_the_mill, at_the_mill.rig
    known = {"directions": {"cafe": -90}, "links": {"cafe": CAFE}}
    rig.settings = rig.settings.model_copy(update=known)

    async def visit():
        await visitor.write("where is the cafe?")
        await asyncio.sleep(25)
        await rig.say("Mmbl", confidence=0.1, then_wait_s=5)
        assert (visitor.view.card.name, visitor.view.card.degrees) == ("Granary Café", -90)
        assert visitor.view.card.qr_code
        await rig.say("How much is an adult ticket?", then_wait_s=5)
        assert visitor.view.page is Page.HOME

    visitor.play(visit)
    began = rig.all("speaking", "t")[1]
    yaws = [f.pose.head_yaw + f.pose.gaze_yaw for f in rig.frames if 0 < f.time_s - began < 2]
    assert min(yaws) < -25


def test_the_choices_of_a_which_question_can_be_tapped(at_the_mill):
    visitor = at_the_mill

    async def visit():
        await visitor.write("where is the gallery?")
        number = visitor.view.suggestions.index("South Gallery") + 1
        return await visitor.ask(f"suggestion {number}")

    assert "basement" in visitor.play(visit)


@pytest.mark.parametrize(
    ("reply", "has_buttons"), [("Oh! Do you fly them often?", True), ("Oh! Which kind?", False)]
)
def test_yes_and_no_come_with_a_question_that_they_answer(visitor, reply, has_buttons):
    visitor.rig.talker.script = [reply]

    async def visit():
        assert await visitor.write("i like kites") == reply
        assert visitor.view.yes_or_no == has_buttons
        if has_buttons:
            await visitor.ask("no")
            assert (visitor.rig.all("heard")[-1], visitor.view.yes_or_no) == ("No", False)

    visitor.play(visit)


def test_repeat_gives_all_of_a_reply_that_it_cuts_short_and_nothing_of_the_last_visit(visitor):
    rig = visitor.rig
    rig.talker.script = [STORY]

    async def visit():
        await rig.say("I like kites.", then_wait_s=2)
        await visitor.tap("repeat", then_wait_s=7)
        await rig.say("Mmbl", confidence=0.1, then_wait_s=5)
        await rig.say("Sorry, could you say that again?", then_wait_s=7)
        assert len(rig.talker.prompts) == 1
        await leaves(visitor)
        await visitor.ask("repeat")

    visitor.play(visit)
    cut, again, _, asked_for, afterwards = visitor.said
    assert len(cut) < len(STORY)
    assert (again, asked_for, afterwards) == (STORY, STORY, language.line("talk.nothing_to_repeat"))


def test_a_repeated_fact_keeps_its_sources_and_its_thread(at_the_mill):
    lines = ("Where is the cafe?", "Pardon?", "When does it close?")
    first, again, then = at_the_mill.rig.replies(*lines)
    assert (again.text, again.decision.sources) == (first.text, first.decision.sources)
    assert "3 pm" in then.text


def test_options_change_the_voice_for_this_visit_only(visitor):
    rig = visitor.rig
    rig.talker.script = [STORY]

    async def voiced():
        start = rig.clock.now
        await rig.say("I like kites.", then_wait_s=8)
        return pace_of_the_reply(rig), loudest_since(rig, start + 1)

    async def visit():
        await asyncio.sleep(20)  # its rehearsal uses the voice too
        usual = await voiced()
        await visitor.tap("options", "louder", "louder", "slow", "large", "contrast", "low")
        assert visitor.view.preferences == Preferences(True, True, True, True, 1.6)
        chosen = await voiced()
        await visitor.until(lambda: visitor.view.preferences == Preferences(), within_s=120)
        return usual, chosen, await voiced()

    (pace, level), chosen, afterwards = visitor.play(visit)
    assert chosen == pytest.approx((pace * SLOW_PACE, level * 1.6), rel=0.05)
    assert afterwards == pytest.approx((pace, level), rel=0.05)


def test_slower_and_louder_asked_for_in_words_are_heard_and_end_with_the_visit(visitor):
    rig = visitor.rig

    async def voiced(words):
        start = rig.clock.now
        await rig.say(words)
        return pace_of_the_reply(rig), loudest_since(rig, start + 1)

    async def visit():
        await asyncio.sleep(20)
        rig.talker.script = [f"Kites are fun, number {word}." for word in ("one", "two", "three")]
        usual = await voiced("I like kites.")
        await rig.say("Could you speak more slowly, please?")
        await rig.say("Louder, please.")
        chosen = await voiced("I like kites.")
        assert (visitor.view.preferences.slow, visitor.view.preferences.volume) == (True, 1.6)
        await leaves(visitor)
        return usual, chosen, await voiced("I like kites.")

    (pace, level), chosen, afterwards = visitor.play(visit)
    assert chosen == pytest.approx((pace * SLOW_PACE, level * 1.6), rel=0.05)
    assert afterwards == pytest.approx((pace, level), rel=0.05)


def test_captions_stay_for_someone_who_touches_and_not_for_the_next(visitor):
    silent = visitor.rig.settings.social.initiative.model_copy(update={"on": False})
    visitor.rig.change("social", initiative=silent)

    async def visit():
        await visitor.rig.say("I like kites.", then_wait_s=15)
        await visitor.tap("options", "close")
        assert visitor.frame.saying == ""
        reply = await visitor.write("i like boats")
        await asyncio.sleep(25)
        assert visitor.frame.saying == reply
        await leaves(visitor)
        await visitor.tap("options")
        assert visitor.frame.saying == ""

    visitor.play(visit)


def test_a_slow_typist_is_neither_talked_at_nor_timed_out(visitor):
    async def visit():
        await visitor.tap("keyboard", *(f"key {each}" for each in "abcdefghijkl"), then_wait_s=7)
        return visitor.view.draft.text

    assert visitor.play(visit) == "Abcdefghijkl"
    assert len(visitor.rig.all("said")) == 1  # the greeting


def test_a_tap_does_not_wait_for_a_gap_in_the_talk_nearby(visitor):
    hall = Hall(visitor.rig)
    visitor.rig.change("touch", suggestions=["Hello"])

    async def visit():
        talk = asyncio.create_task(hall.say("And then we took the bus.", lasting_s=10))
        await asyncio.sleep(2)
        await visitor.ask("suggestion 1")
        assert not talk.done()
        await talk

    visitor.play(visit, hall)
    assert visitor.rig.all("heard") == ["Hello"]


def test_someone_is_remembered_and_known_again_by_touch_alone(visitor):
    rig = visitor.rig

    async def visit():
        wording = await visitor.write("remember me")
        assert (visitor.view.page, visitor.view.notice) == (Page.NOTICE, wording)
        assert await visitor.ask("repeat") == wording
        await asyncio.sleep(55)  # a slow reader, beyond the visit's usual timeout
        assert language.line("consent.ask_name") in await visitor.ask("yes")
        await asyncio.sleep(10)
        assert (visitor.view.page, visitor.frame.saying) == (Page.KEYBOARD, visitor.said[-1])
        await visitor.write("sam")
        await asyncio.sleep(55)
        code, subject = visitor.view.code, rig.modules.known_visitors.subject
        assert (len(code), visitor.said[-1]) == (8, rig.all("said")[-1])
        await leaves(visitor)
        assert (visitor.view.code, rig.modules.known_visitors.subject) == ("", None)

        await visitor.write("do you remember me?")
        wrong = code[:-1] + str((int(code[-1]) + 1) % 10)
        assert await visitor.ask(*(f"key {d}" for d in wrong), "send") == language.line(
            "consent.wrong_code"
        )
        assert "Sam" in await visitor.ask(*(f"key {d}" for d in code), "send")
        assert rig.modules.known_visitors.subject == subject
        return code

    code = visitor.play(visit)
    assert code not in repr((rig.events, rig.frames, rig.talker.read, rig.voice.texts))


def test_a_spoken_request_can_be_refused_on_the_screen(visitor):
    async def visit():
        await visitor.rig.say("Please remember me.", who="Sam", then_wait_s=3)
        assert "voiceprint" in visitor.view.notice
        await visitor.until(lambda: visitor.said)
        await visitor.ask("no")
        assert "a code to know you by" in visitor.view.notice
        return await visitor.ask("no"), visitor.view.page

    assert visitor.play(visit) == (language.line("consent.not_kept"), Page.HOME)


def test_someone_who_stands_silent_is_offered_things_to_ask_aloud_and_on_screen(at_the_mill):
    visitor, concourse = at_the_mill, Concourse(at_the_mill.rig)

    async def visit():
        await visitor.until(lambda: visitor.view.suggestions)
        await concourse.arrives(1, then_wait_s=40)
        return visitor.view.suggestions

    on_screen = visitor.play(visit, concourse)
    assert (
        visitor.rig.all("said")[1]
        == f"{language.line('memory.common.offer')} For example, “{on_screen[0]}”"
    )


@pytest.mark.parametrize("seed", range(2))
def test_after_any_taps_and_words_the_next_visitor_finds_it_fresh(visitor, seed):
    rig, chance = visitor.rig, random.Random(seed)
    rig.change("touch", suggestions=["Remember me", "I have a code", "I like kites.", "Forget me"])

    async def visit():
        for _ in range(60):
            names = [name for name in visitor.presenter.targets if "mute" not in name]
            names = [name for name in names if not name.startswith("key ")] * 5 + names
            await visitor.tap(chance.choice(names), then_wait_s=chance.choice((0.3, 0.6, 3)))
            if chance.random() < 0.1:
                await rig.say(chance.choice(("Yes.", "Pardon?", "Sam.")), then_wait_s=0.3)
        await leaves(visitor)
        await asyncio.sleep(3)
        fresh = PanelView(suggestions=tuple(rig.settings.touch.suggestions), slide=Slide())
        assert visitor.view == fresh
        assert (visitor.frame.saying, visitor.frame.activity) == ("", "idle")
        return await visitor.ask("repeat")

    assert visitor.play(visit) == language.line("talk.nothing_to_repeat")
    assert "failed" not in rig.all("status", "reason")
