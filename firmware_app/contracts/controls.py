"""What a visitor can ask for by touch. Called by the reactive loop, so nothing here blocks."""

from typing import Protocol


class Controls(Protocol):
    def touch(self, on_control: bool) -> None:
        """Someone is at the screen. Called for every touch."""

    def type(self, text: str) -> object:
        """As if they had said it."""

    def choose(self, label: str, meaning: str) -> None:
        """A button in another language, whose words in Usher's own are known."""

    def set_language(self, code: str) -> None:
        """For this visit. "" is Usher's own."""

    def enter_code(self, code: str) -> None: ...

    def repeat(self) -> None: ...

    def call_staff(self) -> None: ...

    def set_volume(self, share: float) -> None:
        """Of the operator's volume, for this visit: 1 is as set."""

    def set_slow(self, slow: bool) -> None:
        """Slower speech, for this visit."""
