"""What the touch controls show at one instant."""

from dataclasses import dataclass, field, replace
from enum import Enum, auto

from firmware_app.contracts.response import Adjustment

CODE_DIGITS = 8
MAX_DRAFT_CHARACTERS = 200
VOLUMES = (0.35, 0.5, 0.7, 1.0, 1.25, 1.6)  # shares of the operator's
SLOW_PACE = 0.8
PACES = (0.65, SLOW_PACE, 1.0, 1.15)  # shares of the usual


class Page(Enum):
    """Only one is open at a time."""

    HOME = auto()
    KEYBOARD = auto()
    OPTIONS = auto()
    LANGUAGES = auto()
    CODE = auto()
    NOTICE = auto()
    KEYPAD = auto()
    PLACE = auto()


@dataclass(frozen=True, eq=False)  # by identity, as views are compared in every frame
class Picture:
    width: int
    height: int
    pixels: bytearray = field(repr=False)  # BGRA; cairo takes only a writable buffer


@dataclass(frozen=True)
class Card:
    name: str = ""
    degrees: float | None = None  # as in Showing: from the avatar's side
    picture: Picture | None = None
    qr_code: Picture | None = None  # one pixel to a module, with its quiet margin
    to_copy: tuple[str, ...] = ()


@dataclass(frozen=True)
class Delivery:
    """How Usher speaks to this visitor."""

    volume: float = 1.0
    pace: float = 1.0

    def adjusted(self, how: Adjustment | None) -> "Delivery":
        """Asked for in words, the volume takes two of the buttons' steps, to be plainly heard."""
        if how in (Adjustment.LOUDER, Adjustment.QUIETER):
            steps = 2 if how is Adjustment.LOUDER else -2
            return replace(self, volume=stepped(VOLUMES, self.volume, steps))
        if how:
            return replace(
                self, pace=stepped(PACES, self.pace, 1 if how is Adjustment.FASTER else -1)
            )
        return self


def stepped(scale: tuple[float, ...], value: float, steps: int) -> float:
    return scale[max(0, min(len(scale) - 1, scale.index(value) + steps))]


@dataclass(frozen=True)
class Preferences:
    """They last for one visit."""

    low: bool = False
    large: bool = False
    contrast: bool = False
    slow: bool = False
    volume: float = 1.0


@dataclass(frozen=True)
class Draft:
    text: str = field(default="", repr=False)
    shifted: bool = True
    symbols: bool = False


@dataclass(frozen=True)
class Listing:
    """One sitting of one of today's events."""

    name: str
    hours: str
    where: str
    until: float  # on the monotonic clock


@dataclass(frozen=True)
class Slide:
    """One step of the attract loop. With no event and nothing to ask, it is the welcome."""

    event: Listing | None = None
    asks: bool = False  # it offers one of the suggestions
    strength: float = 1.0  # its words fade in from 0, and out again


@dataclass(frozen=True)
class PanelView:
    page: Page = Page.HOME
    preferences: Preferences = Preferences()
    suggestions: tuple[str, ...] = ()
    turn: int = 0  # how often the suggestions have moved on to the next few
    yes_or_no: bool = False
    card: Card = Card()
    notice: str = ""
    code: str = field(default="", repr=False)
    digits: int = 0  # how many have been entered; which they are never reaches the screen
    draft: Draft = Draft()
    pressed: str = ""  # the control that was tapped a moment ago
    slide: Slide | None = None  # only while nobody is there
    language: str = ""  # of its words, if it is not Usher's own
    languages: tuple[tuple[str, str], ...] = ()  # the code and the name of each that is on offer
    original: str = ""  # the words that the reply translates
