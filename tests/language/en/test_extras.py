"""Quiz questions and their answers, what can be said alone, and what has been said already."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from firmware_app.contracts.documents import Passage
from firmware_app.contracts.extras import QuizQuestion
from firmware_app.contracts.language.memory import Guess
from firmware_app.language import language


def question_from(text):
    return language.memory.quiz_question(Passage("guide.md", "", text), 2030)


@pytest.mark.parametrize(
    ("text", "asked", "right"),
    [
        ("The wheel is 7 metres tall.", "The wheel is how many metres tall?", "7"),
        (
            "The bell weighs 2.5 tonnes and was cast in Ghent.",
            "The bell weighs how many tonnes?",
            "2.5",
        ),
        ("Six grey seals live here.", "How many grey seals live here?", "6"),
        ("We hold some 12,000 coins.", "We hold about how many coins?", "12,000"),
        (
            "The mill burned down in 1887 after a storm.",
            "The mill burned down in what year?",
            "1887",
        ),
        ("It has 40 kinds of fern and moss.", "It has how many kinds of fern and moss?", "40"),
        (
            "Rosie is our crane. She was built in 1912. She lifts 30 tonnes.",
            "Rosie is our crane. She was built in 1912. She lifts how many tonnes?",
            "30",
        ),
    ],
)
def test_a_count_or_a_year_is_blanked(text, asked, right):
    question = question_from(text)
    assert (question.text, question.choices[question.right]) == (asked, right)
    assert text.endswith(question.truth)
    assert len(set(question.choices)) == 2


@pytest.mark.parametrize(
    "text",
    [
        "Room 3 houses the fossils.",
        "Our three otters are brothers.",
        "The trees are 10 to 12 metres tall.",
        "The trees are between 10 and 12 metres tall.",
        "The trees are 10-12 metres tall.",
        "The rock is 3 million years old.",
        "The wall is twenty two feet high.",
        "The tour takes 45 minutes.",
        "The hall held up to 40 horses.",
        "The tower is not 50 metres tall.",
        "The tower may be 900 years old.",
        "The tunnel is said to be 3 miles long.",
        "In 1887 divers found the bell.",
        "The hall was built in 1887-1890.",
        "The vase was made in 1500 BC.",
        "The new wing opens in 2035.",
        "The vase broke in 1500 pieces.",
        "The keep is 30 metres tall and 30 metres wide.",
    ],
)
def test_no_question_is_made_where_the_other_number_might_be_true_or_silly(text):
    assert question_from(text) is None


@given(st.integers(2, 999_999), st.sampled_from(["", "about ", "more than "]))
def test_the_wrong_count_is_far_from_the_right_one_and_never_implied_by_it(count, hedge):
    question = question_from(f"The roof has {hedge}{count:,} tiles.")
    right, wrong = (
        int(question.choices[n].replace(",", "")) for n in (question.right, 1 - question.right)
    )
    assert right == count
    assert wrong >= 2 * right or (0 < wrong <= right / 2 and hedge != "more than ")


@given(st.integers(1000, 2030))
def test_the_wrong_year_is_never_one_to_come(year):
    choices = question_from(f"The hall was built in {year}.").choices
    assert str(year) in choices
    assert int(choices[0]) + 30 < int(choices[1]) <= 2030


@pytest.mark.parametrize(
    ("choices", "reply", "wanted"),
    [
        *(
            (("6", "19"), each, Guess(1))
            for each in (
                "19",
                "Nineteen.",
                "nineteen metres",
                "I think it's 19!",
                "Is it 19?",
                "19?",
                "The second one",
                "the bigger one",
                "Um, the big one.",
                "Six, no, nineteen",
                "Probably 19 metres long",
            )
        ),
        (("6", "19"), "The first.", Guess(0)),
        (("6", "19"), "a hundred", Guess(None)),
        (("20", "60"), "twenty four", Guess(None)),
        (("2.5", "7.5"), "two and a half tonnes", Guess(0)),
        (("2.5", "7.5"), "seven point five", Guess(1)),
        (("1829", "1887"), "eighteen eighty-seven", Guess(1)),
        (("1829", "1887"), "In 1829.", Guess(0)),
        (("1829", "1887"), "18 87", Guess(1)),
        (("1850", "1906"), "nineteen oh six", Guess(1)),
        (("210", "630"), "two hundred and ten", Guess(0)),
        (("100", "300"), "a hundred", Guess(0)),
        (("600", "1,800"), "eighteen hundred", Guess(1)),
        (("600", "1,800"), "1800", Guess(1)),
        (("600", "1,800"), "1,800", Guess(1)),
        (("750,000", "2,200,000"), "seven hundred fifty thousand", Guess(0)),
        *(
            (("6", "19"), each, Guess(None, has_passed=True))
            for each in ("I don't know", "No idea!", "I give up.", "Pass")
        ),
        *(
            (("6", "19"), each, None)
            for each in (
                "Does bus 19 stop here?",
                "Where is the cafe?",
                "Where is the whale?",
                "Two adult tickets please",
                "Where is the first floor?",
                "When is the last one?",
                "I don't know where my coat is",
                "Tell me a joke",
                "Bye",
                "Another one",
                "Say that again",
                "",
            )
        ),
    ],
)
def test_an_answer_is_read_in_figures_words_or_by_its_place(choices, reply, wanted):
    question = QuizQuestion("The whale is how many metres long?", choices, 0, "", None)
    assert language.memory.guess_in(reply, question) == wanted


SHOW = "The Sea Lion Show is on daily at 15:00 in the arena."


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (SHOW, SHOW),
        ("Don't miss the 3 pm show!", SHOW),
        ("Don't miss the sea lions at 3pm.", SHOW),
        ("There's a sea lion show at 3 pm today.", SHOW),
        ("The sea lion show starts at 3 o'clock. Don't miss it!", SHOW),
        ("Come and see the sea lions.", SHOW),
        (SHOW, "Today there is the Sea Lion Show at 3 pm, and the Otter Talk at 4 pm."),
        ("The slide is shut.", "Sorry, the big slide is shut for repairs."),
        ("You can hire a towel for £2.", "Towels can be hired at the desk for £2."),
        ("Try the scones in our cafe.", "The cafe is upstairs. It serves scones and soup."),
        ("Why not visit the gift shop?", "The gift shop is by the exit."),
        ("Don't miss the 3 pm show!", "I'm off to the 3pm show."),
    ],
)
def test_a_point_that_has_been_made_is_known_in_other_words(line, said):
    assert language.memory.repeats(line, f"Hello! {said} You're welcome.")


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("The 3 pm show is cancelled.", SHOW),
        ("The sea lion show is not on at 3 pm.", SHOW),
        ("The sea lion show has moved to the barn.", SHOW),
        ("The sea lion show is at 4 pm today.", SHOW),
        ("Don't miss the 3 pm otter talk!", SHOW),
        ("The slide is shut.", "The slide is 30 metres long."),
        ("The slide is shut.", "The slide is in the pool. The cafe is shut."),
        ("The pool is closed today.", "The pool is closed on Mondays."),
        ("The gift shop has a sale.", "The gift shop is by the exit."),
        ("Towels cost £3.", "Towels cost £2."),
        ("Please don't feed the sea lions.", SHOW),
        ("Book the sea lion show early, as it sells out.", SHOW),
        ("The show is at 3 pm. Bring a raincoat.", SHOW),
        ("The slide is shut.", ""),
    ],
)
def test_news_about_the_same_thing_is_no_repeat(line, said):
    assert not language.memory.repeats(line, said)


@pytest.mark.parametrize(
    ("text", "opens_paragraph", "wanted"),
    [
        ("The bloom smells of meat.", True, True),
        ("The bloom smells of meat.", False, False),
        ("The fin whale skeleton came ashore in 1932.", False, True),
        ("A captain rescued her in 2009.", False, False),
        ("Each one eats a bucket of fish.", False, False),
        ("It was built in 1824.", True, False),
        ("The old tower costs £4 to climb.", True, False),
        ("Front of house.", True, False),
    ],
)
def test_what_can_be_said_to_someone_who_has_not_asked(text, opens_paragraph, wanted):
    assert language.memory.stands_apart(text, opens_paragraph) is wanted


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        *(
            (each, True)
            for each in (
                "I'm seven.",
                "I am 9 years old",
                "I'm 8 and I like sharks",
                "I'm here with my daughter.",
                "We've brought our two kids",
                "My little boy loves trains",
                "It's me, my wife and kids",
                "My son is six",
                "I'm with a 5 year old",
                "my grandchildren are with me",
            )
        ),
        *(
            (each, False)
            for each in (
                "I'm 47.",
                "My son is 34.",
                "My daughter lives in Perth",
                "How much is a child ticket?",
                "I came here when I was a boy",
                "The tree is 9 years old",
                "I'm 5 minutes late",
                "I'm with my baby",
                "Is it good for 7 year olds?",
                "My room is 12",
            )
        ),
    ],
)
def test_whether_a_child_is_there(text, wanted):
    assert language.memory.has_a_child(text) is wanted
