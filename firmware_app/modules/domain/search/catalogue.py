"""What Domain Access keeps in memory: the vectors, and the passages that have a structure."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

import numpy as np

from firmware_app.contracts.documents import Kind, Passage, Place
from firmware_app.contracts.knowledge import Document, KnowledgeReader, Validity, Vectors
from firmware_app.language import language
from firmware_app.modules.domain.diary import MAX_REMARKS, Diary
from firmware_app.modules.domain.names import Names
from firmware_app.modules.domain.search import disagreements
from firmware_app.modules.domain.translating import written_in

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
    statements: list[disagreements.Statement]
    language: str = ""  # if it is in one that is turned on, and not in Usher's own
    in_their_words: Sequence[Passage] = ()  # then its passages


class Catalogue:
    """The documents that are valid on one day, at one revision. Never changed once made.

    A passage that a correction or a newer document overrules is not in it."""

    def __init__(
        self,
        revision: int,
        day: date,
        shelves: Sequence[ValidDocuments],
        remarks: Mapping[int, Passage],
        region: str,
        notices: Sequence[tuple[Passage, Validity]] = (),
    ) -> None:
        self.all_shelves = shelves
        self.in_their_words: defaultdict[str, list[Passage]] = defaultdict(list)  # by language
        for shelf in shelves:
            self.in_their_words[shelf.language] += shelf.in_their_words
        shelves = [shelf for shelf in shelves if not shelf.language]
        self.notices = notices  # the oldest first, and those still to begin among them
        self._remarks = remarks
        self.revision, self.day, self.shelves = revision, day, shelves
        self.names = Names.joined(shelf.names for shelf in shelves)
        found = disagreements.among((shelf.document, shelf.statements) for shelf in shelves)
        self._winners = {one.second.number: one.first.passage for one in found if one.is_settled}
        # The way to a place is wrong too, once the place has moved.
        moved = {
            _row(one.second.passage) for one in found if one.is_settled and one.second.passage.place
        }
        self._overruled = set(self._winners) | {
            number
            for shelf in shelves
            for number, passage in shelf.structured.items()
            if passage.kind is Kind.ROUTE and _row(passage) in moved
        }
        hours = {n: p for s in shelves for n, p in s.structured.items() if p.kind is Kind.HOURS}
        self.diary = Diary(
            hours=(each for number, each in hours.items() if number not in self._overruled),
            understood=hours.values(),
            remarks=(each for n, each in remarks.items() if not each.when and self.shelf_of(n)),
            validity={shelf.document.name: shelf.document.validity for shelf in shelves},
            titles=[shelf.title for shelf in shelves],
            today=day,
            region=region,
        )
        self._by_kind: defaultdict[Kind, dict[int, Passage]] = defaultdict(dict)
        self._by_subject: defaultdict[tuple[Kind, str], dict[int, Passage]] = defaultdict(dict)
        self._event_rows: dict[tuple[str, int, str], Passage] = {}
        self.typed: dict[int, Passage] = {}
        for shelf in shelves:
            standing = {n: p for n, p in shelf.structured.items() if n not in self._overruled}
            if shelf.document.typed:
                self.typed |= standing
            for number, passage in standing.items():
                if passage.kind is Kind.EVENT:
                    passage = self.diary.amended(passage)
                self._by_kind[passage.kind][number] = passage
                self._by_subject[passage.kind, passage.subject.lower()][number] = passage
                if passage.kind is Kind.EVENT:
                    self._event_rows[_row(passage)] = passage
        by_age = sorted(self.typed.items())
        self.typed_by_gist = {
            language.questions.gist(passage.question): passage for _, passage in by_age
        }

    @cached_property
    def without_typed(self) -> "Catalogue":
        shelves = [s for s in self.shelves if not (s.document.typed or s.document.is_notice)]
        return Catalogue(self.revision, self.day, shelves, self._remarks, self.diary.region)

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

    def prices_beside(self, passage: Passage) -> list[Passage]:
        """Those under its heading. One that is overruled gives its place to what overrules it."""
        return [
            replace(self._winners[number], subject=each.subject)
            if number in self._winners
            else each
            for shelf in self.shelves
            if shelf.document.name == passage.document
            for number, each in shelf.structured.items()
            if each.kind is Kind.PRICE and each.heading == passage.heading
        ]

    def passages(self, reader: KnowledgeReader, numbers: Collection[int]) -> dict[int, Passage]:
        """Those of them that may be said."""
        return reader.passages([number for number in numbers if self.shelf_of(number)])

    def shelf_of(self, number: int) -> ValidDocuments | None:
        """None for a passage that may not be said today."""
        if number in self._overruled:
            return None
        return next((shelf for shelf in self.shelves if number in shelf.document.ids), None)

    def nearest(self, vector: Vectors, count: int) -> list[int]:
        found: list[tuple[float, int]] = []
        for shelf in self.shelves:
            if shelf.vectors is not None:
                likeness = shelf.vectors @ vector
                ids = shelf.document.ids
                likeness[[n - ids.start for n in self._overruled if n in ids]] = -np.inf
                rows = np.argpartition(-likeness, min(count, len(likeness) - 1))[:count]
                found += [(-likeness[row], ids[row]) for row in rows if likeness[row] > -np.inf]
        return [number for _, number in sorted(found)[:count]]

    def nearest_typed(self, vector: Vectors, least: float) -> list[Passage]:
        """The operator's typed answers that are at least so alike, the nearest first."""
        likeness = {
            number: float(own)
            for shelf in self.shelves
            if shelf.document.typed and shelf.vectors is not None
            for number, own in zip(shelf.document.ids, shelf.vectors @ vector, strict=True)
            if own >= least and number in self.typed
        }
        return [self.typed[n] for n in sorted(likeness, key=likeness.__getitem__, reverse=True)]


