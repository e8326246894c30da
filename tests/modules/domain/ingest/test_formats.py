import textwrap
import zipfile
from datetime import datetime, time

import docx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.modules.domain.ingest.files import Pdf, write_docx, write_xlsx

PROSE = "The pharmacy is on Level 1, opposite the main lifts. It sells masks and hand gel."
TABLE = [["Ticket", "Price"], ["Adult", "£8"], ["Child", "Free"]]
EXPECTED = [
    ("Pharmacy", PROSE),
    ("Pharmacy", "Please bring: your letter."),
    ("Pharmacy", "Please bring: a bag."),
    ("Tickets", "An adult ticket costs £8."),
    ("Tickets", "A child ticket is free."),
]


def as_markdown(path):
    path.write_text(
        f"## Pharmacy\n{PROSE}\n\nPlease bring:\n- your letter\n- a bag\n\n"
        "## Tickets\n|Ticket|Price|\n|-|-|\n|Adult|£8|\n|Child|Free|",
        "utf-8",
    )


def as_text(path):
    path.write_text(
        f"PHARMACY\n{textwrap.fill(PROSE, 40)}\n\nPlease bring:\n  • your letter\n  • a bag\n\n"
        "TICKETS\n\nTicket    Price\nAdult     £8\nChild     Free",
        "utf-8",
    )


def as_html(path):
    rows = "".join(f"<tr><td>{item}<td>{price}" for item, price in TABLE)
    path.write_text(
        "<title>Home</title><nav>Shop now.</nav><ul><li><a href='/'>Home</a></ul>"
        "<script>go()</script><p hidden>Old news.</p><p style='display: none'>Draft.</p><!-- x -->"
        f"<h2>Pharmacy</h2><div>{PROSE}</div><p>Please <b>bring</b>:<ul><li>your letter<li>a bag"
        f"</ul><h2>Tickets</h2><table>{rows}</table><footer>© 2027 Elm Clinic</footer>",
        "utf-8",
    )


def as_word(path):
    pharmacy = [("Heading 1", "Pharmacy"), ("Normal", PROSE), ("Normal", "Please bring:")]
    items = [("List Bullet", "your letter"), ("List Bullet", "a bag")]
    write_docx(path, [*pharmacy, *items, ("Heading 1", "Tickets"), TABLE])


def as_pdf(path):
    with Pdf(path) as pdf:
        pdf.lines("Pharmacy", size=15)
        pdf.lines(*textwrap.wrap(PROSE, 40))
        pdf.lines("Please bring:", "• your letter", "• a bag")
        pdf.lines("Tickets", size=15)
        pdf.table(TABLE)


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.md", as_markdown),
        ("a.TXT", as_text),
        ("a.html", as_html),
        ("a.docx", as_word),
        ("a.pdf", as_pdf),
    ],
)
def test_the_same_content_says_the_same_in_every_format(read, tmp_path, name, write):
    write(tmp_path / name)
    assert [(p.heading, p.text) for p in read.passages(tmp_path / name)] == EXPECTED


@settings(derandomize=True, deadline=None, max_examples=40)
@given(st.integers(30, 100), st.sampled_from(["\n", "\r\n"]))
def test_the_margin_changes_nothing(read, width, newline):
    sentences = [
        "The east wing was opened by Mayor Ada Finch in May 1964.",
        "Volunteers from Elm Town Rotary Club run a trolley on all 12 wards.",
        "Parking costs £2.80 for two hours.",
    ]
    wrapped = newline.join(textwrap.wrap(" ".join(sentences), width))
    assert read.texts(wrapped, "a.txt") == sentences


def test_a_workbook_has_real_dates_money_and_merged_cells(read, tmp_path):
    rows = [
        ["Spring programme"],
        ["Event", "Date", "Start", "Price"],
        ["Yoga", datetime(2027, 5, 4), time(9, 30), 4.5],
        ["Pilates", None, time(19), 0],
    ]
    sheets = {"Sheet1": rows, "Tickets": [["Ticket", "Price ($)"], ["Adult", 8]]}
    formats = {"C4": "h:mm AM/PM", "D3": "[$£-809]#,##0.00"}
    path = write_xlsx(tmp_path / "a.xlsx", sheets, formats, merged=["A1:D1", "B3:B4"])
    assert [(p.heading, p.text) for p in read.passages(path)] == [
        ("Spring programme", "Yoga is on Tuesday 4 May at 09:30."),
        ("Spring programme", "Yoga costs £4.50."),
        ("Spring programme", "Pilates is on Tuesday 4 May at 7:00 pm."),
        ("Spring programme", "Pilates is free."),
        ("Tickets", "An adult ticket costs $8."),
    ]


