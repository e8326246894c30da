"""Makes a quiz question by blanking a number in one of the operator's sentences.

Only a plain count, measure or year is blanked, since any other number is then certainly wrong.
"""

import re
import zlib
from collections.abc import Iterator

from firmware_app.contracts.documents import Passage
from firmware_app.contracts.extras import QuizQuestion
from firmware_app.language.en.asking.forms import PRONOUN
from firmware_app.language.en.spoken.rule import words as word_set
from firmware_app.language.en.spoken.vocabulary import (
    CALENDAR,
    DETERMINERS,
    FUNCTION_WORDS,
    LABELS,
    UNITS,
)
from firmware_app.language.en.text import split_sentences, words
from firmware_app.language.en.written import nouns, verbs
from firmware_app.language.en.written.grammar import (
    PREPOSITIONS,
    capital,
    first_word,
    last_word,
    singular,
)

MAX_QUESTION_WORDS = 30
TIMES_APART = 3  # a wrong count is this many times too large or too small
YEARS_APART = range(35, 75)

_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_VALUES = {word: n for n, word in enumerate(UNITS, 1)} | {w: 10 * n for n, w in enumerate(_TENS, 2)}
_SCALES = word_set("hundred thousand million billion dozen half point")
NUMBER_WORDS = _SCALES | {*_VALUES, "zero"}

_COUNT = re.compile(
    r"(?<!\S)(?P<number>[1-9]\d{0,2}(?:,\d{3}){1,3}|(?!1\d{3}\b|20\d\d\b)[1-9]\d{0,5}(?:\.\d)?"
    rf"|{'|'.join(word for word in _VALUES if word != 'one')}) (?=[a-z])",
    re.I,
)
_YEAR = re.compile(
    r"(?<= )(?:in|dates from) (?:about )?(?P<number>1\d{3}|20\d\d)(?![\w/–-]|[.,]\d)"
)
# With any of these, the sentence may not state its number outright.
_HEDGED = re.compile(
    r"\b(?:not|no|never|if|unless|or|between|may|might|could|would|will|but|although|said|say"
    r"|up to|under|less than|fewer than|at most)\b|n['’]t\b|[()\"“”;?]",
    re.I,
)
_AT_LEAST = re.compile(r"\b(?:more than|over|at least) $", re.I)
_UNMARKED_PLURALS = word_set("feet species horsepower fish sheep deer")
_OF_A_VISIT = word_set("minute hour percent ticket")


def quiz_question(passage: Passage, this_year: int) -> QuizQuestion | None:
    """A count or a measure is more fun than a year, so it comes first."""
    sentences = split_sentences(passage.text)
    for blanked in (_counts, _years):
        for place, sentence in enumerate(sentences):
            for asked, right, wrong in () if _HEDGED.search(sentence) else blanked(sentence):
                text = " ".join([*sentences[:place], f"{capital(asked)}?"])
                is_to_come = blanked is _years and int(right) > this_year
                others = [
                    each
                    for each in wrong
                    if each not in passage.text and (blanked is _counts or int(each) < this_year)
                ]
                is_given_away = bool(re.search(rf"(?<![\d,.]){re.escape(right)}\b", text))
                is_short = len(text.split()) <= MAX_QUESTION_WORDS
                if others and is_short and not (is_to_come or is_given_away):
                    choices = tuple(sorted((right, others[0]), key=_value))
                    answer = choices.index(right)
                    return QuizQuestion(text, choices, answer, sentence, passage, blanked is _years)
    return None


def _counts(sentence: str) -> Iterator[tuple[str, str, list[str]]]:
    """Each question, its answer and some wrong answers."""
    for found in _COUNT.finditer(sentence):
        before, after = sentence[: found.start()], sentence[found.end() :]
        if not (_may_precede_a_count(before) and _is_counted(after)):
            continue
        right = str(_VALUES.get(found["number"].lower(), found["number"]))
        value = _value(right)
        wrong = [value * TIMES_APART]
        # Whatever has more than 600 of something has more than 200 too.
        if value >= 2 * TIMES_APART and not _AT_LEAST.search(before):
            wrong.insert(_chance(sentence) % 2, value / TIMES_APART)
        before = re.sub(r"\b[Ss]ome $", "about ", before)
        yield f"{before}how many {_to_its_end(after)}", right, [_like(n, right) for n in wrong]


def _years(sentence: str) -> Iterator[tuple[str, str, list[str]]]:
    for found in _YEAR.finditer(sentence):
        before, after = sentence[: found.start()], sentence[found.end() :]
        is_whole = after[:1] in ".," or first_word(after) in PREPOSITIONS | {"and", "as"}
        is_plain = len(before.split()) > 1 and not _YEAR.search(before)
        if is_whole and is_plain and last_word(before) not in ("and", "then", "that", "when"):
            year, chance = int(found["number"]), _chance(sentence)
            apart = YEARS_APART[chance % len(YEARS_APART)] * (1 if chance & 1024 else -1)
            lead = sentence[: found.start("number")]
            yield f"{lead}what year", str(year), [str(year + apart), str(year - apart)]


def _may_precede_a_count(before: str) -> bool:
    """Not in "Room 3 toilets", "our three otters", "twenty two feet" or "10 to 12 feet"."""
    said = ["", "", *words(before)]
    if said[-1] in LABELS | DETERMINERS | {"all", "first", "last"} or is_number(said[-1]):
        return False
    if before.split()[-1:] and before.split()[-1] in CALENDAR:
        return False
    return not (said[-1] in ("to", "and", "by") and is_number(said[-2]))


def _is_counted(after: str) -> bool:
    for word in words(after.partition(",")[0])[:3]:
        if word in FUNCTION_WORDS | PREPOSITIONS or is_number(word):
            return False
        if singular(word) != word or word in _UNMARKED_PLURALS:
            return singular(word) not in _OF_A_VISIT
    return False


def _to_its_end(rest: str) -> str:
    """Without a second statement, which would trail after the question."""
    for joint in re.finditer(r",? and (?=(\w+))|, (?=(?:which|along with|making)\b)", rest):
        following = joint[1]
        ends_a_measure = singular(last_word(rest[: joint.start()])) in nouns.UNITS
        is_new = following in verbs.VERBS or bool(following and PRONOUN.fullmatch(following))
        if not following or is_new or (ends_a_measure and not is_number(following)):
            return rest[: joint.start()]
    return rest.rstrip(".!")


def _like(value: float, right: str) -> str:
    """As round as the right answer, and written in the same way, so that its form is no clue."""
    if "." in right:
        return f"{value:.1f}"
    figures = len(right.replace(",", "").rstrip("0"))
    zeros = max(0, len(str(round(value))) - figures) if right.endswith("0") else 0
    return f"{int(round(value, -zeros)):,}"


def _value(number: str) -> float:
    return float(number.replace(",", ""))


def _chance(sentence: str) -> int:
    """The same sentence always makes the same question."""
    return zlib.crc32(sentence.encode())


def is_number(word: str) -> bool:
    return word[:1].isdecimal() or word in NUMBER_WORDS
