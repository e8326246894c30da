"""Questions that the documents look able to answer. Reasoning tries each before it is offered."""

import itertools
from collections import defaultdict
from datetime import datetime

from firmware_app.contracts.documents import Kind, Passage
from firmware_app.contracts.knowledge import Askable, Askables, KnowledgeReader
from firmware_app.language.en.asking import suggested
from firmware_app.language.en.asking.days import Period
from firmware_app.language.en.asking.yes_and_no import gist
from firmware_app.modules.domain import events, likely_openings
from firmware_app.modules.domain.search.catalogue import Catalogue, texts

MAX_QUESTIONS = 24
_IN_TURN = (Kind.PLACE, Kind.HOURS, Kind.EVENT, Kind.FAQ, Kind.PRICE)


def askable(catalogue: Catalogue, reader: KnowledgeReader, now: datetime) -> Askables:
    """One of each kind in turn, in the documents' order. Headings fill whatever room is left."""
    answers: defaultdict[Kind, dict[str, list[str]]] = defaultdict(dict)
    for passage in (*catalogue.venue_hours(), *likely_openings.foremost(catalogue, reader)):
        kind, question = _question(passage)
        if question and not catalogue.event_of(passage):
            answers[kind].setdefault(question, []).append(passage.text)
    today = events.whats_on(catalogue.of_kind(Kind.EVENT), Period((now.date(),)), now)
    for fact in today.best_first:
        answers[Kind.EVENT][suggested.ON_TODAY] = texts(fact.sources)
    rounds = itertools.zip_longest(*(answers[kind].items() for kind in _IN_TURN))
    distinct: dict[object, Askable] = {}
    for question, told in filter(None, itertools.chain(*rounds, answers[Kind.TEXT].items())):
        if len(distinct) < MAX_QUESTIONS and len(question) <= suggested.MAX_CHARACTERS:
            distinct.setdefault(gist(question), Askable(question, tuple(told)))
    return Askables(f"{catalogue.revision} {catalogue.day}", tuple(distinct.values()))


def _question(passage: Passage) -> tuple[Kind, str]:
    if passage.question:
        return Kind.FAQ, passage.question if suggested.stands_alone(passage.question) else ""
    match passage.kind:
        case Kind.PLACE if passage.subject:
            return Kind.PLACE, suggested.where_is(passage.subject)
        case Kind.HOURS:
            return Kind.HOURS, suggested.when_open(passage.subject)
        case Kind.PRICE:
            return Kind.PRICE, suggested.how_much(passage.subject)
    if where := suggested.where_from(passage.text):
        return Kind.PLACE, where
    return Kind.TEXT, suggested.tell_me_about(passage.heading.rpartition(" > ")[2], passage.text)
