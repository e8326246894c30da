"""What the operator should know of the documents: what was left out, and what disagrees."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias

from firmware_app.contracts.blocks import LeftOut
from firmware_app.contracts.documents import Passage
from firmware_app.contracts.knowledge import Document
from firmware_app.modules.domain.search import disagreements
from firmware_app.modules.storage.knowledge import KnowledgeTables

Grounds: TypeAlias = Literal["corrected", "newer"]


@dataclass(frozen=True)
class Omission:
    """All that one document lost for one reason."""

    document: str
    why: str
    parts: list[LeftOut]


@dataclass(frozen=True)
class Clash:
    first: Passage
    second: Passage
    settled_by: Grounds | None  # why only the first is said


@dataclass(frozen=True)
class Findings:
    left_out: list[Omission]
    disagreements: list[Clash]


class Contents(NamedTuple):
    passages: dict[int, Passage]
    left_out: list[LeftOut]


def contents_of(tables: KnowledgeTables) -> dict[Document, Contents]:
    """Only this needs the storage thread, which visitors' questions wait for."""
    documents = (each for each in tables.documents() if not each.is_notice)
    return {each: Contents(tables.passages_in(each), tables.left_out(each)) for each in documents}


def findings(held: Mapping[Document, Contents], today: date) -> Findings:
    """Disagreements are sought today, and on each later day when a document comes into force."""
    documents = list(held)
    stated = {each: disagreements.statements_in(held[each].passages) for each in documents}
    typed = {each.name for each in documents if each.typed}
    clashes: dict[frozenset[int], Clash] = {}
    for day in sorted({max(today, each.validity.first_day or today) for each in documents}):
        in_force = ((each, stated[each]) for each in documents if each.validity.covers(day))
        for one in disagreements.among(in_force):
            first, second = one.first.passage, one.second.passage
            is_correction = first.corrected or first.document in typed
            by: Grounds = "corrected" if is_correction else "newer"
            pair = frozenset((one.first.number, one.second.number))
            clashes.setdefault(pair, Clash(first, second, by if one.is_settled else None))
    left_out = (one for each in documents for one in _by_reason(each.name, held[each].left_out))
    return Findings(list(left_out), list(clashes.values()))


def _by_reason(document: str, parts: Iterable[LeftOut]) -> Iterator[Omission]:
    """The rarest reason comes first, so that thousands of one kind do not bury it."""
    reasons = defaultdict(list)
    for part in parts:
        reasons[part.why].append(part)
    for why in sorted(reasons, key=lambda why: len(reasons[why])):
        yield Omission(document, why, reasons[why])


def briefly(omissions: Sequence[Omission], most: int) -> Iterator[Omission]:
    """A reason may quote its row, so there can be thousands. Those past `most` are joined."""
    for document, group in groupby(omissions, lambda each: each.document):
        own = list(group)
        yield from own[:most]
        if others := [part for each in own[most:] for part in each.parts]:
            yield Omission(document, "of other faults", others)


def source_of(passage: Passage) -> str:
    return " > ".join(filter(None, (passage.document, passage.heading)))
