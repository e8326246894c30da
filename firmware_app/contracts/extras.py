"""What Usher may bring up from the venue's files for a visitor's enjoyment, and its quiz."""

from dataclasses import dataclass
from enum import StrEnum, auto

from firmware_app.contracts.documents import Passage

QUIZ_LENGTH = 3


class Extra(StrEnum):
    LIKED = auto()  # a fact about what they have just said that they liked
    EVENT = auto()  # one that starts soon
    HIGHLIGHT = auto()  # a curiosity of the venue's
    QUIZ = auto()  # the offer of one


@dataclass(frozen=True)
class QuizQuestion:
    text: str  # without the choices
    choices: tuple[str, ...]
    right: int  # which of them
    truth: str  # the operator's sentence that it was made from
    source: Passage
    asks_a_year: bool = False


@dataclass(frozen=True)
class QuizQuestions:
    each: tuple[QuizQuestion, ...] = ()  # none if there are too few for a quiz


@dataclass(frozen=True)
class Quiz:
    """How a quiz stands after a reply."""

    to_come: tuple[QuizQuestion, ...] = ()  # the first is open, unless it has only been offered
    is_offer: bool = False
    score: int = 0
