"""Finds the passages that may answer, by meaning and by keywords, and weighs each one's chance."""

import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial

from firmware_app.contracts.documents import Kind, Passage
from firmware_app.contracts.intents import Intent
from firmware_app.contracts.knowledge import KnowledgeReader, Ranker, TextModels
from firmware_app.contracts.runtime import Worker
from firmware_app.contracts.storage import Store
from firmware_app.language import language
from firmware_app.modules.domain import events, schedule
from firmware_app.modules.domain.search import typed_answers
from firmware_app.modules.domain.search.catalogue import Catalogue
from firmware_app.modules.domain.search.query import Query

POOL = 40  # from each of the two searches, before what is out of date is dropped
RANKED_FIRST, RANKED = 4, 10  # the rest are read only if the first few settle nothing
FOLLOWING = 5  # passages after each, which its answer may run on into
JUDGED = 3  # each takes a quarter of a second, and a fourth is as often wrong as right

# All of these are log odds.
SURE = 2.0  # of either model, which then reads no further
HOPELESS, NOT_WORTH_READING_ON = -5.0, -4.0
WITHIN_REACH = 5.0  # of the ranker's best, for the judge to read a passage
JUDGE_SHARE = 0.8  # of a judged passage's odds; the rest is the ranker's
TYPED_LEAD = 2.0  # for what the operator typed, or against it if it was for another age or day
NOT_NEEDED = 1.5  # for a step-free route, when nothing suggests that one is wanted
OFF_DAY = 1.5  # for an event that is not on in the days asked about


@dataclass(frozen=True)
class Candidate:
    passage: Passage
    before: Passage | None
    after: tuple[Passage, ...]
    note: str  # as the models get it
    lead: float  # for what the models cannot see, in choosing between passages
    is_typed: bool
    odds: float = -math.inf  # that it answers, as a logarithm
    is_judged: bool = False

    @property
    def chance(self) -> float:
        return (1 + math.tanh(self.odds / 2)) / 2


class Search:
    def __init__(self, store: Store, models: TextModels, worker: Worker) -> None:
        self._store = store
        self._models = models
        self._worker = worker

    async def ranked(self, query: Query, catalogue: Catalogue, now: datetime) -> list[Candidate]:
        """Best first, by the quick models alone."""

        def by_meaning() -> list[int]:
            return catalogue.nearest(self._models.retriever.embed([query.for_models])[0], POOL)

        def rank() -> list[Candidate]:
            ranker = self._models.ranker
            first = _in_order(_read(ranker, query, found[:RANKED_FIRST]))
            if is_sure(first):
                return first
            return _in_order(first + _read(ranker, query, found[RANKED_FIRST:]))

        near = await self._worker.run(by_meaning)
        found = await self._store.read_knowledge(lambda k: _gather(k, query, near, catalogue, now))
        return await self._worker.run(rank)

    async def judged(self, query: Query, ranked: Sequence[Candidate]) -> list[Candidate]:
        """With a second opinion, unless the first is beyond doubt and a mistake would be harmless.

        Each passage is a job of its own, so that a turn that is dropped stops the reading."""
        is_settled = is_sure(ranked) and query.intent is not Intent.CARE
        if not ranked or is_settled or ranked[0].odds < HOPELESS:
            return [*ranked[:1], *(_unconfirmed(each, ranked[0]) for each in ranked[1:])]
        judged: list[Candidate] = []
        least = max(NOT_WORTH_READING_ON, ranked[0].odds - WITHIN_REACH)
        for each in ranked[:JUDGED]:
            if judged and (each.odds < least or is_sure(judged)):
                break
            score = partial(self._models.judge.score, query.for_models, each.note)
            odds = JUDGE_SHARE * await self._worker.run(score) + (1 - JUDGE_SHARE) * each.odds
            judged = _in_order([*judged, replace(each, odds=odds, is_judged=True)])
        return judged + [_unconfirmed(each, judged[0]) for each in ranked[len(judged) :]]


