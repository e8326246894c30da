"""A notice governs whatever is said about its subject, on its own days."""

from datetime import date

import pytest

from firmware_app.admin import notices
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.knowledge import Askables

TODAY, TOMORROW = date(2030, 5, 14), date(2030, 5, 15)
CLOSED = "The café is closed today."
GUIDE = """# Abbey House

The house is open every day from 9 am to 5 pm.

The Garden Café is open every day from 10 am to 4 pm.

You can buy soup and sandwiches in the café.

The shop is open every day from 11 am to 3 pm.

Wheelchair users can reach the gallery by the lift.

You can park behind the house for £3.

## Workshop

Visitors can throw a pot on a real wheel.

## Tickets

An adult ticket costs £9.

A child ticket costs £4.
"""


@pytest.fixture
def house(kiosk):
    kiosk.add("guide.md", GUIDE)
    kiosk.add("places.csv", "Place,Where\nGarden Café,Ground floor\nShop,First floor\n")
    events = "Event,Date,Time\nOrgan recital,2030-05-14,15:00\nTower tour,2030-05-14,16:00\n"
    kiosk.add("events.csv", events)
    kiosk.set_clock("2030-05-14T11:00")
    return kiosk


def post(kiosk, text, first=None, last=None):
    with kiosk.library() as library:
        return notices.add(library, text, first, last)


@pytest.mark.parametrize(
    ("notice", "ask", "outdated"),
    [
        (CLOSED, "Is the café open?", "4 pm"),
        (CLOSED, "What time does the Garden Cafe shut?", "4 pm"),
        (CLOSED, "Where can I get a sandwich?", None),
        (CLOSED, "Does the café take cards?", None),
        ("Cafe closed", "When is the café open?", "4 pm"),
        ("The shop and the café are shut for stocktaking.", "Is the shop open?", "3 pm"),
        ("The shop opens at 1 pm today.", "When does the shop open?", "11 am"),
        ("We close at 2 pm today.", "What time do you close?", "5 pm"),
        ("We are closed today because of flooding.", "Is the shop open?", "3 pm"),
        ("We are closed today because of flooding.", "What's on today?", "recital"),
        ("The lift is out of order.", "Can I get to the gallery in a wheelchair?", None),
        ("Adult tickets are £5 today.", "How much is an adult ticket?", "£9"),
        ("The café has moved to the courtyard.", "Where is the café?", "round floor"),
        ("The organ recital is cancelled.", "When is the organ recital?", "3 pm"),
        ("The workshop is closed.", "Can I throw a pot?", None),
        ("The cloakroom is being painted today.", "Can I leave a cello in the cloakroom?", None),
        ("No parking today.", "Is there any parking?", "£3"),
    ],
)
def test_a_notice_is_told_and_what_it_outdates_is_not(house, notice, ask, outdated):
    post(house, notice)
    reply = house.ask(ask)
    assert notice in reply.text
    assert not reply.decision.declined
    assert not outdated or outdated not in reply.text


@pytest.mark.parametrize(
    ("notice", "ask", "still"),
    [
        (CLOSED, "When does the shop close?", "3 pm"),
        (CLOSED, "What time do you close?", "5 pm"),
        (CLOSED, "Is the café open tomorrow?", "4 pm"),
        ("Adult tickets are £5 today.", "How much is a child ticket?", "£4"),
    ],
)
def test_other_things_and_other_days_are_answered_as_before(house, notice, ask, still):
    post(house, notice)
    text = house.ask(ask).text
    assert still in text
    assert notice not in text


def test_news_that_contradicts_nothing_comes_before_the_answer(house):
    post(house, "The café has a new menu.")
    assert house.ask("When does the café close?").text.endswith("4 pm.")
    assert "ground floor" in house.ask("Where is the café?").text


def test_it_holds_on_its_own_days_and_ends_by_itself(house):
    post(house, notice := "The café is closed for painting.", TOMORROW, date(2030, 5, 16))
    assert notice not in house.ask("Is the café open?").text
    assert house.ask("Is the café open tomorrow?").text == notice
    house.set_clock("2030-05-16T11:00")
    assert house.ask("Is the café open?").text == notice
    house.set_clock("2030-05-17T11:00")
    assert "4 pm" in house.ask("Is the café open?").text
    with house.library() as library:
        assert notices.listed(library) == []


def test_a_notice_of_today_may_speak_of_tomorrow(house):
    post(house, notice := "The café is closed tomorrow.")
    assert house.ask("Is the café open tomorrow?").text == notice


def test_its_subject_is_not_suggested(house):
    def suggested():
        return " ".join(each.question for each in house.call("questions", Askables).best_first)

    assert "Café" in suggested()
    post(house, CLOSED)
    assert "Café" not in suggested()
    assert "shop" in suggested().lower()


def test_each_is_removed_by_itself_and_none_is_among_the_documents(house):
    first, second = post(house, CLOSED), post(house, "The lift is out of order.")
    with house.library() as library:
        assert len(library.documents()) == 3
        notices.remove(library, first.number)
        assert notices.listed(library) == [second]
        with pytest.raises(UsherError, match="no notice 1"):
            notices.remove(library, first.number)
    assert "4 pm" in house.ask("Is the café open?").text


@pytest.mark.parametrize(
    ("text", "first", "last", "words"),
    [
        (" ?", None, None, "1 to 40 words"),
        ("very " * 41, None, None, "1 to 40 words"),
        (CLOSED, None, date(2030, 5, 13), "would have ended"),
        (CLOSED, TOMORROW, TODAY, "end before it begins"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(kiosk, text, first, last, words):
    with pytest.raises(UsherError, match=words):
        post(kiosk, text, first, last)
