"""Every setting, with its bounds. The default values are in config/defaults.toml."""

from typing import Annotated, Literal, Self, TypeAlias

from pydantic import Field, model_validator

from firmware_app.contracts.actions import ActionKind
from firmware_app.contracts.control_settings import (
    ControlSettings,
    LineName,
    Mcp,
    Output,
    Retention,
)
from firmware_app.contracts.hardware_settings import (
    Array,
    Camera,
    Degrees,
    Link,
    ServoSettings,
    Touchscreen,
)
from firmware_app.contracts.social_settings import SocialSettings
from firmware_app.contracts.table import Line, Share, Table
from firmware_app.contracts.upkeep_settings import (
    Backup,
    ClockSettings,
    ConsoleSettings,
    Heat,
    OpeningHours,
)

Colour: TypeAlias = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]


class Traits(Table):
    openness: Share
    conscientiousness: Share
    extraversion: Share
    agreeableness: Share
    neuroticism: Share


class Example(Table):
    visitor: Line
    reply: Line


class Persona(Table):
    preset: str
    name: Annotated[str, Field(min_length=1, max_length=40)]
    role: Line
    tone: Line
    backstory: Annotated[str, Field(max_length=600)]
    traits: Traits
    examples: Annotated[list[Example], Field(max_length=8)]


class Look(Table):
    skin: Colour
    eyes: Colour
    accent: Colour
    background: Colour


class Display(Table):
    fullscreen: bool
    width: Annotated[int, Field(ge=480, le=1920)]
    height: Annotated[int, Field(ge=480, le=1920)]
    rotation: Literal[0, 90, 180, 270]


class Audio(Table):
    microphone: str
    microphone_channel: Annotated[int, Field(ge=0, le=31)]
    speaker: str
    volume: Share


class Hearing(Table):
    speech_threshold: Annotated[float, Field(ge=0.1, le=0.95)]
    min_silence_ms: Annotated[int, Field(ge=0, le=3000)]
    end_silence_ms: Annotated[int, Field(ge=200, le=3000)]
    max_speech_s: Annotated[float, Field(ge=3, le=25)]
    echo: Literal["cancel", "hardware", "half_duplex"]
    echo_tail_ms: Annotated[int, Field(ge=0, le=2000)]
    hold_to_talk: bool
    noisy_db: Annotated[float, Field(ge=-80, le=0)]


class Buttons(Table):
    """BCM numbers of GPIO lines. 0 is no button."""

    talk: Annotated[int, Field(ge=0, le=27)]
    mute: Annotated[int, Field(ge=0, le=27)]


class Speaking(Table):
    pace: Annotated[float, Field(ge=0.6, le=1.5)]
    pronunciations: Annotated[dict[Line, Line], Field(max_length=2000)]


class Talk(Table):
    context_tokens: Annotated[int, Field(ge=1024, le=8192)]
    history_tokens: Annotated[int, Field(ge=0, le=8192)]
    reply_tokens: Annotated[int, Field(ge=8, le=200)]
    temperature: Annotated[float, Field(ge=0, le=1.5)]
    seed: Annotated[int, Field(ge=0, lt=2**32)]
    visit_timeout_s: Annotated[float, Field(ge=5, le=3600)]

    @property
    def max_reply_tokens(self) -> int:
        """Past `reply_tokens`, a reply gets this long to finish its sentence."""
        return self.reply_tokens + 48


class Answers(Table):
    caution: Share


class Conduct(Table):
    emergency_message: Annotated[str, Field(max_length=500, pattern=r"\w")]
    banned_topics: Annotated[list[Line], Field(max_length=200)]
    operator_text_only: bool


class Privacy(Table):
    recognition: Literal["off", "on_request", "always"]


class Models(Table):
    """Paths of the user's own models, or a shipped voice's name. Empty is the profile's."""

    talk: str
    hear: str
    voice: str
    threads: Annotated[int, Field(ge=0, le=64)]


class Settings(Table):
    persona: Persona
    look: Look
    display: Display
    audio: Audio
    array: Array
    camera: Camera
    body: ServoSettings
    touch: Touchscreen
    hearing: Hearing
    buttons: Buttons
    speaking: Speaking
    talk: Talk
    answers: Answers
    directions: Annotated[dict[Line, Degrees], Field(max_length=500)]
    links: Annotated[dict[Line, Link], Field(max_length=500)]
    conduct: Conduct
    privacy: Privacy
    social: SocialSettings
    models: Models
    control: ControlSettings
    lines: Annotated[dict[LineName, Output], Field(max_length=26)]
    retention: Retention
    mcp: Mcp
    console: ConsoleSettings
    hours: OpeningHours
    clock: ClockSettings
    backup: Backup
    heat: Heat

    @model_validator(mode="after")
    def _lines_are_distinct(self) -> Self:
        used = {self.buttons.talk: "buttons.talk", self.buttons.mute: "buttons.mute"}
        for name, line in self.lines.items():
            if name in [deed.value for deed in ActionKind]:
                raise ValueError(f"lines.{name} has the name of another action")
            if (other := used.setdefault(line.gpio, f"lines.{name}")) != f"lines.{name}":
                raise ValueError(f"lines.{name} and {other} both use GPIO {line.gpio}")
        if (bell := self.control.staff_line) and bell not in self.lines:
            raise ValueError(f"control.staff_line is {bell!r}, which is not under [lines]")
        return self