def _unconfirmed(candidate: Candidate, best: Candidate) -> Candidate:
    """What the judge has not read may be offered, but is said only if the ranker is sure."""
    limit = best.odds if candidate.odds >= SURE else min(best.odds, 0.0)
    return replace(candidate, odds=min(candidate.odds, limit))


def is_sure(best_first: Sequence[Candidate]) -> bool:
    return bool(best_first) and best_first[0].odds >= SURE


def _read(ranker: Ranker, query: Query, candidates: Sequence[Candidate]) -> list[Candidate]:
    odds = ranker.scores(query.for_models, [each.note for each in candidates])
    return [replace(each, odds=own) for each, own in zip(candidates, odds, strict=True)]


def _in_order(candidates: Sequence[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda each: each.odds + each.lead, reverse=True)


def _gather(
    reader: KnowledgeReader, query: Query, near: Sequence[int], catalogue: Catalogue, now: datetime
) -> list[Candidate]:
    literal = [n for n in reader.search(query.sought.keywords, POOL) if catalogue.shelf_of(n)]
    # Meaning is the better guide, so it gets three places for each of the keywords' one.
    turns = itertools.zip_longest(near[::3], near[1::3], near[2::3], literal)
    order = list(dict.fromkeys(n for turn in turns for n in turn if n is not None))
    read = reader.passages(order)
    untold = {n: read[n] for n in order if n in read and read[n].text not in query.told}
    current = _current(untold, query, catalogue, now)
    distinct = {(each.question, each.text): number for number, each in reversed(current.items())}
    chosen = [number for number in current if number in distinct.values()][:RANKED]
    around = catalogue.passages(
        reader, {n + step for n in chosen for step in range(-1, FOLLOWING + 1)}
    )

    def candidate(number: int) -> Candidate:
        passage, before = current[number], around.get(number - 1)
        event = catalogue.event_of(passage)
        period = query.sought.period
        is_off_day = event and period and not events.start_within(event, period, now)
        is_detour = passage.kind is Kind.ROUTE and query.intent is not Intent.CARE
        is_typed = number in catalogue.typed or passage.kind is Kind.NOTICE
        leads = is_typed and (1 if typed_answers.fits(query, passage) else -1)
        return Candidate(
            passage,
            before,
            after=tuple(
                around[n] for n in range(number + 1, number + 1 + FOLLOWING) if n in around
            ),
            note=language.model_text.note(passage, catalogue.place(passage.subject), before),
            lead=TYPED_LEAD * leads - OFF_DAY * bool(is_off_day) - NOT_NEEDED * is_detour,
            is_typed=is_typed,
        )

    return [candidate(number) for number in chosen]


def _current(
    passages: Mapping[int, Passage], query: Query, catalogue: Catalogue, now: datetime
) -> dict[int, Passage]:
    """Each event gives way to its next sitting. One that is over stays only if asked for."""
    key = query.sought.key
    kept: dict[int, Passage] = {}
    over: dict[int, Passage] = {}
    for number, passage in passages.items():
        if passage.kind is Kind.EVENT:
            sittings = catalogue.about(Kind.EVENT, passage.subject)
            number, passage = events.soonest(sittings, query.sought.period, now) or (
                number,
                passage,
            )
        event = catalogue.event_of(passage)
        (over if event and schedule.is_over(event, now) else kept)[number] = passage

    def is_named(passage: Passage) -> bool:
        name = language.venue.name_key(passage.subject)
        return bool(key and name) and (key <= name or name <= key)

    names_one_to_come = any(
        key <= language.venue.name_key(p.subject) for p in kept.values() if p.kind is Kind.EVENT
    )
    if names_one_to_come and not query.sought.is_about_the_past:
        return kept
    return {n: passage for n, passage in over.items() if is_named(passage)} | kept
