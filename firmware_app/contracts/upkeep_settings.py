"""The settings for running unattended: the console, opening hours, the clock, backups and heat."""

from datetime import datetime, timedelta
from typing import Annotated, Self, TypeAlias
from zoneinfo import available_timezones

from pydantic import AfterValidator, Field, model_validator

from firmware_app.contracts.table import TIME, Mark, Table

_SPAN = rf"{TIME}-({TIME}|24:00)"
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
Spans: TypeAlias = Annotated[str, Field(max_length=100, pattern=rf"^({_SPAN}(, ?{_SPAN})*)?$")]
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
