"""Runs the language model on its own thread, which is its only owner."""

import asyncio
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from firmware_app.contracts.engines import Talker
from firmware_app.contracts.prompt import Message
from firmware_app.contracts.response import FinalResponse
from firmware_app.contracts.runtime import Clock, Events, Worker

# Given the start of a reply, the model's tokens that follow it.
Continue: TypeAlias = Callable[[str], Iterator[str]]


class LlmRunner:
    def __init__(
        self,
        talker: Talker,
        worker: Worker,
        temperature: float,
        clock: Clock,
        events: Events,
        owns_cache: bool = True,
    ) -> None:
        """One that does not own the model's cache uses the model only to write a reply."""
        self._owns_cache = owns_cache
        self._clock = clock
        self._events = events
        self._talker = talker
        self._worker = worker
        self._temperature = temperature
        self._stop_reading, self._stop_writing = threading.Event(), threading.Event()
        self._read = threading.Event()

    def cancel(self) -> None:
        """The worker takes jobs in order, so a cancelled one ends before the next begins."""
        self._stop_reading.set()
        self._stop_writing.set()

    def read_ahead(self, messages: Sequence[Message]) -> bool:
        """With no messages it only stops reading. A reply that is being written goes on.

        Gives whether the last reading had come to its end."""
        was_done = self._read.is_set()
        self._stop_reading.set()
        stop = self._stop_reading = threading.Event()
        if messages and self._owns_cache:
            if messages[-1].role != "user":
                self._read = threading.Event()
            done = self._read

            def job() -> None:
                self._talker.read_ahead(messages, stop.is_set)
                if not stop.is_set():
                    done.set()

            self._worker.start(job)
        return was_done

    def keep_only(self, messages: Sequence[Message]) -> None:
        self._stop_reading.set()
        if self._owns_cache:
            self._worker.start(lambda: self._talker.keep_only(messages))

    async def generate(
        self,
        messages: Sequence[Message],
        compose: Callable[[Continue], Iterator[str]],
        response: FinalResponse,
    ) -> None:
        """Run `compose` beside the model, adding each clause at once, until the reply stalls."""
        self.cancel()
        cancel = self._stop_writing = threading.Event()
        loop = asyncio.get_running_loop()

        def deliver(clause: str, tokens_read: int) -> None:
            if not cancel.is_set():
                if not response.begun:
                    self._events("written", self._clock.monotonic(), tokens_read=tokens_read)
                response.add(clause)

        def go_on(begun: str) -> Iterator[str]:
            return self._talker.reply(messages, begun, self._temperature, cancel.is_set)

        def job() -> None:
            before = self._talker.tokens_read
            for clause in compose(go_on):
                loop.call_soon_threadsafe(deliver, clause, self._talker.tokens_read - before)

        writing = asyncio.ensure_future(self._worker.run(job))
        stalled = asyncio.create_task(response.stalled.wait())
        try:
            await asyncio.wait([writing, stalled], return_when=asyncio.FIRST_COMPLETED)
            if writing.done():
                writing.result()
        finally:
            cancel.set()
            writing.cancel()
            stalled.cancel()
