"""Holding a conversation: mending, withdrawing, asking twice, and asking for more."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from firmware_app.contracts.face import Activity
from firmware_app.language import language
from tests.rig import written

TOILETS = "The toilets are on the first floor."
PARKING = "Parking costs £3 a day."


def doubting(models, on_judging=lambda: None):
    """The same order of passages, but never better than evens."""

    def rank(question, note):
        return min(0.0, models.ranker.scores(question, [note])[0] / 10 - 1)

    def judge(question, note):
        on_judging()
        return rank(question, note)

    ranker = SimpleNamespace(scores=lambda question, notes: [rank(question, n) for n in notes])
    return replace(models, ranker=ranker, judge=SimpleNamespace(score=judge))


@pytest.mark.parametrize(
    "words",
    [
        "Where are the toilets and how much is parking?",
        "Where's the loo? And what does parking cost?",
    ],
)
def test_two_questions_at_once_are_both_answered(mill, words):
    assert mill.ask(words).text == f"{TOILETS} {PARKING}"


def test_of_two_questions_the_one_that_it_cannot_answer_is_named_and_logged(mill):
    reply = mill.ask("Where are the toilets, and is there a sauna?")
    assert (reply.text, reply.decision.declined) == (
        f"{TOILETS} I don't know about the sauna.",
        False,
    )
    assert list(mill.unanswered()) == ["is there a sauna?"]


@pytest.mark.parametrize(
    ("turns", "reply"),
    [
        (["Where's the shop, no wait, I mean the toilets?"], TOILETS),
        (["How much is an adult ticket?", "Sorry, I meant a child."], "A child ticket costs £4."),
    ],
)
def test_a_correction_replaces_what_it_corrects(mill, turns, reply):
    assert mill.ask(*turns).text == reply


@pytest.mark.parametrize("words", ["Where is the, er, oh forget it.", "Actually, never mind."])
def test_a_withdrawn_question_is_let_go(mill, words):
    assert mill.ask(words).text in written(mill.rig.settings, "all_right")
    assert not mill.unanswered()


@pytest.mark.parametrize(
    "words", ["Please stop talking", "Could you be quiet now?", "OK, that's enough from you."]
)
def test_a_wish_for_silence_is_only_acknowledged(mill, words):
    assert mill.ask("Where are the toilets?", words).text in written(mill.rig.settings, "all_right")


@pytest.mark.parametrize("words", ["Pardon?", "Sorry, I didn't catch that.", "Say that again?"])
def test_the_last_reply_is_said_again(mill, words):
    assert mill.ask("Where are the toilets?", words).text == TOILETS


def test_after_a_wrong_answer_it_does_not_give_the_same_one(mill):
    first, second = mill.rig.replies("How much is a ticket?", "No, that's not what I asked.")
    assert second.text.startswith(language.line("answers.misunderstood"))
    assert not any(offer.answer.text in first.text for offer in second.decision.offers)


def test_tell_me_more_goes_on_until_there_is_no_more(mill):
    replies = mill.rig.replies("How tall is the Pemberton Wheel?", *["Tell me more."] * 8)
    told = [source.text for reply in replies for source in reply.decision.sources]
    assert "1824" in f"{replies[0].text} {replies[1].text}"
    assert len(told) == len(set(told))
    assert replies[-1].text in written(mill.rig.settings, "no_more")


def test_a_word_of_the_last_reply_is_spelled(mill):
    reply = mill.ask("What's the Wi-Fi password?", "How do you spell that?")
    assert reply.text == "grain42 is spelled G, R, A, I, N, 4, 2."


@pytest.mark.parametrize(
    ("words", "adjusts"),
    [
        ("What's your top speed?", False),
        ("How loud can you shout?", False),
        ("Why are you talking so fast?", True),
        ("How about you speak more slowly?", True),
    ],
)
def test_a_question_about_the_character_does_not_change_its_voice(mill, words, adjusts):
    assert (mill.ask(words).text == language.line("talk.how_is_this")) == adjusts


def test_it_says_what_the_place_is(mill):
    mill.add("home.md", "# Welcome to Elmhurst Mill\n\nWe hope that you enjoy your day.\n")
    assert "Elmhurst Mill" in mill.ask("So what is this place?").text
    assert not mill.rig.talker.prompts


@pytest.mark.parametrize(
    ("need", "fact"),
    [("I'm bursting for the loo.", "first floor"), ("My son could do with a hot drink.", "Café")],
)
def test_a_statement_of_need_is_a_question(mill, need, fact):
    assert fact in mill.ask(need).text


def test_a_word_does_not_replace_the_question(mill):
    mill.add("more.md", "The Wee Bookshop is in the tower.\n\nOur tea is caffeine free.\n")
    bookshop, tea, online = mill.rig.replies(
        "Where is the Wee Bookshop?", "Is the tea caffeine free?", "Can I watch the wheel online?"
    )
    assert (bookshop.text, tea.text) == (
        "The Wee Bookshop is in the tower.",
        "Our tea is caffeine free.",
    )
    assert online.decision.declined


@pytest.mark.parametrize(
    "words",
    [
        "My daughter is allergic to sesame, are the cakes safe for her?",
        "I've got an egg allergy, is the cafe all right for me?",
    ],
)
def test_on_an_allergy_it_sends_them_to_the_staff_rather_than_say_something_near(mill, words):
    mill.add("cafe.md", "# Café\n\nVegan and gluten-free cakes are always on sale.\n")
    reply = mill.ask(words)
    assert reply.decision.declined
    assert reply.text.startswith(language.line("answers.ask_the_staff"))
    assert "always on sale" not in reply.text


def test_a_loose_it_is_not_taken_for_the_subject_of_some_faq(kiosk):
    kiosk.add("faq.csv", 'Question,Answer\nCan I book a pony ride?,"Yes, for ages 4 to 10."\n')
    assert kiosk.ask("Is it suitable for a five year old?").decision.declined


def test_an_answer_that_names_the_allergys_cause_is_given(mill):
    mill.add("cafe.md", "# Café\n\nNo nuts are used in our kitchen.\n")
    assert "No nuts" in mill.ask("I have a nut allergy, can I eat at the cafe?").text


def test_what_has_nothing_to_do_with_the_venue_is_neither_logged_nor_sent_to_the_staff(mill):
    trivia = ("Who painted the Mona Lisa?", "What's the capital of Peru?", "What is 12 times 9?")
    replies = mill.rig.replies(*trivia, *trivia)
    assert {reply.text for reply in replies} <= set(written(mill.rig.settings, "off_topic"))
    assert not any(reply.alert for reply in replies)
    assert not mill.unanswered()


def test_when_unsure_it_offers_and_a_pick_gives_what_was_offered(mill):
    mill.rig.change("answers", caution=1.0)
    mill.rig.text_models = doubting(mill.rig.text_models)
    unsure, picked = mill.rig.replies("How much is parking?", "The first one.")
    assert unsure.decision.declined
    assert "£3" not in unsure.text
    assert 1 <= len(unsure.decision.offers) <= 3
    assert picked.text == unsure.decision.offers[0].answer.text == PARKING


def test_the_face_thinks_until_the_second_opinion_is_in(mill):
    rig, seen = mill.rig, set()
    rig.text_models = doubting(
        rig.text_models, lambda: seen.add(rig.face_state.frame(rig.clock.now).activity)
    )
    mill.ask("How much is parking?")
    assert seen == {Activity.THINKING}


def test_what_someone_says_of_themselves_is_never_logged(mill):
    assert mill.ask("My husband needs somewhere to do his dialysis.").decision.declined
    assert not mill.unanswered()
