"""Runs the servos on a thread of their own, from rest to rest."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from firmware_app.contracts.hardware_settings import ServoSettings
from firmware_app.contracts.runtime import Clock, Heartbeat, Troubles
from firmware_app.contracts.servos import Connect, Rig, Servos
from firmware_app.devices.servos.driver import RATE_HZ, Driver
from firmware_app.devices.servos.pca9685 import Pca9685
from firmware_app.devices.servos.rig_file import MAX_CROSSING_S, read_rig
from firmware_app.runtime.loop import run_at_rate
from firmware_app.runtime.supervisor import Supervisor, ThreadSpec, shared_or_own

ARRIVING_S = 0.25  # a servo lags its pulse, and must not be released short of its rest
HANG_S = 3.0  # the kernel gives up on a stuck bus after one
STOP_LIMIT_S = MAX_CROSSING_S + 2  # only a bus that hangs takes longer


@contextmanager
def open_servos(
    settings: ServoSettings,
    data: Path,
    clock: Clock,
    troubles: Troubles,
    connect: Connect | None = None,
    supervisor: Supervisor | None = None,
) -> Iterator[Servos]:
    """With no rig file there is no thread, and the head never turns. `connect` replaces I2C."""
    rig = read_rig(data / Path(settings.rig).expanduser()) if settings.rig else Rig(())
    driver = Driver(rig, connect or partial(Pca9685, clock=clock), clock, troubles)
    if not rig.mounts:
        yield driver
        return
    stop = threading.Event()
    run = partial(_run, driver, clock, stop)
    spec = ThreadSpec("servos", run, stop.set, hang_s=HANG_S, stop_s=STOP_LIMIT_S)
    with shared_or_own(supervisor, clock, troubles) as chosen, chosen.running(spec):
        yield driver


def _run(driver: Driver, clock: Clock, stop: threading.Event, heartbeat: Heartbeat) -> None:
    def follow(now: float) -> bool:
        heartbeat.beat()
        driver.step(now)
        return not (stop.is_set() or heartbeat.abandoned)

    def come_to_rest(now: float) -> bool:
        driver.step(now, stopping=True)
        return not driver.rests

    heartbeat.beat()
    driver.disconnect()  # from whatever the thread before this one left open
    try:
        run_at_rate(clock, RATE_HZ, follow)
        if not heartbeat.abandoned:
            run_at_rate(clock, RATE_HZ, come_to_rest)
            clock.sleep(ARRIVING_S)
    finally:
        if not heartbeat.abandoned:  # or the boards are its successor's
            driver.close()
