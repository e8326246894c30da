import zipfile
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firmware_app.contracts.errors import UsherError
from firmware_app.modules.domain.ingest import limits
from tests.modules.domain.ingest.files import Pdf

LOCKED_PDF = (
    b"%PDF-1.4\n1 0 obj<</Type/Catalog>>endobj\ntrailer\n<</Root 1 0 R/ID[(a)(a)]/Encrypt"
    b"<</Filter/Standard/V 1/R 2/P -4/O(" + b"o" * 32 + b")/U(" + b"u" * 32 + b")>>>>\n%%EOF"
)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.md", b"", "it is empty"),
        ("a.csv", "Event,Date\n", "it has no sentences or table rows"),
        ("a.txt", b"\x89PNG\r\n\x1a\n\x00\x00", "it is not plain text"),
        ("a.doc", b"x", ".doc files cannot be read. Save it as .docx."),
        ("a.docx", b"PK\x03\x04 cut short", "it is damaged, or is not a Word document"),
        (
            "a.xlsx",
            b"\xd0\xcf\x11\xe0\xa1\xb1",
            "it has a password, or is in the old Office format",
        ),
        ("a.pdf", b"%PDF-1.4 cut short", "it is damaged, or is not a PDF"),
        ("a.pdf", LOCKED_PDF, "it has a password"),
        ("a.csv", 'Item,Price\n"Tea,£2\nSoup,£4', "line 2 has a quotation mark that is not closed"),
        ("a.csv", "Item,Price\nTea,£2".encode("cp850"), "line 2 has garbled characters"),
        ("a.txt", "Tea is £2.\n".encode() + b"Caf\xe9", "line 1 has garbled characters"),
        ("a.html", "<div>" * 150 + "Deep.", "it is over the limit of 100 levels of nesting"),
    ],
)
def test_a_refusal_names_the_file_and_the_cause(read, name, content, cause):
    assert read.refusal(content, name).startswith(f"{name}: {cause}")


def test_a_missing_file(read, tmp_path):
    assert read.refusal(tmp_path / "gone.md").startswith("There is no file")


def test_a_scanned_pdf(read, tmp_path):
    with Pdf(tmp_path / "a.pdf") as pdf:
        pdf.picture()
    assert "run text recognition (OCR)" in read.refusal(tmp_path / "a.pdf")


def test_size_limits(read, tmp_path):
    assert "over the limit of 5 MB" in read.refusal(b"a" * 5_000_001, "a.txt")
    with zipfile.ZipFile(
        tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED, compresslevel=1
    ) as archive:
        archive.writestr("word/document.xml", bytes(40_000_001))
    assert "over the limit of 40 MB" in read.refusal(tmp_path / "a.docx")


def test_count_limits(read, tmp_path, monkeypatch):
    for name in ("ROWS", "PAGES", "PASSAGES"):
        monkeypatch.setattr(limits, name, 2)
    with Pdf(tmp_path / "a.pdf") as pdf:
        for _ in range(3):
            pdf.next_page()
    assert "limit of 2 pages" in read.refusal(tmp_path / "a.pdf")
    assert "limit of 2 rows" in read.refusal("Item,Price\nTea,£2\nSoup,£4", "a.csv")
    assert "limit of 2 passages" in read.refusal("Tea is hot. Ice is cold. Soup is thick.")


def test_only_columns_with_something_in_them_count_towards_the_limit(read, monkeypatch):
    monkeypatch.setattr(limits, "COLUMNS", 2)
    assert read.texts("Item,Price,,\nTea,£2, ,", "a.csv") == ["Tea costs £2."]
    assert "limit of 2 columns" in read.refusal("Item,Price,Note\nTea,£2,Hot", "a.csv")


def test_a_paragraph_over_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "PARAGRAPH_CHARACTERS", 10)
    assert "limit of 10 characters in a paragraph" in read.refusal("<p>Tea is hot.</p>", "a.html")


PARTS = [
    *["Event", "Date", "Time", "Price", "Place", "Where", "Hours", "You can", "Step-free route"],
    *["Notes", "Question", "Answer", "Opens", "End", "Next to", "Q:", "A:", "It", "They", "is"],
    *["open", "closed", "except", "the", "pool", "Room 2", "Mon", "Fri", "daily", "to", "May"],
    *[
        "4",
        "31",
        "0",
        "9-5",
        "7pm",
        "24:00",
        "1/2/27",
        "29 Feb",
        "0000-00-00",
        "£3",
        "free",
        "winter",
    ],
    *[
        "#",
        "-",
        "*",
        "**",
        "(",
        ")",
        ":",
        ".",
        "?",
        "|",
        "...",
        "\t",
        "\n",
        "\n\n",
        "\n- ",
        "\n## ",
    ],
]
PHRASES = st.lists(st.sampled_from(PARTS), max_size=4).map(" ".join)


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(st.lists(PHRASES, min_size=1, max_size=4), min_size=1, max_size=4), st.booleans())
def test_any_jumble_gives_speakable_passages_or_a_message(read, rows, as_table):
    if as_table:
        content, name = "\n".join(",".join(f'"{cell}"' for cell in row) for row in rows), "a.csv"
    else:
        content, name = "\n".join(" ".join(row) for row in rows), "a.md"
    with suppress(UsherError):
        for text in read.texts(content, name):
            assert text == " ".join(text.split()) != ""
