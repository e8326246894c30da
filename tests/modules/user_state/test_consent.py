import asyncio

import pytest

from firmware_app.app.wiring import recognition_in
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.requests import ExportVisitor
from firmware_app.language import language
from firmware_app.modules.storage.access import Access
from firmware_app.modules.user_state.enrolling import confirmation
from firmware_app.settings.loading import load_settings
from tests.modules.user_state.rig import DESCRIPTION, SENTENCE

WORDING = language.identity.consent(by_voice=True, keep_days=365)


def test_consent_is_said_shown_and_stored_and_nothing_is_measured_or_kept_before(rig, front):
    async def visit():
        await front.says("Sam", SENTENCE)
        assert await front.says("Sam", "Could you remember me for next time?") == WORDING
        assert (front.showing.notice, front.showing.yes_or_no) == (WORDING, True)
        await front.says("Sam", "Yes, I agree.")
        assert rig.meter.measured == []
        await front.says("Sam", "My name is Sam.")
        assert front.holds_nobody()
        assert await front.says("Sam", DESCRIPTION) == confirmation("Sam", True, True)
        return (await front.ask(ExportVisitor(front.subject)))["result"]

    held = rig.play(visit)
    assert (held["name"], held["consent"], held["has_code"]) == ("Sam", WORDING, True)
    assert held["voiceprint"]["speech_s"] >= 5
    assert b"lemon cake" not in front.on_disk()


@pytest.mark.parametrize(
    "lines",
    [
        ["No.", "No."],
        ["Maybe.", "Okay.", "I suppose."],
        ["Yes, but I'm only twelve."],
        ["Yes. Well, no.", "No thanks."],
        ["What is the weather like?", "Yes."],
        ["Yes.", "I'm nine years old."],
        ["Yes.", "Never mind."],
        ["Yes.", "Sam.", "Actually, forget me."],
        ["Yes.", "Sam.", "I've changed my mind."],
    ],
    ids=" ".join,
)
def test_anything_short_of_an_adults_lasting_yes_keeps_nothing(front, lines):
    _, subject = front.hears("Sam", "Remember me.", *lines, "Sam.", DESCRIPTION)
    assert (subject, front.holds_nobody()) == (None, True)


def test_a_yes_before_the_terms_have_been_heard_gets_the_rest_of_them(rig, front):
    async def visit():
        await rig.say("Remember me.", who="Sam", then_wait_s=3)
        await rig.say("Yes, I agree to that.", who="Sam", then_wait_s=20, lasting_s=2)
        assert rig.all("said", "interrupted") == [True, False]
        assert "after your last visit" in rig.all("said")[-1]
        assert language.line("consent.ask_name") in await front.says("Sam", "Yes.")

    rig.play(visit)


def test_a_question_about_it_is_answered_and_the_offer_stays_open(rig, front):
    async def visit():
        assert language.line("consent.explained") in await front.says(
            "Sam", "Remember me.", "What is a voiceprint?"
        )
        assert front.showing.notice == WORDING
        assert language.line("consent.ask_name") in await front.says("Sam", "Yes please.")

    rig.play(visit)


def test_the_next_visitors_yes_is_not_consent(rig, front):
    async def visit():
        await front.says("Sam", "Remember me.")
        await front.leave()
        return await front.says("Kim", "Yes.")

    assert language.line("consent.ask_name") not in rig.play(visit)


def test_declining_a_voiceprint_leads_to_a_code_and_no_voice_is_ever_measured(rig, front):
    async def visit():
        await front.says("Sam", "Remember me.", "No voiceprint, please.", "Yes.", "Sam.", SENTENCE)
        return (await front.ask(ExportVisitor(front.subject)))["result"]

    held = rig.play(visit)
    assert (held["consent"], held["voiceprint"]) == (
        language.identity.consent(False, 365),
        None,
    )
    assert rig.meter.measured == []


def test_a_bystander_who_chips_in_is_left_out_of_the_print(rig, front):
    async def visit():
        await front.says("Sam", "Remember me.", "Yes.", "Well, my name is Sam.")
        assert await front.says("Kim", DESCRIPTION) == language.line("consent.more_speech")
        await front.says("Sam", DESCRIPTION)
        return (await front.ask(ExportVisitor(front.subject)))["result"]["voiceprint"]["vectors"][0]

    assert rig.play(visit)[:2] == [1, 0]


def test_someone_who_says_too_little_gets_a_code_alone(front):
    said, _ = front.hears("Sam", "Remember me.", "Yes.", "Sam.", *["Soup."] * 5)
    assert said == confirmation("Sam", by_voice=False, with_code=True)


def test_a_name_is_taken_though_a_question_follows_it(front):
    said, _ = front.hears("Sam", "Remember me.", "Yes.", "Sam. And where is the lift?")
    assert said.endswith(language.line("consent.ask_speech", name="Sam"))


def test_an_insult_is_not_taken_as_a_name(front):
    said, _ = front.hears("Sam", "Remember me.", "Yes.", "Call me Dickhead.")
    assert said == language.line("consent.other_name")


def test_an_emergency_comes_before_the_introduction(rig, front):
    said, _ = front.hears("Sam", "Remember me.", "Yes.", "Help, there is a fire!")
    assert said.startswith(rig.settings.conduct.emergency_message)


def test_a_full_disk_is_owned_up_to(front, monkeypatch):
    async def full(*_):
        await asyncio.sleep(0)
        raise UsherError("The disk is full.")

    monkeypatch.setattr(Access, "enrol", full)
    lines = ("Remember me.", "Yes.", "Sam.", DESCRIPTION)
    assert front.hears("Sam", *lines) == (language.line("consent.not_saved"), None)


def test_without_a_screen_no_code_is_promised(rig, front):
    rig.has_screen = False
    said, _ = front.hears("Sam", "Remember me.", "Yes.", "Sam.", DESCRIPTION)
    assert said == confirmation("Sam", by_voice=True, with_code=False)


def test_off_neither_enrols_nor_measures_nor_takes_a_code(rig, front):
    _, code = front.enrolled("Sam")
    rig.change("privacy", recognition="off")
    rig.meter.measured.clear()
    assert front.hears("Kim", "Please remember me.") == (
        language.line("memory.cannot_remember"),
        None,
    )
    assert front.hears("Sam", f"Hello, it's Sam. {SENTENCE}")[1] is None
    assert rig.replies(f"My code is {code}")[0].text == language.line("consent.no_codes")
    assert rig.meter.measured == []


def test_a_childrens_persona_outranks_the_operators_setting(tmp_path):
    always = '[privacy]\nrecognition = "always"\n[social]\nremember = true\n'
    for preset, expected in (("desk-robot", "always"), ("childrens-host", "off")):
        (tmp_path / "settings.toml").write_text(f'{always}[persona]\npreset = "{preset}"')
        assert recognition_in(load_settings(tmp_path)) == expected
