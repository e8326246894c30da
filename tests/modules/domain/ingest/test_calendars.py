import time
from datetime import date

import pytest

from firmware_app.modules.domain.ingest import limits

JUDO = "UID:j SUMMARY:Judo DTSTART:20270504T190000"


@pytest.fixture(autouse=True)
def in_london():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "Europe/London")
        time.tzset()
        yield
    time.tzset()


def calendar(*events):
    """Each event is its lines, parted by spaces."""
    lines = " ".join(f"BEGIN:VEVENT {event} END:VEVENT" for event in events)
    return f"BEGIN:VCALENDAR VERSION:2.0 {lines} END:VCALENDAR ".replace(" ", "\r\n"), "a.ics"


def test_a_series_with_a_gap_a_move_and_a_cancellation(read):
    file = calendar(
        f"{JUDO} RRULE:FREQ=WEEKLY;COUNT=4 EXDATE:20270511T190000",
        "UID:j SUMMARY:Judo RECURRENCE-ID:20270518T190000 DTSTART:20270519T180000",
        "UID:j SUMMARY:Judo RECURRENCE-ID:20270525T190000 DTSTART:20270525T190000 STATUS:CANCELLED",
    )
    assert read.texts(*file) == [
        "Judo is on Tuesday 4 May at 19:00.",
        "Judo is on Wednesday 19 May at 18:00.",
    ]
    assert all(passage.when for passage in read.passages(*file))
    assert read.left_out(*file) == [("2027-05-25", "Judo", "it is cancelled")]


@pytest.mark.parametrize(
    ("when", "said"),
    [
        ("DTSTART:20270504T180000Z DURATION:PT1H", "on Tuesday 4 May from 19:00 to 20:00"),
        ("DTSTART;TZID=America/New_York:20270504T140000", "on Tuesday 4 May at 19:00"),
        ("DTSTART;VALUE=DATE:20270504 DTEND;VALUE=DATE:20270505", "on Tuesday 4 May"),
        ("DTSTART;VALUE=DATE:20270504 DURATION:P3D", "from Tuesday 4 May to Thursday 6 May"),
    ],
)
def test_times_are_the_venues_and_the_last_day_is_the_one_before_the_end(read, when, said):
    assert read.texts(*calendar(f"SUMMARY:Judo {when}")) == [f"Judo is {said}."]


def test_an_endless_series_is_read_from_today_for_a_year(read):
    passages = read.passages(*calendar("SUMMARY:Judo DTSTART:20190102T190000 RRULE:FREQ=MONTHLY"))
    assert len(passages) == 12
    assert passages[0].text == f"Judo is on {date(2027, 3, 2):%A} 2 March at 19:00."


@pytest.mark.parametrize(
    ("event", "why"),
    [
        ("DTSTART:soon", "its dates or its rule for repeating are faulty"),
        ("DTSTART:20270504T100000 RRULE:FREQ=SECONDLY", "it repeats in a way"),
        ("DTSTART:20270504T100000 RRULE:FREQ=DAILY;INTERVAL=0", "repeat"),
        ("DTSTART;TZID=Elm/Town:20270504T100000", "its time zone is unknown"),
        ("DTSTART:20270504T100000 CLASS:PRIVATE", "it is marked private"),
        ("DTSTART:20290504T100000", "it is more than a year away"),
    ],
)
def test_an_event_that_cannot_be_told_is_named_and_the_rest_are_read(read, event, why):
    file = calendar(JUDO, f"SUMMARY:Spin {event}")
    assert read.texts(*file) == ["Judo is on Tuesday 4 May at 19:00."]
    ((_, _, given),) = read.left_out(*file)
    assert why in given


def test_spaces_at_the_ends_of_lines_change_nothing(read):
    text, name = calendar(JUDO)
    assert read.texts(text.replace("\r\n", "  \n"), name) == read.texts(text, name)


def test_refusals(read, monkeypatch):
    assert "is not a calendar" in read.refusal("Judo is on Tuesday.", "a.ics")
    assert "no events in the coming year" in read.refusal(*calendar(JUDO.replace("2027", "2020")))
    ancient = calendar("SUMMARY:Judo DTSTART:19000101T100000 RRULE:FREQ=HOURLY")
    assert "limit of 500,000 repeats" in read.refusal(*ancient)
    monkeypatch.setattr(limits, "CALENDAR_EVENTS", 5)
    assert "limit of 5 events" in read.refusal(*calendar(f"{JUDO} RRULE:FREQ=DAILY"))
