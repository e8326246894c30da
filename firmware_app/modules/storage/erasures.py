"""The tags of those who have been erased, in a file apart, so that no restore brings them back.

A tag is random, and once its visitor has gone nothing ties it to anyone.
"""

import os
from collections.abc import Iterable
from pathlib import Path

from firmware_app.modules.storage import disk

NAME = "erased"
TAG_BYTES = 8
KEPT_AT_LEAST, KEPT_AT_MOST = 100_000, 110_000


def split(packed: bytes) -> list[bytes]:
    """A last tag that a power cut left unfinished is dropped."""
    return [packed[at : at + TAG_BYTES] for at in range(0, len(packed) - TAG_BYTES + 1, TAG_BYTES)]


def listed(data: Path, name: str = NAME) -> list[bytes]:
    """Oldest first."""
    return split((data / name).read_bytes()) if (data / name).exists() else []


def add(data: Path, tags: Iterable[bytes], name: str = NAME) -> None:
    known = set(old := listed(data, name))
    if not (new := [tag for tag in dict.fromkeys(tags) if tag not in known]):
        return
    if old and len(old) + len(new) <= KEPT_AT_MOST:
        with (data / name).open("r+b") as file:
            file.seek(len(old) * TAG_BYTES)
            file.write(b"".join(new))
            file.flush()
            os.fsync(file.fileno())
    else:
        with disk.replacing(data / name) as unfinished:
            unfinished.write_bytes(b"".join([*old, *new][-KEPT_AT_LEAST:]))
