"""Tells whether a sentence leans on the one before it."""

import re
from itertools import pairwise

from firmware_app.language.en.spoken.rule import words
from firmware_app.language.en.spoken.vocabulary import CALENDAR, DETERMINERS
from firmware_app.language.en.written import nouns, verbs
from firmware_app.language.en.written.grammar import (
    PREPOSITIONS,
    be,
    capital,
    head_noun,
    inline,
    is_plural,
    singular,
    the,
    tokens,
)
from firmware_app.language.en.written.subjects import main_clause

_PRONOUN = re.compile(
    r"\b(?:[Ii]t(?:['’]s)?|[Ii]ts|[Tt]hey(?:['’]re)?|[Tt]he(?:m|ir)|[Ss]?[Hh]e|She|[Hh]i[sm]|[Hh]er)"
    r"(?![\w'’-])"
)
_LEANING = re.compile(
    r"(?:But|And|Or|So|Then|Otherwise|Instead|Therefore|Alternatively|Afterwards|After that|If so"
    r"|If not|In that case|For example|Others|The (?:others?|rest|latter|former|same)|Such|That"
    r"|These|Those(?! (?:who|with|in|under|over|aged|\w+ing))|This(?! (?:year|month|week|season"
    r"|summer|winter|spring|autumn|guide|leaflet|document|page))|From there"
    r"|(?:Both|Each|All|Some|Most|Many|One|Either|Neither|None) (?:is|are|has|have|can|was|were"
    r"|costs?|takes?|lasts?))\b"
    r"|.*\b(?:(?<!is )(?<!are )(?<!get )there|(?:do|doing) (?:so|this)|for this|of these)[.!]$"
    r"|(?:If|When) one\b|(?:\w+ ){1,4}(?:these|this|one) (?:at|in|from|on|for)\b(?!.*: )"
)
_OPENS = re.compile(r"\b(?:[Ii]t(['’]s)?|[Tt]hey(['’]re)?)(?= (?:\w+ ){0,2}(?:open|clos|shut))")
_TIMES = {name.lower() for name in CALENDAR} | words("weekday weekend summer winter spring autumn")
_PLAIN_VERBS = words("is are open opens close closes")
_ANYBODY = words("anyone everyone someone each every and")
_NOT_NOUNS = (
    verbs.VERBS
    | verbs.COMMANDS
    | PREPOSITIONS
    | words("""we you i you'll we'll just also not and then today now if when there sometimes
        usually originally later yes no""")
)


def leans(sentence: str) -> bool:
    """Whether it opens with a link, or has a pronoun with nothing earlier that it could mean."""
    if _LEANING.match(sentence):
        return True
    if not (found := _PRONOUN.search(sentence)):
        return False
    lead = tokens(sentence[: found.start()])
    earlier = {
        each
        for before, each in pairwise(["", *lead])
        if not (each[0].isdecimal() or singular(each) in _TIMES)
        # "The stop" and a leading "Houses" are nouns, though they look like verbs.
        and (each not in _NOT_NOUNS or before in DETERMINERS or (not before and is_plural(each)))
    }
    plurals = {word for word in earlier if singular(word) != word}
    word = found[0].lower()
    if word.startswith("the"):
        anybody = _ANYBODY if word == "them" else _ANYBODY | nouns.PEOPLE
        return not plurals and not set(lead) & anybody
    if word.startswith("it"):
        return earlier == plurals
    return not re.search(r" [A-Z]", sentence[: found.start()])


def with_place_named(sentence: str, before: str, topic: str) -> str:
    """Gives "It opens at 9" its subject, if only one place could be meant. Otherwise nothing.

    Hours are said apart from their paragraph, so they alone cannot keep their pronoun.
    """
    found, clause = _OPENS.search(sentence), main_clause(before)
    if not found or (before and not (clause and clause.verb in _PLAIN_VERBS)):
        return ""
    name = clause.subject if clause else the(topic)
    has_rival = clause and re.search(r"\b(?:an?|which|has|have)\b|;", clause.rest)
    is_place = head_noun(name) in nouns.PLACES or (clause and clause.rest.startswith("open"))
    if has_rival or not is_place or is_plural(name) != found[0].lower().startswith("they"):
        return ""
    name += f" {be(name)}" if found[1] or found[2] else ""
    return capital(sentence[: found.start()] + inline(name) + sentence[found.end() :])
