"""The venue's sentences in other languages, and the model that translates."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol


@dataclass(frozen=True)
class Translation:
    language: str
    original: str
    text: str
    fault: str = ""  # why it is not used, in words for the operator
    corrected: bool = False  # the words are the operator's


@dataclass(frozen=True)
class Translated:
    """By the original, those that may be used."""

    texts: Mapping[str, str] = field(default_factory=dict)


class Translator(Protocol):
    def is_installed(self) -> bool:
        """Any thread may ask."""

    def translate(
        self, texts: Sequence[str], source: str, target: str, cancelled: Callable[[], bool]
    ) -> list[str] | None:
        """The languages are given by their codes. A text that it fails on gives "".

        None if it was cancelled."""


class LoadableTranslator(Translator, Protocol):
    def load(self) -> None: ...

    def unload(self) -> None: ...
