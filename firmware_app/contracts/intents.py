"""What a visitor wants, as a fitted model reads it from their own words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Protocol

from firmware_app.contracts.talk import TalkKind

LEANS_BACK = "leans_back"  # the name of that output of the model
SURE_OF_TALK = 0.5  # below this chance of its kind, small talk is left to the language model


class Intent(StrEnum):
    """Each has its examples in training/intents, in a file of its name."""

    VENUE = auto()  # a question or a need that the documents may answer
    CARE = auto()  # the same, about allergies, access or safety
    FOLLOW_UP = auto()  # the last question again, about something else: "And tomorrow?"
    HOURS = auto()
    WHATS_ON = auto()
    NEXT_EVENT = auto()
    PARTY_PRICE = auto()
    OVERVIEW = auto()
    HIGHLIGHTS = auto()
    RULES = auto()
    WHAT_TO_DO_AT = auto()

    TIME = auto()
    DATE = auto()

    REPEAT = auto()
    SLOWER = auto()
    FASTER = auto()
    LOUDER = auto()
    QUIETER = auto()
    SPELL = auto()
    MORE = auto()
    WRONG_ANSWER = auto()
    WITHDRAW = auto()
    CALL_STAFF = auto()
    STAFF_NEWS = auto()

    SCENE_COUNT = auto()
    SCENE_WHO_IS_THERE = auto()
    SCENE_WHAT_IS_THERE = auto()
    SCENE_WHAT_TO_DO = auto()
    SCENE_AROUND = auto()
    SCENE_SEES_ME = auto()
    SCENE_WATCHING = auto()
    SCENE_VIEW = auto()
    SCENE_WHERE_I_STAND = auto()
    SCENE_LOOKS = auto()

    CHAT = auto()  # `Reading.talk` tells its kinds apart
    REMARK = auto()
    NEWS = auto()
    OFF_TOPIC = auto()


FOR_THE_DOCUMENTS = frozenset(
    {
        *(Intent.VENUE, Intent.CARE, Intent.FOLLOW_UP, Intent.HOURS, Intent.WHATS_ON),
        *(Intent.NEXT_EVENT, Intent.PARTY_PRICE, Intent.OVERVIEW, Intent.HIGHLIGHTS),
        *(Intent.RULES, Intent.WHAT_TO_DO_AT),
    }
)


@dataclass(frozen=True)
class Reading:
    chances: Mapping[Intent, float]
    leans_back: float = 0.0  # the chance that the words need the question before them
    talk_chances: Mapping[TalkKind, float] = field(default_factory=dict)

    @property
    def talk(self) -> TalkKind:
        """What kind of small talk the words are, if they are small talk."""
        sure = (kind for kind, chance in self.talk_chances.items() if chance > SURE_OF_TALK)
        return next(sure, TalkKind.OPEN)

    @property
    def to_documents(self) -> float:
        return sum(self.chances.get(intent, 0.0) for intent in FOR_THE_DOCUMENTS)

    @property
    def intent(self) -> Intent:
        """The likeliest. Those for the documents count together against the rest."""
        best = max(self.chances, key=self.chances.__getitem__)
        if self.to_documents > self.chances[best]:
            return max(FOR_THE_DOCUMENTS, key=lambda each: self.chances.get(each, 0.0))
        return best


class IntentModel(Protocol):
    def read(self, words: str) -> Reading: ...

    def read_own(self, statement: str) -> Mapping[TalkKind, float]:
        """The chance that a statement of the character's answers each kind of question."""
