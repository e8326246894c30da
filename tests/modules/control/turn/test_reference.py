"""What the loudspeaker played must stay in step with the microphone."""

import numpy as np
import pytest

from firmware_app.modules.capture.streams import MAX_WAITING, SPARE, Reference

FRAME, RATE = 160, 16_000


class Counted:
    """Each sample played is its own number, from 1."""

    def __init__(self):
        self.reference, self.played = Reference(), 0

    def play(self, count):
        self.reference.add(self.played + 1 + np.arange(count, dtype=np.float32), RATE)
        self.played += count

    def lag_after(self, seconds, extra=lambda frame: 0):
        for frame in range(seconds * 100):
            self.play(FRAME + extra(frame))
            taken = self.reference.take(FRAME)
            assert len(taken) == FRAME
        return self.played - taken[-1]


def test_uneven_blocks_lose_no_sample():
    counted, taken = Counted(), []
    for _ in range(100):
        counted.play(8 * FRAME)
        taken += [counted.reference.take(FRAME) for _ in range(8)]
    assert np.array_equal(np.concatenate(taken), np.arange(counted.played) + 1)


@pytest.mark.parametrize("drift", [1, -1])
def test_clocks_that_drift_apart_stay_in_step(drift):
    """By 600 parts in a million, which would come to 75 ms here."""
    assert 0 <= Counted().lag_after(120, lambda frame: drift * (frame % 10 == 0)) <= 3 * SPARE


def test_it_catches_up_after_the_microphone_has_stalled_and_meanwhile_stays_small():
    counted = Counted()
    counted.play(60 * RATE)
    assert counted.played - counted.reference.take(FRAME)[0] < MAX_WAITING
    assert counted.lag_after(2) <= 2 * SPARE


def test_without_a_loudspeaker_it_is_silence():
    assert Reference().take(FRAME).tolist() == [0] * FRAME
