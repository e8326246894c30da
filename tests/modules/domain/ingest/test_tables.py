from datetime import time

import pytest

from firmware_app.contracts.documents import Affordance, Kind, Place, Relation, When


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        (
            "Ticket,Price\nAdult,£8\nChild under 5,FREE",
            ["An adult ticket costs £8.", "A ticket for a child under 5 is free."],
        ),
        (
            "PRICE (EUR);ITEM;NOTES\n12,5;Towel;deposit needed",
            ["A towel costs €12.50 (deposit needed)."],
        ),
        (
            "Item,Cost\nSoup,GBP 4.00\nBread,50p\nTotal,£4.50",
            ["Soup costs £4.", "Bread costs 50p."],
        ),
        ('Item,Fee\nWeddings,"from $1,250/day"', ["Weddings cost from $1,250 per day."]),
        (
            "Room type,Weekday,Weekend\nDouble,$90,$110",
            ["A double room costs $90 on weekdays.", "A double room costs $110 on weekends."],
        ),
        (
            "Item,Members,Non-members\nYoga,£4,£7",
            ["Yoga costs £4 for members.", "Yoga costs £7 for non-members."],
        ),
        (
            "Parking charges\nUp to 2 hours,£2\n2-4 hours,£3",
            ["Parking for up to 2 hours costs £2.", "Parking for 2-4 hours costs £3."],
        ),
    ],
)
def test_prices(read, content, texts):
    found = read.passages(content, "a.csv")
    assert [p.text for p in found] == texts
    assert {p.kind for p in found} == {Kind.PRICE}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Item,Price\nTea,€2\nHall,€1.250", 'the price "1.250" could be in thousands'),
        ("Event,Date,Time\nQuiz,4 May,7pm\n,5 May,8pm", "the event has no name; put one in"),
    ],
)
def test_a_faulty_row_is_left_out_and_the_rest_is_read(read, content, cause):
    passages, (left_out,) = read.reading(content, "a.csv")
    assert (len(passages), left_out.at) == (1, "line 3")
    assert left_out.why.startswith(cause)


def test_a_row_of_a_places_table(read):
    found = read.passages(
        "Place;Also called;Kind;Where;Step-free route;Map;Opposite;You can;Hours\n"
        "Pharmacy;chemist, drugstore;Shop;Level 1;Take lift B;p.png;Chapel;"
        "buy masks, gloves and gel, collect medicine (Mon 9-1);9-5",
        "a.csv",
    )
    usual, mondays = (
        (When(start=time(9), end=time(17)),),
        (When((0,), start=time(9), end=time(13)),),
    )
    assert [(p.kind, p.text, p.when) for p in found] == [
        (Kind.PLACE, "The pharmacy is on Level 1, opposite the chapel.", ()),
        (Kind.ROUTE, "For a step-free route to the pharmacy, take lift B.", ()),
        (Kind.AFFORDANCE, "You can buy masks, gloves and gel at the pharmacy.", usual),
        (Kind.AFFORDANCE, "You can collect medicine (Mon 9-1) at the pharmacy.", mondays),
        (Kind.HOURS, "The pharmacy is open from 9 to 5.", usual),
    ]
    assert {p.subject for p in found} == {"Pharmacy"}
    assert found[0].place == Place(
        "Pharmacy",
        ("chemist", "drugstore"),
        "shop",
        "Level 1",
        "Take lift B",
        "p.png",
        (Relation("opposite", "Chapel"),),
        (Affordance("buy masks, gloves and gel", usual), Affordance("collect medicine", mondays)),
    )


def test_places_take_the_right_article_and_verb(read):
    content = "Department,Floor\nShowers,Ground\nCardiology,3\nWard 7,2"
    assert read.texts(content, "a.csv") == [
        "The showers are on the ground floor.",
        "Cardiology is on Floor 3.",
        "Ward 7 is on Floor 2.",
    ]


