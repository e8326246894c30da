"""The rig file, the servos as the face sees them, and a servo board as the servos see it."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Protocol, TypeAlias

from pydantic import Field

from firmware_app.contracts.face import Pose
from firmware_app.contracts.table import Table

HEAD = ("head_yaw", "head_pitch", "head_roll")
ANGLES = (*HEAD, "gaze_yaw", "gaze_pitch")
_PAIRED = """
    browDown browOuterUp cheekSquint eyeBlink eyeLookDown eyeLookIn eyeLookOut eyeLookUp eyeSquint
    eyeWide jaw mouth mouthDimple mouthFrown mouthLowerDown mouthPress mouthSmile mouthStretch
    mouthUpperUp noseSneer"""
_SINGLE = """
    browInnerUp cheekPuff jawForward jawOpen mouthClose mouthFunnel mouthPucker mouthRollLower
    mouthRollUpper mouthShrugLower mouthShrugUpper tongueOut"""
SHAPES = (
    *(name + side for name in _PAIRED.split() for side in ("Left", "Right")),
    *_SINGLE.split(),
)
CHANNELS = (*ANGLES, "breath", *SHAPES)

Value: TypeAlias = Annotated[float, Field(ge=-180, le=180)]  # degrees, or a share of 1
Span: TypeAlias = Annotated[list[Value], Field(min_length=2, max_length=2)]
Band: TypeAlias = Annotated[float, Field(ge=0, le=180)]
Pulse: TypeAlias = Annotated[float, Field(ge=300, le=3000)]


class Board(Table):
    bus: Annotated[int, Field(ge=0, le=255)] = 1
    address: Annotated[int, Field(ge=0x40, le=0x7F)] = 0x40
    frequency_hz: Annotated[float, Field(ge=40, le=400)] = 50


class Servo(Table):
    """As it is written. What is left out depends on the channel."""

    follows: str
    board: str | None = None
    output: Annotated[int, Field(ge=0, le=15)]
    ends: Span | None = None
    ends_us: Annotated[list[Pulse], Field(min_length=2, max_length=2)]
    rest: Value | None = None
    rest_us: Pulse | None = None
    inverted: bool = False
    travel: Span | None = None
    speed: Annotated[float, Field(gt=0, le=2000)] | None = None
    dead_band: Band | None = None
    listening_dead_band: Band | None = None
    release_s: Annotated[float, Field(ge=0.2, le=3600)] | None = None


class RigFile(Table):
    """Which servo follows which channel of the Pose, and within what limits."""

    carries_screen: bool = False
    boards: Annotated[dict[str, Board], Field(max_length=8)] = {}  # noqa: RUF012 (copied)
    servos: Annotated[dict[str, Servo], Field(min_length=1, max_length=64)]


@dataclass(frozen=True)
class Mount:
    """A servo, checked and complete. Values are in its channel's unit."""

    name: str
    follows: str
    board: Board
    output: int
    values: tuple[float, ...]  # rising
    pulses_us: tuple[float, ...]  # one for each value; falling if the servo is inverted
    rest: float
    travel: tuple[float, float]
    speed: float  # a second
    dead_band: float
    listening_dead_band: float
    release_s: float = math.inf


@dataclass(frozen=True)
class Rig:
    mounts: tuple[Mount, ...]
    carries_screen: bool = False


@dataclass(frozen=True)
class Neck:
    reach_deg: float = 0.0  # how far a servo can turn the head to one side
    carries_screen: bool = False


class Servos(Protocol):
    @property
    def neck(self) -> Neck: ...

    def follow(self, pose: Pose, listening: bool = False) -> Pose:
        """Hand over the latest pose, and get what is left of it to draw. Never blocks."""

    def park(self) -> None:
        """Go to rest until the next pose. That none comes meanwhile is no fault."""

    def steady(self) -> None:
        """The screen has been touched. If the head carries it, it holds still for a while."""

    def angles(self, at: float) -> tuple[float, float]:
        """The `HeadAngles` of the last half minute."""


class Outputs(Protocol):
    """An open board. Any call may raise OSError."""

    @property
    def step_us(self) -> float:
        """Every pulse is a whole number of these."""

    def last_pulse_us(self, output: int) -> float | None:
        """What it was last given, even by an earlier run, or None after a power cut."""

    def send(self, output: int, pulse_us: float, powered: bool) -> None:
        """A servo that is not `powered` gets no pulses, so it goes limp and quiet."""

    def check(self) -> None:
        """Raise OSError unless the board is still there and set up."""

    def close(self) -> None: ...


Connect: TypeAlias = Callable[[Board], Outputs]
