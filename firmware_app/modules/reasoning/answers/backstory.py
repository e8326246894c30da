"""Finds, by meaning, what the persona's backstory says in answer to a question."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial

from firmware_app.contracts.intents import FOR_THE_DOCUMENTS, Reading
from firmware_app.contracts.knowledge import TextModels, Vectors
from firmware_app.contracts.runtime import Worker
from firmware_app.contracts.settings import Persona
from firmware_app.contracts.talk import ABOUT_ITSELF, TalkKind
from firmware_app.language import language

# All of these are log odds, set on training/persona-tuning.jsonl.
NEARNESS = 6.0  # for each unit of the retriever's cosine
SAME_KIND = 6.0  # so "What's your cat called?" finds the snail, and no pet is denied
NEEDED = -2.5  # when the words plainly ask about the character
NEEDED_OTHERWISE, NEEDED_FOR_THE_DOCUMENTS = -1.0, 0.5
SURE = 6.0
JUDGED = 4
# Two facts of one of these kinds need have nothing in common.
_ONE_MATTER = ABOUT_ITSELF - {TalkKind.LIKES, TalkKind.PAST}


@dataclass(frozen=True)
class _Fact:
    text: str
    vector: Vectors
    kinds: Mapping[TalkKind, float]
    odds: float = 0.0


class Backstory:
    def __init__(self, persona: Persona, models: TextModels, worker: Worker) -> None:
        self._statements = language.character.own_facts(persona)
        self._models = models
        self._worker = worker

    async def answer(self, words: str, reading: Reading) -> str:
        """In the first person, or empty. Each judging is a job, so a dropped turn stops it."""
        if not self._statements:
            return ""
        asked = language.model_text.question(words)
        best, most = "", _needed(reading)
        for fact in await self._worker.run(partial(self._likeliest, asked, reading)):
            note = language.model_text.own_note(fact.text)
            judged = await self._worker.run(partial(self._models.judge.score, asked, note))
            if (odds := fact.odds + judged) > most:
                best, most = fact.text, odds
            if most >= SURE:
                break
        return best

    def _likeliest(self, asked: str, reading: Reading) -> list[_Fact]:
        def weighed(fact: _Fact) -> _Fact:
            shared = sum(reading.talk_chances.get(k, 0.0) * fact.kinds[k] for k in _ONE_MATTER)
            return replace(fact, odds=NEARNESS * float(fact.vector @ vector) + SAME_KIND * shared)

        vector = self._models.retriever.embed([asked])[0]
        return sorted(map(weighed, self._facts), key=lambda fact: -fact.odds)[:JUDGED]

    @cached_property
    def _facts(self) -> list[_Fact]:
        vectors = self._models.retriever.embed(self._statements)
        return [
            _Fact(text, vector, self._models.intents.read_own(text))
            for text, vector in zip(self._statements, vectors, strict=True)
        ]


def _needed(reading: Reading) -> float:
    if reading.intent in FOR_THE_DOCUMENTS:
        return NEEDED_FOR_THE_DOCUMENTS
    return NEEDED if reading.talk in ABOUT_ITSELF else NEEDED_OTHERWISE
