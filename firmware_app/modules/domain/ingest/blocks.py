"""What every format is reduced to. `at` is where a message points: "line 4", "page 2"."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from firmware_app.contracts.errors import UsherError

SHEET = 49  # the level of a sheet's name, which is never the document's title
MINOR = 50  # the level of a heading that only its looks mark: below every real one


@dataclass(frozen=True)
class Heading:
    text: str
    level: int
    at: str = ""


@dataclass(frozen=True)
class Paragraph:
    text: str  # with the line breaks and tabs of the source, until `layout.tidy` has seen it
    at: str = ""
    bold: bool = False  # its first line is


@dataclass(frozen=True)
class Item:
    text: str
    at: str = ""
    depth: int = 0
    numbered: bool = False


@dataclass(frozen=True)
class Row:
    cells: tuple[str, ...]  # a merged cell is repeated in each position that it covers
    at: str = ""


@dataclass(frozen=True)
class Table:
    rows: tuple[Row, ...]
    headed: bool = False  # the format itself marks a header row


Block = Heading | Paragraph | Item | Table


@contextmanager
def pointing(at: str) -> Iterator[None]:
    """Adds the place in the file to any message from within."""
    try:
        yield
    except UsherError as error:
        raise UsherError(f"in {at}, {error}" if at else str(error)) from error
