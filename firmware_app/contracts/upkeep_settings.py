"""The settings for running unattended: the console, opening hours, the clock, backups and heat."""

import re
from datetime import datetime, timedelta
from typing import Annotated, Self, TypeAlias
from zoneinfo import available_timezones

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from firmware_app.contracts.table import TIME, Mark, Table

_SPAN = rf"{TIME}-({TIME}|24:00)"
_SPANS = rf"^({_SPAN}(, ?{_SPAN})*)?$"
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_CLOCK = r"(\d\d?)(?:[:.](\d\d))? *([ap]m)?"
_TYPED_SPAN = re.compile(rf" *{_CLOCK} *(?:[-–—]|to) *{_CLOCK} *", re.I)


def _as_stored(typed: object) -> object:
    """Hours as people write them: "9:30-5:00", "10.00-16.00", "9am to 5pm", "Closed"."""
    if not isinstance(typed, str) or len(typed) > 100:
        return typed
    if typed.strip().lower() in ("", "closed"):
        return ""
    spans = []
    for part in typed.split(","):
        if not (found := _TYPED_SPAN.fullmatch(part)):
            return typed
        opens, closes = _minutes(*found.groups()[:3]), _minutes(*found.groups()[3:])
        # "10:00-02:00" runs past midnight, but "10-2" ends in the afternoon.
        if len(found[4]) == 1 and not found[6] and closes <= opens < closes + 12 * 60:
            closes += 12 * 60
        elif not (found[3] or found[1][1:]) and opens < 6 * 60 and (found[6] or not found[4][1:]):
            return typed  # "2-5" may be by day or by night
        spans.append("-".join(f"{each // 60:02}:{each % 60:02}" for each in (opens, closes)))
    return typed if re.fullmatch(_SPANS, typed) else ", ".join(spans)


def _minutes(hour: str, minute: str | None, half: str | None) -> int:
    if int(minute or 0) > 59 or (half and int(hour) > 12):
        raise ValueError("there is no such time of day")
    hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour)
    return 60 * hours + int(minute or 0)


Spans: TypeAlias = Annotated[
    str, Field(max_length=100, pattern=_SPANS), BeforeValidator(_as_stored)
]
HostName: TypeAlias = Annotated[str, Field(max_length=253, pattern=r"^[a-zA-Z0-9][a-zA-Z0-9.-]*$")]


class ConsoleSettings(Table):
    session_hours: Annotated[float, Field(ge=0.1, le=720), Mark.EDITABLE]
    hosts: Annotated[list[HostName], Field(max_length=20)]


class OpeningHours(Table):
    on: bool
    monday: Spans
    tuesday: Spans
    wednesday: Spans
    thursday: Spans
    friday: Spans
    saturday: Spans
    sunday: Spans

    def is_open(self, now: datetime) -> bool:
        """A span that ends no later than it begins runs past midnight."""
        time = f"{now:%H:%M}"
        today, yesterday = self._spans(now), self._spans(now - timedelta(days=1))
        return (
            not self.on
            or any(start <= time and (time < end or end <= start) for start, end in today)
            or any(time < end <= start for start, end in yesterday)
        )

    def opens_after(self, now: datetime) -> datetime | None:
        days = (now + timedelta(days=ahead) for ahead in range(8))
        starts = (f"{day:%F}T{start}" for day in days for start, _ in self._spans(day))
        return min((at for at in map(datetime.fromisoformat, starts) if at > now), default=None)

    def _spans(self, day: datetime) -> list[tuple[str, str]]:
        spans = getattr(self, WEEKDAYS[day.weekday()]).replace(",", " ").split()
        return [(span[:5], span[6:]) for span in spans]


def _known_zone(name: str) -> str:
    if name and name not in available_timezones():
        raise ValueError("there is no such time zone; give one like Europe/Paris")
    return name


class ClockSettings(Table):
    zone: Annotated[str, AfterValidator(_known_zone)]


class Backup(Table):
    folder: Annotated[str, Field(max_length=500, pattern=r"^(/[^\x00]*)?$")]
    keep: Annotated[int, Field(ge=1, le=60)]


class Heat(Table):
    hot_c: Annotated[float, Field(ge=40, le=110)]
    cool_c: Annotated[float, Field(ge=30, le=105)]

    @model_validator(mode="after")
    def _cools_below_hot(self) -> Self:
        if self.cool_c >= self.hot_c:
            raise ValueError("cool_c must be below hot_c")
        return self
