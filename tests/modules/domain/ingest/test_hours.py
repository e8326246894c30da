from dataclasses import replace
from datetime import date, time

import pytest

from firmware_app.contracts.documents import PUBLIC_HOLIDAY, Kind, When

WEEK = (0, 1, 2, 3, 4)
MAY_3 = date(2027, 5, 3)


def span(days, start, end):
    return When(days, start=start and time(start), end=None if end is None else time(end))


@pytest.mark.parametrize(
    ("sentence", "when"),
    [
        ("We are open from 9 to 5, Monday to Friday.", [span(WEEK, 9, 17)]),
        ("We open Mon-Fri 9-5 and Sat 10am-2pm.", [span(WEEK, 9, 17), span((5,), 10, 14)]),
        ("We are open 9-5 on weekdays, Sunday 11-3.", [span(WEEK, 9, 17), span((6,), 11, 15)]),
        ("We are open weekdays 9-12 and 2-4pm.", [span(WEEK, 9, 12), span(WEEK, 14, 16)]),
        ("We open at 8am and close at 6pm every day.", [span((), 8, 18)]),
        ("We are open daily except Monday, 10 to 4.", [span((1, 2, 3, 4, 5, 6), 10, 16)]),
        ("We are open Fri to Mon from 18:00 to 02:00.", [span((0, 4, 5, 6), 18, 2)]),
        ("We are open from noon to midnight.", [span((), 12, 0)]),
        ("On Fridays we stay open until 20:00.", [span((4,), None, 20)]),
        ("We are closed on Mondays and Tuesdays.", [When((0, 1), closed=True)]),
        ("We are not open on Sundays.", [When((6,), closed=True)]),
        (
            "We are open daily 9-5, closed at weekends.",
            [span(WEEK, 9, 17), When((5, 6), closed=True)],
        ),
        ("We are closed on 3 May 2027.", [When((), MAY_3, MAY_3, closed=True)]),
        (
            "We are closed on Monday 3 May for staff training.",
            [When((), MAY_3, MAY_3, closed=True)],
        ),
        (
            "We are closed on Sundays and bank holidays.",
            [When((6,), closed=True), When(closed=True, holiday=PUBLIC_HOLIDAY)],
        ),
        (
            "We are closed on Mondays and from 3 to 7 May 2027.",
            [When((0,), closed=True), When((), MAY_3, date(2027, 5, 7), closed=True)],
        ),
        ("We are closed on Mondays from 12 to 1.", [replace(span((0,), 12, 13), closed=True)]),
        (
            "We are open 9-5 on weekdays, closed for lunch 1-2pm.",
            [span(WEEK, 9, 17), replace(span(WEEK, 13, 14), closed=True)],
        ),
        ("We are open daily from 0800 until 1900, with last entry at 1815.", [span((), 8, 19)]),
        (
            "We are closed 3-7 May 2028.",
            [When((), date(2028, 5, 3), date(2028, 5, 7), closed=True)],
        ),
    ],
)
def test_hours_in_prose(read, sentence, when):
    (passage,) = read.passages(sentence)
    assert (passage.kind, passage.subject, passage.text) == (Kind.HOURS, "", sentence)
    assert list(passage.when) == when


