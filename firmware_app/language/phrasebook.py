"""Reads the folder of a language that is only data."""

import re
from pathlib import Path

from firmware_app.language.lines import Lines


class FolderPhrasebook:
    def __init__(self, folder: Path) -> None:
        self.code = folder.name
        self._lines = Lines(folder / "lines", {}, lambda count: count == 1)

    def line(self, key: str, /) -> str:
        return " ".join(self._lines.lines(f"phrases.{key}"))

    def agrees(self, words: str) -> bool:
        said = " ".join(re.findall(r"\w+", words.casefold()))
        return said in (*self._lines.lines("phrases.yes"), self.line("call").casefold())
