"""The venue's proper names: for the recogniser to expect, and to mend what it has misheard."""

import difflib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from firmware_app.contracts.documents import Passage
from firmware_app.contracts.engines import Expected
from firmware_app.language import language

MAX_NAMES = 200
MAX_SPELLINGS = 500
MIN_LIKENESS = 0.8
MIN_LETTERS = 5  # a shorter word is too like too many others


@dataclass(frozen=True)
class Names:
    SAMPLE: ClassVar[int] = 1000  # passages of a document; this bounds the time spent in Python

    mentions: Counter[str]
    ordinary: frozenset[str]  # words that the documents also use in lower case

    @staticmethod
    def found_in(passages: Sequence[Passage]) -> "Names":
        mentions: Counter[str] = Counter()
        for passage in passages:
            mentions.update(language.venue.names_in(passage.text))
        ordinary = (word for p in passages for word in p.text.split() if word.islower())
        return Names(mentions, frozenset(language.text.words(" ".join(set(ordinary)))))

    @staticmethod
    def joined(parts: Iterable["Names"]) -> "Names":
        mentions: Counter[str] = Counter()
        ordinary: set[str] = set()
        for part in parts:
            mentions.update(part.mentions)
            ordinary |= part.ordinary
        return Names(mentions, frozenset(ordinary))

    @cached_property
    def best_first(self) -> tuple[str, ...]:
        """Names that are often mentioned, and made of words that are not otherwise used."""
        worth = {
            name: count * len(self._unusual(name)) / len(language.text.words(name))
            for name, count in self.mentions.most_common(MAX_SPELLINGS)
        }
        chosen: list[str] = []
        for name in sorted(filter(worth.__getitem__, worth), key=lambda name: -worth[name]):
            if not any(name in other or other in name for other in chosen):
                chosen.append(name)
            if len(chosen) == MAX_NAMES:
                break
        return tuple(chosen)

    @cached_property
    def expected(self) -> Expected:
        return Expected(
            self.best_first, self.ordinary.union(language.text.words(" ".join(self.mentions)))
        )

    def respelt(self, word: str) -> str:
        """The word of a name that this one is probably a mishearing of, or ""."""
        if len(word) < MIN_LETTERS or language.venue.is_common(word):
            return ""
        # Without these two limits, "child" would be "Hilda" and "clean" would be "Cleanup".
        alike = [s for s in self._spellings if s[0] == word[0] and abs(len(s) - len(word)) < 2]
        return "".join(difflib.get_close_matches(word, alike, 1, MIN_LIKENESS))

    @cached_property
    def _spellings(self) -> list[str]:
        names = self.mentions.most_common(MAX_SPELLINGS)
        unusual = {word for name, _ in names for word in self._unusual(name)}
        return sorted(word for word in unusual if len(word) >= MIN_LETTERS)

    def _unusual(self, name: str) -> list[str]:
        found = (word for word in language.text.words(name) if word not in self.ordinary)
        return [word for word in found if not language.venue.is_common(word)]
