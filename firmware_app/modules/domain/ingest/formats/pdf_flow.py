"""Rebuilds headings and paragraphs from the lines of a PDF, which records neither."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from firmware_app.contracts.blocks import (
    BREAK,
    DOUBT,
    Block,
    Heading,
    LeftOut,
    Paragraph,
    Row,
    Table,
)
from firmware_app.language import language
from firmware_app.modules.domain.ingest.marks import RAISED, plain

DRAWN = "it is laid out as a form or a chart, so it is not clear what its words belong to"
UNKNOWN_LETTER = re.compile(r"\(cid:\d+\)|\ufffd")
FACT = re.compile(r"[£$€¥₹] ?\d|\d:\d\d|\d ?[ap]m\b|\w: +\w|\w:\t|@|www\.")
_PAGE_NUMBER = re.compile(r"\W*(?:page )?\d+(?: ?(?:of|/) ?\d+)?\W*", re.I)
_CONTENTS_ENTRY = re.compile(r".*(?:\. ?){5,}\s*(?:\d{1,3}|[ivx]+)")
_NOTE_MARKS = f"{RAISED}*†‡¹²³"
_LARGER = 1.12  # than the body text, for a heading
_HEADING_WORDS = 20
_LABEL_WORDS = 5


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
    in_drawing: bool


Part = Line | Table | LeftOut
_Group = list[Line] | Table | LeftOut


def blocks_of(pages: list[list[Part]]) -> list[Block | LeftOut]:
    parts = list(_without_labels([_legible(part) for part in _without_margins(pages)]))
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
    groups = _groups(parts, leading)
    # Type that is used for whole paragraphs marks no heading, however large it is.
    for_prose = {(g[0].size, g[0].bold) for g in groups if isinstance(g, list) and _is_prose(g)}
    blocks: list[Block | LeftOut] = []
    above: Line | None = None
    doubt, is_led = 0, False
    for group in groups:
        if isinstance(group, Table):
            at = group.rows[0].at
            if (
                above
                and isinstance(blocks[-1], Paragraph)
                and not is_led
                and at != f"page {above.page}"
            ):
                blocks.append(Heading("", DOUBT, at))
            _add_table(blocks, group)
        elif isinstance(group, LeftOut):
            blocks.append(group)
            doubt = BREAK  # a heading may have gone with it
        else:
            first, text = group[0], _text(group, vocabulary)
            at = f"page {first.page}"
            is_large = first.size in larger and (first.size, first.bold) not in for_prose
            if is_large and _could_head(text):
                blocks.append(Heading(text.replace("\n", " "), larger.index(first.size) + 1, at))
                above, doubt, is_led = None, 0, False
                continue
            doubt = max(doubt, _doubt(above, first), BREAK * (is_large and "\t" in text))
            if above and language.documents.has_stop(above.text):
                is_led &= language.documents.has_bullet(text)
            # A list must stay with the words that lead in to it, and a row with its header.
            if doubt and above and not (is_led or ("\t" in above.text and "\t" in first.text)):
                blocks.append(Heading("", doubt, at))
                doubt = 0
            blocks.append(Paragraph(text, at, first.bold))
            above = group[-1]
            is_led |= any(line.text.endswith(":") for line in group)
    headings = [block for block in blocks if isinstance(block, Heading)]
    levels = Counter(heading.level for heading in headings)
    return [
        replace(block, is_lone=levels[block.level] == 1 and block is not headings[0])
        if isinstance(block, Heading)
        else block
        for block in blocks
    ]


def _is_prose(group: list[Line]) -> bool:
    words = sum(len(line.text.split()) for line in group)
    return words > _HEADING_WORDS and language.documents.has_stop(group[-1].text)


def _could_head(text: str) -> bool:
    """Large type is also used for the figures of a chart, and for the points on a slide."""
    is_named = any(map(str.isalpha, text)) and not re.match(r"[•●▪◦]", text)
    return is_named and len(text.split()) <= _HEADING_WORDS and "\t" not in text


def _doubt(line: Line | None, after: Line) -> int:
    """Another section may begin in another column or box, on a new page, or with a bold line."""
    if line is None:
        return 0
    is_beside = after.left > line.right or after.right < line.left
    if line.page == after.page and (after.top < line.top or (is_beside and _is_long(after))):
        return BREAK
    is_stressed = after.bold and not line.bold and not FACT.search(after.text)
    return DOUBT * (line.page != after.page or is_stressed)


def _is_long(line: Line) -> bool:
    return any(len(re.findall(r"[^\W\d]\S+", c)) > _LABEL_WORDS for c in line.text.split("\t"))


def _legible(part: Part) -> Part:
    """One unknown sign before the words is a bullet, but any other may be a figure."""
    if not (isinstance(part, Line) and UNKNOWN_LETTER.search(part.text)):
        return part
    text = re.sub(rf"^(?:{UNKNOWN_LETTER.pattern})\s", "• ", part.text)
    if not UNKNOWN_LETTER.search(text):
        return replace(part, text=text)
    what = plain(UNKNOWN_LETTER.sub("?", text))
    return LeftOut(f"page {part.page}", what, "its font does not say which letters it shows")


def _without_labels(parts: list[Part]) -> Iterator[Part]:
    """The labels of a chart or a map are short, and are strewn about or are bare figures."""
    runs = [(page, list(run)) for page, run in groupby(parts, _page_of_label)]
    worded = {p.page for page, run in runs if not page for p in run if isinstance(p, Line)}
    for (page, run), (_, following) in pairwise([*runs, (0, [])]):
        lines = [part for part in run if page and isinstance(part, Line)]
        after = following[0] if following else None
        # The last may be the heading of what comes next.
        heads = lines and isinstance(after, Line) and _is_aligned(lines[-1], after)
        lines = lines[:-1] if heads or isinstance(after, Table) else lines
        strewn = sum(not _is_aligned(*pair) for pair in pairwise(lines))
        figures = sum(not any(map(str.isalpha, line.text)) for line in lines)
        is_drawn = (strewn or page not in worded) and any(line.in_drawing for line in lines)
        if is_drawn or max(strewn, figures) >= max(3, len(lines) / 3):
            text = " ".join(plain(" ".join(line.text for line in lines)).split())
            yield LeftOut(f"page {page}", text, DRAWN)
            run = run[len(lines) :]
        yield from run


def _page_of_label(part: Part) -> int:
    """Zero, if it says something by itself."""
    if not isinstance(part, Line) or _is_long(part) or FACT.search(part.text):
        return 0
    is_ended = language.documents.has_stop(part.text) and re.search(r"[a-z]{2}", part.text)
    return 0 if is_ended or language.documents.has_bullet(part.text) else part.page


def _is_aligned(line: Line, other: Line) -> bool:
    left, right = line.left - other.left, line.right - other.right
    return min(abs(left), abs(right), abs(left + right) / 2) < line.size / 2


def _without_margins(pages: list[list[Part]]) -> list[Part]:
    """Drops page numbers, and running headers and footers, and leaves out the contents."""

    def key(line: Line) -> tuple[str, int]:
        return re.sub(r"\d+", "#", line.text), round(line.top / 4)

    def outermost(page: list[Part]) -> list[Line]:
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
        for part in _without_contents(page)
        if not (isinstance(part, Line) and part in dropped)
    ]


def _without_contents(page: list[Part]) -> Iterator[Part]:
    """Among entries with dots, a long title may leave no room for them before its page number."""
    lines = [part for part in page if isinstance(part, Line)]
    is_contents = 2 * sum(bool(_CONTENTS_ENTRY.fullmatch(line.text)) for line in lines) > len(lines)
    for part in page:
        if isinstance(part, Line) and (
            _CONTENTS_ENTRY.fullmatch(part.text)
            or (is_contents and re.search(r"\s\d+$", part.text))
        ):
            yield LeftOut(f"page {part.page}", plain(part.text), "it is in a table of contents")
        else:
            yield part


def _is_paged(line: Line) -> bool:
    return bool(re.search(r"^\d+\b|\b\d+$|\bpage \d", line.text, re.I))


def _groups(parts: list[Part], leading: float) -> list[_Group]:
    groups: list[_Group] = []
    for part in parts:
        last = groups[-1] if groups else None
        if not isinstance(part, Line):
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
        is_full &= _is_long(after) or any(map(documents.has_stop, after.text.split()))
        return not documents.has_stop(line.text) and (is_full or after.text[0].islower())
    is_below = after.left < line.right and line.left < after.right
    runs_on = after.text[0].islower() and not language.documents.has_stop(line.text)
    return is_below and after.top - line.top <= line.size * leading * (1.7 if runs_on else 1.2)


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


def _add_table(blocks: list[Block | LeftOut], table: Table) -> None:
    """A table that runs over the page is one table, whether or not its header is repeated."""
    last = blocks[-1] if blocks else None
    if (
        isinstance(last, Table)
        and last.rows[-1].at != table.rows[0].at
        and len(last.rows[0].cells) == len(table.rows[0].cells)
    ):
        blocks[-1] = Table(
            (*last.rows, Row(()), *table.rows), last.headed
        )  # a new header still parts them
    else:
        blocks.append(table)
