"""The running kiosk, as the link to the broker and the review of questions see it."""

import asyncio
import importlib.metadata
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from firmware_app.admin import notices
from firmware_app.admin.console import importing
from firmware_app.admin.console.wording import for_the_page
from firmware_app.admin.link.kiosk import Condition
from firmware_app.admin.link.stored import Contents, Part, SharedNotice
from firmware_app.contracts.commands import Command
from firmware_app.contracts.control import Module
from firmware_app.contracts.escalation import Escalation
from firmware_app.contracts.goals import Rehearsed
from firmware_app.contracts.requests import ReadStatus, SavePending
from firmware_app.modules.storage.knowledge import KnowledgeTables

if TYPE_CHECKING:
    from firmware_app.admin.console.site import Site

QUESTIONS_TOLD = 20


class ServedKiosk:
    def __init__(self, site: "Site") -> None:
        self._site, self._version = site, importlib.metadata.version("usher-avatar")

    @property
    def is_in_visit(self) -> bool:
        return self._site.appliance.is_in_visit

    async def edition(self) -> object:
        site = self._site
        revision = await site.store(Module.CONTROL).read_knowledge(KnowledgeTables.revision)
        return revision, site.clock.local().date(), site.appliance.dialogue.modules

    async def taught(self) -> dict[str, str]:
        typed = await asyncio.to_thread(lambda: self._site.library.contents(typed=True))
        return {each.question: each.text for _, passages in typed for each in passages}

    async def rehearse(self, question: str) -> Rehearsed:
        return await self._site.result(self._site.appliance.rehearse(question))

    async def alerts(self) -> Sequence[Escalation]:
        return await self._site.result(self._site.appliance.escalations())

    async def obey(self, command: Command) -> None:
        appliance = self._site.appliance
        await self._site.result(appliance.thread.submit(appliance.obey(command)))

    async def condition(self) -> Condition:
        health, mode = self._site.appliance.health(), (await self._site.ask(ReadStatus()))["mode"]
        unanswered = await self._site.store(Module.CONTROL).unanswered()
        return Condition(
            usher=self._version,
            mode="asleep" if health["asleep"] and mode == "running" else mode,
            troubles=list(map(for_the_page, health["troubles"].values())),
            unanswered_count=len(unanswered),
            unanswered=unanswered[:QUESTIONS_TOLD],
        )

    async def set_notice(self, notice: SharedNotice) -> None:
        def put_in_force() -> None:
            library, wanted = self._site.library, (notice.text, notice.first_day, notice.last_day)
            same = [
                n for n in notices.listed(library) if (n.text, n.first_day, n.last_day) == wanted
            ]
            if notice.is_on and not same:
                notices.add(library, *wanted)
            for each in () if notice.is_on else same:
                notices.remove(library, each.number)

        await asyncio.to_thread(put_in_force)

    async def pack(self, part: Part, file: Path) -> Contents:
        return Contents.model_validate(await self._site.jobs.in_child("pack", file=file, part=part))

    async def take_in(self, package: bytes, earlier: Contents) -> Contents:
        site = self._site
        file = site.jobs.new_folder() / "What was published"  # as errors will name it
        try:
            await asyncio.to_thread(file.write_bytes, package)
            await site.ask(SavePending())
            names = earlier.model_dump()
            found = await importing.bring_in(site.jobs, site.editor, None, file, names)
        finally:
            shutil.rmtree(file.parent, ignore_errors=True)
        return Contents(documents=found["documents"], places=found["places"])
