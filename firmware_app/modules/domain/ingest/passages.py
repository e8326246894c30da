"""Makes passages from blocks, so that the same content says the same in every format."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from itertools import groupby
from pathlib import PurePath

from firmware_app.contracts.documents import Passage
from firmware_app.language.en.written.context import Context
from firmware_app.language.en.written.dates import Calendar, Order
from firmware_app.language.en.written.lines import read_heading
from firmware_app.modules.domain.ingest import limits
from firmware_app.modules.domain.ingest.blocks import SHEET, Block, Heading, Table
from firmware_app.modules.domain.ingest.layout import tidy
from firmware_app.modules.domain.ingest.sections import from_section
from firmware_app.modules.domain.ingest.tables.shape import split_table


def passages_of(
    blocks: list[Block], document: str, today: date, order: Order | None
) -> list[Passage]:
    blocks = [
        part
        for block in tidy(blocks)
        for part in (split_table(block) if isinstance(block, Table) else [block])
    ]
    calendar = Calendar(today, order).informed_by([text for b in blocks for text in _texts(b)])
    first = next((b for b in blocks if not (isinstance(b, Heading) and b.level == SHEET)), None)
    title = first.text if isinstance(first, Heading) else ""
    start = Context(calendar, (), title, PurePath(document).stem)
    passages: list[Passage] = []
    said: set[Passage] = set()
    for number, (context, facts) in enumerate(_groups(blocks, start), 1):
        heading = " > ".join(context.headings)
        for fact in facts:
            passage = replace(fact, document=document, heading=heading)
            if passage not in said:
                said.add(passage)
                passages.append(replace(passage, paragraph=number))
        limits.check(len(passages), limits.PASSAGES, "passages")
    return passages


def _texts(block: Block) -> list[str]:
    if isinstance(block, Table):
        return [cell for row in block.rows for cell in row.cells]
    return [block.text]


def _groups(blocks: list[Block], context: Context) -> Iterator[tuple[Context, list[Passage]]]:
    """The facts of each paragraph, answer or row, with the headings that they stand under."""
    above: list[Heading] = []
    for is_heading, run in groupby(blocks, lambda block: isinstance(block, Heading)):
        section = list(run)
        if not is_heading:
            for facts in from_section(section, context):
                is_answer = any(fact.question == context.heading != "" for fact in facts)
                yield (
                    replace(context, headings=context.headings[:-1]) if is_answer else context,
                    facts,
                )
        for heading in (block for block in section if isinstance(block, Heading)):
            above = [*(outer for outer in above if outer.level < heading.level), heading]
            above = [outer for outer in above if outer.text]
            context = replace(context, headings=tuple(outer.text for outer in above))
            yield context, read_heading(heading.text)
