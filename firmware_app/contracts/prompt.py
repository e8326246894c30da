"""The PC-Prompt, and the sections that it is composed of."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, TypeAlias

from firmware_app.contracts.intents import Intent
from firmware_app.contracts.percepts import Percept
from firmware_app.contracts.state import Stance, UserState
from firmware_app.contracts.surroundings import Surroundings

Role: TypeAlias = Literal["system", "user", "assistant"]


@dataclass(frozen=True)
class Message:
    role: Role
    content: str
    is_fixed: bool = False  # it is the persona's, and the same for every visitor


@dataclass(frozen=True)
class PromptContext:
    subject_id: str | None
    now: datetime
    user_state: UserState
    stance: Stance
    scene: Surroundings = Surroundings()  # noqa: RUF009 (frozen)


@dataclass(frozen=True)
class Section:
    name: str
    render: Callable[[PromptContext], str | None]
    # "first" opens the prompt. "ahead" follows the history, where a change costs few tokens, and is
    # read before the visitor speaks. "late" depends on their words, and goes with them.
    place: Literal["first", "ahead", "late"] = "ahead"


@dataclass(frozen=True)
class Dialogue:
    """One turn, as the modules refer to it over MCP."""

    id: str
    percept: Percept
    sections: dict[str, str]  # what a prompt would hold, if the turn came to need one


@dataclass(frozen=True)
class Prompt:
    messages: tuple[Message, ...]
    sections: dict[str, str]


@dataclass(frozen=True)
class Question:
    text: str  # able to stand alone, with any "it" filled in
    said: str = ""  # a follow-up in the visitor's own words, which are what the models get
    earlier: str = ""  # and the question that it follows
    intent: Intent | None = None  # domain reads it if it is not given
    told: tuple[str, ...] = ()  # passages that are not to be given again
    language: str = ""  # the visitor's, if the words have been translated

    @property
    def words(self) -> str:
        return self.said or self.text
