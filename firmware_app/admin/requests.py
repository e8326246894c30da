"""Carries out the operator's requests, whether or not the appliance runs.

A running appliance holds people in memory too, so a request must go to it if there is one.
"""

import asyncio
import json
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import filelock
from pydantic import TypeAdapter, ValidationError
from pydantic_core import from_json, to_jsonable_python

from firmware_app.admin.backups.restoring import put_back
from firmware_app.admin.client import SOCKET, TIMEOUT_S, short_name
from firmware_app.app.data_folder import lock_of, open_for_operator
from firmware_app.contracts import requests
from firmware_app.contracts.commands import COMMANDS, Receipt, Refusal
from firmware_app.contracts.control import Module
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.requests import REQUEST_NAMES, Request
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.social import NoSocialMind
from firmware_app.contracts.storage import Search, Visitor
from firmware_app.modules.control.operator import status
from firmware_app.modules.storage.storage import Storage
from firmware_app.modules.user_state.known_visitors import KnownVisitors
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.user_files import explain
from firmware_app.settings.loading import load_settings

if TYPE_CHECKING:  # a command that only opens the folder must not wait for MCP and the engines
    from firmware_app.app.appliance import Appliance
    from firmware_app.app.wiring import Modules

SEARCH = TypeAdapter(Search)
UNKNOWN = "The running Usher does not know that request. Restart it."
_READERS = {name: TypeAdapter[Request](kind) for kind, name in REQUEST_NAMES.items()}


class OpenFolder:
    """The data folder while no appliance runs."""

    def __init__(self, storage: Storage, settings: Settings) -> None:
        self.control_store = storage.seen_by(Module.CONTROL)
        self.known_visitors = KnownVisitors(
            storage.seen_by(Module.USER_STATE), NoSocialMind(), settings.social
        )
        self._personality = storage.seen_by(Module.ALIGNMENT)

    async def reset_personality(self) -> None:
        own = json.loads(await self._personality.own_state() or "{}")
        if own.pop("drift", None):
            await self._personality.keep_own_state(json.dumps(own))


async def carry_out(request: Request, target: "Appliance | OpenFolder") -> Any:
    """With an appliance, it must be awaited on the dialogue loop."""
    appliance = None if isinstance(target, OpenFolder) else target
    match request:
        case requests.GiveCommand(fields):
            return to_jsonable_python(await _receipt_for(fields, appliance))
        case requests.ReadHealth() if appliance:
            return appliance.health()
        case requests.FinishVisit() if appliance:
            return await asyncio.wrap_future(appliance.end_visit())
        case requests.RestoreBackup(file) if appliance:
            setup = appliance.setup
            return await appliance.restore(partial(put_back, setup.data, Path(file), setup.clock))
    if isinstance(target, OpenFolder):
        return await _on_records(request, target)
    return await target.dialogue.with_modules(partial(_on_records, request))


def serve_requests(appliance: "Appliance") -> None:
    """Answer the data folder's socket until the appliance stops."""
    appliance.thread.hold(serving(appliance.setup.data / SOCKET, partial(answer, target=appliance)))


def answer_from_folder(data: Path, line: bytes) -> bytes:
    """Empty if the folder is in use, by an appliance that is starting or stopping."""
    settings = load_settings(data)

    async def prune_and_answer(folder: OpenFolder) -> bytes:
        with suppress(UsherError):  # a full disk must not keep the operator from reading
            await folder.control_store.prune(settings.retention)
        return await answer(line, folder)

    try:
        with lock_of(data), open_for_operator(data, SystemClock()) as storage:
            return asyncio.run(prune_and_answer(OpenFolder(storage, settings)))
    except filelock.Timeout:
        return b""


async def answer(line: bytes, target: "Appliance | OpenFolder") -> bytes:
    try:
        return json.dumps({"result": await carry_out(_decoded(line), target)}).encode()
    except UsherError as error:
        return json.dumps({"error": str(error)}).encode()


