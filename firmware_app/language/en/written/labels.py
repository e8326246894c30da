"""Sentences from a label and its value: a "Label: value" line, or a cell under its header."""

import re

from firmware_app.language.en.spoken.rule import table, words
from firmware_app.language.en.written import nouns
from firmware_app.language.en.written.columns import Role, plain_name, role_of, role_with
from firmware_app.language.en.written.grammar import (
    PREPOSITIONS,
    a,
    be,
    first_word,
    head_noun,
    inline,
    listed,
    sentence,
    singulars,
    the,
    tokens,
    unstopped,
)
from firmware_app.language.en.written.places import join_places, located
from firmware_app.language.en.written.pronouns import stand_alone
from firmware_app.language.en.written.subjects import is_command, is_sentence
from firmware_app.language.en.written.verbs import THIRD_PERSON

_PAIR = re.compile(
    r"(?P<label>[^:\t]{1,60}?(?:\d:\d\d[^:\t]{0,30}?){0,2})"
    r"(?::(?!\d\d|/)|\t| [-–—] )\s*(?P<value>\S.*)"
)
_ASIDES = words("note nb n.b important tip warning remember reminder please attention notice")
_FULL_NAMES = table("""phone=phone number, tel=phone number, telephone=phone number, fax=fax number,
    email=email address, e-mail=email address, web=website, ext=extension, ages=age range""")
_STATES = words("""free available open closed allowed permitted not welcome included provided
    required prohibited limited located served situated held sold complimentary
    optional recommended""")
_YES, _NO = words("yes y true ✓ ✔"), words("no n false ✗ ✘")
_LEADERS = words("speaker presenter instructor teacher leader host tutor guide coach chair")


