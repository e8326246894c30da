"""Finds the answer in a document that the operator wrote in the visitor's language."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from firmware_app.contracts.documents import Kind, Passage
from firmware_app.contracts.knowledge import Fact, Facts, TextModels, Vectors
from firmware_app.contracts.language.stated import Saying, Stated
from firmware_app.contracts.runtime import Worker
from firmware_app.language import language
from firmware_app.modules.domain.search.query import Query

MOST_PASSAGES = 1000  # in each language
SAME_FROM = 0.8  # the cosine at which a passage says what the answer in Usher's own does
NEAR_FROM = 0.25  # and with the question, at which it is worth the judge's time
JUDGED, ANSWERS_FROM = 2, 0.5  # the second is in log odds


class OwnWords:
    def __init__(self, models: TextModels, worker: Worker) -> None:
        self._models, self._worker = models, worker
        self._vectors: dict[Passage, Vectors] = {}

    async def prepare(self, passages: Sequence[Passage]) -> None:
        """Each is a job of its own, so that a visitor waits for one at most."""
        for passage in passages[:MOST_PASSAGES]:
            if passage not in self._vectors:
                self._vectors[passage] = await self._meaning(f"{passage.question} {passage.text}")

    def keep_only(self, passages: Sequence[Passage]) -> None:
        self._vectors = {each: self._vectors[each] for each in passages if each in self._vectors}

    async def preferred(self, facts: Facts, query: Query, passages: Sequence[Passage]) -> Facts:
        """A notice, a typed answer and what the clock has worked out are newer, so they stand."""
        found = next((each for each in facts.best_first[:1] if each.is_likely), None)
        passages = [each for each in passages[:MOST_PASSAGES] if each.text not in query.told]
        if not passages or (found and (facts.choices or _stands(found))):
            return facts
        await self.prepare(passages)
        vectors = np.stack([self._vectors[each] for each in passages])
        if found:
            likeness = vectors @ await self._meaning(found.text)
            if likeness.max() >= SAME_FROM:
                return Facts((_told(passages[likeness.argmax()], found),))
        likeness = vectors @ await self._meaning(query.whole)
        for number in np.argsort(-likeness)[:JUDGED]:
            if likeness[number] >= NEAR_FROM and await self._answers(query, passages[number]):
                return Facts((_told(passages[number], found or Fact("", (), 1.0)),))
        return facts

    async def _answers(self, query: Query, passage: Passage) -> bool:
        note, judge = language.model_text.note(passage, None, None), self._models.judge
        return await self._worker.run(lambda: judge.score(query.for_models, note)) >= ANSWERS_FROM

    async def _meaning(self, text: str) -> Vectors:
        model = self._models.languages
        assert model
        vectors = await self._worker.run(lambda: model.embed([text.strip()]))
        meaning: Vectors = vectors[0]
        return meaning


def _stands(fact: Fact) -> bool:
    return bool(fact.stated) or any(e.is_typed or e.kind is Kind.NOTICE for e in fact.sources)


def _told(passage: Passage, found: Fact) -> Fact:
    """It keeps the place that was found, whose direction and map still hold."""
    stated = (Stated(passage.text, Saying.AS_WRITTEN),)
    return replace(found, text=passage.text, sources=(passage,), stated=stated, confidence=1.0)
