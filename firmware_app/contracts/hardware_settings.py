"""The settings of the sensors, the servos and the touch screen."""

from typing import Annotated, Literal, TypeAlias

from pydantic import Field

from firmware_app.contracts.table import Line, Table

Degrees: TypeAlias = Annotated[float, Field(ge=-180, le=360)]
Millimetres: TypeAlias = Annotated[float, Field(ge=-500, le=500)]
Link: TypeAlias = Annotated[str, Field(max_length=300, pattern=r"^https?://\S+$")]


class Capsule(Table):
    channel: Annotated[int, Field(ge=0, le=31)]
    right_mm: Millimetres
    forward_mm: Millimetres


class Array(Table):
    preset: Literal["", "respeaker-4-usb", "respeaker-xvf3800"]
    microphones: Annotated[list[Capsule], Field(max_length=16)]
    yaw_degrees: Degrees
    on_head: bool


class Camera(Table):
    source: Annotated[str, Field(min_length=1, max_length=1000)]
    fov_degrees: Annotated[float, Field(ge=20, le=170)]
    rotation: Literal[0, 90, 180, 270]
    mirrored: bool
    yaw_degrees: Degrees
    pitch_degrees: Annotated[float, Field(ge=-60, le=60)]
    on_head: bool
    near_m: Annotated[float, Field(ge=0.5, le=5)]


class ServoSettings(Table):
    rig: Annotated[str, Field(max_length=1000)]


class Touchscreen(Table):
    suggestions: Annotated[list[Line], Field(max_length=12)]
    low: bool