def test_word_text_that_is_hidden_or_struck_out_is_not_read(read, tmp_path):
    document = docx.Document()
    paragraph = document.add_paragraph("Soup costs ")
    paragraph.add_run("£3").font.strike = True
    paragraph.add_run("£4.")
    paragraph.add_run(" Check this.").font.hidden = True
    document.save(tmp_path / "a.docx")
    assert read.texts(tmp_path / "a.docx") == ["Soup costs £4."]


def test_pdf_text_runs_on_past_hyphens_headers_and_page_numbers(read, tmp_path):
    pages = [
        ["The pharmacy takes prescrip-", "tions and has a step-", "free door. Staff can advise on"],
        ["any medicine."],
    ]
    with Pdf(tmp_path / "a.pdf") as pdf:
        for number, lines in enumerate(pages, 1):
            pdf.put("Elm Clinic patient guide", 60, 40, size=8)
            pdf.put(f"Page {number} of 2", 280, 810, size=8)
            pdf.lines(*lines)
            pdf.next_page()
    assert read.texts(tmp_path / "a.pdf") == [
        "The pharmacy takes prescriptions and has a step-free door.",
        "Staff can advise on any medicine.",
    ]


def test_pdf_columns_are_read_one_after_the_other(read, tmp_path):
    left = "The clinic was founded in 1921 by a group of local doctors "
    left += "who wanted to treat the mill workers close to home."
    right = "A new wing was added in 1964 with money that the people "
    right += "of the town had raised over more than ten years."
    with Pdf(tmp_path / "a.pdf") as pdf:
        pdf.lines(*textwrap.wrap(left, 32))
        pdf.y = 120
        pdf.lines(*textwrap.wrap(right, 32), x=320)
    assert read.texts(tmp_path / "a.pdf") == [left, right]


@pytest.mark.parametrize("ruled", [True, False])
def test_a_pdf_table_runs_over_the_page(read, tmp_path, ruled):
    with Pdf(tmp_path / "a.pdf") as pdf:
        pdf.table(TABLE[:2], ruled)
        pdf.next_page()
        pdf.table([["Student", "£5"], TABLE[2]], ruled)
    assert read.texts(tmp_path / "a.pdf") == [
        "An adult ticket costs £8.",
        "A student ticket costs £5.",
        "A child ticket is free.",
    ]


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("name", "page"),
    [
        ("a.md", '---\nlayout: page\ntitle: "Parking"\n---\n{% include top %}\nSpaces are free.\n'),
        ("a.md", "+++\ntitle = 'Parking'\n+++\n\nSpaces are free. {{< map >}}\n"),
        ("a.html", "---\ntitle: Parking\n---\n<p>Spaces are free.</p>{{ site.footer }}\n"),
    ],
)
def test_front_matter_gives_the_title_and_template_tags_are_left_out(read, name, page, line_end):
    (passage,) = read.passages(page.replace("\n", line_end), name)
    assert (passage.heading, passage.text) == ("Parking", "Spaces are free.")


def test_pdf_letters_that_are_printed_twice_are_read_once(read, tmp_path):
    with Pdf(tmp_path / "a.pdf") as pdf:
        for shift in (0, 0.4):
            pdf.put("Full pool hire costs £110.", 60 + shift, 200)
    assert read.texts(tmp_path / "a.pdf") == ["Full pool hire costs £110."]


@pytest.mark.parametrize(
    "write",
    [
        lambda folder: write_docx(folder / "a.docx", [TABLE]),
        lambda folder: write_xlsx(folder / "a.xlsx", {"Sheet1": TABLE}),
    ],
)
def test_strict_open_xml_is_read(read, tmp_path, write):
    usual = write(tmp_path)
    strict = usual.with_stem("strict")
    with zipfile.ZipFile(usual) as source, zipfile.ZipFile(strict, "w") as copy:
        for name in source.namelist():
            content = source.read(name)
            for kind in (b"wordprocessingml", b"spreadsheetml", b"officeDocument"):
                content = content.replace(
                    b"schemas.openxmlformats.org/%s/2006" % kind, b"purl.oclc.org/ooxml/" + kind
                )
            copy.writestr(name, content)
    assert read.texts(strict) == ["An adult ticket costs £8.", "A child ticket is free."]
