"""Scores memories by importance and recency, merges near-duplicates, and evicts the faintest."""

from collections.abc import Sequence
from dataclasses import replace

from firmware_app.contracts.social import StatementKind
from firmware_app.language import language
from firmware_app.social.state import DAY, Context, Memory, Moment, World, faded

_IMPORTANCE = {
    StatementKind.FACT: 1.0,
    StatementKind.LIKE: 0.8,
    StatementKind.DISLIKE: 0.8,
    StatementKind.DESIRE: 0.6,
}
LEAST_IMPORTANCE = 0.45


def step(world: World, moments: Sequence[Moment], context: Context) -> World:
    least = context.settings.hygiene.evicted_below
    for subject, person in world.people.items():
        kept = _merged(
            [memory for memory in person.memories if retention(memory, context) >= least]
        )
        if len(kept) < len(person.memories):
            world = world.with_person(subject, replace(person, memories=tuple(kept)))
    return world


def retention(memory: Memory, context: Context) -> float:
    """A product with no floor, so that every memory can be evicted in the end."""
    recency = faded(memory.at, context.now, context.settings.hygiene.half_life_days * DAY)
    return _IMPORTANCE.get(memory.sort, LEAST_IMPORTANCE) * recency


def best_first(memories: Sequence[Memory], context: Context) -> list[Memory]:
    return sorted(memories, key=lambda memory: retention(memory, context))[::-1]


def low_retention(world: World, context: Context) -> list[Memory]:
    """Those of whoever is there."""
    settings = context.settings.hygiene
    memories = world.person.memories if world.person and settings.on else ()
    return [memory for memory in memories if retention(memory, context) < settings.low_below]


def _merged(memories: list[Memory]) -> list[Memory]:
    """A memory goes when a later one of its sort has all of its words."""
    matters = [language.memory.matter_of(memory.text) for memory in memories]
    return [
        memory
        for number, (memory, matter) in enumerate(zip(memories, matters, strict=True))
        if not matter
        or not any(
            later.sort is memory.sort and matter <= its_matter
            for later, its_matter in zip(memories[number + 1 :], matters[number + 1 :], strict=True)
        )
    ]
