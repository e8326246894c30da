"""How much the console takes in. Each limit is far above real use."""

from firmware_app.admin.console.refusals import Refused
from firmware_app.modules.domain import pictures

JSON_BYTES = 1_000_000
STRANGER_BYTES = 4_000
UPLOAD_BYTES, UPLOAD_FILES = 120_000_000, 100
LOGO_BYTES = 5_000_000
PACKAGE_BYTES = 200_000_000  # zipped or not
BACKUP_BYTES = 2_000_000_000
MESSAGE_BYTES = 64_000
SOCKETS = 40
CONNECTIONS = 300
_BY_PATH = {
    "/api/documents": UPLOAD_BYTES,
    "/api/import": PACKAGE_BYTES,
    "/api/places/map": pictures.MAX_BYTES,
    "/api/logo": LOGO_BYTES,
    "/api/restore": BACKUP_BYTES,
}


def check_body(size_bytes: int, path: str) -> None:
    most = _BY_PATH.get(path, JSON_BYTES if path.startswith("/api/") else STRANGER_BYTES)
    if size_bytes > most:
        limit = f"{most // 10**6:,} MB" if most >= 10**6 else f"{most // 1000} kB"
        raise Refused(413, f"That is over the limit of {limit}. Please send less at a time.")
