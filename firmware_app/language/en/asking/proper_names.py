"""Finds names by their capitals, and tells whether a question names a thing."""

import re
import unicodedata
from collections.abc import Iterable

from firmware_app.language.en.asking.topics import topic_words
from firmware_app.language.en.spoken.vocabulary import CALENDAR, STARTERS
from firmware_app.language.en.words import plain
from firmware_app.language.en.written import nouns
from firmware_app.language.en.written.grammar import singular

_WORD = r"[A-ZÀ-Þ][a-zß-ÿ][^\W\d_]*"
_NAME = re.compile(rf"\b{_WORD}(?: (?:(?:of|on|the|de|van|von) ){{0,2}}{_WORD})*")
_SMALL_NUMBERS = {
    word: str(number)
    for number, word in enumerate(
        "one two three four five six seven eight nine ten eleven twelve".split(),  # noqa: SIM905
        start=1,
    )
}
# For matching a place to its direction, hours or card. No model is ever shown these in its stead.
_USUAL = {
    **dict.fromkeys(("restroom", "bathroom", "washroom", "lavatory", "loo", "wc"), "toilet"),
    **dict.fromkeys(("cafeteria", "canteen", "tearoom"), "cafe"),
    **{"elevator": "lift", "store": "shop", "chemist": "pharmacy"},
}


def names_in(text: str) -> list[str]:
    names = []
    for match in _NAME.finditer(text):
        parts = match[0].split()
        opens_sentence = text[: match.start()].rstrip()[-1:] in ("", ".", "!", "?", ":")
        if opens_sentence and len(parts) == 1:
            continue
        while parts and (parts[0] in STARTERS | CALENDAR or parts[0].islower()):
            parts.pop(0)
        while parts and (parts[-1].removesuffix("s") in CALENDAR or parts[-1].islower()):
            parts.pop()
        if parts:
            names.append(" ".join(parts))
    return names


def is_common(word: str) -> bool:
    return singular(word) in nouns.COMMON or not topic_words(word)


def name_key(text: str) -> frozenset[str]:
    """The words that tell one thing from another, in a form that survives rewording."""
    # A recogniser or a keyboard gives "cafe" for the document's "Café".
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))
    said = " ".join(_SMALL_NUMBERS.get(word, word) for word in plain(bare).split())
    return frozenset(_USUAL.get(word, word) for word in map(singular, topic_words(said)))


def is_the_venue(key: frozenset[str], titles: Iterable[str]) -> bool:
    """Whether these words, if they name no part of it, mean the venue as a whole."""
    return key <= (nouns.VENUES | nouns.WHOLE_VENUE).union(*map(name_key, titles))
