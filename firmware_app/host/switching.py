"""Puts a release in charge, and brings back the one before it, with its data, if it is unwell.

The link `fallback` is the only record of a trial. It is made once the data's copy is whole, and
removed once the trial is passed or undone. So whenever the power is cut, `recover` knows what to
do, and it is run from `fallback`, whose code is known to work.
"""

import os
import shutil
from pathlib import Path

from filelock import FileLock

from firmware_app.contracts.errors import UsherError
from firmware_app.host.machine import Failed, Machine, write_whole
from firmware_app.modules.storage import disk

SAVED, SPOILT = "data.before", "data.failed"
ERASURES = "erased"

UNITS = ("usher.socket", "usher.service")  # a request to the socket would start the service
ENABLED = (*UNITS, "usher-boot.service", "usher-recover.service", "usher-hotspot.service")
STEADY_S = 75  # longer than the watchdog takes to notice a hang
HEALTH_URL = "https://127.0.0.1/healthz"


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
            stop_service(machine)
            machine.run("cp", "--archive", home / "data", home / SAVED)
            machine.run("sync", "--file-system", home)
            _link(home / "fallback", previous)
            _link(machine.current, release)
            put_system_files(machine, release)
            start_and_check(machine)
            _end_trial(home)
        except UsherError as error:
            raise UsherError(
                f"Usher {release.name} was not kept: {str(error).rstrip('.')}. "
                f"{previous.name} is back, with its data. See `journalctl -u usher`."
            ) from error
        finally:
            _recover(machine)
            start_soon(machine)


def recover(machine: Machine) -> None:
    """Undoes a trial that was cut short. It may itself be cut short, and run again."""
    with FileLock(machine.home / "switch.lock"):
        _recover(machine)
        start_soon(machine)


def _start_with_no_way_back(machine: Machine, release: Path) -> None:
    _link(machine.current, release)
    put_system_files(machine, release)
    stop_service(machine)
    try:
        start_and_check(machine)
    except UsherError as error:
        raise UsherError(f"Usher is installed, but {error}. See `journalctl -u usher`.") from error


def _recover(machine: Machine) -> None:
    home = machine.home
    data, saved, spoilt = home / "data", home / SAVED, home / SPOILT
    if (home / "fallback").exists():
        previous = (home / "fallback").resolve()
        stop_service(machine)
        if saved.exists():
            if data.exists():
                _carry_erasures(data / ERASURES, saved / ERASURES)
                data.rename(spoilt)
            saved.rename(data)
        _link(machine.current, previous)
        put_system_files(machine, previous)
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


def put_system_files(machine: Machine, release: Path) -> None:
    """On a read-only system, those of the image stay."""
    if not os.access(machine.root / "usr", os.W_OK):
        return
    folder, etc = release / "systemd", machine.root / "etc"
    units = [*folder.glob("*.service"), *folder.glob("*.socket")]
    places = {path: etc / "systemd/system" / path.name for path in units}
    for path in (folder / "etc").rglob("*"):
        if path.is_file():
            places[path] = etc / path.relative_to(folder / "etc")
    for path, place in places.items():
        write_whole(place, path.read_bytes())
    machine.run("systemctl", "enable", *ENABLED)
    if machine.is_booted:
        machine.run("systemctl", "daemon-reload")


def stop_service(machine: Machine) -> None:
    if machine.is_booted:
        machine.run("systemctl", "stop", *UNITS)


def start_soon(machine: Machine) -> None:
    """Without waiting, for at boot the service itself waits for the caller."""
    if machine.is_booted:
        machine.run("systemctl", "start", "--no-block", *UNITS)


def start_and_check(machine: Machine) -> None:
    """It must become ready, stay up as the same process, and answer on its port."""
    if not machine.is_booted:
        return
    try:
        machine.run("systemctl", "start", *UNITS)
    except Failed as error:
        raise UsherError("it did not become ready") from error
    started = _life(machine)
    if "ActiveState=active" not in started or machine.wait_until(
        lambda: _life(machine) != started, STEADY_S
    ):
        raise UsherError("it stopped soon after it started")
    try:
        # The certificate is the appliance's own, and only the status matters.
        machine.run("curl", "-fsSk", "--noproxy", "*", "--max-time", "30", HEALTH_URL)
    except Failed as error:
        raise UsherError("its console did not answer") from error


def _life(machine: Machine) -> list[str]:
    asked = "--property=ActiveState,InvocationID"
    return machine.run("systemctl", "show", asked, "usher.service").split()
