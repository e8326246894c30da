"""The attract loop: which of today's events are still to come, and whose turn it is to be shown."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import date, datetime, time, timedelta

from firmware_app.contracts.documents import Passage, When
from firmware_app.contracts.panel import Listing, Slide
from firmware_app.language import language

SLIDE_S = 7.5
FADE_S = 0.4
FADE_STEPS = 6  # the words are drawn again at each, and at no other time


def listings(events: Iterable[Passage], now: datetime, at: float) -> tuple[Listing, ...]:
    """Each sitting today that can still be gone to, earliest first. `at` is `now`, monotonic."""
    found = {
        (start, Listing(event.subject, _hours(when), event.where, at + (end - now).total_seconds()))
        for event in events
        for when, start, end in _sittings(event, now.date())
        if event.subject and end > now
    }
    return tuple(each for _, each in sorted(found, key=lambda pair: (pair[0], pair[1].name)))


def slide_at(now: float, since: float, listed: Sequence[Listing], can_ask: bool) -> Slide | None:
    """The welcome, each event and then a question, round and round. A lone welcome is no loop."""
    turns, into_s = divmod(now - since, SLIDE_S)
    soonest: dict[tuple[str, str], Listing] = {}
    for each in listed:
        if now < each.until:
            soonest.setdefault((each.name, each.where), each)
    others = [*map(Slide, soonest.values()), *[Slide(asks=True)] * can_ask]
    if not others:
        return None
    slide = [Slide(), *others][int(turns) % (len(others) + 1)]
    edge_s = min(into_s if turns else SLIDE_S, SLIDE_S - into_s)  # the first is already up
    strength = min(1.0, round(FADE_STEPS * edge_s / FADE_S) / FADE_STEPS)
    return Slide(slide.event, slide.asks, strength)


def _sittings(event: Passage, day: date) -> Iterator[tuple[When, datetime, datetime]]:
    """One with no stated end is not advertised once it has begun."""
    today = [
        when
        for when in event.when
        if (when.first_day or day) <= day <= (when.last_day or day)
        and day.weekday() in (when.weekdays or range(7))
    ]
    if any(when.closed for when in today):
        return
    for when in (when for when in today if not (when.unsure or when.holiday)):
        start = datetime.combine(day, when.start or time.min)
        end = datetime.combine(day, when.end or when.start or time.max)
        yield when, start, end + timedelta(days=bool(when.end) and end <= start)


def _hours(when: When) -> str:
    if when.start and when.end:
        return language.line("screen.attract.between", start=when.start, end=when.end)
    if when.start:
        return language.line("screen.attract.at", start=when.start)
    if when.end:
        return language.line("screen.attract.until", end=when.end)
    return language.line("screen.attract.today")
