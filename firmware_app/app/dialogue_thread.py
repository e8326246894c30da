"""The thread that runs the dialogue loop, and the ways in which other threads reach it."""

import asyncio
from collections.abc import Coroutine
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractAsyncContextManager, AsyncExitStack, ExitStack
from typing import Any, TypeVar

from firmware_app.app.dialogue_loop import DialogueLoop
from firmware_app.runtime.supervisor import Supervisor
from firmware_app.runtime.worker import ThreadWorker

T = TypeVar("T")
BEAT_S, DIALOGUE_S = 1.0, 30.0  # a dialogue loop that is still for longer has hung
SAVING_S = 20.0  # for which it may save the visit when Usher stops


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
