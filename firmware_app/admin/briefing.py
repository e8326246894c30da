"""The operator's side of control, in plain JSON: commands in; receipts, status and traces out."""

import json
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_jsonable_python

from firmware_app.contracts.commands import COMMANDS, Command, Refusal, Rejected
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.storage import ControlStore, Search
from firmware_app.modules.control.control import Control
from firmware_app.modules.control.operator import status as reports
from firmware_app.modules.control.operator.commands import CommandRunner
from firmware_app.runtime.user_files import explain

_SEARCH = TypeAdapter(Search)


@dataclass(frozen=True)
class Briefing:
    control_store: ControlStore
    running: Control | None = None

    async def command(self, given: object) -> Any:
        try:
            command = _parsed(given)
            if not self.running:
                raise Rejected(
                    Refusal.NOT_RUNNING, "Usher is not running. Start it with `usher run`."
                )
        except Rejected as rejection:
            return to_jsonable_python(rejection.receipt)
        return to_jsonable_python(await CommandRunner(self.running).obey(command))

    async def status(self) -> dict[str, Any]:
        if not self.running:
            return await reports.stored_status(self.control_store)
        return await reports.live_status(self.running.station)

    async def trace(self, given: object) -> list[dict[str, Any]]:
        try:
            search = _SEARCH.validate_python(given)
        except ValidationError as error:
            raise UsherError(f"That is no search: {explain(error)}.") from error
        if not self.running:
            return await reports.stored_turns(self.control_store, search)
        return await reports.live_turns(self.running.station.operator_state, search)


def _parsed(given: object) -> Command:
    try:
        return COMMANDS.validate_json(json.dumps(given))
    except ValidationError as error:
        raise Rejected(Refusal.MALFORMED, f"{explain(error).lstrip(' =')}.") from error
