"""Makes passages from a table, row by row, in the way that suits what it holds."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from firmware_app.contracts.blocks import Row, Table
from firmware_app.contracts.documents import Affordance, Kind, Passage, Place, Relation, When
from firmware_app.contracts.errors import UsherError
from firmware_app.language.en.text import count_words
from firmware_app.language.en.written import nouns, places
from firmware_app.language.en.written.columns import Role, is_figure
from firmware_app.language.en.written.context import Context, bare, fact
from firmware_app.language.en.written.events import is_history, tell_history
from firmware_app.language.en.written.grammar import (
    PREPOSITIONS,
    head_noun,
    inline,
    last_word,
    sentence,
    unstopped,
)
from firmware_app.language.en.written.labels import is_attribute, row_name
from firmware_app.language.en.written.places import join_places
from firmware_app.language.en.written.prices import currency_in, item_name, tell_price
from firmware_app.language.en.written.prose import from_answer, from_text
from firmware_app.language.en.written.schedule import read_pieces, slots_of
from firmware_app.language.en.written.tables.kinds import Holds, Survey, loose_pieces
from firmware_app.language.en.written.tables.record import DAY_ROLES, TIME_ROLES, Record
from firmware_app.language.en.written.tables.timetable import event_row, grid_row, hours_row
from firmware_app.language.en.written.wrapping import BULLET

_STACKED = re.compile(r"-?[\d.,]+%?(?:; -?[\d.,]+%?)+")
_SAMPLE_ROWS = 30
_REMARK_WORDS = 12  # a longer note is a sentence of its own


def from_table(table: Table, context: Context) -> Iterator[list[Passage]]:
    header, *rows = table.rows
    calendar = context.calendar.informed_by([cell for row in rows for cell in row.cells])
    context = replace(context, calendar=calendar)
    repeats = len({row.cells[0] for row in rows}) < len(rows)
    survey = Survey([Record(header, row) for row in rows[:_SAMPLE_ROWS]], context, repeats)
    holds, day = survey.holds(), ""
    for row in rows:
        record = Record(header, row)
        # A programme names each day once, and leaves the cells below it empty.
        if record.roles[0] in DAY_ROLES:
            record.cells[0] = day = record.cells[0] or day
        yield context.read(row.at, _quoted(row), partial(_row, record, holds, survey, context))


def _quoted(row: Row) -> str:
    return ", ".join(filter(None, row.cells))


def from_record(labels: Row, values: Row, context: Context) -> list[Passage] | None:
    """The event that a heading names and "Label: value" lines describe, if it is one."""
    record = Record(labels, values)
    named = bare(context.heading) if context.without_when(context.heading) else ""
    title = record.take(Role.EVENT, Role.NAME) or named
    days = loose_pieces(record.cells[record.roles.index(Role.DAY)], context)
    if not title or not days or is_history(days, context) or Role.HOURS in record.roles:
        return None
    return context.read(values.at, _quoted(values), lambda: event_row(record, context, title))


def _row(record: Record, holds: Holds, survey: Survey, context: Context) -> list[Passage]:
    if holds in (Holds.OTHER, Holds.PAIRS) and any(map(_STACKED.fullmatch, record.cells)):
        raise UsherError("one cell holds several rows of figures. Give each its own row.")
    if holds in (Holds.OTHER, Holds.PRICES, Holds.ACCOUNTS) and _has_unnamed_figures(record):
        raise UsherError("its figures do not each have a header. Give each column its own name.")
    match holds:
        case Holds.ANSWERS:
            return _answer_row(record, context)
        case Holds.PAIRS:
            cells = [cell for cell in record.cells if cell]
            told = _pair_row(cells, context)
            if record.at.startswith("page") and not _is_sure(cells, len(record.cells), told):
                raise UsherError("its columns have no names. Put a row of names above them.")
            return told
        case Holds.GRID:
            return grid_row(record, context)
        case Holds.EVENTS:
            return event_row(record, context)
        case Holds.HOURS:
            is_named = record.roles[0] is Role.OTHER and 0 not in survey.timed
            return hours_row(record, context, record.pop(0) if is_named else "")
        case Holds.PLACES:
            return _place_row(record, context)
        case Holds.PRICES:
            return _price_row(record, survey, context)
        case Holds.HISTORY:
            return [fact(tell_history(*record.cells))] if all(record.cells) else []
        case Holds.DIRECTORY:
            where, what = join_places([(record.headers[0], record.cells[0])]), record.cells[1]
            return [fact(f"{where}: {what}")] if all(record.cells) else []
        case Holds.ACCOUNTS:
            return _whole_row(record)
        case Holds.OTHER:
            return _plain_row(record, survey.repeats)


def _has_unnamed_figures(record: Record) -> bool:
    """Several figures under one name, or one under none beside another, cannot be told apart."""
    figures = {
        (header, cell)
        for header, cell in zip(record.headers[1:], record.cells[1:], strict=True)
        if is_figure(cell) and any(map(str.isdecimal, cell))
    }
    return len(figures) > 1 and len({header for header, _ in figures} - {""}) < len(figures)


def _answer_row(record: Record, context: Context) -> list[Passage]:
    question, answer = record.take(Role.QUESTION), record.take(Role.ANSWER)
    if len(record.cells) == 2:
        rest = [cell for cell in record.cells if cell]
        question = question or (rest.pop(0) if rest else "")
        answer = answer or "".join(rest)
    return from_answer(question, sentence(answer), context) if answer else []


def _price_row(record: Record, survey: Survey, context: Context) -> list[Passage]:
    prices = []
    for column in survey.priced:
        price, cell = record.price(column, survey.currency), record.pop(column)
        prices += [(record.headers[column], price or cell, cell)] * bool(cell)
    order = (Role.NAME, Role.EVENT, Role.OTHER, Role.PLACE, Role.KIND, *Role)
    filled = [n for n, cell in enumerate(record.cells) if cell]
    if not filled:
        return []
    column = min(filled, key=lambda n: (is_figure(record.cells[n]), order.index(record.roles[n])))
    item, sort = record.pop(column), record.headers[column]
    if sort.split()[1:] and last_word(sort) in PREPOSITIONS:  # the cell ends "Booked before"
        item = f"{sort} {item}"
    kinds = [kind for _, kind in record.take_all(Role.KIND)]
    context = replace(context, headings=(*context.headings, *kinds)) if kinds else context
    notes = [n for n in filled if record.roles[n] is Role.NOTE]
    short = [record.pop(n) for n in notes if count_words(record.cells[n]) <= _REMARK_WORDS]
    note = "; ".join(filter(None, (record.take(*DAY_ROLES, *TIME_ROLES), *short)))
    if survey.repeats:  # another column, such as "Season", tells this row from its like
        others = (f"{inline(header)}: {cell}" for header, cell in record.take_all(*record.roles))
        note = "; ".join(filter(None, (note, *others)))
    if head_noun(item) in nouns.MEASURES:  # "Capacity" in a column of prices is not one
        return [fact(f"{item}: {cell}") for _, _, cell in prices] + record.leftovers(item, item)
    told = [tell_price(item, price, context, sort, name, note) for name, price, _ in prices]
    return told + record.leftovers(item_name(item, sort, context), item)


def _pair_row(cells: list[str], context: Context) -> list[Passage]:
    """A row with no header. A form may have several labels in one row, each with its colon."""
    if cells[2:] and all(cell.endswith(":") for cell in cells[::2]):
        pairs = zip(cells[::2], cells[1::2], strict=False)
        return [told for pair in pairs for told in _pair_row([*pair], context)]
    label, *values = cells or [""]
    if len(values) == 1 and re.fullmatch(r"\d\d?", label) and values[0][0].isalpha():
        return from_text(f"{label} {values[0]}", context)  # it may only number the line
    values = [value for value in values if value != label]
    values = values[:1] if len(set(values)) == 1 else values  # a merged cell comes once
    figures = [value for value in values if re.fullmatch(r"[\W\d]+", value)]
    is_named = any(map(str.isalpha, label))
    is_timed = is_named and loose_pieces(f"{label} {', '.join(values)}", context)
    if (figures[1:] and not is_timed) or (figures and not is_named and not currency_in(figures[0])):
        raise UsherError("its figures have no headers. Put a row of names above them.")
    return from_text(f"{label.rstrip(':')}: {', '.join(values)}" if values else label, context)


def _is_sure(cells: list[str], width: int, told: list[Passage]) -> bool:
    """In print, words may only happen to be level. A label, a price or a time shows otherwise."""
    if len(cells) < 2 or any(passage.kind not in (Kind.TEXT, Kind.RULE) for passage in told):
        return True
    is_labelled = all(cell.endswith(":") for cell in cells[::2])
    return is_labelled or (width == 2 and not any(map(BULLET.match, cells)))


def _whole_row(record: Record) -> list[Passage]:
    cells = zip(record.headers, record.cells, strict=True)
    pairs = (": ".join(filter(None, (header, cell))) for header, cell in cells if cell)
    return [fact(text)] if (text := "; ".join(map(unstopped, pairs))) else []


def _plain_row(record: Record, repeats: bool) -> list[Passage]:
    """If its name `repeats` in other rows, a cell is true only beside the rest of its row."""
    column = next((n for n, cell in enumerate(record.cells) if cell), 0)
    is_named_later = (record.column(Role.NAME) or 0) > column
    if repeats or is_named_later or column > record.roles.count(Role.SERIAL):
        return _whole_row(record)
    name = record.pop(column)
    said = row_name(record.headers[column], name)
    if is_attribute(name):
        cells = zip(record.headers, record.cells, strict=True)
        return [fact(f"{name}, {inline(header)}: {cell}") for header, cell in cells if cell]
    return record.leftovers(said, name) if name else []


def _place_row(record: Record, context: Context) -> list[Passage]:
    """Where it is, the step-free way, what one can do there, and when."""
    name = record.pop(record.column(Role.NAME, Role.PLACE, Role.OTHER))
    if not name:
        return []
    aliases = tuple(_parts(record.take(Role.ALIASES)))
    relations = tuple(
        Relation(how.lower(), other)
        for how, others in record.take_all(Role.RELATION)
        for other in _parts(others)
    )
    where = unstopped(join_places(record.take_all(Role.PLACE, Role.WHERE)))
    kind, picture = record.take(Role.KIND).lower(), record.take(Role.PICTURE)
    route, actions = record.take(Role.ROUTE), places.split_actions(record.take(Role.ACTIONS))
    hours = hours_row(record.only(*DAY_ROLES, *TIME_ROLES), context, name)
    usual = tuple(when for passage in hours for when in passage.when)
    affordances = tuple(_affordance(action, usual, context) for action in actions)
    place = Place(name, aliases, kind, where, route, picture, relations, affordances)
    told = places.place_passages(place)
    for action, affordance in zip(actions, affordances, strict=True):
        told.append(
            fact(places.tell_action(name, action), Kind.AFFORDANCE, name, [*affordance.when])
        )
    return [*told, *hours, *record.leftovers(places.named(name), name)]


def _parts(cell: str) -> list[str]:
    return [part.strip() for part in re.split(r"[,;|]| / ", cell) if part.strip()]


def _affordance(action: str, usual: tuple[When, ...], context: Context) -> Affordance:
    """An action has the place's hours, unless it gives its own in brackets."""
    found = re.fullmatch(r"(.+) \((.+)\)", action)
    slots = slots_of(read_pieces(found[2], context.calendar)) if found else []
    if found and slots:
        return Affordance(found[1], tuple(when for slot in slots for when in slot.whens()))
    return Affordance(action, usual)
