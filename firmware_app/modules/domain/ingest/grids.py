"""Parts the tables that share a sheet, side by side or one above another."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise

from firmware_app.contracts.blocks import MINOR, Block, Heading, LeftOut, Paragraph, Row, Table
from firmware_app.language import language
from firmware_app.modules.domain.ingest import limits
from firmware_app.modules.domain.ingest.marks import plain

GUTTER = 1.5  # times as wide as the other gaps, to part two tables that have no rules
_SAMPLE_ROWS = 30
_CELL_WORDS = 10  # a longer line is prose that has something printed beside it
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
        tables = []
        if isinstance(block, Table):
            tables = several_tables(block.rows)
        elif isinstance(block, Paragraph):
            tables = _typed_side_by_side(block)
        yield from tables
        if not tables:
            yield block


def several_tables(rows: Sequence[Row]) -> list[Table]:
    """Nothing, if they are one table. The empty rows and columns must still be there."""
    parts = [part for side in _across(list(rows)) for band in _down(side) for part in _across(band)]
    return [Table(tuple(part), _is_headed(part)) for part in parts] if parts[1:] else []


def side_by_side(lines: list[list[tuple[float, float, str]]], at: str) -> list[Table]:
    """The same, for cells that have only a left edge, a right edge and their text."""
    columns = _columns(lines)
    if not 4 <= len(columns) <= limits.COLUMNS:
        return []
    gaps = [after[0] - before[1] for before, after in pairwise(columns)]
    starts = [left for left, _ in columns]
    if max(gaps) > GUTTER * sorted(gaps)[-2]:
        starts = sorted([*starts, columns[gaps.index(max(gaps))][1] + 1])  # an empty column
    return several_tables(_placed(lines, starts, at))


def with_empty_cells(lines: list[list[tuple[float, float, str]]], at: str) -> list[Table]:
    """One table, if some cells are empty, so that only its position gives a cell's column."""
    starts, counts = [left for left, _ in _columns(lines)], set(map(len, lines))
    is_prose = any(len(text.split()) > _CELL_WORDS for line in lines for _, _, text in line)
    if is_prose or not min(counts) < max(counts) == len(starts) <= limits.COLUMNS:
        return []
    return [Table(tuple(_placed(lines, starts, at)))]


def line_up(lines: list[list[tuple[float, float, str]]]) -> bool:
    """Whether they may be rows, and not words that only happen to be level with each other."""
    counts = set(map(len, lines))
    if counts == {2} and all(language.documents.is_value(plain(line[1][2])) for line in lines):
        return True  # a typed list of prices is often ragged
    return len(_columns(lines)) >= max(counts) if lines[1:] else max(counts) <= 3


def _columns(lines: list[list[tuple[float, float, str]]]) -> list[list[float]]:
    columns: list[list[float]] = []
    for left, right, _ in sorted(cell for line in lines for cell in line):
        if columns and left < columns[-1][1]:
            columns[-1][1] = max(right, columns[-1][1])
        else:
            columns.append([left, right])
    return columns


def _placed(lines: list[list[tuple[float, float, str]]], starts: list[float], at: str) -> list[Row]:
    rows = []
    for line in lines:
        texts = [""] * len(starts)
        for left, _, text in line:
            column = bisect_right(starts, left) - 1
            texts[column] = f"{texts[column]} {text}".strip()
        rows.append(Row(tuple(texts), at))
    return rows


def _typed_side_by_side(paragraph: Paragraph) -> list[Table]:
    """Its columns were pasted with one tab between them, or lined up with spaces."""
    lines = [line.strip(" ") for line in paragraph.text.split("\n")]
    tabs = {line.count("\t") for line in lines}
    if len(tabs) == 1 and 0 < min(tabs) < limits.COLUMNS:
        return several_tables([Row(tuple(line.split("\t")), paragraph.at) for line in lines])
    cells = (re.finditer(r"\S+(?: \S+)*", line.expandtabs()) for line in lines)
    return side_by_side([[(*c.span(), c[0]) for c in line] for line in cells], paragraph.at)


def _across(rows: list[Row]) -> list[list[Row]]:
    full = [row for row in rows if _is_full(row)]
    used = sorted({n for row in full for n, cell in enumerate(row.cells) if cell.strip()})
    if used[2:] and used[-1] > used[-2] + 1 and _runs_on_alone(rows, used[-1]):
        beside = [Row(row.cells[used[-1] :], row.at) for row in rows]
        return [*_across([Row(row.cells[: used[-1]], row.at) for row in rows]), beside]
    if len(used) < 4:
        return [rows]
    headers = [[plain(_cell(row, n)).casefold() for n in used] for row in full[:2]]
    cuts = [0]
    for place, (before, column) in enumerate(pairwise(used), 1):
        if sum(n >= cuts[-1] for n in used[:place]) < 2 or place == len(used) - 1:
            continue
        is_repeat = any(
            names[place : place + 2] == names[:2] and len(set(names[:2]) - {""}) == 2
            for names in headers
        )
        if is_repeat or (column > before + 1 and _begins_table(full, column, cuts[-1])):
            cuts.append(column)
    if len(cuts) == 1:
        return [rows]
    return [
        [Row(row.cells[start:stop], row.at) for row in rows]
        for start, stop in zip(cuts, [*cuts[1:], None], strict=True)
    ]


def _runs_on_alone(rows: list[Row], column: int) -> bool:
    """A list beside a table shows itself by going on below the table's last row."""
    last = next(row for row in reversed(rows) if _cell(row, column).strip())
    is_figure = language.documents.is_value(plain(last.cells[column]))  # it may be a total
    return not (is_figure or any(map(str.strip, last.cells[:column])))


def _begins_table(rows: list[Row], column: int, left: int) -> bool:
    """Whether a table begins at this column, so that the gap before it is not only for looks."""
    own = [row for row in rows if _is_full(Row(row.cells[column:]))]
    beside = [row for row in rows if _is_full(Row(row.cells[left:column]))]
    if len(own) < 2 or len(beside) < 2:
        return False
    if not any(own[0].cells[left:column]) or not any(own[-1].cells[left:column]):
        return True
    sides = (beside[0].cells[left:column], own[0].cells[column:])
    return language.documents.stand_apart(*([plain(c) for c in side if c] for side in sides))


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
    known = {cell for row in before[1:] for cell in row.cells if cell}
    if _is_headed(own, before[-2:]) and known.isdisjoint(own[0].cells):
        return True
    kinds = [{_kind(before[-2:], n), _kind(own[:2], n)} for n in range(len(own[0].cells))]
    is_titled = not _is_full(band[0])
    return {"money", "time"} in kinds or (is_titled and {"", "time"} in kinds[1:2])


def _is_headed(rows: list[Row], above: Sequence[Row] = ()) -> bool:
    """Whether the first row has only names, one of them in a column of figures."""
    first, *body = [row for row in rows[:_SAMPLE_ROWS] if _is_full(row)] or [Row(())]
    names = {n: plain(cell).strip() for n, cell in enumerate(first.cells) if cell.strip()}
    below = {plain(cell).strip() for row in body for cell in row.cells}
    if any(language.documents.is_value(name) or name in below for name in names.values()):
        return False
    return len(set(names.values())) == len(names) and any(
        all(re.search(r"\d", _cell(row, n)) for row in sample)
        for n in names
        for sample in (body[:1], above)
        if sample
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
