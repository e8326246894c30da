"""Takes a list of fixed lines in turn, so that no line comes twice running."""

from collections import Counter

from firmware_app.language import language


class Rotation:
    def __init__(self) -> None:
        self._uses: Counter[str] = Counter()

    def next(self, key: str) -> str:
        lines = language.lines(key)
        self._uses[key] += 1
        return lines[(self._uses[key] - 1) % len(lines)]
