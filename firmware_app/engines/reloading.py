"""Engines that are loaded again after they fail.

Usher cannot work without most of them, so the old one serves until the new one is loaded. It can
do without the language model, of which two may not fit in memory, so that one is dropped first.
"""

import gc
import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, Generic, TypeVar, cast

from firmware_app.contracts.engines import Talker
from firmware_app.contracts.errors import EngineLost, UsherError
from firmware_app.contracts.prompt import Message
from firmware_app.runtime.retry import Retry, RetryPolicy, StallDetector
from firmware_app.runtime.supervisor import Supervisor
from firmware_app.runtime.worker import ThreadWorker

E = TypeVar("E")
P = TypeVar("P")
log = logging.getLogger(__name__)

ENGINE_RETRIES = RetryPolicy(first_wait_s=0.1, longest_wait_s=300.0)
MAX_VAIN_LOADS = 3  # with no call that worked in between
ENGINE_FAILED = "The {} has failed. It is being loaded again; the log says why."

TALKER = "language model"
TALKER_RETRIES = RetryPolicy(first_wait_s=1.0, longest_wait_s=300.0, max_replacements=2)
HANG_S = 15.0  # without a token written or a layer read
LOAD_S = 300.0  # gigabytes from a worn card
LETTERS_PER_TOKEN = 5  # it errs low, so that a guess never refuses a persona that fits
NO_TALKER = (
    "No language model. {} "
    "Small talk is by fixed lines, and questions about the venue are still answered."
)
FAILED = NO_TALKER.format("It has failed, and is being loaded again; the log says why.")
HUNG = NO_TALKER.format("It has hung, and is being replaced.")
LEFT_OFF = NO_TALKER.format("It keeps hanging, and is left off. Restart Usher to try it again.")


