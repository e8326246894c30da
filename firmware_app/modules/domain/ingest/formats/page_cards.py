"""Boxes that a web page repeats. Only the markup shows where one ends and the next begins."""

import re
from dataclasses import replace

from bs4 import Tag

from firmware_app.contracts.blocks import MINOR, Block, Heading, Paragraph
from firmware_app.language import language

_LABEL_WORDS = 7
_LABELS = 3  # above a name: a badge, a day and a month


def is_card(tag: Tag) -> bool:
    beside = (tag.find_previous_sibling(), tag.find_next_sibling())
    is_repeated = tag.name == "div" and any(_is_like(tag, other) for other in beside)
    return is_repeated or tag.name in ("article", "section")


def _is_like(tag: Tag, other: Tag | None) -> bool:
    if other is None or other.name != tag.name:
        return False
    return tag.get_attribute_list("class")[:1] == other.get_attribute_list("class")[:1]


def _level_ended(tag: Tag, first: Block) -> int:
    """What follows a section, or the last of several named cards, is not about that one."""
    if tag.name != "div" and isinstance(first, Heading) and first.text and first.level > 1:
        return first.level
    before = tag.find_previous_sibling()
    is_last = _is_like(tag, before) and not _is_like(tag, tag.find_next_sibling())
    if is_last and before and isinstance(first, Heading) and before.find(f"h{first.level}"):
        return first.level
    return MINOR + 1


def as_card(tag: Tag, blocks: list[Block]) -> list[Block]:
    """In an order in which nothing of it can be taken for part of the card before or after."""
    if blocks[1:] and isinstance(blocks[0], Paragraph) and _is_counter(tag, blocks[0].text):
        blocks = blocks[1:]
    labels: list[Paragraph] = []
    for block in blocks[: _LABELS + 1]:
        if not (isinstance(block, Paragraph) and _is_label(block.text)):
            break
        labels.append(block)
    rest = blocks[len(labels) :]
    if len(labels) == 2 and not rest:
        is_led = labels[0].text.endswith(":")
        name, value = labels if is_led or _has_figure(labels[1]) else labels[::-1]
        if is_led or _is_value(value):
            return [Paragraph(f"{name.text.rstrip(':')}: {value.text}", name.at)]
    if labels and rest and isinstance(head := rest[0], Heading) and 1 < head.level < MINOR:
        if head.text and not head.text.endswith("?"):
            badges = ", ".join(label.text for label in labels if not _has_figure(label))
            head = replace(head, text=f"{head.text} ({badges})") if badges else head
            blocks = [head, *filter(_has_figure, labels), *rest[1:]]
    elif labels and blocks[2:] and _is_value(blocks[-1]):  # a name, its description and its price
        blocks = [replace(labels[0], bold=True), *blocks[1:]]
    return [*blocks, Heading("", _level_ended(tag, blocks[0]))] if blocks[1:] else blocks


def with_badge(blocks: list[Block]) -> list[Block]:
    """A few words boxed with a heading qualify it, and do not head what follows the box."""
    match blocks:
        case [Heading() as head, Paragraph() as badge] if (
            1 < head.level < MINOR
            and _is_label(head.text)
            and _is_label(badge.text)
            and not (_has_figure(badge) or badge.text.endswith(":"))
        ):
            return [replace(head, text=f"{head.text} ({badge.text})")]
    return blocks


def _is_counter(tag: Tag, text: str) -> bool:
    """Whether the figure only numbers the card, as the figure of the card beside it shows."""
    if not re.fullmatch(r"\d\d?\.?", text):
        return False
    for step, other in ((-1, tag.find_previous_sibling()), (1, tag.find_next_sibling())):
        figure = next(other.stripped_strings, "").rstrip(".") if other else ""
        if re.fullmatch(r"\d\d?", figure) and int(figure) == int(text.rstrip(".")) + step:
            return text[0] == "0" or int(figure) - step == _position(tag)
    return False


def _position(tag: Tag) -> int:
    return 1 + len(tag.find_previous_siblings(tag.name, limit=100))


def _is_label(text: str) -> bool:
    is_short = len(text.split()) <= _LABEL_WORDS and "\n" not in text
    return is_short and any(map(str.isalnum, text)) and not language.documents.has_stop(text)


def _is_value(block: Block) -> bool:
    text = block.text if isinstance(block, Paragraph) else ""
    return _is_label(text) and language.documents.is_value(text)


def _has_figure(label: Paragraph) -> bool:
    return bool(re.search(r"\d", label.text))
