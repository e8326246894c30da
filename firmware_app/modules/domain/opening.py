"""The one calendar: whether the venue, or anything in it, is open at a moment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from enum import Enum, auto
from itertools import pairwise
from typing import NamedTuple

from firmware_app.contracts.documents import PUBLIC_HOLIDAY, Passage, When
from firmware_app.modules.domain.schedule import falls_on, span_on

WEEK_DAYS, SEASON_DAYS = 7, 28


class Entry(NamedTuple):
    passage: Passage
    when: When  # a holiday has been given its date


# The hours of a thing, then of the place that it is in, and last of the venue.
Layers = Sequence[Sequence[Entry]]


class State(Enum):
    OPEN = auto()
    CLOSED = auto()
    UNLISTED = auto()  # no hours are given for that day
    UNSURE = auto()  # a sentence was not understood, or two disagree


class Verdict(NamedTuple):
    state: State
    grounds: tuple[Entry, ...] = ()


@dataclass(frozen=True)
class Day:
    """What one thing's own hours say of one day."""

    sessions: tuple[Entry, ...] = ()
    closure: tuple[Entry, ...] = ()  # for the whole day
    spells: tuple[Entry, ...] = ()  # closed for a part of it
    doubts: tuple[Entry, ...] = ()


def state_at(layers: Layers, moment: datetime) -> Verdict:
    """A session that runs past midnight belongs to the day on which it began."""
    last_night = _during(layers, moment.date() - timedelta(1), moment)
    today = _during(layers, moment.date(), moment)
    began = day_of(layers[0], moment.date() - timedelta(1)).sessions
    runs_on = _covering(began, moment.date() - timedelta(1), moment)
    if runs_on and last_night.state is not State.CLOSED and today.state is not State.OPEN:
        return last_night
    return today


def on_day(layers: Layers, day: date) -> Day:
    """The hours of the first layer, under the closures and doubts of those around it."""
    own, *around = (day_of(layer, day) for layer in layers)
    for outer in around:
        own = replace(own, spells=own.spells + outer.spells, doubts=own.doubts + outer.doubts)
        if outer.closure and not own.closure:
            if any(_contests(each.when, outer.closure[0].when) for each in own.sessions):
                own = replace(own, doubts=own.doubts + outer.closure)
            else:
                own = replace(own, sessions=(), closure=outer.closure)
    return own


def day_of(entries: Sequence[Entry], day: date) -> Day:
    holding = [each for each in entries if falls_on(each.when, day)]
    certain = sorted((each for each in holding if not each.when.unsure), key=_narrowness)
    settled = {passage.text for passage, when in certain if when.first_day}
    doubts = [each for each in holding if each.when.unsure and each.passage.text not in settled]
    spells = tuple(each for each in certain if each.when.closed and each.when.end)
    closures = [each for each in certain if each.when.closed and not each.when.end]
    opened = [each for each in certain if not each.when.closed]
    ruling = [each for each in opened if _narrowness(each) == _narrowness(opened[0])]
    for closure in closures:
        if ruling and _overrules(ruling[0], closure):
            continue
        if not any(_contests(each.when, closure.when) for each in ruling):
            return Day(closure=(closure,), doubts=tuple(doubts))
        doubts.append(closure)
    sessions = sorted(
        (_completed(each, opened) for each in ruling), key=lambda e: span_on(e.when, day)
    )
    for one, other in pairwise(sessions):
        (start, end), (begins, ends) = span_on(one.when, day), span_on(other.when, day)
        if start < ends and begins < end and (start, end) != (begins, ends):
            doubts += [one, other]
    return Day(tuple(sessions), (), spells, tuple(doubts))


def _during(layers: Layers, day: date, moment: datetime) -> Verdict:
    """By the hours of that day alone."""
    hours = on_day(layers, day)
    verdict = _by_certain_hours(hours, layers, day, moment)
    # A sentence that can only close something leaves no doubt about what is closed anyway.
    is_shut = verdict.state is State.CLOSED
    doubts = tuple(each for each in hours.doubts if not (is_shut and each.when.closed))
    return Verdict(State.UNSURE, doubts) if doubts else verdict


def _by_certain_hours(hours: Day, layers: Layers, day: date, moment: datetime) -> Verdict:
    if shut := hours.closure or _covering(hours.spells, day, moment):
        return Verdict(State.CLOSED, shut)
    if not hours.sessions:
        return Verdict(State.UNLISTED)
    if not (running := _covering(hours.sessions, day, moment)):
        return Verdict(State.CLOSED, hours.sessions)
    if any(bool(when.start) != bool(when.end) for _, when in running):
        return Verdict(State.UNSURE)  # "open from ten" does not say until when
    start, end = span_on(running[0].when, day)
    for layer in layers[1:]:
        around = day_of(layer, day).sessions
        if not around or _covering(around, day, moment):
            continue
        usual = day_of([each for each in layer if days_in(each.when) >= WEEK_DAYS], day).sessions
        if _covering(usual, day, moment):
            return Verdict(State.CLOSED, around)  # the venue has a short day
        # A bar that opens only after the venue has shut must have its own door. A café that
        # seems to outlast the venue may have one, or may close with it.
        if any(a < end and start < b for a, b in (span_on(when, day) for _, when in around)):
            return Verdict(State.UNSURE, around)
    return Verdict(State.OPEN, running)


def _covering(entries: Sequence[Entry], day: date, moment: datetime) -> tuple[Entry, ...]:
    spans = ((each, *span_on(each.when, day)) for each in entries)
    return tuple(each for each, start, end in spans if start <= moment < end)


def days_in(when: When) -> int:
    return ((when.last_day or date.max) - (when.first_day or date.min)).days


def _narrowness(entry: Entry) -> tuple[int, bool, int]:
    """A date comes before a season, a named holiday before all of them, a weekday before a run."""
    when = entry.when
    return days_in(when), when.holiday == PUBLIC_HOLIDAY, len(when.weekdays) or WEEK_DAYS


def _overrules(opening: Entry, closure: Entry) -> bool:
    """Only an exception for a few days opens what is closed. A holiday does not end a refit."""
    is_weekly = bool(closure.when.weekdays)
    if opening.when.holiday and not (is_weekly or closure.when.holiday):
        return False
    is_short = days_in(opening.when) < (WEEK_DAYS if is_weekly else SEASON_DAYS)
    return is_short and _narrowness(opening) < _narrowness(closure)


def _contests(opening: When, closure: When) -> bool:
    """Whether the hours name the day as plainly as the closure does, so that neither wins."""
    if opening.holiday == PUBLIC_HOLIDAY and not closure.weekdays:
        return closure.holiday == PUBLIC_HOLIDAY
    if days_in(opening) < SEASON_DAYS and not opening.weekdays:
        return days_in(opening) <= days_in(closure)
    if not (opening.weekdays and closure.weekdays):
        return False
    return (days_in(opening), len(opening.weekdays)) <= (days_in(closure), len(closure.weekdays))


def _completed(entry: Entry, opened: Sequence[Entry]) -> Entry:
    """ "Until nine on Thursdays" takes its other end from the usual hours."""
    when = entry.when
    if bool(when.start) == bool(when.end):
        return entry
    if not (whole := [each for each in opened if each.when.start and each.when.end]):
        return entry
    usual = [each.when for each in whole if _narrowness(each) == _narrowness(whole[0])]
    start, end = when.start or usual[0].start, when.end or usual[-1].end
    return Entry(entry.passage, replace(when, start=start, end=end))
