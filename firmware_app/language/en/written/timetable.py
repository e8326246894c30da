"""Puts together the cells that say when: a day here, a start there, a label on each edge."""

import re

from firmware_app.contracts.documents import Passage
from firmware_app.language.en.written import nouns
from firmware_app.language.en.written.context import LIMITING, Context, fact
from firmware_app.language.en.written.dates import Calendar
from firmware_app.language.en.written.events import quote_event, tell_event
from firmware_app.language.en.written.grammar import head_noun, inline, stems
from firmware_app.language.en.written.hours import quote_hours, tell_hours
from firmware_app.language.en.written.lines import read_line
from firmware_app.language.en.written.places import is_place
from firmware_app.language.en.written.schedule import Slot, pieces_of, read_pieces, scan

_MIDNIGHT = re.compile(r"(?<=\d)[ T]0?0:00(?::00)?(?:\.0+)?Z?$|(?<=\d) 12:00(?::00)? AM$", re.I)
_PARTS_OF_DAY = {"morning", "afternoon", "evening", "am", "pm"}


def join_cells(
    days: list[str],
    last: str,
    starts: list[str],
    ends: list[str],
    times: list[str],
    calendar: Calendar,
) -> tuple[str, str]:
    """The days as one text, and the times as another."""
    days = [_MIDNIGHT.sub("", day) for day in days]  # a spreadsheet's way to write no time
    last = _MIDNIGHT.sub("", last)
    if not starts and times and ends:
        starts, times = times[:1], times[1:]
    spans = []
    for start, end in zip([*starts, *[""] * len(ends)], [*ends, *[""] * len(starts)], strict=False):
        (first_day, start), (last_day, end) = _split(start, calendar), _split(end, calendar)
        days += [first_day] * bool(first_day and first_day not in days)
        last = last or last_day
        if start and end and start != end and "closed" not in (start.lower(), end.lower()):
            spans.append(f"{start} to {end}")
        elif start or end:
            spans.append(start or (end if end.isalpha() else f"until {end}"))
    if last and last not in days:
        days[-1:] = [f"{days[-1]} to {last}" if days else f"until {last}"]
    spans = [f"at {text}" if re.fullmatch(r"\d{1,4}", text) else text for text in (*spans, *times)]
    return ", ".join(days), ", ".join(spans)


def _split(cell: str, calendar: Calendar) -> tuple[str, str]:
    """A start or an end may hold a date, a time or both."""
    cell = _MIDNIGHT.sub("", re.sub(r"^(?:1899-12-3[01]|1900-01-01)[ T]", "", cell))
    found = scan(cell, calendar)
    if found and not isinstance(found[0].value, str) and Slot([found[0].value]).dates:
        return cell[: found[0].end], cell[found[0].end :].lstrip(" ,T")
    return "", cell


def tell_hours_cells(
    name: str, days: str, times: str, context: Context, note: str = ""
) -> list[Passage]:
    if not read_pieces(times, context.calendar) and (
        aside := re.fullmatch(r"(.+) \((.+)\)", times)
    ):
        times, note = aside[1], "; ".join(filter(None, (aside[2], note)))
    when = read_pieces(times, context.calendar)
    found = scan(days, context.calendar)
    day_pieces = pieces_of(found)
    # In "Summer (April to September)" the dates say it all.
    others = {token.value for token in found if token.is_other}
    clear = not others or (Slot(day_pieces).dates and others <= LIMITING | {"high", "low", "hours"})
    told = tell_hours(name, [*day_pieces, *when], context, note) if when and clear else []
    return told or [quote_hours(name, days, times + f" ({inline(note)})" * bool(note), context)]


def tell_grid_cell(
    label: str, header: str, cell: str, where: str, note: str, context: Context
) -> list[Passage]:
    edges = [edge for edge in (label, header) if edge and edge.lower() not in _PARTS_OF_DAY]
    timing = [
        e
        for e in edges
        if read_pieces(e, context.calendar) or (stems(e) & LIMITING and not context.without_when(e))
    ]
    names = [edge for edge in edges if edge not in timing]
    pieces = [piece for edge in timing for piece in read_pieces(edge, context.calendar)]
    own = read_pieces(cell, context.calendar)
    if own or (context.is_hours and not Slot(pieces).spans):
        name = context.without_when(names[0]) if names else ""
        is_part = head_noun(name) in nouns.PLACES - nouns.EVENTS
        ranged = Slot(own).closed or all(span.end for span in Slot(own).spans)
        if not name or context.is_hours or (ranged and (is_part or not context.is_events)):
            return tell_hours_cells(name, ", ".join(timing), cell, context, note)
        return tell_event(names[0], [*pieces, *own], where, context, note) or [
            quote_event(names[0], ", ".join(timing), cell, where, note)
        ]
    told = []
    for entry in (
        cell.split("; ") if re.search(r"\d[:.]\d\d|\d ?[ap]m", cell) else [cell.replace("; ", ", ")]
    ):
        line = "\t".join([*timing, entry, *([where] if where else []), *names])
        if not Slot(pieces_of(scan(entry, context.calendar))).spans and not re.search(
            r"[,(]", entry
        ):
            place = where or next((name for name in names if is_place(name)), "")
            remark = "; ".join(filter(None, [note, *(name for name in names if name != place)]))
            found = tell_event(entry, pieces, place, context, note, "" if note else remark)
        else:
            found = read_line(line, context)
        told += found or [fact(f"{', '.join(edges)}: {entry}")]
    return told
