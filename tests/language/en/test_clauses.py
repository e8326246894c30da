import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firmware_app.language.en.spoken.clauses import clauses

NO_LIMIT = 10_000


def tokens(text):
    return re.findall(r"</?think>| ?[A-Za-z']+| ?\S|\s", text)


def said(pieces, soft=NO_LIMIT, hard=NO_LIMIT):
    return list(clauses(pieces, soft, hard))


def with_tokens_read(text, soft=NO_LIMIT, hard=NO_LIMIT):
    """Each clause with the text pulled by then, and lastly all the text pulled."""
    read = []
    stream = (read.append(token) or token for token in tokens(text))
    return [(clause, "".join(read)) for clause in clauses(stream, soft, hard)], "".join(read)


CLEANED = [
    ("It is **bold**, _plain_ and `neat`.", "It is bold, plain and neat."),
    ("It is *really* 2 * 3, or 2*3.", "It is really 2 * 3, or 2*3."),
    ("The *waves* are high. *Hamlet* is on.", "The waves are high. Hamlet is on."),
    ("*smiles* Hello (laughs) there [pause] friend *nods*.", "Hello there friend."),
    ("*Polishes monocle* Hello. * winks * Bye", "Hello. Bye."),
    ("**Hello *smiles* there**", "Hello there."),
    ("Go (points to the left) upstairs (second floor).", "Go upstairs (second floor)."),
    ("Hello 😊 How are you? 👨‍👩‍👧 :) <3 :-D", "Hello. How are you?"),
    ("# Menu\n1. tea\n2. **Coffee**\n- cake\n\n---\nEnjoy!", "Tea. Coffee. Cake. Enjoy!"),
    ("Options: 1. Tea 2. Coffee", "Options: Tea. Coffee."),
    ("12. They are upstairs.", "12. They are upstairs."),
    ("| Tea | £2 |\n|---|---|\n| Cake | £3 |", "Tea, £2. Cake, £3."),
    ("Look:\n```py\nx = 1\n```\nDone", "Look: Done."),
    ("See [the map](https://example.org/a) ![pic](b.png).", "See the map."),
    ("See https://example.org/a?b=1 or a_b@example.org", "See example.org or a_b@example.org."),
    ("<p>Tea &amp; <b>cake</b></p><|im_end|>", "Tea & cake."),
    ("**Assistant:** Hello", "Hello."),
    ("Adults: £5.", "Adults: £5."),
    ("Hello.\nUser: hi\nAssistant: hi", "Hello."),
    ("<think>\nHm. So, yes.\n</think>\n\nAssistant: Yes.", "Yes."),
    ("Yes. <think>never closed. At all.", "Yes."),
    ("Yes. <thi", "Yes."),
    ("Great!!! Really?!", "Great! Really?"),
    ("Here are the options:", "Here are the options."),
    ("*smiles* 😊 ...", ""),
]


@pytest.mark.parametrize(("written", "caption"), CLEANED)
def test_only_speech_is_yielded(written, caption):
    for pieces in ([written], list(written), tokens(written)):
        assert " ".join(said(pieces)) == caption


def test_never_splits_what_is_pronounced_together():
    text = "Mr. Li paid £14.50 for 1,000 pens at 17:30 on March 9, 2027 at No. 5."
    assert said(text) == [text]


def test_each_clause_comes_as_soon_as_it_is_certain():
    timeline, _ = with_tokens_read("Well hello there, friend! Thanks! It is late. Go home")
    assert timeline == [
        ("Well hello there,", "Well hello there,"),
        ("friend!", "Well hello there, friend!"),
        ("Thanks!", "Well hello there, friend! Thanks!"),
        ("It is late.", "Well hello there, friend! Thanks! It is late. Go"),
        ("Go home.", "Well hello there, friend! Thanks! It is late. Go home"),
    ]


def test_stops_pulling_at_the_first_sentence_end_past_the_soft_limit():
    timeline, read = with_tokens_read("Hi! How are you today? I am well.", soft=3)
    assert [clause for clause, _ in timeline] == ["Hi!", "How are you today?"]
    assert read == "Hi! How are you today?"


LONG = "The lift is on your left, past the desk, and the stairs are by the door of the hall."


@pytest.mark.parametrize(
    ("text", "soft", "hard", "expected"),
    [
        ("We are open. " + LONG, 8, 20, ["We are open."]),
        (LONG, 3, 16, ["The lift is on your left,", "past the desk."]),
        (LONG, 3, 9, ["The lift is on your left."]),
        (LONG, 7, 7, ["The lift is on your left."]),
        ("Sit down if you like, and then we can", 2, 9, ["Sit down if you like."]),
        ("We sell maps and the best of the cakes", 2, 6, ["We sell maps."]),
        (
            "If you are ready, walk past the desk and the old door",
            6,
            12,
            ["If you are ready,", "walk past the desk."],
        ),
        ("Hello there. Entry is £14.50 today.", 9, 9, ["Hello there."]),
        ("It is open. Come in.", 4, 4, ["It is open."]),
        ("<think>a b c d e f</think>Hi! Come in! Sit!", 5, 99, ["Hi!", "Come in!"]),
        ("<think>a b c d e f</think>Hi!", 3, 6, []),
    ],
)
def test_the_reply_ends_on_a_whole_sentence(text, soft, hard, expected):
    assert said(tokens(text), soft, hard) == expected


def test_an_endless_stream_of_empty_pieces_ends():
    assert said(iter(str, None), 5, 50) == []


FRAGMENTS = [written for written, _ in CLEANED] + [*' \n*_`()[]<>.,:!?-—"1a', LONG]
texts = st.text() | st.lists(st.sampled_from(FRAGMENTS), max_size=8).map("".join)


@settings(derandomize=True, deadline=None, max_examples=200)
@given(texts, st.lists(st.integers(0, 200)))
def test_the_split_into_pieces_does_not_matter(text, cuts):
    pieces = [text[a:b] for a, b in pairwise([0, *sorted(cuts), None])]
    result = said(pieces)
    assert result == said([text])
    assert all(any(map(str.isalnum, clause)) for clause in result)
    assert not re.search(r"\*\*|`|<think>|😊", " ".join(result))


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.integers(1, 50), st.integers(1, 50))
def test_any_limits_leave_a_closed_reply(soft, hard):
    timeline, read = with_tokens_read(f"{LONG} Yes, of course! {LONG}", soft, hard)
    reply = " ".join(clause for clause, _ in timeline)
    assert len(tokens(read)) <= hard
    assert reply or hard < 3
    assert not re.search(r"(?:[^.!]|\b(?:and|the|of|by|on)\.)$", reply)
