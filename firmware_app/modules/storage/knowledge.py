"""The venue's documents and passages in SQLite. Each instance lives for one transaction."""

import json
from collections.abc import Collection, Sequence
from datetime import date

import numpy as np
from pydantic import TypeAdapter
from sqlite_utils import Database

from firmware_app.contracts.blocks import LeftOut
from firmware_app.contracts.documents import Correction, Kind, Passage
from firmware_app.contracts.knowledge import Document, Draft, Validity, Vectors
from firmware_app.modules.storage.database import Provenance
from firmware_app.modules.storage.translations import TranslationTable

# A passage's id is its document's number times this, plus its position in the document.
IDS_PER_DOCUMENT = 1 << 20
STORED_FLOAT = "<f2"
_PASSAGE = TypeAdapter(Passage)
_LEFT_OUT = TypeAdapter(list[LeftOut])
_CORRECTIONS = TypeAdapter(list[Correction])


class KnowledgeTables:
    def __init__(self, db: Database) -> None:
        self._db = db
        self.translations = TranslationTable(db)

    def revision(self) -> int:
        return int(self._db.execute("SELECT number FROM knowledge_revision").fetchone()[0])

    def documents(self) -> list[Document]:
        rows = self._db.execute(
            "SELECT name, number * ?, passages, written_at, first_day, last_day, typed, embedder, "
            "coalesce(sequence, number) FROM documents LEFT JOIN origins ON document = number "
            "ORDER BY typed, name",
            [IDS_PER_DOCUMENT],
        )
        return [
            Document(name, range(n, n + count), at, _validity(first, last), bool(typed), *rest)
            for name, n, count, at, first, last, typed, *rest in rows
        ]

    def left_out(self, document: Document) -> list[LeftOut]:
        query = "SELECT left_out FROM origins WHERE document = ?"
        row = self._db.execute(query, [_number(document)]).fetchone()
        return _LEFT_OUT.validate_json(row[0]) if row else []

    def corrections(self, document: Document) -> list[Correction]:
        query = "SELECT corrections FROM origins WHERE document = ? AND corrections NOT NULL"
        row = self._db.execute(query, [_number(document)]).fetchone()
        return _CORRECTIONS.validate_json(row[0]) if row else []

    def notices(self) -> list[tuple[Document, Passage]]:
        return [
            (document, passage)
            for document in sorted(self.documents(), key=lambda each: each.sequence)
            if document.is_notice
            for passage in self.passages_in(document).values()
        ]

    def vectors(self, document: Document) -> Vectors:
        (stored,) = self._db.execute(
            "SELECT vectors FROM vectors WHERE document = ?", [_number(document)]
        ).fetchone()
        return np.frombuffer(stored, STORED_FLOAT).reshape(len(document.ids), -1).astype(np.float32)

    def passages_in(self, document: Document, kinds: Collection[Kind] = ()) -> dict[int, Passage]:
        rows = self._db.execute(
            "SELECT id, body FROM passages WHERE id >= ? AND id < ? "
            "AND kind IN (SELECT value FROM json_each(?)) ORDER BY id",
            [document.ids.start, document.ids.stop, json.dumps(list(kinds or Kind))],
        )
        return {number: _PASSAGE.validate_json(body) for number, body in rows}

    def passages(self, ids: Collection[int]) -> dict[int, Passage]:
        rows = self._db.execute(
            "SELECT id, body FROM passages WHERE id IN (SELECT value FROM json_each(?))",
            [json.dumps(list(ids))],
        )
        return {number: _PASSAGE.validate_json(body) for number, body in rows}

    def search(self, terms: Sequence[str], limit: int) -> list[int]:
        if not terms:
            return []
        rows = self._db.execute(
            "SELECT rowid FROM passages_fts(?) ORDER BY rank LIMIT ?",
            [" OR ".join(map(_phrase, terms)), limit],
        )
        return [number for (number,) in rows]

    def frequency(self, term: str, at_most: int) -> int:
        query = "SELECT count(*) FROM (SELECT 1 FROM passages_fts(?) LIMIT ?)"
        return int(self._db.execute(query, [_phrase(term), at_most]).fetchone()[0])

    def translated(self, language: str, originals: Collection[str]) -> dict[str, str]:
        return self.translations.usable(language, originals)

    def put(self, draft: Draft, provenance: Provenance, revising: Document | None = None) -> None:
        """Replaces any document of the same name. A revision keeps the age of what it revises."""
        left_out = self.left_out(revising) if revising else list(draft.left_out)
        self.remove(draft.name)
        number = self._db.execute(
            "INSERT INTO documents VALUES (NULL, :name, :passages, :first, :last, :typed, "
            ":embedder, :author, :written_at, :category, :scope) RETURNING number",
            {
                "name": draft.name,
                "passages": len(draft.passages),
                "first": _day(draft.validity.first_day),
                "last": _day(draft.validity.last_day),
                "typed": draft.typed,
                "embedder": draft.embedder,
                **provenance,
                **({"written_at": revising.added} if revising else {}),
            },
        ).fetchone()[0]
        self._db.execute(
            "INSERT INTO origins VALUES (?, ?, ?, ?)",
            [
                number,
                revising.sequence if revising else number,
                _LEFT_OUT.dump_json(left_out),
                _CORRECTIONS.dump_json(list(draft.corrections), exclude_defaults=True),
            ],
        )
        first_id = number * IDS_PER_DOCUMENT
        self._db.conn.executemany(
            "INSERT INTO passages VALUES (?, ?, ?)",
            (
                (passage_id, passage.kind, _PASSAGE.dump_json(passage, exclude_defaults=True))
                for passage_id, passage in enumerate(draft.passages, first_id)
            ),
        )
        self._db.conn.executemany(
            "INSERT INTO passages_fts (rowid, words) VALUES (?, ?)",
            enumerate(draft.search_texts, first_id),
        )
        self._db.execute("INSERT INTO vectors VALUES (?, ?)", [number, _packed(draft.vectors)])
        self._changed()

    def replace_vectors(self, document: Document, vectors: Vectors, embedder: str) -> None:
        number = _number(document)
        self._db.execute("UPDATE documents SET embedder = ? WHERE number = ?", [embedder, number])
        self._db.execute(
            "UPDATE vectors SET vectors = ? WHERE document = ?", [_packed(vectors), number]
        )
        self._changed()

    def remove(self, name: str) -> bool:
        """Whether there was such a document."""
        found = self._db.execute("DELETE FROM documents WHERE name = ? RETURNING number", [name])
        for (number,) in found.fetchall():
            span = [number * IDS_PER_DOCUMENT, (number + 1) * IDS_PER_DOCUMENT]
            self._db.execute("DELETE FROM passages WHERE id >= ? AND id < ?", span)
            self._db.execute("DELETE FROM passages_fts WHERE rowid >= ? AND rowid < ?", span)
            self._db.execute("DELETE FROM vectors WHERE document = ?", [number])
            self._db.execute("DELETE FROM origins WHERE document = ?", [number])
            self._changed()
            return True
        return False

    def _changed(self) -> None:
        self._db.execute("UPDATE knowledge_revision SET number = number + 1")


def _phrase(term: str) -> str:
    """Quoted, so that nothing in it is taken for the query language."""
    return '"{}"'.format(term.replace('"', '""').replace("\0", " "))


def _number(document: Document) -> int:
    return document.ids.start // IDS_PER_DOCUMENT


def _packed(vectors: Vectors) -> bytes:
    return vectors.astype(STORED_FLOAT).tobytes()


def _day(day: date | None) -> str | None:
    return day.isoformat() if day else None


def _validity(*days: str | None) -> Validity:
    return Validity(*(date.fromisoformat(day) if day else None for day in days))
