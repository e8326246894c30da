"""What Usher can do in the venue besides talk."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Protocol

from firmware_app.contracts.control import Reason


class ActionKind(StrEnum):
    SHOW = "show"
    POINT = "point"
    CALL_STAFF = "call-staff"
    PULSE = "pulse"


@dataclass(frozen=True)
class Action:
    deed: ActionKind
    target: str = ""  # a place, or a line

    @property
    def name(self) -> str:
        """By which the operator allows or denies it."""
        return self.target if self.deed is ActionKind.PULSE else self.deed.value


ANY_NEWS = Action(ActionKind.CALL_STAFF, "again")  # only to hear what came of the last call


class Asker(StrEnum):
    STRANGER = "stranger"
    IDENTIFIED = "identified"
    OPERATOR = "operator"


@dataclass(frozen=True)
class Obstacle:
    """Why an action is not carried out."""

    reason: Reason
    why: str  # for the operator
    rule: str = ""  # the house rule that forbids it, in the operator's words


class Outputs(Protocol):
    """The GPIO lines that the operator has named. Nothing here waits."""

    def pulse(self, line: str) -> bool:
        """False if that line does not work. The pulse ends even if its caller hangs."""

    def release(self) -> None:
        """End every pulse now."""


class NoOutputs:
    def pulse(self, line: str) -> bool:
        return False

    def release(self) -> None:
        pass
