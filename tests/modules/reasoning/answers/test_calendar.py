"""Closures, holidays and cancellations. The clock starts at 10:00 on Tuesday 14 May 2030."""

import pytest

from firmware_app.contracts.knowledge import Possibilities, Validity
from firmware_app.contracts.settings import Answers
from firmware_app.runtime.region import local_country
from tests import virtual

HOURS = """# Ashby Baths
## Opening hours
We are open daily from 8am to 6pm.
We are closed from 23 December to 3 January.
We are closed on 16 May 2030.
On 21 May 2030 we are open from 8am to noon.
We are closed on Good Friday.

## Sauna
The sauna is open from 9am to 5pm, Monday to Friday.
The sauna is closed for cleaning from 1pm to 2pm.

## Loft Bar
The Loft Bar is open from 7pm to 1am on Saturdays.
"""
DAILY = "# Ashby Baths\n\nWe are open daily from 8am to 6pm.\n\n"
CLASSES = "Event,Day,Time\nAqua fit,Thursdays,11:00\nQuiz night,24 May 2030,19:00\n"


def test_the_venue_a_date_and_a_spell_each_close_a_place(kiosk):
    kiosk.add("hours.md", HOURS)
    for moment, opening in [
        ("2030-05-14T10:00", "The sauna is open now."),
        ("2030-05-14T13:30", "The sauna is closed at the moment. The sauna is closed for cleaning"),
        ("2030-05-16T10:00", "The sauna is closed at the moment. We are closed on 16 May"),
        ("2030-05-21T15:00", "The sauna is closed at the moment. On 21 May"),
        ("2030-12-27T10:00", "The sauna is closed at the moment. We are closed from 23 December"),
        ("2031-04-11T10:00", "The sauna is closed at the moment. We are closed on Good Friday."),
        ("2032-03-26T10:00", "The sauna is closed at the moment. We are closed on Good Friday."),
    ]:
        kiosk.set_clock(moment)
        assert kiosk.ask("Is the sauna open now?").text.startswith(opening)


def test_a_place_with_hours_of_its_own_is_open_past_midnight(kiosk):
    kiosk.add("hours.md", HOURS)
    kiosk.set_clock("2030-05-19T00:30")
    assert kiosk.ask("Is the Loft Bar open now?").text.startswith("The Loft Bar is open now.")


def test_a_day_may_be_asked_for_in_many_ways(kiosk):
    kiosk.add("hours.md", HOURS)
    for day, answer in [
        ("on Christmas Day", "We are closed from 23 December to 3 January."),
        ("on New Year's Eve", "We are closed from 23 December to 3 January."),
        ("on Good Friday", "We are closed on Good Friday."),
        ("on bank holidays", "We are closed on Good Friday."),
        ("at Easter", "We are closed on Good Friday. We are open daily from 8am to 6pm."),
        ("on the sixteenth of May", "We are closed on 16 May 2030."),
        ("on the 16th", "We are closed on 16 May 2030."),
        ("in two days", "We are closed on 16 May 2030."),
        ("on Tuesday next week", "On 21 May 2030 we are open from 8am to noon."),
        ("a week today", "On 21 May 2030 we are open from 8am to noon."),
        ("on May twenty first", "On 21 May 2030 we are open from 8am to noon."),
    ]:
        assert kiosk.ask(f"Are you open {day}?").text.endswith(answer), day


@pytest.mark.parametrize(
    ("country", "day", "opening"),
    [
        ("GB-ENG", "08-26", "We are closed at the moment. We are closed on bank holidays."),
        ("GB-SCT", "08-26", "We are open now."),
        ("GB", "08-26", "Today is Monday. We are closed on bank holidays. We are open daily"),
        ("GB", "08-27", "We are open now."),
        ("", "08-27", "Today is Tuesday. We are closed on bank holidays. We are open daily"),
    ],
)
def test_public_holidays_are_those_of_the_country(kiosk, monkeypatch, country, day, opening):
    monkeypatch.setenv("TZ", "UTC")
    kiosk.rig.change("answers", country=country)
    kiosk.add("hours.md", f"{DAILY}We are closed on bank holidays.")
    kiosk.set_clock(f"2030-{day}T10:00")
    assert kiosk.ask("Are you open now?").text.startswith(opening)


