"""Puts the lines of a PDF page in the order in which they are read."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from firmware_app.language import language
from firmware_app.modules.domain.ingest.formats.pdf_print import Mark
from firmware_app.modules.domain.ingest.formats.pdf_rows import cells_of, text_of

_Rows = list[list[Mark]]  # the words of each line
_COLUMN_LINES = 4
_GUTTERS = 30  # that are tried, the commonest first


def reading_order(rows: _Rows, width: float) -> _Rows:
    """Where prose is set in columns, each is read to its end before the next."""
    starts = Counter(
        round(word["x0"])
        for row in rows
        for before, word in pairwise([{"x1": 0}, *row])
        if word["x0"] - before["x1"] > word["height"] and word["x0"] > width / 8
    )
    splits = (split for x, _ in starts.most_common(_GUTTERS) for split in _splits(rows, x - 2))
    # The longest gutter goes first, since a shorter one may be that of a table in a column.
    best = max(splits, key=lambda split: len(split[1]), default=None)
    if best is None:
        return rows
    start, left, right = best
    parts = (rows[:start], left, right, rows[start + len(left) :])
    return [row for part in parts for row in reading_order([*filter(None, part)], width)]


def _splits(rows: _Rows, gutter: float) -> Iterator[tuple[int, _Rows, _Rows]]:
    """Each run of lines that are two texts either side of it: where it starts, and its sides."""
    crossing = [n for n, row in enumerate(rows) if any(w["x0"] < gutter < w["x1"] + 4 for w in row)]
    for above, below in pairwise([-1, *crossing, len(rows)]):
        band = rows[above + 1 : below]
        left = [[word for word in row if word["x0"] < gutter] for row in band]
        right = [[word for word in row if word["x0"] >= gutter] for row in band]
        if _are_apart(left, right):
            yield above + 1, left, right


def _are_apart(left: _Rows, right: _Rows) -> bool:
    """Whether they are two texts, and not the cells of rows. A side is empty where it has none."""
    sides = [[*filter(None, side)] for side in (left, right)]
    level = sum(map(len, sides)) - len(left)
    are_out_of_step = all(
        len(side) >= max(2 * _COLUMN_LINES, 2 * level) and sum(map(len, side)) > 4 * len(side)
        for side in sides
    )
    return all(sides) and (
        all(map(_is_prose, sides))
        or all(map(_is_list, sides))
        or are_out_of_step
        or _runs_past(left, right)
        or _runs_past(right, left)
    )


def _is_list(rows: _Rows) -> bool:
    """Unlike a table's cells, most lines are whole: they have a bullet, or a label and a value."""
    texts = [text_of(cells_of(row)[0]) for row in rows]
    whole = sum(bool(re.search(r"^[•●▪◦] |[^\W\d]: \S", text)) for text in texts)
    return whole > 1 and 2 * whole >= len(texts)


def _is_prose(rows: _Rows) -> bool:
    """Unlike a table's cells, wrapped lines are long, and some begin in mid-sentence."""
    running = sum(row[0]["text"][0].islower() for row in rows)
    return (
        len(rows) >= _COLUMN_LINES
        and sum(map(len, rows)) > 3 * len(rows)
        and 6 * running >= len(rows)
    )


def _runs_past(side: _Rows, other: _Rows) -> bool:
    """A table's row begins with its cells, but a note or a box begins beside mid-sentence."""
    own = [(row, beside) for row, beside in zip(side, other, strict=True) if row]
    has_stop = language.documents.has_stop
    if not (_is_prose([row for row, _ in own]) and any(has_stop(r[-1]["text"]) for r, _ in own)):
        return False
    level = [
        row[0]["text"][0].islower() and len(above) > 3 and not has_stop(above[-1]["text"])
        for (above, _), (row, beside) in pairwise(own)
        if beside
    ]
    return any(level) and 3 * sum(level) >= len(level)
