"""How the visitor seems (the User State) and how the avatar is (the A-User State)."""

from dataclasses import dataclass
from enum import StrEnum


class Feeling(StrEnum):
    NEUTRAL = "neutral"
    PLEASED = "pleased"
    EXCITED = "excited"
    WORRIED = "worried"
    UNHAPPY = "unhappy"
    ANNOYED = "annoyed"
    CONFUSED = "confused"


@dataclass(frozen=True)
class UserState:
    feeling: Feeling = Feeling.NEUTRAL
    confidence: float = 0.0
    turned_away: bool = False  # they are seen, and their attention is elsewhere


class Emotion(StrEnum):
    NEUTRAL = "neutral"
    HAPPY = "happy"
    EXCITED = "excited"
    AMUSED = "amused"
    CURIOUS = "curious"
    SURPRISED = "surprised"
    CONCERNED = "concerned"
    SAD = "sad"
    APOLOGETIC = "apologetic"
    CONFUSED = "confused"


class Stance(StrEnum):
    FRIENDLY = "friendly"
    PLAYFUL = "playful"
    REASSURING = "reassuring"
    PATIENT = "patient"


@dataclass(frozen=True)
class AUserState:
    emotion: Emotion = Emotion.NEUTRAL
    intensity: float = 0.5  # how much of the emotion shows, 0 to 1
    stance: Stance = Stance.FRIENDLY
    energy: float = 0.5  # how much the head moves, 0 to 1
    pace: float = 1.0  # speed of the voice; 1 is its natural speed
    lively: bool = False  # in its choice of words
