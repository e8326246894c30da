"""Whether a hyphen at the end of a line belongs to the word."""

from firmware_app.language.en.spoken.rule import words
from firmware_app.language.en.written.grammar import tokens

_FIRST_HALVES = words("non self well half all off step check drop pick wi one two three first")
_SECOND_HALVES = words("free friendly only old based round time up out off in on day hour minute")


def rejoin(start: str, end: str, vocabulary: set[str]) -> str:
    """`vocabulary` holds the document's words, which show how it spells this one elsewhere."""
    first, second = ["", *tokens(start)][-1], [*tokens(end), ""][0]
    if first + second in vocabulary:
        return start + end
    is_compound = f"{first}-{second}" in vocabulary or "-" in first + second
    keep = is_compound or first in _FIRST_HALVES or second in _SECOND_HALVES
    return start + "-" * keep + end
