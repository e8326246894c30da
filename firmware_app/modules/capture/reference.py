"""Keeps what the loudspeaker was given in step with its echo in the microphone.

The echo canceller learns one delay, to the sample. A dropout of either device changes that delay,
and so do clocks that drift. While Usher speaks, the echo itself shows by how much. In silence, only
the amount of sound that stands waiting does, and roughly.
"""

import math

import numpy as np

from firmware_app.contracts.speech import HEARING_RATE, Samples
from firmware_app.modules.capture.streams import Stream

# All are in samples.
MAX_WAITING = 2 * HEARING_RATE
SPARE, MOST_SPARE = HEARING_RATE // 100, HEARING_RATE // 25
COUNT_EVERY = HEARING_RATE
COMPARE_EVERY, HEARD = 1280, 2560
BEHIND, AHEAD = 10_240, 6144  # of the loudspeaker's sound, around the place that has been reached
SETTLING = 8000  # until what was out of step has died away in the room

STANDS_OUT = 12.0  # in standard deviations. The cut ends of a window reach 9
NEARLY = 0.7
KNOWN_AFTER = 6  # comparisons that agree
LEARNING_RATE = 0.05


class Reference:
    """Hands out the loudspeaker's sound at the microphone's pace."""

    def __init__(self) -> None:
        self._stream, self._room = Stream(), RoomResponse()
        self._played: Samples = np.zeros(BEHIND + MAX_WAITING, np.float32)
        self._heard: Samples = np.zeros(HEARD, np.float32)
        self._waiting = 0  # below zero while the loudspeaker's blocks are late
        self._taken, self._sounded_at, self._confirmed_at = 0, -math.inf, -math.inf
        self._settles_at = 0
        self._least, self._was_astray = math.inf, False

    @property
    def is_unsettled(self) -> bool:
        """The canceller cannot be trusted just now, so a voice may well be Usher's own."""
        return self._taken < self._settles_at

    def add(self, samples: Samples, rate: int) -> None:
        self._stream.add(samples, rate)
        self._append(self._stream.take(len(self._stream.waiting)))

    def take(self, heard: Samples) -> Samples:
        """What goes with this frame from the microphone."""
        count = len(heard)
        taken = self._around(0, count)
        self._heard = _moved_on(self._heard, heard)
        self._waiting = max(-MAX_WAITING, self._waiting - count)
        self._taken += count
        if taken.any():
            self._sounded_at = self._taken
        is_sounding = self._taken - self._sounded_at < BEHIND
        if is_sounding and not 0 <= self._waiting <= AHEAD:
            self._settles_at = self._taken + SETTLING
        if not (is_sounding and self._room.is_known):  # there is no place to keep, so it waits
            self._waiting = max(0, self._waiting)
        self._least = min(self._least, self._waiting)
        if is_sounding and self._taken % COMPARE_EVERY < count:
            self._follow_the_echo()
        if self._taken % COUNT_EVERY < count:
            self._follow_the_count()
        return taken

    def _append(self, added: Samples) -> None:
        self._played = _moved_on(self._played, added)
        self._waiting = min(MAX_WAITING, self._waiting + len(added))

    def _around(self, behind: int, ahead: int) -> Samples:
        start = len(self._played) - self._waiting - behind
        found = self._played[start : start + behind + ahead]
        return np.pad(found, (0, behind + ahead - len(found)))

    def _follow_the_echo(self) -> None:
        slip = self._room.slip(self._heard, self._around(BEHIND, AHEAD))
        if slip == 0:
            self._confirmed_at = self._taken
        elif slip:
            self._waiting = min(MAX_WAITING, self._waiting + slip)
            self._least, self._was_astray = math.inf, False
            if abs(slip) > 1:  # drift comes a sample at a time, and lets little through
                self._settles_at = self._taken + SETTLING

    def _follow_the_count(self) -> None:
        """Only at the second count in a row, since a moment's unevenness loses no sound."""
        is_astray = self._least < 0 or MOST_SPARE < self._least < math.inf
        if is_astray and self._was_astray:
            if (short := SPARE - int(self._least)) > 0:
                self._append(np.zeros(short, np.float32))
            else:
                self._waiting += short
            if self._taken - self._confirmed_at < COUNT_EVERY:  # or the echo would undo this
                self._room = RoomResponse()
            is_astray = False
        self._least, self._was_astray = math.inf, is_astray


class RoomResponse:
    """The way from the loudspeaker to the microphone, as the mean phase of each frequency."""

    def __init__(self) -> None:
        self._usual = np.zeros((BEHIND + AHEAD) // 2 + 1, np.complex64)
        self._last = self._usual.copy()  # learnt a step late, since it overlaps the next
        self._times_alike = 0
        self._suspected: int | None = None

    @property
    def is_known(self) -> bool:
        return self._times_alike >= KNOWN_AFTER

    def slip(self, heard: Samples, played: Samples) -> int | None:
        """How many samples later than usual the echo has come, or None if that does not show."""
        size = len(played)
        crossed = np.fft.rfft(heard * np.hanning(len(heard)), size) * np.fft.rfft(played).conj()
        phases = (crossed / (np.abs(crossed) + 1e-9)).astype(np.complex64)
        likeness = np.fft.irfft(phases * self._usual.conj())
        best = int(likeness.argmax())
        stands_out = likeness[best] > STANDS_OUT * likeness.std()
        is_alike = stands_out and likeness[0] > NEARLY * likeness[best]
        suspected, self._suspected = self._suspected, None
        if stands_out and not is_alike and self.is_known:
            self._suspected = slip = best if best < size // 2 else best - size
            # The last scrap of a reply can look like an echo, but never at one place twice.
            return slip if suspected is not None and abs(slip - suspected) <= 1 else None
        self._times_alike += is_alike
        self._usual += LEARNING_RATE * (self._last - self._usual)
        self._last = phases
        return 0 if is_alike else None


def _moved_on(window: Samples, added: Samples) -> Samples:
    return np.concatenate([window, added])[-len(window) :]
