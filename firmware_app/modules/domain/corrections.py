"""Records the operator's changes to a document, and makes them again in its next version."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import PurePath

from firmware_app.contracts.documents import Correction, Passage

# What browsers, file managers and people add to the name of a new copy.
_COPY_MARKS = re.compile(
    r"^copy of |(?:\s*\(\d+\)|[\s_-]+(?:copy(?: \d+)?|final|new|updated|latest|v\d+))+$"
)


def recorded(
    earlier: Sequence[Correction], before: Sequence[Passage], after: Sequence[Passage]
) -> list[Correction]:
    """With one more edit. A second change to a fact still stands against the file's words."""
    old, new = set(before), set(after)
    gone, come = [p for p in before if p not in new], [p for p in after if p not in old]
    amended = [each for each in earlier if each.fits and not set(each.now).isdisjoint(gone)]
    ours = [passage for each in amended for passage in each.now]
    was = [*(p for each in amended for p in each.was), *(p for p in gone if p not in ours)]
    now = [*(p for p in ours if p not in gone), *come]
    others = [each for each in earlier if each not in amended]
    return [*others, Correction(tuple(was), tuple(now))] if was or now else others


def unrecorded(corrections: Iterable[Correction], passages: Iterable[Passage]) -> list[Correction]:
    """Those from another kiosk or an older Usher, of which only the result is known."""
    known = {passage for each in corrections for passage in each.now}
    return [Correction((), (each,)) for each in passages if each.corrected and each not in known]


def reapplied(
    corrections: Iterable[Correction], fresh: Sequence[Passage]
) -> tuple[list[Passage], list[Correction]]:
    """Where the file has changed a corrected fact, the file wins and the correction does not fit.

    One that the file has taken up is no longer needed."""
    passages, kept = list(fresh), []
    for each in corrections:
        held = {_wording(p): p for p in reversed(passages)}
        if each.was and all(_wording(p) in held for p in each.was):
            was = tuple(held[_wording(p)] for p in each.was)
            now = tuple(_moved(p, each.was[0], was[0]) for p in each.now)
            at = passages.index(was[0])
            passages[at:at] = now
            for passage in was:
                if passage in passages:
                    passages.remove(passage)
            kept.append(Correction(was, now))
        elif not all(_wording(p) in held for p in each.now):
            kept.append(replace(each, fits=False))
    return passages, kept


def are_copies(name: str, other: str) -> bool:
    """As "prices (1).xlsx" and "Prices.pdf" are. Two years or two seasons are not."""
    return _stem(name) == _stem(other)


def _stem(name: str) -> str:
    return _COPY_MARKS.sub("", PurePath(name).stem.casefold().strip())


def _wording(passage: Passage) -> tuple[str, str, str]:
    return passage.kind, passage.question, passage.text


def _moved(passage: Passage, old: Passage, new: Passage) -> Passage:
    """It gets the new file's map, unless the operator chose another."""
    place = passage.place
    if place and old.place and new.place and place.picture == old.place.picture:
        place = replace(place, picture=new.place.picture)
    return replace(
        passage, document=new.document, heading=new.heading, paragraph=new.paragraph, place=place
    )
