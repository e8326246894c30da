import pytest

from firmware_app.contracts.prompt import Message
from firmware_app.contracts.requests import ExportVisitor
from firmware_app.contracts.response import Motive, Move
from firmware_app.language import language
from firmware_app.social.state import Story, Theme
from tests.social.lobby import ABOUT_HER


def greetings(rig):
    return language.character.lines(rig.settings.persona, "opener")


def test_an_opener_is_a_written_line_and_is_stored_as_ushers_own_turn(rig, lobby):
    rig.change("persona", name="Pip", lines={"opener": ["Ahoy! {name} here."]})

    async def visit():
        await lobby.touch(8)
        assert rig.talker.prompts == []
        await lobby.tell("I like kites.")

    rig.play(visit)
    assert rig.all("said")[0] == "Ahoy! Pip here."
    assert rig.all("said", "initiated") == [True, False]
    turns = rig.talker.prompts[0][1 + 2 * len(language.character.examples(rig.settings.persona)) :]
    spoken = [turn for turn in turns if turn.role != "system"]
    assert spoken[0] == Message("assistant", "Ahoy! Pip here.")
    assert [turn.content for turn in turns if turn.role == "user"] == ["I like kites."]


def test_an_opener_that_may_not_be_said_is_passed_over_in_silence(rig, lobby):
    rig.change("conduct", banned_topics=["gambling"])
    lobby.change("goals", mention=["Have you tried gambling?"])

    async def visit():
        for _ in range(5):
            await lobby.touch(10)

    rig.play(visit)
    assert [text in greetings(rig) for text in rig.all("said") if text] == [True]


def test_a_question_that_follows_an_opener_is_answered(rig, lobby):
    async def visit():
        await lobby.touch(8)
        return await rig.type("Where is the helipad?")

    assert rig.play(visit).decision.move is Move.DECLINE
    assert rig.all("said", "initiated") == [True, False]


def test_an_opener_teaches_it_nothing_about_the_visitor(rig, lobby):
    lobby.visit("ada", *ABOUT_HER)

    async def visit():
        before = await lobby.ask(ExportVisitor("ada"))
        await lobby.touch(29)
        await lobby.leave()
        assert await lobby.ask(ExportVisitor("ada")) == before

    rig.events.clear()
    rig.play(visit)
    welcome, follow_up = rig.all("said")
    assert "Zelphine" in welcome
    assert follow_up == "Did you get to see the narwhal?"


def test_one_greeting_then_one_more_try_after_a_pause_and_then_silence(rig, lobby):
    async def visit():
        for _ in range(18):
            await lobby.touch(5)

    rig.play(visit)
    greeting, offer = rig.all("said")
    assert (greeting in greetings(rig), offer) == (
        True,
        language.line("memory.common.offer"),
    )
    first, second = rig.all("said", "t")
    assert second - first >= 20


def test_it_never_speaks_over_someone(rig, lobby):
    async def visit():
        await lobby.touch(0.05)
        await rig.say("I like kites.", lasting_s=4, then_wait_s=8)

    rig.play(visit)
    assert rig.all("said", "initiated") == [False]


def test_it_does_not_speak_to_someone_who_may_have_gone(inner):
    inner.notice()
    assert inner.snapshot.opener
    inner.wait(seconds=31)
    assert inner.snapshot.opener is None


def test_the_next_arrival_is_greeted_afresh(inner):
    for _ in range(2):
        inner.notice()
        assert inner.open().motive is Motive.GREETING
        inner.leave()


def test_its_offer_to_someone_silent_names_what_it_is_most_asked_about(inner):
    inner.set_own(story=Story(themes=(Theme("prices", 3.0, True),)))
    for _ in range(2):
        inner.notice()
        opener = inner.open()
        inner.wait(seconds=20)
    assert opener.motive is Motive.OFFER
    assert opener.text.endswith("asked about most lately is prices.")


def test_it_never_repeats_itself(inner):
    inner.change("initiative", tries=9)
    openers = []
    for _ in range(9):
        inner.notice()
        openers.append(inner.open())
        inner.wait(seconds=20)
    spoken = [opener.text for opener in openers if opener]
    assert len(set(spoken)) == len(spoken) == 2


@pytest.mark.parametrize(
    ("hours", "speaks"),
    [("09:00-11:00", False), ("22:00-10:01", False), ("22:00-10:00", True), ("10:01-12:00", True)],
)
def test_quiet_hours(inner, hours, speaks):
    inner.change("initiative", quiet_hours=hours)
    inner.notice()
    assert bool(inner.open()) is speaks


@pytest.mark.parametrize(
    ("capability", "change"),
    [("initiative", {"peak": 0.9}), ("drives", {"on": False}), ("initiative", {"on": False})],
)
def test_it_keeps_quiet_unless_a_drive_peaks(inner, capability, change):
    inner.change(capability, **change)
    inner.notice()
    assert inner.open() is None


@pytest.mark.parametrize(("then", "how"), [("turn", "was taken up"), ("leave", "was not taken up")])
def test_the_section_says_what_was_raised_and_how_it_went(inner, then, how):
    inner.notice()
    inner.open()
    getattr(inner, then)()
    assert inner.snapshot.texts["initiative"] == f"You last greeted someone first, and it {how}."
