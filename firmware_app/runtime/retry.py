"""Decides when a part has hung, and when one that has failed is tried again.

Every thread, model and device that recovers does so by these two classes. They are given the time,
and never wait or start a thread, so each part does the trying wherever its library allows.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass

# When the whole process has been paused or starved, so has the thread that is being judged.
LONGEST_STEP_S = 2.0


@dataclass(frozen=True)
class RetryPolicy:
    first_wait_s: float
    longest_wait_s: float = 0.0  # the wait doubles up to this; by default it does not grow
    reset_after_s: float = 600.0  # a part that works this long starts again from the first wait
    max_replacements: int = 0  # of threads that hang, each of which keeps its memory


class Retry:
    """The failures of one part. Its trouble is reported once, and cleared when the part works."""

    def __init__(
        self, policy: RetryPolicy, report: Callable[[str | None], None] = lambda trouble: None
    ) -> None:
        self._policy, self._report = policy, report
        self.trouble: str | None = None
        self.wait_s, self.due_at = 0.0, -math.inf  # of the next try
        self.failures = self._hangs = 0  # `failures` is reset along with the wait
        self._owes_try = False

    def failed(self, now: float, trouble: str | None = None, *, at_once: bool = False) -> None:
        """Sets the time of the next try. With no `trouble`, what was last reported stands."""
        policy = self._policy
        if now - self.due_at >= policy.reset_after_s:
            self.wait_s, self.failures = 0.0, 0
        if not at_once:
            self.wait_s = max(policy.first_wait_s, min(2 * self.wait_s, policy.longest_wait_s))
        self.failures += 1
        self.due_at = math.inf if self.is_left_off else now + (0.0 if at_once else self.wait_s)
        self.report(trouble or self.trouble)
        self._owes_try = True

    def hung(self, now: float, replaced: str, left_off: str, *, at_once: bool = False) -> None:
        """A failure that costs a thread. After too many, no try is ever due again."""
        self._hangs += 1
        self.failed(now, left_off if self.is_left_off else replaced, at_once=at_once)

    def worked(self) -> None:
        self.report(None)

    def report(self, trouble: str | None) -> None:
        if trouble != self.trouble:
            self.trouble = trouble
            self._report(trouble)

    @property
    def is_left_off(self) -> bool:
        return self._hangs > self._policy.max_replacements

    def is_due(self, now: float) -> bool:
        return now >= self.due_at

    def claim_try(self, now: float) -> bool:
        """True once after each failure, when it is due. It suits a try on another thread."""
        if claimed := self._owes_try and self.is_due(now):
            self._owes_try = False
        return claimed


class StallDetector:
    """Decides whether a thread is making progress. Waiting for work is not a stall."""

    def __init__(self, mark: Callable[[], object], limit_s: float) -> None:
        """`mark` gives None while there is no work, and otherwise changes as the work gets done."""
        self._mark, self._limit_s = mark, limit_s
        self._seen: object = None
        self._seen_at = self._still_s = 0.0

    def has_stalled(self, now: float) -> bool:
        """To be asked about once a second."""
        mark, step_s = self._mark(), min(now - self._seen_at, LONGEST_STEP_S)
        is_still = mark is not None and mark == self._seen
        self._still_s = self._still_s + step_s if is_still else 0.0
        self._seen, self._seen_at = mark, now
        return self._still_s >= self._limit_s
