"""Takes statements and corrections into a list of memories, and finds the relevant ones.

A memory is a clause of the visitor's own, never a model's paraphrase, so their words support it.
"""

import math
from collections.abc import Sequence

import numpy as np

from firmware_app.contracts.knowledge import TextModels
from firmware_app.contracts.language.memory import Asked, MemoryRequest, Permanence, Said
from firmware_app.contracts.social import Exchanged, StatementKind
from firmware_app.language import language
from firmware_app.social.state import Memory, Reader, Visit

# Cosines: for a correction to replace a memory, and for a memory to be what a question is about.
CORRECTED_FROM, RELEVANT_FROM = 0.5, 0.4
BONUS = 0.25  # for a shared word, and for being of the sort that was asked for
AS_RELEVANT = 0.12
AT_MOST = 3
_TASTES = {StatementKind.LIKE, StatementKind.DISLIKE}

# The score of "passing" from which a clause is not kept. Forgetting beats remembering nonsense.
PASSING_FROM = {
    Permanence.LASTING: 0.68,
    Permanence.OPEN: 0.42,
    Permanence.FRAGMENT: 0.28,
    Permanence.PASSING: -math.inf,
}


def unwanted(turn: Exchanged) -> MemoryRequest | None:
    """A request that Usher forget one thing."""
    request = language.memory.asked_in(turn.words)
    return request if request and request.asked is Asked.FORGET_ONE and request.matter else None


def heard(turn: Exchanged, before: Visit, known_name: str) -> Said:
    if unwanted(turn):
        return Said()
    was_asked_name = bool(
        before.open_aside and before.open_aside.text == language.line("memory.ask_name")
    )
    return language.memory.said_in(turn.words, known_name, was_asked_name)


def updated(
    memories: Sequence[Memory], turn: Exchanged, said: Said, visit: int, reader: Reader
) -> tuple[Memory, ...]:
    old, new = list(memories), []
    if (request := unwanted(turn)) and not request.is_their_name:
        found = about(request.matter, old, reader)[:1]
        return tuple(memory for memory in old if memory not in found)
    for denial in said.denials:
        old = _without(old, denial)
    replaces_denied = len(old) < len(memories) and len(said.clauses) == 1
    for clause in said.clauses:
        statement = language.memory.statement(clause)
        if statement.takes_back and len(rest := _without(old, clause)) < len(old):
            old = rest
            if not statement.tells_what_is_new:
                continue
        if (sort := reader.sort_of(clause)) is not StatementKind.PASSING:
            new.append(Memory(clause, sort, turn.at, visit))
        elif replaces_denied and statement.permanence is not Permanence.PASSING:
            new.append(Memory(clause, StatementKind.FACT, turn.at, visit))
    for memory in new:
        slot = _slot_of(memory)
        old = [each for each in old if not _replaces(memory, slot, each)]
    if said.corrects and new and old and len(old) == len(memories):
        likeness = reader.likeness(new[-1].text, [memory.text for memory in old])
        if max(likeness) >= CORRECTED_FROM:
            del old[list(likeness).index(max(likeness))]
    return (*old, *new)


def about(question: str, memories: Sequence[Memory], reader: Reader) -> list[Memory]:
    """The most relevant first."""
    sought, matter = language.memory.statement(question), language.memory.matter_of(question)
    slot, sorts = sought.slot, sought.sorts_sought
    if same := [memory for memory in memories if slot and _slot_of(memory) == slot]:
        return same
    likeness = reader.likeness(question, [memory.text for memory in memories]) if memories else ()
    scores = {
        memory: like
        + BONUS * (bool(matter & language.memory.matter_of(memory.text)) + (memory.sort in sorts))
        for memory, like in zip(memories, likeness, strict=True)
    }
    least = max(RELEVANT_FROM, max(scores.values(), default=0.0) - AS_RELEVANT)
    ranked = sorted(scores, key=lambda memory: -scores[memory])
    return [memory for memory in ranked if scores[memory] >= least][:AT_MOST]


def _without(memories: list[Memory], denial: str) -> list[Memory]:
    """Drops those that share the most words with a denial, if that is half of its words or more."""
    matter = language.memory.matter_of(denial)
    shared = [len(matter & language.memory.matter_of(memory.text)) for memory in memories]
    least = max(1, len(matter) / 2, *shared) if memories else 1
    return [memory for memory, count in zip(memories, shared, strict=True) if count < least]


def _slot_of(memory: Memory) -> str:
    return language.memory.statement(memory.text).slot


def _replaces(new: Memory, slot: str, old: Memory) -> bool:
    if slot:
        return slot == _slot_of(old)
    if {new.sort, old.sort} == _TASTES:
        matter = language.memory.matter_of(new.text)
        return bool(matter) and language.memory.matter_of(old.text) <= matter
    return new.text.lower() == old.text.lower()


def reader(models: TextModels) -> Reader:
    def sort_of(clause: str) -> StatementKind:
        scores = dict(models.sorter.scores(clause))
        if not all(map(math.isfinite, scores.values())):
            raise ValueError("the sorter's scores are not numbers")
        permanence = language.memory.statement(clause).permanence
        if scores.pop(StatementKind.PASSING) >= PASSING_FROM[permanence]:
            return StatementKind.PASSING
        sort = StatementKind(max(scores, key=scores.__getitem__))
        is_a_plan = sort is StatementKind.FACT and language.memory.plan_in(clause)
        return StatementKind.DESIRE if is_a_plan else sort

    def likeness(text: str, others: Sequence[str]) -> Sequence[float]:
        vectors = np.asarray_chkfinite(models.embedder.embed([text, *others]))
        cosines: list[float] = np.einsum("od,d->o", vectors[1:], vectors[0]).tolist()
        return cosines

    return Reader(sort_of, likeness)
