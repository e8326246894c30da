import pytest

from tests.modules.domain.ingest.files import Pdf, write_xlsx

PRICES = [["Item", "Price"], ["Tea", "£2"], ["Soup", "£4"]]
HOURS = [["Day", "Hours"], ["Monday", "9am-5pm"], ["Sunday", "Closed"]]
ROOMS = [["Room", "Seats"], ["Hall", "50"], ["Studio", "20"]]
EVENTS = [["Event", "Date"], ["Yoga", "4 May"], ["Judo", "5 May"]]


def as_csv(rows):
    return "\n".join(",".join(row) for row in rows)


def beside(left, right, gap=("",)):
    return [[*one, *gap, *other] for one, other in zip(left, right, strict=True)]


def each_alone(read, *tables):
    return [text for table in tables for text in read.texts(as_csv(table), "a.csv")]


@pytest.mark.parametrize(("one", "other"), [(PRICES, HOURS), (HOURS, EVENTS), (PRICES, ROOMS)])
@pytest.mark.parametrize("arrange", [beside, lambda one, other: [*one, [], *other]])
def test_tables_on_one_sheet_say_what_each_would_alone(read, tmp_path, one, other, arrange):
    rows, alone = arrange(one, other), each_alone(read, one, other)
    assert read.texts(as_csv(rows), "a.csv") == alone
    assert read.texts(write_xlsx(tmp_path / "a.xlsx", {"Sheet1": rows})) == alone


@pytest.mark.parametrize("join", ["\t".join, lambda row: "".join(c.ljust(12) for c in row)])
def test_tables_that_are_typed_side_by_side(read, join):
    text = "\n".join(map(join, beside(PRICES, HOURS)))
    assert read.texts(text, "a.txt") == each_alone(read, PRICES, HOURS)


@pytest.mark.parametrize("ruled", [True, False])
@pytest.mark.parametrize("is_stacked", [True, False])
def test_tables_on_one_page_say_what_each_would_alone(read, tmp_path, ruled, is_stacked):
    with Pdf(tmp_path / "a.pdf") as pdf:
        pdf.table(PRICES, ruled, column=80)
        pdf.y = pdf.y + 30 if is_stacked else 120
        pdf.table(ROOMS, ruled, x=60 if is_stacked else 340, column=80)
    assert read.texts(tmp_path / "a.pdf") == each_alone(read, PRICES, ROOMS)


@pytest.mark.parametrize("ruled", [True, False])
def test_each_table_on_a_page_keeps_its_title(read, tmp_path, ruled):
    with Pdf(tmp_path / "a.pdf") as pdf:
        for x, title in [(60, "Terrace"), (340, "Kiosk")]:
            pdf.put(title, x + 4, 112)
            pdf.y = 120
            pdf.table(PRICES, ruled, x=x, column=80)
    headings = [passage.heading for passage in read.passages(tmp_path / "a.pdf")]
    assert headings == ["Terrace", "Terrace", "Kiosk", "Kiosk"]


def test_a_repeated_header_parts_tables_with_no_gap(read):
    more = [["Item", "Price"], ["Milk", "£1"], ["Toast", "£3"]]
    assert read.texts(as_csv(beside(PRICES, more, ())), "a.csv") == each_alone(read, PRICES, more)


@pytest.mark.parametrize(
    "rest",
    [
        [["Place", "Price"], ["Hall", "£3"], ["Studio", "£4"]],
        [["Time", "Place"], ["7pm", "Hall"], ["8pm", "Studio"]],
        [["Teacher", "Price"], ["Ann Lee", "£3"], ["Bo Ray", "£4"]],
    ],
)
def test_an_empty_column_in_one_table_changes_nothing(read, rest):
    assert each_alone(read, beside(EVENTS, rest)) == each_alone(read, beside(EVENTS, rest, ()))


def test_a_header_that_is_merged_over_several_columns_parts_nothing(read, tmp_path):
    rows = [["Event", "Date", "Time", "Place", "Price"], ["Yoga", "4 May", "7pm", "Hall", "£3"]]
    sheets = {"Sheet1": [["Details", "", "", "", "Money"], *rows]}
    path = write_xlsx(tmp_path / "a.xlsx", sheets, merged=["A1:D1"])
    assert read.texts(path) == each_alone(read, rows)


def test_an_empty_row_in_one_table_changes_nothing(read):
    top, rest = [["Item", "Price (£)"], ["Tea", "2"]], [["Water", "Free"], ["Soup", "4"]]
    assert each_alone(read, [*top, [], *rest]) == each_alone(read, [*top, *rest])
