import re

import docx
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from tests.modules.domain.ingest.files import Pdf

SAID = ["A locker costs £2 a day (coins only)."]
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"


@pytest.mark.parametrize(
    ("name", "page"),
    [
        ("a.md", "A locker costs £2¹ a day.\n\n¹ coins only."),
        ("a.md", "A locker costs £2[^c] a day.\n\n[^c]: coins only"),
        ("a.md", "A locker costs £2 a day.[1]\n\n[1] coins only."),
        ("a.md", "A locker costs £2* a day.\n\n* coins only."),
        ("a.md", "A locker costs £2<sup>1</sup> a day.\n\n1. coins only."),
        ("a.txt", "A locker costs £2† a day.\n†coins only."),
        ("a.txt", "(* coins only)\n\nA locker* costs £2 a day."),
        ("a.html", "<p>A locker costs £2<sup>a</sup> a day.<p><sup>a</sup> coins only."),
        (
            "a.html",
            "<p>A locker costs £2<sup><a href='#n'>1</a></sup> a day."
            "<ol><li id='n'>coins only. <a href='#r'>↩</a></ol>",
        ),
    ],
)
def test_a_note_stands_beside_its_fact(read, name, page):
    assert read.texts(page, name) == SAID


@pytest.mark.parametrize("gap", ["\n", " ", "\n\n"])
def test_each_price_gets_its_own_note(read, gap):
    page = f"Soup is £4¹, and cake is £3² a slice.\n\n¹ Weekdays only.{gap}² Not vegan."
    assert read.texts(page) == ["Soup is £4 (Weekdays only), and cake is £3 a slice (Not vegan)."]


def test_a_mark_that_is_used_again_takes_the_next_note(read):
    page = "Soup is £4*.\n\n*with bread\n\nCake is £3*.\n\n*with cream"
    assert read.texts(page) == ["Soup is £4 (with bread).", "Cake is £3 (with cream)."]


def test_a_note_on_a_column_holds_for_each_row(read):
    sheet = "Item,Price*\nTea,£2\nSoup,£4†\n*cash only,\n†,with bread"
    assert read.texts(sheet, "a.csv") == [
        "Tea costs £2 (cash only).",
        "Soup costs £4 (with bread; cash only).",
    ]


def test_a_mark_with_no_note_is_named_and_not_spoken(read):
    assert read.texts("Soup costs £4³ a bowl.") == ["Soup costs £4 a bowl."]
    ((at, what, _),) = read.left_out("Soup costs £4³ a bowl.")
    assert (at, what) == ("line 1", 'the footnote mark after "Soup costs £4"')


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("The gym covers 90 m<sup>2</sup>.", "The gym covers 90 m²."),
        ("The gym opened on its 1<sup>st</sup> try.", "The gym opened on its 1st try."),
        ("A towel costs $2<sup>50</sup> here.", "A towel costs $2.50 here."),
        ("A class lasts 1<sup>1</sup>/<sub>2</sub> hours.", "A class lasts 1 1/2 hours."),
        ("The baths are Grade II* listed.", "The baths are Grade II* listed."),
        ("We have a 5* rating.", "We have a 5* rating."),
        ("The door takes Elm*42 or Oak*7 today.", "The door takes Elm*42 or Oak*7 today."),
    ],
)
def test_what_is_not_a_footnote_stays(read, written, said):
    notes = "<p>Soup is £4² and tea is £2*.<p>² with bread<p>* with milk"
    assert read.texts(f"{written}\n\n{notes}")[0] == said


@pytest.mark.parametrize("kind", ["footnote", "endnote"])
def test_a_real_note_in_word(read, tmp_path, kind):
    document = docx.Document()
    paragraph = document.add_paragraph("A locker costs £2")
    mark = docx.oxml.parse_xml(f'<w:{kind}Reference xmlns:w="{WORD}" w:id="7"/>')
    paragraph.add_run()._r.append(mark)
    paragraph.add_run(" a day.")
    note = f'<w:{kind} w:id="7"><w:p><w:r><w:t>coins only.</w:t></w:r></w:p></w:{kind}>'
    part = docx.opc.part.Part(
        docx.opc.packuri.PackURI(f"/word/{kind}s.xml"),
        f"application/vnd.openxmlformats-officedocument.wordprocessingml.{kind}s+xml",
        f'<w:{kind}s xmlns:w="{WORD}">{note}</w:{kind}s>'.encode(),
    )
    link = f"http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}s"
    document.part.relate_to(part, link)
    document.save(tmp_path / "a.docx")
    assert read.texts(tmp_path / "a.docx") == SAID


def test_a_raised_mark_in_word(read, tmp_path):
    document = docx.Document()
    for before, after in [("A locker costs £2", " a day."), ("", " coins only.")]:
        paragraph = document.add_paragraph(before)
        paragraph.add_run("1").font.superscript = True
        paragraph.add_run(after)
    document.save(tmp_path / "a.docx")
    assert read.texts(tmp_path / "a.docx") == SAID


def test_a_raised_mark_in_a_workbook(read, tmp_path):
    book, mark = openpyxl.Workbook(), TextBlock(InlineFont(vertAlign="superscript"), "1")
    for row in [["Item", "Price"], ["Tea", CellRichText("£2", mark)], [CellRichText(mark, "hot")]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert read.texts(tmp_path / "a.xlsx") == ["Tea costs £2 (hot)."]


def test_a_raised_mark_in_a_pdf(read, tmp_path):
    with Pdf(tmp_path / "a.pdf") as pdf:
        for y, before, after in [(200, "A locker costs £2", " a day."), (800, "", " coins only.")]:
            pdf.put(before, 60, y)
            pdf.put("1", pdf.x, y - 4, size=6)
            pdf.put(after, pdf.x, y)
    assert read.texts(tmp_path / "a.pdf") == SAID


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.integers(1, 999),
    st.sampled_from(["¹", "²³", "*", "†", "[4]", "[^5]", "<sup>6</sup>", "<sup>1,2</sup>"]),
    st.sampled_from(
        ["Soup costs £{}{} a bowl.", "- Soup: £{}{}", "|Item|Price|\n|-|-|\n|Soup|£{}{}|"]
    ),
    st.booleans(),
)
def test_a_mark_never_changes_a_number(read, price, mark, form, has_note):
    page = form.format(price, mark) + f"\n\n{mark} with bread" * has_note
    assert re.findall(r"[\d¹²³*†]+", " ".join(read.texts(page))) == [str(price)]
