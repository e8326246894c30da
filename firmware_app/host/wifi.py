"""Wi-Fi, through NetworkManager. Passwords go into its files, never onto a command line."""

import uuid
from contextlib import suppress
from pathlib import Path

from firmware_app.host.machine import Failed, Machine, write_whole

CLIENT, HOTSPOT = "usher-wifi", "usher-hotspot"
HOTSPOT_ADDRESS = "10.42.0.1"
JOIN_S = 45


def save_client(machine: Machine, name: str, password: str) -> None:
    # Asking for it by name finds a hidden network too. 0 retries means for ever.
    _save(machine, CLIENT, name, password, "autoconnect-priority=10\nautoconnect-retries=0",
          "hidden=true", "", "method=auto\n[ipv6]\nmethod=auto")  # fmt: skip


def save_hotspot(machine: Machine, name: str, password: str, *, at_boot: bool) -> None:
    # WPA2 alone, and no protected management frames, which a Pi's chip cannot do as a hotspot.
    _save(machine, HOTSPOT, name, password, f"autoconnect={str(at_boot).lower()}",
          "mode=ap\nband=bg", "proto=rsn;\npairwise=ccmp;\ngroup=ccmp;\npmf=1",
          f"method=shared\naddress1={HOTSPOT_ADDRESS}/24\n[ipv6]\nmethod=disabled")  # fmt: skip


def forget(machine: Machine, profile: str) -> None:
    _file(machine, profile).unlink(missing_ok=True)


def reload(machine: Machine) -> None:
    """A profile that is forgotten goes down."""
    machine.run("nmcli", "connection", "reload")


def bring_up(machine: Machine, profile: str) -> None:
    reload(machine)
    machine.run("nmcli", "--wait", str(JOIN_S), "connection", "up", "id", profile)


def has_radio(machine: Machine) -> bool:
    return any(kind == "wifi" for kind, _, _ in _devices(machine))


def is_connected(machine: Machine) -> bool:
    return any(
        kind in ("wifi", "ethernet") and state.startswith("connected") and profile != HOTSPOT
        for kind, state, profile in _devices(machine)
    )


def in_range(machine: Machine) -> list[str]:
    with suppress(Failed):
        names = _nmcli(machine, "SSID", "device", "wifi", "list")
        return [name for name in dict.fromkeys(names) if name]
    return []


def _devices(machine: Machine) -> list[list[str]]:
    return [line.split(":", 2) for line in _nmcli(machine, "TYPE,STATE,CONNECTION", "device")]


def _nmcli(machine: Machine, fields: str, *words: str) -> list[str]:
    return machine.run(
        "nmcli", "--terse", "--escape", "no", "--fields", fields, *words
    ).splitlines()


def _file(machine: Machine, profile: str) -> Path:
    return machine.root / f"etc/NetworkManager/system-connections/{profile}.nmconnection"


def _save(
    machine: Machine,
    profile: str,
    name: str,
    password: str,
    connection: str,
    radio: str,
    security: str,
    addresses: str,
) -> None:
    ssid = "".join(f"{byte};" for byte in name.encode())  # as bytes, no character needs escaping
    psk = password.replace("\\", "\\\\").replace(" ", "\\s")
    parts = [
        f"[connection]\nid={profile}\nuuid={uuid.uuid5(uuid.NAMESPACE_DNS, profile)}\ntype=wifi",
        connection,
        f"[wifi]\nssid={ssid}\n{radio}",
        password and f"[wifi-security]\nkey-mgmt=wpa-psk\npsk={psk}\n{security}",
        f"[ipv4]\n{addresses}\n",
    ]
    write_whole(_file(machine, profile), "\n".join(parts).encode(), 0o600)
