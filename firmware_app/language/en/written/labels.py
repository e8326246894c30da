"""A label and its value, from a line or from a cell under its header.

They are said as "Label: value" unless the label is a noun that is known to take "is".
"""

import re

from firmware_app.language.en.spoken.rule import table, words
from firmware_app.language.en.written import nouns
from firmware_app.language.en.written.columns import Role, plain_name, role_of, role_with
from firmware_app.language.en.written.dates import MONTH
from firmware_app.language.en.written.grammar import (
    be,
    head_noun,
    inline,
    singulars,
    the,
    unstopped,
)
from firmware_app.language.en.written.places import is_place, join_places, located
from firmware_app.language.en.written.subjects import is_command, is_sentence
from firmware_app.language.en.written.weekdays import DAY

_PAIR = re.compile(
    r"(?P<label>[^:\t]{1,60}?(?:\d:\d\d[^:\t]{0,30}?){0,2})"
    r"(?: ?:(?!\d\d|/)|\t| [-–—] )[\s:]*(?P<value>\S.*)"
)
_END = rf"(?:{DAY}|{MONTH})"
_RANGE = re.compile(rf" ?(?:{_END} [-–—] {_END}\b|[\d:.]+(?:[ap]m)? [-–—] \d|[ap]m [-–—] \d)", re.I)
_ASIDES = words("note nb n.b important tip warning remember reminder please attention notice")
_FULL_NAMES = table("""phone=phone number, tel=phone number, telephone=phone number, fax=fax number,
    email=email address, e-mail=email address, web=website, ext=extension, ages=age range""")


def split_pair(line: str) -> tuple[str, str] | None:
    found = _PAIR.fullmatch(line)
    if (
        not found
        or _RANGE.match(line, max(line.rfind(" ", 0, found.end("label")), 0))
        or len(found["label"].split()) > 8
        or found["label"].count("(") > found["label"].count(")")
    ):
        return None
    label = found["label"].strip()
    is_clause = is_sentence(label) or re.search(r"[a-z]{3}[.!?] |^(?:For|If|To|When) ", label)
    return None if is_clause and not is_aside(label) else (label, found["value"])


def is_aside(label: str) -> bool:
    """A label such as "Note", which adds nothing when it is spoken."""
    return singulars(label) <= _ASIDES


def is_attribute(label: str) -> bool:
    """Whether it names something that a thing has, as "Capacity" does, and not a thing."""
    is_thing = role_of(label) in (Role.OTHER, Role.PLACE, Role.EVENT)
    return len(label.split()) <= 3 and (not is_thing or head_noun(_full(label)) in nouns.ATTRIBUTES)


def _full(label: str) -> str:
    return _FULL_NAMES.get(label.lower().rstrip("."), label)


def _takes_is(label: str, value: str) -> bool:
    is_noun = re.fullmatch(r"(?:[\w-]+ )?[a-z]+", _full(label), re.I)
    is_plain = len(value.split()) <= 5 and not re.search(r"[:;?]|^(?:yes|no)\b", value, re.I)
    is_named = head_noun(_full(label)) in nouns.ATTRIBUTES and not is_command(label)
    return bool(is_noun and is_named and is_plain) and not (is_sentence(value) or is_command(value))


def tell_pair(label: str, value: str, topic: str = "") -> str:
    """`topic` is the thing that the nearest heading names."""
    if topic and is_attribute(label) and not singulars(topic) <= singulars(f"{label} {value}"):
        if head_noun(topic) in nouns.PLACES and len(topic.split()) <= 3:
            return tell_cell(the(topic), label, value)
        return f"{topic}, {inline(label)}: {value}"
    said = the(_full(label))
    return f"{said} {be(said)} {value}" if _takes_is(label, value) else f"{label}: {value}"


def tell_cell(owner: str, header: str, value: str) -> str:
    """One thing about `owner`, which is given as it is said: "the pool", "Room 2"."""
    header = plain_name(header)
    role, value = role_with(header, value), unstopped(value)
    if role is Role.NOTE or not header:
        return tell_note(owner, value)
    if role is Role.WHERE and is_place(where := join_places([(header, value)])):
        return f"{owner} {be(owner)} {located(where)}"
    if _takes_is(header, value):
        return f"the {inline(_full(header))} for {owner} {be(_full(header))} {value}"
    return f"{owner}, {inline(header)}{'' if header.endswith('?') else ':'} {value}"


def tell_note(owner: str, note: str) -> str:
    """A remark from a notes column, tied to what it is about."""
    is_named = singulars(owner) - {"the"} <= singulars(note) and is_sentence(note)
    return note if is_named else f"{owner}: {inline(note)}"


def row_name(header: str, cell: str) -> str:
    """What a row is about. A bare code needs its header: "27" under "Bus" is "bus 27"."""
    is_code = re.fullmatch(r"[A-Z]{0,2}\d+[A-Z]?|[A-Z]", cell) and role_of(header) is not Role.NAME
    return f"{header} {cell}".strip() if is_code else cell
