"""Whether a visitor is a child or has one with them, by the closed forms of ages and relations."""

import re

from firmware_app.contracts.language.questions import Group
from firmware_app.language.en.asking.parties import group_of, in_figures
from firmware_app.language.en.text import words

QUIZ_AGES = range(4, 14)

_AGE = re.compile(
    r"\b(?P<old>\d+) years? olds?\b"
    r"|\b(?:i'm|i am|aged|(?:he|she|who)(?:'s| is)|(?P<who>\w+) is)(?: only| just| nearly)?"
    r" (?P<age>\d+)(?: and a half)?(?= (?:and|today|now|years? old)\b|$)"
)
_THEIRS = re.compile(r"\b(?:my|our|with (?:the|an?|\d+))((?: \w+){1,3})")
_ELSEWHERE = re.compile(r"\b(?:lives?|works?|when (?:i|we|he|she) (?:was|were)|used to|at home)\b")


def has_a_child(text: str) -> bool:
    """An age that is given settles it, since a daughter may be forty."""
    said = in_figures(text)
    if _ELSEWHERE.search(said):
        return False
    ages = [
        int(found["old"] or found["age"])
        for found in _AGE.finditer(said)
        if (not found["who"] or _is_child(found["who"]))
        and (found["age"] or re.search(r"\b(?:my|our|with|i|we)\b", said[: found.start()]))
    ]
    if ages:
        return any(age in QUIZ_AGES for age in ages)
    return any(_is_child(word) for found in _THEIRS.findall(said) for word in _named(found))


def is_for_children(role: str) -> bool:
    return any(_is_child(word.removesuffix("'s")) for word in words(role))


def _named(phrase: str) -> list[str]:
    """Its noun is the first word, or follows a number or one adjective, or is joined by "and"."""
    said = phrase.split()
    return said if said[1:2] == ["and"] else said[:2]


def _is_child(word: str) -> bool:
    return group_of(word.removeprefix("grand")) is Group.CHILD
