"""Tells whether a visitor has said one of the operator's requests for a line to be pulsed."""

import re
from collections.abc import Iterable

from firmware_app.language.en.text import split_sentences
from firmware_app.language.en.words import plain

_OPENING = re.compile(
    r"^(?:(?:please|just|now|ok|okay|hi|hello|hey|excuse me|sorry|so|and|then|look|right|yes|no"
    r"|well|(?:can|could|would|will) you(?: possibly)?"
    r"|(?:i|we)(?:(?:'d| would) like| need| want) you to) )*"
)
_CLOSING = re.compile(
    r"(?: (?:please|(?:right )?now|right away|here|over|for (?:me|us)|instead|thanks|thank you"
    r"|urgently))*$"
)
_SUBJECT = re.compile(r" (?:about|regarding|concerning) ", re.I)
_FILLERS = frozenset({"the", "a", "an", "this", "that", "my", "our", "me", "us"})


def without_subject(sentence: str) -> str:
    """Of "Can I talk to someone about my hat?", only the wish to talk to someone."""
    return _SUBJECT.split(sentence, maxsplit=1)[0]


def asks_for(text: str, requests: Iterable[str]) -> bool:
    """A whole sentence must be the request, so that "Don't open the door" opens nothing."""
    return not set(map(_core, split_sentences(text))).isdisjoint(filter(None, map(_core, requests)))


def _core(sentence: str) -> str:
    bare = _CLOSING.sub("", _OPENING.sub("", plain(sentence)))
    return " ".join(word for word in bare.split() if word not in _FILLERS)
