"""Finds the structure that people make by hand: typed bullets, capitals, tabs, line breaks."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from firmware_app.contracts.blocks import (
    BREAK,
    DOUBT,
    IS_REVIEW,
    MINOR,
    Block,
    Heading,
    Item,
    LeftOut,
    Paragraph,
    Row,
    Table,
)
from firmware_app.language.en.written.cards import TIMES, with_cards
from firmware_app.language.en.written.columns import Role, is_figure, is_value, role_of
from firmware_app.language.en.written.fragments import (
    without_contents,
    without_cut_sentences,
    without_orphans,
)
from firmware_app.language.en.written.grammar import has_stop, ordinary_case
from firmware_app.language.en.written.labels import is_attribute
from firmware_app.language.en.written.lines import is_entry
from firmware_app.language.en.written.prices import is_bare_price, is_tariff, priced_name
from firmware_app.language.en.written.questions import ANSWER_MARK, QUESTION_MARK, is_question
from firmware_app.language.en.written.remarks import (
    IS_FILLER,
    IS_SMALL_PRINT,
    heads_reviews,
    is_filler,
    is_small_print,
)
from firmware_app.language.en.written.subjects import is_sentence
from firmware_app.language.en.written.weekdays import DAY
from firmware_app.language.en.written.wrapping import (
    BULLET,
    HEADING_WORDS,
    cell_text,
    could_head,
    is_title,
    lines_of,
    one_line,
    unwrapped,
)

QUESTION = MINOR + 2  # the level of a question that is not a real heading
_DAYS = re.compile(rf"{DAY}(?:(?:\W{{1,3}}| to | and ){DAY}){{0,6}}", re.I)
_GAP = re.compile(r" *(?:\t|(?:[.…] ?){4,}|\.*…{2,}\.*|(?<![.!?:,;]) {2,}| {3,}| \| )[\t |]*")
_ROW_NAMES = (Role.NAME, Role.DAY, Role.EVENT, Role.PLACE, Role.KIND)
_RULED = re.compile(r"[-=_*~+|:\s]+")


def tidy(blocks: list[Block], left_out: list[LeftOut]) -> list[Block]:
    """Afterwards each text is one line, with single spaces."""
    result: list[Block] = []
    tails: list[Block] = []
    for block in _without_filler(blocks, left_out):
        if isinstance(block, Table):
            rows = (Row(tuple(map(cell_text, row.cells)), row.at) for row in block.rows)
            result.append(replace(block, rows=tuple(rows)))
        elif isinstance(block, Paragraph):
            lines = list(_paragraph(without_orphans(block, left_out)))
            result += lines
            tails += lines[-1:] if lines[1:] and _is_open(lines[-2]) else []
        elif isinstance(block, Heading):
            result += _heading(block)
        else:
            result += _item(without_orphans(block, left_out))
    result = list(without_contents(result, left_out))
    result = list(_with_headings(list(_without_small_print(result, left_out)), tails))
    result = list(_with_items_named(list(_without_reviews(result, left_out))))
    result = with_cards(result, left_out)
    result = list(without_cut_sentences(list(_with_tables(result, left_out)), left_out))
    return list(_with_doubts(_with_answers_ended(result)))


def _without_filler(blocks: list[Block], left_out: list[LeftOut]) -> Iterator[Block]:
    """A whole paragraph goes, since some of its sentences may have no telling word."""
    for block in blocks:
        if isinstance(block, Table):
            dummies = {row: ", ".join(row.cells) for row in block.rows}
            dummies = {row: text for row, text in dummies.items() if is_filler(text)}
            left_out += [LeftOut(row.at, text, IS_FILLER) for row, text in dummies.items()]
            yield replace(block, rows=tuple(row for row in block.rows if row not in dummies))
        elif is_filler(block.text):
            left_out.append(LeftOut(block.at, one_line(block.text), IS_FILLER))
            if isinstance(block, Heading):
                yield replace(block, text="")
        else:
            yield block


def _without_small_print(blocks: list[Block], left_out: list[LeftOut]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Paragraph | Item) and is_small_print(block.text):
            left_out.append(LeftOut(block.at, block.text, IS_SMALL_PRINT))
        else:
            yield block


def _without_reviews(blocks: list[Block], left_out: list[LeftOut]) -> Iterator[Block]:
    level: int | None = None  # of the heading that the reviews stand under
    for block in blocks:
        if isinstance(block, Heading):
            is_guessed = level is not None and (level >= MINOR or block.at.startswith("page"))
            if level is None or block.level <= level or (is_guessed and block.level >= DOUBT):
                level = block.level if heads_reviews(block.text) else None
                yield block if level is None else replace(block, text="")
                continue
        if level is None:
            yield block
        elif isinstance(block, Table):
            left_out += [LeftOut(row.at, ", ".join(row.cells), IS_REVIEW) for row in block.rows]
        elif block.text:
            left_out.append(LeftOut(block.at, block.text, IS_REVIEW))


def _with_items_named(blocks: list[Block]) -> Iterator[Block]:
    """Under a name and its price, words such as "with chips" carry on from that name."""
    for before, block in pairwise([Heading("", 0), *blocks]):
        name = priced_name(before.text) if isinstance(before, Heading) else ""
        if name and isinstance(block, Paragraph) and block.text[:1].islower():
            block = replace(block, text=f"{name}: {block.text}")
        yield block


def _heading(heading: Heading) -> Iterator[Block]:
    *before, last = lines_of(heading.text) or [""]
    if before and has_stop(before[-1]):  # text that runs straight into an underlined heading
        yield from _paragraph(Paragraph("\n".join(before), heading.at))
        before = []
    is_typed = before and heading.at.startswith("line") and last[0].islower()
    if (
        is_typed or len(re.findall(r"\S(?: {3,}|\t)", heading.text)) > 1
    ):  # a table's header, ruled off
        yield from _paragraph(Paragraph("\n".join([*before, last]), heading.at))
        return
    text = _unmarked(one_line(" ".join([*before, last])))
    is_prose = text.endswith(".") and is_sentence(text) and len(text.split()) > HEADING_WORDS
    is_printed_on = heading.at.startswith("page") and text[:1].islower() and has_stop(text)
    if is_prose or is_printed_on or is_bare_price(text):
        yield Paragraph(text, heading.at)
    else:
        yield replace(heading, text=ordinary_case(text).rstrip(":"))


def _unmarked(text: str) -> str:
    mark = QUESTION_MARK.match(text)
    return text[mark.end() :].strip() if mark else text


def _item(item: Item) -> Iterator[Block]:
    first = [*lines_of(item.text), ""][0]
    if QUESTION_MARK.match(first) or ANSWER_MARK.match(first) or first.endswith("?"):
        yield from _paragraph(Paragraph(item.text, item.at))
        return
    lines = [_with_tabs(line) for line in lines_of(item.text)]
    for index, line in enumerate(map(_without_tabs, unwrapped([*filter(None, lines)]))):
        # A line typed straight under a list is not part of its last item.
        yield Paragraph(line, item.at) if index else replace(item, text=line)


def _paragraph(paragraph: Paragraph) -> Iterator[Block]:
    at = paragraph.at
    lines = [_with_tabs(line) for line in lines_of(paragraph.text) if not _RULED.fullmatch(line)]
    lines = [line for line in lines if line]
    is_bold = lines and paragraph.bold and not lines[0].islower()
    if is_bold and not QUESTION_MARK.match(lines[0]) and could_head(lines[0]):
        title = ordinary_case(lines.pop(0).rstrip(":"))
        yield Heading(title, QUESTION if is_question(title) else MINOR + 1, at)
    entries = unwrapped(lines)
    # A name, a description and one price are an entry, and the next paragraph is another.
    is_priced = entries[2:] and [*filter(is_bare_price, entries)] == entries[-1:]
    is_titled = entries[1:] and is_title(entries[0]) and not entries[0].isupper()
    is_titled = is_titled and (is_priced or not is_title(entries[1]))
    if is_titled and at.startswith("page") and not is_priced:  # it may be a line that wraps
        below = entries[1]
        is_titled = is_entry(below) or has_stop(below) or bool(BULLET.match(below))
    if is_titled:
        yield Heading(entries.pop(0), MINOR + 1, at)
    for entry in entries:
        yield from _entry(entry, at)
    if is_titled and is_priced:
        yield Heading("", MINOR + 1)


def _entry(text: str, at: str) -> Iterator[Block]:
    bullet, answered = BULLET.match(text), ANSWER_MARK.match(text)
    body = text[bullet.end() :] if bullet else text
    if QUESTION_MARK.match(text) or (body.endswith("?") and not answered and ". " not in body):
        question, mark, answer = _unmarked(one_line(body)).partition("? ")
        yield Heading(ordinary_case(question + mark.strip()), QUESTION, at)
        if answer:
            yield from _entry(answer, at)
    elif answered:
        yield Paragraph(ordinary_case(one_line(text[answered.end() :])), at)
    elif bullet:
        yield Item(_without_tabs(body), at, numbered=bool(bullet["number"]))
    elif text.isupper() and could_head(text) and not re.search(r"[A-Z]\d|\d[A-Z]", text):
        yield Heading(ordinary_case(text.rstrip(":")), MINOR, at)
    else:
        yield Paragraph(ordinary_case(text), at)


def _with_tabs(line: str) -> str:
    """Each gap between columns becomes one tab. Two spaces within a sentence are a slip."""
    if BULLET.match(line):
        line = re.sub(r"^(\S{1,3})\s+", r"\1 ", line)
    if is_sentence(line) or line[0].islower():
        line = re.sub(r"(?<! )  (?! )", " ", line)
    return re.sub(" +", " ", re.sub("\t+", "\t", _GAP.sub("\t", line))).strip("|\t ")


def _without_tabs(line: str) -> str:
    return one_line(re.sub(r":?\t", ": ", line, count=1).replace("\t", ", "))


def _is_open(block: Block) -> bool:
    return isinstance(block, Paragraph) and not has_stop(block.text)


def _is_long_name(block: Block) -> bool:
    """It has a title's capitals, though it has too many words to be taken for one."""
    if not isinstance(block, Paragraph) or has_stop(block.text) or is_entry(block.text):
        return False
    return not re.search(r"[\d,]|(?<!\S)(?!with\b)[a-z]{4}", block.text)


