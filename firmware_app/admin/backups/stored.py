"""The backups that Usher keeps by itself. They are numbered, so no clock can disorder them."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from firmware_app.contracts.runtime import Clock
from firmware_app.modules.storage.calendar import Calendar
from firmware_app.modules.storage.copies import BACKUPS, SUFFIX

UNDOING = "-before-restore"
UNDOING_KEPT = 3
_NAME = re.compile(rf"(\d{{6,}})-(\d{{4}}-\d\d-\d\d)({UNDOING})?{re.escape(SUFFIX)}")


@dataclass(frozen=True)
class StoredBackup:
    path: Path
    number: int
    day: date
    size_bytes: int
    before_restore: bool

    @property
    def name(self) -> str:
        return self.path.name


def kept_in(folder: Path) -> list[StoredBackup]:
    """Newest first."""
    found = []
    for path in folder.glob(f"*{SUFFIX}"):
        with suppress(FileNotFoundError, ValueError):
            if named := _NAME.fullmatch(path.name):
                number, day = int(named[1]), date.fromisoformat(named[2])
                found.append(StoredBackup(path, number, day, path.stat().st_size, bool(named[3])))
    return sorted(found, key=lambda each: -each.number)


def kept(data: Path) -> list[StoredBackup]:
    return kept_in(data / BACKUPS)


def next_file(data: Path, clock: Clock, before_restore: bool = False) -> Path:
    (data / BACKUPS).mkdir(mode=0o700, exist_ok=True)
    number = 1 + max((each.number for each in kept(data)), default=0)
    day = Calendar(data, clock).read().stamp.date()
    return data / BACKUPS / f"{number:06}-{day}{UNDOING * before_restore}{SUFFIX}"


def thin(folder: Path, keep: int) -> None:
    """The last of each day stays, for that many days. All else that is older goes with them."""
    held = kept_in(folder)
    days: dict[date, StoredBackup] = {}
    for each in held:
        if not each.before_restore and len(days) < keep:
            days.setdefault(each.day, each)
    oldest = min(each.number for each in days.values()) if len(days) == keep else 0
    for each in held:
        if each.number < oldest or not (each.before_restore or each in days.values()):
            _delete(each)


def thin_undoing(data: Path) -> None:
    for each in [each for each in kept(data) if each.before_restore][UNDOING_KEPT:]:
        _delete(each)


def _delete(backup: StoredBackup) -> None:
    backup.path.unlink(missing_ok=True)
    Path(f"{backup.path}-journal").unlink(missing_ok=True)
