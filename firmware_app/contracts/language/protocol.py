"""All that a language's folder provides."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Protocol

if TYPE_CHECKING:  # a light command reads a line or the code, and should not wait for the rest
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


class Language(Protocol):
    code: str  # ISO 639-1. Its models are those under `languages.<code>` in models/manifest.toml
    search_tokeniser: str  # for SQLite's FTS5. A database keeps the one that it was made with
    statement_examples: Path  # a file for each kind of statement, which the sorter is fitted to

    def line(self, key: str, /, **values: object) -> str:
        """A fixed line from the language's `lines` folder, with its values filled in."""

    def lines(self, key: str, /) -> tuple[str, ...]:
        """All the lines under a key, in order."""

    def load(self) -> None:
        """Import now each part that a conversation needs, so that no visitor waits for one."""

    @property
    def text(self) -> Text: ...
    @property
    def hearing(self) -> Hearing: ...
    @property
    def speech(self) -> Speech: ...
    @property
    def questions(self) -> Questions: ...
    @property
    def answers(self) -> Answers: ...
    @property
    def character(self) -> Character: ...
    @property
    def opening(self) -> Opening: ...
    @property
    def venue(self) -> Venue: ...
    @property
    def memory(self) -> Memory: ...
    @property
    def identity(self) -> Identity: ...
    @property
    def safety(self) -> Safety: ...
    @property
    def model_text(self) -> ModelText: ...
    @property
    def translating(self) -> Translating: ...
    @property
    def documents(self) -> Documents: ...
