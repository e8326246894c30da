"""A Mosquitto of our own on loopback, with TLS and a password, and a client that watches it."""

import getpass
import json
import queue
import secrets
import shutil
import signal
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from paho.mqtt.client import Client, MQTTMessage
from paho.mqtt.enums import CallbackAPIVersion

from firmware_app.admin.console import certificate
from firmware_app.contracts.errors import UsherError
from scripts.bench.processes import comes_true

USER, WAIT_S = "kiosk", 30.0


class Broker:
    def __init__(self, folder: Path, *more_settings: str) -> None:
        self.folder, self.password = folder, secrets.token_hex(8)
        self.process: subprocess.Popen[bytes] | None = None
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port: int = free.getsockname()[1]
        own = folder / "certificate.pem"
        certificate.renew_if_due(own, ["localhost"], ["127.0.0.1"], datetime.now(UTC))
        self.authority = (certificate.authority_to_trust(folder) or b"").decode()
        adding = ["mosquitto_passwd", "-b", "-c", str(folder / "users"), USER, self.password]
        subprocess.run(adding, check=True, capture_output=True)
        settings = [
            f"user {getpass.getuser()}",
            f"password_file {folder / 'users'}",
            "persistence true",
            f"persistence_location {folder}/",
            "set_tcp_nodelay true",
            *more_settings,
            f"listener {self.port} 127.0.0.1",
            f"certfile {own}",
            f"keyfile {own}",
        ]
        (folder / "mosquitto.conf").write_text("\n".join(settings) + "\n")

    @property
    def details(self) -> dict[str, Any]:
        """As a kiosk's link takes them."""
        where = {"on": True, "host": "127.0.0.1", "port": self.port, "authority": self.authority}
        return where | {"username": USER, "password": self.password}

    def start(self) -> None:
        program = shutil.which("mosquitto") or "/usr/sbin/mosquitto"
        command = [program, "-c", str(self.folder / "mosquitto.conf")]
        self.process = subprocess.Popen(command, stderr=subprocess.DEVNULL)

        def is_listening() -> bool:
            with socket.socket() as probe:
                return not probe.connect_ex(("127.0.0.1", self.port))

        if not comes_true(is_listening, WAIT_S):
            raise UsherError(f"Mosquitto did not start. Try `{' '.join(command)}`.")

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        if self.process:
            self.process.send_signal(how)
            self.process.wait()
            self.process = None


@contextmanager
def running_broker(folder: Path, *more_settings: str) -> Iterator[Broker]:
    folder.mkdir(exist_ok=True)
    broker = Broker(folder, *more_settings)
    broker.start()
    try:
        yield broker
    finally:
        broker.stop()


class Seen(NamedTuple):
    at: float
    topic: str
    payload: bytes


class Watcher:
    """Stands where Home Assistant would. The broker keeps its session while it is away."""

    def __init__(self, broker: Broker, topics: str = "#") -> None:
        self.seen: list[Seen] = []
        self._client = client = Client(CallbackAPIVersion.VERSION2, secrets.token_hex(8), False)
        subscribed: queue.SimpleQueue[object] = queue.SimpleQueue()
        (trusted := broker.folder / "trusted.pem").write_text(broker.authority)
        client.tls_set(str(trusted))
        client.username_pw_set(USER, broker.password)
        client.reconnect_delay_set(1, 1)
        client.on_message, client.on_subscribe = self._note, lambda *_: subscribed.put(None)
        client.connect("127.0.0.1", broker.port)
        client.subscribe(topics, qos=2)
        client.loop_start()
        subscribed.get(timeout=WAIT_S)

    def alerts(self) -> list[dict[str, Any]]:
        sent = (each for each in self.seen if "/alerts/" in each.topic and each.payload)
        return [json.loads(each.payload) | {"arrived_at": each.at} for each in sent]

    def publish(self, topic: str, payload: bytes, retain: bool = False) -> None:
        self._client.publish(topic, payload, 1, retain).wait_for_publish(WAIT_S)

    def close(self) -> None:
        self._client.disconnect()
        self._client.loop_stop()

    def _note(self, client: Client, _: object, message: MQTTMessage) -> None:
        self.seen.append(Seen(time.monotonic(), message.topic, bytes(message.payload)))
