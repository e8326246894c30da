"""Runs the modules, and builds them afresh when they fail or their settings change."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AbstractContextManager, asynccontextmanager, suppress
from dataclasses import replace
from functools import partial, wraps
from typing import Protocol, TypeVar

from firmware_app.app.try_it import TryIt
from firmware_app.app.wiring import Mind, Parts, checked_prompting, wake
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.runtime import Troubles
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.social import Social
from firmware_app.runtime.mcp_link import Tool
from firmware_app.runtime.retry import Retry, RetryPolicy

T = TypeVar("T")
log = logging.getLogger(__name__)

# On a slow board the model goes on reading the persona once Usher listens. Facts need no model.
READING_WAIT_S = 2.0
FINISH_S, POLL_S = 8.0, 0.1  # a change waits this long for the turn under way
RETRIES = RetryPolicy(first_wait_s=0.2, longest_wait_s=5.0, reset_after_s=600.0)
MAX_FAILURES = 5  # with no time for the retries to reset between them
FAILED = "The conversation has failed. It is being started again; the log says why."
LOST = "Usher started its conversation afresh just then. Please try again."


class NewSocial(Protocol):
    def __call__(self, settings: Settings, *, keeps: bool = True) -> Social: ...


class DialogueLoop:
    """It is used on the dialogue loop. Other threads may read `mind` and `settings`."""

    def __init__(
        self,
        parts: Parts,
        new_social: NewSocial,
        join: Callable[[Mind], AbstractContextManager[object]],
        troubles: Troubles,
    ) -> None:
        """`join` gives each mind its senses and its screen, for as long as it runs."""
        self._parts, self._new_social, self._join = parts, new_social, join
        self._retry = Retry(RETRIES, partial(troubles, "conversation"))
        self.settings = parts.settings
        self.mind: Mind | None = None
        self.trial: TryIt | None = None  # beside the mind, for as long as that runs
        self._has_started = self._is_closing = False
        self._is_running, self._has_stopped = asyncio.Event(), asyncio.Event()
        self._must_stop, self._may_start = asyncio.Event(), asyncio.Event()
        self._may_start.set()

    async def run(self) -> None:
        """Until `close`. It raises if the first mind cannot start, or if new ones are no cure."""
        while await self._may_start.wait() and not self._is_closing:
            try:
                await self._run_once()
            except Exception:
                self._retry.failed(self._parts.clock.monotonic())
                if not self._has_started or self._retry.failures >= MAX_FAILURES:
                    raise
                log.exception("The dialogue failed")
                self._retry.report(FAILED)
                await asyncio.sleep(self._retry.wait_s)

    def close(self) -> None:
        self._is_closing = True
        self._must_stop.set()
        self._may_start.set()

    async def awake(self) -> Mind:
        while not self.mind:
            await self._is_running.wait()
        return self.mind

    async def with_mind(self, job: Callable[[Mind], Awaitable[T]]) -> T:
        """It waits for a mind, and raises UsherError if that one stops before the job is done."""
        mind = await self.awake()
        doing = asyncio.ensure_future(job(mind))
        going = asyncio.create_task(self._has_stopped.wait())
        try:
            await asyncio.wait([doing, going], return_when=asyncio.FIRST_COMPLETED)
            if not doing.done():
                raise UsherError(LOST)
            return doing.result()
        finally:
            going.cancel()
            doing.cancel()

    async def with_trial(self, job: Callable[[Mind], Awaitable[T]]) -> T:
        """The same, with the mind of Try it."""
        await self.awake()
        assert self.trial
        return await self.trial.with_mind(job)

    def lasting(self, server: str, tool: Tool) -> Tool:
        """The same tool of whichever mind is running."""

        @wraps(tool)
        async def call(**arguments: object) -> object:
            def there(mind: Mind) -> Awaitable[object]:
                return next(t for t in mind.tools[server] if t.__name__ == name)(**arguments)

            return await self.with_mind(there)

        name = tool.__name__
        return call

    def check(self, settings: Settings) -> None:
        """Raises UsherError if no mind could start with them."""
        checked_prompting(self._parts_with(settings))

    @asynccontextmanager
    async def interlude(self) -> AsyncIterator[None]:
        """The visit is ended and saved, and no mind starts until the block ends. One at a time."""
        mind, clock = await self.awake(), self._parts.clock
        gives_up_at = clock.monotonic() + FINISH_S
        while mind.control.station.is_busy() and clock.monotonic() < gives_up_at:  # noqa: ASYNC110
            await asyncio.sleep(POLL_S)
        await self.awake()
        self._may_start.clear()
        self._must_stop.set()
        try:
            await self._has_stopped.wait()
            yield
        finally:
            self._may_start.set()
        await self.awake()

    def _parts_with(self, settings: Settings) -> Parts:
        return replace(self._parts, settings=settings, social=self._new_social(settings))

    async def _run_once(self) -> None:
        parts, self._has_stopped = self._parts_with(self.settings), asyncio.Event()
        self._must_stop.clear()
        try:
            async with wake(parts) as mind:
                with suppress(TimeoutError):  # this job is queued behind the persona's reading
                    read = parts.engines.talker.worker.run(lambda: None)
                    await asyncio.wait_for(read, 0 if self._has_started else READING_WAIT_S)
                trial = TryIt(parts, mind, partial(self._new_social, parts.settings, keeps=False))
                try:
                    self.trial = trial
                    with self._join(mind):
                        await self._converse(mind)
                except Exception:
                    await self._salvage(mind, trial)
                    raise
                await trial.close()
                await mind.control.end_visit()
                await mind.put_away()
        finally:
            parts.face_state.post("")
            if parts.panel:
                parts.panel.reset()
            self._has_stopped.set()

    async def _salvage(self, mind: Mind, trial: TryIt) -> None:
        """After a crash, the next visitor inherits nothing and the operator loses nothing."""
        talker = self._parts.engines.talker
        for step in (trial.close, mind.control.end_visit, mind.put_away):
            try:
                await asyncio.wait_for(step(), FINISH_S)
            except Exception:
                log.exception("The failed dialogue could not be put away whole")
        talker.worker.start(lambda: talker.engine.keep_only(()))

    async def _converse(self, mind: Mind) -> None:
        if self._is_closing:
            return
        running = asyncio.create_task(mind.control.run(self._parts.speaker is not None))
        stopping = asyncio.create_task(self._must_stop.wait())
        self.mind, self._has_started = mind, True
        self._is_running.set()
        self._retry.worked()
        await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
        self.mind = None
        self._is_running.clear()
        stopping.cancel()
        if running.done():
            running.result()
        running.cancel()
        await asyncio.wait([running])
