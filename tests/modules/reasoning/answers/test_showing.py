"""What goes on the screen with an answer, and the questions that the documents suggest."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from firmware_app.contracts.knowledge import Askables
from firmware_app.contracts.percepts import Percept
from firmware_app.contracts.response import FinalResponse, Showing
from firmware_app.contracts.state import UserState
from firmware_app.language.en import venue as suggested
from firmware_app.modules.reasoning.answers.venue import VenueAnswers
from firmware_app.modules.reasoning.request import Request
from firmware_app.modules.reasoning.written_lines import WrittenLines
from firmware_app.runtime.mcp_link import link
from tests import virtual

CAFE, WIFI = "https://example.org/cafe", "https://example.org/wifi"


def answers(kiosk, *questions):
    async def job(domain):
        async with link("domain", domain.tools) as partner:
            settings = kiosk.rig.settings
            lines = WrittenLines(settings.persona, SimpleNamespace(all_said=""))
            venue = VenueAnswers(partner, None, None, None, lines, settings.answers)
            return [await venue.answer(request(question)) for question in questions]

    def request(words):
        reading = kiosk.rig.text_models.intents.read(words)
        return Request(Percept(words, UserState()), words, reading, None, FinalResponse())

    with kiosk.domain() as domain:
        return virtual.run(kiosk.rig.clock, job(domain))


@pytest.fixture
def signed(mill):
    known = {"directions": {"cafe": -90, "Bakehouse": 170}, "links": {"cafe": CAFE, "Wi-Fi": WIFI}}
    mill.rig.settings = mill.rig.settings.model_copy(update=known)
    return mill


def test_any_answer_about_a_place_shows_it_but_only_the_way_there_is_spoken(signed):
    asked = ("Where is the cafe?", "When does the cafe close?", "What can I do at the cafe?")
    replies = answers(signed, *asked)
    assert {reply.showing for reply in replies} == {Showing("Granary Café", -90, link=CAFE)}
    assert ["From here" in reply.text for reply in replies] == [True, False, False]


def test_an_event_shows_where_it_is_held_and_a_link_needs_no_place(signed):
    event, wifi = answers(signed, "When is the bread workshop?", "What's the Wi-Fi password?")
    assert event.showing == Showing("Bakehouse", 170)
    assert wifi.showing == Showing("Wi-Fi", link=WIFI)


def test_nothing_is_shown_with_a_bare_place_another_fact_or_a_guess(signed):
    asked = ("Where is the shop?", "How much is an adult ticket?", "Who designed the cafe's roof?")
    shop, ticket, roof = answers(signed, *asked)
    assert (shop.move, ticket.move, roof.move) == ("inform", "inform", "decline")
    assert shop.showing == ticket.showing == replace(roof.showing, choices=()) == Showing()


def test_asking_which_shows_the_choices(mill):
    (reply,) = answers(mill, "Where is the gallery?")
    assert set(reply.showing.choices) == {"North Gallery", "South Gallery"}


def test_questions_are_of_each_kind_in_turn_and_follow_the_clock(mill):
    def questions():
        return [each.question for each in mill.call("questions", Askables).best_first]

    assert questions()[:5] == [
        *("Where are the toilets?", "When are you open?", "What's on today?"),
        *("Can I bring my dog?", "How much is it for an adult?"),
    ]
    mill.set_clock("2030-05-14T15:30")
    assert "What's on today?" not in questions()


@pytest.mark.parametrize(
    ("made", "wanted"),
    [
        (suggested.how_much("Child (3-12)"), "How much is it for a child?"),
        (suggested.how_much("Day pass"), "How much is a day pass?"),
        (suggested.how_much("Up to 20 minutes"), ""),
        (suggested.when_open("Quiet"), ""),
        (suggested.tell_me_about("Tickets", "Heading out for a bit?"), ""),
    ],
)
def test_a_question_is_good_english_or_is_not_made(made, wanted):
    assert made == wanted


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Our restaurant is on Level 1.", [("Restaurant", "on Level 1")]),
        (
            "The toilets are located beside the shop, and are free.",
            [("Toilets", "beside the shop")],
        ),
        ("There is a baby changing room upstairs.", [("Baby changing room", "upstairs")]),
        (
            "Welcome. You'll find the Long Gallery in the east wing.",
            [("Long Gallery", "in the east wing")],
        ),
        ("Smoking is on no account allowed.", []),
        ("There is no lift in the tower.", []),
        ("The shop is in demand.", []),
    ],
)
def test_places_are_found_in_prose(text, found):
    assert [(each.name, each.where) for each in suggested.places_in(text)] == found
