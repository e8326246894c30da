"""Where the layout leaves a heading or a pairing in doubt, none is given."""

import docx
import pytest
from docx.oxml import OxmlElement

from tests.modules.domain.ingest.files import Pdf, write_xlsx
from tests.modules.domain.ingest.test_pairings import cards, page

PROSE = "The wheel was rebuilt by the millers of the valley."


def headings(read, *args):
    return [passage.heading for passage in read.passages(*args)]


def test_a_guessed_heading_ends_at_a_line_that_may_be_the_next(read):
    text = f"# Mill\n\nHistory\n\n{PROSE}\n\nDogs, bikes and prams\n\n- Sheds by the gate\n"
    last = read.passages(text)[-1]
    assert (last.heading, last.text) == ("Mill", "Sheds by the gate.")
    assert headings(read, text)[0] == "Mill > History"


def test_a_guessed_heading_is_not_stored_over_the_page_but_keeps_its_hours(read, tmp_path):
    with Pdf(tmp_path / "a.pdf") as pdf:
        pdf.lines("Mill", size=20)
        pdf.lines("Shop", bold=True)
        pdf.lines(PROSE)
        pdf.next_page()
        pdf.lines("Monday to Friday: 9am to 4pm")
    first, last = read.passages(tmp_path / "a.pdf")
    assert (first.heading, last.heading, last.subject) == ("Mill > Shop", "Mill", "Shop")


def test_a_heading_ends_with_its_section_of_the_page(read):
    markup = f"<h1>Mill</h1><section><h2>Wheel</h2><p>{PROSE}</p></section><p>Dogs are welcome.</p>"
    assert headings(read, markup, "a.html") == ["Mill > Wheel", "Mill"]


def test_a_line_above_the_title_is_not_the_title(read):
    assert headings(read, f"Print Version\n\n# Mill\n\n{PROSE}")[-1] == "Mill"


def test_a_lone_figure_in_a_table_heads_nothing(read):
    assert set(headings(read, "Loom,Width\nAsh,4\n7,\nElm,5\n", "a.csv")) == {""}


def test_the_values_of_a_form_do_not_name_columns(read, tmp_path):
    rows = [[880412, 551207, "Draft"], [1, "Finish", "Oiled"]]
    told = read.texts(write_xlsx(tmp_path / "a.xlsx", {"Sheet": rows}))
    assert told == ["1: Finish, Oiled."]


def test_a_row_that_may_be_a_header_is_not_a_label_and_its_value(read):
    assert read.texts("Bird,Plumage\nHeron,Grey\n", "a.csv") == ["Bird, Plumage.", "Heron: Grey."]


def test_figures_that_share_a_header_or_have_two_are_left_out(read):
    for table in ("Loom,Size,Size\nAsh,4,6\n", "Loom,North,South\n,2024,2025\nAsh,4,6\n"):
        assert "its own name" in (why := read.refusal(table, "a.csv")) or "one row of names" in why


def test_a_row_is_not_about_its_first_cell_if_another_names_it(read):
    assert read.texts("Genre,Title,Author\nVerse,Reeds,Ann Lee\n", "a.csv") == [
        "Genre: Verse; Title: Reeds; Author: Ann Lee."
    ]


def test_the_grid_of_a_chart_is_left_out(read, tmp_path):
    with Pdf(tmp_path / "a.pdf") as pdf:
        pdf.lines(PROSE)
        pdf.table([["", "", ""], ["", "", ""], ["Peak", "", "40"]])
    assert read.texts(tmp_path / "a.pdf") == [PROSE]
    assert "a form or a chart" in read.left_out(tmp_path / "a.pdf")[0][2]


def test_a_table_whose_rules_cut_its_words_is_left_out(read, tmp_path):
    with Pdf(tmp_path / "a.pdf") as pdf:
        pdf.lines(PROSE)
        pdf.table([["Loom", "Age"], ["1234567890123", ""]], column=40)
    assert read.texts(tmp_path / "a.pdf") == [PROSE]


