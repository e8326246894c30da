"""Finds places by any of their names, and says where they lie from this kiosk."""

import itertools
from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import datetime
from typing import TypeVar

from firmware_app.contracts.documents import Kind
from firmware_app.contracts.knowledge import Fact, PlaceLocation, Possibilities, Possibility
from firmware_app.contracts.language.questions import Form
from firmware_app.language import language
from firmware_app.modules.domain.search.catalogue import Catalogue
from firmware_app.modules.domain.search.query import Query

T = TypeVar("T")


def best_named(
    key: frozenset[str], subjects: Iterable[str], catalogue: Catalogue, exactly: bool = False
) -> list[str]:
    """The subjects that these words are a whole name of, or else a part of a name of."""
    if not key:
        return []
    keys = {subject: _keys(subject, catalogue) for subject in subjects if subject}
    whole = [subject for subject, names in keys.items() if key in names]
    if whole or exactly:
        return whole
    return [subject for subject, names in keys.items() if key <= frozenset().union(*names)]


def named(name: str, catalogue: Catalogue, exactly: bool = False) -> list[str]:
    if exact := catalogue.about(Kind.PLACE, name):
        return [next(iter(exact.values())).subject]
    subjects = dict.fromkeys(passage.subject for passage in catalogue.of_kind(Kind.PLACE))
    return best_named(language.venue.name_key(name), subjects, catalogue, exactly)


def whereabouts(
    name: str,
    catalogue: Catalogue,
    directions: Mapping[str, float],
    links: Mapping[str, str] | None = None,
) -> PlaceLocation:
    """A place that only the settings name has a direction or a link, and nothing else."""
    subjects = named(name, catalogue)
    kinds = (Kind.PLACE, Kind.ROUTE) if len(subjects) == 1 else ()
    sources = tuple(p for kind in kinds for p in catalogue.about(kind, subjects[0]).values())
    place = next((passage.place for passage in sources if passage.place), None)
    names = {
        language.venue.name_key(each)
        for each in (name, *((place.name, *place.aliases) if place else ()))
    }
    names.discard(frozenset())

    def setting(table: Mapping[str, T]) -> T | None:
        whole = (value for known, value in table.items() if language.venue.name_key(known) in names)
        # The setting may say "cafe" for the only one there is.
        in_part = (v for known, v in table.items() if place and named(known, catalogue) == subjects)
        return next(itertools.chain(whole, in_part), None)

    degrees, link = setting(directions), setting(links or {}) or ""
    if not place:
        name = name if link or degrees is not None else ""
        return PlaceLocation(name, degrees=degrees, sources=sources, link=link)
    return PlaceLocation(
        place.name,
        place.object_class,
        place.where,
        place.step_free_route,
        place.picture,
        place.relations,
        degrees,
        sources,
        link,
    )


def possibilities(name: str, catalogue: Catalogue, now: datetime) -> Possibilities:
    """What can be done at the places of that name, or with no name at every place."""
    subjects = {subject.lower() for subject in named(name, catalogue)}
    return Possibilities(
        tuple(
            Possibility(
                affordance.action,
                place.name,
                bool(catalogue.diary.can_do(passage.subject, affordance.when, now)),
                tuple(catalogue.about(Kind.AFFORDANCE, passage.subject).values()),
            )
            for passage in catalogue.of_kind(Kind.PLACE)
            if (place := passage.place) and (not name or passage.subject.lower() in subjects)
            for affordance in place.affordances
        )
    )


def _keys(subject: str, catalogue: Catalogue) -> list[frozenset[str]]:
    names = [subject]
    for passage in catalogue.about(Kind.PLACE, subject).values():
        if passage.place:
            names += [*passage.place.aliases, passage.place.object_class]
    return [language.venue.name_key(name) for name in names]


def placed(
    fact: Fact,
    query: Query,
    catalogue: Catalogue,
    directions: Iterable[str],
    links: Iterable[str] = (),
) -> Fact:
    """The fact, with the place that it sends the visitor to, and the one that it tells of."""
    if fact.kind in (Kind.PLACE, Kind.ROUTE, Kind.AFFORDANCE):
        return replace(fact, place=fact.subject, about=fact.subject)
    if fact.kind is Kind.EVENT:
        held_at = {source.where for source in fact.sources}
        return replace(fact, about=held_at.pop() if len(held_at) == 1 else "")
    name_key = language.venue.name_key
    told = name_key(" ".join([fact.text, *(source.question for source in fact.sources)]))
    asked = name_key(query.whole)

    def among(names: Iterable[str], key: frozenset[str]) -> str:
        return next((name for name in names if frozenset() < name_key(name) <= key), "")

    is_sent = query.sought.form in (Form.PLACE, Form.OTHER)
    place = among(directions, asked & name_key(fact.text)) if is_sent else ""
    listed = (passage.subject for passage in catalogue.of_kind(Kind.PLACE))
    own = fact.subject if catalogue.place(fact.subject) else ""
    about = place or own or among(itertools.chain(links, directions, listed), asked & told)
    return replace(fact, place=place, about=about)


def is_name_of(key: frozenset[str], subject: str, catalogue: Catalogue) -> bool:
    """The subject "" is the venue."""
    if subject:
        return bool(best_named(key, [subject], catalogue))
    return language.venue.is_the_venue(key, (shelf.title for shelf in catalogue.shelves))
