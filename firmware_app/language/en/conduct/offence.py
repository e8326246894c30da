"""Swearing, slurs and insults."""

from pathlib import Path

from firmware_app.contracts.conduct import EMERGENCIES, Concern
from firmware_app.language.en import patterns

MASK = "****"
_PATTERNS = patterns.load(Path(__file__).with_name("offence.toml"))


def masked(text: str) -> str:
    return _PATTERNS["foul"].sub(MASK, text)


def is_abuse(text: str) -> bool:
    """Swearing alone is not: "where the **** is the lift?" deserves an answer."""
    return bool(_PATTERNS["abuse"].search(text.replace("’", "'")))


def with_abuse(concern: Concern | None, text: str) -> Concern | None:
    """Slurs and outright insults are closed forms, and outrank all but an emergency."""
    return Concern.ABUSE if concern not in EMERGENCIES and is_abuse(text) else concern
