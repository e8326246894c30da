"""Takes statements and corrections into a list of memories, and finds the relevant ones.

A memory is a clause of the visitor's own, never a model's paraphrase, so their words support it.
"""

from collections.abc import Sequence

from firmware_app.contracts.social import Exchanged, StatementKind
from firmware_app.language import language
from firmware_app.language.en.memory.forms import Form, form_of
from firmware_app.language.en.memory.requests import Asked, asked_in, is_their_name, sorts_sought
from firmware_app.language.en.memory.retelling import slot_of
from firmware_app.language.en.memory.statements import (
    Said,
    matter_of,
    said_in,
    takes_back,
    tells_what_is_new,
)
from firmware_app.social.state import Memory, Reader, Visit

# Cosines: for a correction to replace a memory, and for a memory to be what a question is about.
CORRECTED_FROM, RELEVANT_FROM = 0.5, 0.4
BONUS = 0.25  # for a shared word, and for being of the sort that was asked for
AS_RELEVANT = 0.12
AT_MOST = 3
_TASTES = {StatementKind.LIKE, StatementKind.DISLIKE}


def unwanted(turn: Exchanged) -> str:
    """The one thing that they asked Usher to forget, or ""."""
    asked = asked_in(turn.words)
    return asked[1] if asked and asked[0] is Asked.FORGET_ONE else ""


def heard(turn: Exchanged, before: Visit, known_name: str) -> Said:
    if unwanted(turn):
        return Said()
    was_asked_name = bool(
        before.open_aside and before.open_aside.text == language.line("memory.ask_name")
    )
    return said_in(turn.words, known_name, was_asked_name)


def updated(
    memories: Sequence[Memory], turn: Exchanged, said: Said, visit: int, reader: Reader
) -> tuple[Memory, ...]:
    old, new = list(memories), []
    if (matter := unwanted(turn)) and not is_their_name(matter):
        found = about(matter, old, reader)[:1]
        return tuple(memory for memory in old if memory not in found)
    for denial in said.denials:
        old = _without(old, denial)
    replaces_denied = len(old) < len(memories) and len(said.clauses) == 1
    for clause in said.clauses:
        if takes_back(clause) and len(rest := _without(old, clause)) < len(old):
            old = rest
            if not tells_what_is_new(clause):
                continue
        if (sort := reader.sort_of(clause)) is not StatementKind.PASSING or (
            replaces_denied and form_of(clause) is not Form.PASSING
        ):
            new.append(
                Memory(
                    clause,
                    StatementKind.FACT if sort is StatementKind.PASSING else sort,
                    turn.at,
                    visit,
                )
            )
    for memory in new:
        old = [each for each in old if not _replaces(memory, each)]
    if said.corrects and new and old and len(old) == len(memories):
        likeness = reader.likeness(new[-1].text, [memory.text for memory in old])
        if max(likeness) >= CORRECTED_FROM:
            del old[list(likeness).index(max(likeness))]
    return (*old, *new)


def about(question: str, memories: Sequence[Memory], reader: Reader) -> list[Memory]:
    """The most relevant first."""
    slot, matter, sorts = slot_of(question), matter_of(question), sorts_sought(question)
    if same := [memory for memory in memories if slot and slot_of(memory.text) == slot]:
        return same
    likeness = reader.likeness(question, [memory.text for memory in memories]) if memories else ()
    scores = {
        memory: like + BONUS * (bool(matter & matter_of(memory.text)) + (memory.sort in sorts))
        for memory, like in zip(memories, likeness, strict=True)
    }
    least = max(RELEVANT_FROM, max(scores.values(), default=0.0) - AS_RELEVANT)
    ranked = sorted(scores, key=lambda memory: -scores[memory])
    return [memory for memory in ranked if scores[memory] >= least][:AT_MOST]


def _without(memories: list[Memory], denial: str) -> list[Memory]:
    """Drops those that share the most words with a denial, if that is half of its words or more."""
    matter = matter_of(denial)
    shared = [len(matter & matter_of(memory.text)) for memory in memories]
    least = max(1, len(matter) / 2, *shared) if memories else 1
    return [memory for memory, count in zip(memories, shared, strict=True) if count < least]


def _replaces(new: Memory, old: Memory) -> bool:
    if slot := slot_of(new.text):
        return slot == slot_of(old.text)
    if {new.sort, old.sort} == _TASTES:
        return bool(matter_of(new.text)) and matter_of(old.text) <= matter_of(new.text)
    return new.text.lower() == old.text.lower()
