"""A designed page says what its parts say, and nothing that only their nearness suggests."""

import re
import textwrap
from math import tau

import pytest

from tests.modules.domain.ingest.files import ROW, Pdf

PROSE = "The wheel was rebuilt by the millers of the valley."
LONG = (
    "The mill was built beside the weir by a family of bakers who wanted to grind their own "
    "flour and to sell whatever was left over at the market in the town."
)
OTHER = LONG.replace("mill", "barn").replace("bakers", "farmers")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.pdf"


def said(read, path):
    return [(passage.heading, passage.text) for passage in read.passages(path)]


def reasons(read, path):
    return " ".join(why for _, _, why in read.left_out(path))


def test_a_note_in_the_margin_does_not_enter_the_sentence_beside_it(read, path):
    with Pdf(path) as pdf:
        pdf.lines(*textwrap.wrap(LONG, 36), x=220)
        pdf.put("Entry: £4", 60, 146)
    assert read.texts(path) == ["Entry costs £4.", LONG]


def test_a_table_in_one_column_does_not_part_the_page(read, path):
    with Pdf(path) as pdf:
        pdf.lines(*textwrap.wrap(LONG, 36))
        pdf.table([["Ticket", "Price"], ["Adult", "£8"]], ruled=False, column=110)
        pdf.y = 120
        pdf.lines(*textwrap.wrap(f"{OTHER} {PROSE}", 30), x=330)
    assert read.texts(path) == [LONG, "An adult ticket costs £8.", OTHER, PROSE]


def test_only_the_title_is_kept_over_the_next_column(read, path):
    with Pdf(path) as pdf:
        pdf.lines("Valley Museum", size=22)
        top = pdf.y
        pdf.lines("Mill", size=14)
        pdf.lines(*textwrap.wrap(LONG, 36))
        pdf.y = top
        pdf.lines(*textwrap.wrap(OTHER, 36), x=330)
        pdf.lines("Wheel", size=14, x=330)
        pdf.lines("It turns daily.", x=330)
    assert said(read, path)[:2] == [("Valley Museum > Mill", LONG), ("Valley Museum", OTHER)]


def test_a_bold_line_that_is_too_long_for_a_heading_ends_the_one_before(read, path):
    with Pdf(path) as pdf:
        pdf.lines("Valley Museum", size=22)
        pdf.lines("Shop", bold=True)
        pdf.lines("The shop sells flour.")
        pdf.lines("All that there is to know about the wheel and its race.", bold=True)
        pdf.lines(PROSE)
    assert said(read, path)[-1] == ("Valley Museum", PROSE)


def test_an_answer_does_not_run_on_over_the_page(read, path):
    with Pdf(path) as pdf:
        pdf.lines("Is there a shop?", bold=True)
        pdf.lines("The shop sells flour.")
        pdf.next_page()
        pdf.lines(PROSE)
    assert [passage.question for passage in read.passages(path)] == ["Is there a shop?", ""]


def test_a_list_keeps_its_lead_over_the_page(read, path):
    with Pdf(path) as pdf:
        pdf.lines("You may not bring:", "• dogs")
        pdf.next_page()
        pdf.lines("• bicycles")
    assert read.texts(path)[-1] == "You may not bring: bicycles."


def test_the_halves_of_a_parted_sentence_are_left_out(read, path):
    with Pdf(path) as pdf:
        pdf.lines(f"{PROSE} Entry is free to the")
        pdf.lines("Photograph of the weir.", size=7)
        pdf.lines("members only. They pay yearly. Dogs are welcome.")
    assert read.texts(path) == [PROSE, "Photograph of the weir.", "Dogs are welcome."]
    assert "the rest of its sentence" in reasons(read, path)


@pytest.mark.parametrize("drop", [0, 6])
def test_the_lines_of_a_wrapped_row_are_one_row(read, path, drop):
    with Pdf(path) as pdf:
        pdf.table([["Item", "Price"], ["Soup", "£4"]], ruled=False)
        pdf.put("Tea (for up to", 64, 181)
        pdf.put("£9", 214, 181 + drop)
        pdf.put("three)", 64, 193)
        pdf.y = 200
        pdf.table([["Cake", "£3"]], ruled=False)
    expected = read.texts("Item,Price\nSoup,£4\nTea (for up to three),£9\nCake,£3\n", "a.csv")
    assert read.texts(path) == expected