def split_pair(line: str) -> tuple[str, str] | None:
    found = _PAIR.fullmatch(line)
    if (
        not found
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


def is_state(text: str) -> bool:
    """Whether it can follow "is": "free for guests", "located by the door"."""
    return first_word(text) in _STATES and not is_sentence(text)


def tell_pair(label: str, value: str, owner: str = "") -> str:
    """`owner` is the thing that the headings name, as it is said."""
    name = _FULL_NAMES.get(label.lower().rstrip("."), label)
    if is_sentence(value) or is_command(value):
        alone = stand_alone(value, "", label)
        return (
            alone if alone and singulars(label) <= singulars(alone) else f"{label}: {inline(value)}"
        )
    if (
        owner
        and not owner.endswith("ing")
        and (head_noun(name) in nouns.ATTRIBUTES or role_of(label) is not Role.OTHER)
    ):
        return tell_cell(owner, label, value)
    said, first = the(name), [*tokens(value), value][0]
    if head_noun(name) in nouns.ATTRIBUTES:
        return f"{said} {be(said)} {value}"
    if value.lower() not in _YES | _NO and (first in PREPOSITIONS or is_state(value)):
        return f"{said} {be(said)} {inline(value)}"
    if re.fullmatch(
        r"(?!\d{4}-\d\d-)\+?[\d ()-]{7,}|(?:ext\.?|extension) ?\d+", unstopped(value), re.I
    ):
        return f"the number for {said} is {value}"
    if first.isdecimal() and singulars(value) & {"before", "after", "away", "walk"}:
        return f"{said} {be(said)} {value}"
    if first in THIRD_PERSON and be(said) == "is" and " " in value:
        return f"{said} {inline(value)}"
    return f"{label}: {inline(value)}"


def tell_cell(owner: str, header: str, value: str) -> str:
    """One thing about `owner`, which is given as it is said: "the pool", "Room 2"."""
    header = plain_name(header)
    role, value = role_with(header, value), unstopped(value)
    if (unit := re.search(r" ?\((\w{1,8}|%)\)$", header)) and re.fullmatch(r"[\d.,]+", value):
        header, value = header[: unit.start()], f"{value} {unit[1]}"
    name = _FULL_NAMES.get(header.lower().rstrip("."), header)
    name = name.lower() if name.istitle() or name[1:].islower() else name
    found = tokens(name)
    if role in (Role.NOTE, Role.NAME) or not found:
        return tell_note(owner, value)
    is_located = role is Role.WHERE or (
        role is Role.PLACE and head_noun(name) in ("room", "place", "venue")
    )
    if is_located and not is_sentence(value):
        return f"{owner} {be(owner)} {located(join_places([(header, value)]))}"
    if value.lower() in _YES | _NO:
        return _yes_or_no(owner, name.rstrip("?"), value.lower() in _YES)
    if found[-1] in PREPOSITIONS or (len(found) == 1 and name.endswith("ed") and name != "speed"):
        past = found[0] in words(
            "built made painted founded created written acquired designed born"
        )
        value = f"in {value}" if len(found) == 1 and re.fullmatch(r"\d{4}", value) else value
        verb = {"is": "was", "are": "were"}[be(owner)] if past else be(owner)
        return f"{owner} {verb} {name} {inline(value)}"
    if name in THIRD_PERSON | {"sleeps", "seats"} and name not in ("dates", "features", "needs"):
        timed = "at " * bool(re.fullmatch(r"\d\d?[:.]\d\d.{0,3}", value))
        return f"{owner} {name if be(owner) == 'is' else name[:-1]} {timed}{inline(value)}"
    if name in ("duration", "length") and re.search(r"min|hour|hr|day|week", value):
        return f"{owner} {'lasts' if be(owner) == 'is' else 'last'} {value}"
    if (
        is_sentence(value)
        or name.endswith("?")
        or found[0] in words("how what what's when who why")
    ):
        return f"{owner}, {name.rstrip('?')}: {inline(value)}"
    if be(name) == "are" and value.isdecimal() and head_noun(name) not in nouns.ATTRIBUTES:
        return f"{owner} {_has(owner)} {value} {name}"
    said = value if head_noun(name) in _LEADERS else inline(value)
    return f"the {name} for {owner} {be(name)} {said}"


def _yes_or_no(owner: str, name: str, yes: bool) -> str:
    if (
        re.search(r"(?:ible|able|friendly|free)$|^(?:vegan|vegetarian|halal|kosher)$", name)
        or name in _STATES
    ):
        return f"{owner} {be(owner)} {'' if yes else 'not '}{name}"
    if needed := re.fullmatch(r"(.+) (required|needed|allowed|included|provided)", name):
        return f"{needed[1]} {be(needed[1])} {'' if yes else 'not '}{needed[2]} for {owner}"
    if head_noun(name) in nouns.FACILITIES | nouns.UNCOUNTED | {"view", "balcony", "loop", "bath"}:
        thing = name if head_noun(name) in nouns.UNCOUNTED else a(name)
        return f"{owner} {_has(owner)} {thing if yes else f'no {name}'}"
    return f"for {owner}, {name}: {'yes' if yes else 'no'}"


def _has(owner: str) -> str:
    return "has" if be(owner) == "is" else "have"


def tell_note(owner: str, note: str) -> str:
    """A remark from a notes column, tied to what it is about."""
    alone = stand_alone(sentence(note), "", owner)
    if alone and singulars(owner) - {"the"} <= singulars(alone):
        return alone
    first = first_word(note)
    if is_state(note) or (first in ("a", "an", "for") and not is_sentence(note)):
        return f"{owner} {be(owner)} {inline(note)}"
    if first in ("age", "ages"):
        return f"{owner} {be(owner)} for {inline(note)}"
    if first in THIRD_PERSON and not is_sentence(note) and be(owner) == "is":
        return f"{owner} {inline(note)}"
    passive = re.fullmatch(r"(.+?) ((?:not )?(?:provided|included|required|available))\.?", note)
    if passive and not is_sentence(note):
        things = passive[1].rpartition(". ")[2]
        note = f"{passive[1]} {be(things)} {passive[2]}"
        if things == passive[1] and things[1:].islower():  # a thing provided is seldom a name
            note = note[0].lower() + note[1:]
    if is_command(note) or is_sentence(note):
        return f"for {owner}, {inline(note)}"
    return f"{owner}: {inline(note)}"


def row_name(header: str, cell: str) -> str:
    """What a row is about. A bare code needs its header: "27" under "Bus" is "bus 27"."""
    is_code = re.fullmatch(r"[A-Z]{0,2}\d+[A-Z]?|[A-Z]", cell) and role_of(header) is not Role.NAME
    return f"{header} {cell}".strip() if is_code else the(cell)


def tell_directory(where: str, what: str) -> str:
    """A row of a list of what is on each floor."""
    return f"{located(where)} you will find {listed([the(name) for name in what.split(', ')])}"
