"""The microphone and the speaker, as the modules see them."""

from dataclasses import dataclass
from enum import Enum
from typing import Literal, Protocol, TypeAlias

from firmware_app.contracts.geometry import Geometry
from firmware_app.contracts.settings import Audio
from firmware_app.contracts.speech import Samples, Speech

Part: TypeAlias = Literal["microphone", "speaker"]


class Listener(Protocol):
    """Takes blocks of samples and their rate. Called by the audio callbacks: never blocks."""

    def hear(self, samples: Samples, rate: int) -> None: ...

    def played(self, samples: Samples, rate: int) -> None:
        """Every block that the loudspeaker is given, silent ones too."""


class ArrayListener(Listener, Protocol):
    """Hears an array's raw channels: a row for each instant, and a column for each capsule."""

    @property
    def geometry(self) -> Geometry: ...

    def turned(self, at: float) -> float:
        """How far the head had turned the array to the right, in degrees."""


class Yielding(Enum):
    """How a reply gives way to a visitor's voice, and its share of the usual volume."""

    NONE = 1.0
    LOWERED = 0.25
    STOPPED = 0.0  # it keeps its place


class Playback(Protocol):
    @property
    def starts_at(self) -> float | None:
        """The monotonic time at which the first sample leaves the loudspeaker, or None while
        that is unknown. It follows the device, so `now - starts_at` is the playback position."""


class Speaker(Protocol):
    def play(self, speech: Speech) -> Playback:
        """Queue speech behind whatever is playing."""

    def extend(self, playback: Playback, speech: Speech) -> None:
        """Give that speech again, with more of its sound. Until it is whole, playing waits."""

    def set_volume(self, volume: float) -> None: ...

    def set_share(self, share: float) -> None:
        """Of the operator's volume, at once."""

    def give_way(self, yielding: Yielding) -> None: ...

    def silence(self) -> None:
        """Drop all that has not been played, and give way no longer."""


@dataclass(frozen=True)
class Connected:
    """The devices for one part, by the names that `[audio]` takes."""

    in_use: str | None = None
    choices: tuple[str, ...] = ()


class SoundDevice(Protocol):
    """A microphone and a loudspeaker."""

    @property
    def speaker(self) -> Speaker: ...

    def start(self, listener: Listener, array: ArrayListener | None = None) -> None: ...

    def choose(self, settings: Audio) -> None:
        """Change over to these devices. Any thread may call this."""

    def connected(self, part: Part) -> Connected: ...

    def close(self) -> None: ...


@dataclass(frozen=True)
class EarState:
    voiced: bool = False  # a voice other than Usher's, at this instant
    muted: bool = False
    held: bool = False  # the talk button is down
    button_only: bool = False  # it listens only while that is so
    noisy: bool = False  # the room is loud enough for the button to be worth suggesting


class Microphone(Protocol):
    """Hearing, as the reactive loop and the buttons see it. Nothing here blocks."""

    @property
    def state(self) -> EarState: ...

    def hold(self, down: bool) -> None:
        """The talk button. Any thread may call this."""

    def toggle_mute(self, for_visit: bool = False) -> None:
        """Any thread may call this. A visitor's mute, on the screen, ends with their visit."""
