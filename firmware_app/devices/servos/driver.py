"""Takes the reactive loop's poses to the servos, and the servos to rest when anything is wrong."""

import logging
import math
import threading
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np

from firmware_app.contracts.face import Pose
from firmware_app.contracts.hardware_settings import ServoSettings
from firmware_app.contracts.runtime import Clock, Heartbeat, Troubles
from firmware_app.contracts.servos import (
    ANGLES,
    HEAD,
    Board,
    Connect,
    Mount,
    Neck,
    Outputs,
    Rig,
    Servos,
)
from firmware_app.devices.servos.pca9685 import Pca9685
from firmware_app.devices.servos.rig_file import MAX_CROSSING_S, read_rig
from firmware_app.runtime.loop import run_at_rate
from firmware_app.runtime.retry import Retry, RetryPolicy
from firmware_app.runtime.supervisor import Supervisor, ThreadSpec

MAX_STEP_S = 0.04  # time lost in a stall is not made up with a leap
STIRRED_S = 0.3  # once it moves, it follows closely until its channel has been still this long

log = logging.getLogger(__name__)

RATE_HZ = 50
STALE_S = 1.0  # without a pose
RETRY_S = 1.0
CALM_S = 1.0  # with nothing wrong, before they follow again
STEADY_S = 3.0  # after a touch: longer than the gap between two keys
REMEMBERED_STEPS = 32 * RATE_HZ
NO_POSES = "The servos are at rest. The face has stopped moving; if that lasts, restart Usher."
BAD_POSE = "The servos are at rest. The face's pose is not a number; if that lasts, restart Usher."
CURE = "Check its wiring and power, that I2C is on, and that this user is in the i2c group."

ARRIVING_S = 0.25  # a servo lags its pulse, and must not be released short of its rest
HANG_S = 3.0  # the kernel gives up on a stuck bus after one
STOP_LIMIT_S = MAX_CROSSING_S + 2  # only a bus that hangs takes longer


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


@dataclass
class _Link:
    joints: list[Joint]
    outputs: Outputs | None = None
    retry: Retry = field(default_factory=lambda: Retry(RetryPolicy(RETRY_S)))


