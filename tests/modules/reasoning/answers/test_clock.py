"""Hours and events. The clock starts at 10:00 on Tuesday 14 May 2030."""

import pytest

LATE = "Event,When,Start,End\nQuiz,2030-05-20,22:00,01:00\n"
TWICE = "Event,When,Start,End\nFair,2030-05-01,10:00,12:00\nFair,2030-05-25,10:00,12:00\n"


@pytest.mark.parametrize(
    ("moment", "venue", "cafe"),
    [
        ("2030-05-14T10:00", "We are open now.", "closed at the moment"),
        ("2030-05-14T14:58", "We are open now.", "open now"),
        ("2030-05-14T17:00", "We are closed at the moment.", "closed at the moment"),
        ("2030-05-17T12:00", "We are closed at the moment.", "closed at the moment"),
        ("2030-05-20T12:00", "We are closed at the moment.", "closed at the moment"),
    ],
)
def test_open_now(mill, moment, venue, cafe):
    mill.set_clock(moment)
    whole, part = mill.rig.replies("Are you open now?", "Is the cafe open now?")
    assert whole.text.startswith(venue)
    assert part.text.startswith(f"The Granary Café is {cafe}.")


def test_tomorrow_is_the_day_after_the_clocks(mill):
    mill.set_clock("2030-05-16T12:00")
    tomorrow, saturday, at_six = mill.rig.replies(
        "Are you open tomorrow?", "What about Saturday?", "Are you open at 6 pm?"
    )
    assert tomorrow.text == "Tomorrow is Friday. We are closed on 17 May 2030."
    assert "open from 10 am to 5 pm" in saturday.text
    assert at_six.text.startswith("No, we are not open at 6 pm.")


@pytest.mark.parametrize(
    ("words", "opening"),
    [
        ("Will you still be open at four?", "Yes, we are open at 4 pm."),
        ("Are you open at half past five?", "No, we are not open at 5:30 pm."),
        ("Is the cafe open at 4 pm?", "No, the Granary Café is not open at 4 pm."),
        ("How long until you close?", "We close in 7 hours."),
    ],
)
def test_a_time_is_set_against_the_hours(mill, words, opening):
    assert mill.ask(words).text.startswith(opening)


def test_a_part_whose_hours_are_unknown_is_not_given_the_venues(mill):
    assert mill.ask("What time does the box office open?").decision.declined


def test_the_wait_for_the_next_event_is_worked_out(mill):
    mill.set_clock("2030-05-14T12:30")
    reply = mill.ask("How long until the next event?")
    assert "Milling demonstration".lower() in reply.text.lower()
    assert reply.text.endswith("That is in 1 hour and 30 minutes.")


def test_the_time_and_date_are_told_in_the_middle_of_a_visit(mill):
    _, time, date = mill.rig.replies("Where is the shop?", "What's the time?", "What day is it?")
    assert (time.text, date.text) == ("It's 10 am.", "It's Tuesday, 14 May 2030.")


def test_whats_on_lists_the_day_that_is_asked_for(mill):
    def events(reply):
        return [source.subject for source in reply.decision.sources]

    _, bare, today, tomorrow = mill.rig.replies(
        "Where is the shop?", "What's on?", "What's on today?", "And tomorrow?"
    )
    assert events(bare) == events(today) == ["Milling demonstration"]
    assert events(tomorrow) == ["Bread workshop"]


def test_when_the_days_events_have_ended_the_next_is_offered(mill):
    mill.set_clock("2030-05-14T15:01")
    today, weekly = mill.rig.replies("What's on today?", "When is the milling demonstration?")
    assert "Bread workshop" in today.text
    assert "demonstration" not in today.text
    assert weekly.text.endswith("The next one is on Tuesday 21 May.")


def test_an_event_that_is_over_is_said_to_be(mill):
    for reply in mill.rig.replies("When is the Easter egg hunt?", "How much is it?"):
        assert reply.text.startswith("That is over now. The Easter egg hunt was on")


def test_of_an_events_dates_the_next_is_given_or_else_the_last(kiosk):
    kiosk.add("events.csv", TWICE)
    assert kiosk.ask("When is the fair?").text.startswith("The fair is on Saturday 25 May")
    kiosk.set_clock("2030-06-01T12:00")
    assert kiosk.ask("When is the fair?").text == (
        "That is over now. The fair was on Saturday 25 May from 10:00 to 12:00."
    )


def test_an_event_is_still_on_after_midnight(kiosk):
    kiosk.add("events.csv", LATE)
    kiosk.set_clock("2030-05-21T00:30")
    now, when, later = kiosk.rig.replies(
        "What's on now?", "When is the quiz?", "What's on this afternoon?"
    )
    assert now.text.startswith("The quiz is on")
    assert when.text.endswith("That is on now.")
    assert later.decision.declined


def test_hours_beside_the_days_that_we_are_closed_are_the_venues(kiosk):
    hours = "The boathouse is open Tuesday to Sunday, 9 am to 5 pm. We are closed on Mondays."
    kiosk.add("guide.md", f"# Visiting\n\n{hours}\n\nThe kiosk is open daily from 1 pm to 2 pm.\n")
    now, closing = kiosk.rig.replies("Are you open right now?", "What time do you close today?")
    assert "boathouse is open now" in now.text.lower()
    assert "5 pm" in closing.text
