"""Knowing who speaks: voiceprints, and what becomes of a turn once its speaker is known."""

import math
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Literal, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from firmware_app.contracts.percepts import Percept
from firmware_app.contracts.response import Scripted, Trust
from firmware_app.contracts.speech import Samples

Recognition: TypeAlias = Literal["off", "on_request", "always"]


@dataclass(frozen=True, eq=False)
class Voiceprint:
    """A measurement of a voice, which holds neither the sound nor the words."""

    vectors: NDArray[np.float32]  # means over the speech, so two prints can be averaged
    speech_s: float  # how much it was made from, without the pauses

    def joined(self, other: "Voiceprint | None") -> "Voiceprint":
        if not other:
            return self
        speech_s = self.speech_s + other.speech_s
        share = np.float32(self.speech_s / speech_s)
        return Voiceprint(self.vectors * share + other.vectors * (1 - share), speech_s)


class VoiceMeter(Protocol):
    def measure(self, samples: Samples) -> Voiceprint | None:
        """None if there is next to no speech."""

    def likeness(self, known: Voiceprint, heard: Voiceprint) -> float:
        """Higher for one person than for two. It takes microseconds, and any thread may ask."""


class Proof(Enum):
    VOICE = auto()
    CODE = auto()


@dataclass(frozen=True, eq=False)
class Claim:
    """That an enrolled visitor is here: on what evidence, and since when."""

    visitor_id: str
    name: str
    proof: Proof
    proved_at: float  # monotonic
    voiceprint: Voiceprint | None = None  # what their spoken turns are checked against
    track: int | None = None  # their face, which can cast doubt and never identifies
    witnesses: frozenset[int] = frozenset()  # all who were at the kiosk as it was proved

    @property
    def is_in_doubt(self) -> bool:
        """Something has happened since its proof that someone else may have done."""
        return self.proved_at == -math.inf

    def doubted(self) -> "Claim":
        return replace(self, proved_at=-math.inf)


class Want(Enum):
    CONSENT = auto()
    NAME = auto()
    SPEECH = auto()  # to make a voiceprint from
    WHO = auto()
    PROOF = auto()  # speech, to check against a name
    CONFIRMATION = auto()  # of Usher's own guess


@dataclass(frozen=True)
class Enrolment:
    """How a visitor can be known again."""

    visitor_id: str
    name: str
    keep_days: float  # as they were told when they consented
    voiceprint: Voiceprint | None
    has_code: bool


@dataclass(frozen=True, eq=False)
class Step:
    """Where enrolling, or being known again, stands between two turns."""

    want: Want
    by_voice: bool = True
    wording: str = ""  # of the consent
    unheard: str = ""  # what must have been played for a spoken answer to count
    name: str = ""
    voiceprint: Voiceprint | None = None  # of the speech so far
    guess: Enrolment | None = None
    tries: int = 0


@dataclass(eq=False)
class Identity:
    """Who one visit is with. It is in memory only, and goes with the visit."""

    declared: str | None = None  # by whoever runs a typed chat, which needs no proof
    claim: Claim | None = None
    voices: dict[str, Claim] = field(default_factory=dict)  # whom a voice alone would bring back
    scraps: Voiceprint | None = None  # of turns too short to judge, which add up
    guessed: set[str] = field(default_factory=set)  # whom Usher has asked about
    step: Step | None = None
    step_ends_at: float = -math.inf
    put_off: str = ""  # a private request that waits for proof
    is_erased: bool = False  # so nothing of the visit may stay

    @property
    def subject(self) -> str | None:
        return self.declared or (self.claim.visitor_id if self.claim else None)

    def sign_out(self) -> None:
        self.claim, self.step, self.put_off = None, None, ""


class CurrentVisit(Protocol):
    """Control swaps the identity with the visit, so it is never held between two calls."""

    @property
    def identity(self) -> Identity: ...


@dataclass(frozen=True, eq=False)
class Utterance:
    """A turn that is certain."""

    percept: Percept
    is_spoken: bool = False
    voiceprint: Voiceprint | None = None
    code: str = ""  # it has been taken out of the percept
    after: str = ""  # what was played of the reply before it
    present: frozenset[int] = frozenset()  # the tracks of those who have stopped at the kiosk


@dataclass(frozen=True)
class SpeakerCheck:
    """What knowing the speaker adds to a turn. For most turns that is nothing."""

    reply: Scripted | None = None
    after_answer: bool = False  # the words have an answer of their own, which comes first
    trust: Trust = Trust.NONE
