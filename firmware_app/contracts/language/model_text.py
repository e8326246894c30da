"""What the language's fitted text models are shown."""

from typing import Protocol

from firmware_app.contracts.documents import Passage, Place

LINE_WORDS = 8  # a passage as short as this may be a line of a list


def runs_on(first: Passage, second: Passage) -> bool:
    """Whether they are neighbours in prose: in one paragraph, or as short lines under a heading."""
    here, there = ((each.document, each.heading, each.question) for each in (first, second))
    if here != there:
        return False
    is_line = min(len(each.text.split()) for each in (first, second)) <= LINE_WORDS
    return not second.subject and (first.paragraph == second.paragraph or is_line)


class ModelText(Protocol):
    def question(self, words: str, earlier: str = "") -> str: ...
    def for_intents(self, words: str) -> str: ...
    def own_statement(self, statement: str) -> str: ...
    def own_note(self, statement: str) -> str: ...
    def for_concerns(self, words: str) -> list[str]: ...
    def indexed(self, passage: Passage, place: Place | None) -> str: ...
    def note(self, passage: Passage, place: Place | None, before: Passage | None) -> str: ...
    def for_the_judge(self, asked: str, noted: str) -> str: ...