def refreshed(
    old: Catalogue | None,
    reader: KnowledgeReader,
    day: date,
    model: str,
    region: str,
    also: Sequence[str] = (),
) -> Catalogue:
    """Reads only the documents that have changed."""
    revision = reader.revision()
    if old and (old.revision, old.day, old.diary.region) == (revision, day, region):
        return old
    kept = {shelf.document: shelf for shelf in old.all_shelves} if old else {}
    documents = reader.documents()
    valid = (document for document in documents if document.validity.covers(day))
    shelves = [kept.get(d) or _shelf(d, reader, model, also) for d in valid]
    remarks = reader.passages(reader.search(language.opening.TELLING_WORDS, MAX_REMARKS))
    notices = [
        (passage, document.validity)
        for document, passage in reader.notices()
        if not document.validity.is_over(day)
    ]
    return Catalogue(revision, day, shelves, remarks, region, notices)


def _shelf(
    document: Document, reader: KnowledgeReader, model: str, also: Sequence[str]
) -> ValidDocuments:
    vectors = reader.vectors(document) if document.embedder == model else None
    passages = reader.passages_in(document)
    sample = [passages[number] for number in _spread(document.ids, Names.SAMPLE)]
    if not (document.typed or document.is_notice) and (code := written_in(sample, also)):
        theirs = list(passages.values())
        return ValidDocuments(document, None, {}, "", Names.found_in([]), [], code, theirs)
    title = sample[0].heading.partition(" > ")[0] if sample else ""
    if any(not passage.heading.startswith(title) for passage in sample):
        title = ""  # only the first of several sections
    structured = {n: p for n, p in passages.items() if document.typed or p.kind in _STRUCTURED}
    stated = disagreements.statements_in(passages)
    return ValidDocuments(document, vectors, structured, title, Names.found_in(sample), stated)


def _spread(ids: range, count: int) -> range:
    return ids[:: max(1, len(ids) // count)]


def _row(passage: Passage) -> tuple[str, int, str]:
    return passage.document, passage.paragraph, passage.subject


def texts(passages: Iterable[Passage]) -> list[str]:
    return list(dict.fromkeys(passage.text for passage in passages))
