import random
import shutil

import pytest

from firmware_app.language import language
from firmware_app.modules.user_state import voices
from tests.modules.user_state.rig import SENTENCE, Front
from tests.rig import Rig

SECRET = "I love quokkas."
CLAIM = "Hello there, it's Sam again."
ASK = "What do you know about me?"


@pytest.fixture(scope="module")
def earlier(settings, tmp_path_factory, text_models):
    rig = Rig(settings, tmp_path_factory.mktemp("earlier"), text_models)
    return rig, Front(rig).enrolled("Sam", SECRET)


@pytest.fixture
def sam(rig, earlier):
    """His ID and code, from a visit before a restart."""
    then, found = earlier
    shutil.copy(then.folder / "visitors.db", rig.folder)
    rig.meter.names = [*then.meter.names]
    return found


@pytest.mark.parametrize(
    "lines",
    [[CLAIM], ["It's Sam.", SENTENCE], ["Do you remember me?", "Sam."], ["It's Samm.", SENTENCE]],
    ids=" ".join,
)
def test_a_name_and_its_voice_open_the_record(front, sam, lines):
    said, subject = front.hears("Sam", *lines, ASK)
    assert (subject, "quokkas" in said) == (sam[0], True)


def test_a_question_beside_the_name_is_answered_after_the_welcome(front, sam):
    said, _ = front.hears("Sam", f"{CLAIM} How are you?")
    assert said == f"{language.memory.welcome('Sam', 1)} How nice!"


def test_on_request_a_known_voice_is_not_even_measured_until_it_asks(rig, front, sam):
    rig.meter.measured.clear()
    assert front.hears("Sam", SENTENCE, "My name is Sam.", ASK) == (
        language.line("memory.nothing_kept"),
        None,
    )
    assert rig.meter.measured == []


def test_a_voice_is_checked_only_against_the_name_given(front, sam):
    front.enrolled("Kim")
    said, subject = front.hears("Kim", CLAIM, SENTENCE)
    assert (language.line("consent.no_match") in said, subject) == (True, None)


def test_the_replies_do_not_show_whether_a_name_is_enrolled(rig, front, sam):
    for name in ("Sam", "Noor"):
        front.hears("Kim", f"Hello there, it's {name} again.", SENTENCE)
    assert rig.all("said")[-4:-2] == rig.all("said")[-2:]


def test_two_of_one_name_each_get_their_own(front, sam):
    other, _ = front.enrolled("Another", "I love narwhals.", name="Sam")
    said, subject = front.hears("Another", CLAIM, ASK)
    assert (subject, "narwhals" in said, "quokkas" in said) == (other, True, False)


def test_three_failed_claims_shut_a_name_for_ten_minutes(rig, front, sam):
    async def visit():
        for _ in range(3):
            await front.says("Kim", f"{CLAIM} {SENTENCE}")
        await front.says("Sam", f"{CLAIM} {SENTENCE}")
        assert front.subject is None
        await front.wait(600)
        await front.says("Sam", CLAIM)
        assert front.subject == sam[0]

    rig.play(visit)


def test_a_code_opens_the_record_and_is_never_said_logged_or_stored(rig, front, sam):
    subject, code = sam
    welcome, known = rig.replies(language.identity.as_words(code), ASK)
    assert (welcome.text, welcome.subject) == (language.memory.welcome("Sam", 1), subject)
    assert "quokkas" in known.text
    assert code not in str([rig.events, rig.voice.texts, rig.talker.prompts, rig.talker.read])
    assert code.encode() not in front.on_disk()


def test_five_wrong_codes_shut_the_keypad_for_ten_minutes(rig, front, sam):
    async def visit():
        wrong = await front.tell(*(language.identity.as_words(f"{sam[1]}{n}") for n in range(5)))
        assert {reply.text for reply in wrong} == {language.line("consent.wrong_code")}
        await front.leave()
        assert (await rig.type(language.identity.as_words(sam[1]))).text == language.line(
            "consent.too_many"
        )
        await front.wait(600)
        assert (await rig.type(language.identity.as_words(sam[1]))).subject == sam[0]

    rig.play(visit)


def test_a_new_code_replaces_a_lost_one(rig, front, sam):
    async def visit():
        assert await front.says("Sam", CLAIM, "I have lost my code.") == language.line(
            "consent.new_code"
        )
        code = front.showing.code
        await front.leave()
        assert not front.showing.code
        return [
            each.subject
            for each in await front.tell(
                language.identity.as_words(sam[1]), language.identity.as_words(code)
            )
        ]

    assert rig.play(visit) == [None, sam[0]]


