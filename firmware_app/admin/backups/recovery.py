"""Finds a damaged database, sets it aside, and puts the last good backup of it in its place."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from firmware_app.admin.backups import archive, making, stored, unpacking
from firmware_app.admin.backups.archive import DATABASES, MAIN
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.runtime import Clock, Troubles
from firmware_app.modules.storage import disk
from firmware_app.modules.storage.calendar import NEVER_SET, SLACK, Calendar
from firmware_app.modules.storage.copies import PEOPLE, SET_ASIDE
from firmware_app.modules.storage.database import Damaged, Database, damage_note
from firmware_app.modules.storage.eraser import Eraser
from firmware_app.settings.loading import load_settings

ASIDE_FOR, TOLD_FOR = timedelta(days=30), timedelta(days=7)
INCOMING, NOTE = "incoming-", "note.txt"
_WHEN = "%Y-%m-%d_%H%M%S"


@dataclass(frozen=True)
class DamagedFile:
    folder: Path
    since: datetime


def check_at_start(data: Path, clock: Clock, troubles: Troubles) -> None:
    """It also finishes any restore or erasure that was cut short."""
    if not data.is_dir():
        return

    def check() -> None:
        with disk.explained(f"use {data}"), making.lock(data, "backups"):
            for left in (*data.glob(f"{INCOMING}*"), *data.glob("backups/.*.part")):
                left.unlink()
            shutil.rmtree(data / unpacking.GATHERING, ignore_errors=True)
            _mend(data, [name for name in DATABASES if _is_damaged(data, name)], clock)

    disk.using_reserve(data, check)
    try:
        finish_erasures(data, clock)
    except UsherError as error:  # a full disk must not keep it from starting
        troubles("storage", str(error))
    review(data, clock, troubles)


def mend_if_blamed(data: Path, clock: Clock) -> None:
    """Those who meet damage leave a note. The open databases follow the change by themselves."""
    if any(_is_blamed(data / name) for name in DATABASES):
        with making.lock(data, "backups"):
            names = [name for name in DATABASES if _is_blamed(data / name)]
            disk.using_reserve(data, lambda: _mend(data, names, clock))
        finish_erasures(data, clock)


def finish_erasures(data: Path, clock: Clock) -> None:
    with closing(Database(data / PEOPLE, DATABASES[PEOPLE])) as people:
        Eraser(people, clock).catch_up()


def set_aside(data: Path, names: Sequence[str], clock: Clock) -> Path:
    """By links, so that they are still in place if the swap that follows is cut short."""
    (data / SET_ASIDE).mkdir(mode=0o700, exist_ok=True)
    when = f"{Calendar(data, clock).read().stamp:{_WHEN}}"
    folder = Path(tempfile.mkdtemp(prefix=f"{when}-", dir=data / SET_ASIDE))
    for name in (name + ending for name in names for ending in ("", "-wal")):
        with suppress(FileNotFoundError):
            os.link(data / name, folder / name)
    disk.sync(folder)
    disk.sync(folder.parent)
    return folder


def all_aside(data: Path) -> list[DamagedFile]:
    """Newest first."""
    found = []
    for folder in sorted((data / SET_ASIDE).glob("*"), reverse=True):
        with suppress(ValueError):
            since = datetime.strptime(folder.name.rpartition("-")[0], _WHEN)
            found.append(DamagedFile(folder, since))
    return found


def review(data: Path, clock: Clock, troubles: Troubles) -> None:
    """Deletes what has lain aside long enough, and goes on telling of the latest for a week."""
    for note in data.glob("*.db.damaged-*"):
        path = note.with_suffix("")
        if not path.exists() or note != damage_note(path, path.stat().st_ino):
            note.unlink(missing_ok=True)  # it is of a file that has been replaced
    now, told = Calendar(data, clock).read(), []
    for aside in all_aside(data):
        if now.is_sure and not NEVER_SET <= aside.since <= now.wall + SLACK:
            unique = aside.folder.name.rpartition("-")[2]
            aside.folder.rename(aside.folder.with_name(f"{now.wall:{_WHEN}}-{unique}"))
        elif now.believed - aside.since >= ASIDE_FOR:
            shutil.rmtree(aside.folder)
        elif now.believed - aside.since < TOLD_FOR and (aside.folder / NOTE).exists():
            told.append((aside.folder / NOTE).read_text("utf-8", "replace"))
    troubles("database", told[0] if told else None)


def _is_blamed(path: Path) -> bool:
    return path.exists() and damage_note(path, path.stat().st_ino).exists()


def _is_damaged(data: Path, name: str) -> bool:
    with disk.settled(data):
        is_emptied = (data / name).exists() and not (data / name).stat().st_size
    if _is_blamed(data / name) or (is_emptied and stored.kept(data)):  # SQLite would take it as new
        return True
    try:
        with closing(Database(data / name, DATABASES[name])) as database:
            archive.check_database(database)
    except Damaged:
        return True
    return False


def _mend(data: Path, names: Sequence[str], clock: Clock) -> None:
    if not names:
        return
    with disk.explained(f"mend {data}"), disk.gathering(data / unpacking.GATHERING) as folder:
        outcomes = [_replacement(data, name, folder) for name in names]
        aside = set_aside(data, names, clock)
        (aside / NOTE).write_text(
            f"A database was damaged. {' '.join(outcomes)} The damaged file is kept for "
            f"{ASIDE_FOR.days} days in {aside.parent}. If this happens again, replace the card.",
            "utf-8",
        )
        disk.swap_in(folder, data)


def _replacement(data: Path, name: str, folder: Path) -> str:
    for kept in _candidates(data):
        try:
            with archive.opened(kept.path) as backup:
                if name == MAIN:
                    unpacking.unpack_main(backup, folder)
                    pictures = [n for n in backup.manifest.files if n.startswith("pictures/")]
                    unpacking.unpack_files(backup, pictures, folder)
                else:
                    unpacking.unpack_people(backup, folder, data)
                made_at = backup.manifest.made_at
        except archive.BadBackup:
            for left in folder.glob(f"{name}*"):
                left.unlink()
            if name == MAIN:
                shutil.rmtree(folder / "pictures", ignore_errors=True)
        else:
            return f"{name} is back as it was at {made_at:%Y-%m-%d %H:%M}, without later changes."
    Database(folder / name, DATABASES[name]).close()
    return f"{name} has started empty, for want of a good backup. Try `usher restore` with one."


def _candidates(data: Path) -> list[stored.StoredBackup]:
    """Newest first. One from before a restore holds what the operator chose to be rid of."""
    found = stored.kept(data)
    with suppress(UsherError, OSError):
        if (chosen := load_settings(data).backup.folder) and stored.is_plugged_in(
            folder := data / Path(chosen).expanduser(), data
        ):
            found += stored.kept_in(stored.folder_on_stick(folder, data))
    return sorted((each for each in found if not each.before_restore), key=lambda e: -e.number)
