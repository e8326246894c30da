"""Rows of events and of opening hours, and timetables with days or times along both edges."""

import re
from functools import partial
from itertools import pairwise

from firmware_app.contracts.documents import Passage
from firmware_app.contracts.errors import UsherError
from firmware_app.language.en.written import nouns
from firmware_app.language.en.written.columns import Role
from firmware_app.language.en.written.context import LIMITING, Context, fact
from firmware_app.language.en.written.dates import Calendar
from firmware_app.language.en.written.events import (
    event_name,
    is_called_off,
    is_caveat,
    quote_event,
    tell_event,
    without_contacts,
)
from firmware_app.language.en.written.grammar import head_noun, inline, singulars, the
from firmware_app.language.en.written.hours import quote_hours, tell_hours
from firmware_app.language.en.written.lines import read_line
from firmware_app.language.en.written.places import is_place, join_places
from firmware_app.language.en.written.schedule import CLOSED, Slot, pieces_of, read_pieces, scan
from firmware_app.language.en.written.tables.record import Record

_MIDNIGHT = re.compile(r"(?<=\d)[ T]0?0:00(?::00)?(?:\.0+)?Z?$|(?<=\d) 12:00(?::00)? AM$", re.I)
_PARTS_OF_DAY = {"morning", "afternoon", "evening", "am", "pm"}

# A "Closed rehearsal" is an event.
_SHUT = re.compile(r"closed(?:(?: ?[:–-])? ((?:(?<=[:–-] )|for |due to ).+))?", re.I)


def event_row(record: Record, context: Context, title: str = "") -> list[Passage]:
    title = title or record.pop(record.column(Role.EVENT, Role.NAME, Role.OTHER, Role.NOTE))
    days, times = _when(record, context.calendar)
    where = join_places(record.take_all(Role.PLACE, Role.WHERE))
    if not title and (days or times):
        raise UsherError("the event has no name. Put one in a column headed Event.")
    if not title:
        return []
    if (shut := _SHUT.fullmatch(title)) and days and not (times or where):
        return _hours_cells("", days, CLOSED, context, shut[1] or "") + record.leftovers(
            title, title
        )
    day_pieces, time_pieces = (read_pieces(text, context.calendar) for text in (days, times))
    notes = [n for n, role in enumerate(record.roles) if role is Role.NOTE]
    caveats = [record.pop(n) for n in notes if is_caveat(record.cells[n])]
    caveats += [record.pop(n) for n, cell in enumerate(record.cells) if is_called_off(cell)]
    told = []
    if day_pieces or not days:
        pieces = [*day_pieces, *time_pieces]
        told = tell_event(
            title, pieces, where, context, "; ".join(caveats), "" if time_pieces else times
        )
    if not told and (days or times or where):
        said = Slot(time_pieces).say_times() if not Slot(time_pieces).has_day else ""
        told = [quote_event(title, days, said or times, where, "; ".join(caveats))]
    return told + record.leftovers(event_name(title), without_contacts(title))


def hours_row(record: Record, context: Context, name: str = "") -> list[Passage]:
    name = name or record.pop(record.column(Role.PLACE, Role.NAME))
    days, times = _when(record, context.calendar)
    note = record.take(Role.NOTE)
    if not times:
        times, note = (CLOSED, note) if context.is_closures else (note, "")
    if days:  # a column such as "Last entry" holds for these days only
        others = record.take_all(*Role)
        note = "; ".join(filter(None, [note, *(f"{inline(n)} {value}" for n, value in others)]))
    told = _hours_cells(name, days, times, context, note) if times else []
    return told + record.leftovers(the(name or context.owner or context.title), name)


