"""Rows of events and of opening hours, and timetables with days or times along both edges."""

import re

from firmware_app.contracts.documents import Passage
from firmware_app.contracts.errors import UsherError
from firmware_app.language.en.written import events, timetable
from firmware_app.language.en.written.columns import Role
from firmware_app.language.en.written.context import Context
from firmware_app.language.en.written.grammar import inline, the
from firmware_app.language.en.written.places import join_places
from firmware_app.language.en.written.schedule import CLOSED, Slot, read_pieces
from firmware_app.modules.domain.ingest.tables.record import Record


def _when(record: Record, context: Context) -> tuple[str, str]:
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
    return timetable.join_cells(days, last, starts, ends, times, context.calendar)


def event_row(record: Record, context: Context, title: str = "") -> list[Passage]:
    title = title or record.pop(record.column(Role.EVENT, Role.NAME, Role.OTHER, Role.NOTE))
    days, times = _when(record, context)
    where = join_places(record.take_all(Role.PLACE, Role.WHERE))
    if not title and (days or times):
        raise UsherError("the event has no name. Put one in a column headed Event.")
    if not title:
        return []
    day_pieces, time_pieces = (read_pieces(text, context.calendar) for text in (days, times))
    notes = [n for n, role in enumerate(record.roles) if role is Role.NOTE]
    caveats = [record.pop(n) for n in notes if events.is_caveat(record.cells[n])]
    told = []
    if day_pieces or not days:
        pieces = [*day_pieces, *time_pieces]
        told = events.tell_event(
            title, pieces, where, context, "; ".join(caveats), "" if time_pieces else times
        )
    if not told and (days or times or where):
        said = Slot(time_pieces).say_times() if not Slot(time_pieces).has_day else ""
        told = [events.quote_event(title, days, said or times, where, "; ".join(caveats))]
    return told + record.leftovers(events.event_name(title), title)


def hours_row(record: Record, context: Context, name: str = "") -> list[Passage]:
    name = name or record.pop(record.column(Role.PLACE, Role.NAME))
    days, times = _when(record, context)
    note = record.take(Role.NOTE)
    if not times:
        times, note = (CLOSED, note) if context.is_closures else (note, "")
    if days:  # a column such as "Last entry" holds for these days only
        others = record.take_all(*Role)
        note = "; ".join(filter(None, [note, *(f"{inline(n)} {value}" for n, value in others)]))
    told = timetable.tell_hours_cells(name, days, times, context, note) if times else []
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
            told += timetable.tell_grid_cell(label, header, cell, where, note, context)
    return told
