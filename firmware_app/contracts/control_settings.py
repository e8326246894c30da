"""The settings for escalation, GPIO lines, retention and outside MCP clients."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from firmware_app.contracts.commands import Words
from firmware_app.contracts.table import Hours, Line, Table

Days: TypeAlias = Annotated[float, Field(ge=0, le=3650)]
LineName: TypeAlias = Annotated[str, Field(pattern=r"^[a-zA-Z][\w -]{0,39}$")]


class ControlSettings(Table):
    approval_s: Annotated[float, Field(ge=2, le=120)]
    fallback_s: Annotated[float, Field(ge=5, le=900)]
    fallback_message: Words
    failures: Annotated[int, Field(ge=0, le=20)]
    staff_line: str


class Output(Table):
    gpio: Annotated[int, Field(ge=2, le=27)]
    active_low: bool = False
    pulse_s: Annotated[float, Field(ge=0.02, le=30)] = 1.0
    rest_s: Annotated[float, Field(ge=0, le=3600)] = 5.0
    asked_by: list[Words] = Field(default_factory=list, max_length=50)
    said: Words | None = None
    who: Literal["anyone", "identified"] = "anyone"
    hours: Hours = ""
    place: Line | None = None


class Retention(Table):
    replies_days: Days
    trace_days: Days
    escalations_days: Days
    unanswered_days: Days
    counts_days: Days
    denials_days: Days


class Mcp(Table):
    on: bool
