"""Excel workbooks: every visible sheet, with each cell as the spreadsheet shows it."""

import re
import warnings
import zipfile
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from pathlib import Path

from openpyxl import load_workbook
from openpyxl.cell.cell import Cell, MergedCell
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.worksheet.worksheet import Worksheet

from firmware_app.contracts.blocks import SHEET, Block, Heading, LeftOut, Row, Table
from firmware_app.modules.domain.ingest import limits
from firmware_app.modules.domain.ingest.formats.source import (
    office_archive,
    parsing,
    unread_pictures,
)
from firmware_app.modules.domain.ingest.marks import UNFILLED, marked

_UNNAMED = re.compile(r"(?:sheet|table|tabelle|feuil|hoja) ?\d*", re.I)
_CURRENCY = re.compile(r'\[\$([^\]-]+)|"\s?([A-Z]{3}|kr)\s?"|(?<!\[)([£$€¥₹])')


def read(path: Path) -> list[Block | LeftOut]:
    with parsing("an Excel workbook"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which are not read
        archive = office_archive(path)
        book = written = load_workbook(archive, data_only=True, keep_links=False, rich_text=True)
        # The library gives either values or formulas, and an unsaved value looks like no value.
        if re.search(rb"<(?:\w+:)?f[ >]", archive.getbuffer()):
            written = load_workbook(archive, keep_links=False)
        pictures = sum("/media/" in name for name in zipfile.ZipFile(archive).namelist())
    blocks: list[Block | LeftOut] = []
    count = 0
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            rows = _rows(sheet, written[sheet.title])
            count += sum(bool(row.cells) for row in rows)
            limits.check(count, limits.ROWS, "rows")
            name = "" if _UNNAMED.fullmatch(sheet.title) else sheet.title
            blocks += [Heading(name, SHEET), Table(rows)]
        else:
            blocks.append(LeftOut("", f'the sheet "{sheet.title}"', "it is hidden"))
    return [*blocks, *unread_pictures(pictures)]


def _rows(sheet: Worksheet, written: Worksheet) -> tuple[Row, ...]:
    # One stray format in the last cell would make `iter_rows` create billions of empty ones.
    texts = {}
    for at, cell in sheet._cells.items():
        if cell.value is not None:
            texts[at] = _marked(cell)
        elif cell.data_type == "n" and written._cells[at].data_type == "f":
            texts[at] = UNFILLED
    for merged in sheet.merged_cells.ranges:
        if text := texts.get((merged.min_row, merged.min_col)):
            texts.update(dict.fromkeys(merged.cells, text))
    hidden = {
        column
        for span in sheet.column_dimensions.values()
        if span.hidden and span.min and span.max
        for column in range(span.min, span.max + 1)
    }
    columns = sorted({column for _, column in texts} - hidden)
    limits.check(len(columns), limits.COLUMNS, "columns")
    rows = [
        row for row in sorted({row for row, _ in texts}) if not sheet.row_dimensions[row].hidden
    ]
    places = _with_gaps(columns, hidden)
    return tuple(
        Row(tuple(texts.get((row, n), "") for n in places), f'row {row} of sheet "{sheet.title}"')
        if row
        else Row(())
        for row in _with_gaps(rows, {n for n, row in sheet.row_dimensions.items() if row.hidden})
    )


def _with_gaps(used: list[int], hidden: set[int]) -> list[int]:
    """A zero stands for each run of empty rows or columns, which may part two tables."""
    result = used[:1]
    for before, number in pairwise(used):
        result += [0, number] if set(range(before + 1, number)) - hidden else [number]
    return result


def _marked(cell: Cell | MergedCell) -> str:
    is_rich = isinstance(cell.value, CellRichText)
    pieces = []
    for part in cell.value if isinstance(cell.value, CellRichText) else [cell.value]:
        font = part.font if isinstance(part, TextBlock) else cell.font
        raised = is_rich and font.vertAlign == "superscript"
        pieces.append(
            marked(_text(part, cell.number_format), struck=bool(font.strike), raised=raised)
        )
    return "".join(pieces)


def _text(value: object, number_format: str) -> str:
    if isinstance(value, timedelta):
        minutes = round(value.total_seconds() / 60)
        return f"{minutes // 60:02}:{minutes % 60:02}"
    if isinstance(value, time):
        value = datetime.combine(date(1900, 1, 1), value)
    if isinstance(value, datetime):
        value += timedelta(seconds=30)  # a sum of times may fall just short of its minute
        clock = f"{value:%H:%M}"
        if "AM/PM" in number_format.upper():
            clock = f"{value.hour % 12 or 12}:{value:%M} {'am' if value.hour < 12 else 'pm'}"
        if value.year <= 1904:
            return clock
        return f"{value:%Y-%m-%d}" + f" {clock}" * bool(value.hour or value.minute)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if "%" in number_format:
        return f"{value * 100:.10g}%"
    if currency := _CURRENCY.search(number_format):
        sign = currency[1] or currency[2] or currency[3]
        return f"{sign}{' ' * sign.isalpha()}{value:.2f}"
    if re.fullmatch("0+", number_format):  # a code or a phone number with leading zeros
        return f"{value:0{len(number_format)}.0f}"
    return f"{value:.2f}" if number_format.endswith("0.00") else f"{value:.15g}"
