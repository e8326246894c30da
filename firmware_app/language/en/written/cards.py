"""Cards on a web page, which come as a name, a value and perhaps a period in separate blocks."""

import re
from dataclasses import replace
from itertools import pairwise

from firmware_app.contracts.blocks import MINOR, Block, Heading, Item, LeftOut, Paragraph
from firmware_app.language.en.written.dates import MONTH
from firmware_app.language.en.written.prices import AMOUNT, is_bare_price
from firmware_app.language.en.written.weekdays import DAY
from firmware_app.language.en.written.wrapping import is_title

_DATE = re.compile(rf"(?=.*\d)(?=.*{MONTH})(?:{DAY}|{MONTH}|st|nd|rd|th|[\d ,–-]){{1,30}}", re.I)
_CONTACT = re.compile(r"\S+@\S+|(?:https?://|www\.)\S+|[+(]?\d[\d ()-]{7,}")
_LABEL = re.compile(r"e-?mail|(?:tele)?phone|tel|call|mobile|fax|web(?:site)?", re.I)


_CLOCK = r"(?:\d\d?(?:[:.]\d\d)? ?(?:[ap]\.?m\.?)?|noon|midnight)"
TIMES = re.compile(rf"(?=.*(?:\d[:.]\d|m)){_CLOCK} ?(?:[-–—]|to) ?{_CLOCK}", re.I)


def with_cards(blocks: list[Block], left_out: list[LeftOut]) -> list[Block]:
    """Afterwards a bare price or date belongs to the heading above it."""
    blocks = _described(_rejoined(blocks))
    doubtful = _above_their_names(blocks) | _rival_prices(blocks)
    for index, block in enumerate(blocks):
        if index in doubtful and isinstance(block, Paragraph):
            left_out.append(LeftOut(block.at, block.text, "it is not clear what it belongs to"))
    return [block for index, block in enumerate(blocks) if index not in doubtful]


def _rejoined(blocks: list[Block]) -> list[Block]:
    """A sign, a figure and a period are one price, and "Email" above an address is its label."""
    joined: list[Block] = []
    for block in blocks:
        last = joined[-1] if joined else None
        if isinstance(block, Paragraph | Item) and isinstance(last, Paragraph | Item):
            gap = " " * (len(last.text) > 1 and not re.fullmatch(r"\.\d\d", block.text))
            if is_bare_price(last.text + gap + block.text) and not is_bare_price(block.text):
                joined[-1] = replace(last, text=last.text + gap + block.text)
                continue
        is_contact = isinstance(block, Paragraph) and _CONTACT.fullmatch(block.text)
        if is_contact and isinstance(last, Heading) and _is_label(last):
            joined[-1:] = [
                Heading("", last.level),
                Paragraph(f"{last.text}: {is_contact[0]}", last.at),
            ]
        else:
            joined.append(block)
    return joined


def _described(blocks: list[Block]) -> list[Block]:
    """Between a name and its only price, a few words describe it, and are not what is priced."""
    joined: list[Block] = []
    for block in [*blocks, Heading("", 0)]:
        match joined[-3:], block:
            case [Heading() as name, Heading() as words, Paragraph() as price], Heading() if (
                name.text
                and words.text
                and words.level == MINOR + 1 >= name.level
                and (block.level < words.level or not block.text)
                and is_bare_price(price.text)
            ):
                joined[-2:] = [replace(price, text=f"{name.text} ({words.text}): {price.text}")]
        joined.append(block)
    return joined[:-1]


def _is_label(heading: Heading) -> bool:
    return heading.level == MINOR + 1 or bool(_LABEL.fullmatch(heading.text))


def _above_their_names(blocks: list[Block]) -> set[int]:
    """If the first card has a value before its heading, each value may be the next card's."""
    runs: list[list[int]] = []
    above, level = -1, None  # of the last heading, and of the cards
    for index, (block, after) in enumerate(pairwise(blocks)):
        if isinstance(block, Heading):
            above, level = block.level, None if level is None or block.level < level else level
        elif isinstance(block, Paragraph) and _is_value(block.text):
            if isinstance(after, Heading) and level is None and after.level > above:
                level = after.level
                runs.append([])
            # The last name has nothing under it, and so may not have been taken for a heading.
            is_last = level == MINOR + 1 and isinstance(after, Paragraph) and is_title(after.text)
            if is_last or (isinstance(after, Heading) and after.level == level):
                runs[-1].append(index)
    return {index for run in runs if run[1:] for index in run}


def _is_value(text: str) -> bool:
    return is_bare_price(text) or (
        len(text) < 40 and bool(_DATE.fullmatch(text) or TIMES.fullmatch(text))
    )


def _rival_prices(blocks: list[Block]) -> set[int]:
    """Of several under a heading, its own come straight after it, one for each period."""
    starts = [index for index, block in enumerate(blocks) if isinstance(block, Heading)]
    rivals = set()
    for start, stop in pairwise([-1, *starts, len(blocks)]):
        section = enumerate(blocks[start + 1 : stop], start + 1)
        texts = {n: block.text for n, block in section if isinstance(block, Paragraph)}
        found = {n: text for n, text in texts.items() if is_bare_price(text)}
        own = [n for count, n in enumerate(found, 1) if n == start + count]
        periods = {re.sub(AMOUNT, "", found[n]) for n in own}
        is_mixed = not own and any(re.search(AMOUNT, texts[n]) for n in texts.keys() - found.keys())
        if start < 0 or is_mixed or len(periods) < len(own):
            rivals |= set(found)
        elif len(found) > 1:
            rivals |= set(found) - set(own)
    return rivals
