"""Events: made into sentences from rows and lines, and recognised in prose."""

import re
from dataclasses import replace

from firmware_app.contracts.blocks import LeftOut
from firmware_app.contracts.documents import Kind, Passage
from firmware_app.contracts.errors import UsherError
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
from firmware_app.language.en.written.hours import in_its_year
from firmware_app.language.en.written.places import is_place, located
from firmware_app.language.en.written.schedule import Piece, Slot, pieces_of, scan, slots_of
from firmware_app.language.en.written.subjects import is_command, is_sentence
from firmware_app.language.en.written.weekdays import skips_weeks

_HAPPENS = re.compile(
    r"(?P<name>[^,;:]{3,60}?) (?:(?:is|are|will be)(?: held)?|(?:will )?takes? place|runs?"
    r"|starts?|begins?|meets?|leaves?) (?P<rest>.*)"
)
_HISTORY_YEARS = 3
_STALE = "its date has no year or no month, and may have gone by; if not, write it in full"
CALLED_OFF = re.compile(r"\b(?:cancell?ed|postponed|rescheduled|called off)\b(?! from)", re.I)
_NOT_AN_EVENT = re.compile(
    r"^no (?-i:[a-z])|^no \w+$|^closed$|\bclosed(?:$| for| all| to| ?[-–:(])|\bclosure\b", re.I
)
_SUPPOSING = re.compile(
    r"\b(?:if|unless|when|(?-i:may)|might|can|could|should|not|never|sometimes"
    r"|weather permitting|in (?:the event|case|\w+ weather))\b",
    re.I,
)
_CONTACT = re.compile(
    r"[ ,;:(–-]*(?:\b(?:tel|phone|call|ring|text|mobile|mob|e-?mail|contact|on)\b[.: ]*)*"
    r"(?:(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"
    r"|(?<!\d)(?!\d{4} ?[-–] ?\d{4}\b(?!.\d)|\d{4}-\d\d-\d\d)\+?\(?\d(?:[ ().-]{0,2}\d){6,14})\)?",
    re.I,
)


def is_called_off(text: str) -> bool:
    """Not "Tours may be cancelled in high winds"."""
    return bool(CALLED_OFF.search(text)) and not _SUPPOSING.search(text)


def without_contacts(text: str) -> str:
    """A timetable often has the number or the address of whoever leads a session."""
    kept = _CONTACT.sub("", text).strip(" ,;:-–")
    return (
        kept + ")" * (kept.count("(") > kept.count(")")) if kept != text.strip(" ,;:-–") else text
    )


def _without_contacts_noted(context: Context, *texts: str) -> list[str]:
    for found in filter(None, map(_CONTACT.search, texts)):
        why = "it may be a private person's, so it is not read out with the event"
        context.left_out.append(LeftOut("", f"the contact details in “{found.string}”", why))
    return [without_contacts(text) for text in texts]


def event_name(title: str) -> str:
    title = without_contacts(title)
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
    return bool(
        CALLED_OFF.search(note)
        or skips_weeks(note)
        or (found & CAVEATS and (len(found) <= 6 or "except" in found))
    )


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
    if re.match(r"last (?:entry|admission|orders)", title, re.I):
        return []
    if CALLED_OFF.fullmatch(title.strip("[]*! ")):  # the name is elsewhere in the line
        return []
    title, where, aside, caveat = _without_contacts_noted(context, title, where, aside, caveat)
    pieces = in_its_year(with_heading_day(pieces, context), context)
    stale = _stale(pieces, context)
    if stale and stale == Slot(pieces).dates:
        raise UsherError(f"{_STALE}.")
    context.left_out.extend(LeftOut("", f"{title} {dates.said}", _STALE) for dates in stale)
    for slot in slots_of(pieces):
        if slot.dates and all(dates in stale for dates in slot.dates):
            continue
        slot = Slot([piece for piece in slot.pieces if piece not in stale])
        if slot.closed or any(span.closed for span in slot.spans):
            return []
        rare = _less_than_weekly(slot, title, caveat, aside, context.heading)
        days = slot.say_days("on {}" if context.is_one_off or rare else "every {}")
        days += "," * bool(" to " in days and slot.spans)
        if off := _called_off(
            title, f"{days} {slot.say_times()}", where, caveat, aside, context.heading
        ):
            told.append(off)
            continue
        text = _happens(title, days, slot.say_times())
        text += f" ({inline(aside)})" if aside else ""
        text += f", {located(where)}" if where else ""
        remark = caveat or ("" if slot.dates else context.limit)
        remark = remark or ("" if rare in (title, aside) else rare)
        if remark or rare or not slot.has_day or _is_on_a_holiday(slot):
            day = context.heading if re.match(r"day \w+", context.heading, re.I) else ""
            remark = unstopped(inline(remark or day))
            told.append(fact(f"{text} ({remark})" if remark else text, subject=title))
        else:
            event = fact(text, Kind.EVENT, title, slot.whens(is_hours=False))
            told.append(replace(event, where=where))
    return told


