"""Setting up with no keyboard: from the file on the boot partition, or else through a hotspot.

/etc may be read-only, so the appliance's name and time zone are set again at each boot.
"""

import os
import re
import secrets
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import TypeAlias

from firmware_app.contracts.errors import UsherError
from firmware_app.host import wifi
from firmware_app.host.choices import Choices, empty_setup_file, find_setup_files, read_setup_file
from firmware_app.host.machine import Failed, Machine, write_whole
from firmware_app.host.page import Form
from firmware_app.language import language

# Once there has been a network, losing it opens no hotspot: any passer-by could use that.
SETTLED = "network-settled"
NETWORK_WAIT_S = 60
HOTSPOT_OPEN_S = 30 * 60
PASSWORD_DIGITS = 12
GOODBYE_S = 2  # for the last page to reach the phone

Serve: TypeAlias = Callable[[Form], AbstractContextManager[object]]

IDENTITY_FILE = "identity"  # also an EnvironmentFile of the service, which takes its zone from TZ
DEFAULT_NAME = "usher"


def boot(machine: Machine) -> None:
    """Runs before the network and the service start."""
    for path in find_setup_files(machine):
        try:
            if (choices := read_setup_file(path)) != Choices():
                _carry_out(machine, choices)
                empty_setup_file(machine, path)
        except (UsherError, OSError) as error:
            print(error)
            machine.tell("file", language.line("host.bad_setup_file", problem=error))
    apply_identity(machine)


def _carry_out(machine: Machine, choices: Choices) -> None:
    keep_identity(machine, choices)
    if choices.wifi_name:
        wifi.save_client(machine, choices.wifi_name, choices.wifi_password)
        wifi.forget(machine, wifi.HOTSPOT)
        (machine.home / SETTLED).unlink(missing_ok=True)  # so that a typing error can be mended
    if choices.reset_password:
        machine.run(machine.current / "systemd/usher", "console", "reset")


def offer_hotspot(machine: Machine, serve: Serve) -> None:
    if (machine.home / SETTLED).exists():
        return
    machine.run("nmcli", "radio", "wifi", "on")
    if machine.wait_until(lambda: wifi.is_connected(machine), NETWORK_WAIT_S) or (
        wifi.has_radio(machine) and _set_up_by_phone(machine, serve)
    ):
        write_whole(machine.home / SETTLED, b"")


def _set_up_by_phone(machine: Machine, serve: Serve) -> bool:
    name = f"Usher-{secrets.randbelow(9000) + 1000}"
    password = "".join(secrets.choice("0123456789") for _ in range(PASSWORD_DIGITS))
    address = f"http://{wifi.HOTSPOT_ADDRESS}"
    notice = language.line("host.hotspot", name=name, password=password, address=address)
    before = read_identity(machine)
    form = Form(before, wifi.in_range(machine), sorted(zone_countries(machine)))
    while True:
        try:
            wifi.save_hotspot(machine, name, password, at_boot=False)
            wifi.bring_up(machine, wifi.HOTSPOT)
            with serve(form), machine.telling("hotspot", notice):
                machine.wait_until(
                    lambda: bool(form.answer) or wifi.is_connected(machine), HOTSPOT_OPEN_S
                )
                machine.clock.sleep(GOODBYE_S)
        finally:
            wifi.forget(machine, wifi.HOTSPOT)
            wifi.reload(machine)
        if not (choices := form.answer):
            return wifi.is_connected(machine)
        keep_identity(machine, choices)
        apply_identity(machine)
        if not choices.wifi_name:  # a venue with no network reaches the console by the hotspot
            wifi.save_hotspot(machine, name, password, at_boot=True)
            wifi.bring_up(machine, wifi.HOTSPOT)
        elif not _join(machine, choices):
            form.ask_again(f"It could not join {choices.wifi_name}. Check the name and password.")
            continue
        if read_identity(machine) != before:
            machine.run("systemctl", "try-restart", "--no-block", "avahi-daemon", "usher")
        return True


def _join(machine: Machine, choices: Choices) -> bool:
    wifi.save_client(machine, choices.wifi_name, choices.wifi_password)
    try:
        wifi.bring_up(machine, wifi.CLIENT)
    except Failed:
        wifi.forget(machine, wifi.CLIENT)
        return False
    return True


def read_identity(machine: Machine) -> Choices:
    path = machine.home / IDENTITY_FILE
    lines = path.read_text().splitlines() if path.exists() else []
    kept = dict(line.split("=", 1) for line in lines)
    return Choices(kept.get("NAME", DEFAULT_NAME), kept.get("TZ", ""))


def keep_identity(machine: Machine, choices: Choices) -> None:
    before = read_identity(machine)
    name, zone = choices.name or before.name, choices.time_zone or before.time_zone
    write_whole(
        machine.home / IDENTITY_FILE, (f"NAME={name}\n" + (zone and f"TZ={zone}\n")).encode()
    )
    etc = machine.root / "etc"
    if os.access(etc, os.W_OK):
        write_whole(etc / "hostname", f"{name}\n".encode())
        hosts = (etc / "hosts").read_text() if (etc / "hosts").exists() else ""
        others = re.sub(r"(?m)^127\.0\.1\.1\s.*\n?", "", hosts).rstrip("\n")
        write_whole(etc / "hosts", f"{others}\n127.0.1.1\t{name}\n".encode())


def apply_identity(machine: Machine) -> None:
    if not machine.is_booted:
        return
    kept = read_identity(machine)
    machine.run("hostname", kept.name)
    if country := zone_countries(machine).get(kept.time_zone):
        with suppress(Failed):  # it has no Wi-Fi
            machine.run("iw", "reg", "set", country)


def zone_countries(machine: Machine) -> dict[str, str]:
    """Wi-Fi must keep to its country's channels, and the time zone tells the country."""
    table = (machine.root / "usr/share/zoneinfo/zone.tab").read_text("utf-8")
    rows = [line.split("\t") for line in table.splitlines() if not line.startswith("#")]
    return {row[2]: row[0] for row in rows}
