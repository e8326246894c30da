"""What the routes share."""

import asyncio
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import ExitStack
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from firmware_app.admin.console.credentials import Logins, Password
from firmware_app.admin.console.editor import Editor
from firmware_app.admin.console.files import own_folder
from firmware_app.admin.console.grouping import Groups
from firmware_app.admin.console.health_history import HealthHistory
from firmware_app.admin.console.jobs import Jobs
from firmware_app.admin.console.live_view import FaceRenderer, Shared, preview
from firmware_app.admin.console.refusals import Refused
from firmware_app.admin.console.review import Review
from firmware_app.admin.console.served_kiosk import ServedKiosk
from firmware_app.admin.knowledge import KnowledgeEditor
from firmware_app.admin.link.link import Link
from firmware_app.admin.requests import carry_out
from firmware_app.app.appliance import Appliance
from firmware_app.app.data_folder import open_for_operator
from firmware_app.contracts.control import Module
from firmware_app.contracts.face import Frame
from firmware_app.contracts.requests import ReadStatus, Request
from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.settings import Settings
from firmware_app.modules.storage.access import Access
from firmware_app.modules.storage.storage import Storage
from firmware_app.runtime.troubles import TroubleList
from firmware_app.runtime.worker import ThreadWorker
from firmware_app.settings.loading import load_settings

T = TypeVar("T")

PATIENCE_S, CLOSING_S = 120.0, 2.0
NICENESS = 5  # below the voice. Any lower, and it could be left holding the interpreter's lock
FACE_FPS, LOOKS_A_SECOND = 15, 4


class Site:
    def __init__(self, data: Path, clock: Clock, troubles: TroubleList, stack: ExitStack) -> None:
        self.data, self.clock, self.troubles, self._stack = data, clock, troubles, stack
        self._at_start = load_settings(data)
        self._attached: tuple[Appliance, Storage] | None = None
        workers = [ThreadWorker(job, NICENESS) for job in ("hashing", "drawing", "grouping")]
        for worker in workers:
            stack.callback(worker.close, CLOSING_S)
        self.hashing, self.drawing, self._grouping = workers
        self.password = Password(data)
        self.logins = Logins(
            clock, lambda: self.password.record, lambda: self.settings.console.session_hours
        )
        self.editor = Editor(data, clock, self._apply)
        self.jobs = Jobs(data)
        self.health_history = HealthHistory(data, clock)
        self.talking = asyncio.Lock()
        self._kiosk = ServedKiosk(self)
        self.link = Link(data, self._kiosk, clock, troubles)
        self.faces = self._pictures_of(lambda: self.appliance.peripherals.frame)
        self.try_it_faces = self._pictures_of(lambda: self.appliance.try_it.frame())
        self.looks = Shared(lambda: self.result(self.appliance.look()), clock, 1 / LOOKS_A_SECOND)
        self.statuses = Shared(lambda: self.ask(ReadStatus()), clock, 2 / LOOKS_A_SECOND)

    def attach(self, appliance: Appliance) -> None:
        """The databases are opened only now, since the appliance may have had to mend them."""
        storage = self._stack.enter_context(open_for_operator(self.data, self.clock))
        self._attached = appliance, storage
        self.drawing.start(lambda: preview(appliance.settings.look))  # or a page would wait for it

    @property
    def is_ready(self) -> bool:
        return self._attached is not None

    @property
    def appliance(self) -> Appliance:
        return self._when_attached()[0]

    @property
    def settings(self) -> Settings:
        """Those in force, which are the file's unless it has been edited by hand."""
        return self.appliance.settings if self.is_ready else self._at_start

    @property
    def library(self) -> KnowledgeEditor:
        """For use off the console's loop."""
        store, today = self.store(Module.CONTROL), self.clock.local().date()
        return KnowledgeEditor(self.data, store, today, self.appliance.retriever)

    @cached_property
    def review(self) -> Review:
        groups = Groups(self.appliance.retriever, self.appliance.judge)
        file = own_folder(self.data) / "checks.json"
        return Review(self._kiosk, groups, self._grouping.run, self.clock.monotonic, file)

    def require_ready(self) -> None:
        self._when_attached()

    def store(self, module: Module) -> Access:
        return self._when_attached()[1].seen_by(module)

    async def ask(self, request: Request) -> Any:
        return await self.result(self.appliance.thread.submit(carry_out(request, self.appliance)))

    async def result(self, future: Future[T]) -> T:
        """A browser that goes away must not cancel what the appliance is about to fulfil."""
        try:
            return await asyncio.wait_for(asyncio.shield(asyncio.wrap_future(future)), PATIENCE_S)
        except TimeoutError as error:
            raise Refused(503, "Usher did not answer in time. Please try again.") from error

    def _when_attached(self) -> tuple[Appliance, Storage]:
        if not self._attached:
            raise Refused(503, "Usher is still starting. Please try again in a moment.")
        return self._attached

    def _apply(self, settings: Settings) -> list[str]:
        return self.appliance.wait_for(self.appliance.apply(settings))

    def _pictures_of(self, frame: Callable[[], Frame | None]) -> Shared[bytes]:
        face_renderer = FaceRenderer()

        async def draw() -> bytes:
            look = self.settings.look
            return await self.drawing.run(lambda: face_renderer.live(frame(), look))

        return Shared(draw, self.clock, 1 / FACE_FPS)
