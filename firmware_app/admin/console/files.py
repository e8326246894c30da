"""The console's own folder in the data folder, and writes that survive a power cut."""

import os
import tempfile
from pathlib import Path

from firmware_app.modules.storage import disk


def own_folder(data: Path) -> Path:
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    (folder := data / "console").mkdir(mode=0o700, exist_ok=True)
    return folder


def write_whole(path: Path, content: bytes) -> None:
    """The file is the old one or the new one, never part of either, and for its owner alone."""
    path = path.resolve()  # a link stays a link
    descriptor, unfinished = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(content)
            file.flush()
            os.fsync(descriptor)
        Path(unfinished).replace(path)
    finally:
        Path(unfinished).unlink(missing_ok=True)
    disk.sync(path.parent)
