"""Which days a question means, and which time of day."""

import re
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from firmware_app.language.en.asking.forms import Form, form_of
from firmware_app.language.en.asking.parties import in_figures
from firmware_app.language.en.asking.topics import topic_words
from firmware_app.language.en.spoken.rule import words as word_set
from firmware_app.language.en.words import plain, words

WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
MONTHS = (
    *("january", "february", "march", "april", "may", "june"),
    *("july", "august", "september", "october", "november", "december"),
)
_MONTH = "|".join(MONTHS)
_PARTS = {
    "morning": (time.min, time(12)),
    "afternoon": (time(12), time(18)),
    "evening": (time(17), time.max),
    "night": (time(17), time.max),
}
_PART = "|".join(_PARTS)
DAY_WORDS = re.compile(
    r"\b(?:(?:on|at|for|during|over) )?(?:the )?(?:(?P<which>this|next|last) )?(?:"
    r"(?P<now>(?:right )?now|(?<=the )moment|currently|(?<=at )present)"
    rf"|(?P<day>\d\d?)(?:st|nd|rd|th)? (?:of )?(?P<month>{_MONTH})"
    rf"|(?P<month_first>{_MONTH}) (?:the )?(?P<day_last>\d\d?)(?:st|nd|rd|th)?"
    rf"|(?P<name>day after tomorrow|today|tonight|tomorrow|yesterday|weekend|weekday"
    rf"|{'|'.join(WEEKDAYS)}|(?<=this )(?:{_PART}|week|month)|(?<=next )(?:week|month)"
    rf"|(?<=in )(?:{_MONTH}))(?:'?s)?(?: (?P<part>{_PART}))?)\b"
)
_ABOUT_HOURS = re.compile(
    r"\b(?:open(?:s|ing)?|clos(?:e|es|ed|ing)|shuts?|hours)\b(?! (?:to|by|day)\b)"
)
_CLOCK_TIME = re.compile(
    r"\b(?P<how>at|around|after|past|before|by|until|till) (?P<half>half (?:past )?)?"
    r"(?P<hour>[01]?\d|2[0-3]|noon|midday|midnight)(?: (?P<minute>[0-5]\d))?"
    rf"(?: ?(?P<meridian>[ap]) ?m| o'clock)?\b(?! (?:of )?(?:{_MONTH}))"
)
HOURS_WORDS = word_set("""open opens opening close closes closed closing shut shuts hours times
    until till doors gates gate building every usually normally week finish end longer soon yet""")
_RELATIVE = re.compile(
    rf"\b(?:today|tonight|tomorrow(?: (?:{_PART}))?|(?:right )?now"
    rf"|at the moment|this (?:{_PART}))\b"
)
UP_TO = ("before", "until", "till")
_USUAL_MORNING = range(8, 12)  # a bare "at nine" is in the morning, and "at six" in the evening


@dataclass(frozen=True)
class Period:
    days: tuple[date, ...]
    start: time = time.min
    end: time = time.max
    now: bool = False  # this very moment


def period_meant(question: str, now: datetime) -> Period | None:
    found = list(DAY_WORDS.finditer(plain(question)))
    if not found:
        return None
    # In "Saturday 5 June", the date says more than the weekday.
    match = max(found, key=lambda m: (bool(m["month"] or m["month_first"]), not m["now"]))
    today = now.date()
    if match["now"]:
        return Period((today,), now=True)
    if month := match["month"] or match["month_first"]:
        wanted = (MONTHS.index(month) + 1, int(match["day"] or match["day_last"]))
        days = [day for day in _from(today, 366) if (day.month, day.day) == wanted][:1]
        return Period(tuple(days)) if days else None
    name = match["name"]
    part = match["part"] or ("night" if name == "tonight" else name)
    return Period(_days(name, match["which"], today), *_PARTS.get(part, (time.min, time.max)))


def _days(name: str, which: str | None, today: date) -> tuple[date, ...]:
    offsets = {"yesterday": -1, "tomorrow": 1, "day after tomorrow": 2}
    monday = today - timedelta(today.weekday())
    if name in WEEKDAYS:
        first = today + timedelta({"next": 1, "last": -7}.get(which or "", 0))
        return (first + timedelta((WEEKDAYS.index(name) - first.weekday()) % 7),)
    if name == "weekday":
        return tuple(day for day in _from(today, 7) if day.weekday() < 5)
    if name in ("week", "weekend"):
        days = _from(monday + timedelta({"next": 7, "last": -7}.get(which or "", 0)), 7)
        days = days[5:] if name == "weekend" else days
        return tuple(day for day in days if which == "last" or day >= today)
    if name == "month" or name in MONTHS:
        month = MONTHS.index(name) + 1 if name in MONTHS else today.month + (which == "next")
        days = tuple(day for day in _from(today, 366) if day.month % 12 == month % 12)
        return tuple(day for day in days if day.year == days[0].year)
    return (today + timedelta(offsets.get(name, 0)),)