class ReloadingEngine(Generic[E]):
    """An essential engine. One that has failed stays in use: it may have choked on one input."""

    def __init__(
        self, name: str, load: Callable[[], E], worker: ThreadWorker, supervisor: Supervisor
    ) -> None:
        """It may be used once `first_load` is done."""
        self.name, self._worker, self._clock = name, worker, supervisor.clock
        self._retry = Retry(ENGINE_RETRIES, partial(supervisor.troubles, name))
        self._is_unproved, self._vain_loads = False, 0
        self.first_load = worker.submit(partial(self.change, load))

    def change(self, load: Callable[[], E]) -> None:
        """For another model from now on. If that does not load, nothing has changed."""
        self.engine, self._load = load(), load

    def proxy(self, pick: Callable[[E], P]) -> P:
        """Stands for that part of whichever engine is loaded, so it may be held for good."""
        return cast(P, _Proxy(self, pick))

    def check(self, now: float) -> bool:
        """Gives False once loading it again has proved to be no cure."""
        if self._retry.claim_try(now):
            self._worker.start(self._reload)
        return self._vain_loads < MAX_VAIN_LOADS

    @contextmanager
    def noting_failure(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            self._vain_loads += self._is_unproved
            self._is_unproved = False
            if not self._retry.trouble:  # or a load is on its way already
                self._retry.failed(self._clock.monotonic(), ENGINE_FAILED.format(self.name))
            raise

    def note_success(self) -> None:
        self._vain_loads, self._is_unproved = 0, False

    def _reload(self) -> None:
        try:
            self.engine = self._load()
        except Exception as error:
            self._is_unproved = True
            log.exception("The %s does not load", self.name)
            cure = error if isinstance(error, UsherError) else "Run `usher models`."
            trouble = f"The {self.name} has failed, and does not load again. {cure}"
            self._retry.failed(self._clock.monotonic(), trouble)
        else:
            self._is_unproved = True
            self._retry.worked()


class _Proxy:
    def __init__(self, owner: ReloadingEngine[Any], pick: Callable[[Any], Any]) -> None:
        self._owner, self._pick = owner, pick

    def __getattr__(self, name: str) -> Any:
        owner = self._owner
        if not callable(found := getattr(self._pick(owner.engine), name)):
            return found

        def steps(made: Iterator[Any]) -> Iterator[Any]:
            with owner.noting_failure():
                for step in made:
                    owner.note_success()
                    yield step

        def call(*arguments: Any, **named: Any) -> Any:
            with owner.noting_failure():
                result = getattr(self._pick(owner.engine), name)(*arguments, **named)
            if isinstance(result, Iterator):
                return steps(result)
            owner.note_success()
            return result

        return call


class ReloadingTalker:
    """A `Talker`. It loads on a second thread, so that no job ever waits behind a load."""

    def __init__(
        self,
        load: Callable[[], Talker],
        worker: ThreadWorker,
        loader: ThreadWorker,
        supervisor: Supervisor,
    ) -> None:
        self._load, self._worker, self._loader, self._clock = load, worker, loader, supervisor.clock
        self._retry = Retry(TALKER_RETRIES, partial(supervisor.troubles, TALKER))
        self._detectors = {
            worker: StallDetector(lambda: worker.heartbeat.mark(), HANG_S),
            loader: StallDetector(lambda: loader.heartbeat.mark(), LOAD_S),
        }
        self._lock = threading.RLock()
        self._model: Talker | None = None
        self.tokens_read = 0
        self._loading: Future[Talker] | None = loader.submit(load)

    def wait_for_first_load(self, must_work: bool) -> None:
        if loading := self._loading:
            wait([loading], LOAD_S)
            if must_work:
                loading.result()
        self.check(self._clock.monotonic())

    def check(self, now: float) -> bool:
        """Always gives True, since the appliance can go on without it."""
        with self._lock:
            for worker, detector in self._detectors.items():
                if detector.has_stalled(now):
                    self._model = self._loading = None
                    self._retry.hung(now, HUNG, LEFT_OFF)
                    worker.abandon(EngineLost())
            if self._loading and self._loading.done():
                loaded, self._loading = self._loading, None
                self._take(loaded, now)
            if self._retry.claim_try(now):
                self._loading = self._loader.submit(self._reload)
        return True

    def count_tokens(self, messages: Sequence[Message]) -> int:
        if model := self._model:
            with suppress(EngineLost), self._noting_failure(model):
                return model.count_tokens(messages)
        return sum(len(each.content) for each in messages) // LETTERS_PER_TOKEN

    def count_text(self, text: str) -> int:
        if model := self._model:
            with suppress(EngineLost), self._noting_failure(model):
                return model.count_text(text)
        return len(text) // LETTERS_PER_TOKEN

    def read_ahead(self, messages: Sequence[Message], cancelled: Callable[[], bool]) -> None:
        with suppress(EngineLost), self._using_model() as model:
            model.read_ahead(messages, self._beating(cancelled))

    def keep_only(self, messages: Sequence[Message]) -> None:
        with suppress(EngineLost), self._using_model() as model:
            model.keep_only(messages)

    def reply(
        self,
        messages: Sequence[Message],
        begun: str,
        temperature: float,
        cancelled: Callable[[], bool],
    ) -> Iterator[str]:
        with self._using_model() as model:
            for piece in model.reply(messages, begun, temperature, self._beating(cancelled)):
                self.tokens_read = model.tokens_read
                yield piece

    @contextmanager
    def _using_model(self) -> Iterator[Talker]:
        """A thread that was abandoned and then wakes must not touch its successor's model."""
        if not ((model := self._model) and self._worker.is_current()):
            raise EngineLost
        with self._noting_failure(model):
            yield model
        self.tokens_read = model.tokens_read

    @contextmanager
    def _noting_failure(self, model: Talker) -> Iterator[None]:
        try:
            yield
        except Exception:
            log.exception("The language model failed")
            with self._lock:
                if model is self._model:
                    self._model = None
                    self._retry.failed(self._clock.monotonic(), FAILED)
            raise EngineLost from None

    def _beating(self, cancelled: Callable[[], bool]) -> Callable[[], bool]:
        """The model asks this at every step, so a long reading on a slow board is no hang."""
        heartbeat = self._worker.heartbeat

        def asked() -> bool:
            heartbeat.beat()
            return cancelled() or heartbeat.abandoned

        return asked

    def _reload(self) -> Talker:
        gc.collect()  # the traceback of its failure holds the old one, and two may not fit
        return self._load()

    def _take(self, loaded: Future[Talker], now: float) -> None:
        if not (error := loaded.exception()):
            self._model = loaded.result()
            self.tokens_read = self._model.tokens_read
            self._retry.worked()
        elif isinstance(error, UsherError):
            self._retry.failed(now, NO_TALKER.format(error))
        else:
            log.error("The language model does not load", exc_info=error)
            self._retry.failed(now, FAILED)
