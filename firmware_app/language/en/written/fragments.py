"""Leaves out words that mislead without what has been cut from beside them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

from firmware_app.contracts.blocks import Block, Heading, Item, LeftOut, Paragraph, Table
from firmware_app.language.en.spoken.rule import words
from firmware_app.language.en.text import split_sentences
from firmware_app.language.en.written.grammar import has_stop
from firmware_app.language.en.written.pronouns import leans

_UNFINISHED = words("the a an and or of to with that which is are be as than but its their")
_CONTENTS = re.compile(r"(?:table of )?contents|list of (?:figures|tables)", re.I)
_PAGED = re.compile(r"(?:^|[\s.])(\d{1,3}|[ivx]+)$")
_LONG_WORDS = 8
_Text = TypeVar("_Text", Paragraph, Item)


def without_orphans(block: _Text, left_out: list[LeftOut]) -> _Text:
    """Once its own sentence has gone, a pronoun would be taken to mean something else."""
    text, is_gone = block.text, False
    for sentence in split_sentences(text) if block.after_gaps else []:
        is_gone = (is_gone or sentence.startswith(block.after_gaps)) and leans(sentence)
        if is_gone:
            left_out.append(LeftOut(block.at, sentence, "it leans on words that were left out"))
            text = re.sub(r"\s+".join(map(re.escape, sentence.split())) + " *", "", text, count=1)
    return replace(block, text=text)


def without_cut_sentences(blocks: list[Block], left_out: list[LeftOut]) -> Iterator[Block]:
    """On a printed page, a picture, a box or a column may come between the halves of a sentence."""
    is_cut = False
    edge = Heading("", 0)
    for before, block, after in zip([edge, *blocks], blocks, [*blocks[1:], edge], strict=False):
        if not (isinstance(block, Paragraph) and block.at.startswith("page") and block.text):
            is_cut = False
            yield block
            continue
        sentences = split_sentences(block.text)
        is_led = isinstance(before, Heading | Paragraph) and before.text.endswith((":", "?"))
        lacks_start = _opens_low(block) and not is_led and (is_cut or has_stop(sentences[0]))
        is_cut = _lacks_end(sentences, after)
        kept = sentences[lacks_start : len(sentences) - is_cut]
        for cut in dict.fromkeys(sentences[:lacks_start] + sentences[-1:] * is_cut):
            left_out.append(LeftOut(block.at, cut, "the rest of its sentence was not found"))
        if kept:
            gaps = tuple(kept[:lacks_start])
            block = without_orphans(Paragraph(" ".join(kept), block.at, after_gaps=gaps), left_out)
            yield from [block] * bool(block.text)


def _opens_low(block: Block) -> bool:
    return isinstance(block, Paragraph) and bool(
        re.match(r"[a-z][a-z’'-]*(?:[ ,;)]|\.?$|\. )", block.text)
    )


def _lacks_end(sentences: list[str], after: Block) -> bool:
    last = sentences[-1].split()
    if has_stop(last[-1]) or last[-1].endswith(":"):
        return False
    leads_list = isinstance(after, Item | Table)
    if (last[-1] in _UNFINISHED and not leads_list) or re.search(r"[a-z]-$", last[-1]):
        return True
    is_running = last[-1].rstrip(",").isalpha() and not leads_list
    is_long = max(len(last), len(" ".join(sentences).split()) / 3) >= _LONG_WORDS
    return is_running and (is_long + bool(sentences[1:]) + _opens_low(after) > 1)


def without_contents(blocks: list[Block], left_out: list[LeftOut]) -> Iterator[Block]:
    """A title beside its page number would be said as a label and its value."""
    start = 0
    while start < len(blocks):
        block, stop = blocks[start], start + 1
        if isinstance(block, Heading | Paragraph) and _CONTENTS.fullmatch(block.text):
            end, misses = stop, 0
            while end < len(blocks) and misses <= 2:  # a long title wraps
                end, misses = end + 1, 0 if _pages(blocks[end]) else misses + 1
                stop = stop if misses else end
        pages = [int(n) for b in blocks[start + 1 : stop] for n in _pages(b) if n.isdecimal()]
        rises = 5 * sum(page > after for page, after in pairwise(pages)) < len(pages)
        if rises and not isinstance(block, Table):
            left_out.append(LeftOut(block.at, block.text, "it is a table of contents"))
        else:
            stop = start + 1
            yield block
        start = stop


def _pages(block: Block) -> list[str]:
    """The figures that end its lines, if most of them end so."""
    texts = [" ".join(r.cells) for r in block.rows] if isinstance(block, Table) else [block.text]
    pages = [page for text in texts for page in _PAGED.findall(text.strip())]
    return pages if 2 * len(pages) > len(texts) else []
