"""The operator's requests, whether or not the appliance runs.

A running appliance holds people in memory too, so it must carry them out itself.
"""

import asyncio
import json
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import filelock
from pydantic_core import from_json

from firmware_app.admin.briefing import Briefing
from firmware_app.app.data_folder import lock_of, open_storage
from firmware_app.contracts.control import Module
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.identity import Enrolment
from firmware_app.contracts.social import NoSocialMind
from firmware_app.contracts.storage import Store, Visitor
from firmware_app.modules.control import rights
from firmware_app.modules.user_state.known_visitors import KnownVisitors
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.troubles import TroubleList
from firmware_app.settings.loading import load_settings


@dataclass(frozen=True)
class Desk:
    known_visitors: KnownVisitors
    reset_personality: Callable[[], Awaitable[None]]
    briefing: Briefing

    async def answer(self, line: bytes) -> bytes:
        return await answered(line, self.carry_out)

    async def carry_out(self, request: object) -> object:
        match request:
            case ["control", command]:
                return await self.briefing.command(command)
            case ["status"]:
                return await self.briefing.status()
            case ["trace", search]:
                return await self.briefing.trace(search)
            case ["denials"]:
                return await self.briefing.control_store.denials()
            case ["list"]:
                people = self.known_visitors
                return [
                    _described(each) | _agreed(await people.enrolment(each.id))
                    for each in await people.everyone()
                ]
            case ["export", str(key)]:
                if visitor := await self.known_visitors.one(key):
                    enrolment = await self.known_visitors.enrolment(key)
                    held = {"held": json.loads(visitor.body), **_enrolled(enrolment)}
                    return _described(visitor) | held
            case ["forget", str(key)]:
                if await self.known_visitors.forget(key):
                    return None
            case ["reset"]:
                await self.reset_personality()
                return None
            case _:
                raise UsherError("The running Usher does not know that request. Restart it.")
        raise UsherError(f"There is no visitor {key!r}. See `usher visitors list`.")


async def answered(line: bytes, by: Callable[[object], Awaitable[object]]) -> bytes:
    try:
        return json.dumps({"result": await by(_request_in(line))}).encode()
    except UsherError as error:
        return json.dumps({"error": str(error)}).encode()


def _request_in(line: bytes) -> object:
    try:
        return from_json(line)
    except ValueError as error:
        raise UsherError(f"That request is not JSON: {error}.") from error


def answer_alone(data: Path, line: bytes) -> bytes:
    """Empty if the folder is in use, by an appliance that is starting or stopping."""
    clock, settings = SystemClock(), load_settings(data)
    try:
        with lock_of(data), open_storage(data, clock, TroubleList()) as storage:
            storage.open_session(rights.FOR_THE_OPERATOR)
            people = KnownVisitors(
                storage.seen_by(Module.USER_STATE), NoSocialMind(), settings.social
            )
            own, control_store = storage.seen_by(Module.ALIGNMENT), storage.seen_by(Module.CONTROL)

            async def answer() -> bytes:
                with suppress(UsherError):  # a full disk must not keep the operator from reading
                    await control_store.prune(settings.retention)
                return await Desk(people, lambda: _drop_drift(own), Briefing(control_store)).answer(
                    line
                )

            return asyncio.run(answer())
    except filelock.Timeout:
        return b""


async def _drop_drift(store: Store) -> None:
    own = json.loads(await store.own_state() or "{}")
    if own.pop("drift", None):
        await store.keep_own_state(json.dumps(own))


def _agreed(enrolment: Enrolment | None) -> dict[str, object]:
    return {"agreed_keep_days": enrolment.keep_days} if enrolment else {}


def _enrolled(enrolment: Enrolment | None) -> dict[str, object]:
    if not enrolment:
        return {}
    voice = enrolment.voiceprint
    return {
        **_agreed(enrolment),
        "has_code": enrolment.has_code,
        "voiceprint": voice and {"speech_s": voice.speech_s, "vectors": voice.vectors.tolist()},
    }


def _described(visitor: Visitor) -> dict[str, object]:
    return {
        "id": visitor.id,
        "name": visitor.name,
        "consent": visitor.consent,
        "consented_at": visitor.consented_at.isoformat(),
        "seen_at": visitor.seen_at.isoformat(),
    }
