"""Every setting, with its bounds and marks. config/defaults.toml has the defaults and meanings."""

from typing import Annotated, Literal, Self, TypeAlias

from pydantic import AfterValidator, Field, model_validator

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
from firmware_app.contracts.table import Line, Mark, Share, Table
from firmware_app.contracts.talk import LINE_KINDS, RIDDLE_MARK, TalkKind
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


def _sayable(lines: dict[str, list[str]]) -> dict[str, list[str]]:
    for kind, given in lines.items():
        if kind not in LINE_KINDS:
            raise ValueError(f"there are no lines called {kind!r}; use {', '.join(LINE_KINDS)}")
        for line in given:
            parts = line.split(RIDDLE_MARK)
            if kind == TalkKind.RIDDLE and (len(parts) != 2 or not all(map(str.strip, parts))):
                raise ValueError(f"write the riddle {line!r} as: question {RIDDLE_MARK} answer")
    return lines


WrittenLines: TypeAlias = Annotated[
    list[Annotated[str, Field(max_length=500, pattern=r"\w")]], Field(min_length=1, max_length=40)
]


class Persona(Table):
    preset: str
    name: Annotated[str, Field(min_length=1, max_length=40)]
    role: Line
    tone: Line
    backstory: Annotated[str, Field(max_length=600)]
    manner: Literal["", "warm", "curious", "formal", "playful", "dry"]
    staff: Annotated[str, Field(max_length=60)]
    lines: Annotated[dict[str, WrittenLines], AfterValidator(_sayable)]
    traits: Traits
    examples: Annotated[list[Example], Field(max_length=8)]


class Look(Table):
    character: Literal["elf", "owl", "concierge", "bear", "eyes"]
    skin: Colour
    eyes: Colour
    accent: Colour
    background: Colour
    logo: Annotated[str, Field(max_length=200)]
    idle_line: Annotated[str, Field(max_length=80)]
    attract: bool


class Display(Table):
    fullscreen: Annotated[bool, Mark.RESTART]
    width: Annotated[int, Field(ge=480, le=1920), Mark.RESTART]
    height: Annotated[int, Field(ge=480, le=1920), Mark.RESTART]
    rotation: Annotated[Literal[0, 90, 180, 270], Mark.LIVE, Mark.EDITABLE]


class Audio(Table):
    microphone: Annotated[str, Mark.LIVE]
    microphone_channel: Annotated[int, Field(ge=0, le=31), Mark.LIVE]
    speaker: Annotated[str, Mark.LIVE]
    volume: Annotated[Share, Mark.LIVE]


class Hearing(Table):
    speech_threshold: Annotated[float, Field(ge=0.1, le=0.95), Mark.RESTART]
    min_silence_ms: Annotated[int, Field(ge=0, le=3000)]
    end_silence_ms: Annotated[int, Field(ge=200, le=3000)]
    max_speech_s: Annotated[float, Field(ge=3, le=25)]
    echo: Annotated[Literal["cancel", "hardware", "half_duplex"], Mark.RESTART]
    echo_tail_ms: Annotated[int, Field(ge=0, le=2000)]
    hold_to_talk: bool
    noisy_db: Annotated[float, Field(ge=-80, le=0)]


class Buttons(Table):
    talk: Annotated[int, Field(ge=0, le=27)]
    mute: Annotated[int, Field(ge=0, le=27)]


class Speaking(Table):
    pace: Annotated[float, Field(ge=0.6, le=1.5)]
    pronunciations: Annotated[dict[Line, Line], Field(max_length=2000)]


class Talk(Table):
    context_tokens: Annotated[int, Field(ge=1024, le=8192), Mark.RESTART]
    history_tokens: Annotated[int, Field(ge=0, le=8192)]
    reply_tokens: Annotated[int, Field(ge=8, le=200)]
    temperature: Annotated[float, Field(ge=0, le=1.5)]
    seed: Annotated[int, Field(ge=0, lt=2**32), Mark.RESTART]
    visit_timeout_s: Annotated[float, Field(ge=5, le=3600), Mark.EDITABLE]

    @property
    def max_reply_tokens(self) -> int:
        """Past `reply_tokens`, a reply gets this long to finish its sentence."""
        return self.reply_tokens + 48