def _with_headings(blocks: list[Block], tails: list[Block]) -> Iterator[Block]:
    """A few words alone, before prose, a list or a table, are a heading.

    `tails` are the lines that end a run of lines, and so stand nearer to what is above them.
    """
    closing = set(map(id, tails))
    has_title = sum(isinstance(b, Heading) and b.level <= 1 and b.text != "" for b in blocks) == 1
    for index, block in enumerate(blocks):
        before, after = blocks[max(index - 1, 0)], blocks[min(index + 1, len(blocks) - 1)]
        is_timed = isinstance(after, Paragraph) and TIMES.fullmatch(after.text)
        if isinstance(block, Paragraph) and is_timed and _DAYS.fullmatch(block.text):
            block = Heading(block.text, MINOR + 1, block.at)
        elif isinstance(block, Paragraph) and after is not block and is_title(block.text):
            listed = any(
                isinstance(b, Paragraph)
                and b is not block
                and (is_title(b.text) or b.text.endswith(":"))
                for b in (before, after)
            )
            listed |= id(block) in closing or (
                before is not block and _is_open(before) and _is_long_name(after)
            )
            answers = isinstance(before, Heading) and is_question(before.text)
            if not index and (
                isinstance(after, Heading)
                or (isinstance(after, Paragraph) and is_title(after.text))
            ):
                block = block if has_title else Heading(block.text, 0, block.at)
            elif (
                isinstance(after, Paragraph) and is_bare_price(after.text) and not answers
            ) or not (
                listed
                or answers
                or (isinstance(after, Heading) and not QUESTION <= after.level < DOUBT)
            ):
                block = Heading(block.text, MINOR + 1, block.at)
        yield block


