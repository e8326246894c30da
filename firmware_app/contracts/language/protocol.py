"""All that a language's folder provides."""

from typing import Protocol

from firmware_app.contracts.language.documents import Documents


class Language(Protocol):
    def line(self, key: str, /, **values: object) -> str:
        """A fixed line from the language's `lines` folder, with its values filled in."""

    def lines(self, key: str, /) -> tuple[str, ...]:
        """All the lines under a key, in order."""

    @property
    def documents(self) -> Documents: ...
