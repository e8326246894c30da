"""Finds what a language model has no right to say: facts without a source, and a life of its own.

Small models state whatever sounds likely. So questions and talk about the visitor or the avatar's
own feelings pass, and a statement about anything else has to be plainly an opinion.
"""

import re
from pathlib import Path

from firmware_app.language.en import patterns
from firmware_app.language.en.words import plain, words

_PATTERNS = patterns.load(Path(__file__).with_name("claims.toml"))
_CALLS_ITSELF = re.compile(r"\b(?:I['’]m|I am|[Mm]y name is|[Cc]all me) ([A-Z]\w+)")
# What is left of "My name is [Name]." once the brackets have gone.
_NAMELESS = re.compile(r"\b(?:my name is|call me|(?:I['’]m|I am) called) ?[.,!]", re.IGNORECASE)
_CAPITALISED = re.compile(r"(?<=[\w,;] )[\"“‘']?([A-Z][\w’']*)")


def unsourced(sentence: str, sources: str, fiction: bool = False) -> str | None:
    """What is wrong with a sentence, or the start of one, or None. `sources` is the text that it
    may take names and numbers from. A joke or a story is `fiction`, and may describe things."""
    said = plain(sentence)
    known = {word.removesuffix("'s") for word in words(sources)}
    if not known.issuperset(_PATTERNS["number"].findall(said)):
        return "number"
    for name in map(plain, _CAPITALISED.findall(sentence)):
        if name.removesuffix("'s") not in known and not _PATTERNS["not_a_name"].fullmatch(name):
            return "name"
    if fiction:  # "once upon a time there was" says nothing about the venue
        said = re.sub(r"\bthere w(?:as|ere)\b", "", said)
    for fault in ("venue", "promise", "life", "character"):
        if _PATTERNS[fault].search(said):
            return fault
    clauses = map(plain, re.split(r"[,;:—–]| - ", sentence))
    return "statement" if not fiction and any(map(_states_a_fact, clauses)) else None


def takes_a_name(sentence: str, own: str) -> bool:
    """Whether it calls itself something else, as a small model does on hearing a visitor's name."""
    taken = (plain(name) not in (*words(own), "ai") for name in _CALLS_ITSELF.findall(sentence))
    return any(taken) or bool(_NAMELESS.search(sentence))


def _states_a_fact(clause: str) -> bool:
    asserts = _PATTERNS["statement"].search(clause) and not _PATTERNS["opinion"].search(clause)
    return bool(asserts or _PATTERNS["history"].search(clause))


def states_venue_fact(text: str) -> bool:
    """Whether a visitor is telling Usher about the venue. A model would agree with them."""
    return bool(_PATTERNS["told"].search(plain(text)))
