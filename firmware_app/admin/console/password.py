"""What opens the console: a one-time code at first, and from then on a password.

One file holds whichever is in force, so that the code is used up in the same write that sets the
password, and a reset from the command line reaches a running console.
"""

import hashlib
import secrets
import unicodedata
from pathlib import Path

from filelock import FileLock

from firmware_app.admin.console.files import own_folder, write_whole

CODE_DIGITS = 8
# One of the equal choices in OWASP's advice for scrypt. It takes 32 MB, which a Pi can spare.
COST, BLOCK, ROUNDS = 2**15, 8, 3


class Password:
    def __init__(self, data: Path) -> None:
        self._data = data
        self._path = data / "console" / "password"

    @property
    def record(self) -> str:
        """Differs after every change and every reset."""
        if not self._path.exists():
            with self._writing():
                if not self._path.exists():
                    self._write_code()
        return self._path.read_text("ascii", "replace")

    @property
    def code(self) -> str | None:
        """None once a password is set."""
        return _code_in(self.record)

    def reset(self) -> str:
        with self._writing():
            return self._write_code()

    def replace(self, record: str, password: str) -> bool:
        """Slow. False if someone else has changed it since `record` was read."""
        salt = secrets.token_hex(16)
        hashed = _hashed(password, salt, COST, BLOCK, ROUNDS)
        with self._writing():
            if self._path.read_text("ascii", "replace") != record:
                return False
            write_whole(self._path, f"scrypt {COST} {BLOCK} {ROUNDS} {salt} {hashed}\n".encode())
        return True

    def _write_code(self) -> str:
        digits = f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}"
        code = f"{digits[:4]}-{digits[4:]}"
        write_whole(self._path, f"code {code}\n".encode())
        return code

    def _writing(self) -> FileLock:
        return FileLock(own_folder(self._data) / "password.lock")


def is_the_code(record: str, given: str) -> bool:
    code = _code_in(record)
    typed = "".join(given.replace("-", " ").split()).encode()
    return code is not None and secrets.compare_digest(typed, code.replace("-", "").encode())


def is_the_password(record: str, given: str) -> bool:
    """Slow."""
    match record.split():
        case ["scrypt", cost, block, rounds, salt, hashed]:
            tried = _hashed(given, salt, int(cost), int(block), int(rounds))
            return secrets.compare_digest(tried, hashed)
    return False


def _code_in(record: str) -> str | None:
    match record.split():
        case ["code", code]:
            return code
    return None


def _hashed(password: str, salt: str, cost: int, block: int, rounds: int) -> str:
    typed = unicodedata.normalize("NFKC", password).encode()  # keyboards compose accents unalike
    return hashlib.scrypt(
        typed, salt=salt.encode(), n=cost, r=block, p=rounds, maxmem=2**27, dklen=32
    ).hex()