def grid_row(record: Record, context: Context) -> list[Passage]:
    """Each cell is read with the labels of its row and its column."""
    labelled = not read_pieces(record.headers[0], context.calendar)
    label = record.pop(0) if labelled else ""
    where = join_places(record.take_all(Role.PLACE, Role.WHERE))
    note = record.take(Role.NOTE)
    told = []
    for header, cell in zip(record.headers, record.cells, strict=True):
        if cell:
            rule = partial(_grid_cell, label, header, cell, where, note, context)
            told += context.read("", f"{label} {header}: {cell}".strip(), rule)
    return told


def _when(record: Record, calendar: Calendar) -> tuple[str, str]:
    """The row's days and its times, each as one text."""
    days = [value for _, value in record.take_all(Role.SEASON, Role.DAY)]
    last = record.take(Role.LAST_DAY)
    starts = [value for _, value in record.take_all(Role.START, Role.OPENS)]
    ends = [value for _, value in record.take_all(Role.END, Role.CLOSES)]
    times = [value for _, value in record.take_all(Role.TIME, Role.HOURS)]
    for value in (*days, last, *starts, *ends, *times):
        if re.fullmatch(r"[3-6]\d{4}(?:[.,]\d+)?|0[.,]\d{3,}|#{3,}", value):
            raise UsherError(
                f'"{value}" is a spreadsheet\'s own number for a date or a time. '
                "Format the column as dates or times, and save it again."
            )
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


def _hours_cells(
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


def _entries(cell: str, calendar: Calendar) -> list[str]:
    """The events in a cell. A time on a line of its own goes with the name beside it."""
    if not re.search(r"\d[:.]\d\d|\d ?[ap]m", cell):
        return [cell.replace("; ", ", ")]
    lines = cell.split("; ")
    are_times = [bool(read_pieces(line, calendar)) for line in lines]
    if len(lines) % 2 == 0 and all(one != other for one, other in pairwise(are_times)):
        return [", ".join(pair) for pair in zip(lines[::2], lines[1::2], strict=True)]
    return [", ".join(lines)] if sum(are_times) == 1 else lines


def _grid_cell(
    label: str, header: str, cell: str, where: str, note: str, context: Context
) -> list[Passage]:
    edges = [edge for edge in (label, header) if edge and edge.lower() not in _PARTS_OF_DAY]
    timing = [
        e
        for e in edges
        if read_pieces(e, context.calendar)
        or (singulars(e) & LIMITING and not context.without_when(e))
    ]
    names = [edge for edge in edges if edge not in timing]
    pieces = [piece for edge in timing for piece in read_pieces(edge, context.calendar)]
    own = read_pieces(cell, context.calendar)
    if Slot(own).closed and Slot(pieces).spans:  # it is closed at that time, and not all day
        return [fact(f"{', '.join(edges)}: {cell}")]
    if own or (context.is_hours and not Slot(pieces).spans):
        name = context.without_when(names[0]) if names else ""
        is_part = head_noun(name) in nouns.PLACES - nouns.EVENTS
        if (
            not name
            or context.is_hours
            or (Slot(own).has_ends and (is_part or not context.is_events))
        ):
            return _hours_cells(name, ", ".join(timing), cell, context, note)
        return tell_event(names[0], [*pieces, *own], where, context, note) or [
            quote_event(names[0], ", ".join(timing), cell, where, note)
        ]
    part = next((e.lower() for e in (label, header) if e.lower() in _PARTS_OF_DAY), "")
    part = "" if Slot(pieces).spans else {"am": "morning"}.get(part, part)
    told = []
    for entry in _entries(cell, context.calendar):
        line = "\t".join([*timing, entry, *([where] if where else []), *names])
        if not Slot(pieces_of(scan(entry, context.calendar))).spans and not re.search(
            r"[,(]", entry
        ):
            place = where or next((name for name in names if is_place(name)), "")
            remark = "; ".join(filter(None, [note, *(name for name in names if name != place)]))
            aside = "; ".join(filter(None, (part, "" if note else remark)))
            found = tell_event(entry, pieces, place, context, note, aside)
        else:
            found = read_line(line, context)
        told += found or [fact(f"{', '.join(edges)}: {entry}")]
    return told