def _from(first: date, count: int) -> tuple[date, ...]:
    return tuple(first + timedelta(offset) for offset in range(count))


def without_days(question: str) -> str:
    return " ".join(DAY_WORDS.sub("", plain(question)).split())


def clock_time(question: str, earliest: time = time.min) -> tuple[str, time] | None:
    """A time of day, and the word before it. One that could be either is not before `earliest`."""
    if not (found := _CLOCK_TIME.search(text := in_figures(question))):
        return None
    minute = 30 if found["half"] else int(found["minute"] or 0)
    if not found["hour"].isdecimal():
        return found["how"], time(0 if found["hour"] == "midnight" else 12, minute)
    hour = int(found["hour"])
    if found["meridian"]:
        hour = hour % 12 + 12 * (found["meridian"] == "p")
    elif 0 < hour < 12 and found["hour"][0] != "0" and not _has(text, "morning"):
        is_late = hour not in _USUAL_MORNING or time(hour, minute) < earliest
        hour += 12 * (is_late or _has(text, "tonight evening night afternoon"))
    return found["how"], time(hour, minute)


def hours_topic(question: str) -> list[str]:
    """What a question about hours names. Nothing means the venue."""
    topic = topic_words(without_days(_CLOCK_TIME.sub("", in_figures(question))))
    return [word for word in topic if word not in HOURS_WORDS and word not in _PARTS]


def _has(question: str, any_of: str) -> bool:
    return not set(any_of.split()).isdisjoint(words(question))


def is_about_the_past(question: str) -> bool:
    return _has(question, "was were did missed last")


def is_relative(question: str) -> bool:
    """Whether it names its day without saying which day of the week that is."""
    return bool(_RELATIVE.search(plain(question)))


def wants_whole_week(question: str) -> bool:
    return _has(question, "hours times day days") or plain(question).endswith("when are you open")


def asks_if_closed(question: str) -> bool:
    return _has(question, "closed shut")


def asks_which_days_closed(question: str) -> bool:
    return asks_if_closed(question) and _has(question, "day days ever when")


def asks_closing(question: str) -> bool:
    return not _has(question, "opens opening") and (
        _has(question, "close closes closing shut shuts late till longer")
        or (_has(question, "until") and not plain(question).endswith("open"))
    )


def asks_if_open_then(question: str) -> bool:
    """Not "Do you open at nine?", which being open at that time does not settle."""
    changes = (
        _has(question, "do does")
        and _has(question, "open close shut")
        and not _has(question, "stay")
    )
    return form_of(question) in (Form.YES_NO, Form.OTHER) and not changes


def asks_if_open(question: str) -> bool:
    return form_of(question) is Form.YES_NO and _has(question, "open closed shut")


def may_change_hours(sentence: str, day: date) -> bool:
    """Whether a sentence that was not understood as hours speaks of opening on this day."""
    text = plain(sentence)
    names_day = f"{WEEKDAYS[day.weekday()]}|{day.day}(?:st|nd|rd|th)? {MONTHS[day.month - 1]}"
    names_day += rf"|{MONTHS[day.month - 1]} {day.day}\b"
    return bool(_ABOUT_HOURS.search(text) and re.search(rf"\b(?:{names_day})", text))


def names_of(day: date) -> list[str]:
    month = MONTHS[day.month - 1]
    return [WEEKDAYS[day.weekday()], f"{day.day} {month}", f"{month} {day.day}"]


def before_the_opening(sentence: str) -> str:
    """The words before "open" or "closed", which say what is."""
    return _ABOUT_HOURS.split(without_days(sentence))[0].replace("stays", "")


def asks_how_soon(question: str) -> bool:
    return form_of(question) is Form.SPAN and _has(question, "until till before soon longer next")


def wants_the_next(question: str) -> bool:
    return _has(question, "next soonest first upcoming")


def names_another_day(question: str) -> bool:
    found = DAY_WORDS.finditer(plain(question))
    return any(not match["now"] and match["name"] != "today" for match in found)
