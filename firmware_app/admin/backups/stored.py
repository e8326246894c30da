"""The backups that Usher keeps by itself. They are numbered, so no clock can disorder them.

Each is copied to a USB stick, which may be out, full or another kiosk's too.
"""

import re
import secrets
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import date, time
from pathlib import Path

import psutil

from firmware_app.admin.backups import making
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.runtime import Clock
from firmware_app.modules.storage import copies, disk, erasures
from firmware_app.modules.storage.calendar import Calendar
from firmware_app.modules.storage.copies import BACKUPS, SUFFIX

UNDOING = "-before-restore"
UNDOING_KEPT = 3
_NAME = re.compile(
    r"(?P<number>\d{6,})-(?P<day>\d{4}-\d\d-\d\d)(?:-(?P<time>\d{6}))?"
    rf"(?P<undoing>{UNDOING})?{re.escape(SUFFIX)}"
)

OWN_NAME = "stick-folder"  # a file among the backups, with the name of this kiosk's folder
NOT_DISKS = ("tmpfs", "ramfs", "overlay", "autofs")


@dataclass(frozen=True)
class StoredBackup:
    path: Path
    number: int
    day: date
    size_bytes: int
    before_restore: bool
    time_of_day: time | None  # only for a kind of which one day may have several

    @property
    def name(self) -> str:
        return self.path.name


def kept_in(folder: Path) -> list[StoredBackup]:
    """Newest first."""
    found = []
    for path in folder.glob(f"*{SUFFIX}"):
        with suppress(FileNotFoundError, ValueError):
            if named := _NAME.fullmatch(path.name):
                backup = StoredBackup(
                    path=path,
                    number=int(named["number"]),
                    day=date.fromisoformat(named["day"]),
                    size_bytes=path.stat().st_size,
                    before_restore=bool(named["undoing"]),
                    time_of_day=time.fromisoformat(named["time"]) if named["time"] else None,
                )
                found.append(backup)
    return sorted(found, key=lambda each: -each.number)


def kept(data: Path) -> list[StoredBackup]:
    return kept_in(data / BACKUPS)


def next_file(data: Path, clock: Clock, before_restore: bool = False) -> Path:
    (data / BACKUPS).mkdir(mode=0o700, exist_ok=True)
    number = 1 + max((each.number for each in kept(data)), default=0)
    now = Calendar(data, clock).read().stamp
    ending = f"-{now:%H%M%S}{UNDOING}" if before_restore else ""
    return data / BACKUPS / f"{number:06}-{now.date()}{ending}{SUFFIX}"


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


def is_plugged_in(folder: Path, data: Path) -> bool:
    """With the stick out, its mount point is an empty folder on the card, or in memory."""
    if not folder.is_dir() or folder.stat().st_dev in (data.stat().st_dev, Path("/").stat().st_dev):
        return False
    kinds = {Path(each.mountpoint): each.fstype for each in psutil.disk_partitions(all=True)}
    real = folder.resolve()
    return next((kinds[p] for p in (real, *real.parents) if p in kinds), "") not in NOT_DISKS


def folder_on_stick(folder: Path, data: Path) -> Path:
    """One for each card, so that a new card does not thin out the backups of the one that died."""
    if not (name := data / copies.BACKUPS / OWN_NAME).exists():
        name.parent.mkdir(mode=0o700, exist_ok=True)
        with disk.replacing(name) as unfinished:
            unfinished.write_bytes(secrets.token_bytes(4))
    return folder / f"usher-{name.read_bytes()[:4].hex()}"


def update_stick(folder: Path, data: Path, keep: int) -> None:
    with disk.explained(f"use the backup stick at {folder}"):
        if not is_plugged_in(folder, data):
            raise UsherError(
                f"The backup stick is missing. Plug it in at {folder}, or clear backup.folder."
            )
        own, erased = folder_on_stick(folder, data), set(erasures.listed(data))
        own.mkdir(exist_ok=True)
        for unfinished in own.glob(".*.part"):
            unfinished.unlink()
        retracted = copies.retracted_in(data)
        for each in (folder, *folder.glob("usher-*")):
            copies.erase_from_backups(each, erased, retracted)
        newest = next((each for each in kept(data) if not each.before_restore), None)
        if newest and not (own / newest.name).exists():
            disk.require_room(own, newest.size_bytes)
            with (
                making.new_backup(own / newest.name, data) as copy,
                closing(copies.connect_to(newest.path)) as original,
            ):
                original.backup(copy)
        thin(own, keep)
