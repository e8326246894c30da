"""The operator's temporary notices."""

import asyncio
from datetime import date
from typing import Annotated

from fastapi import APIRouter, Request
from pydantic import Field

from firmware_app.admin import notices
from firmware_app.admin.console.routes.common import At, Json, JsonRequest, body_of
from firmware_app.admin.link.stored import SharedNotice

router = APIRouter()


class NewNotice(JsonRequest):
    text: Annotated[str, Field(max_length=10 * notices.MAX_CHARACTERS)]
    first_day: date | None = None
    last_day: date | None = None
    everywhere: bool = False


def to_share(notice: notices.Posted, is_on: bool) -> SharedNotice:
    days = {"first_day": notice.first_day, "last_day": notice.last_day}
    return SharedNotice(text=notice.text, **days, is_on=is_on, version=(0, ""))


@router.get("/api/notices")
async def listed(site: At) -> Json:
    """Gives `today`, whether the kiosk is `linked`, and the `notices` that have not ended, each
    with `number`, `text`, `first_day`, `last_day` and `everywhere`.
    """
    library = site.library
    return {
        "today": library.today,
        "linked": site.link.store.settings.on,
        "notices": [
            vars(each) | {"everywhere": site.link.is_shared(to_share(each, is_on=True))}
            for each in await asyncio.to_thread(notices.listed, library)
        ],
    }


@router.post("/api/notices")
async def add(site: At, request: Request) -> Json:
    """Takes a notice's `text`, `first_day` (today), `last_day` (the first) and `everywhere`
    (false), and gives it.
    """
    given = await body_of(request, NewNotice)
    if given.everywhere:
        site.link.require_on()
    days = given.first_day, given.last_day
    posted = await asyncio.to_thread(notices.add, site.library, given.text, *days)
    if given.everywhere:
        site.link.share([to_share(posted, is_on=True)])
    return vars(posted)


@router.delete("/api/notices")
async def remove(site: At, number: int) -> Json:
    """Takes the query `number`, and removes that notice from every kiosk that was given it."""
    removed = to_share(await asyncio.to_thread(notices.remove, site.library, number), is_on=False)
    if site.link.is_shared(removed):
        site.link.share([removed])
    return {}
