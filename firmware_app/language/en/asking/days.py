"""Which days a question means, and which time of day."""

import re
from datetime import date, datetime, time, timedelta

from num2words import num2words

from firmware_app.contracts.documents import PUBLIC_HOLIDAY
from firmware_app.contracts.language.questions import Form, HoursAsked, Period, TimeAsked
from firmware_app.language.en.asking.forms import form_of
from firmware_app.language.en.asking.parties import in_figures
from firmware_app.language.en.spoken.rule import words as word_set
from firmware_app.language.en.spoken.vocabulary import MONTH_NAMES
from firmware_app.language.en.text import plain, topic_words
from firmware_app.language.en.written import weekdays
from firmware_app.language.en.written.dates import FEASTS
from firmware_app.language.en.written.holidays import HOLIDAY, holiday_days, name_of

WEEKDAYS = tuple(map(str.lower, weekdays.NAMES))
MONTHS = tuple(map(str.lower, MONTH_NAMES))
_MONTH = "|".join(MONTHS)
_PARTS = {
    "morning": (time.min, time(12)),
    "afternoon": (time(12), time(18)),
    "evening": (time(17), time.max),
    "night": (time(17), time.max),
}
_PART = "|".join(_PARTS)
_ORDINALS = {plain(num2words(day, to="ordinal")): day for day in range(31, 0, -1)}
_ORDINAL = "|".join(_ORDINALS)
_NTH = rf"\d\d?(?:st|nd|rd|th)?|{_ORDINAL}"
_COUNTS = {"a": 1, "a couple of": 2} | {num2words(count): count for count in range(1, 21)}
_COUNT = rf"\d\d?|{'|'.join(_COUNTS)}"
_UNIT_DAYS = {"day": 1, "week": 7, "fortnight": 14}
_FEASTS = {**FEASTS, **{name.replace("years", "year's"): day for name, day in FEASTS.items()}}
_FEASTS["christmas"] = FEASTS["christmas day"]
DAY_WORDS = re.compile(
    r"\b(?:(?:on|at|for|during|over) )?(?:the |a (?=bank|public))?"
    r"(?:(?P<which>this|next|last) )?(?:"
    r"(?P<now>(?:right )?now|(?<=the )moment|currently|(?<=at )present)"
    rf"|(?P<day>{_NTH}) (?:of )?(?P<month>{_MONTH})(?: (?P<year>20\d\d))?"
    rf"|(?P<month_first>{_MONTH}) (?:the )?(?P<day_last>{_NTH})"
    r"(?: (?P<year_last>20\d\d))?"
    rf"|(?:(?<=on the )|(?<=day the ))(?P<day_alone>\d\d?(?:st|nd|rd|th)|{_ORDINAL})"
    r"(?=$| (?:at|in the|please)\b)"
    rf"|(?P<holiday>{HOLIDAY})(?! (?:weekend|week|break)\b)"
    r"|(?P<easter>(?:(?<=at )|(?<=over )|(?<=for ))easter$|easter weekend)"
    r"|(?:(?<=in )|(?<=in the )|(?<=over the )|(?<=during the )|(?<=at ))"
    r"(?P<season>summer|winter|spring|autumn|half term|(?:school )?holidays)(?: holidays)?$"
    rf"|(?P<feast>{'|'.join(_FEASTS)})"
    r"(?=$| (?:at|in|this|next|or|and|please|morning|afternoon|evening)\b)"
    r"|(?:in|(?=\w+ \w+ from (?:now|today))) ?"
    rf"(?P<count>{_COUNT}) (?P<unit>day|week|fortnight)s?"
    r"(?:'? time| from (?:now|today))?"
    rf"|(?:(?P<week_first>this|next) week (?:on )?|(?P<week_on>a week (?:on |from )?))?"
    rf"(?P<weekday>{'|'.join(WEEKDAYS)}|(?<=week )(?:today|tomorrow))(?:'?s)?"
    rf"(?: (?P<its_part>{_PART}))?"
    r"(?: (?:of )?(?P<week>this|next) week| (?P<later>week|after next))?"
    rf"|(?P<name>day after tomorrow|today|tonight|tomorrow|yesterday|weekend|weekday"
    rf"|(?<=this )(?:{_PART}|week|month)|(?<=next )(?:week|month)"
    rf"|(?<=in )(?:{_MONTH}))(?:'?s)?(?: (?P<part>{_PART}))?)\b"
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
_USUAL_MORNING = range(8, 12)  # a bare "at nine" is in the morning, and "at six" in the evening


def period_meant(question: str, now: datetime, region: str) -> Period | None:
    """It has no days if the question names one that cannot be found."""
    found = list(DAY_WORDS.finditer(plain(question)))
    if not found:
        return None
    # In "Saturday 5 June", the date says more than the weekday.
    match = max(found, key=lambda m: (not (m["now"] or m["name"] or m["weekday"]), not m["now"]))
    today = now.date()
    if match["now"]:
        return Period((today,), now=True)
    name = match["name"]
    if name:
        days = _days(name, match["which"], today)
    elif match["weekday"]:
        days = (_weekday(match, today),)
    elif match["unit"]:
        count = _COUNTS.get(match["count"]) or int(match["count"])
        days = (today + timedelta(count * _UNIT_DAYS[match["unit"]]),)
    elif match["season"]:
        days = ()
    elif match["easter"]:
        monday = _holiday("easter monday", today, region).days
        days = tuple(
            day for each in monday for day in _from(each - timedelta(3), 4) if day >= today
        )
    elif match["holiday"] and name_of(match["holiday"]) == PUBLIC_HOLIDAY and not match["which"]:
        return Period((), holiday=PUBLIC_HOLIDAY)  # all of them, and not the next
    elif match["holiday"]:
        return _holiday(name_of(match["holiday"]), today, region)
    else:
        days = _date(match, today)
    part = match["part"] or match["its_part"] or ("night" if name == "tonight" else name)
    return Period(days, *_PARTS.get(part, (time.min, time.max)))


def _weekday(match: re.Match[str], today: date) -> date:
    name, later = match["weekday"], timedelta(7 * bool(match["week_on"] or match["later"]))
    if name not in WEEKDAYS:
        return today + timedelta(name == "tomorrow") + later
    if week := match["week"] or match["week_first"]:
        return today + timedelta(WEEKDAYS.index(name) - today.weekday() + 7 * (week == "next"))
    first = today + timedelta({"next": 1, "last": -7}.get(match["which"] or "", 0))
    return first + timedelta((WEEKDAYS.index(name) - first.weekday()) % 7) + later


def _date(match: re.Match[str], today: date) -> tuple[date, ...]:
    if match["feast"]:
        month, day = _FEASTS[match["feast"]]
    else:
        nth, name = (
            match["day"] or match["day_last"] or match["day_alone"],
            match["month"] or match["month_first"],
        )
        month, day = (
            MONTHS.index(name) + 1 if name else 0,
            _ORDINALS.get(nth) or int(nth.rstrip("stndrh")),
        )
    year = match["year"] or match["year_last"]
    coming = _from(date(int(year), 1, 1) if year else today, 366)
    return tuple(each for each in coming if each.day == day and month in (0, each.month))[:1]


def _holiday(name: str, today: date, region: str) -> Period:
    """The next one. The days are left out unless the first of them is certain."""
    years = (holiday_days(name, year, region) or {} for year in (today.year, today.year + 1))
    coming = sorted(each for days in years for each in days.items() if each[0] >= today)
    # A day that is kept in its place may come just before the holiday itself.
    certain = [day for day, is_certain in coming if is_certain and (day - coming[0][0]).days < 4]
    return Period(tuple(certain[:1]), holiday=name)


def _days(name: str, which: str | None, today: date) -> tuple[date, ...]:
    offsets = {"yesterday": -1, "tomorrow": 1, "day after tomorrow": 2}
    monday = today - timedelta(today.weekday())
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


def _clock_time(question: str, earliest: time) -> tuple[str, time] | None:
    """A time of day, and the word before it. One that could be either is not before `earliest`."""
    if not (found := _CLOCK_TIME.search(text := in_figures(question))):
        return None
    minute = 30 if found["half"] else int(found["minute"] or 0)
    if not found["hour"].isdecimal():
        return found["how"], time(0 if found["hour"] == "midnight" else 12, minute)
    hour = int(found["hour"])
    if found["meridian"]:
        hour = hour % 12 + 12 * (found["meridian"] == "p")
    elif 0 < hour < 12 and found["hour"][0] != "0" and not has_any(text, "morning"):
        is_late = hour not in _USUAL_MORNING or time(hour, minute) < earliest
        hour += 12 * (is_late or has_any(text, "tonight evening night afternoon"))
    return found["how"], time(hour, minute)


def time_asked(question: str, whole: str, period: Period | None, now: datetime) -> TimeAsked | None:
    """None if the question names no time of day, or means several days."""
    if period and not period.days:
        return None
    day, *more = period.days if period else (now.date(),)
    earliest = now.time() if day == now.date() else time.min
    if more or not (asked := _clock_time(question, earliest) or _clock_time(whole, earliest)):
        return None
    word, at = asked
    return TimeAsked(word, datetime.combine(day, at), word in ("before", "until", "till"))


def hours_topic(question: str) -> list[str]:
    """What a question about hours names. Nothing means the venue."""
    topic = topic_words(without_days(_CLOCK_TIME.sub("", in_figures(question))))
    return [word for word in topic if word not in HOURS_WORDS and word not in _PARTS]


def hours_asked(question: str, key: frozenset[str], at: TimeAsked | None) -> HoursAsked:
    text, form = plain(question), form_of(question)

    def has(any_of: str) -> bool:
        return has_any(text, any_of)

    until = has("until") and not text.endswith("open")
    changes = has("do does") and has("open close shut") and not has("stay")
    return HoursAsked(
        key=key,
        at=at,
        is_relative=bool(_RELATIVE.search(text)),
        whole_week=has("hours times day days") or text.endswith("when are you open"),
        closing=not has("opens opening")
        and (has("close closes closing shut shuts late till longer") or until),
        how_soon=asks_how_soon(text, form),
        if_open=form is Form.YES_NO and has("open closed shut"),
        if_open_then=form in (Form.YES_NO, Form.OTHER) and not changes,
        if_closed=has("closed shut"),
        which_days_closed=has("closed shut") and has("day days ever when"),
    )


def asks_how_soon(text: str, form: Form) -> bool:
    return form is Form.SPAN and has_any(text, "until till before soon longer next")


def has_any(text: str, any_of: str) -> bool:
    """`text` is plain."""
    return not set(any_of.split()).isdisjoint(text.split())
