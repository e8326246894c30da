import docx
import openpyxl
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.styles import Font

from tests.modules.domain.ingest.files import Pdf, write_xlsx

STRUCK = "it is struck out"


def assert_corrected(read, *file):
    assert read.texts(*file) == ["Soup costs £4."]
    assert [part[1:] for part in read.left_out(*file)] == [("£3", STRUCK)]


@pytest.mark.parametrize(
    ("name", "page"),
    [
        ("a.md", "Soup costs ~~£3~~ £4."),
        ("a.html", "Soup costs <del>£3</del> <ins>£4</ins>."),
        ("a.html", "Soup costs £4 <span style='text-decoration: line-through'>£3</span>."),
        (
            "a.html",
            "<style>.c2{text-decoration:line-through}</style>Soup costs <b class=c2>£3</b>£4.",
        ),
    ],
)
def test_struck_text_is_named_and_not_read(read, name, page):
    assert_corrected(read, page, name)


@pytest.mark.parametrize("look", ["strike", "double_strike"])
@pytest.mark.parametrize("by_style", [False, True])
def test_struck_text_in_word(read, tmp_path, look, by_style):
    document = docx.Document()
    base, style = (document.styles.add_style(name, 2) for name in ("Old", "Old price"))
    style.base_style = base
    paragraph = document.add_paragraph("Soup costs ")
    run = paragraph.add_run("£3", style if by_style else None)
    setattr(base.font if by_style else run.font, look, True)
    paragraph.add_run(" £4.")
    document.save(tmp_path / "a.docx")
    assert_corrected(read, tmp_path / "a.docx")


def test_struck_cells_in_a_workbook(read, tmp_path):
    book = openpyxl.Workbook()
    price = CellRichText(TextBlock(InlineFont(strike=True), "£3"), " £4")
    for row in [["Item", "Price"], ["Soup", price], ["Pie", "£6"]]:
        book.active.append(row)
    book.active["A3"].font = Font(strike=True)
    book.save(tmp_path / "a.xlsx")
    assert read.texts(tmp_path / "a.xlsx") == ["Soup costs £4."]
    assert read.left_out(tmp_path / "a.xlsx")[1] == ('row 3 of sheet "Sheet"', "Pie, £6", STRUCK)


def test_a_line_through_pdf_text_strikes_it_and_one_below_does_not(read, tmp_path):
    with Pdf(tmp_path / "a.pdf") as pdf:
        pdf.put("Soup costs ", 60, 200)
        left = pdf.x
        pdf.put("£3", left, 200)
        right = pdf.x
        pdf.put(" £4.", right, 200)
        pdf.rule(left, right, 197)
        pdf.rule(60, right + 20, 201.5)
    assert_corrected(read, tmp_path / "a.pdf")


def test_an_annotation_strikes_out_only_the_lines_that_it_names(read, tmp_path):
    (tmp_path / "a.pdf").write_bytes(
        b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n"
        b"2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"
        b"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents 4 0 R"
        b"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
        b"/Annots[<</Subtype/StrikeOut/Rect[60 580 200 610]"
        b"/QuadPoints[60 608 200 608 60 598 200 598]>>]>>endobj\n"
        b"4 0 obj<</Length 75>>stream\n"
        b"BT /F 10 Tf 60 600 Td (Skates are free.) Tj 0 -14 Td (Bring socks.) Tj ET  "
        b"\nendstream\nendobj\ntrailer\n<</Root 1 0 R>>\n%%EOF"
    )
    assert read.texts(tmp_path / "a.pdf") == ["Bring socks."]
    assert read.left_out(tmp_path / "a.pdf") == [("page 1", "Skates are free.", STRUCK)]


