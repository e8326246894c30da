"""The kiosk's health now, for Prometheus, and minute by minute for a day. None goes to disk."""

import importlib.metadata
import shutil
import statistics
from collections import deque
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import psutil
from prometheus_client import CollectorRegistry, Gauge, generate_latest

from firmware_app.admin.console.wording import for_the_page
from firmware_app.contracts.runtime import Clock
from firmware_app.settings.loading import profile_name

COLUMNS = ("at", "temperature_c", "usher_mb", "late_share", "mean_gap_ms")
PASSED_ON = ("asleep", "hot", "temperature_c", "frames", "late_frames", "gaps_ms")
EVERY_S, ROWS = 60, 1440
MB = 10**6


class HealthHistory:
    """`health` is the appliance's own account."""

    def __init__(self, data: Path, clock: Clock) -> None:
        self._data, self._clock = data, clock
        self._began_at = clock.monotonic()
        self._version = importlib.metadata.version("usher-avatar")
        self._frames = self._late_frames = 0
        self.gaps_ms: deque[float] = deque(maxlen=ROWS)  # since the last row
        self.history: deque[dict[str, object]] = deque(maxlen=ROWS)

    def now(self, health: Mapping[str, Any]) -> dict[str, Any]:
        memory, disk = psutil.virtual_memory(), shutil.disk_usage(self._data)
        return {name: health[name] for name in PASSED_ON} | {
            "version": self._version,
            "profile": profile_name(),
            "uptime_s": round(self._clock.monotonic() - self._began_at),
            "devices": devices_in(health),
            "troubles": _troubles_in(health),
            "memory": {
                "usher_mb": _own_mb(),
                "available_mb": memory.available // MB,
                "total_mb": memory.total // MB,
            },
            "disk": {"free_mb": disk.free // MB, "total_mb": disk.total // MB},
        }

    def note(self, health: Mapping[str, Any]) -> None:
        frames, late = health["frames"] - self._frames, health["late_frames"] - self._late_frames
        self._frames, self._late_frames = health["frames"], health["late_frames"]
        gaps = [self.gaps_ms.popleft() for _ in range(len(self.gaps_ms))]
        row = (
            f"{self._clock.local():%FT%T}",
            health["temperature_c"],
            _own_mb(),
            round(late / frames, 4) if frames > 0 else None,
            round(statistics.mean(gaps)) if gaps else None,
        )
        self.history.append(dict(zip(COLUMNS, row, strict=True)))


def _troubles_in(health: Mapping[str, Any]) -> dict[str, str]:
    return {part: for_the_page(said) for part, said in health["troubles"].items()}


def devices_in(health: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    devices, troubles = health["devices"].items(), _troubles_in(health)
    return {name: {"ok": is_ok, "trouble": troubles.get(name)} for name, is_ok in devices}


def _own_mb() -> int:
    return psutil.Process().memory_info().rss // MB


def prometheus_text(health: Mapping[str, Any], today: Mapping[str, Any], waiting: int) -> bytes:
    registry = CollectorRegistry()

    def gauge(name: str, meaning: str, value: float | None) -> None:
        if value is not None:
            Gauge(f"usher_{name}", meaning, registry=registry).set(value)

    def each(name: str, meaning: str, label: str, values: Mapping[str, float]) -> None:
        labelled = Gauge(f"usher_{name}", meaning, [label], registry=registry)
        for key, value in values.items():
            labelled.labels(key).set(value)

    memory, gaps_ms = health["memory"], health["gaps_ms"]
    gauge("uptime_seconds", "Since Usher started", health["uptime_s"])
    gauge("asleep", "1 outside opening hours", health["asleep"])
    gauge("hot", "1 while it sheds work to cool down", health["hot"])
    gauge("temperature_celsius", "Of the board's hottest part", health["temperature_c"])
    gauge("memory_bytes", "Usher's resident memory", memory["usher_mb"] * MB)
    gauge("memory_available_bytes", "On the whole board", memory["available_mb"] * MB)
    gauge("disk_free_bytes", "Where the data folder is", health["disk"]["free_mb"] * MB)
    gauge("frames", "Of the face, since Usher started", health["frames"])
    gauge("late_frames", "Of those, skipped or late", health["late_frames"])
    gap_s = statistics.median(gaps_ms) / 1000 if gaps_ms else None
    gauge("reply_gap_seconds", "The median of the recent gaps before a reply", gap_s)
    gauge("escalations_waiting", "Calls for staff that have no answer", waiting)
    for name in ("visits", "turns", "answered", "unanswered"):
        gauge(f"{name}_today", "Since midnight, in visits that have ended", today[name])
    each("device_up", "1 if it works", "device", {n: d["ok"] for n, d in health["devices"].items()})
    each("trouble", "1 for each part in trouble", "part", dict.fromkeys(health["troubles"], 1))
    return generate_latest(registry)
