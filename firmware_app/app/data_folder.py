"""Opens the databases in, and locks, the data folder."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import FileLock

from firmware_app.contracts.runtime import Clock, Troubles
from firmware_app.modules.control import rights
from firmware_app.modules.storage.database import Database
from firmware_app.modules.storage.migrations import visitor_migrations
from firmware_app.modules.storage.storage import Storage
from firmware_app.runtime.troubles import TroubleList
from firmware_app.runtime.worker import ThreadWorker


@contextmanager
def open_storage(data: Path, clock: Clock, troubles: Troubles) -> Iterator[Storage]:
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    with (
        closing(Database(data / "usher.db")) as database,
        closing(Database(data / "visitors.db", visitor_migrations)) as people,
        closing(ThreadWorker("storage")) as worker,
    ):
        yield Storage(database, people, worker, clock, troubles)


@contextmanager
def open_for_operator(data: Path, clock: Clock) -> Iterator[Storage]:
    with open_storage(data, clock, TroubleList()) as storage:
        storage.open_session(rights.FOR_THE_OPERATOR)
        yield storage


def cache_of(data: Path) -> Path:
    """For what only saves time. It holds nothing of any visitor's, and may be deleted."""
    return data / "cache"


def lock_of(data: Path) -> FileLock:
    """Held by whoever may change the visitors. Taking it raises Timeout if someone else has it."""
    return FileLock(data / "usher.lock", blocking=False)
