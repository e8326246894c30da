"""A stream of characters that can be read ahead, as far as a decision needs and no further."""

from collections.abc import Callable, Iterable, Iterator


class Lookahead:
    """Its users see characters alone, so nothing they do depends on how the text was split."""

    def __init__(self, pieces: Iterable[str]) -> None:
        self._source: Iterator[str] = (char for piece in pieces for char in piece)
        self._ahead: list[str] = []

    def __iter__(self) -> Iterator[str]:
        return iter(self.take, "")

    def peek(self, offset: int = 0) -> str:
        """One character, or nothing past the end."""
        while len(self._ahead) <= offset:
            if not (char := next(self._source, "")):
                return ""
            self._ahead.append(char)
        return self._ahead[offset]

    def take(self, count: int = 1) -> str:
        if count:
            self.peek(count - 1)
        taken = "".join(self._ahead[:count])
        del self._ahead[:count]
        return taken

    def at(self, prefix: str, offset: int = 0) -> bool:
        """Whether the lower-case `prefix` comes next, in either case."""
        return all(self.peek(offset + i).lower() == char for i, char in enumerate(prefix))

    def run(self, test: Callable[[str], bool], offset: int = 0, limit: int = 40) -> str:
        """The characters ahead that pass `test`. They stay unread."""
        found = ""
        while len(found) < limit and (char := self.peek(offset + len(found))) and test(char):
            found += char
        return found

    def skip_past(self, ending: str) -> None:
        while self.peek() and not self.at(ending):
            self.take()
        self.take(len(ending))

    def push(self, text: str) -> None:
        """Puts `text` in front of what is unread."""
        self._ahead[:0] = text

    def close(self) -> None:
        self._source, self._ahead = iter(()), []
