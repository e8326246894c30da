"""What the names of columns, and the labels of lines, mean."""

import re
from enum import Enum, auto
from functools import lru_cache

from firmware_app.language.en.written.grammar import singular, tokens
from firmware_app.language.en.written.places import is_place
from firmware_app.language.en.written.prices import FREE, currency_in


class Role(Enum):
    QUESTION = auto()
    ANSWER = auto()
    EVENT = auto()
    NAME = auto()
    PLACE = auto()
    WHERE = auto()
    DAY = auto()
    LAST_DAY = auto()
    SEASON = auto()
    START = auto()
    END = auto()
    OPENS = auto()
    CLOSES = auto()
    TIME = auto()
    HOURS = auto()
    PRICE = auto()
    CURRENCY = auto()
    NOTE = auto()
    ALIASES = auto()
    KIND = auto()
    ROUTE = auto()
    PICTURE = auto()
    RELATION = auto()
    ACTIONS = auto()
    SERIAL = auto()
    OTHER = auto()


_NAMES = {
    Role.QUESTION: "question, q, faq, query, frequently asked question, visitor question",
    Role.ANSWER: "answer, a, response, reply",
    Role.EVENT: """event, event name, event title, activity, class, class name, session, session
        title, workshop, talk, tour, show, film, performance, programme, program, what, what's on,
        course, lecture, exhibition""",
    Role.NAME: "name, title, item, service, ticket, ticket type, topic, subject, label",
    Role.PLACE: """place, place name, facility, amenity, department, area, venue, room, space,
        ward, clinic, shop, store, outlet, branch, gallery, hall, studio, stage""",
    Role.WHERE: """where, location, floor, level, direction, where it is, where to find it, how to
        get there, meeting point, meet at, building, wing, zone, stand, booth""",
    Role.DAY: """date, day, when, weekday, day of week, day of the week, start date, first day, date
        and time, date time, day and time, day time, event date, day open, repeat, frequency""",
    Role.LAST_DAY: "end date, last day, finish date",
    Role.SEASON: "season, period, month",
    Role.START: "start, start time, begin, from, start at, time from",
    Role.END: "end, end time, finish, finish time, to, until, till, end at, time to",
    Role.OPENS: "open, opening, open at, open from, open time",
    Role.CLOSES: "close, closing, close at, closing time, close time, open until",
    Role.TIME: "time, slot, time slot, timing",
    Role.HOURS: "hour, opening hour, opening time, open hour, business hour, hour of operation",
    Role.PRICE: "price, cost, fee, charge, rate, fare, amount, admission, ticket price, tariff",
    Role.CURRENCY: "currency",
    Role.NOTE: """note, comment, remark, detail, description, info, information, more info, about,
        condition, status, value, summary, reason, occasion, what's there, what's here""",
    Role.ALIASES: "also called, also known as, alias, aliase, aka, other name, synonym",
    Role.KIND: "kind, type, category, sort",
    Role.ROUTE: """step free route, step free, step free access, accessible route, wheelchair route,
        step free direction, step free way, wheelchair access""",
    Role.PICTURE: "map, picture, image, photo, map picture, map or picture, plan",
    Role.RELATION: "in, inside, next to, near, opposite, beside, behind, above, below",
    Role.ACTIONS: "you can, what you can do, thing to do, here you can, visitor can, can do",
    Role.SERIAL: "id, no, ref, row, index, unnamed 0, all day event, private, uid",
}
_ROLES = {
    " ".join(name.split()): role for role, names in _NAMES.items() for name in names.split(",")
}
_NOTHING = re.compile(r"[-–—_.?/ ]*|n/?a|null|nan|#n/a|#[a-z/0]+[!?]", re.I)


def plain_name(header: str) -> str:
    """A header as words: "startTime" and "start_time" are "start time"."""
    return re.sub(r"_|(?<=[a-z]{3})(?=[A-Z][a-z])", " ", header).strip(" :*")


@lru_cache(maxsize=1024)
def role_of(header: str) -> Role:
    name = re.sub(r"\(.*?\)|\[.*?\]", "", plain_name(header)).replace("&", " and ")
    if sign := currency_in(name):
        name = name.replace(sign, "").removesuffix("in ").strip() or "price"
    if header.strip() == "#":
        return Role.SERIAL
    if name.startswith("#"):  # it counts what it names
        return Role.OTHER
    key = " ".join(singular(word) for word in tokens(name.replace("-", " ")))
    is_note = key.rpartition(" ")[2] in ("note", "detail", "comment", "information")
    return _ROLES.get(key, Role.NOTE if is_note and len(key.split()) == 2 else Role.OTHER)


def names_a_price(header: str) -> bool:
    """A bare figure under "Amount" or "Heart rate" need not be money."""
    names = set(map(singular, tokens(plain_name(header)))) - {"amount", "rate"}
    found = {_ROLES.get(name) for name in names}
    return Role.PRICE in found or bool(currency_in(header))


def is_nothing(cell: str) -> bool:
    """A dash or "n/a", which stands for an empty cell."""
    return bool(_NOTHING.fullmatch(cell))


def role_with(header: str, cell: str) -> Role:
    """A "Level" may be a storey or a standard, and only the value tells."""
    vague = header.lower() in ("level", "stage", "area") and not is_place(cell)
    is_storey = re.fullmatch(r"|-?\d+\w{0,2}|[A-Z]{1,2}\d*|ground|first|second|third", cell, re.I)
    return Role.OTHER if vague and not is_storey else role_of(header)


def is_figure(cell: str) -> bool:
    """A price, a time or a number, and nothing else."""
    return bool(re.fullmatch(rf"(?:[\W\d]|[ap]m|p|to|noon|midnight|closed|{FREE})+", cell, re.I))


def is_value(cell: str) -> bool:
    """Whether it is unlike the name of a column."""
    return is_figure(cell) or bool(re.search(r"^\W?\d|\d$|[?@]", cell))


def is_total(cell: str) -> bool:
    return bool(re.fullmatch(r"(?:grand |sub-?)?totals?:?", cell, re.I))
