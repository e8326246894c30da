"""iCalendar files: each time that an event happens in the coming year, as a row of a table."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from math import prod
from pathlib import Path
from typing import Any

import icalendar
import recurring_ical_events

from firmware_app.contracts.blocks import Block, LeftOut, Row, Table
from firmware_app.contracts.errors import UsherError
from firmware_app.language import language
from firmware_app.modules.domain.ingest import limits
from firmware_app.modules.domain.ingest.formats.source import parsing, text_of

_DAY = timedelta(days=1)
_PER_DAY = {"HOURLY": 24, "DAILY": 1, "WEEKLY": 1, "MONTHLY": 1, "YEARLY": 1}
# With these a short period may never match, and the library would search to the year 9999.
_RARE_DAYS = {"BYMONTHDAY", "BYYEARDAY", "BYWEEKNO", "BYSETPOS"}


def read(path: Path, today: date) -> list[Block | LeftOut]:
    end = today + limits.CALENDAR_DAYS * _DAY
    left_out: list[LeftOut] = []
    rows: list[tuple[str, ...]] = []
    # Spaces at the end of a line count only where the next line continues it.
    text = re.sub(r"(?<![ \t])[ \t]+$(?!\n[ \t])", "", text_of(path).strip(), flags=re.M)
    with parsing("a calendar"):
        # As bytes, because the library would take a text of one line for the name of a file.
        calendars = icalendar.Calendar.from_ical(text.encode(), multiple=True)
        if not calendars:
            raise ValueError("no calendar is complete")
        steps = 0
        for calendar, events in (each for whole in calendars for each in _series(whole)):
            name = _name(events[0])
            if why := next(filter(None, map(_fault, events)), ""):
                left_out.append(LeftOut("", name, why))
                continue
            steps += sum(_steps(event, end) for event in events)
            limits.check(steps, limits.CALENDAR_STEPS, "repeats since its events began")
            try:
                found = recurring_ical_events.of(calendar).between(today, end)
            except ValueError:
                left_out.append(LeftOut("", name, "its dates or its rule for repeating are faulty"))
                continue
            for event in found:
                if why := _unspoken(event):
                    left_out.append(
                        LeftOut(str(_local(event["DTSTART"].dt))[:10], _name(event), why)
                    )
                else:
                    rows.append(_cells(event))
            limits.check(len(rows), limits.CALENDAR_EVENTS, "events in the coming year")
            if not found and str(_local(events[0]["DTSTART"].dt)) >= str(end):
                left_out.append(LeftOut("", name, "it is more than a year away"))
    if not rows and not left_out:
        raise UsherError("it has no events in the coming year. Export the calendar again.")
    rows.sort(key=lambda cells: (cells[1], cells[3]))
    body = (Row(cells, f'"{cells[0]}" on {cells[1]}') for cells in rows)
    return [Table((Row(language.documents.event_header()), *body), headed=True), *left_out]


def _series(whole: Any) -> Iterator[tuple[Any, list[Any]]]:
    """Each event with its exceptions, in a calendar of its own, so that a fault spoils only it."""
    series: dict[object, list[Any]] = {}
    for event in whole.walk("VEVENT"):
        series.setdefault(str(event.get("UID", "")) or id(event), []).append(event)
    for events in series.values():
        calendar = icalendar.Calendar()
        calendar.update({key: whole[key] for key in ("X-WR-TIMEZONE", "CALSCALE") if key in whole})
        calendar.subcomponents = events
        yield calendar, events


def _rules(event: Any) -> list[Any]:
    rules = event.get("RRULE", [])
    return rules if isinstance(rules, list) else [rules]


def _fault(event: Any) -> str:
    needed = ("DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE", "RECURRENCE-ID")
    if "DTSTART" not in event or any(name in needed for name, _ in event.errors):
        return "its dates or its rule for repeating are faulty"
    start = event["DTSTART"]
    if "TZID" in start.params and isinstance(start.dt, datetime) and not start.dt.tzinfo:
        return "its time zone is unknown"
    for rule in _rules(event):
        period = str(rule.get("FREQ", [""])[0])
        is_rare = period in ("HOURLY", "DAILY") and _RARE_DAYS & set(rule)
        if period not in _PER_DAY or is_rare or rule.get("INTERVAL", [1])[0] < 1:
            return "it repeats in a way that cannot be followed"
    return ""


def _steps(event: Any, end: date) -> int:
    """At most how many repeats the library goes through, since it starts from the first."""
    steps = 0
    for rule in _rules(event):
        last = min(end.toordinal(), rule.get("UNTIL", [end])[0].toordinal())
        period = str(rule["FREQ"][0])
        days = max(0, last - event["DTSTART"].dt.toordinal())
        if period not in ("HOURLY", "DAILY"):
            days = days * len(rule.get("BYDAY", [0])) // 7
        times = prod(len(rule.get(part, [0])) for part in ("BYHOUR", "BYMINUTE", "BYSECOND"))
        most = days * _PER_DAY[period] * times
        count = rule.get("COUNT", [most])[0]
        steps += min(most, count) if count > 0 else most
    return steps


def _unspoken(event: Any) -> str:
    if _is_private(event):
        return "it is marked private"
    status = str(event.get("STATUS", "")).upper()
    if status in ("CANCELLED", "TENTATIVE"):
        return "it is cancelled" if status == "CANCELLED" else "it is not confirmed"
    return "" if str(event.get("SUMMARY", "")).strip() else "it has no name"


def _is_private(event: Any) -> bool:
    return str(event.get("CLASS", "PUBLIC")).upper() != "PUBLIC"


def _name(event: Any) -> str:
    name = "" if _is_private(event) else str(event.get("SUMMARY", "")).strip()
    return name or "an event"


def _local(moment: date) -> date:
    """On the device's clock, which is the venue's."""
    if isinstance(moment, datetime) and moment.tzinfo:
        return moment.astimezone().replace(tzinfo=None)
    return moment


def _cells(event: Any) -> tuple[str, ...]:
    start, end = _local(event["DTSTART"].dt), _local(event["DTEND"].dt)
    first, last, times = f"{start:%Y-%m-%d}", "", ("", "")
    if isinstance(start, datetime) and end - start < _DAY:
        times = (f"{start:%H:%M}", f"{end:%H:%M}" if end > start else "")
    else:
        # The end is the first moment after it. Times would be taken to hold for each of its days.
        final = end - (timedelta(seconds=1) if isinstance(end, datetime) else _DAY)
        last = f"{final:%Y-%m-%d}" if final.toordinal() > start.toordinal() else ""
    place, note = (str(event.get(key, "")).strip() for key in ("LOCATION", "DESCRIPTION"))
    return _name(event), first, last, *times, place, note
