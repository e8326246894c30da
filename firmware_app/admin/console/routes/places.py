"""The places that Usher can direct visitors to."""

import asyncio
import shutil
from collections.abc import Mapping
from typing import Annotated

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse
from pydantic import Field

from firmware_app.admin import places
from firmware_app.admin.console import uploads
from firmware_app.admin.console.refusals import Refused, at_fault
from firmware_app.admin.console.routes.common import (
    At,
    Json,
    JsonRequest,
    Name,
    Remark,
    body_of,
    scratch_folder,
    seen,
)
from firmware_app.admin.console.site import Site
from firmware_app.admin.knowledge import version_of
from firmware_app.admin.knowledge_check import source_of
from firmware_app.contracts.documents import Passage, Place
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.hardware_settings import Degrees
from firmware_app.contracts.knowledge import Document
from firmware_app.language import language
from firmware_app.modules.domain import editing
from firmware_app.modules.formation.touch import art

router = APIRouter()
MAP = "map"  # the file's name while it waits for its place


class TypedPlace(JsonRequest):
    name: Name
    aliases: list[Name] = Field(default_factory=list, max_length=20)
    kind: Remark = ""
    where: Remark = ""
    step_free_route: Remark = ""
    degrees: Degrees | None = None
    map: Annotated[str, Field(pattern=r"^\w{0,40}$")] | None = None
    document: str | None = None
    version: int | None = None
    was: str | None = None


@router.get("/api/places")
def listed(site: At) -> Json:
    """Gives the `places`, each with `document`, `version`, `name`, `aliases`, `kind`, `where`,
    `step_free_route`, `degrees`, `has_picture` and the `text` that Usher says. Those `proposed`
    from prose have `name`, `where`, `kind`, `source` and `text`.
    """
    library = site.library
    return {
        "places": [_described(site, *each) for each in places.listed(library)],
        "proposed": [
            {"name": place.name, "where": place.where, "kind": place.object_class}
            | {"source": source_of(passage), "text": passage.text}
            for passage, place in places.proposed(library)
        ],
    }


@router.put("/api/places")
async def keep(site: At, request: Request) -> Json:
    """Takes a place's `name`, `aliases`, `kind`, `where` and `step_free_route`, and to edit one
    also its `document`, `version` and the name that it `was`. `degrees` (or null) and `map` (or
    `""`) change only if given. Gives that place as listed.
    """
    given = await body_of(request, TypedPlace)
    place = Place(
        given.name, tuple(given.aliases), given.kind.lower(), given.where, given.step_free_route
    )
    within, was = seen(given.document, given.version), given.was or given.name
    upload = site.jobs.folder_named(given.map) / MAP if given.map else None
    if upload and not upload.is_file():
        raise at_fault({"map": "That map is no longer here. Please choose it again."})

    def save() -> Json:
        with site.editor.lock:
            degrees = _degrees_of(was, site.settings.directions)
            degrees = given.degrees if "degrees" in given.model_fields_set else degrees
            with site.editor.provisionally(_directions(site, was, place.name, degrees)):
                picture = upload or given.map is None
                document, passage = places.keep(site.library, place, within, was, picture)
        if upload:
            shutil.rmtree(upload.parent, ignore_errors=True)
        return _described(site, document, passage, passage.place or place)

    return await asyncio.to_thread(save)


@router.delete("/api/places")
def remove(site: At, document: str, version: int, name: str) -> Json:
    """Takes the queries `document`, `version` and `name`, and removes that place."""
    site.library.revise(document, version, lambda old: editing.without_place(old, name))
    return {}


@router.post("/api/places/map")
async def take_map(site: At, request: Request) -> Json:
    """Takes a picture of up to 20 MB, and gives a `map` to save with a place."""
    async with scratch_folder(site) as folder:
        await uploads.take_body(request, file := folder / MAP)
        try:
            await asyncio.to_thread(art.check_picture, file)
        except UsherError as error:
            raise at_fault({"map": f"That cannot be shown: {error}. Save it as a PNG."}) from error
    return {"map": folder.name}


@router.get("/api/places/map")
def shown_map(site: At, name: str) -> FileResponse:
    """Takes the query `name`, and gives that place's picture."""
    for *_, place in places.listed(site.library):
        if place.name == name and place.picture:
            return FileResponse(site.data / place.picture)
    raise Refused(404, "That place has no map.")


def _degrees_of(name: str, directions: Mapping[str, float]) -> float | None:
    key = language.venue.name_key
    return next((value for known, value in directions.items() if key(known) == key(name)), None)


def _directions(site: Site, was: str, name: str, degrees: float | None) -> Json:
    """The change of settings, if any: a direction belongs to this kiosk, and not to a document."""
    present, key = site.editor.read().settings.directions, language.venue.name_key
    if key(was) == key(name) and degrees == _degrees_of(name, present):
        return {}
    wanted = {known: v for known, v in present.items() if key(known) not in (key(was), key(name))}
    return {"directions": wanted if degrees is None else wanted | {name: degrees}}


def _described(site: Site, document: Document, passage: Passage, place: Place) -> Json:
    return {
        "document": document.name,
        "version": version_of(document),
        "name": place.name,
        "aliases": place.aliases,
        "kind": place.object_class,
        "where": place.where,
        "step_free_route": place.step_free_route,
        "degrees": _degrees_of(place.name, site.settings.directions),
        "has_picture": bool(place.picture),
        "text": passage.text,
    }
