"""Sentences about where things are, how to reach them, and what one can do there."""

import re
from dataclasses import replace

from firmware_app.contracts.documents import Kind, Passage, Place
from firmware_app.language.en.spoken.rule import words
from firmware_app.language.en.spoken.vocabulary import DETERMINERS
from firmware_app.language.en.written import nouns
from firmware_app.language.en.written.context import fact
from firmware_app.language.en.written.grammar import (
    PREPOSITIONS,
    be,
    first_word,
    head_noun,
    inline,
    listed,
    the,
    tokens,
    unstopped,
)
from firmware_app.language.en.written.subjects import is_command, is_sentence

_PLACING = (PREPOSITIONS - words("for with of per without until after before during")) | words(
    "just upstairs downstairs outdoors indoors straight directly right left halfway close online"
)
_NUMBERED = re.compile(
    r"(?:room|hall|gallery|ward|studio|floor|level|building|block|wing|zone|gate|bay|suite|stand"
    r"|booth|platform|terminal|deck|unit|aisle|screen|pier|lab|theatre)"
    r" (?:[A-Z]?\d+[A-Z]?|[A-Z])\b",
    re.I,
)
_ON = words("floor level deck platform terrace lawn stage roof mezzanine street road avenue lane")
_AT = words("""desk counter gate entrance exit reception stand booth point stop station door kiosk
    pond lake fountain pier stall pool""")


def is_place(text: str) -> bool:
    """Whether it reads as a location: "Room 2", "first floor", "by the main entrance"."""
    first = re.split(r"[,;]", text)[0]
    found = tokens(first)
    if not found or len(found) > 8 or is_sentence(first):
        return False
    if found[0] in ("upstairs", "downstairs") or _NUMBERED.match(first):
        return True
    if found[0] in _PLACING:
        return bool(_NUMBERED.search(first)) or head_noun(found[-1]) in nouns.PLACES
    return head_noun(re.sub(r" [A-Z]?\d*[A-Z]?$", "", first)) in nouns.PLACES


def is_address(text: str) -> bool:
    """Stricter than `is_place`: it could not be a description, as "a quiet room" is."""
    first = re.split(r"[,;]", text)[0]
    is_placed = first_word(text) in _PLACING - {"from", "to"}
    storey = head_noun(first) in ("floor", "basement", "mezzanine", "wing", "building")
    return is_place(text) and bool(storey or _NUMBERED.match(text) or is_placed)


def located(where: str) -> str:
    """With its preposition: "on the first floor", "in Room 2", "at the front desk"."""
    where = unstopped(where)
    first, comma, rest = where.partition(",")
    found = tokens(first)
    is_phrase = found[1:2] and found[1] in DETERMINERS | {"of"} and found[0] not in nouns.PLACES
    if not found or found[0] in _PLACING or is_phrase:  # "facing the door", "north of the lake"
        return where[:1].lower() + where[1:]
    noun = found[0] if _NUMBERED.match(first) else head_noun(first)
    word = "on" if noun in _ON else "at" if noun in _AT else "in"
    if re.match(r"\d+ [A-Z]", first):
        word = "at"
    return f"{word} {the(first)}{comma}{rest}"


def named(name: str) -> str:
    said = the(name)
    plural_thing = be(name) == "are" and name[1:].islower() and said == inline(name)
    return f"the {said}" if plural_thing and tokens(name)[0] != "the" and " " in name else said


def tell_place(place: Place) -> Passage:
    name = named(place.name)
    relations = listed([f"{each.how} {the(each.other)}" for each in place.relations])
    if not is_place(place.where) and (is_sentence(place.where) or is_command(place.where)):
        text = f"for {name}, {inline(unstopped(place.where))}"
        text += f". {name[0].upper()}{name[1:]} {be(name)} {relations}" * bool(relations)
    elif place.where or relations:
        where = ", ".join(filter(None, (located(place.where), relations)))
        text = f"{name} {be(name)} {where}"
    elif place.aliases:
        text = f"{name} {be(name)} also called {listed(list(place.aliases), 'or')}"
    else:
        text = f"we have {name}"
    return replace(fact(text, Kind.PLACE, place.name), place=place)


def place_passages(place: Place) -> list[Passage]:
    """Where it is, and then the step-free way to it, if that is given."""
    route = place.step_free_route
    return [tell_place(place), _tell_route(place.name, route)] if route else [tell_place(place)]


def _tell_route(name: str, route: str) -> Passage:
    said, route = named(name), unstopped(route)
    if route.lower() in ("yes", "y", "true"):
        text = f"there is a step-free route to {said}"
    elif route.lower() in ("no", "n", "none", "false"):
        text = f"there is no step-free route to {said}"
    elif is_command(route):
        text = f"for a step-free route to {said}, {inline(route)}"
    elif tokens(route)[0] in _PLACING and not is_sentence(route):
        text = f"the step-free route to {said} is {route[0].lower()}{route[1:]}"
    else:
        text = f"step-free access to {said}: {inline(route)}"
    return fact(text, Kind.ROUTE, name)


def split_actions(cell: str) -> list[str]:
    """A comma parts two actions only if a verb follows it: "buy maps, books and toys" is one."""
    actions: list[str] = []
    for group in cell.split(";"):
        for index, part in enumerate(re.split(r",(?![^(]*\))", unstopped(group.strip()))):
            plain = re.sub(r"^(?:and |or )?(?:you can )?", "", part.strip(), flags=re.I)
            has_object = [*tokens(plain), "", ""][1] in DETERMINERS | PREPOSITIONS - {"of"}
            if plain and (not index or not actions or is_command(plain) or has_object):
                actions.append(plain[0].lower() + plain[1:])
            elif plain:
                actions[-1] += "," + part
    return actions


def tell_action(name: str, action: str) -> str:
    word = "in" if head_noun(name) in ("room", "toilet", "restroom") else "at"
    return f"you can {action} {word} {named(name)}"


def join_places(cells: list[tuple[str, str]]) -> str:
    """Columns such as Room and Floor, whose values may be bare: "2" is "Room 2"."""
    parts = []
    for header, value in cells:
        noun = head_noun(header)
        if re.fullmatch(r"-?\d+\w?|[A-Z]\d*|\d+\.\d+", value) and noun in nouns.PLACES | {"zone"}:
            value = f"{header.capitalize()} {value}"
        elif (
            noun in ("floor", "wing", "level") and " " not in value and value.lower() != "basement"
        ):
            value = f"{value} {noun}"
        parts.append(value)
    return ", ".join(dict.fromkeys(parts))
