"""Questions that the documents look able to answer. Reasoning tries each before it is offered."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from firmware_app.contracts.documents import Kind
from firmware_app.contracts.knowledge import Askable, Askables, KnowledgeReader
from firmware_app.contracts.language.questions import Period
from firmware_app.contracts.language.venue import BUTTON_CHARACTERS
from firmware_app.language import language
from firmware_app.modules.domain import events, likely_openings, notices
from firmware_app.modules.domain.search.catalogue import Catalogue, texts

MAX_QUESTIONS = 24
_IN_TURN = (Kind.PLACE, Kind.HOURS, Kind.EVENT, Kind.FAQ, Kind.PRICE)


def askable(
    catalogue: Catalogue, reader: KnowledgeReader, now: datetime, posted: Sequence[notices.Notice]
) -> Askables:
    """One of each kind in turn, in the documents' order. Headings fill whatever room is left."""
    answers: defaultdict[Kind, dict[str, list[str]]] = defaultdict(dict)
    for passage in (*catalogue.venue_hours(), *likely_openings.foremost(catalogue, reader)):
        kind, question = language.venue.question_for(passage)
        if question and not (
            catalogue.event_of(passage) or notices.touches(posted, passage, now.date())
        ):
            answers[kind].setdefault(question, []).append(passage.text)
    today = events.whats_on(catalogue.of_kind(Kind.EVENT), Period((now.date(),)), now)
    for fact in today.best_first:
        answers[Kind.EVENT][language.line("answers.on_today")] = texts(fact.sources)
    rounds = itertools.zip_longest(*(answers[kind].items() for kind in _IN_TURN))
    distinct: dict[object, Askable] = {}
    for question, told in filter(None, itertools.chain(*rounds, answers[Kind.TEXT].items())):
        if len(distinct) < MAX_QUESTIONS and len(question) <= BUTTON_CHARACTERS:
            distinct.setdefault(language.questions.gist(question), Askable(question, tuple(told)))
    return Askables(f"{catalogue.revision} {catalogue.day}", tuple(distinct.values()))
