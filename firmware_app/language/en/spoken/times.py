"""Times of day, dates and years."""

import re

from firmware_app.language.en.spoken import numbers
from firmware_app.language.en.spoken.abbreviations import full_stop
from firmware_app.language.en.spoken.measures import UNIT, counts_things
from firmware_app.language.en.spoken.numbers import START
from firmware_app.language.en.spoken.rule import (
    Match,
    after,
    any_of,
    before,
    last_word,
    rule,
    words,
)
from firmware_app.language.en.spoken.vocabulary import (
    CALENDAR,
    LABELS,
    MONTH_NAMES,
    MONTHS,
    SHORT_DAYS,
    SHORT_MONTHS,
)

_MONTH = rf"(?P<month>{any_of(MONTHS)}\b|{any_of(SHORT_MONTHS)}\b\.?)"
_DAY = r"(?:3[01]|[12]\d|0?[1-9])(?:st|nd|rd|th)?"
_DAYS = rf"(?P<days>{_DAY}(?:(?:[ ]?[-–][ ]?|[ ](?:to|and|or|until)[ ]){_DAY})?)"
_HALF_DAY = r"[ ]?(?P<half>[ap]m\b|[AP]M\b|[apAP]\.[ ]?[mM]\b\.?)"
_CLOCK_CUES = words("at from until till by before after between opens closes") | {
    word.lower() for word in CALENDAR
}
_YEAR_CUES = words("in since until till circa c year the during before after") | {
    word.lower() for word in MONTHS
}
_COUNT_CUES = words("over than nearly almost seats holds capacity only approximately")


def _clock(hour: int, minutes: str) -> str:
    said = numbers.cardinal(str(hour % 12 or 12))
    return said if minutes == "00" else f"{said} {numbers.pair(minutes)}"


@rule(rf"{START}(?P<hour>[01]?\d|2[0-3])(?:[:.]?(?P<minutes>[0-5]\d))?{_HALF_DAY}")
def twelve_hour(match: Match) -> str:
    half = numbers.letters(match["half"][0] + "m")
    return f"{_clock(int(match['hour']), match['minutes'] or '00')} {half}{full_stop(match)}"


def _point_is_a_colon(match: Match) -> bool:
    """9.30 is a time after "at", or in a range, unless it measures something."""
    if re.match(rf"([-–][\d.]+)? ?({UNIT})", after(match)):
        return False
    return bool(
        last_word(before(match)).lower() in _CLOCK_CUES
        or re.match(r" ?([-–]|to) ?\d\d?\.[0-5][05]\b|[-–]\d\d? ?[ap]\.?m", after(match))
        or re.search(r"\b\d\d?\.[0-5][05] ?([-–]|to|and) ?$", before(match))
    )


@rule(rf"""{START}(?P<hour>[01]?\d|2[0-4])(?P<mark>[:.h]|(?<=0\d)(?=\d\d[ ]?h))
    (?P<minutes>[0-5]\d)(?::[0-5]\d)?
    (?!\d|[.:]\d)(?:[ ]?(?:hrs|h)\b|[ ](?P<named>noon|midday|midnight|o['’]clock)\b)?""")
def twenty_four_hour(match: Match) -> str | None:
    if match["mark"] == "." and not _point_is_a_colon(match):
        return None
    hour, minutes = int(match["hour"]), match["minutes"]
    if minutes == "00" and hour % 12 == 0:
        return "twelve noon" if hour == 12 and match["named"] != "midnight" else "midnight"
    said = _clock(hour, minutes)
    # 5:30 could be either half of the day; 05:30 and 17:30 could not.
    certain = hour > 12 or hour == 0 or match["hour"][0] == "0"
    if certain and not re.match(r" (in the (morn|aftern|even)|at night|tonight)", after(match)):
        return f"{said} {numbers.letters('pm' if 12 < hour < 24 else 'am')}"
    return f"{said} o'clock" if minutes == "00" else said


@rule(rf"{START}(?<!\w)(?P<hour>[01]\d|2[0-3])(?P<minutes>[0-5][05])(?!\w|[.,:]\d)(?:[ ]hrs\b)?")
def four_figures(match: Match) -> str | None:
    """1730 is also a year and a number, so something beside it must show that it is a time."""
    lead, rest, link = before(match), after(match), r" ?(?:[-–]|to|until|till|and) ?"
    is_early = match[0][0] == "0"
    is_time = (
        re.search(rf"\b0\d[0-5][05]{link}$", lead)
        or (is_early and (last_word(lead).lower() in _CLOCK_CUES or re.match(rf"{link}\d", rest)))
        or (last_word(lead) == "at" and re.match(r"$|[.,;)]| (?:on|and|daily|every|sharp)\b", rest))
    )
    if not is_time:
        return None
    hour = int(match["hour"])
    return f"{_clock(hour, match['minutes'])} {numbers.letters('pm' if hour > 11 else 'am')}"


