"""Usher's own words, on their way to the voice and the face."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Stand:
    """A place where Usher's words agree or deny, so that its head can too."""

    share: float  # of the clause's letters that come before it
    agrees: bool
    outright: bool  # and not in passing, as in "dogs aren't allowed"


class Pronouncer(Protocol):
    def spoken(self, text: str) -> str:
        """A caption as the voice is given it, with no digit and no currency sign."""


class Speech(Protocol):
    def pronouncer(self, pronunciations: Mapping[str, str]) -> Pronouncer: ...
    def clauses(
        self, pieces: Iterable[str], soft_tokens: int, hard_tokens: int
    ) -> Iterator[str]: ...
    def stands(self, clause: str) -> list[Stand]: ...
    def ends_in_yes_or_no(self, reply: str) -> bool: ...
    def spelled(self, request: str, reply: str) -> str: ...
    def to_copy(self, reply: str) -> tuple[str, ...]: ...
    def dictated(self, notice: str) -> str: ...
