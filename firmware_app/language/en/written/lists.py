"""Joins a list item to the words that lead in to the list."""

import re

from firmware_app.language.en.spoken.rule import any_of, words
from firmware_app.language.en.spoken.vocabulary import DANGLING
from firmware_app.language.en.written.grammar import (
    PREPOSITIONS,
    be,
    inline,
    last_word,
    listed,
    sentence,
    the,
    tokens,
    unstopped,
)
from firmware_app.language.en.written.labels import is_aside, is_state
from firmware_app.language.en.written.subjects import is_command, is_sentence
from firmware_app.language.en.written.verbs import AUXILIARIES, VERBS

_POINTER = re.compile(r"\b(?:the following|these)(?: (?:items|things))?\b(?! [a-z]+s\b)", re.I)
_EMPTY_TAIL = re.compile(r",? (?:as follows|(?:listed |shown )?below)$", re.I)
_OPEN_ENDS = DANGLING | PREPOSITIONS | VERBS | words("not please never don't")
_AFTER_STATE = re.compile(rf"\w+ (?:\d|(?:{any_of(PREPOSITIONS)}|daily|every|all|\w+days?)\b)")
# Under these, an item said alone would mean the opposite.
_FORBIDDING = re.compile(
    r"\b(?:not|never|no|prohibited|forbidden|banned|avoid|don['’]?ts?)\b|n['’]t\b", re.I
)
_CONDITION = re.compile(r"\b(?:if|when|unless|in case|in an?|to|before|after|for)\b", re.I)
_TOGETHER = re.compile(
    r"\b(?:one of|either|any of|both|all of|only|at least)\b|\b(?:if|when)$", re.I
)


def belong_together(lead: str, items: list[str]) -> bool:
    """Whether one item alone would mislead, as one of several alternatives or conditions does."""
    chained = any(re.search(r"\b(?:or|and)$", item) for item in items)
    return chained or bool(_TOGETHER.search(unstopped(lead)))


def join_all(lead: str, items: list[str]) -> str:
    either = any(item.endswith(" or") for item in items) or re.search("one of|either|any of", lead)
    parts = [_lowered(unstopped(re.sub(r"[,;]? (?:or|and)$", "", item))) for item in items]
    colon = "" if [*tokens(lead), ""][-1] in _OPEN_ENDS else ":"
    return sentence(unstopped(lead) + colon, listed(parts, "or" if either else "and"))


def with_lead(lead: str, item: str) -> str:
    lead = _EMPTY_TAIL.sub("", unstopped(lead))
    last, said = last_word(lead), _lowered(unstopped(item))
    if is_aside(lead):
        return sentence(item)
    if is_sentence(item):
        binding = _CONDITION.search(lead) or _FORBIDDING.search(lead) or not is_sentence(lead)
        return sentence(f"{lead}: {inline(item)}" if binding else item)
    if pointer := _POINTER.search(lead):
        before, after = lead[: pointer.start()], lead[pointer.end() :]
        if not before and be(item) == "is":
            after = re.sub(r"^ are\b", " is", after)

        thing, comma, remark = said.partition(", ")
        if not after or not comma or " and " in remark or " or " in remark:
            return sentence(before + said + after)
        return sentence(f"{before}{thing}{after}, {remark}")
    if last in _OPEN_ENDS and not last.endswith("ed"):
        return sentence(lead, said)
    return sentence(f"{lead}: {said}")


def with_heading(heading: str, topic: str, item: str) -> str:
    """For an item or a fragment that has only a heading to lean on."""
    if _FORBIDDING.search(heading) and not _FORBIDDING.search(item) and " and " not in heading:
        colon = "" if tokens(heading)[-1] in AUXILIARIES | {"not", "never"} else ":"
        return sentence(heading + colon, _lowered(item))
    if not heading or is_sentence(item) or is_command(item) or _FORBIDDING.match(item):
        return sentence(item)
    return completed(item, topic) or sentence(f"{heading}: {_lowered(item)}")


def completed(fragment: str, topic: str) -> str:
    """Gives "Located by the door" its subject. Nothing, for any other kind of fragment."""
    if topic and is_state(fragment) and _AFTER_STATE.match(fragment):
        return sentence(the(topic), be(topic), inline(fragment[0].lower() + fragment[1:]))
    return ""


def _lowered(item: str) -> str:
    """An item's first capital is only the list's, unless more capitals show a name."""
    first, _, rest = item.partition(" ")
    plain = (
        first.istitle() and not rest[:1].isupper() and first.endswith(("s", "ed", "ing", "al", "y"))
    )
    return (
        item[0].lower() + item[1:]
        if plain and not first.endswith(("'s", "day", "days"))
        else inline(item)
    )


def is_label(lead: str) -> bool:
    """Whether it only names the list, as "Our prices are:" does, and so may be left unsaid."""
    return not (_FORBIDDING.search(lead) or is_sentence(label_of(lead)) or is_command(lead))


def label_of(lead: str) -> str:
    lead = _EMPTY_TAIL.sub("", unstopped(lead))
    return re.sub(r"(?: (?:is|are))? open$", " hours", re.sub(r" (?:is|are)$", "", lead))
