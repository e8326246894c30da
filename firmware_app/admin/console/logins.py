"""Who is logged in, and who has guessed too often. Both are in memory, on the monotonic clock."""

import hashlib
import math
import secrets
from collections.abc import Callable
from dataclasses import dataclass

from firmware_app.admin.console.refusals import Refused
from firmware_app.contracts.runtime import Clock

MAX_LOGINS = 100
WINDOW_S = 300
TRIES_EACH, TRIES_IN_ALL = 5, 30  # the second, because addresses on a LAN are free for the taking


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
