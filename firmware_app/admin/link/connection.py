"""One session with the broker, on the running event loop.

paho's own loop makes a TCP socket, which the appliance's sandbox forbids. There the session goes
through the socket in USHER_RELAY, which systemd/usher-link.service joins to the saved address.
"""

import asyncio
import os
import secrets
import socket
import ssl
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any, TypeAlias

from paho.mqtt.client import Client, MQTTMessage, MQTTv5
from paho.mqtt.enums import CallbackAPIVersion
from paho.mqtt.packettypes import PacketTypes
from paho.mqtt.properties import Properties
from paho.mqtt.reasoncodes import ReasonCode

from firmware_app.admin.link.stored import LinkSettings
from firmware_app.contracts.errors import UsherError

Handler: TypeAlias = Callable[[str, bytes], None]  # takes a topic and its message

ROOT = "usher"
MAX_PACKET_BYTES = 300_000  # the broker drops anything larger, so it never reaches the kiosk
KEEPALIVE_S, ANSWER_S = 15, 20.0
UNREACHABLE = "The broker cannot be reached. Check its address and port, and the network."
NOT_ALLOWED = f"The broker does not let this user read and write under {ROOT}/. Check its rights."
_REFUSALS = {
    "Not authorized": "The broker refuses the user name or the password.",
    "Bad user name or password": "The broker refuses the user name or the password.",
    "Unsupported protocol version": "The broker is too old. It needs to speak MQTT 5.",
}


class Broken(UsherError):
    """The session could not begin, or has ended."""


class Connection:
    def __init__(self, client: Client, kiosk: str) -> None:
        self._client, self._loop = client, asyncio.get_running_loop()
        self.own = f"{ROOT}/{kiosk}"  # begins each of this kiosk's topics
        self._answers: dict[object, asyncio.Future[bool]] = {}
        self._ended: asyncio.Future[str] = self._loop.create_future()

    async def publish(self, topic: str, payload: bytes, retain: bool = True, qos: int = 1) -> None:
        """Until the broker has it. An empty payload that is retained clears the topic."""
        await self._answer_to(self._client.publish(topic, payload, qos, retain).mid)

    async def subscribe(self, topics: str, handler: Handler, qos: int = 1) -> None:
        def take(client: Client, _: object, message: MQTTMessage) -> None:
            if len(message.payload) <= MAX_PACKET_BYTES:
                self._loop.call_soon(handler, message.topic, bytes(message.payload))

        self._client.message_callback_add(topics, take)
        await self._answer_to(self._client.subscribe(topics, qos)[1])

    def unsubscribe(self, topics: str) -> None:
        self._client.message_callback_remove(topics)
        self._client.unsubscribe(topics)

    async def settle(self) -> None:
        """Until all that the broker had retained for the subscriptions so far has been handled."""
        marker = secrets.token_bytes(8)
        self._client.publish(f"{self.own}/echo", marker, qos=1)
        await self._answer_to(marker, NOT_ALLOWED)

    async def until_ended(self) -> None:
        while not (await asyncio.wait([self._ended], timeout=KEEPALIVE_S / 3))[0]:
            self._client.loop_misc()
        raise Broken(self._ended.result())

    async def _answer_to(self, question: object, if_silent: str = UNREACHABLE) -> None:
        answer = self._answers[question] = self._loop.create_future()
        awaited: list[asyncio.Future[Any]] = [answer, self._ended]
        try:
            await asyncio.wait(awaited, timeout=ANSWER_S, return_when=asyncio.FIRST_COMPLETED)
        finally:
            self._answers.pop(question, None)
        if not answer.done():
            raise Broken(self._ended.result() if self._ended.done() else if_silent)
        if not answer.result():
            raise Broken(NOT_ALLOWED)

    def _answered(self, question: object, is_done: bool = True) -> None:
        if (answer := self._answers.get(question)) and not answer.done():
            answer.set_result(is_done)

    def _end(self, why: str) -> None:
        if not self._ended.done():
            self._ended.set_result(why)

    async def begin(self) -> None:
        client, loop, opened = self._client, self._loop, self._client.socket()
        assert opened
        number = opened.fileno()

        def read() -> None:
            client.loop_read()
            while client.socket() and isinstance(opened, ssl.SSLSocket) and opened.pending():
                client.loop_read()

        def accepted(_: object, __: object, ___: object, code: ReasonCode, ____: object) -> None:
            if code.is_failure:
                self._end(_REFUSALS.get(str(code), f"The broker refuses this kiosk: {code}."))
            else:
                self._answered("connect")

        def stop_writing(*_: object) -> None:
            loop.remove_writer(number)

        def closed(*_: object) -> None:
            loop.remove_reader(number)
            loop.remove_writer(number)
            self._end(UNREACHABLE)

        client.on_connect, client.on_socket_close = accepted, closed
        client.on_publish = lambda _, __, mid, code, ___: self._answered(mid, not code.is_failure)
        client.on_subscribe = lambda _, __, mid, codes, ___: self._answered(
            mid, not codes[0].is_failure
        )
        client.on_socket_register_write = lambda *_: loop.add_writer(number, client.loop_write)
        client.on_socket_unregister_write = stop_writing
        loop.add_reader(number, read)
        await self._answer_to("connect")
        await self.subscribe(f"{self.own}/echo", lambda _, marker: self._answered(marker))
        await self.settle()

    def close(self, with_will: bool) -> None:
        if opened := self._client.socket():
            goodbye = "Disconnect with will message" if with_will else "Normal disconnection"
            self._client.disconnect(ReasonCode(PacketTypes.DISCONNECT, goodbye))
            self._client.loop_write()
            if self._client.socket():
                self._loop.remove_reader(opened.fileno())
                self._loop.remove_writer(opened.fileno())
                opened.close()
        self._client.on_socket_close = self._client.on_socket_unregister_write = None


