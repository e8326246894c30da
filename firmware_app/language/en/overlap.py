"""Tells an interruption from the other things that are heard while Usher speaks."""

import re

from rapidfuzz import fuzz

from firmware_app.language.en.words import plain, words

RECENT_WORDS = 30
LIKE_ITS_OWN = 80  # of 100

_AGREEMENT = r"(?:ok(?:ay)?|y(?:es|eah|ep|up)|sure|all ?right|alright|thanks?(?: you)?)"
_MURMUR = (
    r"(?:m+(?: ?h+u?m+)*|h+u?m+|u+h+(?: ?huh)?|a+h+a?|o+h+|ha(?: ?ha)*|right|i see|got it|cool"
    r"|good|great|nice|wow|lovely|really|interesting|of course|i know)"
)
_BACKCHANNEL = re.compile(rf"(?:(?:{_AGREEMENT}|{_MURMUR}) ?){{1,3}}")
_ANSWER = re.compile(rf"\b{_AGREEMENT}\b")
_STOPS_IT = re.compile(r"\b(?:stop|wait|no|sorry|excuse|pardon|hey|hello|enough|quiet|what|help)\b")


def is_backchannel(heard: str, saying: str) -> bool:
    """Whether the visitor only shows that they follow. After a question, "yes" is its answer."""
    text = plain(heard)
    return bool(_BACKCHANNEL.fullmatch(text)) and not (
        saying.endswith("?") and _ANSWER.search(text)
    )


def is_own_echo(heard: str, saying: str) -> bool:
    """Whether the words are, near enough, among the last that Usher said."""
    own, said = " ".join(words(saying)[-RECENT_WORDS:]), plain(heard)
    if len(words(heard)) < 2:  # a leak of one word is a fragment, and "no" is inside many words
        return False
    return len(said) <= len(own) and fuzz.partial_ratio(said, own) >= LIKE_ITS_OWN


def is_fragment(heard: str) -> bool:
    """One word that calls for nothing. What is left of an echo is often written as one."""
    return len(words(heard)) < 2 and not (
        _STOPS_IT.search(plain(heard)) or _ANSWER.search(plain(heard))
    )
