"""The operator's temporary notices."""

import asyncio
from datetime import date
from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import Field

from firmware_app.admin import notices
from firmware_app.admin.console.routes.common import At, Json, JsonRequest, body_of

router = APIRouter()


class NewNotice(JsonRequest):
    text: Annotated[str, Field(max_length=10 * notices.MAX_CHARACTERS)]
    first_day: date | None = None
    last_day: date | None = None


@router.get("/api/notices")
def listed(site: At) -> Json:
    """Gives `today`, and the `notices` that have not ended, each with `number`, `text`,
    `first_day` and `last_day`.
    """
    library = site.library
    return {"today": library.today, "notices": [vars(each) for each in notices.listed(library)]}


@router.post("/api/notices")
async def add(site: At, request: Request) -> Json:
    """Takes a notice's `text`, `first_day` (today) and `last_day` (the first), and gives it as
    listed.
    """
    given = await body_of(request, NewNotice)
    days = given.first_day, given.last_day
    return vars(await asyncio.to_thread(notices.add, site.library, given.text, *days))


@router.delete("/api/notices")
def remove(site: At, number: int) -> Json:
    """Takes the query `number`, and removes that notice."""
    notices.remove(site.library, number)
    return {}