def test_any_other_table_is_told_by_its_headers(read):
    assert read.texts("Bus,Departs,Seats,Accessible,Length (m)\n9,17:30,40,No,12", "a.csv") == [
        "Bus 9, departs: 17:30.",
        "Bus 9, Seats: 40.",
        "Bus 9, accessible: No.",
        "Bus 9, length (m): 12.",
    ]


PRICES = "Ticket,Price\nAdult,£8.50\nStudent,£5\n"


@pytest.mark.parametrize(
    "content",
    [
        PRICES.replace(",", ";").replace("\n", "\r\n"),
        PRICES.replace(",", "\t").encode("utf-16"),
        PRICES.encode("cp1252"),
        PRICES.encode("utf-8-sig"),
        PRICES.upper(),
        "sep=|\n" + PRICES.replace(",", "|"),
        "Our prices\n\n" + PRICES.replace("\nS", "\n,\nS"),
        "Exported,2027-01-05\n" + PRICES,
        ",,,\n, Price ,,Ticket\n,£8.50,,Adult\n,£5,,<b>Student</b>",
        PRICES.replace("\nS", "\nTicket,Price\nS"),
    ],
)
def test_csv_as_people_save_it(read, content):
    assert read.texts(content, "a.csv") == [
        "An adult ticket costs £8.50.",
        "A student ticket costs £5.",
    ]


def test_several_prices_on_one_line(read):
    assert read.texts("## Tickets\n- Adult £8, child £4") == [
        "An adult ticket costs £8.",
        "A child ticket costs £4.",
    ]


def test_a_floor_directory(read):
    assert read.texts('Floor,What\'s there\nGround,"Reception, toilets"', "a.csv") == [
        "Ground floor: Reception, toilets."
    ]


@pytest.mark.parametrize(
    ("cell", "said"),
    [("from 12.50", "from £12.50"), ("5 per day", "£5 per day"), ("10-15", "£10 to 15")],
)
def test_a_figure_among_words_takes_the_currency_of_its_header(read, cell, said):
    texts = read.texts(f"Item,Price (£)\nBike hire,{cell}\nParking,3\n", "prices.csv")
    assert texts[0] == f"Bike hire costs {said}."


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        (
            "Name,Oak Room\nLocation,First floor\nCapacity,50\nPrice,£20",
            [
                "The name is Oak Room.",
                "Location: First floor.",
                "The capacity is 50.",
                "Price: £20.",
            ],
        ),
        (
            "Room,Price (£)\nBarn,80\nRoom,Capacity\nBarn,50",
            ["Barn costs £80.", "The capacity for Barn is 50."],
        ),
        (
            "Room hire (£)\nRoom,Capacity,Weekday\nBarn,50,80",
            ["Barn costs £80 on weekdays.", "The capacity for barn is 50."],
        ),
        (
            ",Barn,Loft\nCapacity,50,20\nPrice,£80,£30",
            [
                "Capacity, barn: 50.",
                "Capacity, Loft: 20.",
                "Price, barn: £80.",
                "Price, Loft: £30.",
            ],
        ),
        (
            "Ticket,Tide,Price\nAdult,High,£9\nAdult,Low,£6",
            ["An adult ticket costs £9 (Tide: High).", "An adult ticket costs £6 (Tide: Low)."],
        ),
        (
            "Room,Price (£)\nBarn,80\nCapacity,50\nLoft,9",
            ["Barn costs £80.", "Capacity: 50.", "Loft costs £9."],
        ),
        ("Year,Walkers\n2019,100", ["Year 2019, Walkers: 100."]),
        ("Name,Towels\nGold,✓\nTin,✗", ["Gold, towels: yes.", "Tin, towels: no."]),
        ("Line,Time\n12,7pm", ["Line 12, time: 7pm."]),
        ("Fund,Amount\nRoof,£900", ["Roof: £900."]),
        ("Stall,Takings\nCakes,£90", ["Cakes: £90 (Takings)."]),
        ("Name,Heart rate\nOtter,140", ["The Heart rate for Otter is 140."]),
        ("Name,Date\nLease,4 May 2027", ["The date for Lease is 4 May 2027."]),
        (
            "Host:,Jo,Room:,Barn\nSeats:,40,Bar:,No",
            ["The host is Jo.", "Room: Barn.", "Seats: 40.", "Bar: No."],
        ),
    ],
)
def test_a_table_is_not_made_to_say_more_than_it_does(read, content, texts):
    assert read.texts(content, "a.csv") == texts


