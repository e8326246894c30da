"""The sample venues and the lines that only studies and tests use."""

from pathlib import Path

DATA = Path(__file__).parent / "data"
VENUES = Path(__file__).parent / "venues"  # the garden links to the one that ships with Usher
CONDUCT_CHECK = DATA / "conduct-check.jsonl"
LANGUAGES_CHECK = DATA / "languages-check.jsonl"


def utterances() -> list[str]:
    return (DATA / "utterances.txt").read_text("utf-8").splitlines()
