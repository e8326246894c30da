"""A row of a places table: where it is, the step-free way, what one can do there, and when."""

import re

from firmware_app.contracts.documents import Affordance, Kind, Passage, Place, Relation, When
from firmware_app.language.en.written import places
from firmware_app.language.en.written.columns import Role
from firmware_app.language.en.written.context import Context, fact
from firmware_app.language.en.written.grammar import unstopped
from firmware_app.language.en.written.schedule import read_pieces, slots_of
from firmware_app.modules.domain.ingest.tables.record import DAY_ROLES, TIME_ROLES, Record
from firmware_app.modules.domain.ingest.tables.timed import hours_row


def place_row(record: Record, context: Context) -> list[Passage]:
    name = record.pop(record.column(Role.NAME, Role.PLACE, Role.OTHER))
    if not name:
        return []
    aliases = tuple(_parts(record.take(Role.ALIASES)))
    relations = tuple(
        Relation(how.lower(), other)
        for how, others in record.take_all(Role.RELATION)
        for other in _parts(others)
    )
    where = unstopped(places.join_places(record.take_all(Role.PLACE, Role.WHERE)))
    kind, picture = record.take(Role.KIND).lower(), record.take(Role.PICTURE)
    route, actions = record.take(Role.ROUTE), places.split_actions(record.take(Role.ACTIONS))
    hours = hours_row(record.only(*DAY_ROLES, *TIME_ROLES), context, name)
    usual = tuple(when for passage in hours for when in passage.when)
    affordances = tuple(_affordance(action, usual, context) for action in actions)
    place = Place(name, aliases, kind, where, route, picture, relations, affordances)
    told = [places.tell_place(place)]
    if route:
        told.append(places.tell_route(name, route))
    for action, affordance in zip(actions, affordances, strict=True):
        told.append(
            fact(places.tell_action(name, action), Kind.AFFORDANCE, name, [*affordance.when])
        )
    return [*told, *hours, *record.leftovers(places.named(name), name)]


def _parts(cell: str) -> list[str]:
    return [part.strip() for part in re.split(r"[,;|]| / ", cell) if part.strip()]


def _affordance(action: str, usual: tuple[When, ...], context: Context) -> Affordance:
    """An action has the place's hours, unless it gives its own in brackets."""
    found = re.fullmatch(r"(.+) \((.+)\)", action)
    slots = slots_of(read_pieces(found[2], context.calendar)) if found else []
    if found and slots:
        return Affordance(found[1], tuple(when for slot in slots for when in slot.whens()))
    return Affordance(action, usual)
