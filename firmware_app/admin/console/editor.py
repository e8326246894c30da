"""Edits settings.toml for several people at once, and keeps what they wrote in it by hand."""

import hashlib
import threading
import tomllib
from collections import deque
from collections.abc import Callable, MutableMapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from firmware_app.admin.console.changes import Changes, is_editable, nested, proposed, values_of
from firmware_app.admin.console.files import write_whole
from firmware_app.admin.console.refusals import Refused
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.settings import Settings
from firmware_app.runtime.user_files import read_text
from firmware_app.settings.loading import (
    MAX_SETTINGS_BYTES,
    chosen_settings,
    load_settings,
    settings_from,
)

UNDO_STEPS, VERSIONS_KEPT = 20, 100
CHANGED = "Someone else has changed this since you opened it. Nothing was saved."


@dataclass(frozen=True)
class SettingsVersion:
    text: str
    chosen: dict[str, Any]
    settings: Settings
    values: dict[str, Any]  # by dotted name

    @property
    def version(self) -> str:
        return version_of(self.text)


@dataclass(frozen=True)
class Step:
    before: str
    after: str
    at: datetime
    names: list[str]


def version_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


class Editor:
    """Every method blocks. Whoever decides on a change by reading first holds `lock` for both."""

    def __init__(self, data: Path, clock: Clock, apply: Callable[[Settings], list[str]]) -> None:
        self._data, self._clock, self._apply = data, clock, apply
        self._path = data / "settings.toml"
        self.lock = threading.RLock()
        self._versions: dict[str, SettingsVersion] = {}
        self._steps: deque[Step] = deque(maxlen=UNDO_STEPS)

    def read(self) -> SettingsVersion:
        with self.lock:
            while version_of(text := self._text()) not in self._versions:
                settings, chosen = load_settings(self._data), chosen_settings(self._data)
                if self._text() == text:
                    current = SettingsVersion(text, chosen, settings, values_of(settings))
                    self._versions[current.version] = current
            current = self._versions.pop(version_of(text))
            newest = [*self._versions.items(), (current.version, current)]
            self._versions = dict(newest[-VERSIONS_KEPT:])
            if self._steps and self._steps[-1].after != text:
                self._steps.clear()  # going back would take someone's edit by hand with it
            return current

    def described(self) -> dict[str, Any]:
        with self.lock:
            now, steps = self.read(), list(self._steps)
        return {
            "version": now.version,
            "settings": nested({n: v for n, v in now.values.items() if is_editable(n)}),
            "lines": list(now.settings.lines),
            "undo": [{"at": f"{s.at:%FT%T}", "names": s.names} for s in reversed(steps)],
        }

    def change(self, version: str, given: Changes) -> dict[str, Any]:
        with self.lock:
            now = self.read()
            changes, settings = proposed(given, now.chosen, self._data)
            values = values_of(settings)
            names = [name for name in values if values[name] != now.values[name]]
            seen = self._versions.get(version)
            lost = [name for name in names if not seen or seen.values[name] != now.values[name]]
            if lost:
                raise self._conflict(lost)
            text = edited(now.text, changes)
            restart = self._put(now, text, settings)
            if text != now.text:
                self._steps.append(Step(now.text, text, self._clock.local(), names))
            return self.described() | {"restart": restart}

    def undo(self, version: str) -> dict[str, Any]:
        with self.lock:
            if (now := self.read()).version != version:
                raise self._conflict([])
            if not self._steps:
                raise Refused(409, "There is nothing to undo.")
            text = self._steps[-1].before
            restart = self._put(now, text, settings_from(tomllib.loads(text), self._data))
            self._steps.pop()
            return self.described() | {"restart": restart}

    def _put(self, now: SettingsVersion, text: str, settings: Settings) -> list[str]:
        """In force first: the file must never hold what Usher could not start with."""
        if len(text.encode()) > MAX_SETTINGS_BYTES:
            raise Refused(422, "That would make the settings too long. Please shorten a list.")
        try:
            restart = self._apply(settings)
        except Refused:
            raise
        except UsherError as error:
            raise Refused(422, str(error)) from error
        try:
            if self._text() != now.text:  # a new voice takes a second or two
                raise self._conflict([])
            if text != now.text:
                write_whole(self._path, text.encode())
        except (OSError, UsherError):
            self._apply(now.settings)
            raise
        return restart

    def _conflict(self, names: list[str]) -> Refused:
        fields = dict.fromkeys(names, "Someone else has changed this meanwhile.")
        return Refused(409, CHANGED, fields=fields, current=self.described())

    def _text(self) -> str:
        return read_text(self._path, MAX_SETTINGS_BYTES) if self._path.exists() else ""


def edited(text: str, changes: Changes) -> str:
    """Changes values in TOML text, and leaves its comments and its layout as they are."""
    for name, value in changes.items():
        text = _with_change(text, name, value)
    return text


def _with_change(text: str, name: str, value: object) -> str:
    """The result is read back, since tomlkit misplaces a new table among dotted keys."""
    before = tomllib.loads(text)
    if (wanted := _pruned(nested({name: value}, before))) == _pruned(before):
        return text
    for way in (_in_place, _at_the_top):
        with suppress(TOMLKitError, ValueError):
            if _pruned(tomllib.loads(result := way(text, name, value))) == wanted:
                return result
    raise Refused(
        409, "settings.toml is laid out in a way that cannot be kept. Make this change by hand."
    )


def _in_place(text: str, name: str, value: object) -> str:
    document = tomlkit.parse(text if text.endswith("\n") or not text else f"{text}\n")
    _set(document, name.split("."), value)
    return tomlkit.dumps(document)


def _at_the_top(text: str, name: str, value: object) -> str:
    (inline := tomlkit.array()).append(value)
    return f"{name} = {inline.as_string()[1:-1]}\n{_in_place(text, name, None)}"


def _set(table: MutableMapping[str, Any], keys: list[str], value: object) -> None:
    key, *inner = keys
    if value is None and not inner:
        table.pop(key, None)
    elif key not in table:
        if value is not None:
            table[key] = nested({".".join(inner): value}) if inner else value
    elif inner:
        _set(table[key], inner, value)
    elif isinstance(value, dict):
        for own in [*value, *(each for each in table[key] if each not in value)]:
            _set(table[key], [own], value.get(own))
    elif table[key] != value:
        table[key] = value


def _pruned(table: dict[str, Any]) -> dict[str, Any]:
    """An empty table says nothing."""
    inner = {key: _pruned(v) if isinstance(v, dict) else v for key, v in table.items()}
    return {key: value for key, value in inner.items() if value != {}}
