import pytest

from firmware_app.contracts.documents import Kind, Place


@pytest.mark.parametrize(
    ("first", "second", "alone"),
    [
        ("The spa is on Level 2.", "It has six baths.", "The spa has six baths."),
        ("The lifts are by the door.", "They serve Level 4.", "The lifts serve Level 4."),
        ("The organ dates from 1890.", "Its case is oak.", "The organ's case is oak."),
        ("The desks are upstairs.", "A printer is by them.", "A printer is by the desks."),
        ("A gym pass costs £9 a day.", "It covers towels.", "The gym pass covers towels."),
        ("Ada Finch was born in Leeds.", "Her desk survives.", "Ada Finch's desk survives."),
        ("The spa is small.", "It's heated.", "The spa is heated."),
        ("Bikes stay outside.", "However, prams are welcome.", "Prams are welcome."),
        ("The spa is small.", "It is best to book.", "It is best to book."),
        ("The spa is small.", "The gym is shut when it floods.", "The gym is shut when it floods."),
    ],
)
def test_a_clear_pronoun_is_named(read, first, second, alone):
    assert read.texts(f"{first} {second}") == [first, alone]


@pytest.mark.parametrize(
    "text",
    [
        "The bar has a grand piano. It was built in 1911.",
        "The chapel houses the Lantern Window. It is six metres high.",
        "The orchard has 40 trees. They flower in May.",
        "Volunteers lead the walks. They last an hour.",
        "The hotel was founded by Edith Alder. She lived here until 1950.",
        "Hands must be washed. This protects our patients.",
        "Lockers take a token. You can buy one at reception.",
    ],
)
def test_a_doubtful_pronoun_keeps_the_sentence_before_it(read, text):
    assert read.texts(text) == [text]


def test_a_first_sentence_takes_its_subject_from_the_heading(read):
    (passage,) = read.passages("# Elm Hotel\n## Roof terrace\nIt seats forty.")
    assert passage.text == "The roof terrace seats forty."
    assert (passage.document, passage.heading) == ("notes.md", "Elm Hotel > Roof terrace")


def test_sentences_of_one_paragraph_share_a_number(read):
    one, two, three = read.passages("Tea is hot. Ice is cold.\n\nSoup is thick.")
    assert one.paragraph == two.paragraph != three.paragraph


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Please bring:\n- Your letter\n- A gown",
            ["Please bring your letter.", "Please bring a gown."],
        ),
        (
            "The following are not allowed:\n- Candles\n- Chewing gum",
            ["Candles are not allowed.", "Chewing gum is not allowed."],
        ),
        ("## Not allowed in rooms\n- Candles", ["Not allowed in rooms: candles."]),
        (
            "You need one of these:\n- a passport\n- a licence",
            ["You need one of these: a passport or a licence."],
        ),
        (
            "In a fire:\n1. Leave the room.\n2. Use the stairs.",
            ["In a fire: Leave the room. Use the stairs."],
        ),
        (
            "Wi-Fi password: elm42\nSmoking: not permitted",
            ["The Wi-Fi password is elm42.", "Smoking is not permitted."],
        ),
        (
            "# Elm Clinic\n## Pharmacy\nTel: 555 0100",
            ["The phone number for the pharmacy is 555 0100."],
        ),
        ("Note: the lift is broken.", ["The lift is broken."]),
    ],
)
def test_lists_and_labels_become_sentences(read, text, expected):
    assert read.texts(text) == expected


def test_a_heading_says_where_something_is(read):
    place, _ = read.passages("## Radiology (Block C, second floor)\nScans take an hour.")
    assert (place.kind, place.text) == (Kind.PLACE, "Radiology is in Block C, second floor.")
    assert place.place == Place("Radiology", where="Block C, second floor")
    assert read.texts("## Scans (adults only)\nScans take an hour.") == ["Scans take an hour."]


def test_rules_are_known_by_heading_or_by_wording(read):
    text = "Dogs must wait outside. Tea costs £2. Roses open in May.\n\n## Pool rules\nWalk slowly."
    assert [p.kind for p in read.passages(text)] == [Kind.RULE, Kind.TEXT, Kind.TEXT, Kind.RULE]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.md", "### Can I pay by card?\nYes, at any till."),
        ("a.md", "**Can I pay by card?**\nYes, at any till."),
        ("a.md", "**Can I pay by card?** Yes, at any till."),
        ("a.txt", "Q: Can I pay by card?\nA: Yes, at any\ntill."),
        ("a.txt", "Q. Can I pay by card? A. Yes, at any till."),
        ("a.csv", 'ANSWER,question\n"Yes, at any till.",Can I pay by card?'),
        ("a.csv", 'Can I pay by card?,"Yes, at any till"'),
        ("a.html", "<dl><dt>Can I pay by card?<dd>Yes, at any till.</dl>"),
        ("a.html", "<details><summary>Can I pay by card?</summary>Yes, at any till.</details>"),
    ],
)
def test_questions_keep_their_answers(read, name, content):
    found = [(p.kind, p.question, p.text) for p in read.passages(content, name)]
    assert found == [(Kind.FAQ, "Can I pay by card?", "Yes, at any till.")]


def test_a_long_answer_is_split_and_says_yes_once(read):
    parts = [
        "the garage is under the east wing and has room for two hundred cars.",
        "Drivers with a blue badge park on the first level without paying anything at all.",
        "Motorbikes and bicycles go in the racks beside the ramp on the north side.",
    ]
    texts = read.texts("## Can I park?\nYes, " + " ".join(parts))
    assert texts == [f"Yes, {parts[0]}", *parts[1:]]


def test_text_after_the_last_typed_answer_is_not_part_of_it(read):
    found = read.passages("Q: Is it warm?\nA: Yes.\n\nThe roof is new.", "a.txt")
    assert [(p.question, p.text) for p in found] == [
        ("Is it warm?", "Yes."),
        ("", "The roof is new."),
    ]
