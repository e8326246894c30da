"""Takes out what must not be said, with whatever would mislead without it, and says why.

That is text which is struck out, a value which was never filled in, the choices of a form, and
talk about a web page.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from firmware_app.contracts.blocks import Block, Heading, Item, LeftOut, Paragraph, Row, Table
from firmware_app.language import language
from firmware_app.modules.domain.ingest.marks import END_STRUCK, STRUCK, UNFILLED, joined, plain

_IS_STRUCK, _GOES_WITH = "it is struck out", "it goes with text that is struck out"
_SPAN = re.compile(f"{STRUCK}([^{END_STRUCK}]*){END_STRUCK}")
_OPENING = re.compile(rf"(?:\d{{1,2}}[.)] )?[^\w{STRUCK}]*{_SPAN.pattern}")
# A sentence or a line starts at anything but a small letter.
_BREAK = re.compile(
    rf"((?:(?<=[.!?])(?<!\.\.\.\.)|(?<=[.!?]{END_STRUCK})) +(?=\D)|\n)(?!{STRUCK}?[a-z ])"
)
_ERROR = re.compile(r"#(?:DIV/0!|N/A|NAME\?|(?:NULL|NUM|REF|VALUE|SPILL|CALC|ERROR)!)|Err:\d{3}")
_IS_CHOICE = "it stands beside a tick box, and so may not hold"
_BOX = re.compile(r"[☐☒]|^\[ \] ", re.M)
# A line or a row of dots that leads to a figure is no blank.
_BLANK = re.compile(
    r"(?<=[^\s_])[ \t]?_{3,}(?!_|\s?[£$€¥₹]?\d)|^_{3,} ?[a-z]"
    r"|(?<![.…])(?:\.{8,}|…[.…]{2,})(?= ?(?:$|[,/(]|[a-z]+ [a-z]|[\w ]{1,20}:))"
    r"|[£$€¥₹] ?(?:[xX]+\b|[_?…]|\.{3})|\b(?i:xx[/.:]xx)|\d[ -]X{3,}\b|\b[xX]xx+\b"
    r"|\[(?i:insert|enter|your)\b[^\]\n]{0,60}\]",
    re.M,
)
_WRAPPED_WORDS = 8  # a shorter line was not ended by the margin
_MONEY = re.compile(r"[£$€¥₹]")


def without_omissions(blocks: Iterable[Block | LeftOut]) -> Iterator[Block | LeftOut]:
    gone: Heading | Paragraph | Item | None = None  # the last block, if all of it was struck out
    follows_gap = False
    for block in blocks:
        if isinstance(block, LeftOut):
            yield block
        elif gone and _belongs(block, gone):
            for row in block.rows if isinstance(block, Table) else [Row((block.text,), block.at)]:
                if any(row.cells):
                    yield LeftOut(row.at, _shown(*row.cells), _GOES_WITH)
            if isinstance(block, Paragraph) and not isinstance(gone, Heading):
                gone = None
        elif isinstance(block, Table):
            gone, follows_gap = None, False
            yield from _table(block)
        else:
            text, left_out, gaps = _text(joined(block.text), block.at)
            gaps += (_opening(text),) * follows_gap
            yield from left_out
            gone = block if STRUCK in block.text and not text else None
            if text or not block.text or (isinstance(block, Heading) and not gone):
                block = replace(block, text=text)
                yield block if isinstance(block, Heading) else replace(block, after_gaps=gaps)
            follows_gap = bool(left_out) and not text


def _belongs(block: Block, gone: Heading | Paragraph | Item) -> bool:
    """Whether it would be taken for part of the item before, once `gone` is not there."""
    if isinstance(block, Heading):
        return isinstance(gone, Heading) and block.level > gone.level
    if isinstance(gone, Heading):
        return True
    struck = plain(gone.text)
    is_title = isinstance(gone, Paragraph) and gone.bold and not language.documents.has_stop(struck)
    leads = is_title or struck.endswith((":", "?"))
    if isinstance(block, Table):
        return leads
    if isinstance(block, Item) and isinstance(gone, Item):
        return block.depth > gone.depth
    starts_anew = block.text.endswith((":", "?")) or (isinstance(block, Paragraph) and block.bold)
    return (leads and not starts_anew) or _is_stray(block.text, struck)


def _is_stray(text: str, struck: str) -> bool:
    """Whether it is only "Cancelled", or the price of what was struck out."""
    is_figure = re.match(r"\W*\d", text) and len(text.split()) <= 3
    return language.documents.calls_off(text) or bool(
        is_figure and not re.search(r"\d", struck) and not language.documents.has_bullet(text)
    )


def _text(text: str, at: str, is_cell: bool = False) -> tuple[str, list[LeftOut], tuple[str, ...]]:
    """What is kept, what is left out, and how each sentence opens that follows the latter."""
    if not (
        re.search(f"[{STRUCK}{UNFILLED}]", text)
        or _BOX.search(text)
        or _BLANK.search(text)
        or language.documents.is_web_talk(text)
    ):
        return text, [], ()
    # A span that holds several sentences is closed at the end of each.
    text = _SPAN.sub(
        lambda s: re.sub(r"(?<=[.!?]) (?=[A-Z])", f"{END_STRUCK} {STRUCK}", s[0]), text
    )
    kept: list[str] = []
    gaps: list[str] = []
    left_out: list[LeftOut] = []
    gone = why = ""
    for gap, sentence in _sentences(text, may_wrap=at.startswith(("page", "line"))):
        rest, follows_gap = _unstruck(sentence), bool(why)
        if _BOX.search(rest) or (why == _IS_CHOICE and gap != "\n"):
            why, gone = _IS_CHOICE, ""
        elif STRUCK in sentence and not (
            any(map(str.isalnum, rest)) if is_cell else _stands(sentence)
        ):
            why, gone = _IS_STRUCK, plain(sentence)
        elif gone and (gone.endswith("?") or _is_stray(rest, gone)) and not is_cell:
            why, gone = _GOES_WITH, ""
        elif UNFILLED in rest:
            why, gone = "a template tag or a formula stands in place of some of its words", ""
        elif _BLANK.search(rest):
            why, gone = "it has a blank that was never filled in", ""
        elif language.documents.is_web_talk(rest):
            why, gone = "it only makes sense on a web page", ""
        else:
            why = gone = ""
        if not why:
            kept += [gap, rest]
            gaps += [_opening(rest)] * follows_gap
            left_out += [LeftOut(at, plain(span), _IS_STRUCK) for span in _SPAN.findall(sentence)]
        elif any(map(str.isalnum, sentence)):
            kept += ["\n"] * (gap == "\n")
            left_out.append(LeftOut(at, _shown(sentence), why))
    return re.sub(r"\n\s+", "\n", "".join(kept)).strip(), left_out, tuple(gaps)


def _sentences(text: str, may_wrap: bool) -> list[tuple[str, str]]:
    """Each with the gap before it. In prose, a line that reaches the margin runs on."""
    documents = language.documents
    is_prose = may_wrap and STRUCK not in text and re.search(r"[a-z][.!?](?:\s|$)", text)
    width = max(map(len, text.split("\n")))
    first, *parts = _BREAK.split(text)
    found = [("", first)]
    line = first.rpartition("\n")[2]
    for gap, part in zip(parts[::2], parts[1::2], strict=True):
        is_full = len(line.split()) >= _WRAPPED_WORDS and len(line) > 0.75 * width
        is_apart = "\t" in line + part or documents.has_bullet(part) or _BOX.match(part)
        if is_prose and gap == "\n" and is_full and not (is_apart or documents.has_stop(line)):
            found[-1] = found[-1][0], found[-1][1] + gap + part
        else:
            found.append((gap, part))
        line = (line + gap + part).rpartition("\n")[2]
    return found


def _opening(sentence: str) -> str:
    return " ".join(re.findall(r"^[\w'’]+(?: [\w'’]+)?", sentence)) or sentence


def _unstruck(text: str) -> str:
    """The gap that a span leaves is closed, since a wide one would part two columns."""
    text = re.sub(f"(?: ?{STRUCK}[^{END_STRUCK}]*{END_STRUCK})+ ?", STRUCK, text)
    text = re.sub(rf"(?<=[(£$€\t\n]){STRUCK}|{STRUCK}(?=[.,;:!?)\t\n])", "", text)
    return text.replace(STRUCK, " ").strip(" ")


def _stands(sentence: str) -> bool:
    """Whether what is left was corrected, and has not lost its subject, a figure or its end."""
    rest = _unstruck(sentence)
    if not any(map(str.isalnum, rest)):
        return False
    opening = _OPENING.match(sentence)
    if opening and re.search(r"[^\W\d]{3}", opening[1]):
        old, new = opening[1], _unstruck(sentence[opening.end() :])
        is_alike = (old[0].isupper(), old[0].isalpha()) == (new[:1].isupper(), new[:1].isalpha())
        return is_alike and new[:1].isalnum() and not language.documents.calls_off(new)
    return all(map(_is_replaced, _SPAN.finditer(sentence)))


def _is_replaced(span: re.Match[str]) -> bool:
    """Whether words follow it or a price stands beside it, or it was only an aside."""
    before = span.string[max(0, span.start() - 12) : span.start()]
    after = span.string[span.end() : span.end() + 12]
    is_repriced = _MONEY.search(span[1]) and _MONEY.search(before + after)
    gap = r"[ →>]*" if re.search(r"\d", span[1]) else r"[ →>,]*"
    return bool(is_repriced or span[1][:1] in "(," or re.match(rf"{gap}[\w£$€¥₹]", after))


def _table(table: Table) -> Iterator[Table | LeftOut]:
    rows: list[Row] = []
    left_out: list[LeftOut]
    optional: set[int] | None = None
    label: str | None = ""  # the first cell of a row that was left out, or None if it was struck
    for row in table.rows:
        cells = [joined(cell) for cell in row.cells]
        if error := next((c for c in cells if c == UNFILLED or _ERROR.fullmatch(c.strip())), ""):
            what = "a formula with no saved value" if error == UNFILLED else f"the error {error}"
            why, left_out = f"it has {what}", []
        elif any(map(_BOX.fullmatch, cells)):
            why, left_out = _IS_CHOICE, []
        else:
            read = [_text(cell, row.at, is_cell=True) for cell in cells]
            struck = {n for n, (text, *_) in enumerate(read) if STRUCK in cells[n] and not text}
            cells, left_out = [text for text, *_ in read], [x for _, out, _ in read for x in out]
            if struck and optional is None:
                optional = _optional_columns(table)
            is_off = any(STRUCK in cell for cell in row.cells) and any(
                map(language.documents.calls_off, cells)
            )
            needed = struck - (optional or set())
            why = _IS_STRUCK if is_off or any(not _is_repriced(row, n) for n in needed) else ""
        # A programme names each day once, so the rows below may depend on this one's first cell.
        if any(cells) and not cells[0] and not row.cells[0]:
            why, cells[0] = why or _GOES_WITH * (label is None), label or ""
        if why:
            label = cells[0] if cells[0] and cells[0] != error else None
            yield LeftOut(row.at, _shown(*row.cells), why)
        else:
            label = ""
            rows.append(Row(tuple(cells), row.at))
            yield from left_out
    yield replace(table, rows=tuple(rows))


def _optional_columns(table: Table) -> set[int]:
    """Those that a row can do without: a timetable's days, remarks, and any struck out whole."""
    columns: dict[int, list[str]] = {}
    for row in table.rows:
        for n, cell in enumerate(row.cells):
            if cell and len(set(row.cells)) > 1:
                columns.setdefault(n, []).append(joined(cell))
    values = {n: set(map(plain, cells)) for n, cells in columns.items()}
    shared = Counter(v for each in values.values() for v in each if not re.search(r"\d", v))
    return {
        n
        for n, cells in columns.items()
        if n > min(columns)
        and (
            any(shared[value] > 1 for value in values[n])
            or (len(cells) > 2 and all(map(_SPAN.fullmatch, cells)))
            or (n == max(columns) > 1 and not any(map(language.documents.is_value, values[n])))
        )
    }


def _is_repriced(row: Row, column: int) -> bool:
    """An old price may stand in a column beside the new one."""
    beside = row.cells[max(column - 1, 1) : column + 2]
    is_price = _MONEY.search(row.cells[column])
    return bool(is_price and any(_MONEY.search(cell) and STRUCK not in cell for cell in beside))


def _shown(*cells: str) -> str:
    return " ".join(", ".join(dict.fromkeys(filter(None, map(plain, cells)))).split())