def _decoded(line: bytes) -> Request:
    try:
        sent = from_json(line)
    except ValueError as error:
        raise UsherError(f"That request is not JSON: {error}.") from error
    match sent:
        case [str(name), *fields] if name in _READERS:
            with suppress(ValidationError):
                return _READERS[name].validate_python(fields)
    raise UsherError(UNKNOWN)


async def _receipt_for(fields: object, appliance: "Appliance | None") -> Receipt:
    try:
        command = COMMANDS.validate_json(json.dumps(fields))
    except ValidationError as error:
        return Receipt(False, f"{explain(error).lstrip(' =')}.", Refusal.MALFORMED)
    if appliance:
        return await appliance.obey(command)
    return Receipt(False, "Usher is not running. Start it with `usher run`.", Refusal.NOT_RUNNING)


async def _on_records(request: Request, holder: "Modules | OpenFolder") -> Any:
    """The requests about what Usher keeps, to which running modules add what is in memory."""
    visitors = holder.known_visitors
    match request:
        case requests.ReadStatus():
            if isinstance(holder, OpenFolder):
                return await status.stored_status(holder.control_store)
            return await status.live_status(holder.control.station)
        case requests.ReadTrace(search):
            if isinstance(holder, OpenFolder):
                return await status.stored_turns(holder.control_store, _search(search))
            return await status.live_turns(holder.operator_state, _search(search))
        case requests.ReadDenials():
            controller = holder if isinstance(holder, OpenFolder) else holder.operator_state
            return await controller.control_store.denials()
        case requests.SavePending():
            return None if isinstance(holder, OpenFolder) else await holder.save_pending()
        case requests.ResetPersonality():
            personality = holder if isinstance(holder, OpenFolder) else holder.social
            return await personality.reset_personality()
        case requests.ListVisitors():
            return [await _described(each, visitors) for each in await visitors.everyone()]
        case requests.ExportVisitor(key):
            if visitor := await visitors.one(key):
                return await _described(visitor, visitors, in_full=True)
        case requests.ForgetVisitor(key):
            if await visitors.forget(key):
                return None
        case _:
            raise UsherError(UNKNOWN)
    raise UsherError(f"There is no visitor {key!r}. See `usher visitors list`.")


def _search(fields: dict[str, Any]) -> Search:
    try:
        return SEARCH.validate_python(fields)
    except ValidationError as error:
        raise UsherError(f"That is no search: {explain(error)}.") from error


async def _described(
    visitor: Visitor, visitors: KnownVisitors, in_full: bool = False
) -> dict[str, object]:
    described: dict[str, object] = {
        "id": visitor.id,
        "name": visitor.name,
        "consent": visitor.consent,
        "consented_at": visitor.consented_at.isoformat(),
        "seen_at": visitor.seen_at.isoformat(),
    }
    if in_full:
        described["held"] = json.loads(visitor.body)
    if enrolment := await visitors.enrolment(visitor.id):
        described["agreed_keep_days"] = enrolment.keep_days
    if enrolment and in_full:
        voice = enrolment.voiceprint
        voiceprint = voice and {"speech_s": voice.speech_s, "vectors": voice.vectors.tolist()}
        described |= {"has_code": enrolment.has_code, "voiceprint": voiceprint}
    return described


@asynccontextmanager
async def serving(path: Path, answer: Callable[[bytes], Awaitable[bytes]]) -> AsyncIterator[None]:
    """One line in and one line out, over a socket that only its owner can use."""

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(OSError, ValueError):
            writer.write(await answer(await asyncio.wait_for(reader.readline(), TIMEOUT_S)))
            await writer.drain()

    with _bound(path) as listener, closing(await asyncio.start_unix_server(serve, sock=listener)):
        yield


@contextmanager
def _bound(path: Path) -> Iterator[socket.socket]:
    path.unlink(missing_ok=True)  # left by a crash
    with socket.socket(socket.AF_UNIX) as listener:
        with short_name(path) as name:
            listener.bind(name)
        try:
            path.chmod(0o600)
            yield listener
        finally:
            path.unlink(missing_ok=True)
