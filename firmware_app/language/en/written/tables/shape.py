"""Finds the tables in a grid of cells: titles above them, headers, and rows that head a section."""

import re
from collections.abc import Iterator

from firmware_app.contracts.blocks import MINOR, Block, Heading, LeftOut, Paragraph, Row, Table
from firmware_app.language.en.written.columns import (
    Role,
    is_figure,
    is_nothing,
    is_total,
    is_value,
    role_of,
)
from firmware_app.language.en.written.grammar import has_stop, is_plural
from firmware_app.language.en.written.labels import is_attribute
from firmware_app.language.en.written.lines import is_entry
from firmware_app.language.en.written.places import is_address
from firmware_app.language.en.written.prices import is_people, is_tariff
from firmware_app.language.en.written.remarks import IS_SMALL_PRINT, is_small_print
from firmware_app.language.en.written.subjects import is_sentence
from firmware_app.language.en.written.weekdays import DAY

_TITLE, _SECTION = MINOR + 3, MINOR + 4
_PREAMBLE_ROWS = 10
_HEADER_WORDS = 12
_NUMBER = re.compile(r"(?!(?:19|20)\d\d$)[-£$€(]? ?\d[\d,]*(?:\.\d|\.\d{3,})?[%)]?")


def split_table(table: Table, left_out: list[LeftOut]) -> Iterator[Block]:
    """Afterwards a table's first row is its header, with empty cells if it has none."""
    rows = [row for row in table.rows if any(row.cells)]
    if len(rows) > 2 and is_total(rows[-1].cells[_first(rows[-1])]):
        left_out.append(LeftOut(rows[-1].at, _text(rows.pop()), "it is the table's total"))
    width = max((len(row.cells) for row in rows), default=0)
    rows = [Row(row.cells + ("",) * (width - len(row.cells)), row.at) for row in rows]
    left_out += [LeftOut(r.at, _text(r), IS_SMALL_PRINT) for r in rows if is_small_print(_text(r))]
    rows = [row for row in rows if not is_small_print(_text(row))]
    used = [n for n in range(width) if any(row.cells[n] for row in rows)]
    rows = [Row(tuple(row.cells[n] for n in used), row.at) for row in rows]
    if all(_is_single(row) for row in rows):
        yield from _column(rows)
        return
    start = _start(rows)
    titles = [row for row in rows[:start] if _is_single(row) and _is_name(_text(row))][:1]
    for row in rows[:start]:
        is_pair = row.cells[_first(row)].endswith(":") or is_attribute(row.cells[_first(row)])
        text = _text(row) if is_pair else ", ".join(dict.fromkeys(filter(None, row.cells)))
        yield Heading(text, _TITLE, row.at) if row in titles else Paragraph(text, row.at)
    first, *body = rows[start:]
    marked = table.headed and any(table.rows[0].cells) and all(map(_is_single, rows[:start]))
    if body[1:] and _gives_units(first, body[0], body[1]):
        pairs = zip(first.cells, body.pop(0).cells, strict=True)
        names = (f"{name} ({unit.strip('()[]')})" if unit else name for name, unit in pairs)
        first, marked = Row(tuple(names), first.at), True
    plain: list[Row] = []
    if _is_header(first, body, marked):
        header = first
        while body and _is_second_header(header, body[0]):
            pairs = zip(header.cells, body.pop(0).cells, strict=True)
            header = Row(tuple(" ".join(dict.fromkeys(filter(None, pair))) for pair in pairs))
        if body[1:] and _may_be_header(body[0], body[1:_PREAMBLE_ROWS]):
            why = "it is not clear which rows name its columns; give it one row of names"
            left_out.append(LeftOut(first.at, f'the table that begins "{_text(first)}"', why))
            body = []
    else:
        header = Row(("",) * len(used))
        if body and _are_names(first):  # it may be a header, so it is not made a label and a value
            plain = [Row((", ".join(filter(None, first.cells)), *header.cells[1:]), first.at)]
        else:
            body = [first, *body]
    yield from _sections(header, plain, body, left_out)
    if titles:
        yield Heading("", _TITLE)


