"""The venue's logo, which is kept among the places' pictures, and so is backed up with them."""

from pathlib import Path

from firmware_app.admin.backups.making import lock
from firmware_app.admin.console.limits import LOGO_BYTES
from firmware_app.contracts.branding import LOGO_NAME
from firmware_app.contracts.errors import UsherError
from firmware_app.modules.domain import pictures
from firmware_app.modules.formation.touch import art
from firmware_app.modules.storage import disk

KEPT = 5  # the newest, besides the one in use, so that a change can be undone


def check(file: Path) -> None:
    """Raises UsherError unless the screen could show it."""
    if file.stat().st_size > LOGO_BYTES:
        raise UsherError(f"The logo is over {LOGO_BYTES // 10**6} MB. Save it smaller.")
    if not pictures.name_for(file.read_bytes()):
        raise UsherError("The logo is not a PNG, JPEG, GIF or WebP file. Save it as one.")
    try:
        art.read_logo(file)
    except UsherError as error:
        raise UsherError(f"The logo cannot be shown: {error}. Save it anew.") from error


def add(data: Path, file: Path, in_use: str) -> str:
    """Takes one that has been checked, and gives the value of `look.logo` that names it."""
    content = file.read_bytes()
    name = pictures.name_for(content, pictures.LOGO_PREFIX)
    with disk.explained("keep the logo"), lock(data, "backups"):
        pictures.write_whole(data / name, content)
        others = set((data / pictures.FOLDER).glob(f"{pictures.LOGO_PREFIX}*"))
        others -= {data / name, data / in_use}
        for path in sorted(others, key=lambda each: -each.stat().st_mtime_ns)[KEPT - 1 :]:
            path.unlink()
    return name


def is_kept(data: Path, name: object) -> bool:
    return isinstance(name, str) and bool(LOGO_NAME.fullmatch(name)) and (data / name).is_file()
