"""Who is remembered, and the notice that tells visitors so."""

import json
from typing import Any

from fastapi import APIRouter, Response

from firmware_app.admin.console.refusals import Refused
from firmware_app.admin.console.routes.common import At, Json, Limit, Offset, Sought, to_save
from firmware_app.admin.console.site import Site
from firmware_app.contracts.control import Module
from firmware_app.contracts.requests import ExportVisitor, ForgetVisitor
from firmware_app.language import language

router = APIRouter()


@router.get("/api/people")
async def people(site: At, search: Sought = "", offset: Offset = 0, limit: Limit = 50) -> Json:
    """Takes the queries `search` (in a name or an ID), `offset` (0) and `limit` (50). Gives the
    `total` and the remembered `people`, last seen first, each with `id`, `name`, `consent`,
    `consented_at`, `seen_at`, `expires_at`, `has_voiceprint` and `has_code`.
    """
    keep_days, store = site.settings.social.keep_days, site.store(Module.USER_STATE)
    page = await store.visitor_page(keep_days, search.strip(), offset, limit)
    return {"total": page.total, "people": page.visitors}


@router.get("/api/person")
async def export(site: At, id: str) -> Response:
    """Takes the query `id`, and gives all that is held on that visitor as a JSON file to save."""
    held = json.dumps(await _about(site, ExportVisitor(id)), indent=2, ensure_ascii=False)
    return Response(held, 200, to_save("visitor.json"), "application/json")


@router.delete("/api/person")
async def erase(site: At, id: str) -> Json:
    """Takes the query `id`, and erases that visitor."""
    await _about(site, ForgetVisitor(id))
    return {}


@router.get("/api/notice")
async def notice(site: At) -> Json:
    """Gives a privacy notice for visitors that is true of the settings in force: a `title`, and
    `sections` that each have a `heading` and `lines`.
    """
    link = site.link.store.settings
    title, sections = language.identity.notice(site.settings, link.on, link.sends_words)
    return {"title": title, "sections": [{"heading": h, "lines": s} for h, s in sections.items()]}


async def _about(site: Site, request: ExportVisitor | ForgetVisitor) -> Any:
    """The appliance does it, since it may hold them in memory too."""
    if not await site.store(Module.USER_STATE).visitor(request.id):
        raise Refused(404, "There is no such visitor. They may have been erased already.")
    return await site.ask(request)
