"""How a language's documents state their facts."""

from collections.abc import Iterable, Iterator
from datetime import date
from typing import Protocol

from firmware_app.contracts.blocks import Block, LeftOut
from firmware_app.contracts.documents import DateOrder, Passage, Place


class Documents(Protocol):
    def passages(
        self, blocks: list[Block], document: str, today: date, order: DateOrder | None
    ) -> Iterator[Passage | LeftOut]:
        """The facts of the file named `document`, in order. A fact may come more than once.

        `today` gives a year to dates that have none. A line or a row that gives no fact, or has a
        wrong date or price, is `LeftOut`. Raises `UsherError` if day and month could be swapped.
        """

    def place_passages(self, place: Place) -> list[Passage]:
        """Where a place is and the step-free way to it, as a table of places would give them."""

    # What the readers of formats must know about words.

    def is_web_talk(self, text: str) -> bool:
        """Whether any sentence in it only makes sense on a web page: "Click here"."""

    def calls_off(self, text: str) -> bool:
        """Whether it is a remark such as "Cancelled", beside an entry that is struck out."""

    def is_value(self, cell: str) -> bool:
        """Whether it is unlike the name of a column."""

    def stand_apart(self, left: list[str], right: list[str]) -> bool:
        """Whether the columns with these names, either side of a gap, are two tables."""

    def event_header(self) -> tuple[str, ...]:
        """Names for the columns of an event, its first and last day, start, end, place and note."""

    # A PDF records only lines. The rest is what it takes to make paragraphs of them again.

    def has_stop(self, text: str) -> bool:
        """Whether it ends with a mark that ends a sentence."""

    def has_bullet(self, line: str) -> bool:
        """Whether it starts with the bullet, number or letter of an item in a list."""

    def vocabulary(self, lines: Iterable[str]) -> set[str]:
        """The words of a document, for `rejoin`."""

    def rejoin(self, start: str, end: str, vocabulary: set[str]) -> str:
        """A word that was broken across two lines, with its hyphen only if that belongs to it."""
