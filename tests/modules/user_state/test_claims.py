"""An identity is a claim with evidence and an age. Whoever is next in line inherits none of it."""

import asyncio

import pytest

from firmware_app.language import language
from firmware_app.language.en.identity import as_words
from firmware_app.modules.control.cues import Repeat, Touched
from firmware_app.modules.control.visit.visit import SIGNED_IN_S
from firmware_app.modules.user_state.trust import FRESH_S
from tests.modules.user_state.rig import DESCRIPTION, SENTENCE

LIMA, ALL = "I live in Lima, by the sea.", "What do you know about me?"


@pytest.fixture
def sam(front):
    """Sam's code."""
    return front.enrolled("Sam", LIMA)[1]


def after_code(rig, code, then):
    async def visit():
        assert "Sam" in (await rig.type(as_words(code))).text
        return await then()

    return rig.play(visit)


async def keeps_touching(rig, seconds):
    for _ in range(int(seconds / 5) + 1):
        rig.modules.cues.post(Touched(on_control=True))
        await asyncio.sleep(5)


def test_a_code_opens_the_record_while_it_is_fresh_and_again_when_it_is_retyped(rig, front, sam):
    async def then():
        fresh = await rig.type(ALL)
        await keeps_touching(rig, FRESH_S)
        stale = await rig.type(ALL)
        assert front.showing.keypad
        await rig.type(as_words(sam))
        assert front.showing.choices == (ALL,)
        return fresh, stale, await rig.type(ALL)

    fresh, stale, renewed = after_code(rig, sam, then)
    assert ["Lima" in each.text for each in (fresh, stale, renewed)] == [True, False, True]


def test_with_no_camera_a_short_silence_ends_it(rig, front, sam):
    async def then():
        await rig.type(ALL)
        await asyncio.sleep(SIGNED_IN_S + 1)
        return front.subject, await rig.type("Say that again?"), await rig.type("I like kites.")

    subject, repeated, _ = after_code(rig, sam, then)
    assert (subject, repeated.text) == (None, language.line("talk.nothing_to_repeat"))
    assert "Lima" not in rig.last_prompt() and "Sam" not in rig.last_prompt()
    assert () in rig.talker.kept


@pytest.mark.parametrize(
    "words",
    [
        ALL,
        "Please forget me and all my details.",
        "I've lost my code",
        "Say that again?",
        "I like kites.",
    ],
)
def test_a_voice_is_never_adopted_after_a_code(rig, front, sam, words):
    async def then():
        await rig.type(ALL)
        said = [await front.says("Bo", words) for _ in range(2)]
        return said, (await rig.type(ALL)).text

    rig.tells_all("Lima", "Sam")
    assert "Lima" in after_code(rig, sam, lambda: rig.type("I like kites.")).text
    reached = str(after_code(rig, sam, then))
    assert "Lima" not in reached and "Sam" not in reached
    assert "Lima" in after_code(rig, sam, lambda: rig.type(ALL)).text


def test_a_new_code_needs_a_proof_that_was_given_for_it(rig, front, sam):
    async def then():
        for _ in range(2):
            assert (await rig.type("I've lost my code")).text.startswith(
                language.line("consent.still_you")
            )
        await rig.type(as_words(sam))
        return await rig.type("I've lost my code")

    assert after_code(rig, sam, then).text == language.line("consent.new_code")


def test_a_request_that_someone_else_left_waiting_is_not_carried_out_by_a_code(rig, front, sam):
    async def then():
        await front.says("Bo", "Please forget me and all my details.")
        await rig.type(as_words(sam))

    after_code(rig, sam, then)
    assert not front.holds_nobody()


def test_repeat_never_shows_a_code_again(rig, front):
    async def visit():
        for words in ("Remember me.", "Yes.", "Sam"):
            await rig.type(words)
        rig.modules.cues.post(Repeat())
        await asyncio.sleep(10)
        return rig.modules.control.station.floor.turn.response.showing.code

    assert rig.play(visit) == ""
    assert rig.all("said")[-1] == language.line("talk.code_only_once")


def test_enrolling_again_in_the_same_name_and_voice_keeps_one_record(rig, front):
    first, old_code = front.enrolled("Sam", LIMA)
    second, new_code = front.enrolled("Sam")
    other, _ = front.enrolled("Other", name="Sam")
    assert (second, len(front.rows("visitors"))) == (first, 2)
    assert new_code != old_code and other != first


def test_erasure_takes_the_same_voices_other_records_and_claims_no_more(rig, front, monkeypatch):
    async def never(*_):
        return None

    with monkeypatch.context() as patched:  # as records were once made
        patched.setattr(
            "firmware_app.modules.user_state.enrolling.Enrolling._enrolled_before", never
        )
        front.enrolled("Sam")
        front.enrolled("Sam")
    other, _ = front.enrolled("Other", name="Sam")
    said, _ = front.hears("Sam", f"Hello, it's Sam. {SENTENCE} {DESCRIPTION}", "Forget me.")
    assert said == language.line("memory.common.erased")
    assert [row[0] for row in front.rows("visitors")] == [other]
