"""A row whose cells are taken by what their columns mean. What is left over is still told."""

from firmware_app.contracts.blocks import Row
from firmware_app.contracts.documents import Kind, Passage
from firmware_app.language.en.text import split_sentences
from firmware_app.language.en.written.columns import Role, names_a_price, plain_name, role_with
from firmware_app.language.en.written.context import fact
from firmware_app.language.en.written.labels import tell_cell
from firmware_app.language.en.written.prices import (
    costs,
    currency_in,
    is_tariff,
    price_condition,
    read_price,
)

DAY_ROLES = (Role.SEASON, Role.DAY, Role.LAST_DAY)
TIME_ROLES = (Role.START, Role.OPENS, Role.END, Role.CLOSES, Role.TIME, Role.HOURS)


class Record:
    def __init__(self, header: Row, row: Row) -> None:
        self.headers = [plain_name(name) for name in header.cells]
        self.roles = [role_with(*pair) for pair in zip(header.cells, row.cells, strict=True)]
        self.cells, self.at = list(row.cells), row.at
        self.take(Role.SERIAL)
        self.currency = self.take(Role.CURRENCY)

    def column(self, *roles: Role) -> int | None:
        """The first column with the first of these roles that the table has."""
        return next((self.roles.index(role) for role in roles if role in self.roles), None)

    def pop(self, column: int | None) -> str:
        if column is None:
            return ""
        cell, self.cells[column] = self.cells[column], ""
        return cell

    def take_all(self, *roles: Role) -> list[tuple[str, str]]:
        """The headers and values of the filled cells with these roles, in the roles' order."""
        columns = [
            n for role in dict.fromkeys(roles) for n, own in enumerate(self.roles) if own is role
        ]
        return [(self.headers[n], self.pop(n)) for n in columns if self.cells[n]]

    def take(self, *roles: Role) -> str:
        return ", ".join(dict.fromkeys(value for _, value in self.take_all(*roles)))

    def only(self, *roles: Role) -> "Record":
        """Takes the cells with these roles, as a record of their own."""
        taken = self.take_all(*roles)
        return Record(Row(tuple(name for name, _ in taken)), Row(tuple(cell for _, cell in taken)))

    def price(self, column: int, currency: str = "") -> str:
        """`currency` is one that a heading names, for figures under a header such as "Adult"."""
        header = self.headers[column]
        sign = currency_in(header) or self.currency or currency
        is_rate = self.roles[column] is Role.PRICE or (currency and is_tariff(header))
        is_priced = names_a_price(header) or (sign and is_rate)
        return read_price(self.cells[column], sign if is_priced else None)

    def leftovers(self, said: str, subject: str) -> list[Passage]:
        """A sentence for each cell not yet taken. `said` is `subject` as a sentence has it."""
        told = []
        for column, (header, cell) in enumerate(zip(self.headers, self.cells, strict=True)):
            is_priced = self.roles[column] is Role.PRICE and names_a_price(header)
            if cell and (
                is_priced or (self.price(column) and (is_tariff(header) or names_a_price(header)))
            ):
                text = costs(said, self.price(column) or cell)
                told.append(fact(f"{text} {price_condition(header)}", Kind.PRICE, subject))
            elif cell:
                parts = split_sentences(cell) if len(cell.split()) > 25 else [cell]
                told += [fact(tell_cell(said, header, part), subject=subject) for part in parts]
        return told
