"""Makes the A-User State from personality, mood, the visitor's state and what the reply does."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from firmware_app.contracts import goals
from firmware_app.contracts.control import Goal
from firmware_app.contracts.response import Move
from firmware_app.contracts.runtime import Partner
from firmware_app.contracts.social import Disposition
from firmware_app.contracts.state import AUserState, Emotion, Feeling, Stance, UserState

SMILING_FROM = 0.5  # of pleasure
LIVELY_FROM = 0.15  # of pleasure and arousal together

_FOR_MOVE = {
    Move.INFORM: Emotion.HAPPY,
    Move.DECLINE: Emotion.APOLOGETIC,
    Move.ASK_WHICH: Emotion.CURIOUS,
    Move.OFF_TOPIC: Emotion.AMUSED,
    Move.GREET: Emotion.HAPPY,
    Move.CHAT: Emotion.HAPPY,
    Move.JOKE: Emotion.AMUSED,
    Move.TAKE_INTEREST: Emotion.CURIOUS,
    Move.MARVEL: Emotion.SURPRISED,
    Move.CONSOLE: Emotion.SAD,
    Move.GUESS: Emotion.CURIOUS,
    Move.REFUSE: Emotion.NEUTRAL,
    Move.ALERT: Emotion.CONCERNED,
    Move.ASK_AGAIN: Emotion.CONFUSED,
    Move.APOLOGISE: Emotion.APOLOGETIC,
    Move.REPEAT: Emotion.NEUTRAL,
    Move.CALL_STAFF: Emotion.NEUTRAL,
}
# How to meet a feeling: the emotion, the stance and the change in energy.
_FOR_FEELING = {
    Feeling.PLEASED: (Emotion.HAPPY, Stance.FRIENDLY, 0.1),
    Feeling.EXCITED: (Emotion.EXCITED, Stance.PLAYFUL, 0.35),
    Feeling.WORRIED: (Emotion.CONCERNED, Stance.REASSURING, -0.3),
    Feeling.UNHAPPY: (Emotion.SAD, Stance.REASSURING, -0.35),
    Feeling.ANNOYED: (Emotion.APOLOGETIC, Stance.PATIENT, -0.2),
    Feeling.CONFUSED: (Emotion.CONCERNED, Stance.PATIENT, -0.3),
}
# Beaming at an excited visitor while letting them down would look like mockery.
_MIRRORS_THE_VISITOR = {Move.INFORM, Move.GREET, Move.CHAT, Move.TAKE_INTEREST}


class Alignment:
    def __init__(
        self,
        disposition: Callable[[], Disposition],
        user_state: Partner,
        publish: Callable[[AUserState], None],
        prepare: Callable[[AUserState], None],
    ) -> None:
        """A published state shows at once, and a prepared one when its reply is heard."""
        self._prepare = prepare
        self._disposition = disposition
        self._user_state = user_state
        self._publish = publish
        self.tools = (self.align,)
        publish(resting(disposition()))

    async def pursue(self, goal: Goal[Any]) -> object:
        if not isinstance(goal, goals.ResetState):
            raise TypeError(goal)
        self._publish(resting(self._disposition()))
        return None

    async def align(
        self, dialogue_id: str, move: Move, visitor: UserState | None = None
    ) -> AUserState:
        """Give the A-User State in which to make this move. Without a User State, it asks."""
        visitor = visitor or await self._user_state.ask(
            "current", UserState, dialogue_id=dialogue_id
        )
        state = aligned(self._disposition(), visitor, move)
        self._prepare(state)
        return state


def resting(disposition: Disposition) -> AUserState:
    """A good mood shows. A bad one only takes the smile away: a newcomer must not meet a frown."""
    emotion = Emotion.HAPPY if disposition.pleasure >= SMILING_FROM else Emotion.NEUTRAL
    return _state(emotion, 0.5, Stance.FRIENDLY, _energy(disposition))


def aligned(disposition: Disposition, visitor: UserState, move: Move) -> AUserState:
    traits, emotion, energy = disposition.traits, _FOR_MOVE[move], _energy(disposition)
    if disposition.curious and move is Move.CHAT:
        emotion = Emotion.CURIOUS
    stance = Stance.PLAYFUL if move is Move.JOKE else Stance.FRIENDLY
    intensity = 0.45 + 0.3 * traits.extraversion + 0.15 * traits.neuroticism
    if move in (Move.INFORM, Move.CHAT):
        intensity *= 0.7
    if move is Move.TAKE_INTEREST:
        intensity *= 0.6 + 0.6 * traits.openness
    if emotion is Emotion.HAPPY:
        intensity *= 0.9 + 0.5 * disposition.pleasure
    if move is Move.CONSOLE:  # whatever feeling their words seemed to show
        visitor = UserState(Feeling.UNHAPPY, confidence=1.0)
    if visitor.feeling in _FOR_FEELING:
        met_with, stance, change = _FOR_FEELING[visitor.feeling]
        empathy = (0.5 + 0.5 * traits.agreeableness) * (0.5 + 0.5 * visitor.confidence)
        energy += change * empathy
        if move in _MIRRORS_THE_VISITOR:
            emotion, intensity = met_with, max(intensity, empathy)
    is_easy = stance in (Stance.FRIENDLY, Stance.PLAYFUL)
    lively = is_easy and disposition.pleasure + disposition.arousal >= LIVELY_FROM
    return replace(_state(emotion, intensity, stance, energy), lively=lively)


def _energy(disposition: Disposition) -> float:
    return 0.25 + 0.5 * disposition.traits.extraversion + 0.2 * disposition.arousal


def _state(emotion: Emotion, intensity: float, stance: Stance, energy: float) -> AUserState:
    energy = min(1.0, max(0.0, energy))
    return AUserState(emotion, min(1.0, intensity), stance, energy, pace=0.8 + 0.4 * energy)
