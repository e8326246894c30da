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


@dataclass(frozen=True)
class Days:
    numbers: frozenset[int]
    group: str = ""  # "weekdays" or "weekends", if that was the operator's word
    apart: bool = False  # they are besides the dates next to them, and not within those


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
