"""English as `Documents`: passages from the blocks of a file, whatever its format was."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from itertools import groupby, pairwise
from pathlib import PurePath

from firmware_app.contracts.blocks import BREAK, DOUBT, MINOR, SHEET, Block, Heading, LeftOut, Table
from firmware_app.contracts.documents import DateOrder, Passage
from firmware_app.language.en.spoken.rule import words
from firmware_app.language.en.written.columns import is_value
from firmware_app.language.en.written.context import Context
from firmware_app.language.en.written.dates import Calendar
from firmware_app.language.en.written.grammar import (
    first_word,
    has_stop,
    is_half_bracketed,
    last_word,
    tokens,
    unstopped,
)
from firmware_app.language.en.written.hours import with_breaks_dated
from firmware_app.language.en.written.layout import tidy
from firmware_app.language.en.written.lines import is_entry, read_heading
from firmware_app.language.en.written.numeric_dates import with_months_named
from firmware_app.language.en.written.places import place_passages
from firmware_app.language.en.written.prices import priced_name
from firmware_app.language.en.written.prose import from_text
from firmware_app.language.en.written.questions import is_question
from firmware_app.language.en.written.remarks import calls_off, is_web_talk
from firmware_app.language.en.written.sections import from_section
from firmware_app.language.en.written.subjects import is_sentence
from firmware_app.language.en.written.tables.neighbours import stand_apart
from firmware_app.language.en.written.tables.shape import split_table
from firmware_app.language.en.written.wrapping import BULLET

__all__ = [
    "calls_off",
    "event_header",
    "has_bullet",
    "has_stop",
    "is_value",
    "is_web_talk",
    "passages",
    "place_passages",
    "rejoin",
    "stand_apart",
    "vocabulary",
]

_NO_NAME = re.compile(
    r"^n/a$|\d{5}|\b[A-Z]+-?\d{3}|\b[A-Z]{1,2}\d\w? \d[A-Z]{2}\b|@|www\."
    r"|[;=_<>{}]|[£$€]\d|^[\W\d]+ [\W\d]+$",
    re.I,
)
_A_VISITORS = words("i i'm i've i'd my")
_FIRST_HALVES = words("non self well half all off step check drop pick wi one two three first")
_SECOND_HALVES = words("free friendly only old based round time up out off in on day hour minute")


def passages(
    blocks: list[Block], document: str, today: date, order: DateOrder | None
) -> Iterator[Passage | LeftOut]:
    left_out: list[LeftOut] = []
    blocks = [
        part
        for block in tidy(blocks, left_out)
        for part in (split_table(block, left_out) if isinstance(block, Table) else [block])
    ]
    calendar = Calendar(today, order).informed_by([text for b in blocks for text in _texts(b)])
    first = next((b for b in blocks if not (isinstance(b, Heading) and b.level == SHEET)), None)
    title = first.text if isinstance(first, Heading) else ""
    start = Context(calendar, (), title, PurePath(document).stem, left_out)
    doubted: set[str] = set()
    for number, (context, facts) in enumerate(_groups(blocks, start, doubted), 1):
        heading = " > ".join(text for text in context.headings if text not in doubted)
        for fact in facts:
            text = with_months_named(fact.text, order or calendar.hint)
            yield replace(fact, text=text, document=document, heading=heading, paragraph=number)
    yield from left_out


def _texts(block: Block) -> list[str]:
    if isinstance(block, Table):
        return [cell for row in block.rows for cell in row.cells]
    return [block.text]


def _groups(
    blocks: list[Block], context: Context, doubted: set[str]
) -> Iterator[tuple[Context, list[Passage]]]:
    """The facts of each paragraph, answer or row, with the headings that they stand under.

    `doubted` is kept as those headings whose sections may have ended. They are not stored, but
    still own hours and prices, which would otherwise be taken for the whole venue's.
    """
    above: list[Heading] = []
    levels = Counter(block.level for block in blocks if isinstance(block, Heading))
    empty = set(map(id, _empty_headings(blocks)))
    for is_heading, run in groupby(blocks, lambda block: isinstance(block, Heading)):
        section = list(run)
        if not is_heading:
            for facts in with_breaks_dated(list(from_section(section, context))):
                is_answer = any(fact.question == context.heading != "" for fact in facts)
                yield (
                    replace(context, headings=context.headings[:-1]) if is_answer else context,
                    facts,
                )
        for heading in (block for block in section if isinstance(block, Heading)):
            is_first = all(outer.level < heading.level for outer in above)
            above = [*(outer for outer in above if outer.level < heading.level), heading]
            above = [outer for outer in above if outer.text]
            headings = tuple(outer.text for outer in above)
            doubted &= set(headings) - {heading.text}
            if heading.level == DOUBT:
                doubted |= {h.text for h in above if h.is_lone or h.level in (MINOR, MINOR + 1)}
            elif heading.level == BREAK:
                doubted |= {h.text for h in above if h.text != context.title or levels[h.level] > 1}
            elif _is_unlikely(heading):
                doubted.add(heading.text)
            is_astray = not doubted.isdisjoint(headings[-1:])
            context = replace(context, headings=headings, is_astray=is_astray)
            told = read_heading(heading.text)
            outer = replace(context, headings=context.headings[:-1])
            is_lost = heading.text in doubted and not told
            # After a heading of its own rank, the hours could be those of that section.
            opens = is_first and first_word(heading.text) == "open"
            is_fact = (opens or is_lost) and is_entry(heading.text)
            stands_alone = id(heading) in empty or _is_statement(heading)
            if is_fact or priced_name(heading.text) or (stands_alone and not told):
                yield outer, _from_empty_heading(heading, outer)
            elif is_lost:
                why = "it looks like a heading, but does not read as one"
                context.left_out.append(LeftOut(heading.at, heading.text, why))
            yield context, told


def _is_statement(heading: Heading) -> bool:
    """A fact in large type, with its full stop. A title is a slogan, and "I" is a visitor."""
    text = heading.text
    if heading.level <= 1 or first_word(text) in _A_VISITORS or f"{unstopped(text)}." != text:
        return False
    return is_entry(text) or is_sentence(text)


def _is_unlikely(heading: Heading) -> bool:
    """Only its looks mark it, and it reads as a form's field, a code or part of an address."""
    if priced_name(heading.text):
        return False
    by_looks = heading.level in (MINOR, MINOR + 1) or heading.at.startswith("page")
    is_word = re.search(r"[^\W\d]{3}", heading.text) and not heading.text[0].islower()
    is_tail = heading.at.startswith("page") and (not is_word or is_half_bracketed(heading.text))
    return is_tail or (by_looks and bool(_NO_NAME.search(heading.text)))


