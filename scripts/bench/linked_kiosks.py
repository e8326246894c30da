"""Three real kiosks on one Mosquitto: how soon alerts and notices arrive, and that none is lost."""

import json
import os
import random
import secrets
import signal
import socket
import statistics
import subprocess
import tempfile
import time
import urllib.request
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

from firmware_app.admin import demo
from firmware_app.admin.console.credentials import Password, read_token
from firmware_app.admin.knowledge import open_library
from firmware_app.admin.link import sealing
from firmware_app.bench.visit import USHER
from firmware_app.contracts.errors import UsherError
from scripts.bench.broker import Broker, Watcher, running_broker
from scripts.bench.processes import comes_true
from scripts.bench.whole_run import NO_CAMERA

RESTARTS, TIMED, PATIENCE_S, QUIET_S = 50, 10, 180.0, 15.0
EMERGENCY = "My husband has collapsed and is not breathing"


class RealKiosk:
    def __init__(self, data: Path) -> None:
        self.data = data
        data.mkdir()
        (data / "settings.toml").write_text(NO_CAMERA)
        Password(data).replace(Password(data).record, secrets.token_hex())
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        self._process: subprocess.Popen[bytes] | None = None

    def start(self) -> None:
        command = [*USHER, "run", "--no-display", "--port", str(self._port)]
        environment, quiet = os.environ | {"USHER_DATA": str(self.data)}, subprocess.DEVNULL
        self._process = subprocess.Popen(command, env=environment, stdout=quiet, stderr=quiet)
        self.waits(lambda: self("GET", "/api/status"))

    def kill(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()

    def __call__(self, method: str, path: str, **body: object) -> Any:
        """A refusal raises OSError."""
        headers = {"Authorization": f"Bearer {read_token(self.data)}"}
        sent = json.dumps(body).encode() if body else None
        address = f"http://127.0.0.1:{self._port}{path}"
        asked = urllib.request.Request(address, sent, headers, method=method)
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(asked, timeout=PATIENCE_S) as answer:
            return json.load(answer)

    def waits(self, condition: Callable[[], object]) -> None:
        def holds() -> bool:
            with suppress(OSError):
                return bool(condition())
            return False

        if not comes_true(holds, PATIENCE_S):
            raise UsherError(f"The kiosk {self.data.name} did not do as it should in time.")

    def hears(self, words: str) -> str:
        """As the first words of a visit."""
        self("POST", "/api/talk/end")
        return str(self("POST", "/api/talk", text=words, cut_in=True)["text"])

    def open_alerts(self) -> list[tuple[str, int]]:
        return [
            (self.data.name, each["number"]) for each in self("GET", "/api/status")["escalations"]
        ]

    def has_notice(self, text: str) -> bool:
        return any(each["text"] == text for each in self("GET", "/api/notices")["notices"])


def three_kiosks(venue: Path) -> Iterator[dict[str, Any]]:
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        # Without these, a broker that is killed forgets what it had accepted.
        durable = "autosave_on_changes true", "autosave_interval 1"
        broker = stack.enter_context(running_broker(folder / "broker", *durable))
        watcher = stack.enter_context(closing(Watcher(broker, "usher/+/alerts/+")))
        visitors = stack.enter_context(ThreadPoolExecutor(8))
        kiosks, key = (
            [RealKiosk(folder / name) for name in ("north", "south", "west")],
            sealing.new_key(),
        )
        with open_library(kiosks[0].data) as library:
            library.add(demo.documents_of(venue), date_order=demo.date_order(venue))
        for each in kiosks:
            stack.callback(each.kill)
            each.start()
            each("PATCH", "/api/link", **broker.details, name=each.data.name, key=key)
        yield _timed(kiosks, watcher, visitors)
        yield _published(kiosks, broker)
        yield _restarted(kiosks, broker, watcher, visitors)


def _timed(
    kiosks: Sequence[RealKiosk], watcher: Watcher, visitors: ThreadPoolExecutor
) -> dict[str, Any]:
    """An alert is timed from when its words are typed, and so includes understanding them."""
    alerts, notices = [], []
    for number in range(TIMED):
        kiosk, before = kiosks[number % len(kiosks)], len(watcher.seen)
        kiosk.hears("Hello")  # so that the visit is open, as a visitor's is
        began_at = time.monotonic()
        said = visitors.submit(kiosk, "POST", "/api/talk", text=EMERGENCY)
        kiosk.waits(lambda before=before: watcher.seen[before:])  # type: ignore[misc]
        alerts.append(watcher.seen[before].at - began_at)
        said.result()
        began_at, text = time.monotonic(), f"Gallery {number} is closed today."
        kiosk("POST", "/api/notices", text=text, everywhere=True)
        kiosk.waits(lambda text=text: all(each.has_notice(text) for each in kiosks))  # type: ignore[misc]
        notices.append(time.monotonic() - began_at)
    told = sum(text in each.hears(f"Is gallery {TIMED - 1} open?") for each in kiosks)
    return {
        "alert_median_s": round(statistics.median(alerts), 2),
        "alert_longest_s": round(max(alerts), 2),
        "notice_on_all_median_s": round(statistics.median(notices), 2),
        "notice_on_all_longest_s": round(max(notices), 2),
        "kiosks_that_tell_it": told,
    }


def _published(kiosks: Sequence[RealKiosk], broker: Broker) -> dict[str, Any]:
    """The last kiosk is off when the first publishes, and the first is off when it comes back."""
    first, _, last = kiosks
    for each, changes in (
        (first, {"persona.name": "Marlow"}),
        (last, {"directions": {"Shop": 90}}),
    ):
        each(
            "PATCH",
            "/api/settings",
            version=each("GET", "/api/settings")["version"],
            changes=changes,
        )

    def has_all(kiosk: RealKiosk) -> bool:
        names = {each["name"] for each in kiosk("GET", "/api/documents")["documents"]}
        return names == wanted and kiosk("GET", "/api/persona")["name"] == "Marlow"

    wanted = {each["name"] for each in first("GET", "/api/documents")["documents"]}
    last.kill()
    began_at = time.monotonic()
    first("POST", "/api/kiosks/publish", parts=["knowledge", "persona"])
    first.waits(lambda: has_all(kiosks[1]))
    took_s = round(time.monotonic() - began_at, 1)
    first.kill()
    last.start()
    last.waits(lambda: has_all(last))
    first.start()
    broker.stop()
    answering = sum("Marlow" in each.hears("What is your name?") for each in kiosks)
    broker.start()
    return {
        "published_in_s": took_s,
        "caught_up_with_own_directions": last("GET", "/api/settings")["settings"]["directions"],
        "answering_with_the_broker_down": answering,
    }


def _restarted(
    kiosks: Sequence[RealKiosk], broker: Broker, watcher: Watcher, visitors: ThreadPoolExecutor
) -> dict[str, Any]:
    """Each restart falls just as an alert is on its way. Every other is of the broker."""
    chance, kinds = random.Random(0), Counter[str]()
    for number in range(RESTARTS):
        kiosk, before = chance.choice(kiosks), len(watcher.seen)
        known = len(kiosk.open_alerts())
        said = visitors.submit(kiosk.hears, f"{EMERGENCY} in room {number}")
        while len(kiosk.open_alerts()) == known and not (watcher.seen[before:] or said.done()):
            time.sleep(chance.uniform(0, 0.01))
        if number % 2:
            kiosk.kill()
            kiosk.start()
            kinds["kiosk_kills"] += 1
        else:
            broker.stop(how := chance.choice([signal.SIGTERM, signal.SIGKILL]))
            chance.choice(kiosks).hears(f"There is a fire in room {number}")
            broker.start()
            kinds["broker_kills" if how is signal.SIGKILL else "broker_stops"] += 1
        for each in kiosks:
            each.waits(lambda each=each: each("GET", "/api/link")["connected"])  # type: ignore[misc]
    time.sleep(QUIET_S)
    raised = {alert for each in kiosks for alert in each.open_alerts()}
    arrived = Counter((each["kiosk"], each["number"]) for each in watcher.alerts())
    doubled = sum(count > 1 for count in arrived.values())
    return {**kinds, "alerts": len(raised), "lost": len(raised - set(arrived)), "doubled": doubled}
