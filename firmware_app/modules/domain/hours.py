"""Answers questions about opening hours from the clock, in the operator's sentences."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

from firmware_app.contracts.documents import PUBLIC_HOLIDAY, Kind, Passage, When
from firmware_app.contracts.knowledge import Fact
from firmware_app.contracts.language.answers import within_limit
from firmware_app.contracts.language.questions import HoursAsked, Period
from firmware_app.contracts.language.stated import Saying, Stated
from firmware_app.language import language
from firmware_app.modules.domain import opening, places, schedule
from firmware_app.modules.domain.opening import Day, Entry, Layers, State
from firmware_app.modules.domain.search.catalogue import Catalogue, texts
from firmware_app.modules.domain.search.query import Query

MINUTE = timedelta(minutes=1)
MAX_DOUBTS = 2
ONLY_OFFERED = 0.3  # below the chance that a fact needs at any caution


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


def tell(subject: str, query: Query, catalogue: Catalogue, now: datetime) -> Fact:
    layers, today = catalogue.diary.layers(subject), now.date()
    own = list(catalogue.about(Kind.HOURS, subject).values())
    period, asked = query.sought.period, query.sought.hours
    wanted = period.days if period else (today,)
    if period and not wanted:
        return _for_unknown_days(subject, period.holiday, own, layers, today)
    days = [opening.on_day(layers, day) for day in wanted]
    hours, doubts = _bearing(layers, wanted, days), [each for day in days for each in day.doubts]
    lead = _day_named(wanted[0], today) if asked.is_relative else None
    if moment := _moment_asked(asked, period, now):
        state, grounds = opening.state_at(layers, moment)
        lead = _verdict(subject, state, asked, layers, now) or lead
        doubts, hours = ([*grounds], hours) if state is State.UNSURE else ([], [*grounds, *hours])
    is_general = not (period or asked.at or asked.if_open)
    if is_general and (asked.whole_week or days[0].closure):
        hours = []
    sources = [passage for passage, _ in hours]
    if not hours:
        sources = _in_force(own, days[0], today, asked.which_days_closed)
    elif len(wanted) == 1 and not asked.closing:
        sources += _usual(layers[0], days[0], wanted[0])
    cut = {p: None if doubts else _for_the_day(p, hours, wanted) for p in sources}
    told = {p: each.text if each else p.text for p, each in cut.items()}
    opening_words = lead.text if lead else ""
    # A doubt is the last thing to be cut for length.
    quoted = {passage: passage.text for passage, _ in doubts[:MAX_DOUBTS]}
    said = within_limit(list(dict.fromkeys([*quoted.values(), opening_words, *told.values()])))
    told = told | quoted if is_general else quoted | told
    kept = {passage: text for passage, text in told.items() if text in said}
    sentences = dict.fromkeys([opening_words if opening_words in said else "", *kept.values()])
    text, stated = " ".join(filter(None, sentences)), tuple(filter(None, (lead, *cut.values())))
    return Fact(text, tuple(kept), 1.0, Kind.HOURS, subject, stated=stated)


def _day_named(day: date, today: date) -> Stated | None:
    text, at = language.answers.day_named(day, today), datetime.combine(day, time.min)
    return Stated(text, Saying.TODAY if day == today else Saying.TOMORROW, at=at) if text else None


def _bearing(layers: Layers, wanted: Sequence[date], days: Sequence[Day]) -> list[Entry]:
    """The hours that bear on these days. Exceptions come first, since they must not be cut."""
    found: list[Entry] = []
    for day, hours in zip(wanted, days, strict=True):
        found += hours.closure
        if hours.sessions:
            around = (each for layer in layers[1:] for each in opening.day_of(layer, day).sessions)
            found += [each for each in around if opening.days_in(each.when) < opening.WEEK_DAYS]
            found += hours.sessions + hours.spells
    return sorted(found, key=lambda each: not each.when.first_day)


def _for_unknown_days(
    subject: str, holiday: str, own: Sequence[Passage], layers: Layers, today: date
) -> Fact:
    """What is written about that holiday. The usual hours may not hold, so are only offered."""
    word = max(language.venue.name_key(holiday), key=len, default="")
    about = [
        passage
        for layer in layers
        for passage, when in layer
        if (when.holiday and holiday in (when.holiday, PUBLIC_HOLIDAY))
        or (when.unsure and (not word or word in language.venue.name_key(passage.text)))
    ]
    chance = ONLY_OFFERED if holiday and not about else 1.0
    sources = dict.fromkeys(about if holiday and about else about + _in_force(own, Day(), today))
    said = within_limit(texts(sources))
    return Fact(said, tuple(p for p in sources if p.text in said), chance, Kind.HOURS, subject)


def _moment_asked(asked: HoursAsked, period: Period | None, now: datetime) -> datetime | None:
    if asked.at:
        return asked.at.moment - MINUTE * asked.at.is_up_to if asked.if_open_then else None
    is_now = period.now if period else asked.if_open
    is_today = not period or period.days == (now.date(),)
    return now if is_now or (asked.how_soon and is_today) else None


def _verdict(
    subject: str, state: State, asked: HoursAsked, layers: Layers, now: datetime
) -> Stated | None:
    """What the clock adds to the hours: whether it is open then, or how long until that changes."""
    if state not in (State.OPEN, State.CLOSED):
        return None
    is_open = state is State.OPEN
    if asked.at:
        text = language.answers.open_at(subject, asked.at, is_open, asked.if_closed)
        saying = Saying.OPEN_AT if is_open else Saying.CLOSED_AT
        return Stated(
            text, Saying.NOTHING if asked.at.is_up_to else saying, subject, asked.at.moment
        )
    if asked.how_soon and is_open == asked.closing:
        days = [
            (day, opening.day_of(layer, day))
            for layer in layers
            for day in (now.date() - timedelta(1), now.date())
        ]
        spans = (
            schedule.span_on(when, day)
            for day, hours in days
            for _, when in hours.sessions + hours.spells
        )
        for moment in sorted(each for span in spans for each in span if each > now):
            if (then := opening.state_at(layers, moment).state) is state:
                continue
            if then is not State.UNSURE and moment.time() != time.max:
                text = language.answers.turns_in(subject, not is_open, wait := moment - now)
                saying = Saying.CLOSES_IN if is_open else Saying.OPENS_IN
                return Stated(text, saying, subject, wait_s=wait.total_seconds())
            break
    saying = Saying.OPEN_NOW if is_open else Saying.CLOSED_NOW
    return Stated(language.answers.open_now(subject, is_open), saying, subject)


def _for_the_day(passage: Passage, hours: Sequence[Entry], wanted: Sequence[date]) -> Stated | None:
    """A sentence that gives different hours for different days is cut down to the day's."""
    own = list(dict.fromkeys(when for each, when in hours if each is passage))
    spans = [(when.start, when.end) for when in own if when.start and when.end and not when.closed]
    others = {(when.start, when.end) for when in passage.when if not when.closed} - {*spans}
    if (
        len(wanted) != 1
        or not spans
        or len(spans) < len(own)
        or not all(a and b for a, b in others)
    ):
        return None
    is_its_day = all(schedule.falls_on(when, wanted[0]) for when in own)
    if not (others and is_its_day):
        return None
    text = language.answers.open_on(passage.subject, wanted[0], spans, passage.text)
    whens = tuple(When((wanted[0].weekday(),), start=start, end=end) for start, end in spans)
    return Stated(text, Saying.HOURS, passage.subject, whens=whens)


def _usual(entries: Sequence[Entry], hours: Day, day: date) -> list[Passage]:
    """The usual hours, where the day's own give only one end: "until nine on Thursdays"."""
    used = [passage for passage, _ in hours.sessions]
    if all(when.start and when.end for p in used for when in p.when if not when.closed):
        return []
    others = opening.day_of([each for each in entries if each.passage not in used], day)
    return [passage for passage, when in others.sessions if when.start]


def _in_force(
    own: Sequence[Passage], hours: Day, today: date, closed_only: bool = False
) -> list[Passage]:
    """The day's first, and none that has lapsed."""
    current = [
        p for p in own if any((w.last_day or today) >= today and not w.unsure for w in p.when)
    ] or own
    closed = [passage for passage in current if any(when.closed for when in passage.when)]
    if closed_only and closed:
        return closed
    first = [passage for passage, _ in hours.closure + hours.sessions]
    return list(dict.fromkeys([*first, *current]))
