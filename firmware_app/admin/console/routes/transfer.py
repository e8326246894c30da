"""Whole files in and out: documents, the logo, backups, and the export for the next kiosk."""

import asyncio
import shutil
from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import APIRouter, Request
from fastapi.responses import FileResponse
from starlette.types import Receive, Scope, Send

from firmware_app.admin.backups.stored import kept
from firmware_app.admin.console import changes, importing, logos, uploads
from firmware_app.admin.console.jobs import Job
from firmware_app.admin.console.refusals import Refused
from firmware_app.admin.console.routes.common import At, Json, scratch_folder, to_save
from firmware_app.admin.console.site import Site
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.requests import SavePending

router = APIRouter()
BYTES = "application/octet-stream"


class TemporaryDownload(FileResponse):
    """Its folder goes once it is sent, or once the browser has given up."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            shutil.rmtree(Path(self.path).parent, ignore_errors=True)


@router.post("/api/documents", status_code=202)
async def upload(site: At, request: Request) -> Job:
    """Takes a multipart form of `files`, with any pictures that they name, and optionally
    `first_day`, `last_day`, `dates` (`dmy` or `mdy`) and `replace` (`true`). Gives 202 and a job,
    or 409 with the `existing` names if one is taken and `replace` is not set. The job's
    `result` has the `documents`, and `copies` maps any to an older one that it may replace.
    """
    async with scratch_folder(site) as folder:
        names, options = await uploads.take_form(request, folder)
        held = {document.name for document in await asyncio.to_thread(site.library.documents)}
        if (taken := [name for name in names if name in held]) and not options.replace:
            raise Refused(409, f"There is already a {taken[0]}. Replace it?", existing=taken)
    given: Json = {"days": [options.first_day, options.last_day], "dates": options.dates}
    given |= {"names": names, "replace": options.replace, "now": site.clock.local()}
    return site.jobs.start(
        folder, lambda job: site.jobs.in_child("add", job, folder=folder, **given)
    )


@router.post("/api/logo")
async def add_logo(site: At, request: Request) -> Json:
    """Takes a PNG, JPEG, GIF or WebP file of up to 5 MB, and gives a `logo` to save as
    `look.logo`.
    """
    async with scratch_folder(site) as folder:
        await uploads.take_body(request, file := folder / "logo")
        try:
            await asyncio.to_thread(logos.check, file)
        except UsherError as error:
            raise Refused(422, str(error)) from error
        name = await asyncio.to_thread(logos.add, site.data, file, site.settings.look.logo)
    await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
    return {"logo": name}


@router.get("/api/jobs/{job}")
async def find_job(site: At, job: str) -> Job:
    """Gives a job's `id`, `state` (`working`, `done` or `failed`), `step`, the `share` that is
    done, and its `error` or `result`.
    """
    return site.jobs.find(job)


@router.get("/api/backups")
def backups(site: At) -> Json:
    """Gives the daily `backups`, newest first, each with `name`, `at`, `bytes`, `before_restore`
    and any `time`, and the `drives` that could hold copies.
    """
    return {
        "backups": [
            {
                "name": each.name,
                "at": each.day,
                "time": each.time_of_day,
                "bytes": each.size_bytes,
                "before_restore": each.before_restore,
            }
            for each in kept(site.data)
        ],
        "drives": changes.drives(),
    }


@router.get("/api/backups/{name}")
def kept_backup(site: At, name: str) -> FileResponse:
    """Gives the daily backup of that name as a file to save."""
    return FileResponse(_kept(site, name), 200, to_save(name), BYTES)


@router.post("/api/backup")
async def back_up(site: At) -> FileResponse:
    """Makes a new backup, and gives it as a file to save."""
    await site.ask(SavePending())
    return await _made(site, "back_up", f"usher-{site.clock.local():%F}.usher")


@router.get("/api/export")
async def export(site: At) -> FileResponse:
    """Gives a `.venue` file for another kiosk, with the documents, typed answers, places, pictures,
    logo and the character's settings, but no visitors or secrets. It is a zip archive under another
    name, since Safari would unpack a `.zip` on arrival.
    """
    return await _made(site, "pack", f"usher-{site.clock.local():%F}.venue")


@router.post("/api/restore", status_code=202)
async def restore(site: At, request: Request, name: str = "") -> Job:
    """Takes a backup's bytes, or no body and the query `name` of a daily backup, and gives 202 and
    a job whose `result` has `notes`. A backup that would load a new model file or camera pipeline
    is refused.
    """

    async def work(job: Job, file: Path) -> object:
        return await site.jobs.in_child("restore", job, file=file)

    if name:
        chosen = _kept(site, name)
        return site.jobs.start(site.jobs.new_folder(), lambda job: work(job, chosen))
    return await _taken(site, request, work)


@router.post("/api/import", status_code=202)
async def take_in(site: At, request: Request, preview: bool = False) -> Job:
    """Takes the bytes of a `.venue` file, and gives 202 and a job whose `result` has `documents`,
    `notes` and `restart`. With the query `preview=true` it changes nothing, and gives the
    documents to be `replaced` and the `changes` to settings.
    """

    async def work(job: Job, file: Path) -> object:
        if preview:
            return await importing.preview(site.jobs, site.editor, job, file)
        await site.ask(SavePending())
        return await importing.bring_in(site.jobs, site.editor, job, file)

    return await _taken(site, request, work)


async def _taken(
    site: Site, request: Request, work: Callable[[Job, Path], Awaitable[object]]
) -> Job:
    async with scratch_folder(site) as folder:
        await uploads.take_body(request, file := folder / "That file")  # as errors will name it
    return site.jobs.start(folder, lambda job: work(job, file))


async def _made(site: Site, maker: str, name: str) -> FileResponse:
    async with scratch_folder(site) as folder:
        await site.jobs.in_child(maker, file=folder / name)
    return TemporaryDownload(folder / name, 200, to_save(name), BYTES)


def _kept(site: Site, name: str) -> Path:
    for each in kept(site.data):
        if each.name == name:
            return each.path
    raise Refused(404, "There is no such backup. It may have made way for a newer one.")
