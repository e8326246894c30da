"""Answers questions about opening hours from the clock, in the operator's sentences."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time, timedelta

from firmware_app.contracts.documents import Kind, Passage, When
from firmware_app.contracts.knowledge import Fact
from firmware_app.contracts.language.answers import within_limit
from firmware_app.contracts.language.questions import HoursAsked, Period
from firmware_app.language import language
from firmware_app.modules.domain import places, schedule
from firmware_app.modules.domain.search.catalogue import Catalogue
from firmware_app.modules.domain.search.query import Query

MINUTE = timedelta(minutes=1)
Hours = list[tuple[Passage, When]]


def subjects_asked(query: Query, catalogue: Catalogue) -> list[str]:
    """Whose hours are wanted, if the question names nothing else. The venue's own subject is ""."""
    key = query.sought.hours.key
    known = list(dict.fromkeys(passage.subject for passage in catalogue.of_kind(Kind.HOURS)))
    whole = "" in known and places.is_name_of(key, "", catalogue)
    named = places.best_named(key, known, catalogue, exactly=whole)
    return named or [_standing_for_the_venue(catalogue)] * whole


def _standing_for_the_venue(catalogue: Catalogue) -> str:
    """ "The mill is open from nine. We are closed on Mondays." gives the venue's hours too."""
    own = list(catalogue.about(Kind.HOURS, "").values())
    if any(not when.closed for passage in own for when in passage.when):
        return ""
    paragraphs = {(passage.document, passage.paragraph) for passage in own}
    beside = (p for p in catalogue.of_kind(Kind.HOURS) if (p.document, p.paragraph) in paragraphs)
    return next((passage.subject for passage in beside if passage.subject), "")


def days_asked(query: Query, now: datetime) -> tuple[date, ...]:
    period = query.sought.period
    return period.days if period and period.days else (now.date(),)


def tell(
    subject: str, query: Query, catalogue: Catalogue, remarks: Sequence[Passage], now: datetime
) -> Fact:
    """`remarks` are sentences about the days in question that could not be read as hours."""
    own = list(catalogue.about(Kind.HOURS, subject).values())
    period, asked = query.sought.period, query.sought.hours
    wanted, today = days_asked(query, now), now.date()
    hours = [each for day in wanted for each in on_day(subject, day, catalogue)]
    closed = bool(hours) and all(when.closed for _, when in hours)
    lead = language.answers.day_named(wanted[0], today) if asked.is_relative else ""
    if not (period or asked.at) and (closed or asked.whole_week):
        hours = []
    sources = [passage for passage, _ in hours]
    if not hours:
        sources += _in_force(own, today, asked.which_days_closed)
    elif len(wanted) == 1 and not closed and not asked.closing:
        sources += [p for p, when in _fallback(own, hours, wanted[0]) if when.start]
    if not remarks:
        lead = _verdict(subject, asked, period, catalogue, now) or lead
    sources += remarks
    told = {passage: _for_the_day(passage, hours, wanted) for passage in sources}
    said = within_limit([lead, *dict.fromkeys(told.values())])
    kept = tuple(passage for passage, text in told.items() if text in said)
    return Fact(said, kept, 1.0, Kind.HOURS, subject)


def _verdict(
    subject: str, asked: HoursAsked, period: Period | None, catalogue: Catalogue, now: datetime
) -> str:
    """What the clock adds to the hours: whether it is open then, or how long until that changes."""
    if at := asked.at:
        state = is_open(subject, catalogue, at.moment - MINUTE * at.is_up_to)
        if state is None or not asked.if_open_then:
            return ""
        return language.answers.open_at(subject, at, state, asked.if_closed)
    if (state := is_open(subject, catalogue, now)) is None:
        return ""
    if asked.how_soon and state == asked.closing:
        spans = (schedule.span_on(w, now.date()) for _, w in on_day(subject, now.date(), catalogue))
        for moment in sorted(each for span in spans for each in span if each > now):
            if is_open(subject, catalogue, moment) is (not state) and moment.time() != time.max:
                return language.answers.turns_in(subject, not state, moment - now)
    is_now = period.now if period else asked.if_open or asked.how_soon
    return language.answers.open_now(subject, state) if is_now else ""


def _for_the_day(passage: Passage, hours: Hours, wanted: Sequence[date]) -> str:
    """A sentence that gives different hours for different days is cut down to the day's."""
    own = [when for each, when in hours if each is passage]
    spans = [(when.start, when.end) for when in own if when.start and when.end]
    others = [when for when in passage.when if when not in own and not when.closed]
    if len(wanted) > 1 or not others or not spans or len(spans) < len(own):
        return passage.text
    return language.answers.open_on(passage.subject, wanted[0], spans, passage.text)


def on_day(subject: str, day: date, catalogue: Catalogue) -> Hours:
    own = schedule.ruling(list(catalogue.about(Kind.HOURS, subject).values()), day)
    if subject and not any(when.weekdays or when.first_day for _, when in own):
        # Hours that name no days hold only on days when the venue is open.
        return [(p, when) for p, when in on_day("", day, catalogue) if when.closed] or own
    return own


def is_open(subject: str, catalogue: Catalogue, now: datetime) -> bool | None:
    """None if the documents do not settle it."""
    own = list(catalogue.about(Kind.HOURS, subject).values())
    today = now.date()
    for day in (today - timedelta(1), today):  # yesterday's hours may run past midnight
        hours = on_day(subject, day, catalogue)
        usual = [when for _, when in _fallback(own, hours, day)]
        whens = [_completed(when, usual) for _, when in hours if not when.closed]
        whole = [when for when in whens if bool(when.start) == bool(when.end)]
        if any(start <= now < end for start, end in (schedule.span_on(w, day) for w in whole)):
            return True
    return False if hours and len(whole) == len(whens) else None


def _fallback(own: Sequence[Passage], hours: Hours, day: date) -> Hours:
    """The usual hours, where the day's own give only one end: "until nine on Thursdays"."""
    if all(when.closed or (when.start and when.end) for _, when in hours):
        return []
    used = [passage for passage, _ in hours]
    return schedule.ruling([passage for passage in own if passage not in used], day)


def _completed(when: When, usual: Sequence[When]) -> When:
    if not usual:
        return when
    return replace(when, start=when.start or usual[0].start, end=when.end or usual[-1].end)


def _in_force(own: Sequence[Passage], today: date, closed_only: bool) -> list[Passage]:
    """Today's first, and none that has lapsed."""
    current = [p for p in own if any((when.last_day or today) >= today for when in p.when)] or own
    closed = [passage for passage in current if any(when.closed for when in passage.when)]
    if closed_only and closed:
        return closed
    todays = [passage for passage, _ in schedule.ruling(own, today)]
    return sorted(current, key=lambda passage: passage not in todays)