@pytest.mark.parametrize(
    "text",
    [
        "We are closed on Sundays and school holidays.",
        "We are closed on Wednesday afternoons.",
        "We are closed on Mondays, November to March, and on Good Friday.",
        "We are closed from 2025 to 2030.",
        "We are open from 1914 to 1918.",
        "We are open on 555-1230.",
        "We are usually open from 9 to 5.",
        "We open at 10 on the first Monday of the month.",
        "We are open 9 to 5 except in bad weather.",
        "We are open 9-5 on weekdays and 9-4 on Saturdays, closed 1-2pm.",
        "We are closed until 3 May.",
        "We are open from 7 to 10.",
        "We are open Tuesday to Sunday.",
        "Bookings open at 9am on Monday.",
        "## Winter hours\nWe are open from 10 to 3.",
        "## Winter hours\nMonday: 10-3",
    ],
)
def test_hours_that_are_not_wholly_understood_stay_text(read, text):
    assert [(p.kind, p.when) for p in read.passages(text)] == [(Kind.TEXT, ())]


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ("# Elm Library\nThe library is open from 9 to 5.", ""),
        ("# Elm College\nThe library is open from 9 to 5.", "library"),
        ("# Elm Hotel\n## Pool\nWe are open from 9 to 5.", "Pool"),
        ("# Elm Hotel\n## Plan your visit\nWe are open from 9 to 5.", ""),
        ("# Elm Hospital\n## Radiology\n### Opening times\nMon-Fri: 9-5", "Radiology"),
        ("# Elm Hall\n## Customer services\nHours: Mon-Fri 9-5", "Customer services"),
        ("# Elm Hospital\n## Visiting hours\nDaily: 2-8pm", "Visiting"),
        ("# Elm Hotel\n## When is the shop open?\nWe are open from 9 to 5.", "shop"),
    ],
)
def test_whose_hours_they_are(read, text, subject):
    assert [p.subject for p in read.passages(text) if p.kind is Kind.HOURS] == [subject]


def test_a_season_runs_over_the_new_year_and_comes_round_again(read):
    (passage,) = read.passages("From November to February we are open 10-3 at weekends.")
    assert passage.when[:2] == (
        When((5, 6), date(2027, 11, 1), date(2028, 2, 29), time(10), time(15)),
        When((5, 6), date(2028, 11, 1), date(2029, 2, 28), time(10), time(15)),
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Day,Opens,Closes\nMon-Fri,9am,5pm\nSunday,Closed,Closed"),
        ("a.csv", "HOURS;DAY\n9 a.m. - 5 p.m.;Monday to Friday\nclosed;Sun"),
        ("a.csv", "Mon-Fri,Sun\n9am-5pm,Closed"),
        ("a.md", "| Mon–Fri | 9am–5pm |\n|-|-|\n| Sun | Closed |"),
        ("a.txt", "OPENING HOURS\nMon-Fri     9am - 5pm\nSunday      closed"),
        ("a.txt", "Our hours are:\nMonday - Friday 9am to 5pm\nSunday CLOSED"),
    ],
)
def test_hours_in_tables_and_lines(read, name, content):
    assert [(p.text, p.when) for p in read.passages(content, name)] == [
        ("We are open from 9 am to 5 pm, Monday to Friday.", (span(WEEK, 9, 17),)),
        ("We are closed on Sundays.", (When((6,), closed=True),)),
    ]


def test_a_table_of_closures(read):
    (passage,) = read.passages("Date,Reason\n3 May,Staff training", "closures.csv")
    assert passage.text == "We are closed on 3 May (staff training)."
    assert passage.when[0] == When((), MAY_3, MAY_3, closed=True)
    assert [when.unsure for when in passage.when[1:]] == [True] * 4  # it may not be every year


def test_a_day_without_its_month_is_in_the_month_that_the_document_names(read):
    page = "# Opening hours\n\nFriday 9th April 10am-4pm\n\nMonday 12th 10am-6pm"
    [when] = read.passages(page)[1].when
    assert (str(when.first_day), str(when.last_day), when.unsure) == ("2027-04-12",) * 2 + (False,)


def test_a_day_whose_month_nothing_shows_is_quoted_and_does_not_come_every_week(read):
    [passage] = read.passages("# Opening hours\n\nMonday 12th 10am-6pm")
    assert passage.text == "We are open from 10 am to 6 pm on Monday 12th."
    assert [(when.weekdays, when.unsure) for when in passage.when] == [((), True)]


def test_an_event_whose_month_nothing_shows_gets_no_date(read):
    page = "# Events\n\nAll are welcome.\n\nSaturday 17th - Quiz, 7pm"
    assert not any(passage.when for passage in read.passages(page))
