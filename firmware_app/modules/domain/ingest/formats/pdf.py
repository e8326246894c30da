"""PDF: lines of text with their sizes and positions, and ruled tables, page by page."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from math import inf
from pathlib import Path
from statistics import median

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError
from pdfplumber.page import Page
from pdfplumber.table import Table as RuledTable
from pdfplumber.utils.exceptions import PdfminerException
from pdfplumber.utils.text import extract_text

from firmware_app.contracts.blocks import Block, LeftOut, Row, Table
from firmware_app.contracts.errors import UsherError
from firmware_app.language import language
from firmware_app.modules.domain.ingest import limits
from firmware_app.modules.domain.ingest.formats.pdf_columns import reading_order
from firmware_app.modules.domain.ingest.formats.pdf_flow import (
    DRAWN,
    FACT,
    UNKNOWN_LETTER,
    Line,
    Part,
    blocks_of,
)
from firmware_app.modules.domain.ingest.formats.pdf_print import (
    Drawings,
    Mark,
    mark_raised,
    mark_struck,
    printed_once,
)
from firmware_app.modules.domain.ingest.formats.pdf_rows import (
    SPACE,
    cells_of,
    in_columns,
    rows_of,
    text_of,
    unwrapped,
)
from firmware_app.modules.domain.ingest.formats.source import parsing, unread_pictures
from firmware_app.modules.domain.ingest.grids import (
    GUTTER,
    line_up,
    several_tables,
    side_by_side,
    with_empty_cells,
)
from firmware_app.modules.domain.ingest.marks import plain

_SCAN_CHARACTERS = 40  # a scanner may stamp a few on each page
_CELL_CHARACTERS = 20  # fewer cannot be a table inside a cell
_BROKEN = re.compile(r"(?<!\d)(?<![\d ][ap]m)(?<![\d ][AP]M)\n|\n(?![\dA-Z])")
_NAMED_TIME = re.compile(r"[^\W\d]{3}\D*\d\d?(?::\d\d|(?:\.\d\d)? ?[ap]\.?m\b)", re.I)
_TRACKING = 0.1  # of their size: the letters of a word may be set this far apart
_FRAME = 0.9  # of a table's width: such a cell only boxes a part of the page
_NAME_WORDS = 7  # a longer line beside a table is prose, and not the name of a row
_FIELDS = 3  # on a page, to make it a form
_FILLED = 0.3  # of a grid's cells, below which it needs a header to be a table
_PICTURE = 0.1  # of the page: a smaller one is a logo or an ornament


def read(path: Path) -> list[Block | LeftOut]:
    left_out: list[LeftOut] = []
    with parsing("a PDF"):
        try:
            with pdfplumber.open(path, raise_unicode_errors=False) as pdf:
                limits.check(len(pdf.pages), limits.PAGES, "pages")
                pages, scans = [], 0
                for page in pdf.pages:
                    scans += len(page.chars) < _SCAN_CHARACTERS and bool(page.images)
                    left_out += _unread(page)
                    pages.append(list(_page(page, left_out)))
                    page.close()  # or every page's characters stay in memory
        except PdfminerException as error:
            if isinstance(error.args[0], PDFEncryptionError):
                raise UsherError("it has a password. Save a copy without one.") from error
            raise
    text = "".join(line.text for page in pages for line in page if isinstance(line, Line))
    if not (any(pages) or any(part.why == DRAWN for part in left_out)) or scans > 0.8 * len(pages):
        raise UsherError(
            "it has pictures of pages but no text, as a scan does. "
            "Add the original document, or run text recognition (OCR) on it first."
        )
    if 20 * len(UNKNOWN_LETTER.findall(text)) > len(text):
        raise UsherError("its fonts do not say which letters they show. Add the original document.")
    return [*blocks_of(pages), *left_out]


def _unread(page: Page) -> Iterator[LeftOut]:
    at = f"page {page.page_number}"
    if len(page.chars) < _SCAN_CHARACTERS and (page.images or len(page.curves) > 100):
        yield LeftOut(at, "a picture of a page", "it has no text, as with a scan")
    else:
        least = _PICTURE * page.width * page.height
        yield from unread_pictures(sum(i["width"] * i["height"] > least for i in page.images), at)
    if turned := "".join(char["text"] for char in page.chars if not _is_upright(char)).strip():
        yield LeftOut(at, turned, "it is printed sideways")


def _is_upright(char: Mark) -> bool:
    """pdfplumber says so of letters that are upside down too."""
    return bool(char["upright"] and char["matrix"][0] > 0)


def _without_choices(
    rows: list[list[Mark]], page: Page, left_out: list[LeftOut]
) -> Iterator[list[Mark]]:
    """The words beside a box hold only if it is ticked, which cannot be read."""
    boxes = sorted(
        {
            round((box["top"] + box["bottom"]) / 2)
            for box in page.rects
            if box["stroke"] and 6 < box["width"] < 15 and abs(box["width"] - box["height"]) < 1
        }
    )
    for row in rows:
        is_boxed = bisect(boxes, row[0]["top"]) < bisect(boxes, row[0]["bottom"])
        if is_boxed:
            left_out.append(LeftOut(f"page {page.page_number}", plain(text_of(row)), DRAWN))
        else:
            yield row


def _page(page: Page, left_out: list[LeftOut]) -> Iterator[Part]:
    at = f"page {page.page_number}"
    kinds = [getattr(note["data"].get("Subtype"), "name", "") for note in page.annots]
    is_form = kinds.count("Widget") >= _FIELDS
    chars = printed_once([dict(char) for char in page.chars if _is_upright(char)])
    strokes = set(map(id, mark_struck(chars, page)))
    mark_raised(chars)
    ruled = page.filter(lambda shape: id(shape) not in strokes) if strokes else page
    tables = [t for t in ruled.find_tables() if len(t.rows) > 1 and len(t.columns) > 1]
    drawings = Drawings(page)
    placed, chars = _ruled(tables, chars, drawings, is_form=is_form, at=at, left_out=left_out)
    rows = [list(drawings.with_bullets(row)) for row in rows_of(chars)]
    rows = list(_without_choices(rows, page, left_out))
    rows = list(unwrapped(reading_order(rows, page.width)))
    above: list[Mark] = []
    for is_tabbed, run in groupby(rows, lambda row: len(cells_of(row)) > 1):
        band = in_columns(list(run))
        text = plain(" ".join(map(text_of, band)))
        spans = [[(c[0]["x0"], c[-1]["x1"], text_of(c)) for c in cells_of(row)] for row in band]
        if is_tabbed and (
            is_form
            or not line_up(spans)
            or (drawings.surround(band[0][0]) and not FACT.search(text))
        ):
            hours = [] if is_form else list(_hours_under(above, band))
            yield from (_line(row, page, drawings) for cell in hours for row in _lines_of(cell))
            read = {id(word) for cell in hours for word in cell}
            rest = ([word for word in row if id(word) not in read] for row in band)
            yield LeftOut(at, plain(" ".join(map(text_of, filter(None, rest)))), DRAWN)
            continue
        above = next((row for row in reversed(band) if _is_timed(row)), above)
        apart = []
        if is_tabbed:
            apart = side_by_side(spans, at) or _stacked(band, at) or with_empty_cells(spans, at)
        for row in band[:1] if apart else band:
            while placed and placed[0][0].bbox[1] < row[0]["top"]:
                yield placed.pop(0)[1]
            if apart:
                yield from apart
            elif titled := _titled(row, placed):
                del placed[: len(titled)]
                yield from titled
            else:
                yield _line(row, page, drawings)
    yield from (table for _, table in placed)


def _hours_under(above: list[Mark], band: list[list[Mark]]) -> Iterator[list[Mark]]:
    """The rest of a list of hours, where other words stand level with its later lines.

    Without them, the days that they name would seem to be closed.
    """
    for cell in (cell for row in band if above for cell in cells_of(row)):
        is_under = cell[0]["x0"] < above[-1]["x1"] and above[0]["x0"] < cell[-1]["x1"]
        is_next = 0 < cell[0]["top"] - above[0]["top"] < 2 * above[0]["height"]
        if is_under and is_next and _is_timed(cell):
            yield cell
            above = _lines_of(cell)[-1]


def _lines_of(cell: list[Mark]) -> list[list[Mark]]:
    return rows_of([char for word in cell for char in word["chars"]])


def _is_timed(line: list[Mark]) -> bool:
    return bool(_NAMED_TIME.match(plain(text_of(line))))


def _ruled(
    tables: list[RuledTable],
    chars: list[Mark],
    drawings: Drawings,
    *,
    is_form: bool,
    at: str,
    left_out: list[LeftOut],
) -> tuple[list[tuple[RuledTable, Table]], list[Mark]]:
    """The tables that can be read by their rules, and the letters that remain to be read."""
    placed: list[tuple[RuledTable, Table]] = []
    for table in sorted(tables, key=lambda table: table.bbox[1]):
        inside = [char for char in chars if _within(char, table.bbox)]
        if (nest := _widest_nest(table, inside)) > _FRAME:
            continue
        grid = _table(table, inside, at)
        # Rules and shading may mark only some of a table's cells.
        strip = (-inf, table.bbox[1], inf, table.bbox[3])
        level = [char for char in chars if _within(char, strip) and char["text"].strip()]
        is_flanked = any(not any(_within(char, t.bbox) for t in tables) for char in level)
        unruled = [char for char in inside if not any(_within(char, box) for box in table.cells)]
        has_holes = any(char["text"].isalnum() for char in unruled)
        lines = [cells_of(row) for row in rows_of(level)] if has_holes or is_flanked else []
        if has_holes and all(len(cells) == 1 for cells in lines):  # shading behind prose
            continue
        if (has_holes or (is_flanked and _lacks_names(grid))) and _is_wider(table, lines):
            continue
        if has_holes and is_flanked:
            chars = [char for char in chars if not _within(char, strip)]
            left_out.append(LeftOut(at, plain(" ".join(map(text_of, rows_of(level)))), DRAWN))
            continue
        if has_holes:
            left_out.append(LeftOut(at, plain(" ".join(map(text_of, rows_of(unruled)))), DRAWN))
        chars = [char for char in chars if not _within(char, table.bbox)]
        text = " ".join(plain(extract_text(inside)).split())
        is_drawn = _is_drawing(grid) or (drawings.fill(*table.bbox[1::2]) and not FACT.search(text))
        if not (is_form or nest or is_drawn or _cuts_words(table, inside)):
            placed.append((table, grid))
        elif text:
            left_out.append(LeftOut(at, text, DRAWN))
    return placed, chars


def _titled(row: list[Mark], placed: list[tuple[RuledTable, Table]]) -> list[Table]:
    """The next ruled tables, if they stand side by side and this line has a title for each."""
    cells = cells_of(row)
    tables = sorted(placed[: len(cells)], key=lambda pair: pair[0].bbox[0])
    if not len(tables) == len(cells) > 1:
        return []
    titled = []
    for cell, (ruled, table) in zip(cells, tables, strict=True):
        left, top, right, _ = ruled.bbox
        if not _within(cell[0], (left, top - 3 * cell[0]["height"], right, top)):
            return []
        titled.append(Table((Row((text_of(cell),), table.rows[0].at), *table.rows)))
    return titled


def _stacked(band: list[list[Mark]], at: str) -> list[Table]:
    """The tables in lines that have no rules, if a wider space and a new header part them."""
    steps = [0, *(after[0]["top"] - row[0]["top"] for row, after in pairwise(band))]
    usual = median(steps)
    rows = []
    for step, row in zip(steps, band, strict=True):
        rows += [Row(())] * (step > GUTTER * usual)
        rows.append(Row(tuple(map(text_of, cells_of(row))), at))
    return several_tables(rows) if len(rows) > len(band) else []


def _within(mark: Mark, box: tuple[float, float, float, float]) -> bool:
    x, y = (mark["x0"] + mark["x1"]) / 2, (mark["top"] + mark["bottom"]) / 2
    return bool(box[0] <= x < box[2] and box[1] <= y < box[3])


def _widest_nest(table: RuledTable, chars: list[Mark]) -> float:
    """The share of its width that a cell takes which has columns of its own, if any has."""
    share = 0.0
    for box in table.cells:
        own = [char for char in chars if _within(char, box) and char["text"].strip()]
        counts = [len(cells_of(row)) for row in rows_of(own)] if own[_CELL_CHARACTERS:] else []
        width = (box[2] - box[0]) / (table.bbox[2] - table.bbox[0])
        if sum(count > (1 if width > _FRAME else 2) for count in counts) > max(1, len(counts) / 3):
            share = max(share, width)
    return share


def _lacks_names(table: Table) -> bool:
    return all(language.documents.is_value(plain(row.cells[0])) for row in table.rows[1:])


def _is_wider(table: RuledTable, lines: list[list[list[Mark]]]) -> bool:
    """Whether the lines that are level with it are plain rows, of which it rules only a part."""
    header, *body = lines
    counts = set(map(len, body))
    is_short = all(len(cell) <= _NAME_WORDS for row in body for cell in row)
    is_even = len(counts) == 1 and min(counts) - len(header) in (0, 1)
    return is_short and is_even and min(counts) >= len(table.columns)


def _is_drawing(table: Table) -> bool:
    """The lines of a chart make a grid too, with a few labels strewn over it."""
    cells = [cell for row in table.rows for cell in row.cells]
    is_headed = any(2 * len(set(row.cells) - {""}) >= len(row.cells) for row in table.rows[:2])
    return not is_headed and sum(map(bool, cells)) < _FILLED * len(cells)


def _cuts_words(table: RuledTable, chars: list[Mark]) -> bool:
    """Lines that run through a word or a figure are not the borders of its cell."""
    edges = sorted({box[0] for box in table.cells})
    return any(
        (one["text"] + other["text"]).isalnum()
        and abs(other["x0"] - one["x1"]) + abs(other["top"] - one["top"]) < _TRACKING * one["size"]
        and len({bisect(edges, (c["x0"] + c["x1"]) / 2) for c in (one, other)}) > 1
        and any(_within(one, box) != _within(other, box) for box in table.cells)
        for one, other in pairwise(chars)
    )


def _table(table: RuledTable, chars: list[Mark], at: str) -> Table:
    # Gaps part the words. Spaces that pad a cell may be printed over its figures.
    chars = [char for char in chars if char["text"].strip()]
    texts = {
        box: extract_text([c for c in chars if _within(c, box)], x_tolerance_ratio=SPACE)
        for box in table.cells
    }
    lefts, tops = (sorted({box[side] for box in texts}) for side in (0, 1))
    grid = [[""] * len(lefts) for _ in tops]
    for (left, top, right, bottom), text in texts.items():
        for row in (n for n, y in enumerate(tops) if top <= y < bottom):
            for column in (n for n, x in enumerate(lefts) if left <= x < right):
                # In a cell the margin breaks most lines; a line of times is an entry of its own.
                grid[row][column] = _BROKEN.sub(" ", re.sub(r"(?<=\d-)\n", "", text))
    split = min(box[3] for box in texts)
    head, body = ([c for c in chars if (c["top"] < split) is side] for side in (True, False))
    is_headed = _is_bold(head) and not any(_is_bold([c]) for c in body if c["text"].isalpha())
    return Table(tuple(Row(tuple(cells), at) for cells in grid), is_headed)


def _is_bold(chars: list[Mark]) -> bool:
    fonts = {char["fontname"] for char in chars if plain(char["text"]).isalnum()}
    return all(re.search(r"bold|black|heavy|demi|-medi$|bx\d", font, re.I) for font in fonts)


def _line(row: list[Mark], page: Page, drawings: Drawings) -> Line:
    chars = [char for word in row for char in word["chars"]]
    size = Counter(round(char["size"] * 2) / 2 for char in chars).most_common(1)[0][0]
    text = "\t".join(map(text_of, cells_of(row)))
    bold = _is_bold(chars)
    top = row[0]["bottom"] - size
    in_margin = not 0.1 < (top - page.bbox[1]) / page.height < 0.88
    return Line(
        text,
        size,
        bold,
        row[0]["x0"],
        row[-1]["x1"],
        top,
        page.page_number,
        in_margin,
        drawings.surround(row[0]),
    )
