from datetime import date, time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from firmware_app.contracts.documents import Kind, When
from firmware_app.modules.domain.ingest.read import read_document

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
        ("Yoga,4 May,cancelled", "Yoga on Tuesday 4 May is cancelled."),
        ("CANCELLED: Yoga,4 May,", "Yoga on Tuesday 4 May is cancelled."),
        ("Yoga,4 May,Postponed to June", "Yoga on Tuesday 4 May is postponed to June."),
        ("No yoga,4 May,", "No yoga on Tuesday 4 May."),
        ("Pool closed,4 May,", "Pool closed on Tuesday 4 May."),
        ("Yoga,Good Friday,", "Yoga is on Good Friday."),
    ],
)
def test_what_a_calendar_cannot_follow_is_only_spoken(read, row, text):
    found = read.passages(f"Event,Day,Notes\n{row}", "a.csv")
    assert [(p.text, p.kind, p.when) for p in found] == [(text, Kind.TEXT, ())]


@pytest.mark.parametrize(
    ("today", "day", "meant"),
    [
        (date(2027, 3, 1), "5 December", date(2027, 12, 5)),
        (date(2027, 3, 1), "Friday 4 December", date(2026, 12, 4)),
        (date(2027, 11, 20), "3 February", date(2028, 2, 3)),
        (date(2027, 3, 1), "20 February", None),
        (date(2027, 6, 1), "3 February", None),
        (date(2028, 1, 5), "20 December", None),
    ],
)
def test_a_date_without_a_year_is_left_out_once_it_has_gone_by(tmp_path, today, day, meant):
    (path := tmp_path / "a.csv").write_text(events("2029-01-01", day))
    passages, left_out = read_document(path, today)
    assert first_days(passages)[1:] == [meant] * bool(meant)
    assert ["has no year" in each.why for each in left_out] == [True] * (not meant)


def test_a_programme_for_another_year_is_not_this_years(read):
    found = read.texts("# Programme 2026\n- 5 June, 7pm: Quiz\n- 6 June 2026, 7pm: Bingo")
    assert found == ["Bingo is on Saturday 6 June 2026 at 7 pm."]


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Tai chi with Mo 07700 900123", "Tai chi with Mo"),
        ("Tai chi (Mo, +44 7700 900123)", "Tai chi (Mo)"),
        ("Tai chi - tel. (555) 010-0199", "Tai chi"),
        ("Tai chi: mo@example.org", "Tai chi"),
        ("Letters 1914-1918", "Letters 1914-1918"),
    ],
)
def test_a_leaders_number_is_no_part_of_an_events_name(read, title, name):
    (passage,) = read.passages(f'Event,Day\n"{title}",Mondays', "a.csv")
    assert passage.subject == name
    assert passage.text.endswith(f"{name} is every Monday.")


def test_years_in_a_name_are_not_times(read):
    (passage,) = read.passages("## Talks\n- 4 May, 2pm: Paris 1900-1930")
    assert (passage.subject, passage.when[0].start, passage.when[1:]) == (
        "Paris 1900-1930",
        time(14),
        (),
    )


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
