"""What was understood from the documents, and the answers and places that the operator types."""

import asyncio
from collections import Counter
from datetime import date
from typing import Annotated

from fastapi import APIRouter, Request, Response
from pydantic import Field

from firmware_app.admin.console.refusals import at_fault
from firmware_app.admin.console.routes.common import (
    At,
    Json,
    JsonRequest,
    Limit,
    Offset,
    Sought,
    Typed,
    as_csv,
    body_of,
    seen,
)
from firmware_app.admin.knowledge import MAX_WORDINGS, version_of
from firmware_app.admin.knowledge_check import briefly, source_of
from firmware_app.contracts.control import Module
from firmware_app.contracts.documents import Passage
from firmware_app.contracts.knowledge import Document, Validity
from firmware_app.modules.domain import editing
from firmware_app.modules.domain.ingest.read import SUFFIXES

router = APIRouter()
_SHOWN = ("kind", "heading", "question", "text", "corrected")
REASONS_SHOWN, PARTS_SHOWN, DISAGREEMENTS_SHOWN = 20, 10, 100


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


class Amendment(JsonRequest):
    name: str
    version: int
    days: tuple[date | None, date | None] | None = None
    forget_unfit: bool = False


class Replacement(JsonRequest):
    old: str
    new: str


class Accepted(JsonRequest):
    question: str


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
    `settled_by` the first being `corrected` or `newer`, or null if either may be said. The
    corrections that are `unfit` for a replaced file have `document`, `version`, `was` and `now`.
    """
    found = site.library.check()
    return {
        "left_out": [
            {"document": each.document, "why": each.why, "count": len(each.parts)}
            | {"parts": [{"at": part.at, "what": part.what} for part in each.parts[:PARTS_SHOWN]]}
            for each in briefly(found.left_out, REASONS_SHOWN)
        ],
        "unfit": [
            {"document": document.name, "version": version_of(document)}
            | {name: " ".join(p.text for p in getattr(each, name)) for name in ("was", "now")}
            for document, each in site.library.unfit()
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
    `index`, `kind`, `heading`, `question`, `text`, `corrected` and `editable`.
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
        | {name: getattr(passage, name) for name in _SHOWN}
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


@router.put("/api/document")
async def amend(site: At, request: Request) -> Json:
    """Takes a document's `name` and `version`, and its first and last `days` or `forget_unfit`."""
    given = await body_of(request, Amendment)
    first, last = given.days or (None, None)
    if first and last and first > last:
        raise at_fault({"last_day": "The last day cannot be before the first."})
    changes = Validity(first, last) if given.days else None, given.forget_unfit
    document = await asyncio.to_thread(site.library.amend, (given.name, given.version), *changes)
    return _listed(document)


@router.post("/api/documents/replace")
async def supersede(site: At, request: Request) -> Json:
    """Takes two documents' names. The `new` inherits from the `old`, which goes."""
    given = await body_of(request, Replacement)
    return _listed(await asyncio.to_thread(site.library.supersede, given.old, given.new))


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
    replacing = seen(given.name, given.version)
    taught = await asyncio.to_thread(site.library.teach, given.questions, given.answer, replacing)
    return _answer(*taught)


@router.get("/api/answers/checks")
async def checks(site: At) -> Json:
    """Gives the number `pending`, and the `checks`: each taught `question` with its `answer`, what
    is `said`, whether that `holds`, what is `in_documents`, and whether `documents_changed`.
    """
    done, pending = await site.review.checks()
    return {"checks": [vars(each) for each in done], "pending": pending}


@router.post("/api/answers/checks")
async def accept(site: At, request: Request) -> Json:
    """Takes a `question`, and clears its `documents_changed`."""
    await site.review.accept((await body_of(request, Accepted)).question)
    return {}


@router.get("/api/unanswered")
async def unanswered(site: At, offset: Offset = 0, limit: Limit = 50) -> Json:
    """Takes the queries `offset` (0) and `limit` (50), and gives the `total` and the `groups` of
    like `questions` that had no answer, with the `times` that each was asked, most asked first.
    Those now `answered` are listed apart, with the `reply`. While `grouping` is true, ask again.
    """
    asked = await site.store(Module.CONTROL).unanswered()
    groups, answered, is_unfinished = await site.review.sorted_out(asked)
    return {
        "answered": [{"question": each, "reply": reply} for each, reply in answered.items()],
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
    _, answered, _ = await site.review.sorted_out(asked)
    rows = ({"question": each, "times": times} for each, times in asked if each not in answered)
    return as_csv("unanswered.csv", ("question", "times"), rows)


@router.post("/api/unanswered/dismiss")
async def dismiss(site: At, request: Request) -> Json:
    """Takes `questions`, and removes them from the unanswered list."""
    given = await body_of(request, Questions)
    await site.store(Module.CONTROL).drop_unanswered(*given.questions)
    return {}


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
