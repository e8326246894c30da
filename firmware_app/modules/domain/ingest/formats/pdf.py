"""PDF: lines of text with their sizes and positions, and ruled tables, page by page."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from pathlib import Path
from statistics import median

import pdfplumber
from pdfminer.pdfdocument import PDFEncryptionError
from pdfplumber.page import Page
from pdfplumber.table import Table as RuledTable
from pdfplumber.utils.clustering import cluster_objects
from pdfplumber.utils.exceptions import PdfminerException
from pdfplumber.utils.text import extract_text, extract_words

from firmware_app.contracts.blocks import Block, LeftOut, Row, Table
from firmware_app.contracts.errors import UsherError
from firmware_app.modules.domain.ingest import limits
from firmware_app.modules.domain.ingest.formats.pdf_flow import Line, blocks_of
from firmware_app.modules.domain.ingest.formats.pdf_print import (
    Mark,
    mark_raised,
    mark_struck,
    printed_once,
)
from firmware_app.modules.domain.ingest.formats.source import parsing, unread_pictures
from firmware_app.modules.domain.ingest.grids import (
    GUTTER,
    several_tables,
    side_by_side,
    with_empty_cells,
)
from firmware_app.modules.domain.ingest.marks import joined, plain

_SPACE = 0.15  # of the font size: a wider gap parts two words
_TAB = 1.2  # and a gap wider than this parts two columns
_SCAN_CHARACTERS = 40  # a scanner may stamp a few on each page
_COLUMN_LINES = 4
_FIELDS = 3  # on a page, to make it a form
_FILLED = 0.3  # of a grid's cells, below which it needs a header to be a table
_DRAWN = "it is laid out as a form or a chart, so it is not clear what its words belong to"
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
    if not (any(pages) or any(part.why == _DRAWN for part in left_out)) or scans > 0.8 * len(pages):
        raise UsherError(
            "it has pictures of pages but no text, as a scan does. "
            "Add the original document, or run text recognition (OCR) on it first."
        )
    if 20 * len(re.findall(r"\(cid:\d+\)|\ufffd", text)) > len(text):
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
        if is_boxed or re.search("[☐☒]", _words(row)):
            left_out.append(LeftOut(f"page {page.page_number}", plain(_words(row)), _DRAWN))
        else:
            yield row


def _page(page: Page, left_out: list[LeftOut]) -> Iterator[Line | Table]:
    at = f"page {page.page_number}"
    kinds = [getattr(note["data"].get("Subtype"), "name", "") for note in page.annots]
    is_form = kinds.count("Widget") >= _FIELDS
    chars = printed_once([dict(char) for char in page.chars if _is_upright(char)])
    strokes = set(map(id, mark_struck(chars, page)))
    mark_raised(chars)
    ruled = page.filter(lambda shape: id(shape) not in strokes) if strokes else page
    tables = [t for t in ruled.find_tables() if len(t.rows) > 1 and len(t.columns) > 1]
    placed: list[tuple[RuledTable, Table]] = []
    for table in sorted(tables, key=lambda table: table.bbox[1]):
        inside = [char for char in chars if _within(char, table.bbox)]
        chars = [char for char in chars if not _within(char, table.bbox)]
        grid = _table(table, inside, at)
        if not (is_form or _is_drawing(grid) or _cuts_words(table, inside)):
            placed.append((table, grid))
        elif text := " ".join(plain(extract_text(inside)).split()):
            left_out.append(LeftOut(at, text, _DRAWN))
    words = extract_words(chars, x_tolerance_ratio=_SPACE, return_chars=True)
    rows = [sorted(row, key=lambda w: w["x0"]) for row in cluster_objects(words, "bottom", 3)]
    rows = list(_without_choices(rows, page, left_out))
    for is_tabbed, run in groupby(_reading_order(rows, page.width), lambda r: len(_cells(r)) > 1):
        band = list(run)
        if is_tabbed and is_form:
            left_out.append(LeftOut(at, plain(" ".join(map(_words, band))), _DRAWN))
            continue
        spans = [[(c[0]["x0"], c[-1]["x1"], _words(c)) for c in _cells(row)] for row in band]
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
                yield _line(row, page)
    yield from (table for _, table in placed)


def _cells(row: list[Mark]) -> list[list[Mark]]:
    cells = [[row[0]]]
    for before, word in pairwise(row):
        if word["x0"] - before["x1"] > _TAB * word["height"]:
            cells.append([])
        cells[-1].append(word)
    return cells


def _words(cell: list[Mark]) -> str:
    return joined(" ".join(word["text"] for word in cell))


def _titled(row: list[Mark], placed: list[tuple[RuledTable, Table]]) -> list[Table]:
    """The next ruled tables, if they stand side by side and this line has a title for each."""
    cells = _cells(row)
    tables = sorted(placed[: len(cells)], key=lambda pair: pair[0].bbox[0])
    if not len(tables) == len(cells) > 1:
        return []
    titled = []
    for cell, (ruled, table) in zip(cells, tables, strict=True):
        left, top, right, _ = ruled.bbox
        if not _within(cell[0], (left, top - 3 * cell[0]["height"], right, top)):
            return []
        titled.append(Table((Row((_words(cell),), table.rows[0].at), *table.rows)))
    return titled


def _stacked(band: list[list[Mark]], at: str) -> list[Table]:
    """The tables in lines that have no rules, if a wider space and a new header part them."""
    steps = [0, *(after[0]["top"] - row[0]["top"] for row, after in pairwise(band))]
    usual = median(steps)
    rows = []
    for step, row in zip(steps, band, strict=True):
        rows += [Row(())] * (step > GUTTER * usual)
        rows.append(Row(tuple(map(_words, _cells(row))), at))
    return several_tables(rows) if len(rows) > len(band) else []


def _within(mark: Mark, box: tuple[float, float, float, float]) -> bool:
    x, y = (mark["x0"] + mark["x1"]) / 2, (mark["top"] + mark["bottom"]) / 2
    return bool(box[0] <= x < box[2] and box[1] <= y < box[3])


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
        and abs(other["x0"] - one["x1"]) + abs(other["top"] - one["top"]) < 0.02 * one["size"]
        and len({bisect(edges, (c["x0"] + c["x1"]) / 2) for c in (one, other)}) > 1
        and any(_within(one, box) != _within(other, box) for box in table.cells)
        for one, other in pairwise(chars)
    )


def _table(table: RuledTable, chars: list[Mark], at: str) -> Table:
    # Gaps part the words. Spaces that pad a cell may be printed over its figures.
    chars = [char for char in chars if char["text"].strip()]
    texts = {
        box: extract_text([c for c in chars if _within(c, box)], x_tolerance_ratio=_SPACE)
        for box in table.cells
    }
    lefts, tops = (sorted({box[side] for box in texts}) for side in (0, 1))
    grid = [[""] * len(lefts) for _ in tops]
    for (left, top, right, bottom), text in texts.items():
        for row in (n for n, y in enumerate(tops) if top <= y < bottom):
            for column in (n for n, x in enumerate(lefts) if left <= x < right):
                # In a cell the margin breaks most lines; a line of times is an entry of its own.
                grid[row][column] = re.sub(r"(?<![\dm])\n|\n(?![\dA-Z])", " ", text)
    return Table(tuple(Row(tuple(cells), at) for cells in grid))


def _reading_order(rows: list[list[Mark]], width: float) -> list[list[Mark]]:
    """Where prose is set in columns, each is read to its end before the next."""
    starts = Counter(
        round(word["x0"])
        for row in rows
        for before, word in pairwise(row)
        if word["x0"] - before["x1"] > word["height"] and word["x0"] > width / 4
    )
    for gutter in sorted(x - 2 for x, count in starts.items() if count >= 2):
        ordered: list[list[Mark]] = []
        band: list[list[Mark]] = []
        split = False
        for row in [*rows, []]:
            if row and not any(w["x0"] < gutter and w["x1"] > gutter - 4 for w in row):
                band.append(row)
                continue
            left = [part for r in band if (part := [w for w in r if w["x0"] < gutter])]
            right = [part for r in band if (part := [w for w in r if w["x0"] >= gutter])]
            if (_is_prose(left) and _is_prose(right)) or _are_out_of_step(left, right, band):
                band, split = left + _reading_order(right, width), True
            ordered += [*band, row] if row else band
            band = []
        if split:
            return ordered
    return rows


def _is_prose(rows: list[list[Mark]]) -> bool:
    """Unlike a table's cells, wrapped lines are long, and some begin in mid-sentence."""
    running = sum(row[0]["text"][0].islower() for row in rows)
    return (
        len(rows) >= _COLUMN_LINES
        and sum(map(len, rows)) > 3 * len(rows)
        and 6 * running >= len(rows)
    )


