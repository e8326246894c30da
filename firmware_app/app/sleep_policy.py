"""Decides when Usher sleeps, and when it is too hot to do more than it must."""

import math
from dataclasses import dataclass
from datetime import datetime

from firmware_app.contracts.settings import Settings

WOKEN_S = 120.0  # for which a touch, or the operator, keeps it awake out of hours
LAST_VISIT_S = 600.0  # by which a visit may outlast that, or closing time
COOLING_S = 60.0  # the least that it stays hot, or sight would come and go


@dataclass(frozen=True)
class PowerState:
    asleep: bool = False
    hot: bool = False


class SleepPolicy:
    def __init__(self) -> None:
        self._state = PowerState()
        self._woken_at = self._open_at = self._hot_at = -math.inf

    def wake_up(self, at: float) -> None:
        """Any thread may call this."""
        self._woken_at = at

    def decide(
        self,
        settings: Settings,
        at: float,
        now: datetime | None,
        temperature_c: float | None,
        in_visit: bool,
    ) -> PowerState:
        """`now` is None while the clock is in doubt. Then it stays awake, in case it is open."""
        if now is None or settings.hours.is_open(now) or at < self._woken_at + WOKEN_S:
            self._open_at = at
        sees_them_out = in_visit and at < self._open_at + LAST_VISIT_S
        heat, reading = settings.heat, -math.inf if temperature_c is None else temperature_c
        if reading >= heat.hot_c:
            self._hot_at = at
        stays_hot = self._state.hot and (reading > heat.cool_c or at < self._hot_at + COOLING_S)
        self._state = PowerState(
            at != self._open_at and not sees_them_out, at == self._hot_at or stays_hot
        )
        return self._state