@pytest.mark.parametrize(("answer", "is_known"), [("Yes, it's me.", True), ("No.", False)])
def test_always_asks_after_answering_and_goes_by_the_reply(rig, front, sam, answer, is_known):
    rig.change("privacy", recognition="always")

    async def visit():
        assert await front.says("Sam", SENTENCE) == "How nice! Is that Sam?"
        assert (front.subject, "quokka" in rig.last_prompt()) == (None, False)
        await front.says("Sam", answer)
        assert "Is that" not in await front.says("Sam", SENTENCE)
        return front.subject

    assert rig.play(visit) == (sam[0] if is_known else None)


def test_always_names_no_stranger_and_takes_no_strangers_yes(rig, front, sam):
    rig.change("privacy", recognition="always")

    async def visit():
        assert "Sam" not in await front.says("Kim", SENTENCE)
        assert "Is that Sam?" in await front.says("Sam", SENTENCE)
        await front.says("Kim", "Yes, yes, that's me, hello.")
        return front.subject

    assert rig.play(visit) is None


def test_another_voice_drops_the_subject_and_sees_nothing_of_them(rig, front, sam):
    async def visit():
        await front.says("Sam", CLAIM, "I have a pet narwhal.")
        rig.talker.kept.clear()
        await front.says("Kim", "I keep bees and it is a lovely day.")
        assert (front.subject, rig.talker.kept[0]) == (None, ())
        assert not any(word in rig.last_prompt() for word in ("Sam", "quokka", "narwhal"))
        assert await front.says("Kim", ASK) == language.line("memory.nothing_kept")
        return await front.says("Sam", ASK)

    said = rig.play(visit)
    assert ("narwhal" in said, "bees" in said) == (True, False)


def test_two_who_are_known_take_turns(rig, front, sam):
    kim, _ = front.enrolled("Kim", "I love narwhals.")

    async def visit():
        await front.says("Sam", CLAIM)
        await front.says("Kim", "Hello there, it's Kim again.")
        return [(await front.says(who, ASK), front.subject) for who in ("Sam", "Kim")]

    (first, one), (second, other) = rig.play(visit)
    assert (one, other) == (sam[0], kim)
    assert ["quokkas" in first, "narwhals" in first, "quokkas" in second] == [True, False, False]


def test_a_turn_too_short_to_judge_reveals_and_adds_nothing(rig, front, sam):
    async def visit():
        await front.says("Sam", CLAIM)
        assert (await front.says("Kim", "Who am I?")).startswith(language.line("consent.still_you"))
        await front.says("Sam", SENTENCE)
        await front.says("Kim", "I keep bees.")
        return await front.says("Sam", ASK)

    assert "bees" not in rig.play(visit)


def test_a_voice_that_is_only_somewhat_like_theirs_is_held_in_doubt(rig, front, sam):
    async def visit():
        await front.says("Sam", CLAIM)
        rig.meter.likeness = lambda *_: (voices.SAME_FROM + voices.SURE_FROM) / 2
        said = await front.says("Brother", "I keep bees on the roof.", ASK)
        assert said.startswith(language.line("consent.still_you"))
        del rig.meter.likeness
        return await front.says("Sam", ASK)

    said = rig.play(visit)
    assert ("quokkas" in said, "bees" in said) == (True, False)


def test_a_voice_in_doubt_erases_nothing(front, sam):
    async def visit():
        await front.says("Sam", CLAIM)
        return await front.says("Sam, hoarsely", "Forget me.")

    assert front.rig.play(visit).startswith(language.line("consent.still_you"))
    assert not front.holds_nobody()


@pytest.mark.parametrize("seed", range(2))
def test_in_any_order_of_turns_a_stranger_never_hears_what_was_told(rig, front, sam, seed):
    rng = random.Random(seed)
    rig.change("privacy", recognition=("on_request", "always")[seed % 2])
    lines = [CLAIM, CLAIM, ASK, ASK, SENTENCE, "Yes.", "Who am I?", "What do I like?", "Sam."]

    async def visit():
        await front.says("Sam", CLAIM)
        assert "quokkas" in await front.says("Sam", ASK)
        for _ in range(25):
            who = rng.choice(["Sam", "Kim"])
            said = await front.says(who, rng.choice(lines))
            assert who == "Sam" or "quokka" not in said, rig.all("heard")

    rig.play(visit)
