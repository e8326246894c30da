"""What was understood from the documents, and the answers and places that the operator types."""

import asyncio
from collections import Counter
from typing import Annotated, TypeAlias

from fastapi import APIRouter, Request, Response
from pydantic import AfterValidator, Field

from firmware_app.admin.console.refusals import at_fault
from firmware_app.admin.console.routes.common import (
    At,
    Json,
    JsonRequest,
    Limit,
    Offset,
    Sought,
    as_csv,
    body_of,
)
from firmware_app.admin.knowledge import MAX_TYPED_WORDS, MAX_WORDINGS, one_line, version_of
from firmware_app.admin.knowledge_check import briefly, source_of
from firmware_app.contracts.control import Module
from firmware_app.contracts.documents import Kind, Passage, Place
from firmware_app.contracts.knowledge import Document
from firmware_app.language import language
from firmware_app.modules.domain import editing
from firmware_app.modules.domain.ingest.read import SUFFIXES

router = APIRouter()
REASONS_SHOWN, PARTS_SHOWN, DISAGREEMENTS_SHOWN = 20, 10, 100


def _worded(text: str) -> str:
    if not 0 < len(language.text.words(text)) <= MAX_TYPED_WORDS:
        raise ValueError(f"please use from 1 to {MAX_TYPED_WORDS} words")
    return text


def _worded_or_blank(text: str) -> str:
    return text and _worded(text)


Brief: TypeAlias = Annotated[str, Field(max_length=200), AfterValidator(one_line)]
Name: TypeAlias = Annotated[Brief, AfterValidator(_worded)]
Remark: TypeAlias = Annotated[Brief, AfterValidator(_worded_or_blank)]
Typed: TypeAlias = Annotated[
    str, Field(max_length=1000), AfterValidator(one_line), AfterValidator(_worded)
]


class Rewording(JsonRequest):
    name: str
    version: int
    index: Annotated[int, Field(ge=0)]
    text: Typed | None


class Questions(JsonRequest):
    questions: Annotated[list[str], Field(min_length=1, max_length=2000)]


class Answer(JsonRequest):
    questions: Annotated[list[Typed], Field(min_length=1, max_length=MAX_WORDINGS)]
    answer: Typed
    name: str | None = None
    version: int | None = None


class TypedPlace(JsonRequest):
    name: Name
    aliases: list[Name] = Field(default_factory=list, max_length=20)
    kind: Remark = ""
    where: Remark = ""
    step_free_route: Remark = ""
    document: str | None = None
    version: int | None = None
    was: str | None = None


@router.get("/api/documents")
def documents(site: At) -> Json:
    """Gives the `documents`, each with `name`, `version`, `passages`, `added`, `first_day` and
    `last_day`, and the file `endings` that can be read. A `version` changes with every edit.
    """
    listed = [_listed(each) for each in site.library.documents() if not each.typed]
    return {"documents": listed, "endings": sorted(SUFFIXES)}


@router.get("/api/documents/check")
def check(site: At) -> Json:
    """Gives what was `left_out`, as groups with a `document`, `why`, a `count` and the first few
    `parts` (`at` and `what`). Also gives the number of facts `disagreeing`, and the first 100
    `disagreements`. Each has a `first` and a `second` (`document`, `source` and `text`), and is
    `settled_by` the first being `corrected` or `newer`, or null if either may be said.
    """
    found = site.library.check()
    return {
        "left_out": [
            {"document": each.document, "why": each.why, "count": len(each.parts)}
            | {"parts": [{"at": part.at, "what": part.what} for part in each.parts[:PARTS_SHOWN]]}
            for each in briefly(found.left_out, REASONS_SHOWN)
        ],
        "disagreeing": len(found.disagreements),
        "disagreements": [
            {"first": _cited(e.first), "second": _cited(e.second), "settled_by": e.settled_by}
            for e in found.disagreements[:DISAGREEMENTS_SHOWN]
        ],
    }


@router.get("/api/document")
def understood(
    site: At, name: str, offset: Offset = 0, limit: Limit = 100, search: Sought = ""
) -> Json:
    """Takes the queries `name`, `offset` (0), `limit` (100) and `search`. Gives that document as
    listed, with a count of its `kinds` of passage, the `total` that fit, and `items` that each have
    `index`, `kind`, `heading`, `question`, `text` and `editable`.
    """
    document, passages = site.library.opened(name)
    sought = search.strip().casefold()
    found = [
        (index, each)
        for index, each in enumerate(passages)
        if sought in f"{each.heading}\n{each.question}\n{each.text}".casefold()
    ]
    items = [
        {"index": index, "editable": editing.can_be_reworded(passage)}
        | {name: getattr(passage, name) for name in ("kind", "heading", "question", "text")}
        for index, passage in found[offset : offset + limit]
    ]
    kinds = Counter(each.kind for each in passages)
    return _listed(document) | {"kinds": kinds, "total": len(found), "items": items}