@pytest.mark.parametrize(
    "entry",
    [
        "- ~~Aqua fit, 5 May, 2pm~~ CANCELLED",
        "- ~~Aqua fit~~ Cancelled because of illness",
        "- ~~Aqua fit~~ - 5 May, 2pm, £5",
        "- Aqua fit, ~~5 May~~, 2pm",
        "- ~~Aqua fit~~\n  - £5",
        "~~Aqua fit~~\n\n£5 each",
        "~~Aqua fit is on 5 May.~~ Sorry, postponed.",
        "Aqua fit costs ~~£5~~.",
        "The sauna is open ~~on Mondays~~.",
        "~~Can I dive?~~\n\nYes, at the deep end.",
        "## ~~Aqua fit~~\nIt costs £5.\n\nBring a towel.",
        "|Class|Date|Notes|\n|-|-|-|\n|~~Aqua fit~~|~~5 May~~|Cancelled|",
        "|Class|Date|Time|\n|-|-|-|\n|Aqua fit|~~5 May~~|2pm|",
    ],
)
def test_nothing_is_left_of_an_entry_that_is_struck_out(read, entry):
    page = f"## Pool\nThe pool is heated.\n\n{entry}\n\n## Gym\nThe gym is new."
    assert read.texts(page) == ["The pool is heated.", "The gym is new."]
    assert STRUCK in [why for _, _, why in read.left_out(page)]


def test_a_day_is_kept_for_the_rows_below_a_struck_one(read):
    page = "|Day|Time|Event|\n|-|-|-|\n|4 May|7pm|Yoga|\n|5 May|~~6pm~~|~~Spin~~|\n||8pm|Judo|"
    assert read.texts(page)[1:] == ["Judo is on Wednesday 5 May at 8 pm."]


def test_a_timetable_loses_only_the_class_that_is_struck(read):
    page = "|Time|Monday|Tuesday|\n|-|-|-|\n|9am|~~Yoga~~|Spin|\n|10am|Spin||"
    assert read.texts(page) == ["Spin is every Tuesday at 9 am.", "Spin is every Monday at 10 am."]


@pytest.mark.parametrize("error", ["#DIV/0!", "#N/A", "#REF!", "Err:502"])
def test_a_row_with_an_error_is_named(read, error):
    sheet = f"Item,Price\nPie,{error}\nSoup,£4"
    assert read.texts(sheet, "a.csv") == ["Soup costs £4."]
    assert read.left_out(sheet, "a.csv") == [
        ("line 2", f"Pie, {error}", f"it has the error {error}")
    ]


def test_a_row_with_an_unsaved_formula_is_named(read, tmp_path):
    path = write_xlsx(
        tmp_path / "a.xlsx", {"Sheet1": [["Item", "Price"], ["Pie", "=B3*2"], ["Soup", "£4"]]}
    )
    assert read.texts(path) == ["Soup costs £4."]
    assert read.left_out(path) == [
        ('row 2 of sheet "Sheet1"', "Pie", "it has a formula with no saved value")
    ]


def test_a_scanned_page_among_others_is_named(read, tmp_path):
    with Pdf(tmp_path / "a.pdf") as pdf:
        pdf.lines("The pool is heated.")
        pdf.next_page()
        pdf.picture()
    assert [part[:2] for part in read.left_out(tmp_path / "a.pdf")] == [
        ("page 2", "a picture of a page")
    ]


def test_a_file_with_nothing_left_says_why(read):
    assert read.refusal("~~The pool is heated.~~").endswith("because it is struck out.")


@pytest.mark.parametrize(
    "line",
    [
        "Phone: __________",
        "Signed ..............",
        "A deposit of £xx is due on booking.",
        "The party is on xx/xx/20xx.",
        "Ask for [insert name] at the desk.",
        "Subtotal: £0.00",
    ],
)
def test_a_blank_is_not_a_fact(read, line):
    page = f"<p>Dogs are welcome.</p><p>{line}</p>"
    assert read.texts(page, "a.html") == ["Dogs are welcome."]
    assert len(read.left_out(page, "a.html")) == 1


@pytest.mark.parametrize("leader", ["________", "............"])
def test_a_line_that_leads_to_a_price_is_no_blank(read, leader):
    assert "£4" in read.texts(f"<p>Soup {leader} £4</p>", "a.html")[0]