@pytest.mark.parametrize(
    ("rows", "what", "why"),
    [
        ("Ticket,Price\nAdult,\nStudent,£4", "Adult", "nothing is entered beside it"),
        ("Item,Price\nTea,£2\nBun,£3\nTotal,£5", "Total: £5", "it is the table's total"),
        (
            'Name,Age\nAl,4\n"Jo\nBo","5\n6"',
            "Jo; Bo, 5; 6",
            "one cell holds several rows of figures",
        ),
        ("Barn,50\nLoft,20,35", "Loft, 20, 35", "its figures have no headers"),
    ],
)
def test_a_row_that_cannot_be_read_is_reported(read, rows, what, why):
    ((_, dropped, reason),) = read.left_out(rows, "a.csv")
    assert (dropped, reason.partition(";")[0]) == (what, why)


@pytest.mark.parametrize(
    "card",
    [
        "<h3>{}</h3><div>£{}</div><div>per month</div>",
        "<div>{}</div><div>£</div><div>{}</div><div>/month</div>",
        "<div>{}</div><h2>£{} per month</h2>",
    ],
)
def test_a_price_card_is_put_together_again(read, card):
    page = "<h1>Elm Gym</h1><p>We are new.</p>" + card.format("Gold", 30) + card.format("Tin", 9)
    assert [(p.kind, p.subject, p.text) for p in read.passages(page, "a.html")[1:]] == [
        (Kind.PRICE, "Gold", "Gold: £30 per month."),
        (Kind.PRICE, "Tin", "Tin: £9 per month."),
    ]


@pytest.mark.parametrize("values", [("£30", "£9"), ("4 May 2027", "9 June 2027")])
def test_a_value_above_its_name_is_not_given_to_the_card_before(read, values):
    page = "## Offers\n{}\n### Gold\nTowels are free.\n\n{}\n### Tin\nLockers are free."
    passages, left_out = read.reading(page.format(*values))
    assert [p.text for p in passages] == ["Towels are free.", "Lockers are free."]
    assert tuple(each.what for each in left_out) == values


@pytest.mark.parametrize("blocks", ["£5|Gold|£3|Tin|£12|Lead", "£5|Gold|£3|Tin", "Gold|Tin|£5|£3"])
def test_prices_that_could_belong_to_either_name_are_left_out(read, blocks):
    passages, left_out = read.reading("We are new.\n## Offers\n" + blocks.replace("|", "\n\n"))
    assert not [p.text for p in passages if "£" in p.text]
    assert {"£5", "£3"} <= {each.what for each in left_out}


@pytest.mark.parametrize(
    ("above", "said"),
    [
        ("## Past events", "Past events: the quiz is every Friday."),
        ("These run only if it is dry:", "These run only if it is dry: the quiz is every Friday."),
    ],
)
def test_a_row_keeps_the_words_above_it_that_limit_it(read, above, said):
    (passage,) = read.passages(f"{above}\n\n|Event|Day|\n|-|-|\n|Quiz|Friday|")
    assert (passage.text, passage.when) == (said, ())


@pytest.mark.parametrize(
    "line",
    ["Children aged 5 to 11 pay £4.", "Members over 60 save £2", "Students with a card pay £3.50."],
)
def test_a_sentence_that_ends_in_a_price_is_left_as_it_is(read, line):
    assert read.texts(f"## Tickets\n{line}") == [line.rstrip(".") + "."]
