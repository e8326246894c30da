"""Named threads at a chosen priority, which can be abandoned if they hang."""

import asyncio
import logging
import os
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future, InvalidStateError
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias, TypeVar

from firmware_app.contracts.runtime import Heartbeat

T = TypeVar("T")
log = logging.getLogger(__name__)

_Queued: TypeAlias = tuple[Callable[[], Any], Future[Any]]

LOWEST_PRIORITY = 19


class HeartbeatThread(threading.Thread):
    """It starts at once. It is a daemon, so that one that hangs cannot keep the process alive."""

    def __init__(self, name: str, niceness: int, work: Callable[[Heartbeat], None]) -> None:
        super().__init__(name=name, daemon=True)
        self.heartbeat, self._niceness, self._work = Heartbeat(), niceness, work
        self.start()

    def run(self) -> None:
        own = threading.get_native_id()  # Linux keeps a priority for each thread
        os.setpriority(os.PRIO_PROCESS, own, os.getpriority(os.PRIO_PROCESS, own) + self._niceness)
        self._work(self.heartbeat)

    def abandon(self) -> None:
        """Nothing can end a thread that hangs. If it spins, it now gets what the rest leave."""
        self.heartbeat.abandoned = True
        if self.native_id and self.is_alive():
            with suppress(ProcessLookupError):
                os.setpriority(os.PRIO_PROCESS, self.native_id, LOWEST_PRIORITY)


class ThreadWorker:
    """A thread that takes jobs in order."""

    def __init__(self, name: str, niceness: int = 0) -> None:
        """Threads that a job starts inherit the niceness, so load each engine in a job."""
        self._name, self._niceness = name, niceness
        self._lock = threading.Lock()
        self._closed = False
        self._doing: Future[Any] | None = None
        self._begin()

    def submit(self, job: Callable[[], T]) -> Future[T]:
        future: Future[T] = Future()
        with self._lock:
            if self._closed:
                raise RuntimeError(f"The {self._name} worker is closed")
            self._jobs.put((job, future))
        return future

    async def run(self, job: Callable[[], T]) -> T:
        return await asyncio.wrap_future(self.submit(job))

    def start(self, job: Callable[[], object]) -> None:
        self.submit(job).add_done_callback(_log_failure)

    def is_current(self) -> bool:
        """Whether the caller is its thread, and has not been replaced."""
        return threading.current_thread() is self._thread

    def abandon(self, error: Exception) -> None:
        """The job under way fails with the error, and a new thread takes those that wait."""
        with self._lock:
            if self._closed:
                return
            hung, self._doing = self._doing, None
            waiting = self._drain()
            self._thread.abandon()
            self._jobs.put(None)
            self._begin()
            for each in waiting:
                self._jobs.put(each)
        if hung:
            with suppress(InvalidStateError):  # it has just ended after all
                hung.set_exception(error)

    def close(self, wait_s: float | None = None) -> None:
        """Drop the jobs that wait, and wait for the one under way."""
        with self._lock:
            self._closed = True
            waiting = self._drain()
            self._jobs.put(None)
        for _, future in waiting:
            future.cancel()
        self._thread.join(wait_s)

    def _begin(self) -> None:
        self._jobs: queue.SimpleQueue[_Queued | None] = queue.SimpleQueue()
        self._thread = HeartbeatThread(self._name, self._niceness, partial(self._work, self._jobs))
        self.heartbeat = self._thread.heartbeat

    def _drain(self) -> list[_Queued]:
        waiting = []
        with suppress(queue.Empty):
            while True:
                waiting.append(self._jobs.get_nowait())
        return [each for each in waiting if each]

    def _work(self, jobs: queue.SimpleQueue[_Queued | None], heartbeat: Heartbeat) -> None:
        while queued := jobs.get():
            if queued[1].set_running_or_notify_cancel():
                self._doing = queued[1]
                heartbeat.beat()
                _do(*queued)
                heartbeat.rest()
                if not heartbeat.abandoned:
                    self._doing = None
            del queued  # a job holds on to what a visitor said


def _do(job: Callable[[], T], future: Future[T]) -> None:
    with suppress(InvalidStateError):  # it was given up meanwhile
        try:
            result = job()
        except BaseException as error:
            future.set_exception(error)
        else:
            future.set_result(result)


def _log_failure(job: Future[Any]) -> None:
    if not job.cancelled() and job.exception():
        log.error("A background job failed", exc_info=job.exception())
