"""The grammar of asking: what marks a question, where one ends, and how a speaker mends one."""

import re

from firmware_app.contracts.language.questions import Form
from firmware_app.language.en.text import plain, split_sentences, topic_words, words

_WH = "what|where|when|who|which|why|how"
_AUXILIARY = "is|are|was|were|do|does|did|can|could|may|will"
_LEADS = "and|so|but|also|hi|hello|hey|ok|okay|sorry|please|excuse me"
_QUESTION = re.compile(rf"^(?:(?:{_LEADS}) )*(?:(?P<wh>{_WH})\b|(?:{_AUXILIARY}) )")
_NEXT_QUESTION = re.compile(
    rf"(?<=\w),? (?:and|plus)(?: also)?,? (?=(?:{_WH})\b"
    rf"|(?:{_AUXILIARY}|have) (?:there|i|we|you|they|it|the|my|your)\b)",
    re.I,
)
_MENDING = re.compile(
    r"(?<=\w)[,.?!…– -]+(?=(?:(?:no|sorry|wait|oh|er|um)[, ]+)+(?:i mean[t]?|sorry|wait)\b"
    r"|i meant\b|or rather\b)",
    re.I,
)
_SUBJECT = re.compile(rf"\b(?:{_AUXILIARY}) the (\w+)")
PRONOUN = re.compile(
    r"\b(?:(?:that|this) one|its|their|his|it|they|them|he|she|him|her|those|these"
    r"|(?<=get )there|(?:that|this|there|one)(?=\W*$))\b(?!')",
    re.I,
)
PRICE_WORDS = frozenset({"cost", "costs", "price", "prices", "fee", "charge", "pay", "expensive"})


_ASKED_BY = {
    Form.SPAN: ("how long", "how soon", "how much longer", "how much time"),
    Form.PRICE: ("how much", *PRICE_WORDS),
    Form.TIME: ("when", "when's", "what time", "what day", "what year"),
    Form.PLACE: ("where", "where's", "whereabouts", "which way", "which floor", "get to"),
    Form.PERSON: ("who", "who's"),
    Form.MEASURE: ("how",),
}


def is_question(sentence: str) -> bool:
    return sentence.endswith("?") or bool(_QUESTION.match(plain(sentence)))


def subject_of(question: str) -> str:
    """The first word of a subject that has "the": "shop", in "When does the shop open?"."""
    found = _SUBJECT.search(plain(question))
    return found[1] if found else ""


def form_of(question: str) -> Form:
    """By its question word."""
    text = plain(question)
    opening = _QUESTION.match(text)
    for form, asking in _ASKED_BY.items():
        if any(f" {each} " in f" {text} " for each in asking):
            return form
    return Form.YES_NO if opening and not opening["wh"] else Form.OTHER


def questions_in(text: str) -> list[str]:
    """Each with the statements that lead up to it. Those that follow the last stay with it."""
    found: list[str] = []
    pending = ""
    for sentence in split_sentences(text):
        for part in _NEXT_QUESTION.split(sentence):
            pending = f"{pending} {part}".lstrip()
            if is_question(part):
                found, pending = [*found, pending if pending[-1] in ".?!" else f"{pending}?"], ""
    return [*found[:-1], " ".join([*found[-1:], pending]).strip()]


def mended(text: str) -> tuple[str, str]:
    """What a speaker took back, if anything, and what they put in its place."""
    *taken_back, meant = _MENDING.split(text)
    if taken_back and topic_words(meant) and len(words(taken_back[0])) > 2:
        return " ".join(taken_back), meant
    return "", text
