"""What Usher passes to the operator, and the news of it that the visitor is given."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto

from firmware_app.contracts.conduct import Concern


class Matter(StrEnum):
    EMERGENCY = auto()
    PERSON = auto()  # a visitor asks for one
    COMPLAINT = auto()
    FAULT = auto()  # something at the venue is broken, spilled or dirty
    FAILURE = auto()  # several turns running
    CONFLICT = auto()  # between the operator's own rules


class Progress(StrEnum):
    WAITING = auto()
    SEEN = auto()
    ANSWERED = auto()


@dataclass(frozen=True)
class Escalation:
    """It outlasts the visit, and is linked to no visitor."""

    number: int
    matter: Matter
    raised_at: datetime
    detail: str = ""
    progress: Progress = Progress.WAITING
    kind: Concern | None = None  # of an emergency
    heard: str | None = None  # the words of an emergency or a report, until it is answered


class News(StrEnum):
    WORDS = auto()  # the operator's, for anyone
    REPLY = auto()  # the operator's, for this visitor
    ANSWER = auto()  # the same, to an escalation
    RULE = auto()
    STRUGGLING = auto()
    SENT = auto()
    REPORTED = auto()
    COMPLAINED = auto()
    ALERTED = auto()
    UNSEEN = auto()
    SEEN = auto()
    NOT_SENT = auto()
    NOT_APPROVED = auto()
    ASKING_LEAVE = auto()
    DONE = auto()
    NOT_ALLOWED = auto()
    NOT_POSSIBLE = auto()


@dataclass(frozen=True)
class Announcement:
    """Something that control has the visitor told. Reasoning words it."""

    news: News
    text: str = ""  # the operator's words that go with it
    number: int | None = None  # of the escalation that it is news of
    about: Concern | Matter | None = None  # named only when the visit has raised several things
