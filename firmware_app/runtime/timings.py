"""Writes when things happened, as JSON lines, without what anyone said."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from firmware_app.contracts.runtime import Events
from firmware_app.runtime.worker import ThreadWorker

_PRIVATE = ("text", "subject")


@contextmanager
def timings_in(path: Path) -> Iterator[Events]:
    with path.open("w", buffering=1) as file, closing(ThreadWorker("timings")) as writer:

        def note(event: str, at: float, **fields: object) -> None:
            public = {name: value for name, value in fields.items() if name not in _PRIVATE}
            writer.start(lambda: print(json.dumps({"t": at, "event": event, **public}), file=file))

        try:
            yield note
        finally:
            writer.submit(file.flush).result()  # after every line that is still queued
