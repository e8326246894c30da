"""Runs the modules on a thread of their own, and rebuilds them after a failure or a change."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import (
    AbstractAsyncContextManager,
    AbstractContextManager,
    AsyncExitStack,
    ExitStack,
    asynccontextmanager,
    suppress,
)
from dataclasses import replace
from functools import partial, wraps
from typing import Any, Protocol, TypeVar

from firmware_app.app.try_it import TryIt
from firmware_app.app.wiring import Modules, Parts, checked_prompting, wire_modules
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.runtime import Troubles
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.social import Social
from firmware_app.runtime.mcp_link import Tool
from firmware_app.runtime.retry import Retry, RetryPolicy
from firmware_app.runtime.supervisor import Supervisor
from firmware_app.runtime.worker import ThreadWorker

T = TypeVar("T")
log = logging.getLogger(__name__)

# On a slow board the model goes on reading the persona once Usher listens. Facts need no model.
READING_WAIT_S = 2.0
FINISH_S, POLL_S = 8.0, 0.1  # a change waits this long for the turn under way
RETRIES = RetryPolicy(first_wait_s=0.2, longest_wait_s=5.0, reset_after_s=600.0)
MAX_FAILURES = 5  # with no time for the retries to reset between them
FAILED = "The conversation has failed. It is being started again; the log says why."
LOST = "Usher started its conversation afresh just then. Please try again."

BEAT_S, DIALOGUE_S = 1.0, 30.0  # a dialogue loop that is still for longer has hung
SAVING_S = 20.0  # for which it may save the visit when Usher stops


class NewSocial(Protocol):
    def __call__(self, settings: Settings, *, keeps: bool = True) -> Social: ...


class DialogueLoop:
    """It is used on the dialogue loop. Other threads may read `modules` and `settings`."""

    def __init__(
        self,
        parts: Parts,
        new_social: NewSocial,
        join: Callable[[Modules], AbstractContextManager[object]],
        troubles: Troubles,
    ) -> None:
        """`join` gives the modules their senses and their screen, for as long as they run."""
        self._parts, self._new_social, self._join = parts, new_social, join
        self._retry = Retry(RETRIES, partial(troubles, "conversation"))
        self.settings = parts.settings
        self.modules: Modules | None = None
        self.try_it: TryIt | None = None  # beside the modules, for as long as they run
        self._has_started = self._is_closing = False
        self._is_running, self._has_stopped = asyncio.Event(), asyncio.Event()
        self._must_stop, self._may_start = asyncio.Event(), asyncio.Event()
        self._may_start.set()

    async def run(self) -> None:
        """Until `close`. It raises if the modules cannot start, or if rebuilding is no cure."""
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

    async def running_modules(self) -> Modules:
        while not self.modules:
            await self._is_running.wait()
        return self.modules

    async def with_modules(self, job: Callable[[Modules], Awaitable[T]]) -> T:
        """It waits for the modules, and raises UsherError if they stop before the job is done."""
        modules = await self.running_modules()
        doing = asyncio.ensure_future(job(modules))
        going = asyncio.create_task(self._has_stopped.wait())
        try:
            await asyncio.wait([doing, going], return_when=asyncio.FIRST_COMPLETED)
            if not doing.done():
                raise UsherError(LOST)
            return doing.result()
        finally:
            going.cancel()
            doing.cancel()

    async def with_try_it(self, job: Callable[[Modules], Awaitable[T]]) -> T:
        """The same, with the modules of Try it."""
        await self.running_modules()
        assert self.try_it
        return await self.try_it.with_modules(job)

    def lasting(self, server: str, tool: Tool) -> Tool:
        """The same tool of whichever modules are running."""

        @wraps(tool)
        async def call(**arguments: object) -> object:
            def there(modules: Modules) -> Awaitable[object]:
                return next(t for t in modules.tools[server] if t.__name__ == name)(**arguments)

            return await self.with_modules(there)

        name = tool.__name__
        return call

    def check(self, settings: Settings) -> None:
        """Raises UsherError if the modules could not start with them."""
        checked_prompting(self._parts_with(settings))

    @asynccontextmanager
    async def interlude(self) -> AsyncIterator[None]:
        """The visit is ended and saved, and no modules run until the block ends. One at a time."""
        modules, clock = await self.running_modules(), self._parts.clock
        gives_up_at = clock.monotonic() + FINISH_S
        while modules.control.station.is_busy() and clock.monotonic() < gives_up_at:  # noqa: ASYNC110
            await asyncio.sleep(POLL_S)
        await self.running_modules()
        self._may_start.clear()
        self._must_stop.set()
        try:
            await self._has_stopped.wait()
            yield
        finally:
            self._may_start.set()
        await self.running_modules()

    def _parts_with(self, settings: Settings) -> Parts:
        return replace(self._parts, settings=settings, social=self._new_social(settings))

    async def _run_once(self) -> None:
        parts, self._has_stopped = self._parts_with(self.settings), asyncio.Event()
        self._must_stop.clear()
        try:
            async with wire_modules(parts) as modules:
                with suppress(TimeoutError):  # this job is queued behind the persona's reading
                    read = parts.engines.talker.worker.run(lambda: None)
                    await asyncio.wait_for(read, 0 if self._has_started else READING_WAIT_S)
                new_social = partial(self._new_social, parts.settings, keeps=False)
                try_it = TryIt(parts, modules, new_social)
                try:
                    self.try_it = try_it
                    with self._join(modules):
                        await self._converse(modules)
                except Exception:
                    await self._salvage(modules, try_it)
                    raise
                await try_it.close()
                await modules.control.end_visit()
                await modules.save_pending()
        finally:
            parts.face_state.post("")
            if parts.panel:
                parts.panel.reset()
            self._has_stopped.set()

    async def _salvage(self, modules: Modules, try_it: TryIt) -> None:
        """After a crash, the next visitor inherits nothing and the operator loses nothing."""
        talker = self._parts.engines.talker
        for step in (try_it.close, modules.control.end_visit, modules.save_pending):
            try:
                await asyncio.wait_for(step(), FINISH_S)
            except Exception:
                log.exception("The failed dialogue could not be saved whole")
        talker.worker.start(lambda: talker.engine.keep_only(()))

    async def _converse(self, modules: Modules) -> None:
        if self._is_closing:
            return
        running = asyncio.create_task(modules.control.run(self._parts.speaker is not None))
        stopping = asyncio.create_task(self._must_stop.wait())
        self.modules, self._has_started = modules, True
        self._is_running.set()
        self._retry.worked()
        await asyncio.wait([running, stopping], return_when=asyncio.FIRST_COMPLETED)
        self.modules = None
        self._is_running.clear()
        stopping.cancel()
        if running.done():
            running.result()
        running.cancel()
        await asyncio.wait([running])


class DialogueThread:
    def __init__(self, dialogue: DialogueLoop, supervisor: Supervisor, stack: ExitStack) -> None:
        """Returns once the modules run, and raises if they cannot. It stops with `stack`."""
        self._dialogue, self._supervisor = dialogue, supervisor
        self._started: Future[asyncio.AbstractEventLoop] = Future()
        self._stop: Future[None] = Future()
        self._ended: Future[None] = Future()
        self._held = AsyncExitStack()
        thread = ThreadWorker("dialogue")
        stack.callback(thread.close, SAVING_S)
        stack.callback(self._stop.set_result, None)
        thread.start(self._run)
        self.loop = self.wait_for(self._started)

    def submit(self, job: Coroutine[Any, Any, T]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(job, self.loop)

    def wait_for(self, future: Future[T]) -> T:
        """Wait for a result, unless the thread that would give it fails first."""
        both: list[Future[Any]] = [future, self._ended]
        wait(both, return_when=FIRST_COMPLETED)
        if not future.done() or future.cancelled():
            self._ended.result()
        return future.result()

    def hold(self, context: AbstractAsyncContextManager[object]) -> None:
        """Enter a context on the loop, and leave it when the dialogue has ended."""
        self.wait_for(self.submit(self._held.enter_async_context(context)))

    def raise_if_failed(self) -> None:
        if self._ended.done():
            self._ended.result()

    def _run(self) -> None:
        try:
            self._ended.set_result(asyncio.run(self._converse()))
        except BaseException as error:
            self._ended.set_exception(error)

    async def _converse(self) -> None:
        dialogue = self._dialogue
        running = asyncio.create_task(dialogue.run())
        asyncio.wrap_future(self._stop).add_done_callback(lambda _: dialogue.close())
        starting = asyncio.create_task(dialogue.running_modules())
        await asyncio.wait([running, starting], return_when=asyncio.FIRST_COMPLETED)
        if not running.done():
            async with self._held:
                self._started.set_result(asyncio.get_running_loop())
                with self._supervisor.requiring("dialogue", DIALOGUE_S) as pulse:
                    while not (await asyncio.wait([running], timeout=BEAT_S))[0]:
                        pulse.beat()
        running.result()
