"""What reaches Usher from a visitor."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import TypeAlias

from firmware_app.contracts.conduct import EMERGENCIES, Concern
from firmware_app.contracts.scene import Utterance
from firmware_app.contracts.speech import Samples
from firmware_app.contracts.state import UserState
from firmware_app.contracts.surroundings import Surroundings


@dataclass(frozen=True)
class SpeechBegan:
    at: float  # monotonic
    by_button: bool = False
    on_standby: bool = False  # nothing but an emergency is being listened for


@dataclass(frozen=True, eq=False)
class SpeechPaused:
    """The voice has stopped, perhaps only for a breath."""

    samples: Samples  # since it began, at HEARING_RATE; none if the microphone has been muted
    at: float
    final: bool = False  # nothing more can follow: it was cut off, or the button was let go


@dataclass(frozen=True)
class Withdrawn:
    """In place of a pause: the voice that last began has turned out to be someone else's."""


class Sought(Enum):
    """What would make overheard talk a turn. An emergency always does."""

    ADDRESS = auto()  # any sign that it was for Usher
    NAME = auto()  # a call by name
    EMERGENCY = auto()  # nothing else, and its words go no further than capture


@dataclass(frozen=True, eq=False)
class Overheard:
    """Talk that did not seem to be for Usher has ended. Its words may yet show that it was."""

    samples: Samples
    span: Utterance
    sought: Sought = Sought.ADDRESS
    is_others: bool = False  # it was held back as other people's, and not just cut off or unheeded
    times_put_off: int = 0  # for the sake of a visitor's turn


Heard: TypeAlias = SpeechBegan | SpeechPaused | Withdrawn | Overheard


@dataclass(frozen=True)
class Percept:
    text: str  # with swearing and slurs masked, so that they are never shown, kept or repeated
    first_pass: UserState
    concern: Concern | None = None
    finished: float = 1.0  # the chance that the visitor has said all that they meant to
    scene: Surroundings = Surroundings()  # noqa: RUF009 (frozen)
    language: str = ""  # its code, if it is not the one that Usher thinks in
    wants_staff: bool = False  # read only in such a language
    original: str = ""  # their own words, if `text` is a translation

    @property
    def abusive(self) -> bool:
        return self.concern is Concern.ABUSE

    @property
    def is_emergency(self) -> bool:
        return self.concern in EMERGENCIES

    @property
    def addressed(self) -> bool:
        return not self.scene.verdict or self.scene.verdict.addressed
