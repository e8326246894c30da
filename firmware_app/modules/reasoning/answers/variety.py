"""Chooses among fixed lines that mean the same."""

from firmware_app.language import language


def varied(key: str, said: str) -> str:
    """One that the visit has not heard, or else the one that it heard longest ago."""
    lines = language.lines(key)
    first = len(said) % len(lines)  # as good as chance, and the same talk gets the same line
    return min(lines[first:] + lines[:first], key=said.rfind)
