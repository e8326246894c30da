"""What is said so that a visitor can be remembered or recognised."""

from dataclasses import dataclass
from typing import Literal, Protocol, TypeAlias

from firmware_app.contracts.settings import Settings

Wish: TypeAlias = Literal["remember", "recognise", "code", "new_code", "no_voice"]
Answer: TypeAlias = Literal[
    "yes", "no", "unclear", "child", "stop", "no_voice", "about_it", "again"
]


@dataclass(frozen=True)
class Introduction:
    """Read from every turn."""

    wishes: frozenset[Wish]
    name: str  # by which they expect to be known. "I'm Sam" alone claims none


@dataclass(frozen=True)
class StepReply:
    """Read only while they are being enrolled or recognised."""

    answers: frozenset[Answer]  # by all of the words: "Yes. Well, no." is no yes
    name: str  # if it answers a request for one
    corrected_name: str  # "No, it's Pam"
    backs_out: bool
    digresses: bool  # it asks about something else too


class Identity(Protocol):
    def introduction(self, text: str, after: str) -> Introduction: ...
    def step_reply(self, text: str) -> StepReply: ...
    def confirms(self, text: str, name: str) -> bool: ...
    def is_unfit(self, name: str) -> bool: ...
    def sound_of(self, name: str) -> str: ...
    def without_code(self, text: str) -> tuple[str, str]: ...
    def as_words(self, code: str) -> str: ...
    def consent(self, by_voice: bool, keep_days: float) -> str: ...
    def notice(
        self, settings: Settings, is_linked: bool, sends_words: bool
    ) -> tuple[str, dict[str, list[str]]]: ...
