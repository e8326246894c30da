"""What the loudspeaker played must stay in step with the microphone."""

import numpy as np
import pytest

from firmware_app.bench.hearing import POCKETSPHINX
from firmware_app.devices.replayed.scene import read_sound
from firmware_app.modules.capture.reference import MAX_WAITING, MOST_SPARE, Reference
from tests.engines.test_canceller import babble, echo_of

FRAME, RATE = 160, 16_000
QUIET = np.zeros(FRAME, np.float32)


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
            taken = self.reference.take(QUIET)
            assert len(taken) == FRAME
        return self.played - taken.max()


def test_uneven_blocks_lose_no_sample():
    counted, taken = Counted(), []
    for _ in range(100):
        counted.play(8 * FRAME)
        taken += [counted.reference.take(QUIET) for _ in range(8)]
    assert np.array_equal(np.concatenate(taken), np.arange(counted.played) + 1)


@pytest.mark.parametrize("drift", [1, -1])
def test_clocks_that_drift_apart_stay_in_step(drift):
    """By 600 parts in a million, which would come to 75 ms here."""
    lag = Counted().lag_after(120, lambda frame: drift * (frame % 10 == 0))
    assert 0 <= lag <= MOST_SPARE + FRAME


def test_it_catches_up_after_the_microphone_has_stalled_and_meanwhile_stays_small():
    counted = Counted()
    counted.play(60 * RATE)
    assert counted.played - counted.reference.take(QUIET)[0] < MAX_WAITING
    assert counted.lag_after(3) <= MOST_SPARE


def test_without_a_loudspeaker_it_is_silence():
    assert Reference().take(QUIET).tolist() == [0] * FRAME


def paired(played, heard, heard_from):
    """Each frame that is handed out, and whether it was unsettled then.

    `played` and `heard` give, for each frame, when its callback came and its samples."""
    reference, taken, unsettled = Reference(), [], []
    callbacks = [(at, False, frame) for at, frame in played]
    callbacks += [(at + heard_from, True, frame) for at, frame in heard]
    for _, is_heard, frame in sorted(callbacks, key=lambda each: each[:2]):
        if is_heard:
            taken.append(reference.take(frame.astype(np.float32)))
            unsettled.append(reference.is_unsettled)
        else:
            reference.add(frame.astype(np.float32), RATE)
    return np.array(taken), np.array(unsettled)


def frames(sound, begins=0):
    return [(begins + at, sound[at : at + FRAME]) for at in range(0, len(sound) - FRAME + 1, FRAME)]


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("device", ["loudspeaker", "microphone"])
def test_after_a_dropout_it_is_back_in_step_to_the_sample_within_half_a_second(device, seed):
    lost, at, voice = int(np.random.default_rng(seed).integers(100, 4000)), 3 * RATE, babble(0, 5)
    if device == "loudspeaker":
        sounded = np.insert(voice, at, np.zeros(lost))
        played = frames(voice[:at]) + frames(voice[at:], at + lost)
        heard = frames(echo_of(sounded, 60, 0.4))
    else:
        sounded, played, echo = voice, frames(voice), echo_of(voice, 60, 0.4)
        heard = frames(echo[:at]) + frames(echo[at + lost :], at + lost)
    taken, unsettled = paired(played, heard, heard_from=FRAME)
    soon = next(n for n, (when, _) in enumerate(heard) if when > at + lost + RATE // 2)
    assert np.allclose(taken[soon], sounded[heard[soon][0] :][:FRAME])
    assert not unsettled[: at // FRAME - 2].any()
    assert unsettled[at // FRAME : soon].any()
    assert not unsettled[soon + 60 : soon + 100].any()


@pytest.mark.parametrize("echo_gain", [0, 1])
def test_a_visitor_who_speaks_over_it_moves_nothing(echo_gain):
    voice = babble(0)
    heard = echo_gain * echo_of(voice, 60, 0.4) + babble(1) * (np.arange(len(voice)) > 2 * RATE)
    taken, unsettled = paired(frames(voice), frames(heard), heard_from=1)
    assert np.allclose(taken.ravel(), voice)
    assert not unsettled.any()


def test_a_loudspeaker_that_dies_in_mid_word_does_not_leave_it_deaf():
    _, unsettled = paired(frames(babble(0, 2)), frames(babble(1)), heard_from=1)
    assert not unsettled[350:].any()


def test_nothing_is_lost_of_a_loudspeaker_that_starts_after_the_microphone():
    voice = babble(0, 1)
    taken, _ = paired(frames(voice, RATE // 2), frames(np.zeros(2 * RATE)), heard_from=1)
    assert np.allclose(taken.ravel()[RATE // 2 :][:RATE], voice)


def test_the_end_of_a_reply_is_never_taken_for_a_dropout():
    """Or the first words that a visitor says after it would be lost."""
    rng, files = np.random.default_rng(0), sorted(POCKETSPHINX.glob("librivox/*.wav"))
    own, visitor = (read_sound(path, RATE) for path in files[:2])
    ends = rng.integers(RATE, 2 * RATE, 60)
    played = np.concatenate([np.pad(own[RATE:][:end], (0, RATE)) for end in ends])
    said = np.concatenate([np.pad(visitor[RATE // 2 :][:RATE], (end, 0)) for end in ends])
    heard = echo_of(played, 60, 0.1) + said
    taken, unsettled = paired(frames(played), frames(heard), heard_from=1)
    assert not unsettled.any()
    assert np.allclose(taken.ravel(), played[: taken.size])
