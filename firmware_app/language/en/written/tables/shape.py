"""Finds the tables in a grid of cells: titles above them, headers, and rows that head a section."""

import re
from collections.abc import Iterator

from firmware_app.contracts.blocks import MINOR, Block, Heading, Paragraph, Row, Table
from firmware_app.language.en.written.columns import (
    Role,
    is_figure,
    is_nothing,
    is_total,
    is_value,
    role_of,
)
from firmware_app.language.en.written.grammar import has_stop
from firmware_app.language.en.written.lines import is_small_print
from firmware_app.language.en.written.subjects import is_sentence
from firmware_app.language.en.written.weekdays import DAY

_TITLE, _SECTION = MINOR + 3, MINOR + 4
_PREAMBLE_ROWS = 10


def split_table(table: Table) -> Iterator[Block]:
    """Afterwards a table's first row is its header, with empty cells if it has none."""
    rows = [row for row in table.rows if any(row.cells)]
    if len(rows) > 2 and is_total(rows[-1].cells[_first(rows[-1])]):
        rows.pop()
    width = max((len(row.cells) for row in rows), default=0)
    rows = [Row(row.cells + ("",) * (width - len(row.cells)), row.at) for row in rows]
    rows = [row for row in rows if not is_small_print(_text(row))]
    used = [n for n in range(width) if any(row.cells[n] for row in rows)]
    rows = [Row(tuple(row.cells[n] for n in used), row.at) for row in rows]
    if all(_is_single(row) for row in rows):
        yield from _column(rows)
        return
    start = _start(rows)
    titles = [row for row in rows[:start] if _is_single(row) and not _is_prose(_text(row))][:1]
    for row in rows[:start]:
        yield Heading(_text(row), _TITLE) if row in titles else Paragraph(_text(row), row.at)
    first, *body = rows[start:]
    marked = table.headed and any(table.rows[0].cells)
    if _is_header(first, body, marked):
        header = first
        if body and _is_second_header(first, body[0]):
            pairs = zip(first.cells, body.pop(0).cells, strict=True)
            header = Row(tuple(" ".join(dict.fromkeys(filter(None, pair))) for pair in pairs))
    else:
        header, body = Row(("",) * len(used)), [first, *body]
    yield from _sections(header, body)
    if titles:
        yield Heading("", _TITLE)


def _sections(header: Row, body: list[Row]) -> Iterator[Block]:
    pending: list[Row] = []
    sectioned = False
    for row, after in zip(body, [*body[1:], None], strict=False):
        is_new = row.cells == header.cells or (_known(row) >= 2 and _known(row) == _filled(row))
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
    if pending:
        yield Table((header, *pending), headed=True)
    if sectioned:
        yield Heading("", _SECTION)


def _heads(row: Row, header: Row) -> bool:
    """A lone cell heads a section, unless it is a question or a weekday with nothing entered."""
    text = _text(row)
    is_blank_day = re.fullmatch(DAY, text, re.I) and role_of(header.cells[_first(row)]) is Role.DAY
    return not (text.endswith("?") or is_blank_day)


def _column(rows: list[Row]) -> Iterator[Block]:
    for index, row in enumerate(rows):
        is_title = not index and len(rows) > 1 and not _is_prose(_text(row))
        yield Heading(_text(row), _TITLE) if is_title else Paragraph(_text(row), row.at)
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
    return _filled(row) > 2 or is_named or role_of(row.cells[-1]) is not Role.OTHER or figures


def _is_second_header(first: Row, second: Row) -> bool:
    """A header merged across columns has the columns' own names below it."""
    merged = any(a and a == b for a, b in zip(first.cells, first.cells[1:], strict=False))
    return merged and second.cells[0] in ("", first.cells[0])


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
