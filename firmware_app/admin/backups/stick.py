"""The copy of the daily backups on a USB stick, which may be out, full or another kiosk's too."""

import secrets
from contextlib import closing
from pathlib import Path

import psutil

from firmware_app.admin.backups import making, stored
from firmware_app.contracts.errors import UsherError
from firmware_app.modules.storage import copies, disk, erasures

OWN_NAME = "stick-folder"  # a file among the backups, with the name of this kiosk's folder
NOT_DISKS = ("tmpfs", "ramfs", "overlay", "autofs")


def is_plugged_in(folder: Path, data: Path) -> bool:
    """With the stick out, its mount point is an empty folder on the card, or in memory."""
    if not folder.is_dir() or folder.stat().st_dev in (data.stat().st_dev, Path("/").stat().st_dev):
        return False
    kinds = {Path(each.mountpoint): each.fstype for each in psutil.disk_partitions(all=True)}
    real = folder.resolve()
    return next((kinds[p] for p in (real, *real.parents) if p in kinds), "") not in NOT_DISKS


def own_folder(folder: Path, data: Path) -> Path:
    """One for each card, so that a new card does not thin out the backups of the one that died."""
    if not (name := data / copies.BACKUPS / OWN_NAME).exists():
        name.parent.mkdir(mode=0o700, exist_ok=True)
        with disk.replacing(name) as unfinished:
            unfinished.write_bytes(secrets.token_bytes(4))
    return folder / f"usher-{name.read_bytes()[:4].hex()}"


def bring_up_to_date(folder: Path, data: Path, keep: int) -> None:
    with disk.explained(f"use the backup stick at {folder}"):
        if not is_plugged_in(folder, data):
            raise UsherError(
                f"The backup stick is missing. Plug it in at {folder}, or clear backup.folder."
            )
        own, erased = own_folder(folder, data), set(erasures.listed(data))
        own.mkdir(exist_ok=True)
        for unfinished in own.glob(".*.part"):
            unfinished.unlink()
        retracted = copies.retracted_in(data)
        for each in (folder, *folder.glob("usher-*")):
            copies.erase_from_backups(each, erased, retracted)
        newest = next((each for each in stored.kept(data) if not each.before_restore), None)
        if newest and not (own / newest.name).exists():
            disk.require_room(own, newest.size_bytes)
            with (
                making.new_backup(own / newest.name, data) as copy,
                closing(copies.connect_to(newest.path)) as original,
            ):
                original.backup(copy)
        stored.thin(own, keep)
