"""Finds the subject of a plain sentence, and gives up on any other."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from firmware_app.language.en.spoken.rule import words
from firmware_app.language.en.spoken.vocabulary import DETERMINERS
from firmware_app.language.en.written import nouns, verbs
from firmware_app.language.en.written.grammar import PREPOSITIONS, is_plural, singular, tokens

_LONGEST = 8
_NOT_IN_SUBJECT = words("""if when while because although though unless once since as but so that
    which who where what how why there here please not to""")
_ADVERBS = words("also always often usually still now only never normally all both last first")
_SURE_VERBS = verbs.AUXILIARIES - {"may"}  # which is also a month
_PERSONAL = words("we you i it they he she")
_FRONTED = re.compile(
    rf"(?:{'|'.join(sorted(PREPOSITIONS))}|today|however|\w+ed)\b[^,]{{0,50}}, ", re.I
)


@dataclass(frozen=True)
class Clause:
    subject: str
    verb: str
    rest: str


@lru_cache(maxsize=256)
def main_clause(sentence: str) -> Clause | None:
    fronted = _FRONTED.match(sentence)
    written = sentence[fronted.end() if fronted else 0 :].split()
    plain = [word.lower().replace("’", "'").strip(".,;:!?") for word in written]
    if (
        not plain
        or not tokens(plain[0])
        or plain[0] in PREPOSITIONS | _NOT_IN_SUBJECT | verbs.AUXILIARIES
    ):
        return None
    for index in range(1, min(len(plain), _LONGEST + 1)):
        if plain[index] in _NOT_IN_SUBJECT | _PERSONAL or written[index - 1][-1] in ",;:":
            return None
        subject = " ".join(written[: index - (index > 1 and plain[index - 1] in _ADVERBS)])
        if not written[index][0].isupper() and _is_verb(plain, index, subject):
            if plain[0] in verbs.COMMANDS and plain[1] in DETERMINERS | PREPOSITIONS:
                return None
            return Clause(subject, plain[index], " ".join(written[index + 1 :]))
    return None


def _is_verb(plain: list[str], index: int, subject: str) -> bool:
    before, word, after = plain[index - 1], plain[index], [*plain, ""][index + 1]
    if word in verbs.AUXILIARIES or (before in _PERSONAL and word not in _ADVERBS):
        return True
    if before in DETERMINERS | PREPOSITIONS or before.endswith("'s") or after in verbs.AUXILIARIES:
        return False
    if word in verbs.PAST or (word.endswith("ed") and after in DETERMINERS | PREPOSITIONS):
        return True
    if is_plural(subject):
        return word in verbs.PLAIN and not (word in _ADVERBS and after.endswith("ed"))
    # An unknown word in -s is a verb if an article follows, and a noun if a verb does.
    unknown = singular(word) != word and singular(word) not in nouns.COMMON
    return (word in verbs.THIRD_PERSON and after not in verbs.PLAIN - {"open"}) or (
        unknown and after in ("a", "an", "the")
    )


def is_command(text: str) -> bool:
    first, *rest = tokens(text) or [""]
    is_name = len(rest) == 1 and singular(rest[0]) in nouns.EVENTS | nouns.FACILITIES  # "Book club"
    return first in verbs.COMMANDS and not is_name


@lru_cache(maxsize=256)
def is_sentence(text: str) -> bool:
    """Whether it has a verb of its own, and so needs nothing added."""
    found = tokens(text)
    if any(word in _SURE_VERBS or word.endswith(("'re", "'ll")) for word in found):
        return True
    if found[:1] in (["it's"], ["that's"], ["there's"], ["he's"], ["she's"]):
        return True
    if any(who in _PERSONAL and does in verbs.VERBS for who, does in pairwise(found)):
        return True
    if found[:1] in (["if"], ["when"]) and ", " in text:
        return True
    clause = main_clause(text)
    # "Pots and bark provided" is a note.
    return bool(clause and clause.rest) or found[:1] == ["please"]
