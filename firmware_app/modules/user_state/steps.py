"""What enrolling and returning share: the means to know someone, and what a turn comes to."""

from dataclasses import dataclass

from firmware_app.contracts.identity import Enrolment, Step, Voiceprint, Want
from firmware_app.contracts.response import Move, Showing

ENROLLING = (Want.CONSENT, Want.NAME, Want.SPEECH)


@dataclass(frozen=True)
class Means:
    """By which this appliance can know someone again."""

    voice: bool
    code: bool


@dataclass(frozen=True, eq=False)
class Outcome:
    text: str
    step: Step | None = None  # the next one
    showing: Showing = Showing()  # noqa: RUF009 (frozen)
    after_answer: bool = False
    move: Move = Move.CHAT
    known: Enrolment | None = None  # who they have turned out to be
    voiceprint: Voiceprint | None = None  # what their later turns are checked against
