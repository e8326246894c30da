"""What the character says of itself, and the lines that are written for it."""

from collections.abc import Sequence
from typing import Protocol

from firmware_app.contracts.settings import Example, Persona


class Character(Protocol):
    def manner_of(self, persona: Persona) -> str:
        """The one that it names, or else the one nearest to its tone."""

    def written(self, manner: str, kind: str) -> tuple[str, ...]:
        """A manner's lines of one of the LINE_KINDS, with their placeholders."""

    def lines(self, persona: Persona, kind: str, lively: bool | None = None) -> list[str]:
        """Those in force, ready to say. Those that suit the mood come first, if one is given."""

    def examples(self, persona: Persona) -> Sequence[Example]:
        """The turns that the language model is to imitate."""

    def own_facts(self, persona: Persona) -> Sequence[str]:
        """What the backstory says of the character, in the first person."""

    def without_staff(self, text: str) -> str:
        """With each fixed line that speaks of the staff put in other words."""

    def speaks(self, others: Sequence[str]) -> str:
        """Which languages it speaks, given the codes of those that are turned on."""
