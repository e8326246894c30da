"""What a file of any format is reduced to, before a language reads it.

In each block, `at` is the place that an error message names: "line 4", "page 2".
"""

from dataclasses import dataclass

SHEET = 49  # the level of a sheet's name, which is never the document's title
MINOR = 50  # the level of a heading that only its looks mark: below every real one
DOUBT = MINOR + 8  # of an empty heading, where a section that was guessed at may have ended
BREAK = MINOR + 10  # of an empty heading, where the layout does not show that any section goes on


@dataclass(frozen=True)
class Heading:
    text: str
    level: int
    at: str = ""
    is_lone: bool = False  # only its size marks it, and no other heading has that size


@dataclass(frozen=True)
class Paragraph:
    text: str  # with the line breaks and tabs of the source
    at: str = ""
    bold: bool = False  # its first line is
    after_gaps: tuple[str, ...] = ()  # how each sentence opens that follows one which was left out


@dataclass(frozen=True)
class Item:
    text: str
    at: str = ""
    depth: int = 0
    numbered: bool = False
    after_gaps: tuple[str, ...] = ()


@dataclass(frozen=True)
class Row:
    cells: tuple[str, ...]  # a merged cell is repeated in each position that it covers
    at: str = ""


@dataclass(frozen=True)
class Table:
    rows: tuple[Row, ...]
    headed: bool = False  # the format itself marks a header row


Block = Heading | Paragraph | Item | Table


IS_REVIEW = "it is a review, and not the venue's own words"


@dataclass(frozen=True)
class LeftOut:
    """A part of a file that gives no passage, which the operator is told about."""

    at: str
    what: str  # its words, or what kind of thing it is: "a picture"
    why: str  # a clause with no capital and no stop: "it is struck out"
