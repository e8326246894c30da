"""Setting up with no keyboard: from the file on the boot partition, or else through a hotspot."""

import secrets
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TypeAlias

from firmware_app.contracts.errors import UsherError
from firmware_app.host import identity, setup_file, wifi
from firmware_app.host.choices import Choices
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


def boot(machine: Machine) -> None:
    """Runs before the network and the service start."""
    for path in setup_file.find(machine):
        try:
            if (choices := setup_file.read(path)) != Choices():
                _carry_out(machine, choices)
                setup_file.empty(machine, path)
        except (UsherError, OSError) as error:
            print(error)
            machine.tell("file", language.line("host.bad_setup_file", problem=error))
    identity.apply(machine)


def _carry_out(machine: Machine, choices: Choices) -> None:
    identity.keep(machine, choices)
    if choices.wifi_name:
        wifi.save_client(machine, choices.wifi_name, choices.wifi_password)
        wifi.forget(machine, wifi.HOTSPOT)
        (machine.home / SETTLED).unlink(missing_ok=True)  # so that a typing error can be mended
    if choices.reset_password:
        machine.run(machine.current / "systemd/usher", "console", "reset")


def offer_hotspot(machine: Machine, serve: Serve) -> None:
    if (machine.home / SETTLED).exists():
        return
    wifi.switch_on(machine)
    if machine.wait_until(lambda: wifi.is_connected(machine), NETWORK_WAIT_S) or (
        wifi.has_radio(machine) and _set_up_by_phone(machine, serve)
    ):
        write_whole(machine.home / SETTLED, b"")


def _set_up_by_phone(machine: Machine, serve: Serve) -> bool:
    name = f"Usher-{secrets.randbelow(9000) + 1000}"
    password = "".join(secrets.choice("0123456789") for _ in range(PASSWORD_DIGITS))
    address = f"http://{wifi.HOTSPOT_ADDRESS}"
    notice = language.line("host.hotspot", name=name, password=password, address=address)
    before = identity.read(machine)
    form = Form(before, wifi.in_range(machine), sorted(identity.zone_countries(machine)))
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
        identity.keep(machine, choices)
        identity.apply(machine)
        if not choices.wifi_name:  # a venue with no network reaches the console by the hotspot
            wifi.save_hotspot(machine, name, password, at_boot=True)
            wifi.bring_up(machine, wifi.HOTSPOT)
        elif not _join(machine, choices):
            form.ask_again(f"It could not join {choices.wifi_name}. Check the name and password.")
            continue
        if identity.read(machine) != before:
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
