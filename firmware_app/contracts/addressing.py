"""Who spoke, and whether it was to Usher. Bearings and times are as in `scene`."""

import math
from dataclasses import dataclass, replace
from enum import Enum

from firmware_app.contracts.scene import Source


@dataclass(frozen=True)
class Talker:
    track: int | None = None  # None is nobody seen
    bearing: float | None = None  # of their voice if that is sure, or else of their face


class Why(Enum):
    BUTTON = "by the talk button"
    NAMED = "called by name"
    EMERGENCY = "an emergency"
    FACING = "facing it"
    GLANCED_AWAY = "only glanced away"
    AT_THE_SCREEN = "has just touched the screen"
    CONTINUES = "continues the conversation"
    BY_EAR = "no camera to say otherwise"
    TO_EACH_OTHER = "turned to each other"
    TURNED_AWAY = "turned away"
    PASSING = "passing at a distance"
    NOBODY_THERE = "nobody in view"
    ELSEWHERE = "a voice from elsewhere"
    NOT_THE_ONE = "told to attend to someone else"


_CALLS = (Why.BUTTON, Why.NAMED, Why.EMERGENCY)
NOT_FOR_USHER = {
    *(Why.TO_EACH_OTHER, Why.TURNED_AWAY, Why.PASSING),
    *(Why.NOBODY_THERE, Why.ELSEWHERE, Why.NOT_THE_ONE),
}


@dataclass(frozen=True)
class Utterance:
    start: float
    end: float
    words: str = ""
    by_button: bool = False


@dataclass(frozen=True)
class Verdict:
    why: Why
    talker: Talker = Talker()
    source: Source | None = None

    @property
    def addressed(self) -> bool:
        return self.why not in NOT_FOR_USHER


@dataclass(frozen=True)
class Conversation:
    """What went before an utterance. A visit begins with a new one."""

    partner: Talker | None = None  # whom Usher last answered
    replied_at: float = -math.inf  # when it last stopped speaking; infinity while it speaks
    asked: bool = False  # and whether it ended on a question
    touched_at: float = -math.inf
    called_at: float = -math.inf  # by name or by the button
    sounding: bool = False  # a reply is being played

    def touched(self, at: float) -> "Conversation":
        return replace(self, touched_at=at)

    def answering(self, verdict: Verdict, at: float) -> "Conversation":
        """A reply has been committed. A word too short to place leaves the partner where it was."""
        talker, was = verdict.talker, self.partner
        if was and talker.bearing is None and talker.track == was.track:
            talker = was
        called_at = at if verdict.why in _CALLS else self.called_at
        return replace(self, partner=talker, replied_at=math.inf, asked=False, called_at=called_at)

    def replied(self, at: float, asked: bool) -> "Conversation":
        return replace(self, replied_at=at, asked=asked)