def _sections(
    header: Row, pending: list[Row], body: list[Row], left_out: list[LeftOut]
) -> Iterator[Block]:
    sectioned = False
    for row, after in zip(body, [*body[1:], None], strict=False):
        is_new = row.cells == header.cells or _is_next_header(row, header, pending[-1:])
        is_aside = _is_single(row) and role_of(header.cells[_first(row)]) is not Role.ANSWER
        if not (is_new or is_aside):
            pending.append(Row(tuple("" if is_nothing(c) else c for c in row.cells), row.at))
            continue
        if pending:
            yield Table((header, *pending), headed=True)
            pending = []
        text = _text(row)
        if is_new:
            header = row
        elif _is_prose(text):
            yield Paragraph(text, row.at)
        elif after and _heads(row, header):
            sectioned = True
            yield Heading(text, _SECTION, row.at)
        else:
            left_out.append(LeftOut(row.at, text, "nothing is entered beside it"))
    if pending:
        yield Table((header, *pending), headed=True)
    if sectioned:
        yield Heading("", _SECTION)


def _is_next_header(row: Row, header: Row, above: list[Row]) -> bool:
    """Whether another table starts here, straight below the last."""
    cells = [cell for cell in row.cells if cell]
    if len(set(cells)) < 2 or any(is_value(cell) or has_stop(cell) for cell in cells):
        return False
    first, *rest = cells
    roles = [role_of(cell) for cell in cells]
    if first == header.cells[0] or Role.OTHER not in roles:
        return True
    figures = [is_figure(cell) for each in above for cell in each.cells if cell]
    if len(set(cells)) == len(cells) > 3 and sum(figures) > 2:
        return True
    # "Room, Capacity" is a header, but "Tour, On request" is a row.
    names_things = roles[0] in (Role.NAME, Role.DAY, Role.PLACE, Role.EVENT) and any(header.cells)
    return names_things and all(is_attribute(cell) or is_tariff(cell) for cell in rest)


def _heads(row: Row, header: Row) -> bool:
    """A lone cell heads a section, unless it is a question, a weekday or a ticket left blank."""
    text = _text(row)
    is_blank_day = re.fullmatch(DAY, text, re.I) and role_of(header.cells[_first(row)]) is Role.DAY
    is_unpriced = _filled(row) == 1 and is_people(text) and not is_plural(text)
    return _is_name(text) and not (text.endswith("?") or is_blank_day or is_unpriced)


def _column(rows: list[Row]) -> Iterator[Block]:
    for index, row in enumerate(rows):
        is_title = not index and len(rows) > 1 and _is_name(_text(row))
        yield Heading(_text(row), _TITLE, row.at) if is_title else Paragraph(_text(row), row.at)
    yield Heading("", _TITLE)


def _start(rows: list[Row]) -> int:
    """Where the table begins, below any title and any lines such as "Exported, 3 May"."""
    top = rows[:_PREAMBLE_ROWS]
    first = next(index for index, row in enumerate(rows) if not _is_single(row))
    fullest = max(map(_filled, rows))
    for index, row in enumerate(top):
        if index >= first and (_known(row) >= 2 or (_filled(row) > fullest / 2 and fullest > 2)):
            plain = not any(is_value(cell) for cell in row.cells)
            return index if plain or _filled(rows[first]) <= fullest / 2 else first
    return first


