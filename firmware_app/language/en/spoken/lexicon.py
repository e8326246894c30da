"""The operator's own pronunciations."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

# "don't" and "14.50" are single words, but a name is still itself in "Li's".
_WORD = re.compile(r"\d+(?:[.,:]\d+)+|\w+(?:'(?!s\b)\w+)*|\S")


@dataclass
class _Node:
    next: dict[str, "_Node"] = field(default_factory=dict)
    any_case: str | None = None
    capitals: str | None = None


def _words(text: str) -> list[re.Match[str]]:
    return list(_WORD.finditer(text.replace("’", "'")))


class Lexicon:
    """A tree of words, so the time does not grow with the number of entries."""

    def __init__(self, entries: Mapping[str, str]) -> None:
        self._root = _Node()
        for written, said in entries.items():
            node = self._root
            for word in _words(written):
                node = node.next.setdefault(word[0].casefold(), _Node())
            if written.isupper():
                node.capitals = said
            else:
                node.any_case = said

    def find(self, text: str) -> Iterator[tuple[int, int, str]]:
        """The start, end and pronunciation of each longest match, left to right."""
        words = _words(text)
        start = 0
        while start < len(words):
            node, longest, said = self._root, start, None
            for end in range(start, len(words)):
                if (child := node.next.get(words[end][0].casefold())) is None:
                    break
                node = child
                written = text[words[start].start() : words[end].end()]
                if node.capitals is not None and written.isupper():
                    longest, said = end, node.capitals
                elif node.any_case is not None:
                    longest, said = end, node.any_case
            if said is not None:
                yield words[start].start(), words[longest].end(), said
            start = longest + 1
