"""What the operator can read: the state of things, and the trace. All of it is plain JSON."""

from typing import Any

from pydantic_core import to_jsonable_python

from firmware_app.contracts.escalation import Escalation, Progress
from firmware_app.contracts.storage import ControlStore, Search
from firmware_app.modules.control.operator.state import OperatorState
from firmware_app.modules.control.station import Station


async def stored_status(control_store: ControlStore) -> dict[str, Any]:
    """With no appliance running."""
    standing = to_jsonable_python(await control_store.standing())
    escalations = _unanswered(await control_store.escalations())
    return {"live": False, **standing, "escalations": escalations}


def _unanswered(escalations: list[Escalation]) -> list[dict[str, Any]]:
    return [to_jsonable_python(e) for e in escalations if e.progress is not Progress.ANSWERED]


async def live_status(station: Station) -> dict[str, Any]:
    operator_state = station.operator_state
    escalations = _unanswered(await operator_state.escalations.listed())
    for each in escalations:
        words = operator_state.escalations.words_of(each["number"])
        each |= {"heard": each["heard"] or words or None, "in_visit": words is not None}
    return {
        "escalations": escalations,
        **to_jsonable_python(operator_state.orders.standing),
        "live": True,
        "approvals": [
            {name: getattr(each, name) for name in ("number", "kind", "proposal", "heard")}
            for each in operator_state.approvals.waiting
        ],
        "actions": list(operator_state.actions.recent),
        "tracks": sorted(station.visit.presence.present),
        "attending": station.attended,
    }


async def stored_turns(control_store: ControlStore, search: Search) -> list[dict[str, Any]]:
    return [
        {"number": each.number, "at": each.at.isoformat(), **each.reply, **each.working}
        for each in await control_store.turns(search)
    ]


async def live_turns(operator_state: OperatorState, search: Search) -> list[dict[str, Any]]:
    await operator_state.archive()
    turns = await stored_turns(operator_state.control_store, search)
    for turn in turns:
        if private := operator_state.turn_log.confidential(turn["number"]):
            turn["during_visit"] = private
    return turns