def _are_out_of_step(
    left: list[list[Mark]], right: list[list[Mark]], band: list[list[Mark]]
) -> bool:
    """Unlike a table's cells, most lines of each side have nothing level with them."""
    level = len(left) + len(right) - len(band)
    return all(
        len(side) >= max(2 * _COLUMN_LINES, 2 * level) and sum(map(len, side)) > 4 * len(side)
        for side in (left, right)
    )


def _line(row: list[Mark], page: Page) -> Line:
    chars = [char for word in row for char in word["chars"]]
    size = Counter(round(char["size"] * 2) / 2 for char in chars).most_common(1)[0][0]
    gaps = [word["x0"] - before["x1"] for before, word in pairwise(row)]
    justified = len(gaps) > 2 and max(gaps) < 1.5 * min(gaps)
    text = row[0]["text"] + "".join(
        ("\t" if gap > _TAB * size and not justified else " ") + word["text"]
        for gap, word in zip(gaps, row[1:], strict=True)
    )
    bold = all(
        re.search("bold|black|heavy", c["fontname"], re.I)
        for c in chars
        if plain(c["text"]).isalnum()
    )
    top = row[0]["bottom"] - size
    in_margin = not 0.1 < (top - page.bbox[1]) / page.height < 0.88
    return Line(
        joined(text), size, bold, row[0]["x0"], row[-1]["x1"], top, page.page_number, in_margin
    )
