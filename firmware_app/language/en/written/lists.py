"""Joins a list item to the words that lead in to the list."""

import re

from firmware_app.language.en.written.grammar import inline, listed, sentence, singulars, unstopped
from firmware_app.language.en.written.labels import is_aside
from firmware_app.language.en.written.subjects import is_command, is_sentence

_EMPTY_TAIL = re.compile(r",? (?:as follows|(?:listed |shown )?below)$", re.I)
# Under these, an item said alone would mean the opposite.
_FORBIDDING = re.compile(
    r"\b(?:not|never|no|prohibited|forbidden|banned|avoid|don['’]?ts?)\b|n['’]t\b", re.I
)
# Under these, what follows no longer holds.
_VOID = re.compile(r"^(?:past|previous) \w+s\b|\b(?:cancell?ed|postponed|discontinued)\b", re.I)
_CONDITION = re.compile(r"\b(?:if|unless|until|except|only)\b", re.I)
_TOGETHER = re.compile(
    r"\b(?:one of|either|any of|both|all of|only|at least)\b|\b(?:if|when)$", re.I
)


def belong_together(lead: str, items: list[str]) -> bool:
    """Whether one item alone would mislead, as one of several alternatives or conditions does."""
    chained = any(re.search(r"\b(?:or|and)$", item) for item in items)
    return chained or bool(_TOGETHER.search(unstopped(lead)))


def join_all(lead: str, items: list[str]) -> str:
    either = any(item.endswith(" or") for item in items) or re.search("one of|either|any of", lead)
    parts = [inline(unstopped(re.sub(r"[,;]? (?:or|and)$", "", item))) for item in items]
    return with_lead(lead, listed(parts, "or" if either else "and"))


def with_lead(lead: str, item: str) -> str:
    lead = _EMPTY_TAIL.sub("", unstopped(lead))
    if is_aside(lead):
        return sentence(item)
    return sentence(lead if lead.endswith(("?", "!")) else f"{lead}:", inline(item))


def with_heading(heading: str, item: str) -> str:
    """For an item or a fragment that has only a heading to lean on."""
    is_whole = is_sentence(item) or is_command(item) or _FORBIDDING.match(item)
    if is_whole or singulars(heading) <= singulars(item):
        return sentence(item)
    return with_lead(heading, item)


def forbids(lead: str) -> bool:
    return bool(_FORBIDDING.search(lead)) or voids(lead)


def voids(lead: str) -> bool:
    return bool(_VOID.search(lead))


def binds(lead: str) -> bool:
    """Whether what it introduces would be false without it."""
    return forbids(lead) or bool(_CONDITION.search(lead))


def is_label(lead: str) -> bool:
    """Whether it only names the list, as "Our prices are:" does, and so may be left unsaid."""
    return not (binds(lead) or is_sentence(label_of(lead)) or is_command(lead))


def label_of(lead: str) -> str:
    lead = _EMPTY_TAIL.sub("", unstopped(lead))
    return re.sub(r"(?: (?:is|are))? open$", " hours", re.sub(r" (?:is|are)$", "", lead))