def test_close_rows_are_not_joined_for_ending_in_a_small_word(read, path):
    rows = [["Item", "Price"], ["Drop in", "£4"], ["Soup", "£5"], ["Cake", "£3"]]
    with Pdf(path) as pdf:
        for n, (item, price) in enumerate(rows):
            pdf.put(item, 60, 150 + 12 * n)
            pdf.put(price, 200, 150 + 12 * n)
    assert read.texts(path) == read.texts("\n".join(map(",".join, rows)), "a.csv")


def test_the_labels_of_a_map_are_left_out(read, path):
    with Pdf(path) as pdf:
        pdf.lines(PROSE)
        for n, label in enumerate(["Weir", "Shop", "40", "Old barn", "Gate"]):
            pdf.put(label, 80 + 170 * n % 400, 200 + 30 * n)
    assert read.texts(path) == [PROSE]
    assert "a form or a chart" in reasons(read, path)


def test_words_that_are_level_in_a_drawing_are_not_a_table(read, path):
    with Pdf(path) as pdf:
        pdf.lines(PROSE)
        pdf.y = 300
        pdf.table([["Weir", "Shop"], ["Barn", "Gate"]], ruled=False)
        for n in range(8):
            pdf.pen.new_path()
            pdf.pen.arc(100 + 40 * n, 370, 12, 0, tau)
            pdf.pen.stroke()
    assert read.texts(path) == [PROSE]


def test_a_drawn_bullet_begins_an_item(read, path):
    with Pdf(path) as pdf:
        pdf.lines("Sewing machines", "Irons and boards", x=75)
        for y in (130, 143):
            pdf.pen.new_path()
            pdf.pen.arc(67, y, 1.6, 0, tau)
            pdf.pen.fill()
    assert said(read, path) == [("", "Sewing machines."), ("", "Irons and boards.")]


def test_printed_columns_without_names_are_left_out(read, path):
    with Pdf(path) as pdf:
        pdf.lines(PROSE)
        pdf.table([["Heron.", "grey", "tall"], ["Swan.", "white", "large"]], ruled=False)
    assert read.texts(path) == [PROSE]
    assert "have no names" in reasons(read, path)


def test_a_box_around_the_page_is_not_a_table(read, path):
    with Pdf(path) as pdf:
        for box in [(50, 60, 200, 40), (250, 60, 200, 40), (50, 100, 400, 200)]:
            pdf.pen.rectangle(*box)
            pdf.pen.stroke()
        pdf.table([["Ticket", "Price"], ["Adult", "£8"], ["Student", "£5"]], ruled=False)
    assert read.texts(path) == ["An adult ticket costs £8.", "A student ticket costs £5."]


def test_a_table_of_contents_is_left_out(read, path):
    with Pdf(path) as pdf:
        pdf.lines("Contents", size=16)
        pdf.table([["Tickets", "2"], ["Parking", "5"], ["Lockers", "9"]], ruled=False)
        pdf.lines(PROSE)
    assert said(read, path) == [("", PROSE)]
    assert "table of contents" in reasons(read, path)


def test_a_long_entry_among_dotted_ones_is_left_out(read, path):
    with Pdf(path) as pdf:
        pdf.lines("Tickets ........ 2", "Parking ........ 5", "Lockers and towels 9")
        pdf.next_page()
        pdf.lines(PROSE)
    assert read.texts(path) == [PROSE]
    assert "Parking" in read.left_out(path)[1][1]


def test_a_note_ends_before_what_is_printed_level_with_it(read, path):
    with Pdf(path) as pdf:
        pdf.put("The ferry is free.†", 60, 150)
        pdf.put("† Islanders only", 60, 600)
        pdf.put("Call 0100 200 300", 400, 600)
    assert read.texts(path)[0] == "The ferry is free (Islanders only)."


def test_a_bold_first_row_names_the_columns_of_a_ruled_table(read, path):
    with Pdf(path) as pdf:
        for n, name in enumerate(["Bird", "Plumage", "Beak"]):
            pdf.put(name, 64 + 150 * n, 135, bold=True)
        pdf.table([["", "", ""], ["Heron", "grey", "long"]])
    assert read.texts(path) == ["Heron, Plumage: grey.", "Heron, Beak: long."]


