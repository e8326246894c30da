"""Works out what a party pays from a table of prices, exactly or not at all."""

import re
from collections import Counter
from collections.abc import Sequence
from decimal import Decimal

from firmware_app.contracts.documents import Kind, Passage
from firmware_app.contracts.intents import Intent
from firmware_app.contracts.knowledge import Fact
from firmware_app.contracts.language.answers import Share
from firmware_app.contracts.language.questions import Form, Group, Person
from firmware_app.contracts.language.stated import Saying, Stated
from firmware_app.contracts.language.venue import Ticket
from firmware_app.language import language
from firmware_app.modules.domain.search.catalogue import Catalogue
from firmware_app.modules.domain.search.query import Query
from firmware_app.modules.domain.search.ranking import Candidate

LOOKED_AT = 2  # of the best passages, for a ticket
ADULT_FROM = 18
SENIOR_FROM = 55  # the least that a venue may mean by the word


def worked_out(query: Query, ranked: Sequence[Candidate], catalogue: Catalogue) -> Fact | None:
    """From the table that the search has found, for a party or for one person of a given age."""
    party, is_total = language.questions.party_in(query.words), query.intent is Intent.PARTY_PRICE
    if not (is_total or (query.sought.form is Form.PRICE and any(person.age for person in party))):
        return None
    for candidate in ranked[: LOOKED_AT if is_total else 1]:
        if table := table_of(candidate.passage, catalogue.prices_beside(candidate.passage)):
            return price_for(party, table, 1.0 if is_total else candidate.chance)
    return None


def table_of(passage: Passage, listed: Sequence[Passage]) -> list[Ticket]:
    """The tickets listed with this one."""
    tickets = language.venue.tickets_in(listed)
    return tickets if any(each.passage == passage for each in tickets) else []


def price_for(party: Sequence[Person], tickets: Sequence[Ticket], confidence: float) -> Fact | None:
    chosen = {person: ticket for person in party if (ticket := _ticket(person, tickets))}
    signs = {re.sub(r"[\d.,]", "", each.written) for each in chosen.values() if each.written}
    if not party or chosen.keys() != set(party) or len(signs) > 1:
        return None
    sources = tuple(dict.fromkeys(each.passage for each in chosen.values()))
    if len(party) == 1:
        return Fact(sources[0].text, sources, confidence, Kind.PRICE, sources[0].subject)
    amount = sum((chosen[person].amount for person in party), Decimal())
    shares = []
    for person, count in Counter(party).items():
        is_assumed = person.age is None and person.group is not Group.ADULT
        ticket = chosen[person]
        shares.append(Share(person, count, ticket.written, ticket.ages if is_assumed else None))
    written = next((each.written for each in chosen.values() if each.written), "")
    figure = f"{amount:,.2f}".removesuffix(".00")
    in_all = re.sub(r"\d[\d.,]*", figure, written)
    said, saying = [language.answers.total(in_all, shares)], Saying.TOTAL if in_all else Saying.FREE
    total = Stated(said[0], saying, amount=in_all, then=tuple(each.text for each in sources))
    if any(_is_young(person) for person in party):
        cheaper = [t.passage for t in tickets if t.group is Group.FAMILY and t.amount < amount][:1]
        said, sources = said + [each.text for each in cheaper], (*sources, *cheaper)
    return Fact(" ".join(said), sources, confidence, Kind.PRICE, stated=(total,))


def _ticket(person: Person, tickets: Sequence[Ticket]) -> Ticket | None:
    singles = [each for each in tickets if each.group is not Group.FAMILY]
    fitting = [each for each in singles if each.group is person.group and person.group]
    if person.age is not None and person.group is not Group.STUDENT:
        by_age = [each for each in singles if each.ages and each.group is not Group.STUDENT]
        fitting = [each for each in by_age if person.age in (each.ages or ())]
        fitting = sorted(fitting, key=lambda each: len(each.ages or ()))[:1]
        young = [each for each in singles if each.group in (Group.CHILD, Group.BABY)]
        is_too_old = young and all(each.ages and person.age >= each.ages.stop for each in young)
        may_be_senior = any(each.group is Group.SENIOR and not each.ages for each in singles)
        if not fitting and (is_too_old or person.age >= ADULT_FROM):
            fitting = [each for each in singles if each.group is Group.ADULT and not each.ages]
            fitting *= not (may_be_senior and person.age >= SENIOR_FROM)
    return fitting[0] if len(fitting) == 1 else None


def _is_young(person: Person) -> bool:
    return person.group in (Group.CHILD, Group.BABY) or (person.age or ADULT_FROM) < ADULT_FROM
