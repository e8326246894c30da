"""Fills in a phrasebook's templates. Babel knows each language's dates, lists and names.

It is imported on first use, so that a light command stays quick.
"""

import itertools
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import date, datetime, timedelta
from typing import Any

from firmware_app.contracts.documents import When
from firmware_app.contracts.language.phrases import Phrasebook
from firmware_app.contracts.language.stated import Saying, Stated

WEEK_DAYS = 7
_A_MONDAY = date(2001, 1, 1)


def forms(code: str) -> dict[str, Callable[[Any], str]]:
    def weekday(day: date) -> str:
        from babel.dates import format_date

        return format_date(day, "EEEE", code)

    def month(day: date) -> str:
        from babel.dates import format_skeleton

        return format_skeleton("MMMMd", datetime(day.year, day.month, day.day), locale=code)

    def in_full(day: date) -> str:
        from babel.dates import format_date

        return format_date(day, "full", code)

    def ahead(wait: timedelta) -> str:
        """In minutes up to three hours, since Babel rounds to one unit."""
        from babel.dates import format_timedelta

        return format_timedelta(wait, "minute", 3, add_direction=True, locale=code)

    return {
        "clock": lambda moment: f"{moment.hour}:{moment.minute:02}",
        "weekday": weekday,
        "month": month,
        "day": lambda day: f"{weekday(day)} {month(day)}",
        "date": in_full,
        "ahead": ahead,
        "topics": lambda labels: _listed((f"“{e.strip('¿? ')}”" for e in labels), code, "or"),
    }


def languages_named(codes: Sequence[str], code: str) -> str:
    from babel import Locale

    return _listed((Locale(code).languages[each] for each in codes), code)


def filled_in(book: Phrasebook, stated: Stated, translated: Mapping[str, str]) -> str:
    whens = "; ".join(_when(book, each, stated.saying is Saying.HOURS) for each in stated.whens)
    said = book.line(
        f"stated.{stated.saying}",
        at=stated.at,
        wait=timedelta(seconds=stated.wait_s),
        amount=stated.amount,
        whens=whens,
        venue=stated.name,
    )
    name, where = (translated.get(each, each) for each in (stated.name, stated.where))
    if name and stated.saying is not Saying.THIS_IS:
        said = book.line("stated.named", name=name, said=said)
    said = f"{said} {book.line('stated.where', where=where)}" if where else said
    return said[0].upper() + said[1:]


def _when(book: Phrasebook, when: When, is_opening: bool) -> str:
    first, last, start, end = when.first_day, when.last_day, when.start, when.end
    parts = [book.line("when.closed" if when.closed else "when.open")] * (is_opening or when.closed)
    if first and first == last:
        parts.append(forms(book.code)["day"](first))
    else:
        if first or last:
            key = "dates" if first and last else "since" if first else "through"
            parts.append(book.line(f"when.{key}", first=first, last=last))
        if when.weekdays or not when.closed:
            parts.append(_weekdays(book, when.weekdays))
    if start or end:
        key = "span" if start and end else "until" if end else "from" if is_opening else "at"
        parts.append(book.line(f"when.{key}", start=start, end=end))
    return " ".join(parts)


def _weekdays(book: Phrasebook, numbers: Sequence[int]) -> str:
    if len(numbers) in (0, WEEK_DAYS):
        return book.line("when.daily")
    named: list[str] = []
    for _, run in itertools.groupby(enumerate(sorted(numbers)), lambda each: each[1] - each[0]):
        days = [_A_MONDAY + timedelta(number) for _, number in run]
        as_a_run = [book.line("when.days", first=days[0], last=days[-1])]
        named += as_a_run if len(days) > 2 else map(forms(book.code)["weekday"], days)
    return _listed(named, book.code)


def _listed(items: Iterable[str], code: str, style: Any = "standard") -> str:
    from babel.lists import format_list

    return format_list(list(items), style, code)
