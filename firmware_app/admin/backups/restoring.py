"""Puts a backup in the place of all that the data folder holds, running or not."""

import shutil
import tempfile
from collections import deque
from contextlib import suppress
from pathlib import Path

import filelock

from firmware_app.admin import client
from firmware_app.admin.backups import archive, making, recovery, stored, unpacking
from firmware_app.admin.backups.archive import MAIN, SETTINGS
from firmware_app.app.data_folder import lock_of
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.requests import RestoreBackup
from firmware_app.contracts.runtime import Clock
from firmware_app.modules.storage import copies, disk, erasures
from firmware_app.modules.storage.database import Damaged, TooNew
from firmware_app.settings.loading import MAX_SETTINGS_BYTES, load_settings


def restore(data: Path, file: Path, clock: Clock) -> list[str]:
    """Gives what the operator should know of it. A running appliance is asked to do it itself."""
    verify(file)

    def attempt() -> list[str]:
        with suppress(filelock.Timeout), lock_of(data):
            return put_back(data, file, clock)
        return _ask_appliance(data, file)

    with disk.explained(f"use {data}"):
        return client.until_answered(data, attempt)


def verify(file: Path) -> None:
    """Reads it all and writes nothing."""
    with archive.opened(file) as backup:
        for name in backup.manifest.files:
            deque(backup.read(name), 0)
        deque(backup.people(), 0)


def settings_in(file: Path) -> str:
    with archive.opened(file) as backup:
        if not (member := backup.manifest.files.get(SETTINGS)):
            return ""
        if member.size_bytes > MAX_SETTINGS_BYTES:
            raise archive.damaged(file, "its settings are too long")
        return b"".join(backup.read(SETTINGS)).decode("utf-8-sig", "replace")


def put_back(data: Path, file: Path, clock: Clock) -> list[str]:
    """For whoever holds the folder's lock, while no modules run. Open databases follow it."""
    with making.undisturbed(data), disk.gathering(data / unpacking.GATHERING) as folder:
        with archive.opened(file) as backup:
            others = backup.manifest.files.keys() - {MAIN, erasures.NAME}
            unpacking.unpack_files(backup, others, folder)
            unpacking.unpack_main(backup, folder)
            unpacking.keep_records(data, folder)
            left_out = unpacking.unpack_people(backup, folder, data)
            erased, made_at = unpacking.erased_before(backup), backup.manifest.made_at
        notes = [f"Restored the backup of {made_at:%Y-%m-%d %H:%M}."]
        if left_out:
            notes.append(f"Visitors left out, as they have been erased since: {left_out}.")
        notes += _vet_settings(folder) + keep_what_it_replaces(data, clock)
        erasures.add(data, erased)
        disk.swap_in(folder, data)
        with suppress(UsherError):  # the daily round tries again, and tells the operator
            copies.erase_from_backups(data / copies.BACKUPS, set(erased))
        recovery.finish_erasures(data, clock)
    return notes


def _vet_settings(folder: Path) -> list[str]:
    """A slip that was in the file on the day must not cost the rest of the backup."""
    (folder / SETTINGS).touch()
    try:
        load_settings(folder)
    except UsherError as error:
        (folder / SETTINGS).unlink()
        fault = str(error).replace(f"{folder}/", "")
        return [f"The present settings stay, since the backup's cannot be used: {fault}"]
    return []


def keep_what_it_replaces(data: Path, clock: Clock) -> list[str]:
    if not (data / MAIN).exists():
        return []
    try:
        making.write(data, undo := stored.next_file(data, clock, before_restore=True), clock)
    except (Damaged, TooNew):
        aside = recovery.set_aside(data, list(archive.DATABASES), clock)
        return [f"The databases that it replaced could not be read, and are in {aside}."]
    stored.thin_undoing(data)
    return [f"To undo this, restore {undo}."]


def _ask_appliance(data: Path, file: Path) -> list[str]:
    """It gets a copy, since a service may not see the operator's folders."""
    if not (data / client.SOCKET).exists():
        raise client.NoAnswer
    disk.require_room(data, file.stat().st_size)
    with tempfile.NamedTemporaryFile(dir=data, prefix=recovery.INCOMING) as copy:
        shutil.copyfile(file, copy.name)
        Path(copy.name).chmod(0o644)  # the folder is private, and the service is not root
        try:
            return list(client.ask_appliance(data, RestoreBackup(copy.name)))
        except UsherError as error:
            raise UsherError(str(error).replace(copy.name, str(file))) from error
