"""Edits settings.toml for several people at once, and keeps what they wrote in it by hand."""

import hashlib
import threading
import tomllib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from firmware_app.admin.console.changes import (
    Changes,
    flattened,
    is_editable,
    merged,
    nested,
    proposed,
    values_of,
)
from firmware_app.admin.console.files import own_folder, write_whole
from firmware_app.admin.console.refusals import Refused
from firmware_app.admin.console.toml_edits import edited
from firmware_app.admin.console.wording import for_the_page
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.settings import Settings
from firmware_app.runtime.user_files import read_text
from firmware_app.settings.labels import label_of
from firmware_app.settings.loading import (
    MAX_SETTINGS_BYTES,
    chosen_settings,
    load_settings,
    settings_from,
)

UNDO_STEPS, VERSIONS_KEPT = 20, 100
STEPS = "undo.json"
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
    changes: list[dict[str, Any]]


_STEPS = TypeAdapter(list[Step])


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
        with suppress(OSError, ValidationError):
            self._steps += _STEPS.validate_json((data / "console" / STEPS).read_bytes())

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
        editable = {name: value for name, value in now.values.items() if is_editable(name)}
        return {
            "version": now.version,
            "settings": nested(editable),
            "labels": {name: label_of(name) for name in editable},
            "lines": list(now.settings.lines),
            "undo": [
                {
                    "at": f"{step.at:%FT%T}",
                    "version": version_of(step.after),
                    "changes": step.changes,
                }
                | {"names": [each["name"] for each in step.changes]}
                for step in reversed(steps)
            ],
        }

    def preview(self, given: Changes) -> list[dict[str, Any]]:
        with self.lock:
            now = self.read()
            return _differences(now, proposed(given, now.chosen, self._data)[1])

    def change(self, version: str, given: Changes, bases: Changes | None = None) -> dict[str, Any]:
        """A list that someone else has changed since `version`, or since its value in `bases`,
        gets the additions and removals of both."""
        with self.lock:
            now, seen = self.read(), self._versions.get(version)
            base = (seen.values if seen else {}) | dict(bases or {})
            given = flattened(given)
            merges = {
                name: merged(base[name], value, now.values[name])
                for name, value in given.items()
                if name in now.values and base.get(name, now.values[name]) != now.values[name]
            }
            merges = {name: value for name, value in merges.items() if value is not None}
            changes, settings = proposed(given | merges, now.chosen, self._data)
            differences = _differences(now, settings)
            names = [each["name"] for each in differences if each["name"] not in merges]
            if lost := [
                name for name in names if name not in base or base[name] != now.values[name]
            ]:
                raise self._conflict(lost)
            text = edited(now.text, changes)
            restart = self._put(now, text, settings)
            if text != now.text:
                self._steps.append(Step(now.text, text, self._clock.local(), differences))
                self._keep_steps()
            return self.described() | {"restart": restart, "changed": text != now.text}

    @contextmanager
    def provisionally(self, given: Changes) -> Iterator[None]:
        """The change is undone if the block fails."""
        with self.lock:
            saved = self.change(self.read().version, given) if given else {"changed": False}
            try:
                yield
            except BaseException:
                if saved["changed"]:
                    self.undo(self.read().version)
                raise

    def undo(self, version: str) -> dict[str, Any]:
        with self.lock:
            if (now := self.read()).version != version:
                raise self._conflict([])
            if not self._steps:
                raise Refused(409, "There is nothing to undo.")
            text = self._steps[-1].before
            restart = self._put(now, text, settings_from(tomllib.loads(text), self._data))
            self._steps.pop()
            self._keep_steps()
            return self.described() | {"restart": restart}

    def _keep_steps(self) -> None:
        with suppress(OSError):  # the change itself is saved, and can be undone until a restart
            write_whole(own_folder(self._data) / STEPS, _STEPS.dump_json(list(self._steps)))

    def _put(self, now: SettingsVersion, text: str, settings: Settings) -> list[str]:
        """In force first: the file must never hold what Usher could not start with."""
        if len(text.encode()) > MAX_SETTINGS_BYTES:
            raise Refused(422, "That would make the settings too long. Please shorten a list.")
        try:
            restart = self._apply(settings)
        except Refused:
            raise
        except UsherError as error:
            raise Refused(422, for_the_page(str(error))) from error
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


def _differences(now: SettingsVersion, new: Settings) -> list[dict[str, Any]]:
    """One is `own` if the operator chose the value that goes."""
    chosen = flattened(now.chosen)
    return [
        {"name": name, "label": label_of(name), "from": now.values[name], "to": value}
        | {"own": name in chosen and name != "persona.preset"}
        for name, value in values_of(new).items()
        if value != now.values[name]
    ]