@asynccontextmanager
async def connected(
    settings: LinkSettings, kiosk: str, will: bytes, is_leaving: Callable[[], bool]
) -> AsyncIterator[Connection]:
    """The broker publishes `will` as this kiosk's `online` when the session ends, unless it is
    leaving for good. A session starts clean, or paho would send again what is in doubt."""
    client = await asyncio.to_thread(_dial, settings, kiosk, will)
    connection = Connection(client, kiosk)
    try:
        await connection.begin()
        yield connection
    finally:
        connection.close(with_will=not is_leaving())


def _dial(settings: LinkSettings, kiosk: str, will: bytes) -> Client:
    relay = os.environ.get("USHER_RELAY")
    client = Client(
        CallbackAPIVersion.VERSION2,
        f"{ROOT}-{kiosk}",
        protocol=MQTTv5,
        transport="unix" if relay else "tcp",
    )
    if settings.username:
        client.username_pw_set(settings.username, settings.password)
    if settings.tls:
        client.tls_set_context(_Tls.of(settings))
    client.will_set(f"{ROOT}/{kiosk}/online", will, qos=1, retain=True)
    limits = Properties(PacketTypes.CONNECT)  # type: ignore[no-untyped-call]
    limits.MaximumPacketSize = MAX_PACKET_BYTES
    try:
        client.connect(
            relay or settings.host, settings.port, KEEPALIVE_S, clean_start=True, properties=limits
        )
    except ssl.SSLCertVerificationError as error:
        raise Broken(
            f"The broker's certificate is not trusted ({error.verify_message.rstrip('.')}). Give "
            "its authority's certificate and the name that it was made for, and check the clock."
        ) from error
    except (OSError, UnicodeError) as error:
        is_plain = isinstance(error, ssl.SSLError | ConnectionResetError)
        raise Broken(UNREACHABLE + " Check that it uses encryption there." * is_plain) from error
    if not (opened := client.socket()):
        raise Broken(UNREACHABLE)
    if isinstance(opened, socket.socket) and not relay:
        # An alert is four small packets, each of which would otherwise wait 40 ms.
        opened.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return client


class _Tls(ssl.SSLContext):
    """Checks the broker's name, where paho would check that of the relay's socket."""

    host: str

    @classmethod
    def of(cls, settings: LinkSettings) -> "_Tls":
        context = cls(ssl.PROTOCOL_TLS_CLIENT)
        context.host = settings.host
        if settings.authority:
            context.load_verify_locations(cadata=settings.authority)
        else:
            context.load_default_certs()
        return context

    def wrap_socket(self, sock: socket.socket, *_: Any, **options: Any) -> ssl.SSLSocket:
        options["server_hostname"] = self.host
        return super().wrap_socket(sock, **options)
