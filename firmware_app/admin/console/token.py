"""The operator's token, which is made on first use and kept in the data folder."""

import secrets
from pathlib import Path

from firmware_app.admin.console.files import write_whole

NAME = "token"


def read_token(data: Path) -> str:
    path = data / NAME
    return (path.read_text("utf-8-sig").strip() if path.exists() else "") or renew_token(data)


def renew_token(data: Path) -> str:
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    token = secrets.token_urlsafe(32)
    write_whole(data / NAME, f"{token}\n".encode())
    return token
