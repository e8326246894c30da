"""Takes in an export or another kiosk's publication: all of it, or none."""

import asyncio
from pathlib import Path
from typing import Any

from firmware_app.admin.console.editor import Editor
from firmware_app.admin.console.jobs import Job, Jobs


async def preview(jobs: Jobs, editor: Editor, job: Job, file: Path) -> dict[str, Any]:
    found = await jobs.in_child("examine", job, file=file)
    changes = await asyncio.to_thread(editor.preview, found["settings"])
    return {"documents": found["documents"], "replaced": found["replaced"], "changes": changes}


async def bring_in(
    jobs: Jobs, editor: Editor, job: Job | None, file: Path, earlier: dict[str, Any] | None = None
) -> dict[str, Any]:
    """The settings go first, as they are the likelier to be refused and the easier to take back.

    `earlier` names the documents and places of the last publication."""
    before = await asyncio.to_thread(editor.read)
    found: dict[str, Any] = await jobs.in_child("prepare_import", job, file=file)
    settings = found.pop("settings")
    saved = await asyncio.to_thread(editor.change, before.version, settings)
    try:
        if found["documents"]:
            await jobs.in_child("unpack", job, file=file, earlier=earlier or {})
    except BaseException:
        if saved["changed"]:
            await asyncio.to_thread(editor.undo, saved["version"])
        raise
    return found | {"restart": saved["restart"]}
