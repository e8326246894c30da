"""Reads what stands under one heading: paragraphs, lists with their lead-ins, and tables."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby

from firmware_app.contracts.blocks import Block, Item, LeftOut, Paragraph, Row, Table
from firmware_app.contracts.documents import Kind, Passage
from firmware_app.language.en.text import count_words, split_sentences
from firmware_app.language.en.written import lists
from firmware_app.language.en.written.columns import Role, role_of
from firmware_app.language.en.written.context import Context, bare, fact
from firmware_app.language.en.written.grammar import has_stop, sentence, unstopped
from firmware_app.language.en.written.labels import split_pair
from firmware_app.language.en.written.lines import is_entry
from firmware_app.language.en.written.prose import SHORT_WORDS, classified, from_answer, from_text
from firmware_app.language.en.written.questions import is_question
from firmware_app.language.en.written.subjects import is_command, is_sentence
from firmware_app.language.en.written.tables.rows import from_record, from_table

_SCRAP_WORDS = 4


def from_section(blocks: list[Block], context: Context) -> Iterator[list[Passage]]:
    if is_question(context.heading):
        yield from _answer(blocks, context)
        return
    record, blocks = _record(blocks, context)
    yield from record
    lead = before = ""
    is_far = False
    runs = _runs(_with_scraps_joined(blocks, context))
    for index, run in enumerate(runs):
        block = run[0]
        if isinstance(block, Table):
            yield from _table(block, lead, context)
        elif isinstance(block, Item):
            yield from _list([item for item in run if isinstance(item, Item)], lead, context)
        else:
            *body, lead = split_sentences(block.text) or [""]
            has_list = index + 1 < len(runs) and not isinstance(runs[index + 1][0], Paragraph)
            if not (lead.endswith(":") and has_list):
                body, lead = [*body, lead], ""
            text = " ".join(body)
            rule = partial(from_text, text, context, before, is_far=is_far and not is_entry(text))
            told = context.read(block.at, text, rule) if text else []
            before = told[-1].text if told and has_stop(text) else ""
            is_far |= has_stop(text)
            yield told
            continue
        lead, before, is_far = "", "", True


def _table(table: Table, lead: str, context: Context) -> Iterator[list[Passage]]:
    """Each row keeps words above it that limit or undo it, and is then only text."""
    binding = lead if lists.binds(lead) else context.heading * lists.voids(context.heading)
    if lead and not binding:
        context = replace(context, headings=(*context.headings, lists.label_of(lead)))
    for row in from_table(table, context):
        yield [fact(lists.with_lead(binding, each.text)) for each in row] if binding else row


def _with_scraps_joined(blocks: list[Block], context: Context) -> list[Block]:
    """Short lines in a row, such as an address, are one phrase. A stray word or figure is none."""
    joined: list[Block] = []
    for is_scrap, run in groupby(blocks, _is_scrap):
        group = list(run)
        scraps = [block for block in group if isinstance(block, Paragraph)]
        is_listed = joined and isinstance(joined[-1], Paragraph) and joined[-1].text.endswith(":")
        text = ", ".join(unstopped(scrap.text) for scrap in scraps)
        is_alone = joined or not context.heading or context.is_astray
        is_stray = is_alone and count_words(text) < 2 and "." not in text
        figures = sum(not any(map(str.isalpha, scrap.text)) for scrap in scraps)
        if not is_scrap or is_listed:
            joined += group
        elif is_stray or figures > 2 or (scraps[1:] and figures == len(scraps)):
            context.left_out.append(LeftOut(scraps[0].at, text, "it says nothing by itself"))
        else:
            joined += [Paragraph(text, scraps[0].at)] if count_words(text) <= SHORT_WORDS else group
    return joined


def _is_scrap(block: Block) -> bool:
    if not isinstance(block, Paragraph) or count_words(block.text) > _SCRAP_WORDS:
        return False
    text = block.text
    is_marked = has_stop(text) or text.endswith(":") or split_pair(text)
    return not (is_marked or is_entry(text) or is_sentence(text))


def _runs(blocks: list[Block]) -> list[list[Block]]:
    """Each list as one run. Short lines after a colon are a list, though they have no bullets."""
    runs: list[list[Block]] = []
    listing = False
    for block in blocks:
        if not isinstance(block, Paragraph):
            listing = False
        elif listing and not has_stop(block.text) and not block.text.endswith(":"):
            block = Item(block.text, block.at)
        else:
            listing = block.text.endswith(":")
        if isinstance(block, Item) and runs and isinstance(runs[-1][0], Item):
            runs[-1].append(block)
        else:
            runs.append([block])
    return runs


def _list(items: list[Item], lead: str, context: Context) -> Iterator[list[Passage]]:
    texts = [item.text for item in items]
    flat = len({item.depth for item in items}) == 1
    is_steps = items[0].numbered and is_command(texts[0]) and not context.is_rules
    if flat and is_steps and count_words(" ".join(texts)) <= 2 * SHORT_WORDS:
        opening = lead or bare(context.heading)
        steps = " ".join(map(sentence, texts))
        yield [fact(f"{opening.rstrip(':')}: {steps}" if opening else steps)]
        return
    if flat and lead and lists.belong_together(lead, texts):
        yield [classified(lists.join_all(lead, texts), context)]
        return
    told: list[Passage] = []
    parents: list[Item] = []
    for item, after in zip(items, [*items[1:], items[-1]], strict=True):
        parents = [parent for parent in parents if parent.depth < item.depth]
        leads = [text.rstrip(":") for text in (lead, *(p.text for p in parents)) if text]
        if after.depth > item.depth and not (has_stop(item.text) or split_pair(item.text)):
            parents.append(item)
            continue
        text = item.text
        if (
            not leads
            and has_stop(text)
            and not split_pair(text)
            and len(split_sentences(text)) == 1
        ):
            text = text if is_sentence(text) and not context.is_rules else text.removesuffix(".")
        told += context.read(item.at, text, partial(from_text, text, context, "", ", ".join(leads)))
    yield told


def _answer(blocks: list[Block], context: Context) -> Iterator[list[Passage]]:
    question = context.heading
    outer = replace(context, headings=context.headings[:-1])
    prose = [run[0] for run in _runs(blocks) if isinstance(run[0], Paragraph)]
    if len(prose) == len(blocks):
        answer = " ".join(sentence(p.text) for p in prose)
        yield context.read(prose[0].at, answer, lambda: from_answer(question, answer, outer))
        return
    lead = blocks[0].text if isinstance(blocks[0], Paragraph) else ""
    items = blocks[bool(lead) :]
    texts = [item.text for item in items if isinstance(item, Item) and not is_sentence(item.text)]
    named = outer.asked_about(question)
    typed = [passage for facts in from_section(blocks, named) for passage in facts]
    typed = [passage for passage in typed if passage.kind not in (Kind.TEXT, Kind.RULE)]
    worded = named if typed else replace(outer, headings=())
    told = [passage for facts in from_section(blocks, worded) for passage in facts]
    if lead[-1:] in ("", ":") and len(texts) == len(items) and not typed:
        whole = lists.join_all(lead, texts)
    else:
        whole = " ".join(passage.text for passage in told)
    answers = [whole] if count_words(whole) <= SHORT_WORDS else [p.text for p in told]
    yield [*(replace(fact(text, Kind.FAQ), question=question) for text in answers if text), *typed]


def _record(blocks: list[Block], context: Context) -> tuple[list[list[Passage]], list[Block]]:
    """Lines such as "Date: ..." and "Place: ..." describe the event that their heading names."""
    fields: dict[int, tuple[str, str]] = {}
    for index, block in enumerate(blocks):
        pair = split_pair(block.text) if isinstance(block, Paragraph | Item) else None
        if pair and role_of(pair[0]) is not Role.OTHER:
            fields[index] = pair
    roles = [role_of(label) for label, _ in fields.values()]
    if Role.DAY not in roles or len(set(roles)) < len(roles):
        return [], blocks
    first = blocks[min(fields)]
    labels, values = zip(*fields.values(), strict=True)
    at = "" if isinstance(first, Table) else first.at
    told = from_record(Row(labels), Row(values, at), context)
    if told is None:
        return [], blocks
    return [told], [block for index, block in enumerate(blocks) if index not in fields]
