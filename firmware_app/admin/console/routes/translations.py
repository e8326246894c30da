"""The venue's words in the other languages."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import AfterValidator, Field

from firmware_app.admin import translations
from firmware_app.admin.console.routes.common import (
    At,
    Json,
    JsonRequest,
    Limit,
    Offset,
    Sought,
    body_of,
)
from firmware_app.admin.knowledge import one_line
from firmware_app.contracts.settings import LanguageCode
from firmware_app.contracts.translations import Translation
from firmware_app.engines.preparation.languages import find_translator
from firmware_app.runtime.folders import models_folder
from firmware_app.settings.loading import load_settings

router = APIRouter()


class Wording(JsonRequest):
    language: LanguageCode
    original: Annotated[str, Field(max_length=5000)]
    text: Annotated[str, Field(max_length=1000), AfterValidator(one_line)]


@router.get("/api/translations")
async def listed(
    site: At, language: LanguageCode, search: Sought = "", offset: Offset = 0, limit: Limit = 50
) -> Json:
    """Takes the queries `language`, `search`, `offset` and `limit`. Gives whether the model is
    `installed`, how many lines are `used`, `refused` and `waiting`, the `total`, and `items` with
    `original`, `text`, `fault` and `corrected`.
    """
    settings = await asyncio.to_thread(load_settings, site.data)
    lines = await asyncio.to_thread(translations.listed, site.data, settings, site.clock, language)
    used = sum(not each.fault for each in lines)
    waiting = sum(each.fault == translations.WAITING for each in lines)
    found = [e for e in lines if search.casefold() in f"{e.original} {e.text}".casefold()]
    found.sort(key=lambda each: each.fault in ("", translations.WAITING) or each.corrected)
    return {
        "installed": bool(await asyncio.to_thread(find_translator, models_folder())),
        **{"used": used, "refused": len(lines) - used - waiting, "waiting": waiting},
        **{"total": len(found), "items": [vars(each) for each in found[offset : offset + limit]]},
    }


@router.put("/api/translations")
async def correct(site: At, request: Request) -> Json:
    """Takes a `language`, an `original` and your `text`. With none, the original is said."""
    given = await body_of(request, Wording)
    wording = Translation(given.language, given.original, given.text)
    settings = await asyncio.to_thread(load_settings, site.data)
    await asyncio.to_thread(translations.correct, site.data, settings, site.clock, wording)
    return {}
