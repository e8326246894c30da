"""Hearing, as the reactive loop and the buttons see it. Nothing here blocks."""

from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class EarState:
    voiced: bool = False  # a voice other than Usher's, at this instant
    muted: bool = False
    held: bool = False  # the talk button is down
    button_only: bool = False  # it listens only while that is so
    noisy: bool = False  # the room is loud enough for the button to be worth suggesting


class Microphone(Protocol):
    @property
    def state(self) -> EarState: ...

    def hold(self, down: bool) -> None:
        """The talk button. Any thread may call this."""

    def toggle_mute(self, for_visit: bool = False) -> None:
        """Any thread may call this. A visitor's mute, on the screen, ends with their visit."""
