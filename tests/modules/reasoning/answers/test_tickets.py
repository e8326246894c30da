"""What a party pays is worked out exactly, or not at all."""

import random
import re
from decimal import Decimal

import pytest

from firmware_app.contracts.language.questions import Group, Person
from firmware_app.language.en.asking.parties import party_in
from firmware_app.language.en.fixed import in_words
from firmware_app.modules.domain import tickets
from firmware_app.modules.domain.ingest.read import read_document
from tests import virtual

PRICES = "Ticket,Price\nAdult,£12.50\nChild (5 to 15),£6\nUnder 5s,Free\nSenior (65+),£9\n"


@pytest.mark.parametrize(
    ("words", "reply"),
    [
        (
            "How much for two adults and a 7 year old?",
            "That comes to £31: two adults at £12.50 each and one 7-year-old at £6.",
        ),
        (
            "What's the total for one adult and two children?",
            "That comes to £24.50, if the children are aged 5 to 15: "
            "one adult at £12.50 and two children at £6 each.",
        ),
    ],
)
def test_a_total_is_said_with_its_parts_and_what_it_assumes(kiosk, words, reply):
    kiosk.add("prices.csv", PRICES)
    assert kiosk.ask(words).text == reply


@pytest.mark.parametrize(("age", "price"), [(3, "free"), (9, "£6"), (16, "£12.50"), (70, "£9")])
def test_an_age_is_given_or_offered_its_own_ticket(kiosk, age, price):
    kiosk.add("prices.csv", PRICES)
    reply = kiosk.ask(f"How much is a ticket for a {age} year old?")
    (text,) = [offer.answer.text for offer in reply.decision.offers] or [reply.text]
    assert re.findall(r"£[\d.]*\d|free", text) == [price]


@pytest.mark.parametrize(
    "words",
    [
        "How much for me and the kids?",
        "There are five of us, two adults.",
        "Two adults for 3 days",
        "501 adults",
        "99999999999 5 year olds",
    ],
)
def test_a_party_that_is_not_fully_counted_is_nobody(words):
    assert party_in(words) == []


def test_any_party_pays_the_sum_of_its_tickets_or_gets_no_total(tmp_path):
    (path := tmp_path / "prices.csv").write_text(PRICES, "utf-8")
    passages = read_document(path, virtual.EPOCH.date()).passages
    table, rng = tickets.table_of(passages[0], passages), random.Random(1)
    for _ in range(200):
        adults, seniors, age = rng.randint(2, 9), rng.randint(2, 4), rng.randint(1, 17)
        party = party_in(f"{in_words(adults)} adults, {seniors} seniors and a {age} year old")
        young = 0 if age < 5 else 6 if age < 16 else Decimal("12.5")
        said = re.match(r"That comes to £([\d.]*\d)", tickets.price_for(party, table, 1.0).text)
        assert Decimal(said[1]) == adults * Decimal("12.5") + 9 * seniors + young
        assert tickets.price_for([*party, Person(Group.STUDENT)], table, 1.0) is None
