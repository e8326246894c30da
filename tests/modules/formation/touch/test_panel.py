import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import settings as trials
from hypothesis import strategies as st

from firmware_app.contracts.face import Activity
from firmware_app.contracts.panel import MAX_DRAFT_CHARACTERS, VOLUMES, Draft, Page, PanelView
from firmware_app.contracts.response import Showing
from firmware_app.contracts.screen import Lift, Touch
from firmware_app.contracts.servos import Neck
from firmware_app.contracts.sound import EarState
from firmware_app.modules.formation.touch.draft import after_key
from firmware_app.modules.formation.touch.panel import ROTATE_S, TIMEOUTS_S
from tests.modules.formation.touch.kiosk import Kiosk
from tests.modules.formation.touch.states import CONSENT, QUESTIONS, REPLY

CONSENTING = Showing(notice=CONSENT, yes_or_no=True)
SHOWINGS = {
    Page.HOME: Showing(yes_or_no=True),
    Page.CODE: Showing(code="40719286"),
    Page.NOTICE: CONSENTING,
    Page.KEYPAD: Showing(keypad=True),
    Page.PLACE: Showing("Shop", 90),
}


def keys(digits):
    return [f"key {digit}" for digit in digits]


def test_every_suggestion_can_be_reached_and_one_asked_is_not_offered_again(kiosk):
    kiosk.panel.suggest([*QUESTIONS, " ", QUESTIONS[0], "Why?"])
    assert kiosk.step().suggestions == (*QUESTIONS, "Why?")
    assert kiosk.tap("more", "suggestion 1").suggestions == ()
    assert kiosk.calls == [QUESTIONS[3]]
    assert kiosk.step(after_s=5).suggestions == (*QUESTIONS[:3], "Why?")
    assert "more" not in kiosk.names and "suggestion 4" in kiosk.names


def test_suggestions_wait_until_a_reply_can_have_been_read_and_noise_does_not_hide_them(kiosk):
    kiosk.panel.suggest(QUESTIONS)
    kiosk.face_state.show(Activity.THINKING, "Coffee?")
    assert not kiosk.step().suggestions
    kiosk.face_state.end_reply(REPLY)
    assert not kiosk.step(after_s=5).suggestions
    assert kiosk.step(after_s=3).suggestions
    kiosk.face_state.show(Activity.LISTENING, None)
    assert kiosk.step().suggestions


def test_suggestions_move_on_only_when_nobody_is_touching(kiosk):
    kiosk.panel.suggest(QUESTIONS)
    kiosk.step(Touch(0.3, 0.4), after_s=ROTATE_S - 1)
    assert kiosk.step(after_s=ROTATE_S - 1).turn == 0
    assert kiosk.step(after_s=2).turn == 1
    assert (kiosk.touches, kiosk.calls) == (1, [])


@pytest.mark.parametrize(
    ("size", "rotation"), [((800, 480), 0), ((800, 480), 90), ((480, 480), 180)]
)
def test_typing_on_any_screen(settings, tmp_path, size, rotation):
    display = settings.display.model_copy(update={"rotation": rotation})
    kiosk = Kiosk(settings.model_copy(update={"display": display}), tmp_path, size)
    kiosk.tap("keyboard", "send", "space")
    kiosk.write("I'm Jo, is 2B £4.50?x")
    assert kiosk.tap("backspace", "space", "send").page is Page.HOME
    assert kiosk.calls == ["I'm Jo, is 2B £4.50?"]


@trials(derandomize=True, max_examples=30)
@given(st.lists(st.sampled_from(["key a", "key ?", "space", "backspace", "shift", "symbols"])))
def test_a_draft_keeps_to_its_limit_and_has_no_stray_spaces(names):
    for draft in (Draft(), Draft("a" * (MAX_DRAFT_CHARACTERS - 1))):
        for name in names:
            draft = after_key(draft, name)
            assert len(draft.text) <= MAX_DRAFT_CHARACTERS
            assert "  " not in f" {draft.text}"


def test_an_abandoned_draft_is_forgotten_even_while_others_talk(kiosk):
    kiosk.tap("keyboard", "key h", "key i")
    kiosk.face_state.show(Activity.THINKING, "Hello")
    kiosk.step(after_s=TIMEOUTS_S[Page.KEYBOARD] - 1)
    assert kiosk.reply_with(CONSENTING).draft.text == "Hi"
    assert kiosk.step(after_s=2).page is Page.NOTICE
    assert "yes" in kiosk.names
    assert kiosk.tap("keyboard").draft.text == ""
    assert kiosk.calls == []


@pytest.mark.parametrize("word", ["Yes", "No"])
def test_a_notice_comes_to_the_front_and_is_answered_once(kiosk, word):
    kiosk.tap("options")
    assert kiosk.reply_with(CONSENTING).notice == CONSENT
    touch = kiosk.presenter.targets[word.lower()]
    assert kiosk.step(touch, Lift(), touch, Lift()).page is Page.HOME
    assert kiosk.calls == [word]
    assert not {"yes", "no"} & kiosk.names


def test_a_tap_meant_for_one_question_does_not_answer_the_next(kiosk):
    kiosk.reply_with(Showing(yes_or_no=True))
    kiosk.reply_with(CONSENTING)
    kiosk.tap("yes", after_s=0.2)
    assert kiosk.calls == []
    kiosk.tap("yes")
    assert kiosk.calls == ["Yes"]


def test_a_double_tap_on_close_does_not_ask_what_was_beneath(kiosk):
    kiosk.panel.suggest(QUESTIONS)
    kiosk.reply_with(SHOWINGS[Page.CODE])
    assert kiosk.tap("close").code == ""
    kiosk.tap("suggestion 3", after_s=0.2)
    assert kiosk.calls == []