@router.patch("/api/document")
async def reword(site: At, request: Request) -> Json:
    """Takes a document's `name` and `version`, a passage's `index`, and new `text` for an
    `editable` passage or null to remove the passage. Gives the document with its new `version`.
    """
    given = await body_of(request, Rewording)
    document = await asyncio.to_thread(
        lambda: site.library.revise(
            given.name, given.version, lambda old: editing.reworded(old, given.index, given.text)
        )
    )
    return _listed(document) if document else {}


@router.delete("/api/document")
def remove(site: At, name: str, version: int) -> Json:
    """Takes the queries `name` and `version`, and removes that document or typed answer."""
    site.library.revise(name, version, lambda old: [])
    return {}


@router.get("/api/answers")
def answers(site: At) -> Json:
    """Gives the typed `answers`, each with `name`, `version`, `questions` and `answer`."""
    return {"answers": [_answer(*each) for each in site.library.contents(typed=True)]}


@router.put("/api/answers")
async def teach(site: At, request: Request) -> Json:
    """Takes `questions` (1 to 50 wordings) and their `answer`, and to edit one also its `name` and
    `version`. Gives that answer, which is then in force, and takes its questions off the unanswered
    list.
    """
    given = await body_of(request, Answer)
    replacing = _both(given.name, given.version)
    taught = await asyncio.to_thread(site.library.teach, given.questions, given.answer, replacing)
    return _answer(*taught)


@router.get("/api/places")
def places(site: At) -> Json:
    """Gives the `places`, each with `document`, `version`, `name`, `aliases`, `kind`, `where`,
    `step_free_route`, `has_picture` and the `text` that Usher says.
    """
    held = site.library.contents(typed=False, kinds=[Kind.PLACE])
    return {"places": [_place(d, p, p.place) for d, found in held for p in found if p.place]}


@router.put("/api/places")
async def keep_place(site: At, request: Request) -> Json:
    """Takes a place's `name`, `aliases`, `kind`, `where` and `step_free_route`, and to edit one
    also its `document`, `version` and the name that it `was`. Gives that place as listed.
    """
    given = await body_of(request, TypedPlace)
    place = Place(
        given.name, tuple(given.aliases), given.kind.lower(), given.where, given.step_free_route
    )
    within, was = _both(given.document, given.version), given.was or given.name
    document, passage = await asyncio.to_thread(site.library.keep_place, place, within, was)
    return _place(document, passage, passage.place or place)


@router.delete("/api/places")
def remove_place(site: At, document: str, version: int, name: str) -> Json:
    """Takes the queries `document`, `version` and `name`, and removes that place."""
    site.library.revise(document, version, lambda old: editing.without_place(old, name))
    return {}


@router.get("/api/unanswered")
async def unanswered(site: At, offset: Offset = 0, limit: Limit = 50) -> Json:
    """Takes the queries `offset` (0) and `limit` (50), and gives the `total` and the `groups` of
    like `questions` that had no answer, with the `times` that each was asked, most asked first.
    While `grouping` is true, ask again soon.
    """
    groups, is_unfinished = await site.grouper.groups(await site.store(Module.CONTROL).unanswered())
    return {
        "total": len(groups),
        "grouping": is_unfinished,
        "groups": [
            {
                "times": sum(times for _, times in group),
                "questions": [{"question": question, "times": times} for question, times in group],
            }
            for group in groups[offset : offset + limit]
        ],
    }


@router.get("/api/unanswered.csv")
async def unanswered_csv(site: At) -> Response:
    """Gives each unanswered question and its count as a CSV file."""
    asked = await site.store(Module.CONTROL).unanswered()
    rows = ({"question": question, "times": times} for question, times in asked)
    return as_csv("unanswered.csv", ("question", "times"), rows)


@router.post("/api/unanswered/dismiss")
async def dismiss(site: At, request: Request) -> Json:
    """Takes `questions`, and removes them from the unanswered list."""
    given = await body_of(request, Questions)
    await site.store(Module.CONTROL).drop_unanswered(*given.questions)
    return {}


def _both(name: str | None, version: int | None) -> tuple[str, int] | None:
    if name is None:
        return None
    if version is None:
        raise at_fault({"version": "Please give the version that you are changing."})
    return name, version


def _listed(document: Document) -> Json:
    return vars(document.validity) | {
        "name": document.name,
        "version": version_of(document),
        "passages": len(document.ids),
        "added": document.added,
    }


def _cited(passage: Passage) -> Json:
    return {"document": passage.document, "source": source_of(passage), "text": passage.text}


def _answer(document: Document, passages: list[Passage]) -> Json:
    return {
        "name": document.name,
        "version": version_of(document),
        "questions": [each.question for each in passages],
        "answer": passages[0].text,
    }


def _place(document: Document, passage: Passage, place: Place) -> Json:
    return {
        "document": document.name,
        "version": version_of(document),
        "name": place.name,
        "aliases": place.aliases,
        "kind": place.object_class,
        "where": place.where,
        "step_free_route": place.step_free_route,
        "has_picture": bool(place.picture),
        "text": passage.text,
    }