def _less_than_weekly(slot: Slot, *texts: str) -> str:
    """The first text to say that the slot's weekday does not come round every week."""
    is_weekly = slot.days and not any(dates.first == dates.last for dates in slot.dates)
    return next(filter(skips_weeks, texts), "") if is_weekly else ""


def _stale(pieces: list[Piece], context: Context) -> list[Dates]:
    """Dates with no year that have gone by. They are not taken to mean next year."""
    today = context.calendar.today
    guessed = (dates for dates in Slot(pieces).dates if dates.is_guessed or dates.is_in_doubt)
    return [dates for dates in guessed if dates.is_in_doubt or (dates.last or today) < today]


def _is_on_a_holiday(slot: Slot) -> bool:
    """With no date, so that nothing says in which year."""
    return any(dates.holiday and not dates.first for dates in slot.dates)


def _called_off(title: str, when: str, *remarks: str) -> Passage | None:
    """The word may be anywhere in its row, or in the heading. It is never said to be on."""
    if _NOT_AN_EVENT.search(title):
        return fact(f"{title} {when}".strip(" ,"))
    remark = next((each for each in (title, *remarks) if is_called_off(each)), "")
    if not remark:
        return None
    if remark is title and (mark := CALLED_OFF.search(title)):
        before, after = (part.strip(" :–—-()[]*!") for part in CALLED_OFF.split(title, 1))
        title, remark = (before, f"{mark[0]} {after}") if before else (after, mark[0])
    name, remark = f"{event_name(title)} {when}".strip(" ,"), unstopped(remark.strip())
    if mark := CALLED_OFF.match(remark):
        rest = remark[mark.end() :]
        if not rest or first_word(rest) in PREPOSITIONS | {"due", "because"}:
            return fact(f"{name} is {mark[0].lower()}{rest}", subject=title)
    return fact(f"{name}: {inline(remark)}", subject=title)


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
    title, where, times = map(without_contacts, (title, where, times))
    if off := _called_off(title, f"{day} {times}", note, where):
        return off
    if is_called_off(f"{day} {times}"):
        return fact(f"{event_name(title)}: {day.removeprefix('on ')} {times}", subject=title)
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
    if any(map(_is_on_a_holiday, slots)) or is_called_off(context.heading):
        return None
    if any(_less_than_weekly(slot, name, context.heading) for slot in slots):
        return None
    if not all(slot.has_day and not slot.closed for slot in slots):
        return None
    if stale := _stale(in_its_year(pieces_of(words), context), context):
        context.left_out.append(LeftOut("", f"the date in “{sentence}”", _STALE))
    if any(dates.is_in_doubt for dates in stale):
        return None
    when = [each for slot in slots for each in slot.whens(is_hours=False)]
    return replace(fact(sentence, Kind.EVENT, name, when), where=where)


def tell_history(day: str, what: str) -> str:
    """A row of a timeline."""
    word, pause = "in" if day.isdecimal() else "on", "," if is_sentence(what) else ":"
    return f"{word} {day}{pause} {inline(what)}"
