"""Changes values in settings.toml, and leaves its comments and its layout as they are."""

import tomllib
from collections.abc import MutableMapping
from contextlib import suppress
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from firmware_app.admin.console.changes import Changes, nested
from firmware_app.admin.console.refusals import Refused


def edited(text: str, changes: Changes) -> str:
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
