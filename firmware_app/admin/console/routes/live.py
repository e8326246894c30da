"""Talking to it, checking its devices, watching it and commanding it."""

from contextlib import nullcontext
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Request
from pydantic import Field, ValidationError

from firmware_app.admin.console.health_history import devices_in
from firmware_app.admin.console.refusals import Refused, at_fault, explained
from firmware_app.admin.console.routes.common import At, Json, JsonRequest, body_of
from firmware_app.admin.console.wording import for_the_page
from firmware_app.admin.requests import SEARCH
from firmware_app.contracts.commands import COMMANDS, Refusal
from firmware_app.contracts.requests import GiveCommand, ReadStatus, ReadTrace
from firmware_app.language import language

router = APIRouter()
TURNS_LISTED = 20


class Talk(JsonRequest):
    text: Annotated[str, Field(min_length=1, max_length=1000)]
    cut_in: bool = False


@router.post("/api/talk")
async def talk(site: At, request: Request) -> Json:
    """Takes `text`, up to 1,000 characters, as a turn in Try it's own visit. Once the reply has
    been said, gives its `text`, `spoken`, `declined`, `alert`, `language`, `offered`, `sources` and
    `interrupted`. It waits for earlier calls, unless `cut_in` is true.
    """
    given = await body_of(request, Talk)
    if not (text := " ".join(given.text.split())):
        raise at_fault({"text": "Please fill this in."})
    async with nullcontext() if given.cut_in else site.talking:
        reply = await site.result(site.appliance.type(text, in_try_it=True))
    return reply.described() | {"interrupted": reply.interrupted}


@router.post("/api/talk/end")
async def end_visit(site: At) -> Json:
    """Ends Try it's visit."""
    await site.result(site.appliance.end_visit(in_try_it=True))
    return {}


@router.get("/api/checks")
async def checks(site: At) -> Json:
    """Gives `ok` and `trouble` for each of `microphone`, `speaker` and `camera`, with the
    microphone's `level_db` and the number of `people` that the camera sees. The first two also have
    the name `in_use`, and the `choices` for `[audio]`.
    """
    look = await site.result(site.appliance.look())
    devices = devices_in(site.appliance.health())
    microphone = asdict(site.appliance.connected("microphone"))
    speaker = asdict(site.appliance.connected("speaker"))
    return {
        "microphone": devices["microphone"] | microphone | {"level_db": look["level_db"]},
        "speaker": devices["speaker"] | speaker,
        "camera": devices["camera"] | {"people": len(look["people"])},
    }


@router.post("/api/checks/speaker")
async def check_speaker(site: At) -> Json:
    """Says a sentence on the kiosk's loudspeaker."""
    receipt = await site.result(site.appliance.say_aloud(language.line("console.speaker_check")))
    if not receipt.accepted:
        raise Refused(409, receipt.reason)
    return {}


@router.get("/api/look")
async def look(site: At) -> Json:
    """Gives what Usher senses, feels and wants: `state`, `asleep`, `in_visit`, `level_db`,
    `has_camera`, `people`, `mood`, `drives`, `goals` and `sections`.
    """
    return await site.result(site.appliance.look())


@router.get("/api/status")
async def status(site: At) -> Any:
    """Gives the same as `usher control status --json`: `mode`, `autonomy`, `denied`, `mentions`,
    `escalations`, `approvals`, `actions`, `tracks` and `attending`.
    """
    return await site.ask(ReadStatus())


@router.post("/api/commands")
async def command(site: At, request: Request) -> Any:
    """Takes a command of `usher control`, such as `{"command": "say", "text": "Hello."}`, and gives
    `accepted`, `reason` and `error`. A rejection is 422 or 409, with its reason as `error` and its
    kind as `refusal`.
    """
    try:
        given = COMMANDS.validate_json(await request.body())
    except ValidationError as error:
        refusal = explained(error.errors(), skip=1)
        refusal.more |= {"accepted": False, "reason": str(refusal), "refusal": Refusal.MALFORMED}
        raise refusal from error
    receipt = await site.ask(GiveCommand(given.model_dump(mode="json")))
    if not receipt["accepted"]:
        reason = for_the_page(receipt["reason"])
        raise Refused(409, reason, accepted=False, reason=reason, refusal=receipt["error"])
    return receipt


@router.get("/api/trace")
async def trace(site: At, request: Request) -> Json:
    """Takes the queries `last` (20), `number`, `since`, `until` and `said`. Gives the `turns` that
    fit, oldest first, as `usher trace --json` does.
    """
    given = {name: text for name, text in request.query_params.items() if text}
    try:
        search = SEARCH.validate_python({"last": TURNS_LISTED} | given)
    except ValidationError as error:
        raise explained(error.errors()) from error
    return {"turns": await site.ask(ReadTrace(vars(search)))}
