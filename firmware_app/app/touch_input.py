"""Joins the touch controls to control: what each tap asks of it."""

import math
from dataclasses import replace

from firmware_app.contracts.panel import SLOW_PACE
from firmware_app.contracts.runtime import Clock
from firmware_app.language import language
from firmware_app.modules.control.cues import (
    CallStaff,
    ChoseLanguage,
    Cue,
    Cues,
    Repeat,
    Touched,
    Typed,
)
from firmware_app.modules.formation.reply_player import ReplyPlayer

TOUCH_EVERY_S = 2.0  # each one has the social mind think again, and a typist makes several a second


class TouchInput:
    """The `Controls` of the real appliance. Nothing here waits."""

    def __init__(self, cues: Cues, player: ReplyPlayer | None, clock: Clock) -> None:
        self._cues, self._player, self._clock = cues, player, clock
        self._touched_at = -math.inf

    def touch(self, on_control: bool) -> None:
        if (now := self._clock.monotonic()) - self._touched_at >= TOUCH_EVERY_S:
            self._touched_at = now
            self._cues.post(Touched(on_control))

    def type(self, text: str) -> None:
        self._cut_in(Typed(text, on_screen=True))

    def choose(self, label: str, meaning: str) -> None:
        self._cut_in(Typed(label, on_screen=True, meaning=meaning))

    def set_language(self, code: str) -> None:
        self._cut_in(ChoseLanguage(code))

    def enter_code(self, code: str) -> None:
        self.choose(words := language.identity.as_words(code), words)

    def repeat(self) -> None:
        self._cut_in(Repeat())

    def call_staff(self) -> None:
        self._cut_in(CallStaff())

    def set_volume(self, share: float) -> None:
        if self._player:
            self._player.deliver(replace(self._player.delivery, volume=share))

    def set_slow(self, slow: bool) -> None:
        if self._player:
            self._player.deliver(replace(self._player.delivery, pace=SLOW_PACE if slow else 1.0))

    def _cut_in(self, cue: Cue) -> None:
        """A tap does not wait for a gap in the talk nearby: what is being heard is dropped."""
        self._cues.cut_off_hearing(self._clock.monotonic())
        self._cues.post(cue)
