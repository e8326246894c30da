import random

import pytest

from firmware_app.language.en.first_person import facts
from firmware_app.language.en.text import words

SNAIL = "I have a pet snail called Gerald."


@pytest.mark.parametrize(
    ("backstory", "said"),
    [
        (SNAIL, [SNAIL]),
        ("You have a pet snail called Gerald.", [SNAIL]),
        ("Max has a pet snail called Gerald.", [SNAIL]),
        ("It has a pet snail called Gerald.", [SNAIL]),
        ("Has a pet snail called Gerald", [SNAIL]),
        ("Max’s favourite food is toast.", ["My favourite food is toast."]),
        ("Visitors love Max.", ["Visitors love me."]),
        ("You're shy, and the children tease you.", ["I'm shy, and the children tease me."]),
        (
            "Max doesn't swim and often sings to himself.",
            ["I don't swim and often sing to myself."],
        ),
        ("Max loves cats and dogs.", ["I love cats and dogs."]),
        ("Max is a keeper who loves storms.", ["I am a keeper who loves storms."]),
        (
            "She tries hard. Ann built her. Her cat is Moss.",
            ["I try hard.", "Ann built me.", "My cat is Moss."],
        ),
        (
            "Max has a sister, Ada, and is proud of her.",
            ["I have a sister, Ada, and am proud of her."],
        ),
        (
            "My name is Max. I love it when you smile.",
            ["My name is Max.", "I love it when you smile."],
        ),
        ("Max is named after Edith Max.", ["I am named after Edith Max."]),
        (
            "- Likes: jazz, trains\n- Hobbies: chess\n- Built in 2019",
            ["I like jazz, trains.", "My hobbies are chess.", "I was built in 2019."],
        ),
        ("", []),
        (". ,", []),
    ],
)
def test_a_backstory_is_said_in_the_first_person(backstory, said):
    assert list(facts(backstory, "Max")) == said


@pytest.mark.parametrize(
    ("backstory", "said"),
    [
        ("Max has a dog called Rex. He loves bones.", "I have a dog called Rex. He loves bones."),
        ("You own a hamster. She wears a hat.", "I own a hamster. She wears a hat."),
        ("Max was made by Acme. They are in Leeds.", "I was made by Acme. They are in Leeds."),
        ("Max loves cats. They are fluffy.", "I love cats. They are fluffy."),
    ],
)
def test_what_is_said_of_another_stays_theirs(backstory, said):
    assert facts(backstory, "Max") == (said,)


@pytest.mark.parametrize(
    ("backstory", "said"),
    [
        ("Before every show you whisper to Ann.", "Before every show I whisper to Ann."),
        ("Before the big show Max whispers to Ann.", "Before the big show I whisper to Ann."),
        ("On wet days you often polish your hat.", "On wet days I often polish my hat."),
        ("Every night you sing.", "Every night I sing."),
        ("Years ago you guarded a mill.", "Years ago I guarded a mill."),
        ("Backstage you juggle.", "Backstage I juggle."),
        ("After the watch you doze.", "After the watch I doze."),
        ("On Sundays children make you laugh.", "On Sundays children make me laugh."),
        ("On Sundays children toss you biscuits.", "On Sundays children toss me biscuits."),
        ("On Sundays children bring Max biscuits.", "On Sundays children bring me biscuits."),
        ("At night the staff polish you carefully.", "At night the staff polish me carefully."),
        ("At night the staff wheel you to bed.", "At night the staff wheel me to bed."),
        ("At noon the people near you cheer.", "At noon the people near me cheer."),
        ("Children who meet you laugh.", "Children who meet me laugh."),
    ],
)
def test_a_subject_is_told_from_an_object_where_no_comma_shows_it(backstory, said):
    assert facts(backstory, "Max") == (said,)


@pytest.mark.parametrize(
    "order",
    [
        "Always be polite.",
        "Never mention the flood.",
        "You must not give advice.",
        "Max should keep it short.",
        "If anyone asks about wages, change the subject.",
    ],
)
def test_an_order_is_never_told_to_a_visitor(order):
    assert facts(f"Loves jazz. {order}", "Max") == ("I love jazz.",)


@pytest.mark.parametrize("seed", range(20))
def test_any_text_is_taken_and_gains_no_number(seed):
    draw = random.Random(seed)
    parts = [
        "Max",
        "Max's",
        "you",
        "your",
        "she",
        "her",
        "it",
        "its",
        "they",
        ",",
        ".",
        ":",
        ";",
        "'",
        "-",
        "(",
        "has",
        "is",
        "loves",
        "and",
        "7",
        "2019",
        "é",
        "{x}",
        "\n",
    ]
    for _ in range(50):
        text = " ".join(draw.choices(parts, k=draw.randint(1, 14)))
        said = " ".join(facts(text, draw.choice(["Max", "R2 (old)", " "])))
        assert {word for word in words(said) if word.isdigit()} <= set(words(text))
        assert "\ue000" not in said
