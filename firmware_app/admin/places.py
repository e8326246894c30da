"""The places that the operator types or edits, and those that a prose guide suggests."""

from dataclasses import replace
from pathlib import Path

from firmware_app.admin.knowledge import ALWAYS, TYPED_PLACES, KnowledgeEditor, ReadFile, Seen
from firmware_app.contracts.documents import Kind, Passage, Place
from firmware_app.contracts.knowledge import Document
from firmware_app.language import language
from firmware_app.modules.domain import editing, pictures
from firmware_app.modules.domain.editing import Conflict

MOST_PROPOSED = 50


def listed(library: KnowledgeEditor) -> list[tuple[Document, Passage, Place]]:
    held = library.contents(typed=False, kinds=[Kind.PLACE])
    return [(document, p, p.place) for document, passages in held for p in passages if p.place]


def keep(
    library: KnowledgeEditor,
    place: Place,
    within: Seen | None = None,
    was: str = "",
    picture: Path | bool = True,
) -> tuple[Document, Passage]:
    """A new one goes into a document of the operator's own.

    `picture` is a new map, or else whether the place keeps the one that it has."""
    with library.editing():
        old = library.unchanged(*within) if within else None
        for document, _, other in listed(library):
            if (document, other.name) == (old, was):
                place = replace(place, picture=other.picture if picture is True else "")
            elif other.name.casefold() == place.name.casefold() and not (old and place.name == was):
                raise Conflict(f"{document.name} has a place of that name. Edit that one.")
        if isinstance(picture, Path):
            place = replace(place, picture=pictures.kept_copy(picture, library.data, "That map"))
        if old:
            passages = editing.with_place_changed(library.passages(old.name), was, place)
        else:
            old = next((each for each in library.documents() if each.name == TYPED_PLACES), None)
            passages = library.passages(old.name) if old else []
            passages = editing.with_new_place(passages, TYPED_PLACES, place)
        name = old.name if old else TYPED_PLACES
        library.swap(old, ReadFile(name, passages, old.validity if old else ALWAYS))
        document, passages = library.opened(name)
        return document, next(p for p in passages if p.place and p.subject == place.name)


def proposed(library: KnowledgeEditor) -> list[tuple[Passage, Place]]:
    """Each place that only a sentence tells of, with that sentence."""
    key = language.venue.name_key
    known = {key(name) for *_, place in listed(library) for name in (place.name, *place.aliases)}
    found: dict[frozenset[str], tuple[Passage, Place]] = {}
    for _, passages in library.contents(typed=False, kinds=[Kind.TEXT, Kind.FAQ]):
        for passage in passages:
            for place in language.venue.places_in(passage.text):
                if key(place.name) not in known and len(found) < MOST_PROPOSED:
                    found.setdefault(key(place.name), (passage, place))
    return list(found.values())
