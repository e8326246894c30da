from datetime import date, time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firmware_app.contracts.documents import Kind, When

DAY_SPELLINGS = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%d %B %Y",
    "%B %d, %Y",
    "%d-%b-%y",
    "%a %d %b %Y",
    "%A, %B %d, %Y",
]
TIME_SPELLINGS = ["%H:%M", "%H:%M:%S", "%H.%M", "%Hh%M", "%I:%M %p", "%I.%M%p"]


def events(*days):
    return "Event,Date\n" + "".join(f'Quiz,"{day}"\n' for day in days)


def first_days(passages):
    return [passage.when[0].first_day for passage in passages]


@settings(derandomize=True, deadline=None, max_examples=120)
@given(
    st.dates(date(2026, 1, 1), date(2035, 1, 1)),
    st.builds(time, st.integers(0, 23), st.integers(0, 59)),
    st.sampled_from(DAY_SPELLINGS),
    st.sampled_from(TIME_SPELLINGS),
    st.sampled_from([str, str.upper, str.lower]),
)
def test_every_spelling_gives_the_same_moment(read, day, start, day_form, time_form, case):
    row = case(f"Quiz;{day.strftime(day_form)};{start.strftime(time_form)}")
    (passage,) = read.passages(f"Event;Date;Time\n{row}", "a.csv")
    assert passage.when == (When((), day, day, start),)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Room,Start,End,Date,Title\nStudio 2,2pm,4pm,4th May,Clay modelling"),
        ("a.md", "## What's on\n- Tue 4 May, 2pm-4pm: Clay modelling (Studio 2)"),
        (
            "a.md",
            "## Day 1 – 4 May\n|Time|Session|Room|\n|-|-|-|\n|2pm–4pm|Clay modelling|Studio 2|",
        ),
        (
            "a.md",
            "## Tuesday 4 May\n|Time|Studio 1|Studio 2|\n|-|-|-|\n"
            "|2pm–4pm||Clay modelling|\n|5pm|-|-|",
        ),
        ("a.md", "## Clay modelling\nDate: May 4, 2027\nTime: 2pm to 4pm\nVenue: Studio 2"),
    ],
)
def test_one_event_in_every_layout(read, name, content):
    (passage,) = read.passages(content, name)
    assert passage.text == "Clay modelling is on Tuesday 4 May from 2 pm to 4 pm, in Studio 2."
    assert (passage.kind, passage.subject, passage.where) == (
        Kind.EVENT,
        "Clay modelling",
        "Studio 2",
    )
    assert passage.when == (When((), date(2027, 5, 4), date(2027, 5, 4), time(14), time(16)),)


def test_a_weekly_grid(read):
    found = read.passages("Time,Mon,Tue\n07:00,Spin,\n18:00,,Yoga (Studio 2)", "a.csv")
    assert [(p.text, p.when) for p in found] == [
        ("Spin is every Monday at 07:00.", (When((0,), start=time(7)),)),
        ("Yoga is every Tuesday at 18:00, in Studio 2.", (When((1,), start=time(18)),)),
    ]


def test_an_event_in_prose_keeps_its_words(read):
    (passage,) = read.passages("The quiz night is every Friday at 8pm in the lounge.")
    assert passage.text == "The quiz night is every Friday at 8pm in the lounge."
    assert (passage.when, passage.where) == ((When((4,), start=time(20)),), "lounge")


@pytest.mark.parametrize(
    ("row", "text"),
    [
        ("Yoga,First Monday of the month,", "Yoga is on the first Monday of the month."),
        ("Yoga,Mondays,term time only", "Yoga is every Monday (term time only)."),
        ("Yoga,4 May,cancelled", "Yoga is on Tuesday 4 May (cancelled)."),
    ],
)
def test_what_a_calendar_cannot_follow_is_only_spoken(read, row, text):
    found = read.passages(f"Event,Day,Notes\n{row}", "a.csv")
    assert [(p.text, p.kind, p.when) for p in found] == [(text, Kind.TEXT, ())]


def test_a_date_without_a_year_is_the_next_one_unless_just_past(read):
    found = read.passages(events("20 February", "5 December", "Friday 4 December"), "a.csv")
    assert first_days(found) == [date(2027, 2, 20), date(2027, 12, 5), date(2026, 12, 4)]


def test_an_ambiguous_date_is_refused_until_the_order_is_given(read):
    assert read.refusal(events("04/05/2027"), "a.csv") == (
        'a.csv: in line 2, "04/05/2027" could be 4 May or 5 April. '
        "Add --dates dmy (day first) or --dates mdy (month first)."
    )
    assert first_days(read.passages(events("04/05/2027"), "a.csv", "dmy")) == [date(2027, 5, 4)]
    assert first_days(read.passages(events("04/05/2027"), "a.csv", "mdy")) == [date(2027, 4, 5)]


@pytest.mark.parametrize(
    ("days", "first"),
    [
        (("04/05/2027", "13/05/2027"), date(2027, 5, 4)),
        (("04/05/2027", "04/13/2027"), date(2027, 4, 5)),
        (("Mon 04/05/2027",), date(2027, 4, 5)),
        (("05.05.27",), date(2027, 5, 5)),
    ],
)
def test_other_dates_or_a_weekday_settle_the_order(read, days, first):
    assert first_days(read.passages(events(*days), "a.csv"))[0] == first


@pytest.mark.parametrize(
    ("day", "cause"),
    [
        ("31 April 2027", '"31 April 2027" is not a real date; correct it'),
        ("Monday 4 May 2027", "or not on that weekday"),
        ("46511", '"46511" is a spreadsheet\'s own number'),
    ],
)
def test_a_faulty_date_leaves_out_its_own_row(read, day, cause):
    passages, (left_out,) = read.reading(events("2027-05-04", day), "a.csv")
    assert first_days(passages) == [date(2027, 5, 4)]
    assert (left_out.at, left_out.what) == ("line 3", f"Quiz, {day}")
    assert cause in left_out.why


def test_a_timeline_is_not_a_programme(read):
    (passage,) = read.passages("Date,Event\n4 May 1904,The roof was raised", "a.csv")
    assert (passage.text, passage.when) == ("On 4 May 1904, the roof was raised.", ())
