import pytest

from firmware_app.contracts.documents import Kind, Place


@pytest.mark.parametrize(
    "texts",
    [
        ["Bikes stay outside.", "However, prams are welcome."],
        ["The spa is small.", "The gym is shut when it floods."],
        ["The spa is small.", "Guests bring their own towels."],
    ],
)
def test_a_sentence_that_stands_alone_is_a_passage_as_written(read, texts):
    assert read.texts(" ".join(texts)) == texts


@pytest.mark.parametrize(
    "text",
    [
        "The spa is on Level 2. It has six baths.",
        "The yard is behind the barn. It should be noted that the cobbles are uneven.",
        "The bar seats ten. It is not possible to book.",
        "The desks are upstairs. A baby seat is by them.",
        "The park has a kiosk. It is open from 9 am to 5 pm.",
        "The bar has a grand piano. It was built in 1911.",
        "The chapel houses the Lantern Window. It is six metres high.",
        "The orchard has 40 trees. They flower in May.",
        "Volunteers lead the walks. They last an hour.",
        "The hotel was founded by Edith Alder. She lived here until 1950.",
        "Hands must be washed. This protects our patients.",
        "Lockers take a token. You can buy one at reception.",
    ],
)
def test_a_pronoun_keeps_the_sentence_before_it(read, text):
    assert read.texts(text) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "# Elm Hotel\nThe pool is on the roof. It is open from 9 am to 5 pm.",
        "# Elm Hotel\n## Pool\nIt's open from 9 am to 5 pm.",
    ],
)
def test_hours_name_the_one_place_that_they_could_be_about(read, text):
    hours = read.passages(text)[-1]
    assert (hours.kind, hours.text) == (Kind.HOURS, "The pool is open from 9 am to 5 pm.")


def test_a_first_sentence_that_leans_has_its_heading_before_it(read):
    (passage,) = read.passages("# Elm Hotel\n## Roof terrace\nIt seats forty.")
    assert passage.text == "Roof terrace: It seats forty."
    assert (passage.document, passage.heading) == ("notes.md", "Elm Hotel > Roof terrace")