def _empty_headings(blocks: list[Block]) -> Iterator[Heading]:
    for block, after in pairwise([*blocks, Heading("", 0)]):
        if not (isinstance(block, Heading) and isinstance(after, Heading)):
            continue
        if block.text and after.level <= block.level != SHEET:
            yield block


def _from_empty_heading(heading: Heading, context: Context) -> list[Passage]:
    """With nothing under it, it is a notice in large type if it says anything at all."""
    text = heading.text
    is_notice = is_sentence(text) or is_entry(text) or any(map(str.isdecimal, text))
    if is_notice and not is_question(text):
        return context.read(heading.at, text, lambda: from_text(text, context))
    context.left_out.append(LeftOut(heading.at, text, "it is a heading with nothing under it"))
    return []


def event_header() -> tuple[str, ...]:
    return "Event", "Date", "End date", "Start", "End", "Place", "Notes"


def has_bullet(line: str) -> bool:
    return bool(BULLET.match(line))


def vocabulary(lines: Iterable[str]) -> set[str]:
    return {word for line in lines for word in tokens(line)}


def rejoin(start: str, end: str, vocabulary: set[str]) -> str:
    """`vocabulary` holds the document's words, which show how it spells this one elsewhere."""
    first, second = last_word(start), first_word(end)
    if first + second in vocabulary:
        return start + end
    is_compound = f"{first}-{second}" in vocabulary or "-" in first + second
    keep = is_compound or len(first) == 1 or first in _FIRST_HALVES or second in _SECOND_HALVES
    return start + "-" * keep + end
