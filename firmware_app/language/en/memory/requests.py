"""Finds a visitor's request about what Usher holds on them, or about its own day."""

from enum import StrEnum, auto
from pathlib import Path

from firmware_app.contracts.social import StatementKind
from firmware_app.language.en import patterns
from firmware_app.language.en.text import split_sentences
from firmware_app.language.en.words import plain


class Asked(StrEnum):
    FORGET_ALL = auto()
    FORGET_ONE = auto()
    REMEMBER_ME = auto()
    NAME = auto()
    EVERYTHING = auto()
    ONE_THING = auto()
    PERHAPS_ONE_THING = auto()  # it may as well be about the venue: "Where is my table?"
    WHAT_NEXT = auto()
    ITS_DAY = auto()


# These read a record out or change it. The others may as well be meant for the venue.
NEED_PROOF = frozenset(
    {Asked.FORGET_ALL, Asked.FORGET_ONE, Asked.NAME, Asked.EVERYTHING, Asked.ONE_THING}
)
_PATTERNS = patterns.load(Path(__file__).with_suffix(".toml"))


def asked_in(text: str) -> tuple[Asked, str] | None:
    """The request, and the words that say what it is about."""
    sentences = [plain(sentence) for sentence in split_sentences(text)]
    for asked in Asked:
        for sentence in sentences:
            if _PATTERNS[asked].search(sentence):
                return asked, _PATTERNS["frame"].sub("", sentence).strip()
    return None


def sorts_sought(matter: str) -> set[StatementKind]:
    """The sorts of memory that a question such as "what do I like?" names."""
    named = {
        sort
        for sort in (StatementKind.LIKE, StatementKind.DISLIKE, StatementKind.INTENTION)
        if _PATTERNS[sort].search(matter)
    }
    return named | {StatementKind.DESIRE} if StatementKind.INTENTION in named else named


def is_their_name(matter: str) -> bool:
    return matter.removesuffix(" please") == "my name"


def only_greets(text: str) -> bool:
    return bool(_PATTERNS["only_greets"].search(plain(text)))


def formality_of(text: str) -> int:
    """1 for formal words, -1 for casual ones, 0 for neither or both."""
    said = plain(text)
    return bool(_PATTERNS["formal"].search(said)) - bool(_PATTERNS["casual"].search(said))
