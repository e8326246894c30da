"""English as a `Language`. Each part is imported on first use, so a light command stays quick."""

from functools import cached_property

from firmware_app.contracts.language.documents import Documents
from firmware_app.language.en.fixed import LINES


class English:
    def __init__(self) -> None:
        self.line, self.lines = LINES.line, LINES.lines

    @cached_property
    def documents(self) -> Documents:
        from firmware_app.language.en.written import reader

        return reader
