"""What an owner chooses at first boot, on the hotspot's page or in `usher.txt`.

That file is on the boot partition. It is emptied once used, so no password stays in it.
"""

import os
import re
import zoneinfo
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from pathlib import Path

from firmware_app.contracts.errors import UsherError
from firmware_app.host.machine import Machine
from firmware_app.runtime.user_files import read_text

MAX_WIFI_NAME_BYTES = 32

FOLDERS = ("bootfs", "boot/firmware", "boot")  # the image's, Raspberry Pi OS's and JetPack's
NAMES = ("usher.txt", "usher.txt.txt")  # Windows hides the ending, so people type it twice
MAX_BYTES = 16_000
QUOTES = ('""', "''", "“”", "‘’")
BLANK_SETUP_FILE = """\
# Usher reads this file as it starts, and then empties it. What you leave empty stays as it is.

# The console is at https://NAME.local
name =
# Like Europe/London or America/New_York
time_zone =
wifi_name =
wifi_password =
# Write yes if the console's password is forgotten.
reset_password =
""".replace("\n", "\r\n")


class BadChoice(UsherError):
    def __init__(self, key: str, cure: str) -> None:
        super().__init__(cure)
        self.key = key


@dataclass(frozen=True)
class Choices:
    """What is empty stays as it is."""

    name: str = ""
    time_zone: str = ""
    wifi_name: str = ""
    wifi_password: str = field(default="", repr=False)
    reset_password: bool = False


KEYS = {each.name.replace("_", ""): each.name for each in fields(Choices)}


def checked(given: Mapping[str, str]) -> Choices:
    wifi_name, password = given.get("wifi_name", ""), given.get("wifi_password", "")
    if len(wifi_name.encode()) > MAX_WIFI_NAME_BYTES or (password and not wifi_name):
        raise BadChoice(
            "wifi_name", f"Give the Wi-Fi's name, of up to {MAX_WIFI_NAME_BYTES} bytes."
        )
    is_passphrase = 8 <= len(password.encode()) <= 63 and password.isprintable()
    if password and not (is_passphrase or re.fullmatch("[0-9a-fA-F]{64}", password)):
        raise BadChoice("wifi_password", "A Wi-Fi password has 8 to 63 characters.")
    reset = given.get("reset_password", "").lower()
    if reset not in ("", "no", "false", "yes", "true"):
        raise BadChoice("reset_password", "Write yes or no.")
    return Choices(
        _name(given.get("name", "")),
        _zone(given.get("time_zone", "")),
        wifi_name,
        password,
        reset in ("yes", "true"),
    )


def _name(text: str) -> str:
    name = "-".join(text.lower().replace("_", " ").split()).removesuffix(".local")
    if text.strip() and not re.fullmatch("[a-z0-9]([a-z0-9-]{0,55}[a-z0-9])?", name):
        raise BadChoice("name", "A name has up to 57 letters from a to z, digits and hyphens.")
    return name


def _zone(text: str) -> str:
    if not (wanted := "_".join(text.lower().split())):
        return ""
    for zone in zoneinfo.available_timezones():
        if zone.lower() == wanted:
            return zone
    raise BadChoice("time_zone", "Give a time zone by its region and city, like Europe/London.")


def find_setup_files(machine: Machine) -> list[Path]:
    paths = [machine.root / folder / name for folder in FOLDERS for name in NAMES]
    return [path for path in paths if path.is_file()]


def read_setup_file(path: Path) -> Choices:
    """No message quotes the file, for any line might be the password."""
    given: dict[str, str] = {}
    line_of: dict[str, int] = {}
    for number, line in enumerate(read_text(path, MAX_BYTES).split("\n"), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        written, *rest = re.split("[=:]", line, maxsplit=1)
        key = KEYS.get(re.sub("[^a-z]", "", written.lower()))
        if not (key and rest):
            raise UsherError(
                f"{path.name}, line {number}. Start it with one of {', '.join(KEYS.values())}, "
                "and then an equals sign."
            )
        if not (value := _unquoted(rest[0].strip())):
            continue
        if given.setdefault(key, value) != value:
            raise UsherError(f"{path.name}, line {number}. Give {key} only once.")
        line_of[key] = number
    try:
        return checked(given)
    except BadChoice as error:
        where = f"line {line_of[error.key]}" if error.key in line_of else f"with no {error.key}"
        raise UsherError(f"{path.name}, {where}. {error}") from error


def empty_setup_file(machine: Machine, path: Path) -> None:
    """In place, because a deleted file's bytes stay on the card."""
    with _writable(machine, path.parent), path.open("r+b") as file:
        file.write(BLANK_SETUP_FILE.encode().ljust(path.stat().st_size))
        file.flush()
        os.fsync(file.fileno())
        file.truncate(len(BLANK_SETUP_FILE))


def _unquoted(value: str) -> str:
    return value[1:-1] if len(value) > 1 and value[0] + value[-1] in QUOTES else value


@contextmanager
def _writable(machine: Machine, folder: Path) -> Iterator[None]:
    if os.access(folder, os.W_OK):
        yield
        return
    machine.run("mount", "-o", "remount,rw", folder)
    try:
        yield
    finally:
        machine.run("mount", "-o", "remount,ro", folder)
