"""What the operator can read: the state of things, and the trace. All of it is plain JSON."""

from typing import Any

from pydantic_core import to_jsonable_python

from firmware_app.contracts.escalation import Escalation, Progress
from firmware_app.contracts.storage import Ledger, Search
from firmware_app.modules.control.operator.office import Office
from firmware_app.modules.control.station import Station


async def stored_status(ledger: Ledger) -> dict[str, Any]:
    """With no appliance running."""
    standing = to_jsonable_python(await ledger.standing())
    return {"live": False, **standing, "escalations": _unanswered(await ledger.escalations())}


def _unanswered(escalations: list[Escalation]) -> list[dict[str, Any]]:
    return [to_jsonable_python(e) for e in escalations if e.progress is not Progress.ANSWERED]


async def live_status(station: Station) -> dict[str, Any]:
    office = station.office
    escalations = _unanswered(await office.escalations.listed())
    for each in escalations:
        words = office.escalations.words_of(each["number"])
        each |= {"heard": each["heard"] or words or None, "in_visit": words is not None}
    return {
        "escalations": escalations,
        **to_jsonable_python(office.orders.standing),
        "live": True,
        "approvals": [
            {name: getattr(each, name) for name in ("number", "kind", "proposal", "heard")}
            for each in office.approvals.waiting
        ],
        "actions": list(office.actions.recent),
        "tracks": sorted(station.visit.presence.present),
        "attending": station.attended,
    }


async def stored_turns(ledger: Ledger, search: Search) -> list[dict[str, Any]]:
    return [
        {"number": each.number, "at": each.at.isoformat(), **each.reply, **each.working}
        for each in await ledger.turns(search)
    ]


async def live_turns(office: Office, search: Search) -> list[dict[str, Any]]:
    await office.archive()
    turns = await stored_turns(office.ledger, search)
    for turn in turns:
        if private := office.turn_log.confidential(turn["number"]):
            turn["during_visit"] = private
    return turns
