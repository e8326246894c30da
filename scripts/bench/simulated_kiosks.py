"""The real link on kiosks that only keep lists, and what 200 of them cost one broker."""

import asyncio
import random
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

import psutil

from firmware_app.admin.link import reports, sealing
from firmware_app.admin.link.kiosk import Condition
from firmware_app.admin.link.link import Link
from firmware_app.admin.link.stored import Contents, LinkSettings, Part, SharedNotice
from firmware_app.contracts.commands import AnswerEscalation, Command, MarkSeen
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.escalation import Escalation, Matter, Progress
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.troubles import TroubleList
from scripts.bench.broker import Broker, Watcher, running_broker

KIOSKS, PACKAGE_BYTES, PATIENCE_S = 200, 1_000_000, 120.0


class SimulatedKiosk:
    def __init__(self, data: Path) -> None:
        self.data, self.troubles = data, TroubleList()
        self.raised: dict[int, Escalation] = {}
        self.obeyed: list[Command] = []
        self.notices: set[str] = set()
        self.package = b""  # what it would publish
        self.taken: list[bytes] = []
        self.unanswered = [("Is there a swimming pool?", 3)]
        self.link = Link(data, self, SystemClock(), self.troubles)

    async def join(self, broker: Broker, key: str, **more: Any) -> None:
        given = broker.details | {"name": self.data.name, "key": key} | more
        await self.link.configure(LinkSettings.model_validate(given))

    def boot(self) -> None:
        """After `link.stop`, with only what is on its disk."""
        self.link = Link(self.data, self, SystemClock(), self.troubles)
        self.link.start()

    def raise_alert(self, matter: Matter = Matter.EMERGENCY, heard: str | None = None) -> None:
        number = len(self.raised) + 1
        self.raised[number] = Escalation(number, matter, SystemClock().local(), heard=heard)
        self.link.wake()

    def post(self, text: str, is_on: bool = True) -> None:
        today = SystemClock().local().date()
        (self.notices.add if is_on else self.notices.discard)(text)
        days = {"first_day": today, "last_day": today}
        self.link.share([SharedNotice(text=text, **days, is_on=is_on, version=(0, ""))])

    async def alerts(self) -> Sequence[Escalation]:
        return list(self.raised.values())

    async def obey(self, command: Command) -> None:
        assert isinstance(command, MarkSeen | AnswerEscalation)
        progress = Progress.SEEN if isinstance(command, MarkSeen) else Progress.ANSWERED
        if self.raised[command.number].progress not in (progress, Progress.ANSWERED):
            self.raised[command.number] = replace(self.raised[command.number], progress=progress)
            self.obeyed.append(command)
            self.link.wake()

    async def condition(self) -> Condition:
        asked = {"unanswered_count": len(self.unanswered), "unanswered": self.unanswered}
        return Condition.model_validate({"usher": "0", "mode": "running", "troubles": []} | asked)

    async def set_notice(self, notice: SharedNotice) -> None:
        (self.notices.add if notice.is_on else self.notices.discard)(notice.text)

    async def pack(self, part: Part, file: Path) -> Contents:
        await asyncio.to_thread(file.write_bytes, self.package)
        return Contents(documents=["guide.md"])

    async def take_in(self, package: bytes, earlier: Contents) -> Contents:
        self.taken.append(package)
        return Contents(documents=["guide.md"])


async def until(condition: Callable[[], object]) -> float:
    """Gives how long that took."""
    began_at = time.monotonic()
    while not condition():
        if time.monotonic() > began_at + PATIENCE_S:
            raise UsherError(f"What was awaited did not happen in {PATIENCE_S:g} s.")
        await asyncio.sleep(0.01)
    return round(time.monotonic() - began_at, 3)


def many_kiosks() -> Iterator[dict[str, Any]]:
    """They all share this one process, so the times are longer than on boards of their own."""
    with (
        tempfile.TemporaryDirectory() as name,
        running_broker(Path(name, "broker")) as broker,
        closing(Watcher(broker, "usher/+/alerts/+")) as watcher,
    ):
        yield asyncio.run(_measure(Path(name), broker, watcher))


async def _measure(folder: Path, broker: Broker, watcher: Watcher) -> dict[str, Any]:
    key, kiosks = sealing.new_key(), [SimulatedKiosk(folder / str(n)) for n in range(KIOSKS)]
    first, *others = kiosks
    for each in kiosks:
        each.unanswered = [(f"Is there a thing of the kind {n} near here?", 1) for n in range(20)]
        await each.join(broker, key)
    await asyncio.sleep(reports.LOOK_EVERY_S)
    figures = {"kiosks": KIOSKS} | await _at_rest(broker)

    delays = []
    for count, each in enumerate(random.Random(0).sample(kiosks, 50), 1):
        each.raise_alert()
        delays.append(await until(lambda count=count: len(watcher.seen) >= count))  # type: ignore[misc]
    figures |= {"alert_median_s": statistics.median(delays), "alert_longest_s": max(delays)}
    first.post(notice := "The café is closed today.")
    figures["notice_on_all_s"] = await until(lambda: all(notice in k.notices for k in others))
    began_at = time.monotonic()
    figures["listed"] = len(await first.link.others())
    figures["listing_s"] = round(time.monotonic() - began_at, 3)
    first.package = random.Random(0).randbytes(PACKAGE_BYTES)
    await first.link.publish(["knowledge"], folder)
    figures["megabyte_on_all_s"] = await until(lambda: all(k.taken for k in others))
    figures["broker_mb"] = round(_process(broker).memory_info().rss / 1e6, 1)

    await asyncio.to_thread(broker.stop)
    await until(lambda: not any(each.link.is_connected for each in kiosks))
    await asyncio.to_thread(broker.start)
    figures["all_back_s"] = await until(lambda: all(each.link.is_connected for each in kiosks))
    await asyncio.gather(*(each.link.stop() for each in kiosks))
    return figures


async def _at_rest(broker: Broker) -> dict[str, float]:
    """Over one round of reports."""

    def used() -> tuple[float, float, int]:
        process = _process(broker)
        moved = process.io_counters()
        return (
            sum(process.cpu_times()[:2]),
            time.process_time(),
            moved.read_chars + moved.write_chars,
        )

    before = used()
    await asyncio.sleep(seconds := reports.REPORT_EVERY_S)
    theirs, ours, moved_bytes = (now - then for now, then in zip(used(), before, strict=True))
    return {
        "broker_core_percent": round(100 * theirs / seconds, 2),
        "each_link_core_percent": round(100 * ours / seconds / KIOSKS, 3),
        "each_link_bytes_a_second": round(moved_bytes / seconds / KIOSKS, 1),
    }


def _process(broker: Broker) -> psutil.Process:
    assert broker.process
    return psutil.Process(broker.process.pid)
