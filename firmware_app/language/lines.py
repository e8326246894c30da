"""Reads a language's fixed lines from a folder of TOML files.

A key is a file's name and the path within it, such as `consent.ask_name`. Its value is a line, a
list of lines or a table of either, and `{name}` in a line is filled in by the caller.
"""

import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import TypeAlias

_Entry: TypeAlias = str | list[str] | dict[str, "_Entry"]


class Lines:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def line(self, key: str, /, **values: object) -> str:
        """The first of `lines`, with its values filled in."""
        return self.lines(key)[0].format(**values)

    def lines(self, key: str, /) -> tuple[str, ...]:
        """All that stand under the key, in order. There are none if it is not in its file."""
        name, *path = key.split(".")
        entry = _read(self._folder / f"{name}.toml")
        for part in path:
            entry = entry.get(part, []) if isinstance(entry, dict) else []
        return tuple(_flattened(entry))


@cache
def _read(file: Path) -> _Entry:
    return tomllib.loads(file.read_text("utf-8"))


def _flattened(entry: _Entry) -> Iterator[str]:
    if isinstance(entry, str):
        yield entry
    else:
        for each in entry.values() if isinstance(entry, dict) else entry:
            yield from _flattened(each)
