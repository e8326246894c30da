"""`usher.txt` on the boot partition. It is emptied once used, so no password stays in it."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path

from firmware_app.contracts.errors import UsherError
from firmware_app.host.choices import BadChoice, Choices, checked
from firmware_app.host.machine import Machine
from firmware_app.runtime.user_files import read_text

FOLDERS = ("bootfs", "boot/firmware", "boot")  # the image's, Raspberry Pi OS's and JetPack's
NAMES = ("usher.txt", "usher.txt.txt")  # Windows hides the ending, so people type it twice
MAX_BYTES = 16_000
KEYS = {each.name.replace("_", ""): each.name for each in fields(Choices)}
QUOTES = ('""', "''", "“”", "‘’")
BLANK = """\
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


def find(machine: Machine) -> list[Path]:
    paths = [machine.root / folder / name for folder in FOLDERS for name in NAMES]
    return [path for path in paths if path.is_file()]


def read(path: Path) -> Choices:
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


def empty(machine: Machine, path: Path) -> None:
    """In place, because a deleted file's bytes stay on the card."""
    with _writable(machine, path.parent), path.open("r+b") as file:
        file.write(BLANK.encode().ljust(path.stat().st_size))
        file.flush()
        os.fsync(file.fileno())
        file.truncate(len(BLANK))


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
