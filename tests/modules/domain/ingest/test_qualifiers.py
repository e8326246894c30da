"""What limits a time or a price stays with it, and what only stands near it does not."""

from datetime import time

import pytest

from firmware_app.language.en.spoken.pronouncer import Pronouncer
from tests.modules.domain.ingest.files import Pdf

PROSE = "The wheel was rebuilt by the millers of the valley."


def times(passage):
    return [(when.start, when.end) for when in passage.when]


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ("9 am ~ 12 noon", [(time(9), time(12))]),
        ("5.45 ~ 8.30pm", [(time(17, 45), time(20, 30))]),
        ("14:00～16:00", [(time(14), time(16))]),
        ("9am ~11am", [(time(9), time(11))]),
        ("6.45 and 8.30pm", [(time(18, 45), None), (time(20, 30), None)]),
        ("11.15 and 2.30pm", [(time(11, 15), None), (time(14, 30), None)]),
    ],
)
def test_ranges_and_lists_of_times(read, written, expected):
    assert times(read.passages(f"# Events\n\n- Chess, Friday {written}\n")[0]) == expected


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ("Open 9 am ~ 5 pm.", " to five"),
        ("Ages 5~8.", "five to eight"),
        ("It starts at 2 pm ~45 minutes.", "about forty-five"),
        ("It takes ~20 minutes.", "about twenty"),
    ],
)
def test_a_tilde_is_said_as_to_only_in_a_range(written, said):
    assert said in Pronouncer({}).spoken(written)


@pytest.mark.parametrize(
    "text",
    [
        "# Events\n\n- Quiz, Monday 7pm (twice a month)",
        "# Events\n\n- Quiz, Monday 7pm (2nd and 4th)",
        "# Events\n\n- Quiz, Monday 7pm, every two weeks",
        "# Events\n\n- Monthly quiz, Monday 7pm",
        "# Monthly events\n\n- Quiz, Monday 7pm",
        "# Events\n\nThe monthly quiz is on Monday at 7pm.",
        "# Opening hours\n\nMonday 2nd and 4th of the month 9am-2pm",
    ],
)
def test_what_skips_weeks_is_not_weekly(read, text):
    [passage] = read.passages(text)
    assert not passage.when
    assert "every Monday" not in passage.text


def test_dummy_text_is_left_out_and_real_latin_is_kept(read):
    motto = "Our motto is Labore et honore, ad astra."
    text = f"# Mill\n\n{motto}\n\nSed a mi. Mauris eget leo in odio.\n"
    assert read.texts(text) == [motto]
    assert [why for *_, why in read.left_out(text)] == ["it is dummy text that was never replaced"]


@pytest.mark.parametrize(
    "fallback",
    [
        "<applet>The map is missing.</applet>",
        "<noembed>The film is missing.</noembed>",
        '<div id="no-flash"><p>The tour is missing.</p></div>',
        "<p>This tour requires Flash Player 9.</p>",
        "<p>Your browser does not support maps.</p>",
    ],
)
def test_what_stands_in_for_a_plug_in_is_not_read(read, fallback):
    rule = "You need flash photography permits from the desk."
    assert read.texts(f"<p>{rule}</p>{fallback}", "a.html") == [rule]


def test_a_timetable_keeps_the_part_of_the_day_and_a_time_on_its_own_line(read):
    rows = "Day,Morning,Evening\nMon,Chess,Choir\n" + 'Tue,"10 ~ 11am\nPottery",Judo\n'
    texts = read.texts(rows, "timetable.csv")
    assert "Chess is every Monday (morning)." in texts
    assert "Pottery is every Tuesday from 10 to 11 am." in texts


def test_a_name_between_two_ranges_is_not_given_both(read):
    [passage] = read.passages("# Events\n\n- Monday 5-6pm Judo 8-9pm\n")
    assert not passage.when


def test_a_header_that_its_cells_complete_is_said(read):
    first, _ = read.texts("Booked before,Price\nEaster,£40\nAutumn,£55\n", "a.csv")
    assert "booked before easter" in first.lower()


def test_a_leader_of_mixed_dots_does_not_part_a_price_from_its_name(read):
    [text] = read.texts("1. Canoe………... Hire £12\n", "a.txt")
    assert text == "Canoe: Hire £12."


@pytest.mark.parametrize("line", ["Crab Claws Market Price", "Sunset (Rum and", "Pie......£9"])
def test_a_menu_line_in_large_type_is_no_label_for_the_next(read, tmp_path, line):
    with Pdf(tmp_path / "a.pdf") as pdf:
        pdf.lines("Mill", size=20)
        pdf.lines(PROSE)
        pdf.lines(line, size=14)
        pdf.lines("Green salad: £4")
    assert read.texts(tmp_path / "a.pdf")[-1] == "Green salad: £4."


def test_lines_through_widely_set_words_do_not_make_cells(read, tmp_path):
    with Pdf(tmp_path / "a.pdf") as pdf:
        pdf.lines(PROSE)
        for y, word in ((200, "Wednesdays"), (230, "Saturdays")):
            x = 100
            for letter in word:
                pdf.put(letter, x, y + 18)
                x = pdf.x + 0.7
            pdf.pen.rectangle(90, y, 40, 30)
            pdf.pen.rectangle(130, y, 90, 30)
            pdf.pen.stroke()
    assert read.texts(tmp_path / "a.pdf") == [PROSE]


def test_hours_keep_their_last_day_beside_lines_that_cannot_be_read(read, tmp_path):
    with Pdf(tmp_path / "a.pdf") as pdf:
        pdf.put("Opening hours:", 250, 120)
        pdf.put("Mon-Fri 9:00 am-4:00 pm", 250, 133)
        pdf.put("Old Mill", 40, 146)
        pdf.put("Sunday 10:00 am-2:00 pm", 250, 146)
        for n, xs in enumerate(((40, 180, 320, 460), (110, 250, 390))):
            for x in xs:
                pdf.put("Tea and a toasted bun", x, 180 + 20 * n)
    days = {day for p in read.passages(tmp_path / "a.pdf") for w in p.when for day in w.weekdays}
    assert days == {0, 1, 2, 3, 4, 6}
