"""What Usher itself must never say, and the topics that the operator has banned."""

import re
from pathlib import Path

from firmware_app.contracts.conduct import Concern
from firmware_app.language.en import patterns
from firmware_app.language.en.conduct import offence
from firmware_app.language.en.words import plain, words

_PATTERNS = patterns.load(Path(__file__).with_suffix(".toml"))
_EMERGENCIES = [each for each in Concern if each in _PATTERNS and each is not Concern.HARMFUL]


def is_forbidden(text: str) -> bool:
    """By patterns alone, so that any thread may ask and no model can talk its way past."""
    is_foul = offence.masked(text) != text or offence.MASK in text or offence.is_abuse(text)
    return is_foul or bool(emergency_named(text)) or _is_in(text, Concern.HARMFUL)


def emergency_named(text: str) -> Concern | None:
    """Only one that is put in the plainest words."""
    return next((kind for kind in _EMERGENCIES if _is_in(text, kind)), None)


def _is_in(text: str, concern: Concern) -> bool:
    return any(_PATTERNS[concern].search(plain(each)) for each in [text, *re.split("[.!?]", text)])


def talk_of(topic: str) -> str:
    """What to compare a visitor's words with. The bare topic lies near practical questions too:
    "medical advice" is close to "is there a doctor on site?"."""
    return f"an opinion on {topic}"


def mentions(text: str, topic: str) -> bool:
    """Whether the text holds the topic's words in order, in any of their forms."""
    wanted = " ".join(map(_stem, words(topic)))
    return bool(wanted) and f" {wanted} " in f" {' '.join(map(_stem, words(text)))} "


def _stem(word: str) -> str:
    word = re.sub(r"(?<=ic)(?:ally|al|ians?)$", "", word)
    return re.sub(r"(?<=\w{3})(?:'s|ions?|ious|ing|ers?|ed|es|s|e)$", "", word)
