"""Puts a release in charge, and brings back the one before it, with its data, if it is unwell.

The link `fallback` is the only record of a trial. It is made once the data's copy is whole, and
removed once the trial is passed or undone. So whenever the power is cut, `recover` knows what to
do, and it is run from `fallback`, whose code is known to work.
"""

import shutil
from pathlib import Path

from filelock import FileLock

from firmware_app.contracts.errors import UsherError
from firmware_app.host import service
from firmware_app.host.machine import Machine
from firmware_app.modules.storage import disk

SAVED, SPOILT = "data.before", "data.failed"
ERASURES = "erased"


def activate(machine: Machine, release: Path) -> None:
    home = machine.home
    with FileLock(home / "switch.lock"):
        _recover(machine)
        machine.run("sync", "--file-system", release)
        if not machine.current.exists() or machine.current.samefile(release):
            _start_with_no_way_back(machine, release)
            return
        previous = machine.current.resolve()
        try:
            service.stop(machine)
            machine.run("cp", "--archive", home / "data", home / SAVED)
            machine.run("sync", "--file-system", home)
            _link(home / "fallback", previous)
            _link(machine.current, release)
            service.put_system_files(machine, release)
            service.start_and_check(machine)
            _end_trial(home)
        except UsherError as error:
            raise UsherError(
                f"Usher {release.name} was not kept: {str(error).rstrip('.')}. "
                f"{previous.name} is back, with its data. See `journalctl -u usher`."
            ) from error
        finally:
            _recover(machine)
            service.start_soon(machine)


def recover(machine: Machine) -> None:
    """Undoes a trial that was cut short. It may itself be cut short, and run again."""
    with FileLock(machine.home / "switch.lock"):
        _recover(machine)
        service.start_soon(machine)


def _start_with_no_way_back(machine: Machine, release: Path) -> None:
    _link(machine.current, release)
    service.put_system_files(machine, release)
    service.stop(machine)
    try:
        service.start_and_check(machine)
    except UsherError as error:
        raise UsherError(f"Usher is installed, but {error}. See `journalctl -u usher`.") from error


def _recover(machine: Machine) -> None:
    home = machine.home
    data, saved, spoilt = home / "data", home / SAVED, home / SPOILT
    if (home / "fallback").exists():
        previous = (home / "fallback").resolve()
        service.stop(machine)
        if saved.exists():
            if data.exists():
                _carry_erasures(data / ERASURES, saved / ERASURES)
                data.rename(spoilt)
            saved.rename(data)
        _link(machine.current, previous)
        service.put_system_files(machine, previous)
        _end_trial(home)
    # A copy that stayed would go on holding those who ask to be forgotten.
    for leftover in (saved, spoilt):
        if leftover.exists():
            shutil.rmtree(leftover)


def _carry_erasures(newer: Path, older: Path) -> None:
    """Whoever was erased during the trial stays erased. The list only grows, unless spoilt."""
    if newer.is_file() and newer.read_bytes().startswith(
        older.read_bytes() if older.is_file() else b""
    ):
        newer.replace(older)
        disk.sync(older.parent)


def _end_trial(home: Path) -> None:
    (home / "fallback").unlink()
    disk.sync(home)


def _link(link: Path, release: Path) -> None:
    draft = link.with_suffix(".new")
    draft.unlink(missing_ok=True)
    draft.symlink_to(Path("releases", release.name))
    draft.replace(link)
    disk.sync(link.parent)
