"""What a check finds."""

from dataclasses import dataclass, field
from enum import StrEnum


class Grade(StrEnum):
    OK = "ok"
    NOTE = "note"  # not checked, or no fault
    WARNING = "warning"  # Usher runs, but not as well as it should
    FAILURE = "failure"  # Usher cannot run


@dataclass(frozen=True)
class Finding:
    check: str
    grade: Grade
    text: str
    cure: str = ""
    figures: dict[str, float | str] = field(default_factory=dict)


@dataclass(frozen=True)
class Check:
    """Makes the findings on one subject. A fault cannot be stated without its cure."""

    name: str

    def ok(self, text: str, **figures: float | str) -> Finding:
        return Finding(self.name, Grade.OK, text, "", figures)

    def note(self, text: str, cure: str = "", **figures: float | str) -> Finding:
        return Finding(self.name, Grade.NOTE, text, cure, figures)

    def warning(self, text: str, cure: str, **figures: float | str) -> Finding:
        return Finding(self.name, Grade.WARNING, text, cure, figures)

    def failure(self, text: str, cure: str, **figures: float | str) -> Finding:
        return Finding(self.name, Grade.FAILURE, text, cure, figures)


def cause_and_cure(message: object) -> tuple[str, str]:
    """Usher's own messages end with a sentence that says what to do."""
    cause, stop, cure = str(message).rpartition(". ")
    return (f"{cause}.", cure) if stop else (cure, "Restart Usher if this lasts.")
