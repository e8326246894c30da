"""The fixed lines of English, and the forms that their templates can put a value in."""

from collections.abc import Iterable
from datetime import datetime, time, timedelta
from pathlib import Path

from firmware_app.language.en.spoken.vocabulary import UNITS
from firmware_app.language.en.written import weekdays
from firmware_app.language.en.written.grammar import capital, listed, the
from firmware_app.language.lines import Lines


def clock(moment: datetime | time) -> str:
    return f"{moment:%-I:%M}".removesuffix(":00") + f" {'am' if moment.hour < 12 else 'pm'}"


def span(wait: timedelta) -> str:
    hours, minutes = divmod(max(1, round(wait.total_seconds() / 60)), 60)
    counts = ((hours, "hour"), (minutes, "minute"))
    return listed([f"{count} {unit}{'s' * (count > 1)}" for count, unit in counts if count])


def in_words(count: int, up_to: int = 10) -> str:
    return UNITS[count - 1] if 0 < count <= up_to else str(count)


def _quoted_topics(labels: Iterable[str]) -> str:
    return listed([f"“{label.rstrip('?')}”" for label in labels], "or")


def _halves(code: str) -> str:
    digits = "".join(filter(str.isdigit, code))
    return f"{digits[:4]} {digits[4:]}"


LINES = Lines(
    Path(__file__).with_name("lines"),
    forms={
        "the": the,
        "capital": capital,
        "words": in_words,
        "clock": clock,
        "span": span,
        "weekday": lambda day: weekdays.NAMES[day.weekday()],
        "list": listed,
        "and": " and ".join,
        "or": ", or ".join,
        "choices": lambda names: ", or ".join(map(the, names)),
        "topics": _quoted_topics,
        "halves": _halves,
    },
    is_singular=lambda count: count == 1,
)
