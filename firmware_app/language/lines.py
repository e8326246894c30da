"""Reads a language's fixed lines from a folder of TOML files.

A key is a file's name and the path within it, such as `consent.ask_name`. Its value is a line, a
list of lines or a table of either, and `{name}` in a line is filled in by the caller.

`{name:the}` puts the value in one of the language's own forms, `{count:words capital}` in two, one
after the other, and `{count:visitor|visitors}` chooses by number. Any other format is Python's.
"""

import string
import tomllib
from collections.abc import Callable, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any, TypeAlias

_Entry: TypeAlias = str | list[str] | dict[str, "_Entry"]


class Lines(string.Formatter):
    def __init__(
        self,
        folder: Path,
        forms: Mapping[str, Callable[[Any], str]],
        is_singular: Callable[[float], bool],
    ) -> None:
        self._folder = folder
        self._forms = forms
        self._is_singular = is_singular

    def line(self, key: str, /, **values: object) -> str:
        """The first of `lines`, with its values filled in."""
        return self.vformat(self.lines(key)[0], (), values)

    def lines(self, key: str, /) -> tuple[str, ...]:
        """All that stand under the key, in order. There are none if it is not in its file."""
        name, *path = key.split(".")
        entry = _read(self._folder / f"{name}.toml")
        for part in path:
            entry = entry.get(part, []) if isinstance(entry, dict) else []
        return tuple(_flattened(entry))

    def keys(self, file: str, /) -> list[str]:
        """Of every line or list in it, without the file's own name."""
        return list(_keys(_read(self._folder / f"{file}.toml"), ""))

    def format_field(self, value: Any, format_spec: str) -> str:
        if "|" in format_spec:
            singular, plural = format_spec.split("|")
            return singular if self._is_singular(value) else plural
        for form in format_spec.split():
            value = self._forms[form](value) if form in self._forms else format(value, form)
        return str(value)


@cache
def _read(file: Path) -> _Entry:
    return tomllib.loads(file.read_text("utf-8"))


def _keys(entry: _Entry, path: str) -> Iterator[str]:
    if not isinstance(entry, dict):
        yield path.lstrip(".")
        return
    for key, each in entry.items():
        yield from _keys(each, f"{path}.{key}")


def _flattened(entry: _Entry) -> Iterator[str]:
    if isinstance(entry, str):
        yield entry
    else:
        for each in entry.values() if isinstance(entry, dict) else entry:
            yield from _flattened(each)
