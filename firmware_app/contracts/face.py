"""What the face is doing at one instant."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from firmware_app.contracts.branding import Branding
from firmware_app.contracts.panel import PanelView
from firmware_app.contracts.sound import EarState

FPS = 30


class Activity(StrEnum):
    IDLE = "idle"
    LISTENING = "listening"
    THINKING = "thinking"
    SPEAKING = "speaking"


@dataclass(frozen=True)
class Pose:
    """The one description of the face. Angles are degrees, positive to its own right, or up."""

    shapes: Mapping[str, float] = field(default_factory=dict)  # ARKit names, 0 to 1
    gaze_yaw: float = 0.0  # relative to the head, so the two add up to where it looks
    gaze_pitch: float = 0.0
    head_yaw: float = 0.0
    head_pitch: float = 0.0
    head_roll: float = 0.0
    breath: float = 0.0  # 0 breathed out, 1 breathed in


@dataclass(frozen=True)
class Frame:
    """Everything on the screen. Drawing the same frame twice gives the same picture."""

    time_s: float
    pose: Pose
    activity: Activity
    heard: str = ""  # the visitor's caption
    saying: str = ""  # the avatar's caption: the reply up to the clause being played
    trouble: str = ""  # what is missing, such as the microphone
    ear: EarState | None = None  # None draws no buttons
    panel: PanelView | None = None  # None draws no touch controls
    is_asleep: bool = False
    branding: Branding = Branding()  # noqa: RUF009 (frozen)
