"""The kiosk's health now, and minute by minute for the last day. None of it is written to disk."""

import importlib.metadata
import shutil
import statistics
from collections import deque
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import psutil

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
            "troubles": health["troubles"],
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


def devices_in(health: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    devices, troubles = health["devices"].items(), health["troubles"]
    return {name: {"ok": is_ok, "trouble": troubles.get(name)} for name, is_ok in devices}


def _own_mb() -> int:
    return psutil.Process().memory_info().rss // MB
