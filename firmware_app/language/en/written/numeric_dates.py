"""Puts the month into a date such as 03/04/2030, while the order of its document is known."""

import re

from firmware_app.contracts.documents import DateOrder
from firmware_app.language.en.spoken.vocabulary import MONTH_NAMES

_EITHER_WAY = re.compile(
    r"(?<![\w./-])(?P<first>0?[1-9]|1[0-2])(?P<mark>[-/.])(?P<second>0?[1-9]|1[0-2])(?P=mark)"
    r"(?P<year>(?:19|20)\d\d|(?<=/)\d\d)(?![\w/]|\.\d)"
)
_ENDS_A_RANGE = re.compile(r"(?<=/\d{4})-(?=\d\d?/\d\d?/\d{4})")


def with_months_named(text: str, order: DateOrder | None) -> str:
    def named(found: re.Match[str]) -> str:
        first, second, year = int(found["first"]), int(found["second"]), found["year"]
        year = year if len(year) == 4 else f"’{year}"
        if order == "mdy":
            return f"{MONTH_NAMES[first - 1]} {second}, {year}"
        return f"{first} {MONTH_NAMES[second - 1]} {year}"

    return _EITHER_WAY.sub(named, _ENDS_A_RANGE.sub(" to ", text)) if order else text