@pytest.mark.parametrize(("zone", "country"), [("Europe/Dublin", "IE"), ("UTC", "")])
def test_the_time_zone_tells_the_country(monkeypatch, zone, country):
    monkeypatch.setenv("TZ", zone)
    assert local_country() == country


@pytest.mark.parametrize("code", ["XX", "GB-XYZ", "Britain"])
def test_an_unknown_country_is_refused(code):
    with pytest.raises(ValueError, match="country"):
        Answers(caution=0.5, country=code)


@pytest.mark.parametrize(
    ("sentence", "clear_day"),
    [
        ("We are closed on the second Tuesday of each month.", "2030-05-15"),
        ("Because of a leak the baths are closed until 20 May.", "2030-05-21"),
        ("We close early on Tuesdays in term time.", "2030-05-15"),
        ("We are open from June to September.", "2030-06-04"),
    ],
)
def test_what_is_not_understood_is_quoted_on_the_days_it_may_cover(kiosk, sentence, clear_day):
    kiosk.add("hours.md", DAILY + sentence)
    for reply in kiosk.rig.replies("Are you open now?", "Are you open at four?"):
        assert reply.text.removeprefix("Today is Tuesday. ").startswith(sentence)
    kiosk.set_clock(f"{clear_day}T10:00")
    assert kiosk.ask("Are you open now?").text.startswith("We are open now.")


def test_other_talk_of_closing_leaves_no_doubt(kiosk):
    others = "We are close to the park. Keep the gate closed. The slide is closed. When we are "
    others = f"The shop is by the door and closes early. It never closes. {others}"
    kiosk.add("hours.md", f"{DAILY}{others}closed, use the letter box. The well closed in 1962.")
    assert kiosk.ask("Are you open now?").text == (
        "We are open now. We are open daily from 8am to 6pm."
    )


def test_a_notice_for_today_beats_the_usual_hours(kiosk):
    kiosk.add("hours.md", DAILY)
    today = virtual.EPOCH.date()
    kiosk.add("notice.md", "We are open from 1pm to 4pm.", Validity(today, today))
    assert kiosk.ask("Are you open now?").text.startswith("We are closed at the moment.")


def test_nothing_can_be_done_at_a_place_while_the_venue_is_closed(kiosk):
    kiosk.add("hours.md", HOURS)
    kiosk.add("places.csv", "Place,Where,You can\nSauna,Level 1,borrow a towel\n")
    for moment, is_possible in [("14T10:00", True), ("14T13:30", False), ("16T10:00", False)]:
        kiosk.set_clock(f"2030-05-{moment}")
        (found,) = kiosk.call("affordances", Possibilities, place="Sauna").each
        assert found.possible_now is is_possible


@pytest.mark.parametrize(
    "notice", ["Sorry, the quiz on 24 May has been cancelled.", "There is no quiz on 24 May."]
)
def test_an_event_that_another_file_cancels_is_not_on(kiosk, notice):
    kiosk.add("classes.csv", CLASSES)
    kiosk.add("news.md", notice)
    assert kiosk.ask("When is the quiz night?").text == notice
    assert "quiz" not in kiosk.ask("What's on on Friday next week?").text.lower()


def test_a_weekly_event_is_not_on_while_the_venue_is_closed(kiosk):
    kiosk.add("classes.csv", CLASSES)
    kiosk.add("hours.md", HOURS)
    assert kiosk.ask("When is aqua fit?").text.endswith("The next one is on Thursday 23 May.")
