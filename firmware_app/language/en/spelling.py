"""Spells a word of the last reply."""

import re

from firmware_app.language.en.asking.topics import topic_words
from firmware_app.language.en.everyday import everyday_words
from firmware_app.language.en.words import plain

MAX_LETTERS = 40
_WORD = re.compile(r"[^\W_][\w@.'’/-]*[^\W_]")
_SIGNS = {"@": "at", ".": "dot", "-": "dash", "_": "underscore", "/": "slash"}
_ASKING = frozenset({"spell", "spelled", "spelt", "spelling", "letter", "letters", "write", "word"})


def word_to_spell(request: str, reply: str) -> str:
    """Only ever one of the reply's: the one that is asked for, or else the hardest to guess."""
    found = [each for each in _WORD.findall(reply) if len(each) <= MAX_LETTERS]
    wanted = set(topic_words(request)) - _ASKING

    def hardness(word: str) -> tuple[bool, bool, bool, bool, int]:
        is_rare = plain(word) not in everyday_words() and any(map(str.isalpha, word))
        is_code = is_rare and not word.replace("-", "").isalpha()
        is_code |= word[1:] != word[1:].lower() and "-" not in word
        is_name = word[0].isupper() and not reply.startswith(word)
        return is_rare and plain(word) in wanted, is_code, is_rare and is_name, is_rare, len(word)

    return max(found, key=hardness, default="")


def spelled(word: str) -> str:
    """Capitals are named only in a word that is not written as a name is, such as a password."""
    has_case = word[1:] != word[1:].lower() and not word.isupper()
    letters = (
        _SIGNS.get(each) or f"{'capital ' * (has_case and each.isupper())}{each.upper()}"
        for each in word
        if each not in "'’"
    )
    return f"{word} is spelled {', '.join(letters)}."
