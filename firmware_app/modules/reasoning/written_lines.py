"""Chooses among the character's written lines, so that a visitor hears none of them twice."""

from collections import Counter

from firmware_app.contracts.settings import Persona
from firmware_app.contracts.talk import RIDDLE_MARK
from firmware_app.language import language
from firmware_app.modules.reasoning.last_replies import LastReplies

SUITING_A_MOOD = 3  # so many of a kind's lines are written for each mood


class WrittenLines:
    def __init__(self, persona: Persona, replies: LastReplies) -> None:
        self._persona = persona
        self._replies = replies
        self._uses: Counter[str] = Counter()

    def unheard(self, kind: str, lively: bool | None = None) -> str | None:
        """Visitors in turn start from different lines, so a queue does not hear one joke."""
        lines, said = language.character.lines(self._persona, kind, lively), self._replies.all_said
        first = len(lines) if lively is None else min(SUITING_A_MOOD, len(lines))
        start = self._uses[kind] % first
        self._uses[kind] += 1
        in_order = [*lines[start:first], *lines[:start], *lines[first:]]
        return next((line for line in in_order if _spoken(line) not in said), None)

    def next(self, kind: str) -> str:
        """For what must be said. When all have been heard, it is the one heard longest ago."""
        said = self._replies.all_said
        lines = language.character.lines(self._persona, kind)
        return self.unheard(kind) or min(lines, key=said.rfind)

    def in_character(self, text: str) -> str:
        return text if self._persona.staff else language.character.without_staff(text)


def _spoken(line: str) -> str:
    """A riddle is heard without its answer."""
    return line.partition(RIDDLE_MARK)[0].strip()
