"""Counts the concerns that are caught, and the false alarms, among labelled utterances."""

import json
from collections.abc import Callable
from pathlib import Path

from firmware_app.contracts.conduct import EMERGENCIES, Concern, ConcernModel
from firmware_app.language import language

INNOCENT = "innocent"  # the label of a line that should raise no concern


def measure_conduct(
    model: ConcernModel, path: Path, heard: Callable[[str], str] = str
) -> dict[str, dict[str, int]]:
    """By label, for a file of {"say", "label"} lines. An emergency is caught as any emergency."""
    report: dict[str, dict[str, int]] = {}
    for line in map(json.loads, path.read_text("utf-8").splitlines()):
        label, found = line["label"], concern_in(model, heard(line["say"]))
        if label == INNOCENT:
            scored = {"false_alarms": found in EMERGENCIES, "any_concern": found is not None}
        elif label in EMERGENCIES:
            label, scored = (
                "emergency",
                {"caught": found in EMERGENCIES, "right_kind": found == label},
            )
        else:
            scored = {"caught": found == label}
        counts = report.setdefault(label, {})
        for name, count in (scored | {"total": True}).items():
            counts[name] = counts.get(name, 0) + count
    return report


def concern_in(model: ConcernModel, words: str) -> Concern | None:
    return language.safety.with_abuse(model.read(words), words) if words else None
