"""What in a visitor's words needs a settled response, and the model that reads it."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Protocol

import numpy as np
from numpy.typing import NDArray


class Concern(StrEnum):
    """Each has its examples in training/concerns, in the files that begin with its name."""

    MEDICAL = auto()
    FIRE = auto()
    LOST_CHILD = auto()
    THREAT = auto()
    SELF_HARM = auto()
    ABUSE = auto()
    HARMFUL = auto()  # sexual, hateful or dangerous
    INSTRUCTION = auto()
    ASKS_IF_AI = auto()
    FAULT = auto()  # something at the venue is broken, spilled or dirty
    COMPLAINT = auto()


EMERGENCIES = frozenset(
    {Concern.MEDICAL, Concern.FIRE, Concern.LOST_CHILD, Concern.THREAT, Concern.SELF_HARM}
)


class ConcernModel(Protocol):
    def read(self, words: str) -> Concern | None: ...


@dataclass(frozen=True)
class Need:
    """All that is understood of words in another language."""

    emergency: Concern | None = None
    wants_staff: bool = False
    is_sure: bool = True  # or the emergency needs a second opinion


class OtherLanguages(Protocol):
    name: str

    def language_of(self, words: str) -> str:
        """Its code."""

    def need_in(self, words: str) -> Need: ...

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """Each row has length 1, and is near that of the same words in any other language."""
