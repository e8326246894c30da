"""Rebuilds headings and paragraphs from the lines of a PDF, which records neither."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from itertools import pairwise

from firmware_app.contracts.blocks import Block, Heading, Paragraph, Row, Table
from firmware_app.language import language
from firmware_app.modules.domain.ingest.marks import RAISED

_PAGE_NUMBER = re.compile(r"\W*(?:page )?\d+(?: ?(?:of|/) ?\d+)?\W*", re.I)
_CONTENTS_ENTRY = re.compile(r".*(?:\. ?){5,}\s*\d{1,3}")
_NOTE_MARKS = f"{RAISED}*†‡¹²³"
_LARGER = 1.12  # than the body text, for a heading
_HEADING_WORDS = 20


@dataclass(frozen=True)
class Line:
    text: str
    size: float
    bold: bool
    left: float
    right: float
    top: float
    page: int
    in_margin: bool


def blocks_of(pages: list[list[Line | Table]]) -> list[Block]:
    parts = _without_margins(pages)
    lines = [part for part in parts if isinstance(part, Line)]
    sizes: Counter[float] = Counter()
    for line in lines:
        sizes[line.size] += len(line.text)
    body = max(sizes, key=sizes.__getitem__, default=0)
    larger = sorted((size for size in sizes if size > body * _LARGER), reverse=True)
    steps = Counter(
        round(b.top - a.top)
        for a, b in pairwise(lines)
        if a.size == b.size == body and b.text[0].islower()
    )
    leading = max(steps.most_common(1)[0][0] / body, 1.1) if steps and body else 1.35
    vocabulary = language.documents.vocabulary(line.text for line in lines)
    blocks: list[Block] = []
    for group in _groups(parts, leading):
        if isinstance(group, Table):
            _add_table(blocks, group)
            continue
        first, text = group[0], _text(group, vocabulary)
        at = f"page {first.page}"
        if first.size in larger and _could_head(text):
            blocks.append(Heading(text.replace("\n", " "), larger.index(first.size) + 1, at))
        else:
            blocks.append(Paragraph(text, at, first.bold))
    headings = [block for block in blocks if isinstance(block, Heading)]
    levels = Counter(heading.level for heading in headings)
    return [
        replace(block, is_lone=levels[block.level] == 1 and block is not headings[0])
        if isinstance(block, Heading)
        else block
        for block in blocks
    ]


def _could_head(text: str) -> bool:
    """Large type is also used for the figures of a chart, and for the points on a slide."""
    is_named = any(map(str.isalpha, text)) and not re.match(r"[•●▪◦]", text)
    return is_named and len(text.split()) <= _HEADING_WORDS and "\t" not in text


def _without_margins(pages: list[list[Line | Table]]) -> list[Line | Table]:
    """Drops page numbers, running headers and footers, and the table of contents."""

    def key(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "#", line.text), round(line.top / 4)

    def outermost(page: list[Line | Table]) -> list[Line]:
        lines = sorted((p for p in page if isinstance(p, Line)), key=lambda line: line.top)
        ends = {*lines[:2], *lines[-2:]}
        return [line for line in ends if line.in_margin and line.text[0] not in _NOTE_MARKS]

    edges = [line for page in pages for line in outermost(page)]
    repeats = Counter(map(key, edges))
    exact = Counter((line.text, key(line)) for line in edges)
    often = max(2, min(len(pages) / 2, 5))
    sizes = Counter(part.size for page in pages for part in page if isinstance(part, Line))
    body = max(sizes, key=sizes.__getitem__, default=0)
    dropped = {
        line
        for line in edges
        if _PAGE_NUMBER.fullmatch(line.text)
        # A title that is repeated on every page is still the title of the first.
        or (exact[line.text, key(line)] >= often and not (line.page == 1 and line.size > body))
        or (repeats[key(line)] >= often and line.size <= body and _is_paged(line))
    }
    return [
        part
        for page in pages
        for part in page
        if isinstance(part, Table) or not (part in dropped or _CONTENTS_ENTRY.fullmatch(part.text))
    ]


def _is_paged(line: Line) -> bool:
    return bool(re.search(r"^\d+\b|\b\d+$|\bpage \d", line.text, re.I))


def _groups(parts: list[Line | Table], leading: float) -> list[list[Line] | Table]:
    groups: list[list[Line] | Table] = []
    for part in parts:
        last = groups[-1] if groups else None
        if isinstance(part, Table):
            groups.append(part)
        elif isinstance(last, list) and _follows(last[-1], part, leading):
            last.append(part)
        else:
            groups.append([part])
    return groups


def _follows(line: Line, after: Line, leading: float) -> bool:
    if abs(line.size - after.size) > 0.6 or (
        line.bold != after.bold and not after.text[0].islower()
    ):
        return False
    if after.page != line.page or after.top < line.top:  # a new page or column
        documents = language.documents
        is_full = len(line.text.split()) > 4 and not (line.bold or documents.has_bullet(line.text))
        return not documents.has_stop(line.text) and (is_full or after.text[0].islower())
    is_below = after.left < line.right and line.left < after.right
    return is_below and after.top - line.top <= line.size * leading * 1.2


def _text(group: list[Line], vocabulary: set[str]) -> str:
    documents, text = language.documents, group[0].text
    for line, after in pairwise(group):
        if re.search(r"[^\W\d][-\u00ad\u2010]$", line.text) and after.text[0].islower():
            start, _, end = text[:-1].rpartition(" ")
            word, space, rest = after.text.partition(" ")
            text = f"{start} {documents.rejoin(end, word, vocabulary)}{space}{rest}".lstrip()
        elif (
            documents.has_bullet(line.text)
            and after.left > line.left + 2
            and not documents.has_bullet(after.text)
        ):
            text += " " + after.text  # a hanging indent
        else:
            text += "\n" + after.text
    return text


def _add_table(blocks: list[Block], table: Table) -> None:
    """A table that runs over the page is one table, whether or not its header is repeated."""
    last = blocks[-1] if blocks else None
    if (
        isinstance(last, Table)
        and last.rows[-1].at != table.rows[0].at
        and len(last.rows[0].cells) == len(table.rows[0].cells)
    ):
        blocks[-1] = Table((*last.rows, Row(()), *table.rows))  # a new header still parts them
    else:
        blocks.append(table)
