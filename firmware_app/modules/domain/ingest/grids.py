"""Parts the tables that share a sheet, side by side or one above another."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from firmware_app.contracts.blocks import MINOR, Block, Heading, LeftOut, Paragraph, Row, Table
from firmware_app.language import language
from firmware_app.modules.domain.ingest.marks import plain

_SAMPLE_ROWS = 30
_BOUNDARY = Heading("", MINOR + 9)  # it is below every heading, so it ends none


def with_tables_apart(blocks: Iterable[Block | LeftOut]) -> Iterator[Block | LeftOut]:
    above: list[Row] = []
    for block in blocks:
        typed = []
        if isinstance(block, Paragraph) and "\t" in block.text:
            typed = [Row(tuple(line.split("\t"))) for line in block.text.split("\n")]
            if _starts_table(typed, above):
                yield _BOUNDARY
        above = typed
        if isinstance(block, Table) and (parts := tables_in(block.rows))[1:]:
            yield from (Table(tuple(rows), block.headed) for rows in parts)
        else:
            yield block


def tables_in(rows: Sequence[Row]) -> list[list[Row]]:
    """Empty rows and columns must still be there, since they are what parts the tables."""
    return [
        table for side in _across(list(rows)) for band in _down(side) for table in _across(band)
    ]


def _across(rows: list[Row]) -> list[list[Row]]:
    full = [row for row in rows if _is_full(row)]
    used = sorted({n for row in full for n, cell in enumerate(row.cells) if cell.strip()})
    if len(used) < 4:
        return [rows]
    names = [plain(_cell(full[0], n)).casefold() for n in used]
    cuts = [0]
    for place, (before, column) in enumerate(pairwise(used), 1):
        if sum(n >= cuts[-1] for n in used[:place]) < 2 or place == len(used) - 1:
            continue
        is_repeat = names[place : place + 2] == names[:2] and all(names[:2]) and len(set(names)) > 1
        if is_repeat or (column > before + 1 and _names_rows(full, column, cuts[-1])):
            cuts.append(column)
    if len(cuts) == 1:
        return [rows]
    return [
        [Row(row.cells[start:stop], row.at) for row in rows]
        for start, stop in zip(cuts, [*cuts[1:], None], strict=True)
    ]


def _names_rows(rows: list[Row], column: int, left: int) -> bool:
    """Whether a table begins at this column, so that the gap before it is not only for looks."""
    own = [row for row in rows if _is_full(Row(row.cells[column:]))]
    beside = [row for row in rows if _is_full(Row(row.cells[left:column]))]
    if len(own) < 2 or len(beside) < 2:
        return False
    if not any(own[0].cells[left:column]) or not any(own[-1].cells[left:column]):
        return True
    labels = [row.cells[column] for row in own[:_SAMPLE_ROWS]]
    is_named = all(re.search(r"[^\W\d]{3}", label) for label in labels)
    return is_named and len(set(labels)) == len(labels)


def _down(rows: list[Row]) -> list[list[Row]]:
    tables: list[list[Row]] = [[]]
    titles: list[Row] = []
    for is_filled, run in groupby(rows, lambda row: any(map(str.strip, row.cells))):
        band = list(run)
        if not is_filled:
            continue
        if not any(map(_is_full, band)):
            titles += band
            continue
        if _starts_table(band, tables[-1][-_SAMPLE_ROWS:]):
            # Of the lone lines between two tables, only the last can be the second one's title.
            is_title = titles and _is_full(band[0])
            is_title = is_title and not language.documents.has_stop("".join(titles[-1].cells))
            title = [titles.pop()] if is_title else []
            tables[-1] += titles
            tables.append(title + band)
        else:
            tables[-1] += titles + band
        titles = []
    tables[-1] += titles
    return tables


def _starts_table(band: list[Row], above: list[Row]) -> bool:
    """An empty row may only group a table's rows. A new table has a header, or other figures."""
    own, before = ([row for row in rows if _is_full(row)] for rows in (band, above))
    if len(own) < 2 or len(before) < 2:
        return False
    first, *body = own[:_SAMPLE_ROWS]
    names = [plain(cell).strip() for cell in first.cells if cell.strip()]
    known = {plain(cell).strip() for row in (*before[1:], *body) for cell in row.cells}
    is_value = language.documents.is_value
    if len(set(names)) == len(names) and not any(is_value(n) or n in known for n in names):
        return any(
            all(re.search(r"\d", _cell(row, n)) for row in rows)
            for n, name in enumerate(first.cells)
            for rows in (body[:1], before[-2:])
            if name.strip()
        )
    return any(
        {_kind(before[-2:], n), _kind(own[:2], n)} == {"money", "time"}
        for n in range(len(first.cells))
    )


def _kind(rows: list[Row], column: int) -> str:
    for kind, pattern in (("money", r"[£$€¥₹]"), ("time", r"\d:\d\d|\d ?[ap]m\b")):
        if any(re.search(pattern, _cell(row, column)) for row in rows):
            return kind
    return ""


def _is_full(row: Row) -> bool:
    """Whether it is more than a title, which a merged cell repeats."""
    return len({cell.strip() for cell in row.cells} - {""}) > 1


def _cell(row: Row, column: int) -> str:
    return row.cells[column] if column < len(row.cells) else ""
