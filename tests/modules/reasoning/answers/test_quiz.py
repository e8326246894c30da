"""The quiz, which needs no social mind."""

import pytest

from firmware_app.contracts.extras import QuizQuestions
from firmware_app.contracts.response import Move
from firmware_app.contracts.social import NoSocialMind
from firmware_app.contracts.talk import TalkKind
from firmware_app.language import language
from scripts.bench.samples import VENUES
from tests.rig import written
from tests.social.lobby import GUIDE, PRACTICAL, Lobby

GAME, RIDDLE = "Can we play a game?", "Tell me a riddle."


@pytest.fixture
def museum(kiosk, monkeypatch):
    monkeypatch.setattr("tests.rig.social_mind", lambda *_: NoSocialMind())
    kiosk.add("guide.md", GUIDE)
    for words in (GAME, RIDDLE):
        Lobby(kiosk.rig).reads(words, TalkKind.RIDDLE)
    return kiosk


def play(kiosk, *answers):
    """Each answer is words, or True or False for the right or the wrong button."""
    rig, questions = kiosk.rig, kiosk.call("quiz", QuizQuestions).each

    async def visit():
        replies, asked = [await rig.type(GAME)], []
        for answer in answers:
            asked += [each for each in questions if each.text in replies[-1].text]
            if isinstance(answer, bool):
                buttons = rig.modules.control.station.visit.showing.choices
                answer = buttons[asked[-1].right if answer else 1 - asked[-1].right]
            replies.append(await rig.type(answer))
        return [reply.text for reply in replies], asked

    return rig.play(visit)


def test_three_questions_are_each_followed_by_the_true_sentence_and_then_the_score(museum):
    texts, asked = play(museum, True, False, "I don't know.")
    assert len({each.source for each in asked}) == 3
    for text, question, verdict in zip(texts[1:], asked, ("right", "wrong", "passed"), strict=True):
        assert text.startswith(language.lines(f"extras.quiz.{verdict}"))
        assert question.truth in text
        assert question.truth in GUIDE
    assert texts[-1].endswith(language.lines("extras.quiz.scores")[1])
    assert museum.rig.talker.prompts == []


def test_an_answer_can_be_spoken(museum):
    rig = museum.rig

    async def visit():
        await rig.type(GAME)
        await rig.say("I think it's the second one.", then_wait_s=20)

    rig.play(visit)
    assert "Question two." in rig.all("said")[-1]


def test_a_question_can_be_heard_again_and_then_answered(museum):
    texts, _ = play(museum, "Say that again.", True)
    assert texts[1] == texts[0]
    assert texts[2].startswith(language.lines("extras.quiz.right"))


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        ("Where are the toilets?", "behind the main staircase"),
        ("No more questions.", language.line("extras.quiz.left")),
        ("Help, two children are trapped in the fire!", "emergency"),
    ],
)
def test_anything_else_ends_it_and_gets_its_own_reply(museum, words, wanted):
    texts, _ = play(museum, words, "The first one.")
    assert wanted in texts[1]
    assert "Question" not in texts[1] + texts[2]


def test_a_wish_to_stop_is_acknowledged_and_ends_it(museum):
    texts, _ = play(museum, "Stop the quiz.", "The first one.")
    left = language.line("extras.quiz.left")
    assert texts[1] in (left, *written(museum.rig.settings, "all_right"))
    assert "Question" not in texts[2]


def test_no_question_is_asked_twice_in_a_visit(museum):
    texts, _ = play(museum, True, True, True, "Another quiz, please.")
    assert texts[-2].endswith(language.lines("extras.quiz.scores")[3])
    assert texts[-1] == language.line("extras.quiz.no_more")


def test_someone_who_asks_for_a_riddle_gets_one(museum):
    assert museum.ask(RIDDLE).decision.move is Move.JOKE


def test_with_too_few_facts_a_game_is_a_riddle(museum):
    museum.add("guide.md", PRACTICAL)
    assert museum.ask(GAME).decision.move is Move.JOKE


def test_a_fact_that_the_next_sentence_takes_back_is_not_asked(museum):
    museum.add("more.md", "# History\n\nThe tower is 90 feet tall. However, its top has fallen.")
    assert not [each for each in museum.call("quiz", QuizQuestions).each if "tower" in each.text]


@pytest.mark.parametrize(
    ("venue", "has_quiz"),
    [("garden", True), ("aquarium", True), ("castle", True), ("hospital", False), ("hotel", False)],
)
def test_only_a_venue_with_curiosities_has_one_and_none_is_about_money(kiosk, venue, has_quiz):
    with kiosk.library() as library:
        files = (VENUES / venue).iterdir()
        library.add([each for each in files if each.stem not in ("now", "questions")])
    questions = kiosk.call("quiz", QuizQuestions).each
    assert bool(questions) is has_quiz
    assert not [each for each in questions if {"£", "$"} & set(each.source.text)]
