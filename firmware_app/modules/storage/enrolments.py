"""How each visitor can be known again: a voiceprint, and the hash of a code."""

import hashlib
from collections.abc import Callable

import numpy as np
from sqlite_utils import Database

from firmware_app.contracts.identity import Enrolment, Voiceprint
from firmware_app.modules.storage.database import Provenance

ROUNDS = 100_000  # eight digits are few, so each try must be slow
_SELECT = (
    "SELECT id, name, keep_days, voiceprint, vectors, speech_s, code_hash "
    "FROM enrolments JOIN visitors USING (id)"
)


def put(db: Database, enrolment: Enrolment, code: str, provenance: Provenance) -> None:
    row = {"id": enrolment.visitor_id, "keep_days": enrolment.keep_days, **provenance}
    voice = enrolment.voiceprint
    db.execute(
        "INSERT INTO enrolments VALUES (:id, :keep_days, :voiceprint, :vectors, :speech_s, "
        ":code_hash, :author, :written_at, :category, :scope)",
        {
            **row,
            "voiceprint": voice and voice.vectors.astype("<f2").tobytes(),
            "vectors": voice and len(voice.vectors),
            "speech_s": voice and voice.speech_s,
            "code_hash": _hash(db, code) if code else None,
        },
    )


def set_code(db: Database, visitor_id: str, code: str, provenance: Provenance) -> None:
    db.execute(
        "UPDATE enrolments SET code_hash = ?, written_at = ? WHERE id = ?",
        [_hash(db, code), provenance["written_at"], visitor_id],
    )


def get(db: Database, visitor_id: str) -> Enrolment | None:
    row = db.execute(f"{_SELECT} WHERE id = ?", [visitor_id]).fetchone()
    return _enrolment(*row) if row else None


def with_code(db: Database, code: str) -> Enrolment | None:
    row = db.execute(f"{_SELECT} WHERE code_hash = ?", [_hash(db, code)]).fetchone()
    return _enrolment(*row) if row else None


def voices(db: Database, has_name: Callable[[str], bool]) -> list[Enrolment]:
    rows = db.execute(f"{_SELECT} WHERE voiceprint IS NOT NULL")
    return [_enrolment(*row) for row in rows if has_name(row[1])]


def _hash(db: Database, code: str) -> bytes:
    """One salt serves the whole file, since a code must be found without a name."""
    (salt,) = db.execute("SELECT salt FROM code_salt").fetchone()
    return hashlib.pbkdf2_hmac("sha256", code.encode(), salt, ROUNDS)


def _enrolment(
    key: str,
    name: str,
    keep_days: float,
    voiceprint: bytes | None,
    vectors: int,
    speech_s: float,
    code_hash: bytes | None,
) -> Enrolment:
    voice = None
    if voiceprint:
        values = np.frombuffer(voiceprint, "<f2").astype(np.float32)
        voice = Voiceprint(values.reshape(vectors, -1), speech_s)
    return Enrolment(key, name, keep_days, voice, code_hash is not None)
