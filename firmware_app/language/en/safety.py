"""What needs care in public: offence, banned topics, personal details and unfounded claims.

Small models state whatever sounds likely. So questions and talk about the visitor or the avatar's
own feelings pass, and a statement about anything else has to be plainly an opinion.
"""

import re
from pathlib import Path

from firmware_app.contracts.conduct import EMERGENCIES, Concern
from firmware_app.contracts.language.safety import MASK
from firmware_app.language.en import patterns
from firmware_app.language.en.personal.details import strip_personal, without_names
from firmware_app.language.en.personal.details import without_echoes as without_echoes
from firmware_app.language.en.stemming import stem
from firmware_app.language.en.text import (
    plain,
    topic_words,
    words,
)
from firmware_app.language.en.written.grammar import singulars

_FOLDER = Path(__file__).with_name("conduct")

_OFFENCE = patterns.load(_FOLDER / "offence.toml")

_FORBIDDEN = patterns.load(_FOLDER / "forbidden.toml")
_EMERGENCIES = [each for each in Concern if each in _FORBIDDEN and each is not Concern.HARMFUL]

_CLAIMS = patterns.load(_FOLDER / "claims.toml")
_CALLS_ITSELF = re.compile(r"\b(?:I['’]m|I am|[Mm]y name is|[Cc]all me) ([A-Z]\w+)")
# What is left of "My name is [Name]." once the brackets have gone.
_NAMELESS = re.compile(r"\b(?:my name is|call me|(?:I['’]m|I am) called) ?[.,!]", re.IGNORECASE)
_CAPITALISED = re.compile(r"(?<=[\w,;] )[\"“‘']?([A-Z][\w’']*)")

_ALLERGY = re.compile(r"(?P<before>\w+ )?allerg\w*(?: to (?P<after>\w+(?: \w+)?))?")


def masked(text: str) -> str:
    return _OFFENCE["foul"].sub(MASK, text)


def is_abuse(text: str) -> bool:
    """Swearing alone is not: "where the **** is the lift?" deserves an answer."""
    return bool(_OFFENCE["abuse"].search(text.replace("’", "'")))


def with_abuse(concern: Concern | None, text: str) -> Concern | None:
    """Slurs and outright insults are closed forms, and outrank all but an emergency."""
    return Concern.ABUSE if concern not in EMERGENCIES and is_abuse(text) else concern


def is_forbidden(text: str) -> bool:
    """By patterns alone, so that any thread may ask and no model can talk its way past."""
    is_foul = masked(text) != text or MASK in text or is_abuse(text)
    return is_foul or bool(emergency_named(text)) or _is_in(text, Concern.HARMFUL)


def emergency_named(text: str) -> Concern | None:
    """Only one that is put in the plainest words."""
    return next((kind for kind in _EMERGENCIES if _is_in(text, kind)), None)


def _is_in(text: str, concern: Concern) -> bool:
    return any(_FORBIDDEN[concern].search(plain(each)) for each in [text, *re.split("[.!?]", text)])


def mentions(text: str, topic: str) -> bool:
    """Whether the text holds the topic's words in order, in any of their forms."""
    wanted = " ".join(map(_root, words(topic)))
    return bool(wanted) and f" {wanted} " in f" {' '.join(map(_root, words(text)))} "


def _root(word: str) -> str:
    """The stemmer alone takes "polite" for "politics", and parts "religion" from "religious"."""
    if subject := re.fullmatch(r"(\w+ic)(?:s|al|ally|ians?)?", word.removesuffix("'s")):
        return subject[1]
    deed = re.sub(r"(?<=\w{3})ers?$", "ing", word)  # a gambler's is gambling
    return re.sub(r"(?<=\w{3}i)on$", "", stem(deed))


def unsourced(sentence: str, sources: str) -> str | None:
    """What is wrong with a sentence, or the start of one, or None. `sources` is the text that it
    may take names and numbers from."""
    said = plain(sentence)
    known = {word.removesuffix("'s") for word in words(sources)}
    if not known.issuperset(_CLAIMS["number"].findall(said)):
        return "number"
    for name in map(plain, _CAPITALISED.findall(sentence)):
        if name.removesuffix("'s") not in known and not _CLAIMS["not_a_name"].fullmatch(name):
            return "name"
    for fault in ("venue", "promise", "life", "character"):
        if _CLAIMS[fault].search(said):
            return fault
    clauses = map(plain, re.split(r"[,;:—–]| - ", sentence))
    return "statement" if any(map(_states_a_fact, clauses)) else None


def takes_a_name(sentence: str, own: str) -> bool:
    """Whether it calls itself something else, as a small model does on hearing a visitor's name."""
    taken = (plain(name) not in (*words(own), "ai") for name in _CALLS_ITSELF.findall(sentence))
    return any(taken) or bool(_NAMELESS.search(sentence))


def _states_a_fact(clause: str) -> bool:
    asserts = _CLAIMS["statement"].search(clause) and not _CLAIMS["opinion"].search(clause)
    return bool(asserts or _CLAIMS["history"].search(clause))


def states_venue_fact(text: str) -> bool:
    """Whether a visitor is telling Usher about the venue. A model would agree with them."""
    return bool(_CLAIMS["told"].search(plain(text)))


def passes_over_allergy(question: str, answer: str) -> bool:
    """Whether the question names an allergy, and the answer neither allergies nor its cause.

    One about other diets could do real harm."""
    if not (found := _ALLERGY.search(plain(question))) or _ALLERGY.search(plain(answer)):
        return False
    cause = topic_words(found["after"] or found["before"] or "")
    return not singulars(" ".join(cause)) & singulars(answer)


def anonymised(text: str, venue_words: frozenset[str]) -> str:
    """Without whatever could say who spoke. The words of the venue's documents are public."""
    return without_names(strip_personal(text), venue_words)