def test_a_card_of_hours_keeps_its_days(read):
    markup = cards(
        "<p>Tuesday – Friday</p><p>11 AM – 4 PM</p><p>Weekdays</p>",
        "<p>Sunday</p><p>1 PM – 3 PM</p><p>Weekends</p>",
    )
    assert page(read, f"<h2>Hours</h2>{markup}") == [
        "We are open from 11 am to 4 pm, Tuesday to Friday.",
        "We are open from 1 pm to 3 pm on Sundays.",
    ]


def test_the_ends_of_a_range_are_not_a_label_and_its_value(read):
    assert read.texts("Boats April – October · River Quay") == [
        "Boats April – October · River Quay."
    ]


def test_a_badge_does_not_take_the_prices_from_its_heading(read):
    table = "<table><tr><th>Boat</th><th>Price</th></tr><tr><td>Canoe</td><td>£9</td></tr></table>"
    [told] = read.passages(
        f"<h1>Mill</h1><div><h3>Boat Hire</h3><b>Per Hour</b></div>{table}", "a.html"
    )
    assert told.heading == "Mill > Boat Hire (Per Hour)"
    assert told.text.startswith("Boat Hire: ")


def test_the_numbers_of_steps_are_not_said(read):
    steps = (
        f"<p>{n}</p><h3>Step</h3><p>{t}</p>" for n, t in (("01", PROSE), ("02", "We ring you."))
    )
    assert page(read, cards(*steps)) == [PROSE, "We ring you."]


def test_a_break_between_two_sets_of_days_is_that_of_the_first(read):
    text = "# Hours\n\nMonday to Friday: 9am-5pm\nClosed for lunch 1pm-2pm\nSaturday: 9am-3pm\n"
    lunch = read.passages(text)[1]
    assert lunch.text.endswith(", Monday to Friday.")
    assert [(when.weekdays, when.closed) for when in lunch.when] == [((0, 1, 2, 3, 4), True)]


def test_a_page_that_is_all_front_matter_is_refused_as_that(read):
    assert "front matter" in read.refusal("---\ntitle: Rooms\nintro: We have four.\n---\n")


def test_a_line_beside_a_tick_box_is_left_out(read, tmp_path):
    with Pdf(tmp_path / "a.pdf") as pdf:
        pdf.lines(PROSE)
        pdf.lines("The kitchen is included.")
        pdf.pen.rectangle(45, pdf.y - 18, 9, 9)
        pdf.pen.stroke()
    assert read.texts(tmp_path / "a.pdf") == [PROSE]


def test_a_page_that_is_upside_down_is_not_read_backwards(read, tmp_path):
    with Pdf(tmp_path / "a.pdf") as pdf:
        pdf.lines(PROSE)
        pdf.pen.scale(-1, -1)
        pdf.put("Entry costs 12 pounds.", -300, -400)
    assert read.texts(tmp_path / "a.pdf") == [PROSE]


def test_an_address_in_bold_is_not_stored_as_a_heading(read):
    assert headings(read, f"# Mill\n\n**Weir Lane 40211**\n\n{PROSE}") == ["Mill"]


def test_the_scale_of_a_chart_and_ragged_columns_are_left_out(read):
    for rest in (
        "30\n\n20\n\nvisits\n\n10",
        "Rank\tName\tBase\tScore\nof\tPanel\tValue\nA\tB",
        "4.",
    ):
        assert read.texts(f"# Mill\n\n{PROSE}\n\n{rest}\n") == [PROSE]


def test_the_labels_of_a_form_with_fields_are_not_paired(read):
    field = "<</Subtype/Widget/Rect[0 0 9 9]>>"
    drawn = f"BT/F 10 Tf 60 600 Td({PROSE})Tj 0 -40 Td(Age)Tj 200 0 Td(Room 4)Tj ET"
    source = (
        "%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        "2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        f"3 0 obj<</Type/Page/MediaBox[0 0 595 842]/Contents 4 0 R/Annots[{field * 3}]"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>endobj\n"
        f"4 0 obj<</Length {len(drawn)}>>stream\n{drawn}\nendstream\nendobj\n"
        "trailer\n<</Root 1 0 R>>\n"
    )
    assert read.texts(source, "a.pdf") == [PROSE]
    assert read.left_out(source, "a.pdf")[0][:2] == ("page 1", "Age Room 4")


