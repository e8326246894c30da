"""English as a `Language`. Each part is imported on first use, so a light command stays quick."""

from __future__ import annotations

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from firmware_app.contracts.language.answers import Answers
    from firmware_app.contracts.language.character import Character
    from firmware_app.contracts.language.documents import Documents
    from firmware_app.contracts.language.hearing import Hearing
    from firmware_app.contracts.language.identity import Identity
    from firmware_app.contracts.language.memory import Memory
    from firmware_app.contracts.language.model_text import ModelText
    from firmware_app.contracts.language.opening import Opening
    from firmware_app.contracts.language.questions import Questions
    from firmware_app.contracts.language.safety import Safety
    from firmware_app.contracts.language.speech import Speech
    from firmware_app.contracts.language.text import Text
    from firmware_app.contracts.language.translating import Translating
    from firmware_app.contracts.language.venue import Venue
    from firmware_app.language.lines import Lines


class English:
    code = "en"
    search_tokeniser = "porter unicode61"
    statement_examples = Path(__file__).parent / "personal/examples"

    def line(self, key: str, /, **values: object) -> str:
        return self._lines.line(key, **values)

    def lines(self, key: str, /) -> tuple[str, ...]:
        return self._lines.lines(key)

    def load(self) -> None:
        for name, member in vars(English).items():
            if isinstance(member, cached_property) and name != "documents":
                getattr(self, name)

    @cached_property
    def _lines(self) -> Lines:
        from firmware_app.language.en.fixed import LINES

        return LINES

    @cached_property
    def text(self) -> Text:
        from firmware_app.language.en import text

        return text

    @cached_property
    def hearing(self) -> Hearing:
        from firmware_app.language.en import hearing

        return hearing

    @cached_property
    def speech(self) -> Speech:
        from firmware_app.language.en import speech

        return speech

    @cached_property
    def questions(self) -> Questions:
        from firmware_app.language.en import questions

        return questions

    @cached_property
    def answers(self) -> Answers:
        from firmware_app.language.en import answers

        return answers

    @cached_property
    def character(self) -> Character:
        from firmware_app.language.en import character

        return character

    @cached_property
    def opening(self) -> Opening:
        from firmware_app.language.en import opening

        return opening

    @cached_property
    def venue(self) -> Venue:
        from firmware_app.language.en import venue

        return venue

    @cached_property
    def memory(self) -> Memory:
        from firmware_app.language.en import memory

        return memory

    @cached_property
    def identity(self) -> Identity:
        from firmware_app.language.en import identity

        return identity

    @cached_property
    def safety(self) -> Safety:
        from firmware_app.language.en import safety

        return safety

    @cached_property
    def model_text(self) -> ModelText:
        from firmware_app.language.en import model_text

        return model_text

    @cached_property
    def translating(self) -> Translating:
        from firmware_app.language.en import translating

        return translating

    @cached_property
    def documents(self) -> Documents:
        from firmware_app.language.en.written import reader

        return reader
