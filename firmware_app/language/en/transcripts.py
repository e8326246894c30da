"""Tells a visitor's words from what a recogniser writes for other sounds."""

import re
from collections.abc import Sequence

from rapidfuzz import fuzz

from firmware_app.language.en.words import plain

MAX_NAMES = 4
LIKE_A_NAME = 75  # of 100

_SOUND_LABEL = re.compile(r"\[[^\]]*\]?|\([^)]*\)?|\*[^*]*\*|♪[^♪]*♪?|>>|^\s*- ")
# Recognisers learn from subtitles, and write these for silence, breath and music.
_NOT_SPEECH = re.compile(
    r"(?:you|the|so|u+[hm]+|h?m+|a+h+|e+r+m*|ahem|huh|ugh|(?:ha ?){2,}"
    r"|thanks? (?:you )?for watching|(?:please )?subscribe.*|subtitles by.*)?"
)
_STUTTER = re.compile(r"\b([^\W\d]+)(?:-\1\b){3}", re.I)  # "Z-Z-Z-Z", for a hum
# Given little to encode, it may write a sentence again and again until its tokens run out.
_LOOP = re.compile(r"(?<!\S)(\S+(?: \S+){0,30}?[.?!])(?: \1)+", re.I)
# Or one word, which it does only when that word was said more than once.
_WORD_LOOP = re.compile(r"\b(\w+)(?:,? \1\b){4,}\W*$", re.I)
_OLD_SPELLING = re.compile(r"\b(to)-(day|night|morrow)\b", re.I)  # Moonshine learned from old books


def spoken_words(transcript: str) -> str:
    """The words in a transcript, or "" if there are none."""
    text = " ".join(_SOUND_LABEL.sub(" ", _OLD_SPELLING.sub(r"\1\2", transcript)).split())
    if _STUTTER.search(text):
        return ""
    text = _WORD_LOOP.sub(r"\1 \1", _LOOP.sub(r"\1", text))
    first, again = re.findall(r"(.*?(?:[.?!]|$)) ?(.*)", text)[0]
    if again and first.lower().startswith(again.lower()):
        text = first
    return "" if _NOT_SPEECH.fullmatch(" ".join(re.findall(r"\w+", text.lower()))) else text


def names_misheard(transcript: str, names: Sequence[str]) -> list[str]:
    """The names that some of the transcript's letters come close to, without spelling them."""
    heard = plain(transcript)
    likeness = {name: fuzz.partial_ratio(plain(name), heard) for name in names}
    near = [name for name in names if LIKE_A_NAME <= likeness[name] < 100]
    return sorted(near, key=lambda name: -likeness[name])[:MAX_NAMES]
