"""Keeps a copy of each place's picture in the data folder."""

import hashlib
import os
import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote

from firmware_app.contracts.documents import Passage
from firmware_app.contracts.errors import UsherError

FOLDER = "pictures"
LOGO_PREFIX = "logo-"  # the console keeps those, and no document names them
MAX_BYTES = 20_000_000
_SUFFIXES = {b"\x89PNG": ".png", b"\xff\xd8\xff": ".jpg", b"GIF8": ".gif", b"RIFF": ".webp"}


def with_own_picture(passage: Passage, document: Path, data: Path) -> Passage:
    """Copies the picture, and names the copy relative to the data folder."""
    if not (place := passage.place) or not place.picture:
        return passage
    source = document.parent / place.picture
    if not source.is_file():
        source = document.parent / unquote(place.picture)
    fault = f"{document.name}: the picture of {place.name}, {place.picture},"
    if not source.is_file():
        raise UsherError(f"{fault} is not there. Put it beside the document, or correct its name.")
    return replace(passage, place=replace(place, picture=kept_copy(source, data, fault)))


def kept_copy(source: Path, data: Path, called: str) -> str:
    """Gives its name, relative to the data folder. A refusal begins with `called`."""
    if source.stat().st_size > MAX_BYTES:
        raise UsherError(f"{called} is over {MAX_BYTES // 1_000_000} MB. Save it smaller.")
    content = source.read_bytes()
    if not (name := name_for(content)):
        raise UsherError(f"{called} is not a PNG, JPEG, GIF or WebP file. Save it as one.")
    if not (data / name).exists():
        write_whole(data / name, content)
    return name


def name_for(content: bytes, prefix: str = "") -> str:
    """Relative to the data folder, or empty if it is no picture."""
    suffix = next((end for start, end in _SUFFIXES.items() if content.startswith(start)), None)
    return f"{FOLDER}/{prefix}{hashlib.sha256(content).hexdigest()[:24]}{suffix}" if suffix else ""


def beside_it(passage: Passage) -> Passage:
    """An upload has no folders, and must not reach the kiosk's own files by naming a path."""
    if not (place := passage.place) or not place.picture:
        return passage
    name = " ".join(re.split(r"[/\\]|%2f", unquote(place.picture), flags=re.I)[-1].split())
    return replace(passage, place=replace(place, picture=name or "."))


def drop_all_but(data: Path, kept: Collection[str]) -> None:
    for path in (data / FOLDER).glob("*"):
        is_kept = f"{FOLDER}/{path.name}" in kept or path.name.startswith(LOGO_PREFIX)
        if path.is_file() and not is_kept:
            path.unlink()


def write_whole(path: Path, content: bytes) -> None:
    path.parent.mkdir(exist_ok=True)
    unfinished = path.with_suffix(".part")
    with unfinished.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    unfinished.replace(path)