@pytest.mark.parametrize("remark", ["Children free", "concessions available"])
def test_a_remark_below_a_row_is_not_the_rest_of_its_cell(read, path, remark):
    with Pdf(path) as pdf:
        pdf.put("Soup", 60, 150)
        pdf.put("£5", 260, 150)
        pdf.put(remark, 60, 162)
    assert read.texts(path)[0] == "Soup: £5."


def test_lists_side_by_side_are_not_the_columns_of_a_table(read, path):
    with Pdf(path) as pdf:
        pdf.lines("Saturday: 10am-4pm", "Sunday: closed")
        pdf.y = 120
        pdf.lines("• Free parking", "• Hearing loop", x=300)
    typed = "Saturday: 10am-4pm\nSunday: closed\n\n- Free parking\n- Hearing loop\n"
    assert read.texts(path) == read.texts(typed)


def test_the_gap_after_the_number_of_a_heading_parts_no_cells(read, path):
    with Pdf(path) as pdf:
        pdf.put("2.1", 60, 100, size=14)
        pdf.put("Wheel", pdf.x + 15, 100, size=14)
        pdf.lines(PROSE)
    assert said(read, path) == [("2.1 Wheel", PROSE)]


def test_a_dish_and_its_price_in_large_type_are_said_with_its_description(read, path):
    with Pdf(path) as pdf:
        pdf.lines("Mains", size=22)
        pdf.lines("Leek broth £5.50", size=13)
        pdf.lines("with a warm roll and salted butter from the farm.")
        pdf.lines("Barley risotto £11", size=13)
        pdf.lines("topped with roasted roots and a crumb of hard cheese")
    assert read.texts(path) == [
        "Leek broth: £5.50.",
        "Leek broth: with a warm roll and salted butter from the farm.",
        "Barley risotto: £11.",
        "Barley risotto: topped with roasted roots and a crumb of hard cheese.",
    ]


def test_large_type_that_names_no_section_is_said_or_listed(read, path):
    with Pdf(path) as pdf:
        pdf.lines("Valley Museum", size=22)
        pdf.lines("Bookings: 01632 960111", size=13)
        pdf.lines(PROSE)
        pdf.lines("Form AB-1234", size=13)
        pdf.lines("It turns daily.")
    assert "01632 960111" in read.texts(path)[0]
    assert [what for _, what, _ in read.left_out(path)] == ["Form AB-1234"]


def test_the_last_of_a_run_of_lines_does_not_head_the_next_run(read, path):
    with Pdf(path) as pdf:
        pdf.lines("Lunch", size=22)
        pdf.lines("Pie of the day (beef, lamb or leek)", "Buttered greens")
        pdf.lines("Baked trout with almonds and a lemon sauce", "New potatoes")
    assert {heading for heading, _ in said(read, path)} == {"Lunch"}


def test_a_wrapped_sentence_is_left_out_whole(read, path):
    with Pdf(path) as pdf:
        pdf.lines(
            "Before you come, please read the notes that were sent by the",
            "Valley Trust and then fill in the form below with your details.",
            "Parking is free.",
        )
    assert read.texts(path) == ["Parking is free."]


def test_a_table_whose_names_are_outside_its_rules_keeps_them(read, path):
    with Pdf(path) as pdf:
        for row, name in enumerate(["Room", "Barn", "Loft"]):
            pdf.put(name, 60, pdf.y + 15 + row * ROW)
        pdf.table([["Members", "Guests"], ["£10", "£14"], ["£6", "£9"]], x=200, column=90)
    texts = " ".join(read.texts(path)).lower()
    assert re.search(r"barn[^.]*£10 for members.*loft[^.]*£9 for guests", texts)


def test_narrow_gaps_that_run_down_every_line_part_columns(read, path):
    rows = [
        ("Class", "Day", "Time", "Place"),
        ("Weaving", "Wed", "10:00 am", "Barn"),
        ("Baking", "Fri", "2:00 pm", "Loft"),
        ("Milling", "Sat", "11:00 am", "Barn"),
    ]
    with Pdf(path) as pdf:
        for number, row in enumerate(rows):
            for cell, x in zip(row, (60, 160, 188, 242), strict=True):
                pdf.put(cell, x, 130 + 15 * number)
    assert [(p.subject, p.when[0].weekdays, p.when[0].start.hour) for p in read.passages(path)] == [
        ("Weaving", (2,), 10),
        ("Baking", (4,), 14),
        ("Milling", (5,), 11),
    ]
