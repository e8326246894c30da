"""What is on the disk: the models, the data folder, its databases and their backups."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from firmware_app.admin.backups import archive, recovery, restoring, stored
from firmware_app.admin.doctor.findings import Check, Finding, cause_and_cure
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.settings import Models
from firmware_app.contracts.upkeep_settings import Backup
from firmware_app.engines import sorter
from firmware_app.engines.preparation.locate import find_own, select
from firmware_app.engines.preparation.manifest import Condition, examine
from firmware_app.modules.storage.database import is_damage, known_versions

MODELS = Check("models")
PREPARE = "Run `usher models`."
NO_SMALL_TALK = "Usher answers about the venue without it, but its small talk is fixed."

DISK, DATABASES, BACKUPS = Check("disk"), Check("databases"), Check("backups")
LOW_MB = 500
STALE_DAYS = 2
AS_ITS_USER = "Run this as the user that runs Usher, or make that user the folder's owner."
BACK_UP = "Usher makes one each day that it runs. `usher backup FILE` makes one now."


def check_models(folder: Path, profile: str, own: Models, quick: bool) -> Iterator[Finding]:
    try:
        if own.talk:
            find_own("talk", own.talk)
    except UsherError as error:
        cause, cure = cause_and_cure(error)
        yield MODELS.warning(f"{cause} {NO_SMALL_TALK}", cure)
    try:
        chosen = select(profile, own.model_copy(update={"talk": ""}))
        found = {
            role: examine(folder, model, rehash=not quick, note_times=False)
            for role, model in chosen.managed.items()
            if not (role == "talk" and own.talk)
        }
    except UsherError as error:
        yield MODELS.failure(*cause_and_cure(error))
        return
    except OSError as error:
        text = f"{error.filename or folder} cannot be read: {error.strerror}."
        yield MODELS.failure(text, "Check the folder's owner and its disk.")
        return
    faults = {condition for role, condition in found.items() if role != "talk"} - {Condition.READY}
    if (talk := found.get("talk", Condition.READY)) not in (Condition.READY, *faults):
        text = f"The talk model of `{profile}` in {folder} is {talk.value}. {NO_SMALL_TALK}"
        yield MODELS.warning(text, PREPARE)
    for fault in sorted(faults, key=list(Condition).index):
        roles = ", ".join(role for role, condition in found.items() if condition is fault)
        text = f"These models of `{profile}` in {folder} are {fault.value}: {roles}."
        is_decay = fault is Condition.DAMAGED
        yield MODELS.failure(text, PREPARE + " If it happens again, replace the card." * is_decay)
    if faults:
        return
    if not sorter.is_fitted(sorter.fitted_path(chosen.paths(folder).embed)):
        yield MODELS.failure("The guard has not been fitted to its examples.", PREPARE)
    elif talk is Condition.READY:
        how = "are there, at their right sizes" if quick else "match their checksums"
        yield MODELS.ok(f"The {len(found)} models of `{profile}` {how}.")


def check_disk(data: Path) -> Iterator[Finding]:
    nearest = next(path for path in (data, *data.parents) if os.path.lexists(path))
    if not nearest.is_dir():
        yield DISK.failure(f"{nearest} is not a folder.", "Correct USHER_DATA.")
    elif os.statvfs(nearest).f_flag & os.ST_RDONLY:
        cure = "Restart the board. If it stays so the card is failing: back up, and replace it."
        yield DISK.failure(f"The disk of {data} is read-only.", cure)
    elif not os.access(nearest, os.W_OK | os.X_OK):
        yield DISK.failure(f"This user cannot write in {nearest}.", AS_ITS_USER)
    elif (free_mb := shutil.disk_usage(nearest).free // 10**6) < LOW_MB:
        text = f"Only {free_mb} MB is free for {data}. When that is gone, nothing new is kept."
        yield DISK.warning(text, "Delete files or unused models, or use a larger card.")
    else:
        yield DISK.ok(f"{free_mb / 1000:.1f} GB is free for {data}.", free_mb=free_mb)


def check_databases(data: Path) -> Iterator[Finding]:
    names = [name for name in archive.DATABASES if (data / name).exists()]
    yield from (_database(data / name) for name in names)
    if not names:
        yield DATABASES.note("There are none yet. Usher makes them when it first runs.")
    if set_aside := recovery.all_aside(data):
        yield DATABASES.warning(
            f"A damaged database was lately set aside, in {set_aside[0].folder}.",
            "Check that no document is missing. If it happens again, replace the card.",
        )


def _database(path: Path) -> Finding:
    if not os.access(path, os.R_OK | os.W_OK):
        return DATABASES.failure(f"This user cannot write {path}.", AS_ITS_USER)
    # Even a reader would leave a log beside a database that has none.
    how = "mode=ro" if Path(f"{path}-wal").exists() else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?{how}", uri=True)) as database:
            (verdict,) = database.execute("PRAGMA integrity_check(1)").fetchone()
            applied = set()
            if database.execute("PRAGMA table_info(_sqlite_migrations)").fetchone():
                rows = database.execute("SELECT name FROM _sqlite_migrations")
                applied = {name for (name,) in rows}
    except sqlite3.Error as error:
        if not is_damage(error):
            raise
        verdict = str(error)
    if verdict != "ok":
        return DATABASES.warning(
            f"{path} is damaged: {verdict.splitlines()[-1]}.",
            "Restart Usher, which sets it aside and puts back the last good backup.",
        )
    if applied - set(known_versions(archive.DATABASES[path.name])):
        return DATABASES.failure(f"{path} was written by a newer Usher.", "Upgrade this one.")
    return DATABASES.ok(f"{path.name} is whole.")


def check_backups(data: Path, settings: Backup, clock: Clock) -> Iterator[Finding]:
    kept = [each for each in stored.kept(data) if not each.before_restore]
    if kept:
        yield _newest(kept, clock)
    else:
        yield BACKUPS.note("There is none yet.", BACK_UP)
    if not settings.folder:
        cure = "Plug in a USB stick and choose it in the console, or set backup.folder."
        yield BACKUPS.note("None is kept off this disk.", cure)
    elif not stored.is_plugged_in(folder := Path(settings.folder), data if kept else Path("/")):
        cure = "Plug it in, or clear backup.folder."
        yield BACKUPS.warning(f"There is no USB stick at {folder}.", cure)
    elif not os.access(folder, os.W_OK):
        cure = "Unlock the stick, or format it again."
        yield BACKUPS.warning(f"The stick at {folder} cannot be written.", cure)
    elif kept and not any(folder.glob(f"usher-*/{kept[0].name}")):
        cure = "Leave Usher running for a few minutes, and check that the stick is not full."
        yield BACKUPS.warning(f"The stick at {folder} lacks the newest backup.", cure)
    else:
        yield BACKUPS.ok(f"The stick at {folder} is up to date.")


def _newest(kept: list[stored.StoredBackup], clock: Clock) -> Finding:
    try:
        restoring.verify(kept[0].path)
    except UsherError as error:
        return BACKUPS.warning(cause_and_cure(error)[0], f"Delete it. {BACK_UP}")
    if (clock.local().date() - kept[0].day).days >= STALE_DAYS:
        return BACKUPS.warning(f"The newest is from {kept[0].day}.", BACK_UP)
    return BACKUPS.ok(f"{len(kept)} kept. The newest, from {kept[0].day}, is whole.")