def _known_country(code: str) -> str:
    if code:
        import holidays  # only a venue that names its country pays for the import

        country, _, region = code.partition("-")
        try:
            holidays.country_holidays(country, region or None)
        except NotImplementedError:
            raise ValueError("no holidays are known for it; give a code like GB or US-CA") from None
    return code


class Answers(Table):
    caution: Share
    general_questions: bool
    country: Annotated[
        str, Field(pattern=r"^([A-Z]{2}(-[A-Z0-9]{1,3})?)?$"), AfterValidator(_known_country)
    ]


LanguageCode: TypeAlias = Literal["es", "fr", "de", "it", "pt"]


class Languages(Table):
    also: Annotated[list[LanguageCode], AfterValidator(lambda codes: list(dict.fromkeys(codes)))]


class Conduct(Table):
    emergency_message: Annotated[str, Field(max_length=500, pattern=r"\w")]
    banned_topics: Annotated[list[Line], Field(max_length=200)]
    operator_text_only: bool


class Privacy(Table):
    recognition: Literal["off", "on_request", "always"]


class Models(Table):
    talk: Annotated[str, Mark.RESTART]
    hear: Annotated[str, Mark.RESTART]
    voice: Annotated[str, Mark.EDITABLE]
    threads: Annotated[int, Field(ge=0, le=64), Mark.RESTART]


class Settings(Table):
    persona: Annotated[Persona, Mark.EDITABLE]
    look: Annotated[Look, Mark.LIVE, Mark.EDITABLE]
    display: Display
    audio: Annotated[Audio, Mark.EDITABLE]
    array: Annotated[Array, Mark.RESTART]
    camera: Annotated[Camera, Mark.RESTART]
    body: Annotated[ServoSettings, Mark.RESTART]
    touch: Annotated[Touchscreen, Mark.EDITABLE]
    hearing: Annotated[Hearing, Mark.EDITABLE]
    buttons: Annotated[Buttons, Mark.RESTART]
    speaking: Annotated[Speaking, Mark.EDITABLE]
    talk: Talk
    answers: Annotated[Answers, Mark.EDITABLE]
    languages: Annotated[Languages, Mark.EDITABLE]
    directions: Annotated[dict[Line, Degrees], Field(max_length=500), Mark.EDITABLE]
    links: Annotated[dict[Line, Link], Field(max_length=500), Mark.EDITABLE]
    conduct: Annotated[Conduct, Mark.EDITABLE]
    privacy: Annotated[Privacy, Mark.EDITABLE]
    social: Annotated[SocialSettings, Mark.EDITABLE]
    models: Models
    control: Annotated[ControlSettings, Mark.EDITABLE]
    lines: Annotated[dict[LineName, Output], Field(max_length=26), Mark.RESTART]
    retention: Annotated[Retention, Mark.EDITABLE]
    mcp: Annotated[Mcp, Mark.RESTART]
    console: Annotated[ConsoleSettings, Mark.LIVE]
    hours: Annotated[OpeningHours, Mark.LIVE, Mark.EDITABLE]
    clock: Annotated[ClockSettings, Mark.LIVE, Mark.EDITABLE]
    backup: Annotated[Backup, Mark.LIVE, Mark.EDITABLE]
    heat: Annotated[Heat, Mark.LIVE]

    @model_validator(mode="after")
    def _lines_are_distinct(self) -> Self:
        used = {self.buttons.talk: "buttons.talk", self.buttons.mute: "buttons.mute"}
        for name, line in self.lines.items():
            if name in [kind.value for kind in ActionKind]:
                raise ValueError(f"lines.{name} has the name of another action")
            if (other := used.setdefault(line.gpio, f"lines.{name}")) != f"lines.{name}":
                raise ValueError(f"lines.{name} and {other} both use GPIO {line.gpio}")
        if (staff_line := self.control.staff_line) and staff_line not in self.lines:
            raise ValueError(f"control.staff_line is {staff_line!r}, which is not under [lines]")
        return self
