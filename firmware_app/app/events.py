"""Where events go: to whoever is watching, and to the file of `usher run --timings`."""

import json
import logging
from collections import deque
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from firmware_app.contracts.runtime import Events
from firmware_app.runtime.worker import ThreadWorker

log = logging.getLogger(__name__)

RECENT_GAPS = 100

_PRIVATE = ("text", "subject")


def no_events(event: str, at: float, **fields: object) -> None:
    pass


class EventBus:
    def __init__(self, events: Events) -> None:
        self._events = events
        self.watchers: list[Events] = []
        self.gaps_ms: deque[object] = deque(maxlen=RECENT_GAPS)

    def __call__(self, event: str, at: float, **fields: object) -> None:
        self._events(event, at, **fields)
        if event == "gap" and "trial" not in fields:
            self.gaps_ms.append(fields["ms"])
        for watcher in self.watchers.copy():
            try:
                watcher(event, at, **fields)
            except Exception:  # a page that has gone must not end the conversation
                log.exception("A watcher failed")

    @contextmanager
    def watch(self, watcher: Events) -> Iterator[None]:
        """It is called on the dialogue thread, and must not block."""
        self.watchers.append(watcher)
        try:
            yield
        finally:
            self.watchers.remove(watcher)


@contextmanager
def timings_in(path: Path) -> Iterator[Events]:
    """Writes when things happened, as JSON lines, without what anyone said."""
    with path.open("w", buffering=1) as file, closing(ThreadWorker("timings")) as writer:

        def note(event: str, at: float, **fields: object) -> None:
            public = {name: value for name, value in fields.items() if name not in _PRIVATE}
            writer.start(lambda: print(json.dumps({"t": at, "event": event, **public}), file=file))

        try:
            yield note
        finally:
            writer.submit(file.flush).result()  # after every line that is still queued
