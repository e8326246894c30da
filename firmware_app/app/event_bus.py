"""Passes each event to whoever is watching, and remembers the recent reply gaps."""

import logging
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

from firmware_app.contracts.runtime import Events

log = logging.getLogger(__name__)

RECENT_GAPS = 100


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