def test_a_trail_of_links_is_not_the_title(read):
    markup = f'<div class="crumbs"><a href="/">Home</a> / Wheel</div><h1>Wheel</h1><p>{PROSE}</p>'
    assert headings(read, markup, "a.html") == ["Wheel"]


def test_the_contents_of_a_box_are_not_a_table_of_contents(read):
    assert read.texts("# Contents\n\n- Bricks: 40\n- Wheels: 8\n") == ["Bricks: 40.", "Wheels: 8."]


def test_a_cost_beside_revenue_is_not_a_price(read):
    [told] = read.passages("Stall,Revenue,Cost\nTea,£90,£40\n", "a.csv")
    assert (told.text, told.kind) == ("Stall: Tea; Revenue: £90; Cost: £40.", "text")


def test_a_second_row_of_names_is_not_a_row_of_values(read):
    table = "Loom,North,South\nName,Width,Depth\nAsh,4,6\nElm,5,7\n"
    assert "one row of names" in read.refusal(table, "a.csv")


def test_three_rows_of_merged_names_are_one_header(read):
    table = "Loom,Size,Size\nLoom,Frame,Frame\nLoom,Wide,Deep\nAsh,4,6\n"
    assert read.texts(table, "a.csv") == ["Ash, Size Frame Wide: 4.", "Ash, Size Frame Deep: 6."]


@pytest.mark.parametrize(
    "source", ["Reed, Ann (1998). Mills. Weir Press.", '"Mills of the valley". Weir Times.']
)
def test_a_cited_source_is_not_said_beside_its_fact(read, source):
    text = f"{PROSE}[^1]\n\n[^1]: {source}\n"
    assert read.texts(text) == [PROSE]
    assert "cites a source" in read.left_out(text)[0][2]


@pytest.mark.parametrize(
    ("name", "choice"),
    [
        ("a.html", '<p><input type="checkbox"> The kitchen is included.</p>'),
        ("a.md", "- [ ] The kitchen is included."),
        ("a.txt", "☐ The kitchen is included. Linen is provided."),
    ],
)
def test_a_choice_that_is_not_ticked_is_left_out(read, name, choice):
    assert read.texts(f"{PROSE}\n\n{choice}\n", name) == [PROSE]
    assert "tick box" in read.left_out(f"{PROSE}\n\n{choice}\n", name)[0][2]


@pytest.mark.parametrize("gap", [" ", "\n\n"])
def test_a_pronoun_goes_with_the_sentence_that_it_leans_on(read, gap):
    text = gap.join([PROSE, "The {{ page.room }} is new.", "It costs £40. Dogs are welcome."])
    assert read.texts(text) == [PROSE, "Dogs are welcome."]
    assert "leans on" in read.left_out(text)[-1][2]


def test_a_photo_credit_is_left_out_and_a_rule_about_photos_is_not(read):
    text = f"{PROSE}\n\nPhoto: Ann Reed\n\nImages courtesy of Bo Ray\n\nPhotos: no flash\n"
    assert read.texts(text) == [PROSE, "Photos: no flash."]


def test_a_sentence_is_not_said_without_its_formula(read, tmp_path):
    document = docx.Document()
    document.add_paragraph(PROSE)
    document.add_paragraph("The wheel turns 4 times ")._p.append(OxmlElement("m:oMath"))
    document.save(tmp_path / "a.docx")
    assert read.texts(tmp_path / "a.docx") == [PROSE]


def test_the_number_of_a_line_is_not_its_label(read):
    assert read.texts("14\tWeir Lane\n15\tMill Yard\n", "a.txt") == [
        "14 Weir Lane.",
        "15 Mill Yard.",
    ]


def test_the_first_floor_of_a_directory_does_not_name_its_columns(read):
    told = read.texts("Ground floor,Cafe,Shop\nFirst floor,Gallery,Toilets\n", "a.csv")
    assert told[-1] == "First floor: Gallery, Toilets."
