"""Sends each alert to the broker once, and takes the staff's responses.

An open alert is retained under a topic of its own. After any break the kiosk reads those back, so
it knows what arrived even if it was cut off before it could note that.
"""

import asyncio
import hmac
import json
from collections.abc import Collection, Sequence
from contextlib import suppress
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from firmware_app.admin.link.connection import Connection
from firmware_app.admin.link.kiosk import LinkedKiosk
from firmware_app.admin.link.sealing import Seal
from firmware_app.admin.link.stored import LinkStore
from firmware_app.contracts.commands import AnswerEscalation, MarkSeen, Words
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.escalation import Escalation, Progress
from firmware_app.language import language
from firmware_app.runtime.waiting import until_set

REMEMBERED = 2500  # more than the kiosk keeps
AGAIN_S, FAILED_S = 60.0, 1.0
RESPONSE_BYTES, RESPONSES_WAITING = 4000, 50
TEST = "test"


class Response(BaseModel):
    token: str
    do: Literal["seen", "answer"]
    text: Words | None = None


def name_of(alert: Escalation) -> str:
    """A restore can give one number to two alerts."""
    return f"{alert.number}-{alert.raised_at:%Y%m%dT%H%M%S}"


def due(
    alerts: Sequence[Escalation], sent: Collection[str], held: Collection[str], on_since: str
) -> list[Escalation]:
    """`held` are those that the broker has. One that it has lost goes again while nobody has seen
    it, since a second alert is better than none. What was over before the link began never goes."""

    def is_due(alert: Escalation) -> bool:
        if name_of(alert) in sent:
            return alert.progress is Progress.WAITING
        return alert.progress is not Progress.ANSWERED or f"{alert.raised_at:%FT%T}" >= on_since

    return [each for each in alerts if name_of(each) not in held and is_due(each)]


class Alerts:
    def __init__(self, kiosk: LinkedKiosk, store: LinkStore, connection: Connection) -> None:
        self._kiosk, self._store, self._connection = kiosk, store, connection
        self._seal = Seal(store.settings.key)
        self._topics = f"{connection.own}/alerts"
        self._held: set[str] = set()
        self._responses: asyncio.Queue[Response] = asyncio.Queue(RESPONSES_WAITING)
        self.changed = asyncio.Event()

    def described(self, alert: Escalation) -> dict[str, Any]:
        settings = self._store.settings
        headline = language.line(f"console.alerts.{alert.kind or alert.matter}")
        return {
            "event_type": alert.matter,
            "id": f"{self._store.memory.kiosk}-{name_of(alert)}",
            "kiosk": settings.name,
            "number": alert.number,
            "kind": alert.kind,
            "raised_at": f"{alert.raised_at:%FT%T}",
            "progress": alert.progress,
            "message": f"{settings.name}: {headline}",
            "heard": alert.heard if settings.sends_words else None,
            "token": self._token(name_of(alert)),
        }

    async def send(self) -> None:
        """Until cancelled."""
        await self._connection.subscribe(f"{self._topics}/+", self._note_held)
        await self._connection.settle()
        self._connection.unsubscribe(f"{self._topics}/+")
        while True:
            self.changed.clear()
            try:
                alerts, wait_s = await self._kiosk.alerts(), AGAIN_S
            except UsherError:
                wait_s = FAILED_S
            else:
                await self._bring_up_to_date(alerts)
            await until_set(self.changed, wait_s)

    async def take_responses(self) -> None:
        """Until cancelled. One that is sent again finds its alert already seen or answered."""
        await self._connection.subscribe(f"{self._connection.own}/respond", self._note_response)
        while response := await self._responses.get():
            with suppress(UsherError):
                for alert in await self._kiosk.alerts():
                    if self._is_token_of(name_of(alert), response.token):
                        await self._kiosk.obey(_command(response, alert.number))

    async def send_test(self) -> None:
        name = self._store.settings.name
        message = f"{name}: {language.line('console.alerts.test')}"
        test = {"event_type": TEST, "kiosk": name, "message": message}
        await self._connection.publish(f"{self._topics}/{TEST}", json.dumps(test).encode(), False)

    async def withdraw(self) -> None:
        await self._clear(set(self._held))

    async def _bring_up_to_date(self, alerts: Sequence[Escalation]) -> None:
        memory = self._store.memory
        for alert in due(alerts, set(memory.sent_alerts), self._held, memory.on_since):
            message = json.dumps(self.described(alert)).encode()
            await self._connection.publish(f"{self._topics}/{name_of(alert)}", message, qos=2)
            self._held.add(name_of(alert))
        if unnoted := self._held.difference(memory.sent_alerts):
            memory.sent_alerts = [*memory.sent_alerts, *sorted(unnoted)][-REMEMBERED:]
            self._store.save()
        still_open = (each for each in alerts if each.progress is not Progress.ANSWERED)
        await self._clear(self._held - set(map(name_of, still_open)))

    async def _clear(self, names: set[str]) -> None:
        """That takes any words of the visitor's off the broker too."""
        for name in names:
            await self._connection.publish(f"{self._topics}/{name}", b"")
            self._held.discard(name)

    def _note_held(self, topic: str, message: bytes) -> None:
        """Someone else's message there must not pass for ours, and so keep an alert back."""
        name = topic.rpartition("/")[2]
        if self._token(name).encode() in message:
            self._held.add(name)

    def _note_response(self, topic: str, message: bytes) -> None:
        with suppress(ValidationError, asyncio.QueueFull):
            response = Response.model_validate_json(message[:RESPONSE_BYTES])
            if any(self._is_token_of(name, response.token) for name in self._held):
                self._responses.put_nowait(response)

    def _token(self, name: str) -> str:
        return self._seal.token(f"{self._topics}/{name}")

    def _is_token_of(self, name: str, token: str) -> bool:
        return hmac.compare_digest(self._token(name).encode(), token.encode())


def _command(response: Response, number: int) -> MarkSeen | AnswerEscalation:
    if response.do == "seen":
        return MarkSeen(command="seen", number=number)
    text = response.text or language.line("console.dealt_with")
    return AnswerEscalation(command="answer", number=number, text=text)
