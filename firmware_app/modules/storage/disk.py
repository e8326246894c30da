"""Files that are whole after a power cut, singly or together, and room kept for a full disk."""

import fcntl
import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from firmware_app.contracts.errors import UsherError

T = TypeVar("T")
RESERVE, RESERVE_BYTES = "reserve", 16_000_000
CHECK_THE_DISK = "Check that the disk is not full and that the folder can be written."

DECIDED = "swap"
LOGS = ("-wal", "-shm")  # these follow a database's name


def sync(path: Path) -> None:
    """A file or a folder. Not an open database: closing it would drop SQLite's locks."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives an empty file to fill, which then takes the path's place whole or not at all."""
    unfinished = path.with_name(f".{path.name}.part")
    unfinished.unlink(missing_ok=True)
    unfinished.touch(0o600)
    try:
        yield unfinished
        sync(unfinished)
        unfinished.replace(path)
        sync(path.parent)
    finally:
        unfinished.unlink(missing_ok=True)


@contextmanager
def explained(doing: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UsherError(f"Cannot {doing}: {error.strerror}. {CHECK_THE_DISK}") from error


def require_room(folder: Path, size_bytes: int) -> None:
    if (lacking := size_bytes - shutil.disk_usage(folder).free) > 0:
        raise UsherError(f"The disk of {folder} is too full. Free {lacking // 10**6 + 1} MB on it.")


def keep_reserve(data: Path) -> None:
    if not (data / RESERVE).exists() and shutil.disk_usage(data).free > 4 * RESERVE_BYTES:
        with replacing(data / RESERVE) as unfinished, unfinished.open("wb") as file:
            os.posix_fallocate(file.fileno(), 0, RESERVE_BYTES)  # takes the room without writing


def using_reserve(data: Path, job: Callable[[], T]) -> T:
    """For what a full disk must not prevent: starting, and forgetting someone."""
    try:
        return job()
    except UsherError:
        if shutil.disk_usage(data).free > RESERVE_BYTES or not (data / RESERVE).exists():
            raise
    (data / RESERVE).unlink(missing_ok=True)
    return job()


@contextmanager
def settled(data: Path) -> Iterator[None]:
    """No swap is unfinished, and none begins, within this."""
    folder = os.open(data, os.O_RDONLY)
    try:
        fcntl.flock(folder, fcntl.LOCK_EX)
        _finish(data)
        yield
    finally:
        os.close(folder)


@contextmanager
def gathering(folder: Path) -> Iterator[Path]:
    """Makes it empty. The caller sees to it that nobody else uses that name."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(mode=0o700)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def swap_in(gathered: Path, data: Path) -> None:
    """Replaces several files in the data folder as one step, even if it is killed halfway.

    Renaming their folder to `swap` decides it, and from then on whoever next opens a database
    moves in any that are left.
    """
    for path in (*gathered.rglob("*"), gathered):
        sync(path)
    with settled(data):
        gathered.rename(data / DECIDED)
        sync(data)
        _finish(data)


def _finish(data: Path) -> None:
    if not (decided := data / DECIDED).is_dir():
        return
    folders = {data}
    for new in sorted(path for path in decided.rglob("*") if path.is_file()):
        old = data / new.relative_to(decided)
        if new.suffix == ".db":
            for log in LOGS:
                Path(f"{old}{log}").unlink(missing_ok=True)
            sync(data)  # or a power cut could leave the old log to be played over the new file
        old.parent.mkdir(parents=True, exist_ok=True)
        new.replace(old)
        folders.add(old.parent)
    for folder in folders:
        sync(folder)
    shutil.rmtree(decided)
