"""Which facts disagree. Each case is an older file and a newer one."""

from datetime import date

import pytest

from firmware_app.admin.knowledge import open_library
from firmware_app.contracts.knowledge import Validity
from scripts.bench.growth import StandIn
from tests import virtual

ADULT = "Ticket,Price\nAdult,£{}\n"
WEEK = "We are open from 9 am to 5 pm every day."


@pytest.fixture
def library(tmp_path):
    with open_library(tmp_path / "data", virtual.ManualClock(), StandIn()) as opened:
        yield opened


@pytest.fixture
def add(library, tmp_path):
    def add(stem, text, *options):
        file = tmp_path / f"{stem}.{'csv' if ',' in text.split()[0] else 'md'}"
        file.write_text(text, "utf-8")
        library.add([file], *options)

    return add


def outcomes(library):
    found = library.check().disagreements
    return [(each.first.document[0], each.second.document[0], each.settled_by) for each in found]


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        (ADULT.format(8), ADULT.format(9)),
        ("# Elm Museum\n\n## Prices 2029\n\nAdult tickets are £8.", ADULT.format(9)),
        ("## How much is parking?\n\nIt costs $3 a day.", "Parking costs $4 per day."),
        (ADULT.format(8), "# Newsletter\n\nAn adult ticket costs £9."),
        ("## Room 2, first floor\n\nThe loom is on Level 1.", "The loom has moved to Level 3."),
        ("Admission is free.", "Admission costs $5."),
        ("Place,Where\nCafé,On the ground floor\n", "The cafe is now on the 2nd floor."),
        ("The shop is on Level 1.", "## Where is the shop?\n\nIn the basement."),
        (WEEK, "We are open from 10 am to 4 pm every day."),
        (WEEK, "Mon-Fri: 9am-6pm\n\nSat-Sun: 9am-5pm"),
        ("Mon-Fri: 9am-5pm\n\nSat-Sun: 10am-4pm", WEEK),
        ("The shop is closed on Mondays.", "The shop is open from 1 pm to 4 pm on Mondays."),
    ],
)
def test_the_newer_overrules_the_older(library, add, older, newer):
    add("z", older)
    add("a", newer)
    assert outcomes(library) == [("a", "z", "newer")]


@pytest.mark.parametrize(
    ("older", "newer"),
    [
        (ADULT.format(8), "An adult ticket costs £8.00."),
        (ADULT.format(8), "A child ticket costs £4."),
        (ADULT.format(8), "An adult ticket costs €10."),
        (ADULT.format(8), "## Ghost tour\n\nAn adult ticket costs £12."),
        (ADULT.format(8), "We run a night walk. An adult ticket costs £12."),
        ("An adult ticket costs £8 online.", "An adult ticket costs £9 at the door."),
        ("Parking costs £2 before 6 pm.", "Parking costs £1 after 6 pm."),
        ("# Canoes\n\n## Prices\n\nAdults pay £8.", "# Punts\n\n## Prices\n\nAdults pay £9."),
        ("# Art Museum\n\nAdults pay £8.", "# Toy Museum\n\nAdults pay £9."),
        ("Item,Price\nHalf day,£20\n", "Item,Price\nHalf day,£30\n"),
        ("Event,Date,Price\nQuiz,2030-06-01,£2\n", "Event,Date,Price\nQuiz,2030-07-01,£3\n"),
        ("The toilets are on the ground floor.", "The toilets are on the first floor."),
        ("The café is on the first floor.", "The cafe is on the 1st floor, by the lift."),
        ("## East Wing\n\nThe shop is on Level 1.", "## West Wing\n\nThe shop is on Level 2."),
        ("Mondays: 9am-5pm (term time only)", "Mondays: 10am-2pm (school holidays only)"),
        ("Mon-Fri: 9am-5pm", "Sat-Sun: 10am-4pm"),
        (WEEK, "We are open from 9 am to 9 pm on Fridays."),
        ("We are open from 9 am to 9 pm on Fridays.", WEEK),
        (WEEK, "We are open from 10 am to 3 pm every day from November to March."),
        (WEEK, "The shop is open from 10 am to 3 pm every day."),
        ("The bar is open from 12 pm to 2 pm daily.", "The bar is open from 6 pm to 11 pm daily."),
    ],
)
def test_facts_that_can_both_be_true_do_not_disagree(library, add, older, newer):
    add("z", older)
    add("a", newer)
    assert outcomes(library) == []


def test_a_season_in_a_files_name_sets_its_prices_apart(library, add):
    add("summer", ADULT.format(9))
    add("winter", ADULT.format(6))
    assert outcomes(library) == []


def test_two_in_one_file_are_named_and_neither_is_hidden(library, add):
    add("a", "Ticket,Price\nAdult,£8\nChild,£4\nAdult,£9\n")
    assert outcomes(library) == [("a", "a", None)]


def test_an_old_file_is_held_against_one_that_is_not_the_newest(library, add):
    add("a", "Mon-Fri: 9am-5pm")
    add("b", "Mon-Fri: 9am-6pm")
    add("c", "Sundays: 10am-2pm")
    assert outcomes(library) == [("b", "a", "newer")]


def test_documents_disagree_only_while_both_are_in_force(library, add):
    add("b", ADULT.format(9), Validity(date(2030, 6, 1), date(2030, 6, 30)))
    add("c", ADULT.format(7), Validity(date(2030, 7, 1)))
    assert outcomes(library) == []
    add("a", ADULT.format(8))
    assert outcomes(library) == [("b", "a", "newer"), ("c", "a", "newer")]
