"""What a transcript shows, apart from what it asks."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from firmware_app.contracts.state import UserState


@dataclass(frozen=True)
class TurnEnd:
    """Whether words stop where a sentence could."""

    is_opener: bool  # a greeting or an "excuse me", which the question often follows after a breath
    is_short_answer: bool
    signs: dict[str, float]  # of being broken off, by the names that capture has weights for
    unstopped: str  # without the mark that a recogniser ends nearly everything with


class Hearing(Protocol):
    def spoken_words(self, transcript: str) -> str: ...
    def names_misheard(self, transcript: str, names: Sequence[str]) -> list[str]: ...
    def is_own_echo(self, heard: str, saying: str) -> bool: ...
    def interrupts(self, heard: str, saying: str) -> bool: ...
    def turn_end(self, transcript: str) -> TurnEnd: ...
    def is_hail(self, text: str) -> bool: ...
    def calls_by_name(self, text: str, name: str) -> bool: ...
    def read_feeling(self, text: str) -> UserState: ...
