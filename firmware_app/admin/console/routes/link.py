"""The link to the venue's broker, and the other kiosks on it."""

import asyncio
from datetime import datetime
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Request
from pydantic import ConfigDict, Field, ValidationError

from firmware_app.admin import notices
from firmware_app.admin.console.jobs import Job
from firmware_app.admin.console.refusals import at_fault, explained
from firmware_app.admin.console.routes.common import At, Json, JsonRequest, body_of
from firmware_app.admin.console.routes.notices import to_share
from firmware_app.admin.console.site import Site
from firmware_app.admin.console.wording import for_the_page
from firmware_app.admin.link.alerts import Response
from firmware_app.admin.link.reports import Report
from firmware_app.admin.link.sharing import PARTS
from firmware_app.admin.link.stored import LinkSettings

router = APIRouter()
KIOSK_ID = r"^[0-9a-f]{12}$"


class LinkChange(JsonRequest):
    model_config = ConfigDict(extra="allow")


class Publication(JsonRequest):
    parts: Annotated[list[Literal["notices", "knowledge", "persona"]], Field(min_length=1)]


class Responding(Response):
    kiosk: Annotated[str, Field(pattern=KIOSK_ID)]


@router.get("/api/link")
async def link(site: At) -> Json:
    """Gives the [link's settings](kiosks.md#linking-a-kiosk) but its password, with `has_password`,
    `connected` and any `trouble`.
    """
    settings = site.link.store.settings
    state = {"connected": site.link.is_connected, "trouble": site.link.trouble}
    return (
        settings.model_dump(exclude={"password"})
        | state
        | {"has_password": bool(settings.password)}
    )


@router.patch("/api/link")
async def change_link(site: At, request: Request) -> Json:
    """Takes any of `on`, `name`, `host`, `port`, `tls`, `authority`, `username`, `password`, `key`,
    `sends_words` and `follows`. Tries to connect, and gives the same as `GET`.
    """
    site.require_ready()
    given: dict[str, Any] = (await body_of(request, LinkChange)).model_extra or {}
    old = site.link.store.settings
    try:
        new = LinkSettings.model_validate(old.model_dump() | given)
    except ValidationError as error:
        raise explained(error.errors()) from error
    faults = {n: "Please fill this in." for n in ("name", "host") if not getattr(new, n).strip()}
    # The saved password must not be sent to a new address, or in the clear, by whoever lacks it.
    is_elsewhere = (new.address, new.tls, new.authority) != (old.address, old.tls, old.authority)
    if old.password and is_elsewhere and "password" not in given:
        raise at_fault({"password": "Please type it again, as the broker's details have changed."})
    if new.on and faults:
        raise at_fault(faults)
    await site.link.configure(new)
    return await link(site)


@router.post("/api/link/test")
async def send_test(site: At) -> Json:
    """Sends an alert whose `event_type` is `test`."""
    await site.link.send_test()
    return {}


@router.get("/api/kiosks")
async def kiosks(site: At) -> Json:
    """Gives `on`, `connected`, any `fault` in taking a publication, and the other `kiosks`. Each
    has `id`, `name`, `online`, `heard_at`, `usher`, `mode`, `troubles`, `alerts`, `unanswered`,
    `unanswered_count`, and the parts in which it is `behind` this one.
    """
    return {
        "on": site.link.store.settings.on,
        "connected": site.link.is_connected,
        "fault": for_the_page(site.link.sharing_fault),
        "kiosks": [_described(site, *each) for each in await site.link.others()],
    }


@router.post("/api/kiosks/publish", status_code=202)
async def publish(site: At, request: Request) -> Job:
    """Takes `parts`, out of `notices`, `knowledge` and `persona`, and gives 202 and a job."""
    parts = (await body_of(request, Publication)).parts
    posted = await asyncio.to_thread(notices.listed, site.library) if "notices" in parts else []
    folder = site.jobs.new_folder()

    async def work(job: Job) -> None:
        job.step = "Preparing it"
        await site.link.publish([part for part in PARTS if part in parts], folder)
        site.link.share(to_share(each, is_on=True) for each in posted)

    return site.jobs.start(folder, work)


@router.post("/api/kiosks/respond")
async def respond(site: At, request: Request) -> Json:
    """Takes a `kiosk`'s id and a [response](kiosks.md#topics) to one of its alerts."""
    given = await body_of(request, Responding)
    await site.link.respond(given.kiosk, Response(token=given.token, do=given.do, text=given.text))
    return {}


@router.delete("/api/kiosks")
async def forget(site: At, kiosk: Annotated[str, Query(pattern=KIOSK_ID)]) -> Json:
    """Takes the query `kiosk`, and removes one that is gone for good from the broker."""
    await site.link.forget(kiosk)
    return {}


def _described(site: Site, kiosk: str, report: Report, is_there: bool) -> Json:
    held, fault = site.link.store.memory.held, for_the_page(report.sharing_fault)
    return report.condition.model_dump() | {
        "id": kiosk,
        "name": report.name,
        "online": is_there and site.link.is_connected,
        "heard_at": f"{datetime.fromtimestamp(report.unix_s):%FT%T}",
        "troubles": [*report.condition.troubles, *filter(None, [fault])],
        "alerts": report.alerts,
        "behind": [p for p, own in held.items() if report.holds.get(p, (0, "")) < own.version],
    }
