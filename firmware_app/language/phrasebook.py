"""Reads the folder of a language that is only data."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path

from firmware_app.contracts.language.phrases import Phrasebook
from firmware_app.contracts.language.protocol import Language
from firmware_app.contracts.language.stated import Saying, Stated
from firmware_app.language import figures, templates
from firmware_app.language.lines import Lines

_NAME = "{name}"
_NEXT_SENTENCE = re.compile(r"(?<=[^\W\d][.!?]| [!?]) (?=[¿¡«„]?[A-ZÀ-Þ])")


class FolderPhrasebook(Phrasebook):
    def __init__(self, folder: Path, own: Language) -> None:
        self.code, self._own = folder.name, own
        self._lines = Lines(folder / "lines", templates.forms(self.code), lambda count: count == 1)

    def line(self, key: str, /, **values: object) -> str:
        return self._lines.vformat(" ".join(self._lines.lines(f"phrases.{key}")), (), values)

    def fixed(self, own: str) -> str:
        if found := self._fixed.get(own):
            return found
        for template, theirs in self._with_a_name:
            if named := template.fullmatch(own):
                return theirs.replace(_NAME, named[1])
        return ""

    def talk(self, kind: str, name: str) -> list[str]:
        return [line.replace(_NAME, name) for line in self._lines.lines(f"talk.{kind}")]

    def stated(self, stated: Stated, translated: Mapping[str, str]) -> str:
        if stated.saying in (Saying.NOTHING, Saying.AS_WRITTEN):
            return stated.text * (stated.saying is Saying.AS_WRITTEN)
        return templates.filled_in(self, stated, translated)

    def consent(self, by_voice: bool, keep_days: float) -> list[str]:
        keys = ("by_voice" if by_voice else "by_code", "term", "sooner")
        told = [self.line(f"consent.{key}", days=keep_days) for key in keys]
        return [*told, self._lines.line("fixed.consent.agree")]

    def speaks(self, codes: Sequence[str], only: bool) -> str:
        named = templates.languages_named(codes, self.code)
        return self.line("only" if only else "speaks", languages=named)

    def agrees(self, words: str) -> bool:
        said = " ".join(_words(words))
        return said in (*self._lines.lines("phrases.yes"), self.line("call").casefold())

    def meaning_of(self, words: str) -> str:
        said, lines = " ".join(_words(words)), self._lines
        keys = (key for key in lines.keys("phrases") if key.startswith("set_phrases."))
        found = next((key for key in keys if said in lines.lines(f"phrases.{key}")), "")
        return self._own.line(f"talk.{found}") if found else ""

    def negates(self, text: str) -> bool:
        return not set(self.line("negations").split()).isdisjoint(_words(text))

    def share_of(self, text: str) -> float:
        common, words = set(self.line("common").split()), _words(text)
        return sum(word in common for word in words) / max(1, len(words))

    def split_sentences(self, text: str) -> list[str]:
        return _NEXT_SENTENCE.split(text)

    def spoken(self, text: str) -> str:
        return figures.in_words(text, self)

    @cached_property
    def _fixed(self) -> dict[str, str]:
        keys, own = self._lines.keys("fixed"), self._own.lines
        pairs = (zip(own(key), self._lines.lines(f"fixed.{key}"), strict=True) for key in keys)
        return {ours: theirs for each in pairs for ours, theirs in each if ours}

    @cached_property
    def _with_a_name(self) -> list[tuple[re.Pattern[str], str]]:
        """A name is a few words at most, so that no sentence of the venue's passes for one."""
        name = r"([^\W\d][\w'’-]*(?: [A-ZÀ-Þ][\w'’-]*){0,3})"
        return [
            (re.compile(name.join(map(re.escape, ours.split(_NAME)))), theirs)
            for ours, theirs in self._fixed.items()
            if _NAME in ours
        ]


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
