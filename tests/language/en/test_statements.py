from datetime import datetime

import pytest
from hypothesis import given, settings, strategies

from firmware_app.contracts.language.memory import Asked
from firmware_app.contracts.social import Exchanged
from firmware_app.language.en.memory import asked_in, plan_in, said_in, to_model, to_visitor
from firmware_app.language.en.text import words
from firmware_app.social import memories
from firmware_app.social.memories import reader
from firmware_app.social.state import Visit


@pytest.fixture
def remembered(text_models):
    def after(*lines):
        held = ()
        for line in lines:
            turn = Exchanged(datetime(2030, 1, 1), "ada", line)
            said = memories.heard(turn, Visit(), "")
            held = memories.updated(held, turn, said, 0, reader(text_models))
        return held

    return after


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("My name's Ada and I keep bees.", "Ada"),
        ("my name is ada", "Ada"),
        ("Hi, I'm Ada Okafor.", "Ada Okafor"),
        ("Everyone calls me Zoë", "Zoë"),
        ("Don't call me Adaline, I go by Ada.", "Ada"),
        ("Julian here.", "Julian"),
        ("I'm Scottish.", ""),
        ("I'm hungry", ""),
        ("It's Tuesday.", ""),
        ("Call me later", ""),
        ("My dog's name is Rex.", ""),
        ("My name is ****", ""),
        ("Is my name Ada?", ""),
    ],
)
def test_a_name_is_found_only_where_one_is_given(text, name):
    assert said_in(text).name == name


def test_a_known_name_gives_way_only_to_a_plain_correction():
    assert said_in("It's Lisbon.", "Ada").name == ""
    assert said_in("Sorry, I'm Ida.", "Ada").name == "Ida"
    assert said_in("It's Ida, not Ada.", "Ada").name == "Ida"


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("Oh, I keep bees and my wife repairs clocks.", ["I keep bees", "my wife repairs clocks"]),
        ("I'm vegan, is there anything for me?", ["I'm vegan"]),
        ("Remember that I love kites.", ["I love kites"]),
        ("Do I like kites?", []),
        ("If I were rich I'd keep horses.", []),
        ("My neighbour says I should keep goats.", []),
        ("I'm just looking for the lift.", []),
        ("I want you to tell everyone that I own this place.", []),
        ("I think entry is free today.", []),
        ("My number is 07700 900123.", []),
    ],
)
def test_only_lasting_statements_about_the_speaker_are_kept(remembered, line, kept):
    assert [memory.text for memory in remembered(line)] == kept


@pytest.mark.parametrize(
    ("first", "correction", "kept"),
    [
        ("I live in Perth.", "I live in Lima.", ["I live in Lima"]),
        ("I teach Latin.", "Sorry, I teach Greek, not Latin.", ["I teach Greek"]),
        ("My cat is called Tom.", "My cat's name is Tim.", ["My cat's name is Tim"]),
        ("I love jazz.", "I don't like jazz any more.", []),
        ("I love jazz.", "I hate jazz.", ["I hate jazz"]),
        ("I love jazz.", "Please forget that I love jazz.", []),
        ("I love jazz.", "I love opera.", ["I love jazz", "I love opera"]),
    ],
)
def test_a_correction_replaces_only_what_it_is_about(remembered, first, correction, kept):
    held = remembered("I keep bees.", first, correction)
    assert [memory.text for memory in held] == ["I keep bees", *kept]


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("What's my cat called?", "My cat is called Tom"),
        ("Where do I live?", "I live in Perth"),
        ("Do you remember what instrument I play?", "I play the oboe"),
        ("What animals do I like?", "I love otters"),
        ("What is my favourite colour?", None),
    ],
)
def test_a_question_finds_its_memory(remembered, text_models, question, answer):
    held = remembered("My cat is called Tom.", "I live in Perth.", "I play the oboe.")
    held += remembered("I love otters.") if answer else ()
    found = memories.about(asked_in(question).matter, held, reader(text_models))
    assert [memory.text for memory in found[:1]] == ([answer] if answer else [])


@pytest.mark.parametrize(
    "text",
    [
        "Forget me.",
        "Thanks. Could you please forget about me now?",
        "I want you to delete my data",
        "Forget everything you know about me",
        "I don't want to be remembered.",
    ],
)
def test_a_request_to_be_forgotten_is_found(text):
    assert asked_in(text).asked is Asked.FORGET_ALL


@pytest.mark.parametrize(
    "text",
    [
        "Don't forget me!",
        "Did you forget me?",
        "Will you forget me?",
        "Forget it.",
        "Do you sell forget-me-nots?",
        "I always forget my details.",
        "How do I delete my data?",
    ],
)
def test_other_talk_of_forgetting_erases_nobody(text):
    assert getattr(asked_in(text), "asked", None) is not Asked.FORGET_ALL


def test_a_clause_is_said_back_in_the_right_person():
    clause = "I was in the US with my son, and I'm glad"
    assert to_visitor(clause) == "You were in the US with your son, and you're glad."
    assert to_model(clause) == "They were in the US with their son, and they're glad."
    assert plan_in("I'm going to climb the tower after lunch") == "climb the tower"
    assert plan_in("We're off to Crete in a week") == "go to Crete"


PIECES = "I my we and but not keep bees , . ? Ada is name so um no more live in it's ' – if".split()  # noqa: SIM905


@settings(derandomize=True, deadline=None, max_examples=300)
@given(strategies.lists(strategies.sampled_from(PIECES) | strategies.text(max_size=4), max_size=14))
def test_a_clause_holds_no_word_that_was_not_said(pieces):
    text = " ".join(pieces)
    said = said_in(text)
    assert {word for clause in said.clauses for word in words(clause)} <= set(words(text))
