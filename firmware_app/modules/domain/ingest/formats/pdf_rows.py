"""Gathers the letters of a PDF page into lines, and parts each line into cells."""

import re
from bisect import bisect
from collections.abc import Iterator
from itertools import groupby, pairwise
from math import inf

from pdfplumber.utils.clustering import cluster_objects
from pdfplumber.utils.text import extract_words

from firmware_app.language import language
from firmware_app.modules.domain.ingest.formats.pdf_print import Mark
from firmware_app.modules.domain.ingest.marks import joined

SPACE = 0.15  # of the font size: a wider gap parts two words
_TAB = 1.2  # and a gap wider than this parts two columns
_PADDING = 0.95  # as this does, if it is far wider than the spaces of its line
_NARROW, _GRID_LINES = 0.4, 4  # and even this, in the same place on so many lines
_OVERLAP, _TIGHT = 0.8, 1.4  # steps between lines, by the same measure
_ROW_LINES = 7  # a cell of four lines, and others that are centred beside it
_UNFINISHED = re.compile(r"(?:\w ?[,&–-]|\([^)]*| (?![ap]m|pp)[a-z]{2})$")


def rows_of(chars: list[Mark]) -> list[list[Mark]]:
    words = extract_words(chars, x_tolerance_ratio=SPACE, return_chars=True)
    return [sorted(row, key=lambda w: w["x0"]) for row in cluster_objects(words, "bottom", 3)]


def cells_of(row: list[Mark]) -> list[list[Mark]]:
    """Neither the even gaps of a justified line nor the gap after a bullet part two columns."""
    if "is_cell" in row[0]:
        return [[cell] for cell in row]
    gaps = [word["x0"] - before["x1"] for before, word in pairwise(row)]
    if len(gaps) > 2 and max(gaps) < min(1.5 * min(gaps), 2 * _TAB * row[0]["height"]):
        return [row]
    cells = [[row[0]]]
    space = min(gaps) if gaps[2:] else 0
    for gap, word in zip(gaps, row[1:], strict=True):
        is_item = word is row[1] and language.documents.has_bullet(row[0]["text"] + " ")
        # A heading's number is set off by as much as a cell's padding.
        is_numbered = word is row[1] and re.fullmatch(r"[\d.]+", row[0]["text"])
        padding = inf if is_numbered else max(_PADDING * word["height"], 3 * space)
        least = min(_TAB * word["height"], padding)
        if gap > least and not is_item:
            cells.append([])
        cells[-1].append(word)
    return cells


def text_of(cell: list[Mark]) -> str:
    return joined(" ".join(word["text"] for word in cell))


def in_columns(band: list[list[Mark]]) -> list[list[Mark]]:
    """A gap too narrow to part one line's cells still does so, if it runs down every line."""
    counts = {len(cells_of(row)) for row in band}
    if len(band) < _GRID_LINES or len(counts) == 1:
        return band
    starts, right = [], -inf
    for word in sorted((word for row in band for word in row), key=lambda word: word["x0"]):
        starts += [word["x0"]] * (word["x0"] > right)
        right = max(right, word["x1"])
    for row in band:
        for word, after in pairwise(row):
            if after["x0"] - word["x1"] < _NARROW * word["height"]:
                starts = [x for x in starts if not word["x0"] < x <= after["x0"]]
    grid = [[list(c) for _, c in groupby(row, lambda w: bisect(starts, w["x0"]))] for row in band]
    if len(starts) < max(counts) or any(len(row) < len(starts) for row in grid):
        return band
    return [[_as_cell(cell, text_of(cell)) for cell in row] for row in grid]


def _as_cell(words: list[Mark], text: str) -> Mark:
    return words[0] | {
        "text": text,
        "x1": max(word["x1"] for word in words),
        "chars": [char for word in words for char in word["chars"]],
        "is_cell": True,
    }


def unwrapped(rows: list[list[Mark]]) -> Iterator[list[Mark]]:
    """Where a table has no rules, the lines of a row whose cells wrap become one."""
    for close in _runs(rows, [_step(*pair) < _TIGHT for pair in pairwise(rows)]):
        pairs = list(pairwise(close))
        wraps = [_is_tail(*pair, is_last=pair[1] is close[-1]) for pair in pairs]
        # In a table whose rows are as close as a cell's lines, the words alone could mislead.
        if all(sure or _runs_on(*pair) for sure, pair in zip(wraps, pairs, strict=True)):
            wraps = [True] * len(pairs)
        for group in _runs(close, wraps):
            yield from _as_row(group)


def _runs(rows: list[list[Mark]], joins: list[bool]) -> Iterator[list[list[Mark]]]:
    """`joins` says of each row after the first whether it goes with the one above."""
    starts = [n for n, is_joined in enumerate(joins, 1) if not is_joined]
    yield from (rows[start:stop] for start, stop in pairwise([0, *starts, len(rows)]))


def _step(above: list[Mark], row: list[Mark]) -> float:
    size, drop = row[0]["height"], row[0]["bottom"] - above[0]["bottom"]
    return (
        float(drop / size) if min(drop, size) > 0 and abs(above[0]["height"] - size) < 0.6 else inf
    )


def _is_tail(above: list[Mark], row: list[Mark], is_last: bool) -> bool:
    """Whether it is centred beside the line above, or would not have fitted into its cell."""
    first, cells = row[0], cells_of(above)
    is_rest = first["text"][0].islower() or (is_last and len(row) == 1 and first["text"].isalpha())
    needed = first["x1"] - first["x0"] + 2 * first["height"]
    room = next(
        (
            after[0]["x0"] - cell[-1]["x1"]
            for cell, after in pairwise(cells)
            if first["x0"] < cell[-1]["x1"]
        ),
        0,
    )
    is_wrapped = is_rest and room < needed and len(cells_of(row)) < len(cells)
    return is_wrapped or _step(above, row) < _OVERLAP


def _runs_on(above: list[Mark], row: list[Mark]) -> bool:
    return any(_UNFINISHED.search(text_of(cell)) for cell in cells_of(above)) or any(
        re.match(r"[a-z]{2} (?:\d|[A-Z])", text_of(cell)) for cell in cells_of(row)
    )


def _as_row(group: list[list[Mark]]) -> list[list[Mark]]:
    """Each column's words become one word, which is as wide as they are together."""
    if not 1 < len(group) <= _ROW_LINES:
        return group
    columns: list[list[Mark]] = []
    for cell in sorted((c for row in group for c in cells_of(row)), key=lambda c: c[0]["x0"]):
        if not columns or cell[0]["x0"] > max(word["x1"] for word in columns[-1]):
            columns.append([])
        columns[-1] += cell
    order = {id(word): n for n, word in enumerate(word for row in group for word in row)}
    merged = [
        _as_cell(
            words, re.sub(r"(?<=\w-) ", "", text_of(sorted(words, key=lambda w: order[id(w)])))
        )
        | {key: group[0][0][key] for key in ("top", "bottom", "height")}
        for words in columns
    ]
    return [merged] if merged[1:] else group
