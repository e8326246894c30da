"""What enrolling and returning share: who has enrolled, and the limits on passing for them."""

import secrets
from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass

from firmware_app.contracts.identity import Enrolment, Step, Voiceprint, Want
from firmware_app.contracts.response import Move, Showing
from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.storage import Store, Visitor
from firmware_app.language import language

ENROLLING = (Want.CONSENT, Want.NAME, Want.SPEECH)

CODE_DIGITS = 8
WRONG_CODES, FAILED_CLAIMS, WITHIN_S = 5, 3, 600.0  # the claims are counted for each name


@dataclass(frozen=True)
class Means:
    """By which this appliance can know someone again."""

    voice: bool
    code: bool


@dataclass(frozen=True, eq=False)
class Outcome:
    text: str
    step: Step | None = None  # the next one
    showing: Showing = Showing()  # noqa: RUF009 (frozen)
    after_answer: bool = False
    move: Move = Move.CHAT
    known: Enrolment | None = None  # who they have turned out to be
    voiceprint: Voiceprint | None = None  # what their later turns are checked against


class Failures:
    def __init__(self, limit: int, clock: Clock) -> None:
        self._limit = limit
        self._clock = clock
        self._recent: deque[tuple[float, int]] = deque()

    def add(self, key: Hashable = None) -> None:
        self._recent.append((self._clock.monotonic(), hash(key)))  # a stranger's name is not kept

    def are_too_many(self, key: Hashable = None) -> bool:
        while self._recent and self._recent[0][0] < self._clock.monotonic() - WITHIN_S:
            self._recent.popleft()
        return sum(each == hash(key) for _, each in self._recent) >= self._limit


class EnrolledVisitors:
    def __init__(self, store: Store, clock: Clock, keep_days: float) -> None:
        self._store = store
        self._clock = clock
        self.keep_days = keep_days
        self.wrong_codes = Failures(WRONG_CODES, clock)
        self.failed_claims = Failures(FAILED_CLAIMS, clock)

    async def enrol(
        self, name: str, consent: str, voiceprint: Voiceprint | None, code: str
    ) -> Enrolment:
        now, key = self._clock.local(), secrets.token_hex(6)
        enrolment = Enrolment(key, name, self.keep_days, voiceprint, bool(code))
        await self._store.enrol(Visitor(key, name, consent, now, now, "{}"), enrolment, code)
        return enrolment

    async def free_code(self) -> str:
        while True:
            code = f"{secrets.randbelow(10**CODE_DIGITS):0{CODE_DIGITS}}"
            if not await self._store.enrolment_with(code):
                return code

    async def replace_code(self, visitor_id: str) -> str:
        await self._store.set_code(visitor_id, code := await self.free_code())
        return code

    async def with_code(self, code: str) -> Enrolment | None:
        if not (found := await self._store.enrolment_with(code)):
            self.wrong_codes.add()
        return found

    async def voices(self, name: str = "") -> list[Enrolment]:
        """Those with a voiceprint under this name, or under any."""
        sound = language.identity.sound_of(name)
        return await self._store.voices(
            lambda each: not name or language.identity.sound_of(each) == sound
        )

    async def sign_in(self, visitor_id: str) -> bool:
        """False if they have been erased meanwhile."""
        return await self._store.mark_seen(visitor_id)
