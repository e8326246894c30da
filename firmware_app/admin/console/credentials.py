"""What opens the console: a one-time code at first and then a password, or the operator's token.

One file holds the code or the password, so that the code is used up in the same write that sets the
password, and a reset from the command line reaches a running console. The token is made on first
use, and has a file of its own. Logins and wrong guesses are in memory, on the monotonic clock.
"""

import hashlib
import math
import secrets
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from firmware_app.admin.console.files import own_folder, write_whole
from firmware_app.admin.console.refusals import Refused
from firmware_app.contracts.runtime import Clock

CODE_DIGITS = 8
# One of the equal choices in OWASP's advice for scrypt. It takes 32 MB, which a Pi can spare.
COST, BLOCK, ROUNDS = 2**15, 8, 3

TOKEN_FILE = "token"

MAX_LOGINS = 100
WINDOW_S = 300
TRIES_EACH, TRIES_IN_ALL = 5, 30  # the second, because addresses on a LAN are free for the taking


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


def read_token(data: Path) -> str:
    path = data / TOKEN_FILE
    return (path.read_text("utf-8-sig").strip() if path.exists() else "") or renew_token(data)


def renew_token(data: Path) -> str:
    data.mkdir(mode=0o700, parents=True, exist_ok=True)
    token = secrets.token_urlsafe(32)
    write_whole(data / TOKEN_FILE, f"{token}\n".encode())
    return token


@dataclass(frozen=True)
class Login:
    csrf: str
    began_at: float


class Logins:
    def __init__(self, clock: Clock, record: Callable[[], str], hours: Callable[[], float]) -> None:
        """All is forgotten when the password's `record` changes."""
        self._clock, self._read_record, self._hours = clock, record, hours
        self._record = ""
        self._logins: dict[bytes, Login] = {}
        self._tries: list[tuple[float, str]] = []

    def open(self) -> tuple[str, Login]:
        """Gives the cookie's value."""
        self._catch_up()
        cookie = secrets.token_urlsafe(32)
        login = Login(secrets.token_urlsafe(32), self._clock.monotonic())
        self._logins = dict([*self._logins.items(), (_key(cookie), login)][-MAX_LOGINS:])
        return cookie, login

    def find(self, cookie: str) -> Login | None:
        if not cookie:
            return None
        self._catch_up()
        return self._logins.get(_key(cookie))

    def close(self, cookie: str) -> None:
        self._logins.pop(_key(cookie), None)

    def count_try(self, address: str) -> None:
        """Before the slow check, or guesses sent together would all be checked."""
        self._catch_up()
        now = self._clock.monotonic()
        own = [each for each in self._tries if each[1] == address]
        for tries, most in ((own, TRIES_EACH), (self._tries, TRIES_IN_ALL)):
            if len(tries) >= most:
                wait_s = math.ceil(tries[-most][0] + WINDOW_S - now)
                minutes = math.ceil(wait_s / 60)
                wait = f"{minutes} minute{'s' * (minutes != 1)}"
                raise Refused(
                    429,
                    f"There have been too many wrong tries. Please wait {wait}.",
                    headers={"Retry-After": str(wait_s)},
                )
        self._tries.append((now, address))

    def forgive(self, address: str) -> None:
        self._tries = [each for each in self._tries if each[1] != address]

    def _catch_up(self) -> None:
        if (record := self._read_record()) != self._record:
            self._record, self._logins, self._tries = record, {}, []
        now, life_s = self._clock.monotonic(), self._hours() * 3600
        self._logins = {k: each for k, each in self._logins.items() if now < each.began_at + life_s}
        self._tries = [each for each in self._tries if now < each[0] + WINDOW_S]


def _key(cookie: str) -> bytes:
    """So that the time a look-up takes says nothing about a real cookie."""
    return hashlib.sha256(cookie.encode()).digest()
