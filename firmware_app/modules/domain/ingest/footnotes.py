"""Puts each footnote in brackets beside its fact, and takes the marks away."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

from firmware_app.contracts.blocks import Block, Heading, Item, LeftOut, Paragraph, Row, Table
from firmware_app.language import language
from firmware_app.modules.domain.ingest.marks import END_RAISED, RAISED, marked, plain

_MARK = (
    rf"{RAISED}[^{END_RAISED}]*{END_RAISED}|[⁰¹²³⁴-⁹]+|\[\^[\w-]{{1,40}}\]|\[\d{{1,2}}\]"
    r"|(?<!\*)\*{1,3}(?![*\d])|[†‡]{1,2}"
)
# A star after "4" or "II" is a rating, and one inside a word is part of a code.
_RATING = r"(?<!\s[1-5])(?<!^[1-5])(?<!\b[A-Z])(?<!\bII)"
_REFERENCE = re.compile(
    rf"(?<=\S)(?: ?(?!\*)|{_RATING}| (?=\*+(?:[.,)]|$)))({_MARK})(?<!\*(?=\w))", re.M
)
_NOTE = re.compile(rf"\(?({_MARK}|\*{{1,3}})[ \t:=.)–-]*(?=\S)")
_NEXT_NOTE = re.compile(rf"(?<=[.;]) (?=(?:{_MARK}) ?[A-Z])")
_NUMBERED = re.compile(r"(\d{1,2})[.)]?[ \t]+(?=[A-Z])")
_KEY = re.compile(r"\^[\w-]+|\d{1,3}|[a-z]|\*+|[†‡§]+")
_UNIT = re.compile(r"(?:(?<![^\W\d])(?:[ckm]?m|ft|in|yd|mi)|\bmet(?:re|er)s?)$")
_POWER = re.compile(r"(?<![\w£$€.,:])(?:10|[a-z])$")
_PRICE = re.compile(r"[£$€¥₹] ?\d[\d,]*$")
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_CLAUSE = re.compile(r"(?:[^,;.!?\n(]|[,.](?=\d)){0,200}(?=[,;.!?](?:\s|$)|\n|$)")
# The usual shapes of a source: an identifier, a quoted title, or a year after its authors.
_SOURCE = re.compile(
    r"\b(?:ISBN|ISSN|doi:|arXiv)|(?:^|\. )[\"“][^\"”]{4,}[\"”](?: \([^()]*\))?\."
    r"|^[^()]{,120}\([\w ,]{,16}(?:19|20)\d\d[a-z]?\)[.,] \S|(?:\d{4},|^\W*) ?pp?\. ?\d"
)
_LONGEST = 400  # characters: a longer note stays a paragraph of its own


def with_footnotes(blocks: list[Block | LeftOut]) -> Iterator[Block | LeftOut]:
    notes = _Notes(blocks)
    for index, block in enumerate([notes.taken_from(*each) for each in enumerate(blocks)]):
        if isinstance(block, Table):
            yield notes.table(index, block)
        elif isinstance(block, Heading):
            text, found = notes.apart(index, block.text, block.at)
            yield replace(block, text=text)
            yield from (Paragraph(note, block.at) for note in found)
        elif isinstance(block, Paragraph | Item):
            yield replace(block, text=notes.inline(index, block.text, block.at))
        elif block:
            yield block
    yield from notes.left_out


class _Notes:
    def __init__(self, blocks: list[Block | LeftOut]) -> None:
        self.left_out: list[LeftOut] = []
        self._notes: dict[str, list[tuple[int, str]]] = {}  # by key: each one's block and text
        self._used = {
            key
            for block in blocks
            for text in _texts(block)
            for found in _REFERENCE.finditer(text)
            if not _is_unit(found)
            for key in _keys(found[1])
        }
        self._numbered = self._closing_numbers(blocks)

    def _closing_numbers(self, blocks: list[Block | LeftOut]) -> dict[int, str]:
        """Notes may be typed as a numbered list, which then ends the page or the document."""
        heads = (
            _NOTE.match(line.strip()) for b in blocks for t in _texts(b) for line in t.split("\n")
        )
        wanted = self._used - {key for head in heads if head for key in _keys(head[1])}
        numbers: dict[int, str] = {}
        count = 0
        for index, block in enumerate(blocks):
            count = count + 1 if isinstance(block, Item) and block.numbered else 0
            typed = isinstance(block, Paragraph) and _NUMBERED.match(block.text)
            if (number := typed[1] if typed else str(count)) in wanted:
                numbers[index] = "" if typed else marked(number, raised=True)
        closes, page = True, ""
        for index, block in reversed(list(enumerate(blocks))):
            at = "" if isinstance(block, Table) else block.at
            closes, page = closes or (at.startswith("page") and at != page), at
            if not closes:
                numbers.pop(index, None)
            closes = closes and (index in numbers or isinstance(block, LeftOut))
        return numbers

    def taken_from(self, index: int, block: Block | LeftOut) -> Block | LeftOut | None:
        """The block without the notes in it, which are kept for their marks."""
        if isinstance(block, Table):
            rows = []
            for row in block.rows:
                cells = list(dict.fromkeys(filter(None, row.cells)))
                is_note = len(cells) == 1 or (len(cells) == 2 and re.fullmatch(_MARK, cells[0]))
                text = " ".join(cells)
                rest = self._take(index, text, row.at) if is_note else text
                if rest:
                    rows.append(row if rest == text else Row((rest,), row.at))
                elif not cells:
                    rows.append(row)
            return replace(block, rows=tuple(rows))
        if isinstance(block, Heading | LeftOut):
            return block
        text = self._take(index, self._numbered.get(index, "") + block.text, block.at)
        return replace(block, text=text) if text else None

    def _take(self, index: int, text: str, at: str) -> str:
        lines = [
            part
            for line in map(str.strip, text.split("\n"))
            for part in (_NEXT_NOTE.split(line) if _NOTE.match(line) else [line])
        ]
        if not any(map(_NOTE.match, lines)) and index not in self._numbered:
            return text
        is_list = sum(line.startswith("* ") for line in lines) > 1
        entries: list[tuple[str, list[str]]] = []  # a note's mark, or none, and its lines
        for line in lines:
            head = _NOTE.match(line) or (index in self._numbered and _NUMBERED.match(line))
            if head and self._heads_note(head[1]) and not (is_list and line.startswith("* ")):
                rest = line[head.end() :]
                rest, _, beside = rest.partition("\t")  # what is printed level with it
                entries.append((head[1], [rest.removesuffix(")") if line[0] == "(" else rest]))
                entries += [("", [beside])] * bool(beside)
            elif entries and (line[:1].islower() or _runs_on(entries[-1][1][-1], entries[0][0])):
                entries[-1][1].append(line)
            else:
                entries.append(("", [re.sub(r"^[*†‡]+(?=[A-Z])", "", line)]))
        kept = []
        for mark, own in entries:
            note = " ".join(plain(" ".join(own)).split())
            if mark and _SOURCE.search(note):
                self.left_out.append(LeftOut(at, note, "it is a footnote that only cites a source"))
                note = ""
            elif not mark or len(note) > _LONGEST:
                kept += own
            elif _keys(mark)[0] not in self._used:
                self.left_out.append(LeftOut(at, note, "it is a footnote that nothing refers to"))
            if mark:
                note = note if len(note) <= _LONGEST else ""
                self._notes.setdefault(_keys(mark)[0], []).append((index, note))
        return "\n".join(kept)

    def _heads_note(self, mark: str) -> bool:
        keys = _keys(mark)
        return bool(keys) and (keys[0] in self._used or keys[0][0] == "^")

    def table(self, index: int, table: Table) -> Table:
        """A note on the name of a column holds for every cell below it."""
        rows = []
        above: dict[int, list[str]] | None = None
        for row in table.rows:
            is_header = above is None and len(set(row.cells) - {""}) > 1
            if is_header:
                above = {}
                is_header = not any(language.documents.is_value(_bare(c)) for c in row.cells)
            cells = []
            for n, cell in enumerate(row.cells):
                if is_header and above is not None and row is not table.rows[-1]:
                    cell, above[n] = self.apart(index, cell, row.at)
                else:
                    cell = self.inline(index, cell, row.at)
                    if cell and above and above.get(n) and len(set(row.cells) - {""}) > 1:
                        cell = (cell + _bracketed(above[n])).replace(") (", "; ")
                cells.append(cell)
            rows.append(Row(tuple(cells), row.at))
        return replace(table, rows=tuple(rows))

    def apart(self, index: int, text: str, at: str) -> tuple[str, list[str]]:
        pieces = list(self._pieces(index, text, at))
        return plain("".join(p for p, _ in pieces)), [note for _, notes in pieces for note in notes]

    def inline(self, index: int, text: str, at: str) -> str:
        """A note goes to the end of its clause, where it can only be about what it marks."""
        said: list[str] = []
        notes: list[str] = []
        pieces = list(self._pieces(index, text, at))
        for number, (piece, following) in enumerate(pieces, 1):
            if notes and (piece or number == len(pieces)):
                before = "".join(said[-2:])
                stop = before[-1:] if before.endswith((".", ",", ";", ":", "!")) else ""
                cut = 0 if stop else _clause_end(before, piece, is_last=number == len(pieces))
                said[-2:] = [before.removesuffix(stop), piece[:cut] + _bracketed(notes) + stop]
                piece, notes = piece[cut:], []
            said += [piece] * bool(piece)
            notes += following
        return plain("".join(said))

    def _pieces(self, index: int, text: str, at: str) -> Iterator[tuple[str, list[str]]]:
        """Each stretch of text, with the notes that are marked at its end."""
        start = 0
        for found in _REFERENCE.finditer(text):
            keys = [] if _is_unit(found) else _keys(found[1])
            notes = [self._note(key, index) for key in keys if key in self._notes]
            meant = "" if notes else _meant(found)
            if meant is None:
                what = " ".join(plain(text[max(start, found.start() - 40) : found.start()]).split())
                why = "the note that it refers to was not found"
                self.left_out.append(LeftOut(at, f'the footnote mark after "{what}"', why))
            # The words or figures on either side of a mark must not run together.
            gap = " " if not meant and text[found.end() : found.end() + 1].isalnum() else ""
            yield text[start : found.start()] + (meant or gap), [note for note in notes if note]
            start = found.end()
        yield text[start:], []

    def _note(self, key: str, index: int) -> str:
        """Each page or section may use the same mark again, so it is the next note that has it."""
        notes = self._notes[key]
        return notes[min(bisect_left(notes, (index, "")), len(notes) - 1)][1]


def _clause_end(before: str, after: str, is_last: bool) -> int:
    """How far into the text after a mark its note can move: not past a mark or a second price."""
    clause = _CLAUSE.match(after)
    if not clause or (clause.end() == len(after) and not is_last) or clause[0].count("\t") > 1:
        return 0
    is_figure = before[-1:].isdecimal()
    others = re.findall(r"\d" if is_figure else r"[£$€¥₹]", clause[0])
    return clause.end() if len(others) <= (not is_figure) else 0


def _texts(block: Block | LeftOut) -> list[str]:
    if isinstance(block, Table):
        return [cell for row in block.rows for cell in row.cells]
    return [] if isinstance(block, LeftOut) else [block.text]


def _runs_on(line: str, opens_with_note: str) -> bool:
    """In a paragraph of notes, a long line was broken by the margin."""
    return bool(opens_with_note) and len(line.split()) > 7


def _keys(mark: str) -> list[str]:
    keys = re.split(r", ?", unicodedata.normalize("NFKC", plain(mark)).strip("[]() "))
    return keys if all(map(_KEY.fullmatch, keys)) else []


def _bare(cell: str) -> str:
    return plain(_REFERENCE.sub("", cell))


def _before(found: re.Match[str]) -> str:
    return found.string[max(0, found.start(1) - 20) : found.start(1)]


def _is_unit(found: re.Match[str]) -> bool:
    """Square metres, or the top of a fraction."""
    is_fraction = found.string.startswith(("/", "⁄"), found.end()) and re.match(
        r". ?[\d₀-₉]", found.string[found.end() : found.end() + 3]
    )
    is_power = _keys(found[1]) in (["2"], ["3"]) and _UNIT.search(_before(found))
    return bool(is_fraction or is_power)


def _meant(found: re.Match[str]) -> str | None:
    """What a mark that has no note stands for. None if it can only be a footnote's."""
    mark, before = found[1], _before(found)
    text = unicodedata.normalize("NFKC", plain(mark))
    if mark[0] == "*":  # it may be part of a password
        return None if re.search(r"[£$€¥₹][\d,.]+ ?$|%$", before) else found[0]
    if text.isdecimal():
        if found.string.startswith(("/", "⁄"), found.end()) and _is_unit(found):
            return f" {text}"
        if len(text) == 2 and _PRICE.search(before) and text[1] in "059":
            return f".{text}"
        if text in ("00", "15", "30", "45") and re.search(r"(?<![\d.,])[12]?\d$", before):
            return f":{text}"
        if _is_unit(found) or _POWER.search(before):
            return text.translate(_SUPERSCRIPTS)
    if mark[0] != RAISED:
        return found[0] if found[0].startswith(" [") and "^" not in mark else None
    if text == "TM" or (text == "o" and before[-1].isdecimal()):
        return "™" if text == "TM" else "°"
    if (_keys(mark) and not text.isalpha()) or text.startswith(("[", ":")):
        return None
    joins_figures = before[-1].isdecimal() and text[:1].isdecimal()
    return " " * joins_figures + plain(found[0])


def _bracketed(notes: list[str]) -> str:
    text = "; ".join(note.rstrip(".") for note in dict.fromkeys(notes))
    text = re.sub(r"(?<=[a-z\d]{3})\. (?=[A-Z])", "; ", text)  # so that it stays in one passage
    return f" ({text})" if text else ""
