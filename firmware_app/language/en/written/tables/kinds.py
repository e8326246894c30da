"""Decides what kind of table it is, from its headers and from what its columns hold."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum, auto

from firmware_app.contracts.errors import UsherError
from firmware_app.language.en.spoken.rule import words
from firmware_app.language.en.written.columns import Role, is_figure
from firmware_app.language.en.written.context import Context
from firmware_app.language.en.written.events import is_history
from firmware_app.language.en.written.grammar import singulars
from firmware_app.language.en.written.labels import is_attribute
from firmware_app.language.en.written.prices import currency_in
from firmware_app.language.en.written.schedule import Piece, read_pieces
from firmware_app.language.en.written.tables.record import DAY_ROLES, TIME_ROLES, Record

_ACCOUNTS = words("revenue profit turnover expense expenditure budget gross accrued variance")
_PLACE_ROLES = {Role.WHERE, Role.ALIASES, Role.ROUTE, Role.RELATION, Role.ACTIONS}


class Holds(Enum):
    ANSWERS = auto()
    PAIRS = auto()  # labels and values
    GRID = auto()  # days or times along an edge
    EVENTS = auto()
    HOURS = auto()
    PLACES = auto()
    PRICES = auto()
    ACCOUNTS = auto()  # sums of money that nobody is asked to pay
    HISTORY = auto()
    DIRECTORY = auto()  # what is on each floor
    OTHER = auto()


class Survey:
    """What the first rows of a table show about it."""

    def __init__(self, sample: list[Record], context: Context, repeats: bool) -> None:
        self.repeats = repeats  # two rows begin alike
        self._sample, self._context = sample, context
        self._headers, self._roles = sample[0].headers, sample[0].roles
        self._columns = range(len(self._roles))
        self.currency = currency_in(context.heading)
        self.timed = [
            n
            for n in self._columns
            if self._roles[n] is not Role.PRICE
            and self._most(n, lambda record, n: bool(loose_pieces(record.cells[n], context)))
        ]
        untimed = [n for n in self._columns if n not in self.timed]
        self.priced = [n for n in untimed if self._most(n, self._is_price)]

    def holds(self) -> Holds:
        roles, is_pair = set(self._roles), len(self._roles) == 2
        asks = self._most(0, lambda record, n: record.cells[n].endswith("?"))
        if {Role.QUESTION, Role.ANSWER} <= roles or (is_pair and asks):
            return Holds.ANSWERS
        if not any(self._headers):
            return Holds.PAIRS
        if any(singulars(header) & _ACCOUNTS for header in self._headers[1:]) and self._has_sums():
            return Holds.ACCOUNTS
        # Its rows may be what columns usually are: "Capacity", "Price", "Location".
        is_turned = self._sample[1:] and self._most(0, lambda r, n: is_attribute(r.cells[n]))
        if is_turned and self._roles[0] not in (Role.DAY, Role.EVENT, Role.PLACE, Role.WHERE):
            is_plain = is_pair and self._roles[1] in (Role.NOTE, Role.PRICE)
            return Holds.PAIRS if is_plain else Holds.OTHER
        is_counted = self._most(-1, lambda record, n: is_figure(record.cells[n]))
        if is_pair and self._most(0, self._is_past) and not is_counted:
            return Holds.HISTORY
        if not any(self._most(n, self._is_past) for n in self.timed) and (kind := self._timed()):
            return kind
        if self.priced and len(self.priced) < len(self._columns):
            return Holds.PRICES
        if self._names_places():
            return Holds.PLACES
        if is_pair and self._roles[0] is Role.WHERE:
            return Holds.DIRECTORY
        return Holds.PAIRS if is_pair and self._roles[1] is Role.NOTE else Holds.OTHER

    def _has_sums(self) -> bool:
        return any(self._most(n, lambda r, n: is_figure(r.cells[n])) for n in self._columns[1:])

    def _timed(self) -> Holds | None:
        roles, context = set(self._roles), self._context
        has_day, has_time = bool(roles & set(DAY_ROLES)), bool(roles & set(TIME_ROLES))
        others = [n for n in self._columns if self._roles[n] is Role.OTHER]
        across = [n for n in others if loose_pieces(self._headers[n], context)]
        if across and not self.priced and (len(across) > 1 or across[0] in self.timed):
            return Holds.GRID
        if Role.EVENT in roles and (has_day or has_time):
            return Holds.EVENTS
        is_opening = context.is_hours or roles & {Role.OPENS, Role.CLOSES, Role.HOURS}
        if has_time and is_opening and (self.timed or not self.priced):
            return Holds.PLACES if self._names_places() else Holds.HOURS
        title = self._sample[0].column(Role.NAME, Role.OTHER)
        is_numbered = title is not None and self._most(title, lambda r, n: r.cells[n].isdecimal())
        if not self.timed or is_numbered:  # as the lines of an order are
            return None
        if self._is_grid_by_rows([n for n in others if n]) and not (has_day and has_time):
            return Holds.GRID
        is_named = Role.NAME in roles or others or (Role.NOTE in roles and context.is_events)
        # A date alone may be when something was signed, paid or made.
        happens = context.is_events or roles & {Role.PLACE, Role.WHERE}
        is_dated = Role.DAY in roles and (Role.NAME in roles or not self.priced)
        if is_named and (has_time or (is_dated and happens)):
            return Holds.EVENTS
        is_hours = has_time or (context.is_hours and has_day)
        return Holds.HOURS if is_hours and not self.priced else None

    def _is_grid_by_rows(self, others: list[int]) -> bool:
        """Days or times down the side, and rooms or facilities along the top."""
        if not others or self.priced or Role.NAME in self._roles:
            return False
        all_timed = set(others) <= set(self.timed)
        if 0 not in self.timed:
            return all_timed and self._context.is_hours
        return all_timed or (len(others) > 1 and len(others) == len(self._columns) - 1)

    def _names_places(self) -> bool:
        roles = set(self._roles)
        is_named = roles & {Role.PLACE, Role.NAME} or self._roles[0] is Role.OTHER
        has_two_places = self._roles.count(Role.PLACE) > 1
        return bool(is_named and (roles & _PLACE_ROLES or has_two_places))

    def _most(self, column: int, test: Callable[[Record, int], bool]) -> bool:
        filled = [record for record in self._sample if record.cells[column]]
        return bool(filled) and 2 * sum(test(record, column) for record in filled) >= len(filled)

    def _is_price(self, record: Record, column: int) -> bool:
        try:
            return bool(record.price(column, self.currency))
        except UsherError:
            return True

    def _is_past(self, record: Record, column: int) -> bool:
        cell, year = record.cells[column], self._context.calendar.today.year
        if cell.isdecimal() and len(cell) == 4 and self._roles[column] not in TIME_ROLES:
            return 1000 < int(cell) <= year and self._roles[column] is not Role.PLACE
        return is_history(loose_pieces(cell, self._context), self._context)


def loose_pieces(cell: str, context: Context) -> list[Piece]:
    """For telling columns apart. A faulty date is reported later, with its own row."""
    try:
        return read_pieces(cell, replace(context.calendar, hint="dmy")) if len(cell) < 200 else []
    except UsherError:
        return read_pieces(context.calendar.today.isoformat(), context.calendar)