class Driver:
    """`step` and `close` belong to one thread. It shares only values that are replaced whole."""

    def __init__(self, rig: Rig, connect: Connect, clock: Clock, troubles: Troubles) -> None:
        self._connect, self._clock, self._troubles = connect, clock, troubles
        self._joints = [Joint(mount) for mount in rig.mounts]
        self._links: dict[Board, _Link] = {}
        for joint in self._joints:
            self._links.setdefault(joint.mount.board, _Link([])).joints.append(joint)
        # Where several servos turn the head about one axis, the first in the file speaks for them.
        firsts = {joint.mount.follows: joint for joint in reversed(self._joints)}
        self._head = [firsts.get(channel) for channel in HEAD]
        reach_deg = max(map(abs, yaw.mount.travel)) if (yaw := self._head[0]) else 0.0
        self.neck = Neck(reach_deg, rig.carries_screen)
        self._latest: tuple[float, Pose, bool] | None = None
        self._turns: tuple[tuple[float, tuple[float, ...]], ...] = ((-math.inf, self._turn()),)
        self._trouble: str | None = None
        self._calm_at = self._steady_until = -math.inf

    def follow(self, pose: Pose, listening: bool = False) -> Pose:
        self._latest = self._clock.monotonic(), pose, listening
        if not self.neck.carries_screen:
            return pose
        yaw, pitch, roll = self._turns[-1][1]
        return replace(
            pose,
            head_yaw=pose.head_yaw - yaw,
            head_pitch=pose.head_pitch - pitch,
            head_roll=pose.head_roll - roll,
        )

    def park(self) -> None:
        self._latest = None

    def steady(self) -> None:
        if self.neck.carries_screen:
            self._steady_until = self._clock.monotonic() + STEADY_S

    def angles(self, at: float) -> tuple[float, float]:
        turns = self._turns
        _, (yaw, pitch, _) = turns[max(0, bisect_right(turns, at, key=lambda turn: turn[0]) - 1)]
        return yaw, pitch

    @property
    def rests(self) -> bool:
        """All that can be reached are at rest."""
        now = self._clock.monotonic()
        links = [link for link in self._links.values() if link.outputs or link.retry.is_due(now)]
        return all(joint.rests for link in links for joint in link.joints)

    def step(self, now: float, stopping: bool = False) -> None:
        values, listening, fault = ({}, False, None) if stopping else self._wanted(now)
        faults = (link.retry.trouble for link in self._links.values())
        self._note(now, next(filter(None, faults), fault))
        for joint in self._joints:
            if self._trouble or not values:
                joint.aim_at_rest()
            elif now < self._steady_until and joint.mount.follows in HEAD:
                joint.stay()
            else:
                joint.aim(now, values.get(joint.mount.follows, 0.0), listening)
        for board, link in self._links.items():
            self._drive(now, board, link)
        if (turn := self._turn()) != self._turns[-1][1]:
            self._turns = (*self._turns[-REMEMBERED_STEPS:], (now, turn))

    def close(self) -> None:
        for link in self._links.values():
            if outputs := link.outputs:
                with suppress(OSError):
                    for joint in link.joints:
                        joint.step(self._clock.monotonic(), outputs, last=True)
                self._drop(link)

    def disconnect(self) -> None:
        """After a call that never returned. The boards are opened again at the next step."""
        for link in self._links.values():
            self._drop(link)

    def _wanted(self, now: float) -> tuple[dict[str, float], bool, str | None]:
        """Each channel's value and whether it listens, or else what is wrong."""
        if not (latest := self._latest):  # it is parked, or the models are still loading
            return {}, False, None
        at, pose, listening = latest
        if now - at > STALE_S:
            return {}, False, NO_POSES
        with suppress(Exception):  # no pose, however broken, may end this thread
            if all(map(math.isfinite, (values := self._channels(pose)).values())):
                return values, listening, None
        return {}, False, BAD_POSE

    def _note(self, now: float, fault: str | None) -> None:
        if fault:
            self._calm_at = now + CALM_S
        if fault != self._trouble and (fault or (now >= self._calm_at and self.rests)):
            self._trouble = fault
            self._troubles("servos", fault)

    def _channels(self, pose: Pose) -> dict[str, float]:
        """The eyes make up whatever the real head has not turned."""
        values = {**pose.shapes, **{name: getattr(pose, name) for name in (*ANGLES, "breath")}}
        yaw, pitch, _ = self._turn()
        values["gaze_yaw"] += pose.head_yaw - yaw
        values["gaze_pitch"] += pose.head_pitch - pitch
        return values

    def _turn(self) -> tuple[float, ...]:
        return tuple(joint.position if joint else 0.0 for joint in self._head)

    def _drive(self, now: float, board: Board, link: _Link) -> None:
        try:
            if not link.outputs and link.retry.is_due(now):
                link.outputs = self._connect(board)
                for joint in link.joints:
                    joint.connect(now, link.outputs)
            if link.outputs:
                link.outputs.check()  # or the joints would move on without their servos
                for joint in link.joints:
                    joint.step(now, link.outputs)
                link.retry.worked()
        except Exception as error:  # whatever it was, the other boards must still come to rest
            was_working = not link.retry.trouble
            if was_working and not isinstance(error, OSError):
                log.exception("A servo board failed")
            reason = getattr(error, "strerror", None) or repr(error)
            where = f"{board.address:#x} on I2C bus {board.bus}"
            trouble = f"The servos have stopped. The board at {where} failed: {reason}. {CURE}"
            # One that was working is tried again at once, so that a glitch does not delay the rest.
            link.retry.failed(now, trouble, at_once=was_working)
            self._drop(link)

    def _drop(self, link: _Link) -> None:
        outputs, link.outputs = link.outputs, None
        if outputs:
            with suppress(OSError):
                outputs.close()


@contextmanager
def open_servos(
    settings: ServoSettings,
    data: Path,
    clock: Clock,
    supervisor: Supervisor,
    connect: Connect | None = None,
) -> Iterator[Servos]:
    """With no rig file there is no thread, and the head never turns. `connect` replaces I2C."""
    rig = read_rig(data / Path(settings.rig).expanduser()) if settings.rig else Rig(())
    driver = Driver(rig, connect or partial(Pca9685, clock=clock), clock, supervisor.troubles)
    if not rig.mounts:
        yield driver
        return
    stop = threading.Event()
    run = partial(_run, driver, clock, stop)
    spec = ThreadSpec("servos", run, stop.set, hang_s=HANG_S, stop_s=STOP_LIMIT_S)
    with supervisor.running(spec):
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
