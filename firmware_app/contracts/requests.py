"""What the operator can ask of Usher. Each request is answered in plain JSON.

These are plain dataclasses, because importing pydantic would make `usher control pause` late.
"""

from dataclasses import dataclass
from typing import Any, TypeAlias


@dataclass(frozen=True)
class GiveCommand:
    """Gives a `Receipt`, which is a rejection if the fields do not make a `Command`."""

    fields: object


@dataclass(frozen=True)
class ReadStatus:
    pass


@dataclass(frozen=True)
class ReadTrace:
    search: dict[str, Any]  # the fields of a `Search`


@dataclass(frozen=True)
class ReadDenials:
    pass


@dataclass(frozen=True)
class ListVisitors:
    pass


@dataclass(frozen=True)
class ExportVisitor:
    id: str


@dataclass(frozen=True)
class ForgetVisitor:
    id: str


@dataclass(frozen=True)
class ResetPersonality:
    pass


@dataclass(frozen=True)
class ReadHealth:
    """This and the next two are only for a running appliance."""


@dataclass(frozen=True)
class FinishVisit:
    pass


@dataclass(frozen=True)
class RestoreBackup:
    file: str


Request: TypeAlias = (
    GiveCommand
    | ReadStatus
    | ReadTrace
    | ReadDenials
    | ListVisitors
    | ExportVisitor
    | ForgetVisitor
    | ResetPersonality
    | ReadHealth
    | FinishVisit
    | RestoreBackup
)
# On the socket a request is a JSON list of its name and its fields. The names stay as they are, so
# that a command can reach an appliance that was started before an upgrade.
REQUEST_NAMES: dict[type[Request], str] = {
    GiveCommand: "control",
    ReadStatus: "status",
    ReadTrace: "trace",
    ReadDenials: "denials",
    ListVisitors: "list",
    ExportVisitor: "export",
    ForgetVisitor: "forget",
    ResetPersonality: "reset",
    ReadHealth: "health",
    FinishVisit: "end_visit",
    RestoreBackup: "restore",
}
