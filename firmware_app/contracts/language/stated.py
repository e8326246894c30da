"""A sentence that rests on typed values, from which any language can say it."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum, auto

from firmware_app.contracts.documents import When


class Saying(StrEnum):
    """Each but the first two has a template under `stated` in a phrasebook."""

    NOTHING = auto()  # only what follows it is said
    AS_WRITTEN = auto()  # the operator wrote it in the visitor's language
    THIS_IS = auto()
    TIME = auto()
    DATE = auto()
    TODAY = auto()
    TOMORROW = auto()
    OPEN_NOW = auto()
    CLOSED_NOW = auto()
    OPEN_AT = auto()
    CLOSED_AT = auto()
    OPENS_IN = auto()
    CLOSES_IN = auto()
    STARTS_IN = auto()
    NEXT_ON = auto()
    ON_NOW = auto()
    OVER = auto()
    TOTAL = auto()
    PRICE = auto()
    FREE = auto()
    HOURS = auto()
    EVENT = auto()


@dataclass(frozen=True)
class Stated:
    text: str  # in Usher's own language
    saying: Saying
    name: str = ""  # of what it is about
    at: datetime | None = None
    wait_s: float = 0.0
    whens: tuple[When, ...] = ()
    where: str = ""
    amount: str = ""  # as the operator writes prices
    then: tuple[str, ...] = ()  # passages that must follow it, for what its template leaves out
