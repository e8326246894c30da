"""Events: made into sentences from rows and lines, and recognised in prose."""

import re
from dataclasses import replace

from firmware_app.contracts.documents import Kind, Passage
from firmware_app.language.en.written import nouns
from firmware_app.language.en.written.context import CAVEATS, Context, fact
from firmware_app.language.en.written.dates import Dates, WrongDate
from firmware_app.language.en.written.grammar import (
    PREPOSITIONS,
    be,
    first_word,
    head_noun,
    inline,
    singulars,
    the,
    unstopped,
)
from firmware_app.language.en.written.places import is_place, located
from firmware_app.language.en.written.schedule import Piece, Slot, pieces_of, scan, slots_of
from firmware_app.language.en.written.subjects import is_command, is_sentence

_HAPPENS = re.compile(
    r"(?P<name>[^,;:]{3,60}?) (?:(?:is|are|will be)(?: held)?|(?:will )?takes? place|runs?"
    r"|starts?|begins?|meets?|leaves?) (?P<rest>.*)"
)
_HISTORY_YEARS = 3
_CALLED_OFF = {"cancelled", "canceled", "postponed", "except"}


def event_name(title: str) -> str:
    if is_sentence(title) or is_command(title) or re.search(r"[?!:]", title):
        return f'"{title}"'
    return the(title)


def _happens(title: str, days: str, times: str) -> str:
    # A title such as "Songs and Stories" names one event.
    verb = be(title) if head_noun(title) in nouns.EVENTS or title[1:].islower() else "is"
    return " ".join(filter(None, (event_name(title), verb, days, times)))


def is_caveat(note: str) -> bool:
    """Whether a note limits when the event happens. A description may mention summer freely."""
    found = singulars(note)
    return bool(found & CAVEATS) and (len(found) <= 6 or bool(found & _CALLED_OFF))


def is_history(pieces: list[Piece], context: Context) -> bool:
    year = context.calendar.today.year - _HISTORY_YEARS
    return any(dates.last and dates.last.year < year for dates in Slot(pieces).dates)


def with_heading_day(pieces: list[Piece], context: Context) -> list[Piece]:
    """A heading gives the day to rows that have none, and dates to rows that have a weekday."""
    own = Slot(pieces)
    if own.dates:
        return pieces
    if not own.days:
        return [*context.when, *pieces]
    spans = [p for p in context.when if isinstance(p, Dates) and p.first != p.last]
    return [*spans, *pieces]


def tell_event(
    title: str, pieces: list[Piece], where: str, context: Context, caveat: str = "", aside: str = ""
) -> list[Passage]:
    """A `caveat` such as "term time only" is spoken, and keeps the event off the calendar.

    An `aside` such as "all day" is only spoken.
    """
    told = []
    for slot in slots_of(with_heading_day(pieces, context)):
        if slot.closed:
            return []
        days = slot.say_days("on {}" if context.is_one_off else "every {}")
        days += "," * bool(" to " in days and slot.spans)
        text = _happens(title, days, slot.say_times())
        text += f" ({inline(aside)})" if aside else ""
        text += f", {located(where)}" if where else ""
        remark = caveat or ("" if slot.dates else context.limit)
        if remark or not slot.has_day:
            day = context.heading if re.match(r"day \w+", context.heading, re.I) else ""
            remark = unstopped(inline(remark or day))
            told.append(fact(f"{text} ({remark})" if remark else text, subject=title))
        else:
            event = fact(text, Kind.EVENT, title, slot.whens(repeat=bool(slot.days)))
            told.append(replace(event, where=where))
    return told


def quote_event(title: str, day: str, times: str, where: str, note: str) -> Passage:
    """For a day that only a person can follow: "first Monday of the month", "TBC"."""
    first = first_word(day)
    if first in ("first", "second", "third", "fourth", "last", "1st", "2nd", "3rd", "4th"):
        day = f"on the {day[0].lower()}{day[1:]}"
    elif first in ("tbc", "tba", "tbd"):
        day = "on a date to be confirmed"
    elif first in PREPOSITIONS | {"every", "each", "monthly", "fortnightly"}:
        day = day[0].lower() + day[1:]
    elif day:
        day = f"on {inline(day)}"
    text = _happens(title, day, times)
    text += f", {located(where)}" if where else ""
    return fact(f"{text} ({unstopped(inline(note))})" if note else text, subject=title)


def read_event(sentence: str, context: Context) -> Passage | None:
    """A sentence that says when an event is, and at most where, keeps its words and gains dates."""
    found = _HAPPENS.fullmatch(unstopped(sentence))
    if not found or singulars(sentence) & CAVEATS - singulars(found["name"]):
        return None
    name = re.sub(r"^(?:the|our|an?) ", "", found["name"], flags=re.I)
    if head_noun(name) not in nouns.EVENTS and not (context.is_events and len(name.split()) < 6):
        return None
    if singulars(name) & {
        "no",
        "there",
        "it",
        "they",
        "this",
        "booking",
        "ticket",
        "deadline",
        "last",
    }:
        return None
    rest, where = found["rest"], ""
    place = re.search(r",? (?:in|at|on|from) ((?:the |[A-Z])[^,]*)$", rest)
    if place and is_place(place[1]) and len(place[1].split()) < 5:
        rest, where = rest[: place.start()], re.sub("^the ", "", place[1])
    try:
        words = scan(rest, context.calendar)
    except WrongDate:
        return None
    slots = slots_of(pieces_of(words))
    if not slots or any(word.is_other for word in words) or context.limit:
        return None
    if not all(slot.has_day and not slot.closed for slot in slots):
        return None
    when = [each for slot in slots for each in slot.whens(repeat=bool(slot.days))]
    return replace(fact(sentence, Kind.EVENT, name, when), where=where)


def tell_history(day: str, what: str) -> str:
    """A row of a timeline."""
    word, pause = "in" if day.isdecimal() else "on", "," if is_sentence(what) else ":"
    return f"{word} {day}{pause} {inline(what)}"