def _with_tables(blocks: list[Block], left_out: list[LeftOut]) -> Iterator[Block]:
    """Lines that tabs or runs of spaces part are the rows of a table."""
    for tabbed, run in groupby(blocks, lambda b: isinstance(b, Paragraph) and "\t" in b.text):
        group = list(run)
        lines = [block for block in group if isinstance(block, Paragraph)]
        if tabbed and len(lines) > 1:
            rows = [
                Row(tuple(cell_text(c).rstrip(":") for c in p.text.split("\t")), p.at)
                for p in lines
            ]
            widths = {len(row.cells) for row in rows}
            if len(widths) > 2 and max(widths) > 3:
                why = "its lines do not share their columns; save it as a table with one header row"
                left_out += [LeftOut(row.at, ", ".join(row.cells), why) for row in rows]
            else:
                yield Table(tuple(_lined_up(rows, left_out)))
        elif tabbed:
            yield replace(lines[0], text=_lone_row(lines[0].text))
        else:
            yield from group


def _lone_row(line: str) -> str:
    """Words that only stand side by side need not be a label and its value."""
    if is_sentence(line) or ":\t" in line:
        return line.replace("\t", " ")
    label, *values = line.split("\t")
    is_pair = is_attribute(label) or is_value(values[0]) or is_entry(line.replace("\t", " "))
    if label.isdecimal() and values[0][:1].isalpha():  # it may only number the line
        return f"{label} {', '.join(values)}"
    return f"{label}{':' if is_pair else ','} {', '.join(values)}"


