"""The operator's corrections to what was understood from a document."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from firmware_app.contracts.documents import Kind, Passage, Place
from firmware_app.contracts.errors import UsherError
from firmware_app.language import language


class Missing(UsherError):
    """There is nothing of that name."""


class Conflict(UsherError):
    """The change would undo someone else's, which its maker has not seen."""


def can_be_reworded(passage: Passage) -> bool:
    """Days, times and places are also held as data, which new words would leave behind."""
    return passage.kind in (Kind.TEXT, Kind.FAQ, Kind.RULE, Kind.PRICE) and not passage.when


def reworded(passages: Sequence[Passage], index: int, text: str | None) -> list[Passage]:
    """With no text, it is removed."""
    if index >= len(passages):
        raise Missing("That document has no such passage. Please load it again.")
    if text and not can_be_reworded(passages[index]):
        raise Conflict("Times and places cannot be reworded. Edit the place, or the document.")
    new = [replace(passages[index], text=text, corrected=True)] if text else []
    return [*passages[:index], *new, *passages[index + 1 :]]


def without_place(passages: Sequence[Passage], name: str) -> list[Passage]:
    """What else the document says of it stays, such as its hours."""
    _find(passages, name)
    kinds = (Kind.PLACE, Kind.ROUTE, Kind.AFFORDANCE)
    return [each for each in passages if not (each.kind in kinds and each.subject == name)]


def with_new_place(passages: Sequence[Passage], document: str, place: Place) -> list[Passage]:
    paragraph = 1 + max((each.paragraph for each in passages), default=0)
    return [*passages, *_passages(place, Passage(document, "", "", paragraph=paragraph))]


def with_place_changed(passages: Sequence[Passage], was: str, typed: Place) -> list[Passage]:
    """It keeps its uses. Its neighbours go once it is said to be elsewhere."""
    source, old = _find(passages, was)
    relations = old.relations if typed.where == old.where else ()
    place = replace(typed, relations=relations, affordances=old.affordances)
    changed = []
    for each in passages:
        if each is source:
            changed += _passages(place, source)
        elif each.subject != was:
            changed.append(each)
        elif each.kind is not Kind.ROUTE:
            text = each.text.replace(was, place.name)
            changed.append(replace(each, subject=place.name, text=text))
    return changed


def with_places_from(
    ours: Sequence[Passage], theirs: Sequence[Passage], withdrawn: Collection[str]
) -> list[Passage]:
    """Theirs, and those of ours that they neither name nor have `withdrawn`."""
    named = {name.casefold() for name in (*withdrawn, *(each.subject for each in theirs))}
    first = 1 + max((each.paragraph for each in theirs), default=0)
    own = (each for each in ours if each.subject.casefold() not in named)
    return [*theirs, *(replace(each, paragraph=first + each.paragraph) for each in own)]


def _find(passages: Sequence[Passage], name: str) -> tuple[Passage, Place]:
    for each in passages:
        if each.place and each.place.name == name:
            return each, each.place
    raise Missing(f"There is no place {name!r} in that document. Please load the list again.")


def _passages(place: Place, like: Passage) -> list[Passage]:
    return [
        replace(
            each,
            document=like.document,
            heading=like.heading,
            paragraph=like.paragraph,
            corrected=True,
        )
        for each in language.documents.place_passages(place)
    ]
