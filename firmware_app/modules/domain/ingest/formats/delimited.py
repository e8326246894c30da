"""CSV and TSV, with whichever separator the spreadsheet chose."""

import csv
import io
import re
from collections import Counter
from itertools import islice
from pathlib import Path

from firmware_app.contracts.blocks import Block, Row, Table
from firmware_app.contracts.errors import UsherError
from firmware_app.modules.domain.ingest import limits
from firmware_app.modules.domain.ingest.formats.source import text_of

_SEPARATORS = "\t;|,"  # rarest in ordinary text first, to win a tie
_SAMPLE_ROWS = 200


def read(path: Path) -> list[Block]:
    text = text_of(path)
    if declared := re.match(r'"?sep=(.)"?[,;\t]*$', text, re.I | re.M):
        separator, text = declared[1], text[declared.end() :]
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _agreement(text, candidate))
    # Strict, because one unclosed quote would swallow every row after it.
    text = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', text, flags=re.M)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    rows: list[Row] = []
    line, count = 1, 0
    try:
        for cells in reader:
            if any(map(str.strip, cells)) and not cells[0].startswith(("# ", "```")):
                rows.append(Row(tuple(cells), f"line {line}"))
                count += 1
                limits.check(count, limits.ROWS, "rows")
            elif rows and rows[-1].cells:
                rows.append(Row(()))  # an empty row may part two tables
            line = reader.line_num + 1
    except csv.Error as error:
        raise UsherError(
            f"line {line} has a quotation mark that is not closed, or a cell that is too long. "
            "Correct it, or save the file again from a spreadsheet."
        ) from error
    return [Table(tuple(rows))]


def _agreement(text: str, separator: str) -> int:
    """How many rows have the usual number of cells. `csv.Sniffer` fails on a title line."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        widths = Counter(len(cells) for cells in islice(reader, _SAMPLE_ROWS) if len(cells) > 1)
    except csv.Error:
        return 0
    return max(widths.values(), default=0)