def _with_doubts(blocks: list[Block]) -> Iterator[Block]:
    """A line like a heading that was not taken for one, may begin a section."""
    padded = [Heading("", 0), *blocks, Heading("", 0)]
    for before, block, after in zip(padded, blocks, padded[2:], strict=False):
        is_ended = isinstance(before, Table) or (
            not isinstance(before, Heading) and (isinstance(before, Item) or has_stop(before.text))
        )
        if is_ended and isinstance(block, Paragraph):
            leads = isinstance(after, Table | Item) or has_stop(after.text)
            is_open = not (has_stop(block.text) or block.text.endswith(":") or is_entry(block.text))
            if leads and is_open:
                yield Heading("", DOUBT)
        yield block


def _lined_up(rows: list[Row], left_out: list[LeftOut]) -> Iterator[Row]:
    """A gap does not show how many empty cells it holds, so a short row's figures may be astray."""
    header, *body = rows
    width = max(len(row.cells) for row in rows)
    ends_in_figure = any(len(row.cells) == width and is_figure(row.cells[-1]) for row in body)
    is_doubtful = ends_in_figure and not any(map(is_figure, header.cells))
    names_rows = role_of(header.cells[0]) in _ROW_NAMES and not is_tariff(header.cells[0])
    has_corner = names_rows or len(header.cells) != width - 1
    yield header if has_corner or not is_doubtful else Row(("", *header.cells), header.at)
    for row in body:
        if is_doubtful and len(row.cells) < width and re.search(r"\d", "".join(row.cells[1:])):
            why = "it is not clear which columns its figures are in; fill its empty cells"
            left_out.append(LeftOut(row.at, ", ".join(row.cells), why))
        else:
            yield row


def _with_answers_ended(blocks: list[Block]) -> list[Block]:
    """Nothing marks the end of the last typed answer, so it is one paragraph and its list."""
    starts = [index for index, block in enumerate(blocks) if isinstance(block, Heading)]
    asked = {i for i, b in enumerate(blocks) if isinstance(b, Heading) and b.level == QUESTION}
    ends = set()
    for start, stop in pairwise([*starts, len(blocks)]):
        after = blocks[stop] if stop < len(blocks) else None
        if start in asked and isinstance(after, Heading) and after.level in (DOUBT, BREAK):
            ends.update([stop] * (stop > start + 1))
        if start in asked and asked.isdisjoint((stop, stop + (stop in ends))):
            ends.update([i for i in range(start + 2, stop) if isinstance(blocks[i], Paragraph)][:1])
    return [
        part
        for index, block in enumerate(blocks)
        for part in ([Heading("", QUESTION), block] if index in ends else [block])
    ]
