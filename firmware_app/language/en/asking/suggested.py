"""Questions to put in a visitor's mouth. Each is "" where it might not be good English."""

import re

from firmware_app.language.en.asking.follow_ups import has_pronoun
from firmware_app.language.en.written import nouns
from firmware_app.language.en.written.grammar import a, be, head_noun, stems, the

MAX_CHARACTERS = 44  # two lines on a button of the smallest screen
TELLING_WORDS = 6
ON_TODAY = "What's on today?"

_PLAIN_NAME = re.compile(r"[^\W\d_][\w'’-]*(?: [^\W\d_][\w'’-]*){0,3}")
_LOCATES = re.compile(
    r"(?:Our |An? )?(?P<place>.+?) (?:is|are)"
    r" (?:in|on|at|by|near|beside|behind|opposite|next to|inside)\b"
)


def where_is(place: str) -> str:
    return f"Where {be(place)} {the(place)}?"


def where_from(sentence: str) -> str:
    """For a place that only prose tells of."""
    place = found["place"] if (found := _LOCATES.match(sentence)) else ""
    return where_is(place) if _is_one_of(place, nouns.FACILITIES) else ""


def when_open(subject: str) -> str:
    if not subject:
        return "When are you open?"
    return f"When {be(subject)} {the(subject)} open?" if _is_one_of(subject, nouns.PLACES) else ""


def how_much(item: str) -> str:
    """A table may say "Adult (16+)" for the ticket, and nobody asks what an adult costs."""
    item = item.partition(" (")[0]
    if _is_one_of(item, nouns.PEOPLE):
        return f"How much is it for {a(item)}?"
    return f"How much {be(item)} {a(item)}?" if _is_one_of(item, nouns.PURCHASES) else ""


def tell_me_about(heading: str, sentence: str) -> str:
    is_telling = len(sentence.split()) >= TELLING_WORDS and sentence.endswith(".")
    is_about = _PLAIN_NAME.fullmatch(heading) and stems(heading) <= stems(sentence)
    return f"Tell me about {the(heading)}." if is_telling and is_about else ""


def stands_alone(question: str) -> bool:
    """An FAQ's "How long does it last?" leans on the question above it."""
    return not has_pronoun(question)


def for_example(question: str) -> str:
    return f"For example, “{question}”"


def _is_one_of(name: str, kinds: frozenset[str]) -> bool:
    return bool(_PLAIN_NAME.fullmatch(name)) and head_noun(name) in kinds
