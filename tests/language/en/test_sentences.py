import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firmware_app.language.en.text import split_clauses, split_sentences, stands_alone


@pytest.mark.parametrize(
    "marked",
    [
        "Mr. Li walked 2.5 km.|Dr. J. Smith did not.",
        "Bring a drink, e.g. Water.|Try No. 5 first.",
        "No.|It is shut.",
        "We open at 9 a.m.|Then we eat.",
        "We open at 9 a.m. Monday to Friday.",
        "Tea, cake, etc. are free.|So are maps, pens, etc.|Help yourself.",
        "St. Paul's is on Mill St.|It is open.",
        "Go to Gate B.|Boarding has begun.",
        "The U.S. Embassy is shut on Sept. 3.|Sorry!",
        '"Where?" she asked.|"Here."|He left.',
        "Well... perhaps.|Wait…|Really?!|Yes",
        "(It was late.)|See example.org for more.",
    ],
)
def test_sentences(marked):
    assert split_sentences(marked.replace("|", " ")) == marked.split("|")


def test_a_blank_line_ends_a_sentence_but_a_wrapped_line_does_not():
    assert split_sentences("Hours\n\nWe open\nat nine.") == ["Hours", "We open at nine."]
    assert split_sentences(" \n") == []


@pytest.mark.parametrize(
    "marked",
    [
        "Yes, of course,|the lift, which is slow, is on your left;|take it.",
        "We had 1,000 guests at 17:30 on Monday, March 9, 2027.",
        "We are open 9 - 5 and Mon – Fri –|come along.",
        "Try rooms 101, 102 or 103.",
        "There is one rule:|no running.",
    ],
)
def test_clauses(marked):
    assert split_clauses(marked.replace("|", " ")) == marked.split("|")


WORDS = ["Mr.", "Li", "no.", "5", "a.m.", "Then", "go,", "...", "—", '"Hi!"', "it", "so;", "?", "."]


@settings(derandomize=True, deadline=None)
@given(st.text() | st.lists(st.sampled_from(WORDS)).map(" ".join))
def test_nothing_is_lost(text):
    for split in (split_sentences, split_clauses):
        assert " ".join(split(text)) == " ".join(text.split())


def test_only_a_main_clause_can_end_a_reply_at_its_comma():
    assert stands_alone("Oh! I'm so glad to hear it,")
    assert not stands_alone("If you have the time,")
    assert not stands_alone("I think,")
    assert not stands_alone("I'm so glad to hear it.")