def test_sentences_of_one_paragraph_share_a_number(read):
    one, two, three = read.passages("Tea is hot. Ice is cold.\n\nSoup is thick.")
    assert one.paragraph == two.paragraph != three.paragraph


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "Please bring:\n- Your letter\n- A gown",
            ["Please bring: your letter.", "Please bring: a gown."],
        ),
        (
            "The following are not allowed:\n- Candles\n- Chewing gum",
            [
                "The following are not allowed: Candles.",
                "The following are not allowed: chewing gum.",
            ],
        ),
        ("## Not allowed in rooms\n- Candles", ["Not allowed in rooms: Candles."]),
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
            ["The Wi-Fi password is elm42.", "Smoking: not permitted."],
        ),
        (
            "# Elm Clinic\n## Pharmacy\nTel: 555 0100",
            ["The phone number for the pharmacy is 555 0100."],
        ),
        ("Members get these:\n- You can park free.", ["Members get these: you can park free."]),
        ("## Not included\n- Lunch: £5", ["Not included: lunch: £5."]),
        ("Kiln: In the 1970s it was rebuilt", ["Kiln: In the 1970s it was rebuilt."]),
        ("Gate code: Open", ["The gate code is Open."]),
        ("## Terms\nKeys are returned by noon.", ["Keys are returned by noon."]),
        (
            "## Find us\n\nElm Hall\n\nMill Lane\n\nAB1 2CD",
            ["Find us: Elm Hall, Mill Lane, AB1 2CD."],
        ),
        (
            "## Permits\nAsk at the hut.\n\nfishing since the flood",
            ["Ask at the hut.", "Fishing since the flood."],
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


@pytest.mark.parametrize("markup", ["## {}\n{}", "<h6>{}</h6><p>{}</p>"])
@pytest.mark.parametrize(
    ("heading", "said"),
    [
        ("Dogs are not allowed.", ["Dogs are not allowed."]),
        ("£10: key deposit, paid on arrival.", ["£10: key deposit, paid on arrival."]),
        ("Fossils: Room 2, first floor.", ["Fossils are in Room 2, first floor."]),
        ("How to reach us.", []),
        ("I’ve lost my ticket.", []),
        ("Don't wait if...", []),
        ("Talks at 10 a.m.", []),
    ],
)
def test_a_heading_that_states_a_fact_is_said_and_keeps_its_section(read, markup, heading, said):
    name = "page.html" if "<" in markup else "page.md"
    *stated, under = read.passages(markup.format(heading, "The desk has a bell."), name)
    assert [each.text for each in stated] == said
    assert under.heading.endswith(heading[-8:])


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


@pytest.mark.parametrize(
    ("line", "text"),
    [
        (
            "## What's on\nFour stages of folk over the weekend",
            "What's on: Four stages of folk over the weekend.",
        ),
        ("Revised edition: 4 May 2027, Leeds", "Revised edition: 4 May 2027, Leeds."),
        ("Signed: 4 May 2027", "Signed: 4 May 2027."),
        ("# Elm Hall\n## Cubs\nMonday 6pm-7pm", "Cubs: Monday 6pm-7pm."),
        ("# Elm Camp\n## Quiet hours\n10pm to 7am", "Quiet hours: 10pm to 7am."),
        ("## Cancelled\n- Quiz, Friday 7pm", "Cancelled: Quiz, Friday 7pm."),
        ("# Elm Hall\n## Fundraising\n- Concert: £450", "Fundraising: Concert: £450."),
        ("## Events\nSunday school, 4 May", "Events: Sunday school, 4 May."),
        ("# Elm Hall\n## Opposite the bank\nSunday: closed", "We are closed on Sundays."),
        ("First prize: £100", "First prize: £100."),
        ("Add a second show for just £4", "Add a second show for just £4."),
    ],
)
def test_a_line_gets_no_verb_that_is_in_doubt(read, line, text):
    assert read.texts(line) == [text]


@pytest.mark.parametrize(
    ("text", "dropped"),
    [
        ("Dogs are welcome. Click here to see our rules.", "Click here to see our rules."),
        ("Dogs are welcome.\n\nBook now »", "Book now »"),
        ("Dogs are welcome.\n\nRead more", "Read more"),
        ("Dogs are welcome.\n\n- Subscribe to our newsletter!", "Subscribe to our newsletter!"),
        ("Dogs are welcome.\n\n© 2020 Elm Hall", "© 2020 Elm Hall"),
        ("Dogs are welcome.\n\nCancel", "Cancel"),
        ("Dogs are welcome.\n\n## Gallery", "Gallery"),
    ],
)
def test_what_says_nothing_aloud_is_reported(read, text, dropped):
    passages, left_out = read.reading(text)
    assert [p.text for p in passages] == ["Dogs are welcome."]
    assert [each.what for each in left_out] == [dropped]


@pytest.mark.parametrize(
    "text",
    ["There is a tap for muddy boots.", "Subscribe for £20 a year.", "Sign up at the desk."],
)
def test_a_fact_is_not_taken_for_a_button(read, text):
    assert read.texts(text) == [text]


def test_a_notice_in_large_type_is_not_lost(read):
    assert read.texts("## The lift is out of order\n## Shop\nMaps are sold.") == [
        "The lift is out of order.",
        "Maps are sold.",
    ]


def test_a_stale_date_leaves_out_only_its_own_line(read):
    passages, left_out = read.reading("## Events\n- 31 June: Quiz\n- 4 May: Bingo")
    assert [p.subject for p in passages] == ["Bingo"]
    assert [(each.at, each.what) for each in left_out] == [("line 2", "31 June: Quiz")]


def test_ages_in_brackets_are_not_times(read):
    event, _ = read.passages("## Classes\nJuniors (8 to 15): Tuesday, 5pm")
    assert event.text == "Juniors are every Tuesday at 5 pm."
