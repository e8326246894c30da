"""A figure or a phrase is said with what it belongs to, and never with its neighbour."""

from tests.modules.domain.ingest.files import Pdf


def cards(*insides):
    return "".join(f'<div class="card">{inside}</div>' for inside in insides)


def page(read, markup):
    return read.texts(f"<h1>Mill</h1>{markup}", "a.html")


def test_a_figure_above_its_label_is_not_given_to_the_card_before(read):
    markup = cards("<p>12</p><p>Looms</p>", "<p>40+</p><p>Volunteers</p>")
    assert page(read, markup) == ["Looms: 12.", "Volunteers: 40+."]


def test_a_price_and_a_badge_above_a_name_belong_to_that_name(read):
    markup = cards("<p>£20</p><h3>Friend</h3>", "<p>Sold out</p><p>£90</p><h3>Patron</h3>")
    assert page(read, markup) == ["Friend: £20.", "Patron (Sold out): £90."]


def test_a_description_does_not_take_the_price_from_its_dish(read):
    dishes = [("Fish Pie", "Garden Peas", "£9"), ("Omelette", "Green Salad", "£7")]
    told = ["Fish Pie (Garden Peas): £9.", "Omelette (Green Salad): £7."]
    for shape in ("<h3>{}</h3><p>{}</p><p>{}</p>", "<p>{}</p><p>{}</p><p>{}</p>"):
        assert page(read, cards(*(shape.format(*dish) for dish in dishes))) == told


def test_a_value_in_capitals_stays_with_its_label(read):
    markup = cards("<p>Entrance:</p><p>BY THE WEIR</p>", "<p>Kiln:</p><p>BY THE SHOP</p>")
    assert page(read, markup)[0] == "Entrance: BY THE WEIR."


def test_a_line_after_the_last_card_is_not_about_it(read):
    markup = cards("<h3>Friend</h3><p>£20</p>", "<h3>Patron</h3><p>£90</p>")
    last = read.passages(f"<h1>Mill</h1>{markup}<p>Joining fee: £5</p>", "a.html")[-1]
    assert (last.heading, "Patron" in last.text) == ("Mill", False)


def test_a_footer_known_by_its_class_takes_no_heading(read):
    markup = '<h2>Shop</h2><p>We sell flour.</p><div class="site-footer">Tel: 01632 960123</div>'
    assert page(read, markup)[-1] == "The phone number is 01632 960123."


def test_a_line_after_a_list_does_not_take_its_lead(read):
    told = read.texts("The hall has:\n\n- a stage\n- a piano\n\nAsk at the desk for a key\n")
    assert told[-1] == "Ask at the desk for a key."


def test_a_name_at_the_top_of_a_priced_paragraph_ends_with_it(read):
    content = "Prices are below.\n\nLantern Walk\nAges 8 and up\n£6\n\nbooking fee: £1\n"
    assert [p.heading for p in read.passages(content, "a.txt")][-2:] == ["Lantern Walk", ""]


def test_hours_in_a_heading_are_the_venues_unless_a_section_comes_before(read):
    hours = "## Open daily 10am - 4pm\n\nCome and see the wheel.\n"
    assert read.texts(f"# Mill\n\n{hours}")[0] == "We are open from 10 am to 4 pm every day."
    assert not any(p.when for p in read.passages(f"# Mill\n\n## Shop\n\nBuy flour.\n\n{hours}"))


def test_a_typed_header_with_an_empty_corner_stays_over_its_columns(read):
    told = read.texts("\tAdult\tChild\nPool\t£5\t£3\n", "a.txt")
    assert told == ["Pool costs £5 for an adult.", "Pool costs £3 for a child."]


def test_a_typed_row_with_an_empty_cell_is_reported_and_not_guessed(read):
    reading = read.reading("Ticket\tWeekday\tWeekend\nAdult\t£5\t£7\nFamily\t\t£15\n", "a.txt")
    assert not any("15" in passage.text for passage in reading.passages)
    assert [each.what for each in reading.left_out] == ["Family, £15"]


def test_a_printed_figure_stays_in_its_column_beside_an_empty_cell(read, tmp_path):
    with Pdf(tmp_path / "a.pdf") as pdf:
        rows = [["Ticket", "Weekday", "Weekend"], ["Adult", "£5", "£7"], ["Family", "", "£15"]]
        pdf.table(rows, ruled=False)
    assert read.texts(tmp_path / "a.pdf")[-1] == "A family ticket costs £15 on weekends."


def test_printed_columns_whose_lines_are_not_level_are_read_one_after_the_other(read, tmp_path):
    sides = [[f"The {name} has room for {n}." for n in range(2, 11)] for name in ("inn", "bar")]
    with Pdf(tmp_path / "a.pdf") as pdf:
        for n, (left, right) in enumerate(zip(*sides, strict=True)):
            pdf.put(left, 60, 150 + 30 * n)
            pdf.put(right, 320, 150 + 30 * n + 12 * (n > 1))
    assert read.texts(tmp_path / "a.pdf") == [*sides[0], *sides[1]]


def test_a_footnote_does_not_run_into_print_that_stands_beside_it(read, tmp_path):
    with Pdf(tmp_path / "a.pdf") as pdf:
        pdf.put("The ferry is free.†", 60, 150)
        pdf.put("† Only for those who live on the island all year", 60, 600)
        pdf.put("Harbour Trust", 450, 610)
    told = "The ferry is free (Only for those who live on the island all year)."
    assert read.texts(tmp_path / "a.pdf")[0] == told


def test_a_row_of_units_is_part_of_the_header(read):
    told = read.texts("Boat,Length,Weight\n,(m),kg\nHeron,4,90\nSwan,5,120\n", "a.csv")
    assert told[:2] == ["Heron, length (m): 4.", "Heron, weight (kg): 90."]


def test_a_longer_list_beside_a_table_is_not_one_of_its_columns(read):
    told = read.texts("Item,Price,,Bring\nSwim,£5,,Towel\nSauna,£3,,Cap\n,,,Padlock\n", "a.csv")
    assert told == ["A swim costs £5.", "Sauna costs £3.", "Bring: Towel, Cap, Padlock."]


def test_equal_neighbours_in_a_row_without_a_header_keep_their_places(read):
    told = read.texts("Heron,red,red,blue\nSwan,white,grey,grey\n", "a.csv")
    assert told == ["Heron: red, red, blue.", "Swan: white, grey, grey."]


def test_a_first_row_that_ends_its_label_with_a_colon_is_no_header(read):
    content = "| Miller: | Ann Reed |\n|-|-|\n| Stones: | French burr |\n| Wheel | overshot |\n"
    assert not any("Ann Reed" in text for text in read.texts(content)[1:])


def test_a_whole_day_named_closed_is_a_closure_and_a_closed_rehearsal_is_not(read):
    rows = "Event,Date\nClosed for repairs,4 May\nClosed,5 May\nClosed rehearsal,6 May\n"
    told = read.passages(rows, "a.csv")
    assert [passage.when[0].closed for passage in told] == [True, True, False]
    assert "repairs" in told[0].text
