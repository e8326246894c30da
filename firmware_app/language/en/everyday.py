"""Words that visitors use at any venue: the commonest in training/, by training.words."""

from functools import cache
from pathlib import Path


@cache
def everyday_words() -> frozenset[str]:
    return frozenset(Path(__file__).with_suffix(".txt").read_text("utf-8").split())
