"""The answers that need no model: the operator's own, and those that the clock decides."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from firmware_app.contracts.documents import Kind, Passage
from firmware_app.contracts.intents import Intent
from firmware_app.contracts.knowledge import Fact, Facts, KnowledgeReader
from firmware_app.language.en import answer_text
from firmware_app.language.en.asking import days, yes_and_no
from firmware_app.language.en.asking.forms import Form
from firmware_app.language.en.asking.proper_names import name_key
from firmware_app.modules.domain import events, hours, places
from firmware_app.modules.domain.search import choosing
from firmware_app.modules.domain.search.catalogue import Catalogue
from firmware_app.modules.domain.search.query import Query

MAX_REMARKS = 50


def facts(
    query: Query, catalogue: Catalogue, reader: KnowledgeReader, now: datetime
) -> Facts | None:
    typed = catalogue.typed_by_gist.get(yes_and_no.gist(query.whole))
    if typed and typed.text not in query.told:
        return Facts((choosing.fact_of(typed, query, 1.0, catalogue, now),))
    listed = catalogue.of_kind(Kind.EVENT)
    match query.intent:
        case _ if query.told:
            return None
        case Intent.TIME:
            return Facts((Fact(answer_text.time_of_day(now), (), 1.0),))
        case Intent.DATE:
            return Facts((Fact(answer_text.date_today(now), (), 1.0),))
        case Intent.HOURS if subjects := hours.subjects_asked(query, catalogue):
            return opening_hours(subjects, query, catalogue, reader, now)
        case Intent.WHATS_ON if listed:
            found = events.whats_on(listed, query.period, now)
            return found if found.best_first or found.nearest else None
        case Intent.NEXT_EVENT if following := events.next_up(listed, now):
            return Facts((following,))
        case Intent.VENUE if query.form is Form.PLACE:
            located = (each for each in catalogue.of_kind(Kind.PLACE) if each.subject)
            named = [each for each in located if query.key and name_key(each.subject) == query.key]
            if len(named) == 1:  # the question holds the place's name, and nothing else
                return Facts((choosing.fact_of(named[0], query, 1.0, catalogue, now),))
    return None


def opening_hours(
    subjects: Sequence[str],
    query: Query,
    catalogue: Catalogue,
    reader: KnowledgeReader,
    now: datetime,
    confidence: float = 1.0,
) -> Facts:
    told = (
        hours.tell(each, query, catalogue, _remarks(query, each, catalogue, reader, now), now)
        for each in subjects[: choosing.MAX_CHOICES]
    )
    return choosing.as_choices([replace(fact, confidence=confidence) for fact in told])


def _remarks(
    query: Query, subject: str, catalogue: Catalogue, reader: KnowledgeReader, now: datetime
) -> list[Passage]:
    """Sentences about opening on that day, which the listed hours may not take into account."""
    day = query.period.days[0] if query.period and query.period.days else now.date()
    found = reader.search(days.names_of(day), MAX_REMARKS)
    passages = reader.passages([number for number in found if catalogue.shelf_of(number)])
    return [
        passage
        for passage in passages.values()
        if passage.kind in (Kind.TEXT, Kind.RULE)
        and days.may_change_hours(passage.text, day)
        and places.opens_with(passage.text, subject, catalogue)
    ][:1]
