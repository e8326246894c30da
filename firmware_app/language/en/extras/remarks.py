"""Whether a line makes sense when nobody has asked for it, and whether it tells anything new."""

import re
from collections.abc import Callable
from itertools import pairwise

from firmware_app.language.en.asking.forms import PRONOUN
from firmware_app.language.en.extras.quiz import is_number
from firmware_app.language.en.spoken.rule import words as word_set
from firmware_app.language.en.spoken.vocabulary import CALENDAR, DETERMINERS
from firmware_app.language.en.stemming import stem
from firmware_app.language.en.text import key_words, plain, split_sentences, topic_words, words
from firmware_app.language.en.written import nouns, verbs
from firmware_app.language.en.written.grammar import first_word, head_noun, singular
from firmware_app.language.en.written.pronouns import leans
from firmware_app.language.en.written.subjects import is_command, is_sentence, main_clause

FEWEST_WORDS = 5  # anything shorter is a caption
MAX_SAID_CHARACTERS = 6000  # some sixty replies; this bounds the time that a comparison takes

_MONEY = re.compile(r"[£$€¥]|\b\d+p\b")
_CLOCK = re.compile(
    r"\b(?P<hour>[01]?\d|2[0-3])(?:[:.](?P<minute>[0-5]\d)(?: ?[ap]\.?m\b)?| ?[ap]\.?m\b| o'clock)"
    r"|\bnoon\b",
    re.I,
)
_NEGATION = re.compile(r"\b(?:not|no|never|cannot)\b|n't\b", re.I)
_INVITES = re.compile(
    r"(?:(?:don't|do not) (?:miss|forget)|why not|be sure to|make sure (?:to|you)|remember"
    r"|have you \w+|did you know)\b ?",
    re.I,
)
_DAYS = {name.lower() for name in CALENDAR} | word_set("today tonight tomorrow")


def stands_apart(text: str, opens_paragraph: bool) -> bool:
    """Whether a passage is a plain statement that makes sense to someone who has heard no other."""
    first = split_sentences(text)[0]
    if _MONEY.search(text) or not text.endswith(".") or leans(first):
        return False
    has_verb = any(word in verbs.VERBS or word.endswith("ed") for word in words(first))
    if not has_verb or len(words(first)) < FEWEST_WORDS:
        return False
    if opens_paragraph:
        return True
    if PRONOUN.search(first) or re.search(r"\b(?:her|him)\b", first):
        return False
    if first_word(first) not in DETERMINERS - {"our"}:
        return True
    # "The bloom" and "A fire" lean on the paragraph, but "The fin whale skeleton" does not.
    subject = clause.subject if (clause := main_clause(first)) else ""
    return len(topic_words(subject)) > 1 or head_noun(subject) in nouns.VENUES


def repeats(line: str, said: str) -> bool:
    """Whether what was said has already made the line's point, in these words or in others.

    In doubt it has not, since a notice that is lost costs more than one that is heard twice."""
    # "Don't miss it!" adds nothing to the sentence beside it.
    telling = [
        each
        for each in split_sentences(line.replace("’", "'"))
        if _terms(_INVITES.sub("", each, count=1))
    ]
    # A sentence may leave its subject to the one before.
    sentences = split_sentences(said[-MAX_SAID_CHARACTERS:])
    spans = [
        f"{before} {each}" if PRONOUN.search(each) else each
        for before, each in pairwise(["", *sentences])
    ]
    return bool(telling) and all(_is_in_any(each, spans) for each in telling)


def _is_in_any(sentence: str, spans: list[str]) -> bool:
    """Most spans share no word with it, and are passed over without being parsed."""
    starts = [term[:3] for term in _terms(sentence) if ":" not in term] or [""]
    return any(_is_in(sentence, s) for s in spans if any(map(s.lower().__contains__, starts)))


def _is_in(sentence: str, text: str) -> bool:
    if plain(sentence) in plain(text):
        return True
    if invites := _INVITES.match(sentence):
        sentence = sentence[invites.end() :]
    terms, known = _terms(sentence), set(_terms(text))
    new = [term for term in terms if term not in known]
    times = [term for term in terms if ":" in term]
    # A time that was told with its event was told for the day that matters.
    is_dated = not times and any(term in _DAYS or is_number(term) for term in new)
    if is_dated or (times and times[0] in new) or 2 * len(new) > len(terms) + bool(times):
        return False
    if _NEGATION.search(sentence) and not _NEGATION.search(text):
        return False

    def telling(part: str) -> list[str]:
        return [term for term in _terms(part, topic_words) if not (times and _is_date(term))]

    # "The show is cancelled" shares most of its words with "The show is at 3", but not its point.
    point = telling(sentence)
    if invites and not is_sentence(sentence):
        point = [term for term in point if term not in times][-1:]
    elif is_command(sentence):
        point = point[:1] + point[-1:]
    elif clause := main_clause(sentence):
        point = telling(clause.subject)[-1:] + telling(f"{clause.verb} {clause.rest}")[:1]
    return set(point).isdisjoint(new)


def _is_date(term: str) -> bool:
    return term in _DAYS or term in ("daily", "every") or term.isdecimal()


def _terms(text: str, pick: Callable[[str], list[str]] = key_words) -> list[str]:
    """The stems of its words in order. A time is one term, the same however it is written."""
    terms, start = [], 0
    for found in (*_CLOCK.finditer(text), None):
        for word in pick(text[start : found.start() if found else None]):
            name = singular(word)
            terms.append(name if _is_date(name) or is_number(name) else stem(word))
        if found:
            terms.append(f"{int(found['hour'] or 0) % 12}:{found['minute'] or '00'}")
            start = found.end()
    return terms
