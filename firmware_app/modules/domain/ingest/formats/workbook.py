"""Excel workbooks: every visible sheet, with each cell as the spreadsheet shows it."""

import re
import warnings
from datetime import date, datetime, time, timedelta
from pathlib import Path

from openpyxl import load_workbook
from openpyxl.worksheet.worksheet import Worksheet

from firmware_app.contracts.blocks import SHEET, Block, Heading, Row, Table
from firmware_app.modules.domain.ingest import limits
from firmware_app.modules.domain.ingest.formats.source import check_archive, parsing

_UNNAMED = re.compile(r"(?:sheet|table|tabelle|feuil|hoja) ?\d*", re.I)
_CURRENCY = re.compile(r'\[\$([^\]-]+)|"\s?([A-Z]{3}|kr)\s?"|(?<!\[)([£$€¥₹])')


def read(path: Path) -> list[Block]:
    with parsing("an Excel workbook"), warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which are not read
        check_archive(path)
        book = load_workbook(path, data_only=True, keep_links=False)
    blocks: list[Block] = []
    count = 0
    for sheet in book.worksheets:
        if sheet.sheet_state == "visible":
            rows = _rows(sheet)
            count += len(rows)
            limits.check(count, limits.ROWS, "rows")
            name = "" if _UNNAMED.fullmatch(sheet.title) else sheet.title
            blocks += [Heading(name, SHEET), Table(rows)]
    return blocks


def _rows(sheet: Worksheet) -> tuple[Row, ...]:
    # One stray format in the last cell would make `iter_rows` create billions of empty ones.
    cells = sheet._cells
    texts = {at: _text(c.value, c.number_format) for at, c in cells.items() if c.value is not None}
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
    return tuple(
        Row(tuple(texts.get((row, n), "") for n in columns), f'row {row} of sheet "{sheet.title}"')
        for row in sorted({row for row, _ in texts})
        if not sheet.row_dimensions[row].hidden
    )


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
