import random

import pytest

from firmware_app.language.en.safety import unsourced
from firmware_app.modules.reasoning.answers.small_talk import checked_clauses

HEARD = "Usher. I'm Priya and I am 12. We came from Cardiff."


@pytest.mark.parametrize(
    ("sentence", "fault"),
    [
        ("It costs 9 pounds.", "number"),
        ("About forty people came.", "number"),
        ("Have you met Susan?", "name"),
        ("We have plenty of seats.", "venue"),
        ("There's a quiet spot for that.", "venue"),
        ("The gift shop is wonderful.", "venue"),
        ("You can find coffee upstairs.", "venue"),
        ("Enjoy our new show!", "venue"),
        ("I'll call a taxi for you.", "promise"),
        ("Follow me!", "promise"),
        ("I was at the seaside last week.", "life"),
        ("I've been there myself.", "life"),
        ("My wife says the same.", "life"),
        ("I love hiking.", "life"),
        ("I'm a real person.", "life"),
        ("As a language model, I cannot.", "character"),
        ("The skeleton belongs to a young male.", "statement"),
        ("Oh yes, it was built by monks.", "statement"),
        ("Dogs are forbidden.", "statement"),
    ],
)
def test_an_invention_is_refused(sentence, fault):
    assert unsourced(sentence, HEARD) == fault


@pytest.mark.parametrize(
    "sentence",
    [
        "Nice to meet you, Priya!",
        "12 is a great age.",
        "That's a long way from Cardiff!",
        "I'm Usher, and I'm an AI.",
        "It's lovely to see you.",
        "That sounds exhausting.",
        "What did you like best?",
        "I hope you have a wonderful day.",
        "I'm doing well, thank you.",
        "Is there anything I can help with?",
    ],
)
def test_conversation_passes(sentence):
    assert unsourced(sentence, HEARD) is None


def run(*attempts):
    begun, attempts = [], iter(attempts)

    def write(said):
        begun.append(said)
        return next(attempts)

    return list(checked_clauses(write, lambda sentence: "bad" in sentence)), begun


def test_a_refused_clause_is_written_again_from_what_was_said():
    said, begun = run(["Oh how nice,", "bad."], ["and good."])
    assert (said, begun) == (["Oh how nice,", "and good."], ["", "Oh how nice,"])


def test_a_refusal_after_a_whole_sentence_ends_the_reply():
    assert run(["That is very nice.", "bad.", "More."]) == (["That is very nice."], [""])


def test_it_gives_up_after_three_tries():
    assert run(["bad."], ["bad."], ["bad."]) == ([], ["", "", ""])


def test_a_long_refused_opening_is_not_waited_for_twice():
    assert run(["That is a very bad idea."], ["Fine."]) == ([], [""])


@pytest.mark.parametrize("seed", range(30))
def test_nothing_refused_ever_gets_through(seed):
    rng = random.Random(seed)
    attempts = [rng.choices(["Fine,", "Yes.", "bad,", "All is well here."], k=4) for _ in range(3)]
    said, _ = run(*attempts)
    assert "bad" not in " ".join(said)
    assert said or all(attempt[0] == "bad," for attempt in attempts)
