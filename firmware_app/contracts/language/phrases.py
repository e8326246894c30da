"""A language that Usher can notice and speak, but does not think in."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from firmware_app.contracts.language.stated import Stated

OTHER = "und"  # ISO 639's code for a language that could not be named


class Phrasebook(Protocol):
    code: str  # ISO 639-1

    def line(self, key: str, /, **values: object) -> str:
        """From its phrases.toml, or "" if it has none under that key."""

    def fixed(self, own: str) -> str:
        """For one of Usher's own fixed lines, with any name in it. It is "" for other words."""

    def talk(self, kind: str, name: str) -> list[str]:
        """Small talk of that kind, by a character of that name."""

    def stated(self, stated: Stated, translated: Mapping[str, str]) -> str:
        """Without what is to follow it. A name that has no translation stays as it is."""

    def consent(self, by_voice: bool, keep_days: float) -> list[str]:
        """Sentence for sentence, as Usher's own language has it."""

    def speaks(self, codes: Sequence[str], only: bool) -> str:
        """A sentence that names those languages."""

    def agrees(self, words: str) -> bool:
        """Whether they are a plain yes, or the words on the button that calls the staff."""

    def meaning_of(self, words: str) -> str:
        """In Usher's own language, if they are a set phrase, or else ""."""

    def negates(self, text: str) -> bool: ...

    def share_of(self, text: str) -> float:
        """How much of the text is this language's commonest words."""

    def split_sentences(self, text: str) -> list[str]: ...

    def spoken(self, text: str) -> str:
        """With its numbers, money, times and dates in words."""
