"""An FAQ's "Yes" or "No" holds for the FAQ's own question, and may be false for one like it."""

import re
from typing import TypeAlias

from firmware_app.language.en.asking.forms import PRICE_WORDS, Form, form_of
from firmware_app.language.en.spoken.rule import words as word_set
from firmware_app.language.en.words import key_words, plain, words
from firmware_app.language.en.written.grammar import stems

Gist: TypeAlias = tuple[frozenset[str], Form, bool]

_VERDICT = (
    r"(?:yes|yep|no|nope|sure|of course(?: not)?|absolutely(?: not)?|certainly|definitely|sadly not"
    r"|(?:unfortunately|i'm afraid|we're afraid),? (?:no|not)|sorry,? no|not at all"
    r"|not (?:yet|usually)"
    r"|(?:we|you|it|they|there) (?:do|does|can|may|are|is|have|will)(?:n['’]t| not|not|['’]t)?)"
)
_LEADING = re.compile(rf"^(?:{_VERDICT}(?:\s*[.!,;:–—]+\s*|\s+-\s+|$))+", re.I)
# What follows a verdict needs it if it starts with one of these.
_DEPENDENT = word_set("""but and if as so though although except unless provided only from for in at
    on with by up until between just it they it's they're""")
_NEGATING = word_set("not no never without cannot")
# Too slight to search by, yet all that parts "check in" from "check out", or "may" from "must".
_DIRECTIONS = word_set("in out off up from before after")
_OBLIGING = word_set("need must should")


def gist(question: str) -> Gist:
    """Equal for two wordings of one question. Kindred words differ: beer is not wine."""
    said, form = set(words(question)), form_of(question)
    negated = bool(said & _NEGATING) or any(word.endswith("n't") for word in said)
    subject = stems(" ".join(key_words(question)))
    if form is Form.PRICE:  # "How much is parking?" and "What does it cost to park?"
        subject = {word.removesuffix("ing") for word in subject - PRICE_WORDS}
    return frozenset((subject or {plain(question)}) | (said & _DIRECTIONS)), form, negated


def is_same_question(asked: str, written: str) -> bool:
    """Strict, since the rest of the answer is spoken either way."""

    def point(question: str) -> tuple[Gist, bool]:
        return gist(question), bool(_OBLIGING & {*words(question)}) or "have to" in plain(question)

    is_polar = form_of(written) is Form.YES_NO
    return plain(asked) == plain(written) or (is_polar and point(asked) == point(written))


def answer_to_another(written: str, answer: str) -> str:
    """The answer to the `written` question, made safe to give to a different one."""
    verdict = _LEADING.match(answer)
    if not verdict:
        return answer
    rest = answer[verdict.end() :]
    if words(rest) and words(rest)[0] not in _DEPENDENT:
        return rest[0].upper() + rest[1:]
    return f"People ask, “{written}” The answer to that is: {answer}"
