"""The one stemmer, for telling whether two words are forms of the same word."""

from functools import lru_cache

from snowballstemmer.english_stemmer import EnglishStemmer  # type: ignore[import-untyped]


@lru_cache(maxsize=16384)
def stem(word: str) -> str:
    """What the forms of a lower-case word share. It is for matching and may not be a word."""
    # A stemmer keeps the word that it is working on, so threads cannot share one.
    return str(EnglishStemmer().stemWord(word))