def test_the_keypad_takes_exactly_eight_digits(kiosk):
    kiosk.reply_with(Showing(keypad=True))
    assert kiosk.tap(*keys("0071929"), "send").digits == 7
    assert kiosk.tap("backspace", *keys("8655"), "backspace", "key 6", "send").page is Page.HOME
    assert kiosk.calls == [("code", "00719286")]


def test_the_digits_entered_do_not_show(settings, tmp_path):
    first, second = Kiosk(settings, tmp_path), Kiosk(settings, tmp_path)
    for kiosk, digits in ((first, "123"), (second, "980")):
        kiosk.reply_with(Showing(keypad=True))
        kiosk.tap(*keys(digits))
    assert first.pixels == second.pixels
    assert first.reply_with(Showing(keypad=True)).digits == 0


def test_neither_a_code_nor_a_draft_can_slip_into_a_log(kiosk):
    assert kiosk.reply_with(SHOWINGS[Page.CODE]).code == "40719286"
    assert "40719286" not in repr(kiosk.frame)
    assert kiosk.tap("keyboard", *keys("zq")).draft.text == "Zq"
    assert "Zq" not in repr(kiosk.frame)


@pytest.mark.parametrize("page", SHOWINGS)
def test_what_a_reply_shows_lasts_through_it_and_then_times_out(kiosk, page):
    kiosk.face_state.show(Activity.THINKING, None)
    shown = kiosk.reply_with(SHOWINGS[page])
    assert shown.page is page and shown != PanelView()
    assert kiosk.step(after_s=100) == shown
    kiosk.face_state.end_reply("")
    assert kiosk.step(after_s=TIMEOUTS_S[page] - 1) == shown
    assert kiosk.step(after_s=2) == PanelView()
    assert kiosk.reply_with(SHOWINGS[page]) == shown
    assert kiosk.reply_with(Showing()) == PanelView()


def test_a_reply_that_shows_several_things_shows_each_in_turn(kiosk):
    view = kiosk.reply_with(Showing("Shop", code="12345678", notice="Keep it.", keypad=True))
    assert (view.code, view.notice) == ("12345678", "Keep it.")
    assert [kiosk.tap("close").page for _ in range(2)] == [Page.KEYPAD, Page.PLACE]


def test_repeat_volume_and_pace(kiosk):
    kiosk.tap("repeat", "repeat", after_s=0.2)
    kiosk.tap("options", "slow", *["louder"] * 4, *["quieter"] * 7)
    volumes = [("volume", share) for share in (*VOLUMES[4:], *VOLUMES[-2::-1])]
    assert kiosk.calls == [("repeat",), ("slow", True), *volumes]


@pytest.mark.parametrize("seed", range(4))
def test_nothing_of_a_visit_is_left_for_the_next(settings, tmp_path, seed):
    touch = settings.touch.model_copy(update={"low": seed % 2 == 1, "suggestions": QUESTIONS})
    kiosk = Kiosk(settings.model_copy(update={"touch": touch}), tmp_path, (480, 480))
    fresh, chance = kiosk.frame.panel, random.Random(seed)
    assert fresh.preferences.low == touch.low
    kiosk.tap("suggestion 1", "low", "options", "large", "contrast", "slow", "quieter")
    for _ in range(40):
        if chance.random() < 0.2:
            kiosk.reply_with(chance.choice(list(SHOWINGS.values())))
        kiosk.tap(chance.choice(sorted(kiosk.names)))
    kiosk.panel.reset()
    assert kiosk.step() == fresh
    last = dict(call for call in kiosk.calls if call[0] in ("volume", "slow"))
    assert last == {"volume": 1.0, "slow": False}


def test_a_reply_straight_after_a_reset_is_shown(kiosk):
    kiosk.panel.reset()
    assert kiosk.reply_with(CONSENTING).page is Page.NOTICE


@pytest.mark.parametrize("size", [(800, 480), (480, 800)])
def test_talk_and_mute_work_on_every_page(settings, tmp_path, size):
    kiosk = Kiosk(settings, tmp_path, size, EarState(button_only=True))
    for showing in SHOWINGS.values():
        kiosk.reply_with(showing)
        for opened in ("repeat", "keyboard", "options"):
            kiosk.tap(opened, "mute")
            assert kiosk.frame.ear.muted
            kiosk.calls.clear()
            kiosk.tap("unmute", "talk")
            assert kiosk.calls == [("hold", True), ("hold", False)]
        kiosk.tap("close")


def test_a_screen_on_the_head_holds_still_for_a_typist(kiosk):
    class Servos:
        neck, steadied = Neck(carries_screen=True), 0

        def follow(self, pose, listening):
            return pose

        def steady(self):
            self.steadied += 1

    kiosk.face_state.drive(servos := Servos())
    kiosk.tap("keyboard", "key a")
    assert servos.steadied == 2


def test_a_touch_between_two_keys_goes_to_the_nearer(kiosk):
    kiosk.tap("keyboard")
    left, right = (kiosk.presenter.targets[name] for name in keys("qw"))
    near = (replace(left, x=left.x + share * (right.x - left.x)) for share in (0.48, 0.52))
    assert kiosk.step(*near).draft.text == "Qw"


def test_it_keeps_its_state_while_the_screen_is_away_or_changes_size(kiosk):
    kiosk.tap("keyboard", "key a")
    kiosk.size = None
    kiosk.step(Touch(0.5, 0.8))
    kiosk.size = (480, 800)
    kiosk.step()
    kiosk.tap("key b", "send")
    assert kiosk.calls == ["Ab"]
