"""Days of the week: their names, ranges and groups."""

import re
from dataclasses import dataclass

from firmware_app.language.en.written.times import TO

NAMES = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
DAY = (
    r"(?:(?:mon|tues|wednes|thurs|fri|satur|sun)days?|mon|tues?|weds?|thu(?:rs?)?|fri|sat|sun)\b\.?"
)
_LETTERS = r"(?-i:Mo|Tu|We|Th|Fr|Sa|Su)\b"
DAYS = (
    r"(?P<daily>daily|every ?day(?: of the week)?|(?:7|seven) days(?: a week)?|all week|nightly)\b"
    r"|(?P<group>week ?days?|weekends?)\b|(?P<working>(?-i:M ?[-–] ?F))\b"
    rf"|(?P<first>{DAY}|{_LETTERS}(?={TO}))(?:{TO}(?P<last>{DAY}|{_LETTERS}))?"
)
EVERY_DAY = frozenset(range(7))
_NTH = r"(?:[1-5](?:st|nd|rd|th)|first|second|third|fourth|fifth|last)"
_SKIPS_WEEKS = re.compile(
    r"\b(?:(?:bi-?)?monthly|fortnight(?:ly)?|bi-?weekly|quarterly|alternat(?:e|ing)"
    r"|(?:once|twice|times|days?) (?:a|per|each|every) (?:month|term|quarter|year)"
    r"|\d+ \w+ (?:a|per|each) (?:term|year)"
    r"|(?:(?:of|in) the|each|every) month"
    r"|every (?:other|(?:[2-9]|two|three|four|six) (?:week|month)s)"
    rf"|{_NTH} (?:{DAY}|weeks?)|{_NTH} ?(?:and|&|,|/) ?{_NTH}(?! ?\w))(?!\w)",
    re.I,
)


@dataclass(frozen=True)
class Days:
    numbers: frozenset[int]
    group: str = ""  # "weekdays" or "weekends", if that was the operator's word
    apart: bool = False  # they are besides the dates next to them, and not within those


def skips_weeks(text: str) -> bool:
    """Whether it says that something happens less often than every week."""
    return bool(_SKIPS_WEEKS.search(text)) and not re.search(r"(?<![\w-])weekly", text, re.I)


def number(name: str) -> int:
    return [day[:2] for day in NAMES].index(name[:2].title())


def days_of(found: re.Match[str]) -> Days:
    """Reads a match of DAYS."""
    if found["daily"]:
        return Days(EVERY_DAY)
    if "end" in (found["group"] or "").lower():
        return Days(frozenset({5, 6}), "weekends")
    if found["group"] or found["working"]:
        return Days(frozenset(range(5)), "weekdays")
    first, last = number(found["first"]), number(found["last"] or found["first"])
    return Days(frozenset((first + step) % 7 for step in range((last - first) % 7 + 1)))
