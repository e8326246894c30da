"""The operator's token, which is made on first use and kept in the data folder."""

import secrets
import tempfile
from pathlib import Path

NAME = "token"


def read_token(data: Path) -> str:
    path = data / NAME
    return (path.read_text("utf-8-sig").strip() if path.exists() else "") or renew_token(data)


def renew_token(data: Path) -> str:
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    token = secrets.token_urlsafe(32)
    with tempfile.NamedTemporaryFile("w", dir=data, delete=False) as file:  # for its owner alone
        print(token, file=file)
    Path(file.name).replace(data / NAME)
    return token
