"""One servo's motion, within its limits. No I/O but the board that it is handed."""

import math

import numpy as np

from firmware_app.contracts.servos import Mount, Outputs

MAX_STEP_S = 0.04  # time lost in a stall is not made up with a leap
STIRRED_S = 0.3  # once it moves, it follows closely until its channel has been still this long


class Joint:
    def __init__(self, mount: Mount) -> None:
        self.mount = mount
        self.position = mount.rest  # what the servo was last given; a failed write leaves it
        self._goal = self._anchor = mount.rest
        self._stirred_until = -math.inf
        self._stirred_listening = False  # a motion from before it began to listen does not go on
        self._sent: tuple[float, bool] | None = None
        self._stepped_at = self._moved_at = -math.inf

    @property
    def rests(self) -> bool:
        return self._sent is not None and self.position == self.mount.rest

    def connect(self, now: float, board: Outputs) -> None:
        """Go on from where the board says that the servo was left, if it knows."""
        if self._stepped_at == -math.inf and (pulse_us := board.last_pulse_us(self.mount.output)):
            pulses, values = zip(
                *sorted(zip(self.mount.pulses_us, self.mount.values, strict=True)), strict=True
            )
            self.position = self._limited(float(np.interp(pulse_us, pulses, values)))
        self._sent, self._stepped_at = None, now

    def aim(self, now: float, target: float, listening: bool) -> None:
        target = self._limited(target)
        quiet = listening and not (self._stirred_listening and now < self._stirred_until)
        band = self.mount.listening_dead_band if quiet else self.mount.dead_band
        if abs(target - self._anchor) > band:
            self._anchor, self._stirred_until = target, now + STIRRED_S
            self._stirred_listening = listening
        if now < self._stirred_until:
            self._goal = target

    def aim_at_rest(self) -> None:
        self._goal = self._anchor = self.mount.rest

    def stay(self) -> None:
        self._goal = self._anchor = self.position

    def step(self, now: float, board: Outputs, last: bool = False) -> None:
        """On the `last` step, a servo that may be released is released at once."""
        reach = self.mount.speed * min(now - self._stepped_at, MAX_STEP_S)
        position = min(max(self._goal, self.position - reach), self.position + reach)
        self._stepped_at = now
        if self._sent and position == self.position:
            pulse_us = self._sent[0]
        else:
            pulse_us, self._moved_at = self._pulse_us(position, board.step_us), now
        still_s = math.inf if last else now - self._moved_at
        sending = pulse_us, still_s <= self.mount.release_s
        if sending != self._sent:
            board.send(self.mount.output, *sending)
        self._sent, self.position = sending, position

    def _limited(self, value: float) -> float:
        low, high = self.mount.travel
        return min(max(value, low), high)

    def _pulse_us(self, value: float, step_us: float) -> float:
        """Rounded to the board's steps, and inwards at the ends of the travel."""
        mount = self.mount
        steps, *ends = np.interp([value, *mount.travel], mount.values, mount.pulses_us) / step_us
        return min(max(round(float(steps)), math.ceil(min(ends))), math.floor(max(ends))) * step_us
