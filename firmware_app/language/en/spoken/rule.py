"""What a rule is, and how it looks at its neighbours.

Every rule sees the original text, and every pattern is bounded, which keeps the time linear.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

Match: TypeAlias = re.Match[str]
Say: TypeAlias = Callable[[Match], str | None]

_REACH = 48  # characters of context on each side


@dataclass(frozen=True)
class Rule:
    pattern: re.Pattern[str]
    say: Say  # None leaves the match to later rules


def rule(pattern: str) -> Callable[[Say], Rule]:
    return lambda say: Rule(re.compile(pattern, re.VERBOSE), say)


def words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def table(text: str) -> dict[str, str]:
    """Reads `written=said` pairs, separated by commas."""
    pairs = (pair.split("=") for pair in text.split(","))
    return {written.strip(): said.strip() for written, said in pairs}


def any_of(*groups: frozenset[str] | dict[str, str]) -> str:
    choices = sorted({word for group in groups for word in group}, key=lambda w: (-len(w), w))
    return "(?:" + "|".join(map(re.escape, choices)) + ")"


def before(match: Match) -> str:
    return match.string[max(0, match.start() - _REACH) : match.start()]


def after(match: Match) -> str:
    return match.string[match.end() : match.end() + _REACH]


def last_word(text: str) -> str:
    """The word that `text` ends with, or nothing if it ends with punctuation."""
    found = re.match(r" ?(\w*)", text[::-1])
    return found[1][::-1] if found else ""


def first_word(text: str) -> str:
    found = re.match(r" ?(\w*)", text)
    return found[1] if found else ""
