"""Sorts changed settings by what it takes to put them in force."""

from functools import reduce
from typing import Any

from pydantic import BaseModel

from firmware_app.contracts.settings import Settings

# A device or an engine is opened with these, once.
AT_START = (
    *("array", "body", "buttons", "camera", "lines", "mcp"),
    *("audio.microphone", "audio.microphone_channel", "audio.speaker"),
    *("display.fullscreen", "display.width", "display.height"),
    *("hearing.echo", "hearing.speech_threshold", "models.talk", "models.hear", "models.threads"),
    *("talk.context_tokens", "talk.temperature", "talk.seed"),
)
# No module reads these, so the visit under way can go on.
BESIDE_THE_MIND = (
    *("audio.volume", "backup", "clock", "console", "display.rotation", "heat", "hours", "look"),
)


def split(old: Settings, new: Settings) -> tuple[Settings, list[str]]:
    """The settings that can be in force now, and the names of those that wait for a restart."""
    waiting = [name for name in AT_START if _value(old, name) != _value(new, name)]
    return _keeping(new, old, waiting), waiting


def needs_a_new_mind(old: Settings, new: Settings) -> bool:
    return _keeping(new, old, list(BESIDE_THE_MIND)) != old


def _keeping(new: Settings, old: Settings, names: list[str]) -> Settings:
    for name in names:
        table, _, key = name.partition(".")
        value = _value(old, name)
        if key:
            value = getattr(new, table).model_copy(update={key: value})
        new = new.model_copy(update={table: value})
    return new


def _value(settings: BaseModel, name: str) -> Any:
    return reduce(getattr, name.split("."), settings)
