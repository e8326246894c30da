"""Conversations about the venue."""

from dataclasses import replace

import pytest

from firmware_app.language.en.personal.details import strip_personal
from firmware_app.language.en.text import words
from firmware_app.modules.prompting.composer import Composer

GALLERY = "Where is the gallery?"


def texts(kiosk, *lines):
    return [reply.text for reply in kiosk.rig.replies(*lines)]


def answers_or_offers(kiosk, *lines):
    return [
        " ".join([reply.text, *(offer.answer.text for offer in reply.decision.offers)])
        for reply in kiosk.rig.replies(*lines)
    ]


WHEEL = "The Pemberton Wheel is 7 metres tall. It was built in 1824."


def test_follow_ups_and_a_change_of_subject(mill):
    conversation = {
        "How much is an adult ticket?": "An adult ticket costs £9.",
        "And for a family?": "A family ticket costs £22.",
        "What about a child?": "A child ticket costs £4.",
        "When was the Pemberton Wheel built?": WHEEL,
        "Thanks": "How nice!",
        "How tall is it?": WHEEL,
        "Where is the cafe?": "The Granary Café is in the courtyard, next to the shop.",
        "When does it open?": "The Granary Café is open from 11 am to 3 pm.",
    }
    assert texts(mill, *conversation) == list(conversation.values())
    assert len(mill.rig.talker.prompts) == 1


def test_it_asks_which_when_two_fit(mill):
    which, by_name, _, by_position, _, instead = texts(
        mill, GALLERY, "The south one", GALLERY, "the first", GALLERY, "How much is parking?"
    )
    assert which == "Do you mean the North Gallery, or the South Gallery?"
    assert by_name == "The South Gallery is in the basement."
    assert by_position == "The North Gallery is on the second floor."
    assert instead == "Parking costs £3 a day."


def test_what_the_documents_do_not_say_is_declined_and_counted(mill):
    pool, width = "Is there a swimming pool?", "How wide is the Pemberton Wheel?"
    replies = mill.rig.replies(pool, width, pool.lower(), "Where is the shop?")
    assert [reply.decision.declined for reply in replies] == [True, True, True, False]
    assert not mill.rig.talker.prompts
    assert mill.unanswered() == {pool: 2, width: 1}
    mill.type_answer(pool, "No. The nearest pool is in town.")
    assert mill.unanswered() == {width: 1}


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("is there a parcel here for priyanka", "priyanka"),
        ("is there a locker booked for margaret okonkwo", "okonkwo"),
        ("which room is dave staying in", "dave"),
    ],
)
def test_a_name_with_no_capital_stays_out_of_the_log(mill, words, name):
    mill.ask(words)
    (logged,) = mill.unanswered()
    assert "[" in logged and name not in logged.lower()


def test_a_plain_fact_builds_no_prompt(mill, monkeypatch):
    worded, compose = [], Composer.compose

    def noting(self, context, history, words, *rest):
        worded.append(words)
        return compose(self, context, history, words, *rest)

    monkeypatch.setattr(Composer, "compose", noting)
    fact, _ = mill.rig.replies("Where is the shop?", "I like kites.")
    assert fact.decision.sources and "personality" in fact.decision.sections
    assert list(filter(None, worded)) == ["I like kites."]


def test_personal_details_stay_out_of_the_log_even_in_follow_ups(mill):
    mill.rig.replies(
        "My name is Jane Doe, is there a locker for 07700 900123?",
        "Is there a parcel for Jane Doe?",
        "And tomorrow?",
        "How tall is the Pemberton Wheel?",
        "I'm Jane Doe, how much does it weigh?",
        "Can you email it to jane@example.com?",
    )
    logged = " ".join(mill.unanswered()).lower()
    for kept in ("locker", "parcel for [name]? and tomorrow", "weigh", "[email]"):
        assert kept in logged
    assert not {"jane", "doe", "900123", "example"} & set(words(logged))


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("Ring me on +44 (20) 7946 0958?", "Ring me on [number]?"),
        ("it is oh seven seven double oh nine", "it is [number]"),
        ("Send it to jo dot bloggs at example dot com", "Send it to [email]"),
        ("I live at 4 Elm Road, do you deliver?", "I live [address], do you deliver?"),
        ("Do you post to SW1A 1AA?", "Do you post to [address]?"),
        ("Has my son Tom arrived?", "Has my son [name] arrived?"),
        ("Is the 10:30 tour £12.50 in 2030?", "Is the 10:30 tour £12.50 in 2030?"),
    ],
)
def test_what_is_stripped(said, kept):
    assert strip_personal(said) == kept


def test_an_faqs_yes_or_no_is_kept_for_its_own_question(mill):
    conversation = {
        "Can I bring my dog?": "Yes. Dogs on a lead are welcome in the yard.",
        "Are dogs banned?": "Dogs on a lead are welcome in the yard.",
        "Can I bring my pet?": "Dogs on a lead are welcome in the yard.",
        "Do I need to book?": "No. Tickets are sold at the door.",
        "Can I come without booking?": "Tickets are sold at the door.",
    }
    assert texts(mill, *conversation) == list(conversation.values())


@pytest.mark.parametrize(
    ("written", "asked"),
    [
        ("Can I check in early?", "Can I check out early?"),
        ("Do you take Visa?", "Do you take Mastercard?"),
    ],
)
def test_a_bare_yes_is_not_given_to_a_question_that_is_only_alike(kiosk, written, asked):
    kiosk.add("faq.csv", f"Question,Answer\n{written},Yes.\n")
    own, other = texts(kiosk, written, asked)
    assert own == "Yes."
    assert "Yes" not in other or written in other


def test_a_name_that_may_be_misheard_reaches_the_recogniser_and_its_spelling_is_mended(mill):
    rig, expected = mill.rig, []
    transcribe = rig.recogniser.transcribe
    rig.recogniser.transcribe = lambda heard, names, cancelled: (
        expected.extend(names) or replace(transcribe(heard, names, cancelled), weakest=0.3)
    )
    rig.play(lambda: rig.say("How tall is the Pembarton wheel?"))
    assert "Pemberton Wheel" in expected
    assert not {"Granary Café", "Tuesday", "Parking", "Smoking"} & set(expected)
    assert mill.ask("How tall is the Pembarton?").text == WHEEL


def test_small_talk_goes_to_the_model_though_it_shares_words_with_the_documents(mill):
    lines = (
        "Do you have a family?",
        "Do you have any pets?",
        "Do you have children?",
        "Do you have any friends?",
        "Where do you live?",
    )
    replies = mill.rig.replies(*lines)
    assert len(mill.rig.talker.prompts) == len(lines)
    assert not any(reply.decision.declined or reply.decision.sources for reply in replies)
    assert not mill.unanswered()


def test_a_question_wrapped_in_small_talk_does_not_go_to_the_model(mill):
    replies = answers_or_offers(
        mill,
        "How are you, and where are the toilets?",
        "My name is Jane, can I use the toilets?",
        "Hi, my name's Jane Doe and I need the toilets.",
        "Where are the toilets for my friends?",
    )
    assert all("first floor" in reply for reply in replies), replies
    assert not mill.rig.talker.prompts


def test_the_search_languages_syntax_is_only_text(mill):
    questions = ("Where's the \"shop?", "Where is the -shop^ AND words:x ?", "Where is NOT(shop*?")
    for reply in answers_or_offers(mill, *questions):
        assert "the shop" in reply.lower()
