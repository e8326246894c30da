"""A language that Usher notices and has a few lines in, but does not think in."""

from typing import Protocol

OTHER = "und"  # ISO 639's code for a language that could not be named


class Phrasebook(Protocol):
    code: str  # ISO 639-1

    def line(self, key: str, /) -> str:
        """From its `lines` folder, or "" if it has none under that key."""

    def agrees(self, words: str) -> bool:
        """Whether they are a plain yes, or the words on the button that calls the staff."""
