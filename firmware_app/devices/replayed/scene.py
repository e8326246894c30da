"""Reads a scene file and the sounds that it names, and decides when each of its cues is due."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Self

import numpy as np
import soundfile
import soxr
from pydantic import Field, ValidationError, model_validator

from firmware_app.contracts.commands import Command
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.hardware_settings import Array
from firmware_app.contracts.speech import Samples
from firmware_app.contracts.table import Table
from firmware_app.runtime.user_files import explain, read_text

ROOM_RATE = 24_000
MAX_SCENE_BYTES = 2_000_000
MAX_SECONDS = 4 * 3600
MAX_SOUND_S = 3600
USUAL_ARRAY = "respeaker-4-usb"

Seconds = Annotated[float, Field(ge=0, le=MAX_SECONDS)]
FileName = Annotated[str, Field(min_length=1, max_length=1000, pattern=r"^[^\x00]+$")]


class Echo(Table):
    gain: Annotated[float, Field(ge=0, le=10)] = 1.0
    delay_ms: Annotated[float, Field(ge=0, le=2000)] = 60.0
    room: FileName | None = None


class Noise(Table):
    file: FileName
    snr_db: Annotated[float, Field(ge=-20, le=100)] = 15.0


class Cue(Table):
    at: Seconds | None = None
    into_reply: Seconds | None = None
    after_reply: Seconds | None = None
    audio: FileName | None = None
    degrees: Annotated[float, Field(ge=-360, le=360)] | None = None
    type: Annotated[str, Field(min_length=1)] | None = None
    camera: FileName | None = None
    touch: bool = False
    tap: Annotated[list[str], Field(max_length=500)] | None = None
    control: Annotated[Command, Field(discriminator="command")] | None = None

    @property
    def sets_camera(self) -> bool:
        """True for `"camera": null` too, which is an empty room."""
        return "camera" in self.model_fields_set

    @model_validator(mode="after")
    def _one_time_and_something_to_do(self) -> Self:
        if [self.at, self.into_reply, self.after_reply].count(None) != 2:
            raise ValueError('a cue needs exactly one of "at", "into_reply" and "after_reply"')
        if not any((self.audio, self.type, self.touch, self.tap, self.control, self.sets_camera)):
            raise ValueError('a cue needs "audio", "type", "touch", "tap", "control" or "camera"')
        return self


class Script(Table):
    seconds: Annotated[float, Field(gt=0, le=MAX_SECONDS)]
    cues: Annotated[list[Cue], Field(max_length=10_000)]
    echo: Echo | None = None
    noise: Noise | None = None


@dataclass(frozen=True)
class Scene:
    script: Script
    sounds: dict[str, Samples]  # by the name that the script uses, at ROOM_RATE
    films: dict[str, Path] = field(default_factory=dict)  # likewise

    @property
    def has_camera(self) -> bool:
        return any(cue.sets_camera for cue in self.script.cues)

    def film(self, cue: Cue) -> Path | None:
        """What a cue that `sets_camera` shows it. None is an empty room."""
        return self.films[cue.camera] if cue.camera else None

    def array(self, stated: Array) -> Array:
        """A scene that places a voice gets an array, even if the settings state none."""
        is_wanted = any(cue.degrees is not None for cue in self.script.cues)
        if is_wanted and not (stated.preset or stated.microphones):
            return stated.model_copy(update={"preset": USUAL_ARRAY})
        return stated


def read_scene(path: Path) -> Scene:
    try:
        script = Script.model_validate_json(read_text(path, MAX_SCENE_BYTES))
    except ValidationError as error:
        raise UsherError(f"{path}: {explain(error)}. Correct the scene.") from error
    names = [cue.audio for cue in script.cues]
    names += [script.echo.room] if script.echo else []
    names += [script.noise.file] if script.noise else []
    for name in filter(None, names + [cue.camera for cue in script.cues]):
        if not (path.parent / name).is_file():
            raise UsherError(f"{path} names {path.parent / name}, which is missing. Correct it.")
    sounds = {name: read_sound(path.parent / name) for name in set(names) if name}
    films = {cue.camera: (path.parent / cue.camera).absolute() for cue in script.cues if cue.camera}
    if films:
        from firmware_app.devices.replayed.camera import check_film  # Pillow, only for a camera

        for film in films.values():
            check_film(film)
    return Scene(script, sounds, films)


def read_sound(path: Path, rate: int = ROOM_RATE) -> Samples:
    try:
        with soundfile.SoundFile(path) as file:
            if not 0 < file.frames <= MAX_SOUND_S * file.samplerate:
                raise UsherError(
                    f"{path} is empty or over {MAX_SOUND_S} s long. Use another sound."
                )
            mono = file.read(dtype="float32", always_2d=True).mean(axis=1)
            samples: Samples = soxr.resample(np.nan_to_num(mono), file.samplerate, rate)
    except soundfile.LibsndfileError as error:
        raise UsherError(f"{path} is not a sound file. Use WAV, FLAC, Ogg or MP3.") from error
    return samples


@dataclass
class ReplySpan:
    start: float
    end: float | None = None


class Schedule:
    """Its times are seconds after the start."""

    def __init__(self, cues: Sequence[Cue]) -> None:
        self._cues = cues
        self._waiting = list(range(len(cues)))
        self._fired_at = {-1: 0.0}
        self.replies: list[ReplySpan] = []

    def due(self, until: float) -> list[tuple[float, Cue]]:
        """The cues that fall before a time, each given once."""
        fired = []
        for index in list(self._waiting):
            at = self._time_of(index)
            if at is not None and at < until:
                self._waiting.remove(index)
                self._fired_at[index] = at
                fired.append((at, self._cues[index]))
        return fired

    def last_reply_end(self) -> float | None:
        """When the reply to the last cue ended, if every cue has been given and it has."""
        reply = None if self._waiting else self._reply_after(len(self._cues) - 1)
        return reply.end if reply else None

    def _time_of(self, index: int) -> float | None:
        cue = self._cues[index]
        if cue.at is not None:
            return cue.at
        reply = self._reply_after(index - 1)
        if reply and cue.into_reply is not None:
            return reply.start + cue.into_reply
        if reply and reply.end is not None and cue.after_reply is not None:
            return reply.end + cue.after_reply
        return None

    def _reply_after(self, index: int) -> ReplySpan | None:
        if index not in self._fired_at:
            return None
        return next((reply for reply in self.replies if reply.start >= self._fired_at[index]), None)
