"""Health and use in Prometheus's text format."""

import statistics
from collections.abc import Mapping
from typing import Any

from prometheus_client import CollectorRegistry, Gauge, generate_latest

from firmware_app.admin.console.health_history import MB


def exposition(health: Mapping[str, Any], today: Mapping[str, Any], waiting: int) -> bytes:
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
