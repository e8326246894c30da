import random

import pytest

from firmware_app.runtime.loop import run_at_rate
from tests.virtual import ManualClock


def pace(costs):
    clock, began, costs = ManualClock(), [], list(costs)

    def step(now):
        if not costs:
            return False
        began.append(now)
        clock.sleep(costs.pop(0))
        return True

    return run_at_rate(clock, 30, step), began


def test_deadlines_are_absolute_so_the_rate_does_not_drift():
    pacing, began = pace([0.011] * 3000)
    assert began[-1] == pytest.approx(2999 / 30)
    assert (pacing.frames, pacing.late_frames) == (3000, 0)


def test_a_stall_skips_frames_and_counts_them_late():
    pacing, began = pace([0.001, 0.110, 0.001])
    assert [round(t * 30, 6) for t in began] == [0, 1, 5]
    assert (pacing.frames, pacing.late_frames) == (6, 4)


@pytest.mark.parametrize("seed", range(20))
def test_it_never_bursts(seed):
    rng = random.Random(seed)
    costs = [rng.choice([0.002, 0.02, 0.04, 0.5]) for _ in range(200)]
    pacing, began = pace(costs)
    assert min(b - a for a, b in zip(began, began[1:], strict=False)) > 1 / 30 - 1e-9  # noqa: RUF007
    assert pacing.frames - pacing.late_frames == sum(cost < 1 / 30 for cost in costs)
