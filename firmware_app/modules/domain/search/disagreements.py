"""Finds the facts that disagree, and settles which of them a visitor hears."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date, time
from typing import NamedTuple, TypeAlias

from firmware_app.contracts.documents import Kind, Passage, When
from firmware_app.contracts.knowledge import Document
from firmware_app.contracts.language.venue import Claim
from firmware_app.language import language

_WEEK = frozenset(range(7))
_Span: TypeAlias = tuple[time, time] | None  # None is closed all day


class Statement(NamedTuple):
    number: int  # the passage's id
    passage: Passage
    claim: Claim
    when: When | None = None  # hours make one statement for each span


@dataclass(frozen=True)
class Disagreement:
    first: Statement
    second: Statement
    is_settled: bool  # the second is never said; otherwise nothing shows which is right


class _Rank(NamedTuple):
    """The higher overrules the lower."""

    is_correction: bool
    in_force_from: date
    sequence: int


def statements_in(passages: Mapping[int, Passage]) -> list[Statement]:
    numbers, found = list(passages), []
    for position, claim in language.venue.claims_in(list(passages.values())):
        stated = Statement(numbers[position], passages[numbers[position]], claim)
        if claim.kind is Kind.HOURS:
            found += [stated._replace(when=when) for when in stated.passage.when if _is_whole(when)]
        else:
            found.append(stated)
    return found


def among(documents: Iterable[tuple[Document, Iterable[Statement]]]) -> list[Disagreement]:
    """The documents are in force together. Only statements on one topic are ever compared."""
    topics: defaultdict[Hashable, dict[_Rank, list[Statement]]] = defaultdict(dict)
    for document, statements in documents:
        # A document for a season is new on its first day, however early it was added.
        since = max(
            date.fromisoformat(document.added[:10]), document.validity.first_day or date.min
        )
        for each in statements:
            rank = _Rank(document.typed or each.passage.corrected, since, document.sequence)
            season = each.when and replace(
                each.when, weekdays=(), start=None, end=None, closed=False
            )
            topics[each.claim.kind, each.claim.topic, season].setdefault(rank, []).append(each)
    found: dict[int, Disagreement] = {}
    for sources in topics.values():
        for one in _within([sources[rank] for rank in sorted(sources, reverse=True)]):
            if one.is_settled or one.second.number not in found:
                found[one.second.number] = one
    lost = {number for number, one in found.items() if one.is_settled}
    return [one for one in found.values() if one.is_settled or one.first.number not in lost]


def _within(best_first: list[list[Statement]]) -> Iterator[Disagreement]:
    """Each source is held against itself, and against what stands so far for the same venue."""
    standing: dict[frozenset[str], list[Statement]] = {}
    for source in best_first:
        venue, compare = source[0].claim.venue, _hours if source[0].when else _values
        yield from compare(source, source) if source[1:] else ()
        alike = (name for name in standing if name & venue or not (name and venue))
        rivals = standing.setdefault(next(alike, venue), [])
        found = list(compare(rivals, source)) if rivals else []
        yield from found
        # An older source still speaks for the days that no newer one mentions.
        lost, told = {one.second.number for one in found}, set(map(_days, rivals))
        rivals += [each for each in source if each.number not in lost and _days(each) not in told]


def _values(newer: list[Statement], older: list[Statement]) -> Iterator[Disagreement]:
    """A file with two values may tell them apart in a way that was not read, so one value
    elsewhere does not overrule both. Prices in two currencies are for different visitors."""
    values = {each.claim.value for each in (newer[:1] if newer is older else newer)}
    is_settled = newer is not older and len({each.claim.value for each in older}) <= len(values)
    for each in older:
        currencies = {each.claim.currency, newer[0].claim.currency} - {""}
        if each.claim.value not in values and len(currencies) < 2:
            yield Disagreement(newer[0], each, is_settled)


def _hours(newer: list[Statement], older: list[Statement]) -> Iterator[Disagreement]:
    """Hours for fewer days are an exception to those for more, and two sittings are no clash."""
    new, old = _week(newer), _week(older)
    for day in old.keys() & new.keys():
        rivals = {_span(each): each for each in (new[day][:1] if newer is older else new[day])}
        rival_days = _days(new[day][0])
        for each in old[day]:
            days, span = _days(each), _span(each)
            is_amended = new.keys() < days
            # A late night stands, but not one row of a week that has been given again.
            amends = days < rival_days and (
                not rival_days <= old.keys() or any(days < _days(o[0]) for o in old.values())
            )
            rival = next((one for other, one in rivals.items() if _overlap(other, span)), each)
            if not (span in rivals or is_amended or amends or rival.number == each.number):
                yield Disagreement(rival, each, is_settled=newer is not older)


def _week(statements: list[Statement]) -> dict[int, list[Statement]]:
    """Those that rule each weekday, which are the ones that name the fewest days."""
    week: dict[int, list[Statement]] = {}
    fewest: dict[int, int] = {}
    for each in sorted(statements, key=lambda each: len(_days(each))):
        for day in (days := _days(each)):
            if fewest.setdefault(day, len(days)) == len(days):
                week.setdefault(day, []).append(each)
    return week


def _is_whole(when: When) -> bool:
    """A late closing with no start, or a break for lunch, only amends other hours."""
    if when.unsure:
        return False
    return not (when.start or when.end) if when.closed else bool(when.start and when.end)


def _days(statement: Statement) -> frozenset[int]:
    return frozenset(statement.when.weekdays if statement.when else ()) or _WEEK


def _span(statement: Statement) -> _Span:
    when = statement.when
    return (when.start, when.end) if when and when.start and when.end else None


def _overlap(one: _Span, other: _Span) -> bool:
    if not (one and other):
        return True
    (start, end), (later_start, _) = sorted((one, other))
    return later_start < end or end <= start  # or it runs past midnight