def _is_header(row: Row, body: list[Row], marked: bool) -> bool:
    if len(row.cells) == 2 and row.cells[0] and is_figure(row.cells[1]):
        return False  # Markdown cannot write a table without a header
    if _NUMBER.fullmatch(row.cells[0]) or any(re.fullmatch(r"[\d,.]{6,}", c) for c in row.cells):
        return False  # they are the values of a form, or the first row of figures
    is_placed = all(is_address(each.cells[0]) for each in (row, *body[:1]))
    if is_placed and not marked and role_of(row.cells[0]) is Role.OTHER:
        return False  # "Ground floor, Café, Shop" above "First floor, Gallery, Toilets"
    labels = [each.cells[0] for each in (row, *body[:_PREAMBLE_ROWS])]
    if labels[0].endswith(":") and 2 * sum(label.endswith(":") for label in labels) > len(
        [*filter(None, labels)]
    ):
        return False
    is_form = len(row.cells) == 2 and 2 * sum(map(is_attribute, labels)) > len(labels) > 1
    if is_form and labels[0] and role_of(row.cells[1]) in (Role.OTHER, Role.PLACE, Role.EVENT):
        return False  # "Name, Oak Room" above "Floor, First" and "Capacity, 50"
    if not marked and any(len(cell.split()) > _HEADER_WORDS for cell in row.cells):
        return False
    if marked or (_known(row) >= 2 and not any(map(has_stop, row.cells))):
        return True
    if not body:
        return False
    days = sum(bool(re.match(DAY, cell, re.I)) for cell in row.cells)
    if days > 1 or (_known(row) and _filled(row) > 2) or not row.cells[0]:
        return True
    if days or any(is_value(cell) or _is_prose(cell) for cell in row.cells):
        return False
    # Two columns of words are as likely to be labels and values.
    is_named = role_of(row.cells[0]) in (Role.DAY, Role.EVENT, Role.QUESTION, Role.NAME)
    figures = all(is_figure(below.cells[-1]) for below in body[:5])
    figures |= _filled(row) > 2 and any(map(is_value, body[0].cells))
    figures |= all(row.cells) and sum(bool(_NUMBER.fullmatch(c)) for c in body[-1].cells[1:]) > 1
    return is_named or role_of(row.cells[-1]) is not Role.OTHER or figures


def _are_names(row: Row) -> bool:
    label = row.cells[0]
    is_field = label.endswith(":") or is_attribute(label) or re.match(DAY, label, re.I)
    is_distinct = len(set(row.cells) - {""}) == _filled(row)
    return (
        is_distinct
        and not is_field
        and not any(
            is_figure(cell)
            or is_entry(cell)
            or has_stop(cell)
            or (len(cell.split()) > 3 and _filled(row) < 3)
            for cell in filter(None, row.cells)
        )
    )


def _may_be_header(row: Row, below: list[Row]) -> bool:
    """Whether it has words or years above columns of figures. A row with a name needs more."""
    below = below if row.cells[0] else below[:1]
    named = {
        cell
        for n, cell in enumerate(row.cells)
        if all(_NUMBER.fullmatch(under.cells[n]) for under in below)
        and re.search(r"[A-Za-z]{2}|^(?:19|20)\d\d$", cell)
        and not (row.cells[0] and is_value(cell))
    }
    return len(named) > 1


def _is_second_header(first: Row, second: Row) -> bool:
    """A header merged across columns has the columns' own names below it."""
    merged = any(a and a == b for a, b in zip(first.cells, first.cells[1:], strict=False))
    return merged and second.cells[0] in ("", first.cells[0])


def _gives_units(header: Row, row: Row, below: Row) -> bool:
    """Whether the row has no name, and only a word such as "kg" above columns of figures."""
    units = [(unit, cell) for unit, cell in zip(row.cells, below.cells, strict=True) if unit]
    return not (row.cells[0] or any(map(is_figure, filter(None, header.cells)))) and all(
        re.fullmatch(r"[^\d\sA-Z]{1,8}|[(\[]\D+[)\]]", unit) and is_figure(cell)
        for unit, cell in units
    )


def _is_name(text: str) -> bool:
    """A lone figure heads nothing, unless it is a year, a date or a time."""
    return not (_is_prose(text) or _NUMBER.fullmatch(text))


def _is_prose(text: str) -> bool:
    return ": " in text or (not text.endswith("?") and (has_stop(text) or is_sentence(text)))


def _text(row: Row) -> str:
    first, *rest = dict.fromkeys(filter(None, row.cells))
    return f"{first.rstrip(':')}: {', '.join(rest)}" if rest else first


def _is_single(row: Row) -> bool:
    return len(set(row.cells) - {""}) == 1


def _first(row: Row) -> int:
    return next(index for index, cell in enumerate(row.cells) if cell)


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _known(row: Row) -> int:
    return sum(role_of(cell) is not Role.OTHER for cell in row.cells if 1 < len(cell) < 40)
