"""Whether the visit is light enough for Usher to raise something of its own."""

from dataclasses import replace

from firmware_app.contracts.response import Move
from firmware_app.contracts.social import Exchanged, Occasion, Weight
from firmware_app.contracts.state import Feeling
from firmware_app.social.state import MINUTE, Context, Visit, elapsed_s

_TROUBLED = (Feeling.WORRIED, Feeling.ANNOYED, Feeling.UNHAPPY)
_UNHELPFUL = (Move.DECLINE, Move.OFF_TOPIC, Move.APOLOGISE)


def weighed(visit: Visit, occasion: Occasion) -> Visit:
    """By the turn under way. It counts even if they cut in before a word of the reply is heard."""
    turn = visit.turns + 1
    if occasion.weight is Weight.GRAVE:
        visit = replace(visit, grave_turn=turn)
    elif occasion.weight is Weight.UNEASY:
        visit = replace(visit, uneasy_turn=turn)
    return replace(visit, leaves_room=occasion.leaves_room, is_weighed=True)


def after_turn(visit: Visit, turn: Exchanged) -> Visit:
    """Before the turn is counted."""
    seeming = _as_it_seemed(turn)
    if not visit.is_weighed or seeming.weight is Weight.GRAVE:
        visit = weighed(visit, seeming)
    grave_at = turn.at if visit.grave_turn == visit.turns + 1 else visit.grave_at
    leaves_room = visit.leaves_room and not (turn.asked or turn.interrupted)
    return replace(visit, grave_at=grave_at, leaves_room=leaves_room)


def is_sober(visit: Visit, context: Context) -> bool:
    settings = context.settings.goals
    if visit.uneasy_turn is not None and visit.turns - visit.uneasy_turn < settings.uneasy_turns:
        return True
    return visit.grave_turn is not None and (
        visit.turns - visit.grave_turn < settings.grave_turns
        or elapsed_s(visit.grave_at, context.now) < settings.grave_min * MINUTE
    )


def _as_it_seemed(turn: Exchanged) -> Occasion:
    """Reasoning gives no account of an emergency, or of a turn that was cut short."""
    if turn.abusive or turn.move in (Move.ALERT, Move.CONSOLE):
        return Occasion(Weight.GRAVE)
    is_uneasy = turn.move is Move.REFUSE or turn.feeling in _TROUBLED
    return Occasion(Weight.UNEASY if is_uneasy else Weight.LIGHT, turn.move not in _UNHELPFUL)
