"""What the operator can ask of Usher. Each request is answered in plain JSON.

They are named tuples, since importing pydantic or even dataclasses slows `usher control pause`.
"""

from typing import Any, NamedTuple, TypeAlias


class GiveCommand(NamedTuple):
    """Gives a `Receipt`, which is a rejection if the fields do not make a `Command`."""

    fields: object


class ReadStatus(NamedTuple):
    """The orders in force, and all that waits for the operator."""


class ReadTrace(NamedTuple):
    search: dict[str, Any]  # the fields of a `Search`


class ReadDenials(NamedTuple):
    """What storage has refused to the modules."""


class ListVisitors(NamedTuple):
    """Those who are remembered."""


class ExportVisitor(NamedTuple):
    id: str


class ForgetVisitor(NamedTuple):
    id: str


class ResetPersonality(NamedTuple):
    """Undoes what experience has done to the traits."""


class ReadHealth(NamedTuple):
    """Only for a running appliance."""


class FinishVisit(NamedTuple):
    """Only for a running appliance."""


class SavePending(NamedTuple):
    """Writes the replies that have been waiting in memory to spare the card."""


class RestoreBackup(NamedTuple):
    file: str  # for a running appliance to read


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
    | SavePending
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
    SavePending: "save",
    RestoreBackup: "restore",
}
