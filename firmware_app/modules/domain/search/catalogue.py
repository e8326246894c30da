"""What Domain Access keeps in memory: the vectors, and the passages that have a structure."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np

from firmware_app.contracts.documents import Kind, Passage, Place
from firmware_app.contracts.knowledge import Document, KnowledgeReader, Vectors
from firmware_app.language import language
from firmware_app.modules.domain.names import Names

_STRUCTURED = (
    Kind.EVENT,
    Kind.HOURS,
    Kind.RULE,
    Kind.PLACE,
    Kind.ROUTE,
    Kind.AFFORDANCE,
    Kind.PRICE,
)


@dataclass(frozen=True, eq=False)
class ValidDocuments:
    document: Document
    vectors: Vectors | None  # None until another model's are remade; keywords find the passages
    structured: dict[int, Passage]
    title: str
    names: Names


class Catalogue:
    """The documents that are valid on one day, at one revision. Never changed once made."""

    def __init__(self, revision: int, day: date, shelves: Sequence[ValidDocuments]) -> None:
        self.revision, self.day, self.shelves = revision, day, shelves
        self.names = Names.joined(shelf.names for shelf in shelves)
        self._by_kind: defaultdict[Kind, dict[int, Passage]] = defaultdict(dict)
        self._by_subject: defaultdict[tuple[Kind, str], dict[int, Passage]] = defaultdict(dict)
        self._event_rows: dict[tuple[str, int, str], Passage] = {}
        self.typed: dict[int, Passage] = {}
        for shelf in shelves:
            if shelf.document.typed:
                self.typed |= shelf.structured
            for number, passage in shelf.structured.items():
                self._by_kind[passage.kind][number] = passage
                self._by_subject[passage.kind, passage.subject.lower()][number] = passage
                if passage.kind is Kind.EVENT:
                    self._event_rows[_row(passage)] = passage
        by_age = sorted(self.typed.items())
        self.typed_by_gist = {
            language.questions.gist(passage.question): passage for _, passage in by_age
        }

    def of_kind(self, kind: Kind) -> list[Passage]:
        return list(self._by_kind.get(kind, {}).values())

    def about(self, kind: Kind, subject: str) -> dict[int, Passage]:
        return self._by_subject.get((kind, subject.lower()), {})

    def venue_hours(self) -> list[Passage]:
        return list(self.about(Kind.HOURS, "").values())

    def place(self, name: str) -> Place | None:
        return next((p.place for p in self.about(Kind.PLACE, name).values() if p.place), None)

    def event_of(self, passage: Passage) -> Passage | None:
        """The event that a passage announces, or gives the price or a detail of."""
        return passage if passage.kind is Kind.EVENT else self._event_rows.get(_row(passage))

    def shelf_of(self, number: int) -> ValidDocuments | None:
        return next((shelf for shelf in self.shelves if number in shelf.document.ids), None)

    def nearest(self, vector: Vectors, count: int) -> list[int]:
        found: list[tuple[float, int]] = []
        for shelf in self.shelves:
            if shelf.vectors is not None:
                # Not `@`, whose library starts threads that spin.
                likeness = np.einsum("ij,j->i", shelf.vectors, vector)
                rows = np.argpartition(-likeness, min(count, len(likeness) - 1))[:count]
                found += [(-likeness[row], shelf.document.ids[row]) for row in rows]
        return [number for _, number in sorted(found)[:count]]


def refreshed(old: Catalogue | None, reader: KnowledgeReader, day: date, model: str) -> Catalogue:
    """Reads only the documents that have changed."""
    revision = reader.revision()
    if old and (old.revision, old.day) == (revision, day):
        return old
    kept = {shelf.document: shelf for shelf in old.shelves} if old else {}
    valid = (document for document in reader.documents() if document.validity.covers(day))
    return Catalogue(revision, day, [kept.get(d) or _shelf(d, reader, model) for d in valid])


def _shelf(document: Document, reader: KnowledgeReader, model: str) -> ValidDocuments:
    vectors = reader.vectors(document) if document.embedder == model else None
    sample = list(reader.passages(_spread(document.ids, Names.SAMPLE)).values())
    title = sample[0].heading.partition(" > ")[0] if sample else ""
    if any(not passage.heading.startswith(title) for passage in sample):
        title = ""  # only the first of several sections
    structured = reader.passages_in(document, () if document.typed else _STRUCTURED)
    return ValidDocuments(document, vectors, structured, title, Names.found_in(sample))


def _spread(ids: range, count: int) -> range:
    return ids[:: max(1, len(ids) // count)]


def _row(passage: Passage) -> tuple[str, int, str]:
    return passage.document, passage.paragraph, passage.subject


def texts(passages: Iterable[Passage]) -> list[str]:
    return list(dict.fromkeys(passage.text for passage in passages))