def _the(match: Match) -> str:
    return "" if last_word(before(match)).lower() == "the" else "the "


@rule(rf"""{START}(?:\d{{4}}([-/])\d\d\1\d\d(?:T(?=\d))?
    |\d\d?([-/.])\d\d?\2(?:19|20)\d\d|\d\d?/\d\d?/\d\d)(?![-/.]?\d(?!\d(?:\d\d-|[:/])))""")
def numeric_date(match: Match) -> str | None:
    day, month, year = re.findall(r"\d+", match[0])
    if len(day) == 4:
        day, year = year, day
    elif int(month) > 12:
        day, month = month, day
    elif 1 <= int(day) <= 12 and int(day) != int(month):
        # Either may be the month. Where its document showed which, the month has been written in.
        figures = (numbers.cardinal(str(int(each))) for each in (day, month))
        return ", ".join([*figures, numbers.year(year)])
    if not (1 <= int(month) <= 12 and 1 <= int(day) <= 31):
        return None
    name = MONTH_NAMES[int(month) - 1]
    at = " at" if match[0].endswith("T") else ""
    return f"{_the(match)}{numbers.ordinal(day)} of {name} {numbers.year(year)}{at}"


def _days(match: Match) -> str:
    parts = re.findall(r"\d+|[-–]|\b(?:to|and|or|until)\b", match["days"])
    joined = (numbers.ordinal(p) if p.isdecimal() else f"{p} the" for p in parts)
    return re.sub(r"[-–] the", "to the", " ".join(joined))


def _month(match: Match) -> str:
    name = match["month"].rstrip(".")
    return SHORT_MONTHS.get(name, name)


@rule(rf"{START}(?<!\w){_DAYS}[ ](?:of[ ])?{_MONTH}")
def day_first(match: Match) -> str | None:
    if last_word(before(match)).lower() in LABELS:
        return None
    return f"{_the(match)}{_days(match)} of {_month(match)}{full_stop(match)}"


@rule(rf"\b{_MONTH}[ ](?:the[ ])?{_DAYS}(?!\w|[:.]\d|,\d{{3}}\b|[ ]?[ap]\.?m\b)")
def month_first(match: Match) -> str:
    return f"{_month(match)} the {_days(match)}"


@rule(rf"\b(?P<name>{any_of(SHORT_DAYS, SHORT_MONTHS)})\b\.?")
def short_name(match: Match) -> str | None:
    name = match["name"]
    if name in ("Sun", "Sat", "Wed", "Mon", "Jan", "Mar"):  # also words and names
        link = r"\.?(?:,? | ?[-–/&] ?| (?:to|and|or) )"
        near = rf"(?:\b{any_of(CALENDAR)}\b|\d)"
        if not (
            re.match(rf":?{link}{near}", after(match))
            or re.search(rf"(?:{near}{link}|\b(?:[Oo]n|[Ee]very|[Cc]losed|until) )$", before(match))
        ):
            return None
    return (SHORT_DAYS | SHORT_MONTHS)[name] + full_stop(match)


@rule(r"(?<![\w.,])['’]?(?P<start>\d{1,3},000|\d{1,4})['’]?s\b")
def plural(match: Match) -> str:
    """The 1920s, under-5s, 100s of them."""
    start = match["start"]
    said = numbers.number(start) if "," in start else numbers.year(start)
    said = "noughty" if start == "00" else said
    if after(match).startswith(" of "):
        said = said.removeprefix("one ")
    return numbers.plural(said)


_ERA = r"(?:AD|BCE?|CE|A\.D\.|B\.C\.)(?!\w)"


@rule(rf"\b(?P<era>{_ERA})[ ]?(?P<year>\d{{1,4}})\b(?!,\d)")
def era_first(match: Match) -> str:
    return f"{numbers.letters(match['era'].replace('.', ''))} {numbers.year(match['year'])}"


@rule(rf"{START}(?P<year>\d{{1,4}})[ ]?(?P<era>{_ERA})")
def era_last(match: Match) -> str:
    era = numbers.letters(match["era"].replace(".", ""))
    return f"{numbers.year(match['year'])} {era}{full_stop(match)}"


@rule(rf"{START}(?<!\w)(?P<year>1\d{{3}}|20\d\d)(?:[-–/](?P<end>\d\d))?(?!\w|[.,]\d)")
def year(match: Match) -> str | None:
    cue = last_word(before(match)).lower()
    rest = re.sub(r"^(?:[-–]| to )\d+|^\+", "", after(match))
    if cue in _COUNT_CUES or (cue not in _YEAR_CUES and counts_things(rest)):
        return None
    said = numbers.year(match["year"])
    return f"{said} to {numbers.pair(match['end'])}" if match["end"] else said


CLOCK_RULES = (twelve_hour, twenty_four_hour, four_figures)
CALENDAR_RULES = (day_first, month_first, short_name, era_first, era_last)
