"""Health and use, and the clock."""

import asyncio
import time
from collections import Counter
from collections.abc import Mapping
from datetime import datetime, timedelta
from functools import cache
from subprocess import TimeoutExpired, run
from typing import Annotated, TypeAlias
from zoneinfo import available_timezones

from fastapi import APIRouter, Query, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4
from pydantic import NaiveDatetime, field_validator

from firmware_app.admin.console import health_history
from firmware_app.admin.console.refusals import Refused
from firmware_app.admin.console.routes.common import At, Json, JsonRequest, as_csv, body_of, to_save
from firmware_app.admin.console.site import Site
from firmware_app.contracts.control import Module
from firmware_app.contracts.requests import ReadStatus
from firmware_app.modules.storage.calendar import NEVER_SET, Calendar

router = APIRouter()
Days: TypeAlias = Annotated[int, Query(ge=1, le=730)]
SET_TIME = ("timedatectl", "--no-ask-password", "set-time")
SETTING_S = 20
ZONES_APART = timedelta(days=2)
LAST_YEAR = 2099


class NewTime(JsonRequest):
    now: NaiveDatetime

    @field_validator("now")
    @classmethod
    def _is_likely(cls, now: datetime) -> datetime:
        if not NEVER_SET.year <= now.year <= LAST_YEAR:
            raise ValueError(f"please give a year from {NEVER_SET.year} to {LAST_YEAR}")
        return now


@router.get("/api/health")
async def health(site: At) -> Json:
    """Gives `version`, `profile`, `uptime_s`, `asleep`, `hot`, `devices`, `troubles`,
    `temperature_c`, `memory`, `disk`, `frames`, `late_frames` and `gaps_ms`. Its `history` has a
    row a minute for the last day, and starts again with Usher.
    """
    now = site.health_history.now(site.appliance.health())
    return now | {"history": list(site.health_history.history)}


@router.get("/api/health.csv")
async def health_csv(site: At) -> Response:
    """Gives the `history` of `/api/health` as a CSV file."""
    return as_csv("health.csv", health_history.COLUMNS, site.health_history.history)


@router.get("/api/doctor")
async def doctor(site: At) -> Json:
    """Gives the `findings` of `usher doctor --quick`, each with `check`, `grade`, `text` and
    `cure`.
    """
    site.require_ready()
    return {"findings": await site.jobs.in_child("doctor")}


@router.get("/api/doctor.txt")
async def doctor_report(site: At) -> Response:
    """Gives the same as a file, which holds nothing about any visitor."""
    now = site.health_history.now(site.appliance.health())
    lines = [f"Usher {now['version']}, {now['profile']}, {site.clock.local():%F %H:%M}", ""]
    for each in (await doctor(site))["findings"]:
        lines.append("{grade:<8} {check:<12} {text} {cure}".format_map(each).rstrip())
    return Response("\n".join(lines) + "\n", 200, to_save("usher-doctor.txt"), "text/plain")


@router.get("/api/usage")
async def usage(site: At, days: Days = 30) -> Json:
    """Takes the query `days` (30, up to 730). Gives `visits`, `turns`, `answered`, `unanswered`,
    `share_answered` and `mean_gap_ms` for each of those `days` and in `total`, with null for a
    share or a mean of nothing.
    """
    today = site.clock.local().date()
    span = [today - timedelta(days=back) for back in reversed(range(days))]
    counts = await site.store(Module.CONTROL).daily_counts(span[0], today + ZONES_APART)
    # After a move to an earlier time zone, today's first visits are dated tomorrow.
    ahead = [Counter(counts.pop(day)) for day in list(counts) if day >= today]
    counts[today] = sum(ahead, Counter())
    return {
        "days": [{"day": day.isoformat()} | _use(counts.get(day, {})) for day in span],
        "total": _use(sum(map(Counter, counts.values()), Counter())),
    }


@router.get("/api/usage.csv")
async def usage_csv(site: At, days: Days = 30) -> Response:
    """Takes the query `days`, and gives the `days` of `/api/usage` as a CSV file."""
    rows = (await usage(site, days))["days"]
    return as_csv("usage.csv", list(rows[0]), rows)


@router.get("/api/metrics")
async def prometheus(site: At) -> Response:
    """Gives the kiosk's health and today's use in Prometheus's text format."""
    today, status = (await usage(site, 1))["total"], await site.ask(ReadStatus())
    now = site.health_history.now(site.appliance.health())
    text = health_history.prometheus_text(now, today, len(status["escalations"]))
    return Response(text, media_type=CONTENT_TYPE_PLAIN_0_0_4)


@router.get("/api/clock")
def clock(site: At) -> Json:
    """Gives the time `now`, the `zone` in force, and the names of all the `zones` that the setting
    `clock.zone` takes.
    """
    zone = site.settings.clock.zone or time.strftime("%Z")
    return {"now": f"{site.clock.local():%FT%T}", "zone": zone, "zones": _zones()}


@router.put("/api/clock")
async def set_clock(site: At, request: Request) -> Json:
    """Takes `now`, sets the computer's clock to it, and gives the same as `GET`. It is 409 where
    Usher may not set the clock.
    """
    given = await body_of(request, NewTime)
    await asyncio.to_thread(_set_time, site, given.now)
    return await asyncio.to_thread(clock, site)


def _set_time(site: Site, now: datetime) -> None:
    """As seconds since 1970, because Usher's time zone need not be the system's."""
    advice = "Set it on the computer itself."
    command = [*SET_TIME, f"@{now.timestamp():.0f}"]
    try:
        done = run(command, capture_output=True, text=True, timeout=SETTING_S)
    except (OSError, TimeoutExpired) as error:
        raise Refused(409, f"Usher cannot set this computer's clock. {advice}") from error
    if "Automatic time synchronization" in done.stderr:
        raise Refused(409, "This clock is set by the network. If it looks wrong, check the zone.")
    if done.returncode:
        why = done.stderr.strip().partition("\n")[0].rstrip(".")
        raise Refused(409, f"Usher may not set this computer's clock ({why}). {advice}")
    Calendar(site.data, site.clock).accept_earlier()


@cache
def _zones() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


def _use(counts: Mapping[str, int]) -> Json:
    count = Counter(counts)
    asked, gaps = count["answered"] + count["unanswered"], count["gaps"]
    return {name: count[name] for name in ("visits", "turns", "answered", "unanswered")} | {
        "share_answered": round(count["answered"] / asked, 3) if asked else None,
        "mean_gap_ms": round(count["gap_ms"] / gaps) if gaps else None,
    }
