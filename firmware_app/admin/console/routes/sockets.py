"""The WebSockets: the live view, the face, and the browser as Try it's ear and voice."""

import asyncio
import struct
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any, TypeVar

import numpy as np
from fastapi import APIRouter, WebSocket
from fastapi.websockets import WebSocketState
from pydantic_core import to_json

from firmware_app.admin.console.guard import TRY_LATER
from firmware_app.admin.console.routes.common import At, Json
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.speech import HEARING_RATE, Samples

T = TypeVar("T")

router = APIRouter()
BAD_MESSAGE, TAKEN = 4400, 4409
RATES = range(8_000, 96_001)
FULL_SCALE = 32_767
BACKLOG = 200  # events, or blocks of sound, that wait for a slow browser
AHEAD_S = 5.0  # how far a microphone may run ahead of the clock, after a stall on the network
RESEND_S = 2.0  # a page's own change may be undone by another before any status has shown it
SHOWN_EVENTS = ("heard", "speaking", "said", "replied", "gap", "arrived", "left")


@router.websocket("/api/live")
async def live(site: At, socket: WebSocket) -> None:
    """Sends JSON messages whose `type` is `look` (four times a second), `status` (on each change,
    and at least every three seconds) or `event`. The events are `heard`, `speaking`, `said`,
    `replied`, `gap`, `arrived` and `left`, and those of Try it have `trial` set.
    """
    events: asyncio.Queue[Json] = asyncio.Queue(BACKLOG)
    post = _poster(events)

    def on_event(event: str, at: float, **fields: object) -> None:
        if event in SHOWN_EVENTS:
            post({**fields, "type": "event", "event": event, "t": round(at, 3)})

    async def send(message: Json) -> None:
        await socket.send_text(to_json(message, inf_nan_mode="null").decode())

    async def send_events() -> None:
        while True:
            await send(await events.get())

    async def send_looks() -> None:
        while True:
            await send({"type": "look", "look": await site.looks.next()})

    async def send_statuses() -> None:
        sent, due_at = None, 0.0
        while True:
            if (status := await site.statuses.next()) != sent or site.clock.monotonic() > due_at:
                sent, due_at = status, site.clock.monotonic() + RESEND_S
                await send({"type": "status", "status": status})

    async def listen() -> None:
        while (await socket.receive())["type"] == "websocket.receive":
            pass

    with site.appliance.event_bus.watch(on_event):
        await socket.accept()
        await _until_one_ends(socket, send_events(), send_looks(), send_statuses(), listen())


@router.websocket("/api/face")
async def face(site: At, socket: WebSocket, trial: bool = False) -> None:
    """Sends one JPEG of the live face, 800 by 480, or of Try it's face with the query `trial=true`.
    Send any text to get the next, up to 15 a second, so that none waits in a buffer.
    """
    faces = site.try_it_faces if trial else site.faces
    await socket.accept()
    await socket.send_bytes(await faces.next())
    while (await socket.receive())["type"] == "websocket.receive":
        await socket.send_bytes(await faces.next())


@router.websocket("/api/sound")
async def sound(site: At, socket: WebSocket, rate: int = HEARING_RATE) -> None:
    """Takes the microphone for Try it as 16-bit mono samples at the query's `rate` (8000 to 96000,
    by default 16000), in blocks of 20 to 100 ms. Sends the voice as 4 bytes of sample rate and then
    16-bit mono samples, all little-endian.
    """
    if rate not in RATES:
        return await _refuse(socket, BAD_MESSAGE, "The rate must be from 8000 to 96000.")
    voice: asyncio.Queue[bytes] = asyncio.Queue(BACKLOG)
    post = _poster(voice)

    def on_sound(samples: Samples, rate: int) -> None:
        post(struct.pack("<I", rate) + (samples.clip(-1, 1) * FULL_SCALE).astype("<i2").tobytes())

    async def keep_running() -> None:
        while site.appliance.try_it is try_it:
            await site.result(site.appliance.start_try_it())
            await asyncio.sleep(RESEND_S)
        await socket.close(TRY_LATER, "The settings have changed. Turn the sound on again.")

    async def speak() -> None:
        while True:
            await socket.send_bytes(await voice.get())

    async def listen() -> None:
        heard_until = 0.0
        while (message := await socket.receive())["type"] == "websocket.receive":
            if (block := message.get("bytes")) is None or len(block) % 2:
                return await socket.close(BAD_MESSAGE, "Send whole 16-bit samples.")
            now = site.clock.monotonic()
            if block and heard_until < now + AHEAD_S:
                heard_until = max(heard_until, now) + len(block) / 2 / rate
                hear((np.frombuffer(block, "<i2") / FULL_SCALE).astype(np.float32), rate)
        return None

    try:
        with (try_it := site.appliance.try_it).connected(on_sound) as hear:
            await site.result(site.appliance.start_try_it())  # or their first words would be lost
            await socket.accept()
            return await _until_one_ends(socket, keep_running(), speak(), listen())
    except UsherError as error:
        return await _refuse(socket, TAKEN, str(error)[:100])


async def _refuse(socket: WebSocket, code: int, reason: str) -> None:
    """A browser is told the reason only on a socket that has been accepted."""
    if socket.application_state is WebSocketState.CONNECTING:
        await socket.accept()
    await socket.close(code, reason)


def _poster(queue: asyncio.Queue[T]) -> Callable[[T], None]:
    """For another thread, which must never wait. The oldest is dropped."""
    loop = asyncio.get_running_loop()

    def put(item: T) -> None:
        if queue.full():
            queue.get_nowait()
        queue.put_nowait(item)

    def post(item: T) -> None:
        with suppress(RuntimeError):  # the console has stopped
            loop.call_soon_threadsafe(put, item)

    return post


async def _until_one_ends(socket: WebSocket, *parts: Coroutine[Any, Any, None]) -> None:
    tasks = [asyncio.create_task(part) for part in parts]
    try:
        ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        ended.pop().result()
    except UsherError:
        await socket.close(TRY_LATER)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
