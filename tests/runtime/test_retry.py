import random

import pytest

from firmware_app.contracts.runtime import Heartbeat
from firmware_app.runtime.retry import Retry, RetryPolicy, StallDetector


@pytest.mark.parametrize("seed", range(20))
def test_only_a_step_that_outlasts_the_limit_is_a_stall(seed):
    chance, heartbeat, now = random.Random(seed), Heartbeat(), 0
    detector = StallDetector(heartbeat.mark, 10)
    for _ in range(50):
        is_busy = chance.random() < 0.7
        heartbeat.beat() if is_busy else heartbeat.rest()
        for lasted_s in range(chance.choice([1, 3, 10, 11, 40])):
            now += 1
            assert detector.has_stalled(now) == (is_busy and lasted_s >= 10)


def test_a_pause_of_the_whole_process_is_no_stall():
    (heartbeat := Heartbeat()).beat()
    detector = StallDetector(heartbeat.mark, 10)
    assert not any(map(detector.has_stalled, (1, 2, 3600, 3601)))


def test_the_wait_doubles_to_a_limit_and_a_calm_spell_resets_it():
    retry, now, waits = Retry(RetryPolicy(1, 10, 60)), 0, []
    for calm_s in (0, 0, 0, 0, 0, 59, 60, 0):
        retry.failed(now := now + calm_s)
        waits.append(retry.wait_s)
        now += waits[-1]
    assert waits == [1, 2, 4, 8, 10, 10, 1, 2]


def test_a_trouble_is_reported_once_and_cleared_once():
    reports = []
    retry = Retry(RetryPolicy(2), reports.append)
    retry.worked()
    for now, trouble in enumerate(("No camera", "No camera", None, "It is dark")):
        retry.failed(now, trouble)
        assert retry.due_at == now + 2
    retry.worked()
    retry.worked()
    assert reports == ["No camera", "It is dark", None]


def test_each_failure_is_owed_one_try_when_it_is_due():
    retry = Retry(RetryPolicy(1, 10))
    assert not retry.claim_try(0)
    retry.failed(0)
    assert [retry.claim_try(now) for now in (0.5, 1, 2)] == [False, True, False]
    retry.failed(3, at_once=True)
    assert retry.claim_try(3) and retry.wait_s == 1


def test_a_part_that_keeps_hanging_is_left_off_however_long_it_worked_between():
    retry, troubles = Retry(RetryPolicy(1, max_replacements=2)), []
    for now in (0, 10_000, 20_000):
        retry.worked()
        retry.hung(now, "replaced", "left off")
        troubles.append((retry.trouble, retry.claim_try(now + 5000)))
    assert troubles == [("replaced", True), ("replaced", True), ("left off", False)]
