"""The venue's sentences in other languages, by their words, so they outlast a replaced file."""

import json
from collections.abc import Collection, Iterable

from sqlite_utils import Database

from firmware_app.contracts.translations import Translation
from firmware_app.modules.storage.database import Provenance


class TranslationTable:
    def __init__(self, db: Database) -> None:
        self._db = db

    def usable(self, language: str, originals: Collection[str]) -> dict[str, str]:
        rows = self._db.execute(
            "SELECT original, text FROM translations WHERE language = ? AND fault = '' "
            "AND original IN (SELECT value FROM json_each(?))",
            [language, json.dumps(list(originals))],
        )
        return dict(rows.fetchall())

    def all_in(self, language: str) -> dict[str, Translation]:
        query = "SELECT original, text, fault, corrected FROM translations WHERE language = ?"
        return {
            original: Translation(language, original, text, fault, bool(corrected))
            for original, text, fault, corrected in self._db.execute(query, [language])
        }

    def put(self, translations: Iterable[Translation], by: Provenance) -> None:
        """The model's never replaces the operator's."""
        self._db.conn.executemany(
            "INSERT INTO translations VALUES (:language, :original, :text, :fault, :corrected, "
            ":author, :written_at, :category, :scope) ON CONFLICT DO UPDATE SET "
            "text = excluded.text, fault = excluded.fault, corrected = excluded.corrected, "
            "written_at = excluded.written_at WHERE excluded.corrected",
            (vars(each) | dict(by) for each in translations),
        )

    def drop(self, language: str, originals: Iterable[str]) -> None:
        self._db.conn.executemany(
            "DELETE FROM translations WHERE language = ? AND original = ?",
            ((language, original) for original in originals),
        )
