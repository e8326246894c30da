"""Tells whoever has just plugged Usher in how to reach it, on its screen and aloud."""

import math
from dataclasses import dataclass

SAY_EVERY_S, MOST_TIMES = 60.0, 10
LOOPBACK_S = 600.0  # whoever can use a loopback address has the terminal too


@dataclass(frozen=True)
class Notice:
    text: str = ""
    is_due_aloud: bool = False


class NoticeSchedule:
    """`headless` is an appliance on the LAN, whose owner has no terminal to read."""

    def __init__(self, headless: bool) -> None:
        self._headless = headless
        self._text, self._since = "", 0.0
        self._said_at, self._times = -math.inf, 0

    def decide(self, text: str, at: float, in_visit: bool) -> Notice:
        if text != self._text:
            self._text, self._since, self._said_at, self._times = text, at, -math.inf, 0
        if not self._headless:
            return Notice(text if at < self._since + LOOPBACK_S else "")
        is_due = at >= self._said_at + SAY_EVERY_S and self._times < MOST_TIMES
        if aloud := bool(text and is_due and not in_visit):
            self._said_at, self._times = at, self._times + 1
        return Notice(text, aloud)
