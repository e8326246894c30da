"""Follows the course of a visit, and how engaged the visitor is."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from firmware_app.contracts.response import Move
from firmware_app.contracts.social import Exchanged, Left, Noticed, Occasion, Opened, Signal
from firmware_app.contracts.state import Feeling
from firmware_app.social import tact
from firmware_app.social.state import Moment, Visit

GLAD = (Feeling.PLEASED, Feeling.EXCITED)
_ABOUT_THE_VENUE = (Move.INFORM, Move.DECLINE, Move.ASK_WHICH)


def after(visit: Visit, signal: Signal | Occasion) -> Visit:
    match signal:
        case Occasion(with_child=with_child, covered=covered, given=given):
            return replace(
                tact.weighed(visit, signal),
                with_child=visit.with_child or with_child,
                said=visit.said.union(covered),
                given=(*visit.given, given) if given else visit.given,
            )
        case Exchanged(at, aside=aside):
            visit = replace(
                tact.after_turn(visit, signal),
                turns=visit.turns + 1,
                last=signal,
                was_informed=visit.was_informed or signal.move is Move.INFORM,
                open_aside=aside,
                given=visit.given + (aside.extras if aside else ()),
                spoke_at=at,
                noticed_at=visit.noticed_at and at,
                unanswered_openers=0,
            )
        case Opened(at, aside):
            tries = visit.unanswered_openers + 1
            visit = replace(visit, open_aside=aside, spoke_at=at, unanswered_openers=tries)
        case Noticed(at, stopped):
            return replace(visit, noticed_at=at, stopped=visit.stopped or stopped)
        case Left():
            return Visit()
        case _:
            return visit
    if aside:
        said, raised = visit.said | {aside.text}, visit.raised | {aside.motive}
        visit = replace(visit, said=said, raised=raised, aside_turn=visit.turns)
    return replace(visit, is_weighed=False)


def turns(moments: Sequence[Moment]) -> Iterator[tuple[Exchanged, Visit]]:
    return ((each.signal, each.before) for each in moments if isinstance(each.signal, Exchanged))


def engagement(turn: Exchanged) -> float:
    """From -1 to 1. An ordinary turn, heard to its end, is a good one."""
    if turn.abusive or turn.feeling is Feeling.ANNOYED:
        return -1.0
    if turn.interrupted:
        return -0.5
    return 1.0 if turn.feeling in GLAD else 0.5


def taken_up(moment: Moment) -> bool | None:
    """Whether this answers what Usher had raised. None if it settles nothing."""
    if not moment.before.open_aside:
        return None
    if isinstance(moment.signal, Exchanged):
        return not moment.signal.abusive and moment.signal.feeling is not Feeling.ANNOYED
    return False if isinstance(moment.signal, Left | Opened) else None


def answered(moment: Moment) -> bool | None:
    """Whether this answers a question that Usher asked in passing. None if there was none."""
    last, signal = moment.before.last, moment.signal
    if not last or not last.asked or last.move is Move.ASK_WHICH:
        return None
    if isinstance(signal, Exchanged):
        return signal.move not in _ABOUT_THE_VENUE and not signal.abusive
    return False if isinstance(signal, Left) else None
