"""What is on, by the clock. An event that is over is never offered as one to come."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime

from firmware_app.contracts.documents import Kind, Passage
from firmware_app.contracts.knowledge import Fact, Facts
from firmware_app.contracts.language.answers import MAX_WORDS
from firmware_app.contracts.language.questions import Period
from firmware_app.contracts.language.stated import Saying, Stated
from firmware_app.language import language
from firmware_app.modules.domain import schedule
from firmware_app.modules.domain.search.catalogue import texts

MAX_LISTED = 4


def whats_on(events: Sequence[Passage], period: Period | None, now: datetime) -> Facts:
    """With no period: the rest of today, or failing that whatever comes next."""
    if period and not period.days:
        return Facts()
    upcoming = [(start, e) for e in events if (start := schedule.next_start(e, now))]
    upcoming.sort(key=lambda each: each[0])
    asked = period or Period((now.date(),))
    on = [(start, e) for _, e in upcoming if (start := start_within(e, asked, now))]
    on.sort(key=lambda each: each[0])
    if not on and period and not period.now:
        following = (Fact(event.text, (event,), 0.0, Kind.EVENT) for _, event in upcoming)
        return Facts(nearest=next(following, None))
    listed = on or upcoming[:2]
    if not listed:
        return Facts()
    sources = [event for _, event in listed]
    lead = "" if on else language.line("answers.nothing_more_today")
    said = " ".join([lead, *texts(sources)]).strip()
    if is_long := len(said.split()) > MAX_WORDS:
        said = _in_brief(listed, now)
    kept = tuple(event for event in sources if event.subject.lower() in said.lower())
    stated = (Stated(said, Saying.NOTHING, then=tuple(texts(kept))),) * is_long
    return Facts((Fact(said, kept, 1.0, Kind.EVENT, stated=stated),))


def start_within(event: Passage, period: Period, now: datetime) -> datetime | None:
    """The first sitting in the period that has not ended."""
    running = schedule.next_start(event, now)
    takes_in_now = now.date() in period.days and period.start <= now.time()
    if running and running.date() < now.date() and takes_in_now:
        return running  # it began before midnight
    for day in period.days:
        opens, closes = datetime.combine(day, period.start), datetime.combine(day, period.end)
        whens = [when for when in event.when if schedule.falls_on(when, day)]
        if any(when.closed for when in whens):
            continue
        for start, end in sorted(schedule.sitting_on(when, day) for when in whens):
            if end > max(now, opens) and start < closes:
                return start
    return None


def next_up(events: Sequence[Passage], now: datetime) -> Fact | None:
    """The first that has yet to start."""
    coming = [(start, e) for e in events if (start := _start_after(e, now))]
    if not coming:
        return None
    start, event = min(coming, key=lambda each: each[0])
    soon = _how_soon(event, start, now)
    return Fact(f"{event.text} {soon.text}", (event,), 1.0, Kind.EVENT, stated=(soon,))


def _start_after(event: Passage, now: datetime) -> datetime | None:
    closures = tuple(when for when in event.when if when.closed)
    each = (replace(event, when=(when, *closures)) for when in event.when if not when.closed)
    starts = (schedule.next_start(one, now) for one in each)
    return min((start for start in starts if start and start > now), default=None)


def _how_soon(event: Passage, start: datetime, now: datetime) -> Stated:
    if start.date() == now.date():
        text = language.line("answers.starts_in", wait=start - now)
        return Stated(text, Saying.STARTS_IN, wait_s=(start - now).total_seconds())
    return _next_on(event, start, now)


def _next_on(event: Passage, start: datetime, now: datetime) -> Stated:
    text = language.answers.next_on(start.date(), now.date(), _repeats(event))
    return Stated(text, Saying.ON_NOW if start.date() < now.date() else Saying.NEXT_ON, at=start)


def _repeats(event: Passage) -> bool:
    return any(when.weekdays for when in event.when if not when.closed)


def with_its_time(fact: Fact, event: Passage, now: datetime, counts_down: bool) -> Fact:
    """The event's sentence, with what the clock adds to it."""
    fact, start = replace(fact, sources=(event,)), schedule.next_start(event, now)
    if schedule.is_over(event, now):
        over = Stated(language.answers.over(event.text), Saying.OVER, then=(event.text,))
        return replace(fact, text=over.text, stated=(over,))
    if counts_down and (coming := _start_after(event, now)):
        added = _how_soon(event, coming, now)
    elif start and (_repeats(event) or (start.date() - now.date()).days < 2):
        added = _next_on(event, start, now)
    else:
        return replace(fact, text=event.text)
    return replace(fact, text=f"{event.text} {added.text}", stated=(added,))


def _in_brief(listed: Sequence[tuple[datetime, Passage]], now: datetime) -> str:
    for count in range(min(len(listed), MAX_LISTED), 0, -1):
        items = [(event.subject, event.text, start) for start, event in listed[:count]]
        said = language.answers.programme(items, len(listed) - count, now.date())
        if len(said.split()) <= MAX_WORDS:
            break
    return said


def soonest(
    sittings: Mapping[int, Passage], period: Period | None, now: datetime
) -> tuple[int, Passage] | None:
    """Of an event's several dates, the one in the period, or else the next, or else the last."""

    def order(event: Passage) -> tuple[bool, datetime]:
        in_period = period and start_within(event, period, now)
        return not in_period, schedule.next_start(event, now) or datetime.max

    to_come = [each for each in sittings.items() if schedule.next_start(each[1], now)]
    if to_come:
        return min(to_come, key=lambda each: order(each[1]))
    over = [each for each in sittings.items() if schedule.is_over(each[1], now)]
    if called_off := [each for each in sittings.items() if not each[1].when]:
        return called_off[0]
    return max(over, key=lambda each: _last_day(each[1]), default=None)


def _last_day(event: Passage) -> date:
    return max(when.last_day or date.min for when in event.when if not when.closed)
