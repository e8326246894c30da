"""The answers that need no model: the operator's own, and those that the clock decides."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from firmware_app.contracts.documents import Kind, Passage
from firmware_app.contracts.intents import Intent
from firmware_app.contracts.knowledge import Fact, Facts
from firmware_app.contracts.language.questions import Form
from firmware_app.contracts.language.stated import Saying, Stated
from firmware_app.language import language
from firmware_app.modules.domain import events, hours, schedule
from firmware_app.modules.domain.search import choosing, typed_answers
from firmware_app.modules.domain.search.catalogue import Catalogue
from firmware_app.modules.domain.search.query import Query


def facts(query: Query, catalogue: Catalogue, now: datetime) -> Facts | None:
    typed = typed_answers.with_the_same_gist(query.whole, catalogue)
    if typed and typed.text not in query.told:
        return Facts((choosing.fact_of(typed, query, 1.0, catalogue, now),))
    listed = catalogue.of_kind(Kind.EVENT)
    match query.intent:
        case _ if query.told:
            return None
        case Intent.TIME:
            return _by_the_clock("answers.time_of_day", Saying.TIME, now)
        case Intent.DATE:
            return _by_the_clock("answers.date_today", Saying.DATE, now)
        case Intent.HOURS if subjects := hours.subjects_asked(query, catalogue):
            return opening_hours(subjects, query, catalogue, now)
        case Intent.WHATS_ON if listed:
            found = events.whats_on(listed, query.sought.period, now)
            return found if found.best_first or found.nearest else None
        case Intent.NEXT_EVENT if following := events.next_up(listed, now):
            return Facts((following,))
        case _ if off := _called_off(query, listed, now):
            return Facts((Fact(off.text, (off,), 1.0, Kind.EVENT, off.subject),))
        case Intent.VENUE if query.sought.form is Form.PLACE:
            located = (each for each in catalogue.of_kind(Kind.PLACE) if each.subject)
            key = query.sought.key
            named = [
                each for each in located if key and language.venue.name_key(each.subject) == key
            ]
            if len(named) == 1:  # the question holds the place's name, and nothing else
                return Facts((choosing.fact_of(named[0], query, 1.0, catalogue, now),))
    return None


def _by_the_clock(key: str, saying: Saying, now: datetime) -> Facts:
    text = language.line(key, now=now)
    return Facts((Fact(text, (), 1.0, stated=(Stated(text, saying, at=now),)),))


def _called_off(query: Query, listed: Sequence[Passage], now: datetime) -> Passage | None:
    """The event that a question names, if it is cancelled and has no other date to come."""
    key = query.sought.key
    for event in listed:
        if not event.when and key and key <= language.venue.name_key(event.subject):
            alike = (each for each in listed if key <= language.venue.name_key(each.subject))
            return None if any(schedule.next_start(each, now) for each in alike) else event
    return None


def opening_hours(
    subjects: Sequence[str],
    query: Query,
    catalogue: Catalogue,
    now: datetime,
    confidence: float = 1.0,
) -> Facts:
    told = (hours.tell(each, query, catalogue, now) for each in subjects[: choosing.MAX_CHOICES])
    return choosing.as_choices(
        [replace(fact, confidence=min(confidence, fact.confidence)) for fact in told]
    )
