"""A USB stick: where the service may write its backups, and where upgrades come from."""

import json
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from firmware_app.contracts.errors import UsherError
from firmware_app.host import bundles
from firmware_app.host.bundles import About
from firmware_app.host.machine import USER, Machine, write_whole
from firmware_app.language import language

FOLDER = "media/usher"
REPORT = "usher-upgrade.txt"
DRIVERS = {"vfat": ("vfat", ",flush,utf8"), "exfat": ("exfat", ""), "ntfs": ("ntfs3", "")}
EFI_PARTITION = "c12a7328-f81f-11d2-ba4b-00a0c93ec93b"  # macOS puts one first on a stick
MAX_TRIES = 2  # a second is for after a power cut; more would only keep a kiosk from its work
INSTALLING_BYTES = 2_000_000_000  # beside the unpacked bundle: its packages, and a copy of the data
OUTCOME_SHOWN_S = 30


def mount(machine: Machine, device: str) -> bool:
    """False for what is no stick, such as a partition of a USB disk that the system runs from."""
    listing = machine.run("lsblk", "--json", "--output", "NAME,FSTYPE,PARTTYPE,MOUNTPOINT")
    everything = [list(_family(disk)) for disk in json.loads(listing)["blockdevices"]]
    if any(each["mountpoint"] == f"/{FOLDER}" for disk in everything for each in disk):
        return False
    for disk in everything:
        if any(each["mountpoint"] for each in disk):
            continue
        for each in disk:
            is_usable = each["fstype"] in DRIVERS and each["parttype"] != EFI_PARTITION
            if each["name"] == device and is_usable:
                driver, more = DRIVERS[each["fstype"]]
                options = f"nosuid,nodev,noexec,noatime,uid={USER},gid={USER},umask=077{more}"
                machine.run("mount", "-t", driver, "-o", options, f"/dev/{device}", f"/{FOLDER}")
                return True
    return False


def _family(device: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield device
    for child in device.get("children", ()):
        yield from _family(child)


def upgrade(machine: Machine) -> str:
    """From the newest bundle on the stick, if that is newer than what runs. Says what happened."""
    unpacked = machine.home / "unpacked"
    shutil.rmtree(unpacked, ignore_errors=True)
    try:
        if not (bundle := _choose(machine)):
            return ""
        with machine.telling("upgrade", language.line("host.upgrading")):
            about = _install(machine, bundle, unpacked)
        headline, outcome = language.line("host.upgraded"), f"Usher {about.name} is installed."
    except (UsherError, OSError) as error:
        headline, outcome = language.line("host.not_upgraded", report=REPORT), str(error)
    finally:
        shutil.rmtree(unpacked, ignore_errors=True)
    with suppress(OSError):  # the stick may be locked, or gone
        write_whole(machine.root / FOLDER / REPORT, f"{outcome}\r\n".encode())
    with machine.telling("upgrade", headline):
        machine.clock.sleep(OUTCOME_SHOWN_S)
    return outcome


def _choose(machine: Machine) -> Path | None:
    running = About.of((machine.current / bundles.ABOUT).read_text())
    fitting: dict[Path, About] = {}
    refusals = []
    for bundle in sorted((machine.root / FOLDER).glob("usher-*.tar")):
        try:
            about = bundles.examine(bundle, machine.home / "trusted")
        except UsherError as error:
            refusals.append(str(error))
            continue
        if about.platform != running.platform:
            refusals.append(
                f"{bundle.name} is for {about.platform}. Make one on {running.platform}."
            )
        # An old bundle is still well signed, and must not bring back what has since been mended.
        elif about.made < running.made and about.name != running.name:
            refusals.append(f"{bundle.name} is older than what is installed. Make a new one.")
        else:
            fitting[bundle] = about
    if not fitting and refusals:
        raise UsherError(refusals[0])
    newest = max(fitting, key=lambda bundle: fitting[bundle].made, default=None)
    if newest is None or fitting[newest].name == running.name:
        return None
    return newest if _tries(machine).count(_mark(fitting[newest])) < MAX_TRIES else None


def _install(machine: Machine, bundle: Path, unpacked: Path) -> About:
    lacking = bundle.stat().st_size + INSTALLING_BYTES - shutil.disk_usage(machine.home).free
    if lacking > 0:
        raise UsherError(f"The upgrade needs {lacking / 1e9:.1f} GB more. Free some space.")
    about = bundles.unpack(bundle, machine.home / "trusted", unpacked)
    if about.made < About.of((machine.current / bundles.ABOUT).read_text()).made:
        raise UsherError(bundles.DAMAGED.format(bundle.name))  # it changed as it was read
    write_whole(machine.home / "tried", "\n".join([*_tries(machine), _mark(about)]).encode())
    machine.run("bash", unpacked / "scripts/install")
    return about


def _tries(machine: Machine) -> list[str]:
    tried = machine.home / "tried"
    return tried.read_text().splitlines() if tried.exists() else []


def _mark(about: About) -> str:
    return f"{about.name} {about.made}"
