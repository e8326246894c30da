import errno
import inspect
import math
import threading
import time
from itertools import pairwise
from unittest.mock import patch

import pytest
import smbus2
from hypothesis import given
from hypothesis import settings as limits
from hypothesis import strategies as st

from firmware_app.contracts.face import Pose
from firmware_app.contracts.hardware_settings import ServoSettings
from firmware_app.devices.replayed.recorded import RecordedBoards
from firmware_app.devices.servos.driver import open_servos
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.supervisor import Supervisor, supervising
from tests.devices.servos.chip import Bench, Bus

PAN = """
[servos.pan]
follows = "head_yaw"
output = 3
ends = [-90, 90]
ends_us = [600, 2400]
"""  # 10 µs a degree
TWO_BOARDS = f"""
[boards.a]
[boards.b]
address = 0x41
{PAN}board = "a"
[servos.jaw]
follows = "jawOpen"
board = "b"
output = 15
ends_us = [1000, 2000]
"""
TURNED = Pose({"jawOpen": 1.0}, head_yaw=40)


def near(pulse_us):
    return pytest.approx(pulse_us, abs=5)


def test_the_stand_in_has_the_calls_of_the_library():
    for name, call in inspect.getmembers(Bus, inspect.isfunction):
        if not name.startswith("_"):
            ours = list(inspect.signature(call).parameters)
            assert (
                list(inspect.signature(getattr(smbus2.SMBus, name)).parameters)[: len(ours)] == ours
            )


@pytest.mark.parametrize(("hz", "prescale"), [(50, 121), (60, 101), (200, 0x1E), (333, 17)])
def test_the_board_is_set_up_and_starts_at_rest(bench, hz, prescale):
    bench.start(f"[boards.a]\nfrequency_hz = {hz}\n{PAN}")
    assert bench.chip.registers[0xFE] == prescale
    assert [bench.chip.pulse_us(n) for n in range(16)] == [None] * 3 + [near(1500)] + [None] * 12
    bench.run(5)  # while the models load, no poses come
    assert bench.trouble is None


@pytest.mark.parametrize(
    ("keys", "yaw", "pulse_us"),
    [
        ("", 30, 1800),
        ("inverted = true", 30, 1200),
        ("rest_us = 1410", 0, 1410),
        ("rest_us = 1410", 45, 1905),
        ("rest_us = 1410", -45, 1005),
        ("rest_us = 1410\ninverted = true", 45, 1005),
        ("travel = [-10, 20]", 80, 1700),
        ("travel = [-10, 20]\ninverted = true", -80, 1600),
    ],
)
def test_calibration_inversion_and_travel(bench, keys, yaw, pulse_us):
    bench.start(PAN + keys)
    bench.run(1, Pose(head_yaw=yaw))
    assert bench.chip.pulse_us(3) == near(pulse_us)


def test_several_servos_follow_one_channel(bench):
    twin = PAN.replace("pan", "twin").replace("= 3", "= 4") + "inverted = true"
    bench.start(PAN + twin)
    bench.run(1, Pose(head_yaw=20))
    assert (bench.chip.pulse_us(3), bench.chip.pulse_us(4)) == (near(1700), near(1300))


def test_the_eyes_make_up_what_the_neck_cannot_turn(bench):
    eyes = PAN.replace("pan", "eyes").replace("= 3", "= 4").replace("head_", "gaze_")
    bench.start(PAN + "travel = [-10, 10]" + eyes)
    bench.run(1, Pose(head_yaw=25, gaze_yaw=5))
    assert (bench.chip.pulse_us(3), bench.chip.pulse_us(4)) == (near(1600), near(1700))


def test_jitter_is_ignored_and_a_still_servo_is_released_until_it_is_needed(bench):
    driver = bench.start(PAN + "release_s = 0.5")
    bench.run(1, Pose(head_yaw=20))
    bench.run(1, frame=lambda now: driver.follow(Pose(head_yaw=20 + math.sin(40 * now))))
    assert bench.chip.pulse_us(3) is None
    assert bench.chip.history[3][-1][0] < 1
    bench.run(0.2, Pose(head_yaw=25))
    assert bench.chip.pulse_us(3) == near(1750)


def test_parked_servos_rest_with_no_trouble_and_take_up_again_gently(bench):
    driver = bench.start(TWO_BOARDS + "release_s = 0.5")
    bench.run(1, TURNED)
    driver.park()
    bench.run(5)
    assert (bench.chip.pulse_us(3), bench.second.pulse_us(15)) == (near(1500), None)
    assert bench.trouble is None
    bench.run(1, TURNED)
    pulses = [pulse_us for _, pulse_us in bench.chip.history[3] if pulse_us]
    assert pulses[-1] == near(1900) and max(abs(b - a) for a, b in pairwise(pulses)) < 30


def test_the_angles_are_those_given_at_the_time_and_not_those_asked_for(bench):
    tilt = PAN.replace("pan", "tilt").replace("= 3", "= 4").replace("yaw", "pitch")
    driver = bench.start(PAN + "speed = 20\ninverted = true" + tilt + "travel = [-5, 5]")
    bench.run(25, frame=lambda now: driver.follow(Pose(head_yaw=80 * math.sin(now), head_pitch=9)))
    for at, pulse_us in bench.chip.history[3][10::37]:
        assert driver.angles(at + 0.005) == pytest.approx(((1500 - pulse_us) / 10, 5), abs=0.3)
    assert driver.angles(-5) == (0, 0)


BREAKAGES = {
    "no poses": lambda bench: bench.run(1.5),
    "nan": lambda bench: bench.run(0.5, Pose(head_yaw=40, head_roll=math.nan)),
    "infinite": lambda bench: bench.run(0.5, Pose({"jawOpen": math.inf}, head_yaw=40)),
    "not a number": lambda bench: bench.run(0.5, Pose({"jawOpen": None}, head_yaw=40)),
    "glitch": lambda bench: bench.chip.errors.append(OSError(errno.EIO, "I/O error")),
    "exception": lambda bench: bench.chip.errors.append(RuntimeError("surprise")),
    "power dip": lambda bench: bench.chip.switch_on(),
}


@pytest.mark.parametrize("breakage", BREAKAGES.values(), ids=BREAKAGES)
def test_a_fault_is_reported_and_brings_all_to_rest_and_then_they_follow_again(bench, breakage):
    bench.start(TWO_BOARDS)
    bench.run(1.5, TURNED)
    breakage(bench)
    while not bench.trouble:
        assert bench.clock.now < 2.7
        bench.run(0.02, TURNED)
    bench.run(0.5, TURNED)
    assert (bench.chip.pulse_us(3), bench.second.pulse_us(15)) == (near(1500), near(1000))
    bench.run(1.5, TURNED)
    assert bench.trouble is None
    assert (bench.chip.pulse_us(3), bench.second.pulse_us(15)) == (near(1900), near(2000))
    assert len(bench.opened) == 2


def test_an_unplugged_board_is_named_and_the_others_rest_until_it_is_back(bench):
    driver = bench.start(TWO_BOARDS)
    bench.run(1, TURNED)
    bench.chip.unplugged = True
    bench.run(5, Pose({"jawOpen": 1.0}, head_yaw=-40))
    assert "0x40 on I2C bus 1 failed: Remote I/O error" in bench.trouble
    assert bench.second.pulse_us(15) == near(1000)
    assert driver.angles(bench.clock.now) == (40, 0)  # it has been given nothing since
    assert len(bench.opened) == 1
    bench.chip.unplugged = False
    bench.run(3, TURNED)
    assert (bench.trouble, bench.second.pulse_us(15)) == (None, near(2000))


def test_a_missing_bus_is_reported_and_tried_again(bench):
    bench.start(f"[boards.a]\nbus = 7\n{PAN}")
    assert "bus 7" in bench.trouble and "I2C is on" in bench.trouble
    bench.chips[7, 0x40] = bench.chip
    bench.run(3, TURNED)
    assert (bench.trouble, bench.chip.pulse_us(3)) == (None, near(1900))


@pytest.mark.parametrize("keys", ["", "release_s = 0.2\ninverted = true"])
def test_after_a_crash_it_goes_to_rest_gently_from_where_it_was_left(bench, keys):
    bench.start(PAN + keys)
    bench.run(1, TURNED)
    bench.start(PAN + keys)
    bench.run(0.3)
    pulses = [pulse_us for _, pulse_us in bench.chip.history[3] if pulse_us]
    assert pulses[-1] == near(1500)
    assert max(abs(b - a) for a, b in pairwise(pulses)) < 30


@limits(derandomize=True, max_examples=60, deadline=None)
@given(
    travel=st.tuples(st.floats(-90, 60), st.floats(5, 180)),
    speed=st.floats(20, 600),
    rest_us=st.integers(1200, 1800),
    inverted=st.booleans(),
    hz=st.integers(40, 330),
    script=st.lists(
        st.tuples(
            st.floats(-120, 120) | st.floats(),
            st.integers(1, 40),
            st.sampled_from(["follow"] * 4 + ["listen", "stall", "glitch", "dip", "unplug"]),
        ),
        min_size=3,
        max_size=15,
    ),
)
def test_nothing_takes_a_servo_beyond_its_travel_or_speed(
    tmp_path_factory, travel, speed, rest_us, inverted, hz, script
):
    low, high = travel[0], min(90, sum(travel))
    bench = Bench(tmp_path_factory.getbasetemp())
    rest = min(max(low, -30), high) if low > -90 else (low + high) / 2
    with patch("smbus2.SMBus", bench.bus):
        driver = bench.start(
            f"[boards.a]\nfrequency_hz = {hz}\n{PAN}travel = [{low}, {high}]\nspeed = {speed}\n"
            f"rest = {rest}\nrest_us = {rest_us}\ninverted = {str(inverted).lower()}\n"
        )
        for yaw, steps, event in script:
            bench.chip.unplugged = event == "unplug"
            bench.chip.errors += [OSError(errno.EIO, "I/O error")] * (event == "glitch")
            bench.clock.sleep(steps / 10 * (event == "stall"))
            if event == "dip":
                bench.chip.switch_on()
            driver.follow(Pose(head_yaw=yaw), listening=event == "listen")
            bench.run(steps / 50)

    def degrees(pulse_us):
        end = 90 if (pulse_us > rest_us) != inverted else -90
        return rest + (end - rest) * (pulse_us - rest_us) / (
            (2400 if pulse_us > rest_us else 600) - rest_us
        )

    sent = [(at, degrees(pulse_us)) for at, pulse_us in bench.chip.history[3]]
    assert sent and all(low - 1e-6 <= angle <= high + 1e-6 for _, angle in sent)
    step_deg = 1e6 / hz / 4096 * 180 / 600  # the most that one of the board's steps can be
    for (before_s, before), (after_s, after) in pairwise(sent):
        assert abs(after - before) <= speed * min(after_s - before_s + 0.002, 0.04) + 2 * step_deg


class HastyClock(SystemClock):
    def monotonic(self):
        return 5 * time.monotonic()

    def sleep(self, seconds):
        time.sleep(seconds / 5)


def turn(servos, clock):
    for _ in range(5000):
        servos.follow(TURNED)
        if servos.angles(clock.monotonic()) == (40, 0):
            return
        time.sleep(0.002)
    pytest.fail("it never turned")


@pytest.mark.parametrize("ending", [KeyboardInterrupt, RuntimeError])
def test_however_it_ends_they_are_left_at_rest(bench, ending):
    (bench.folder / "rig.toml").write_text(TWO_BOARDS + "release_s = 60")
    clock = bench.chip._clock = bench.second._clock = HastyClock()
    with (
        pytest.raises(ending),
        supervising(clock, bench.troubles) as supervisor,
        open_servos(ServoSettings(rig="rig.toml"), bench.folder, clock, supervisor) as servos,
    ):
        turn(servos, clock)
        bench.chip.errors.append(OSError(errno.EIO, "I/O error"))
        raise ending
    assert bench.chip.pulse_us(3) == near(1500)
    assert [pulse_us for _, pulse_us in bench.second.history[15][-2:]] == [near(1000), None]
    assert not bench.opened


def test_a_bus_that_hangs_does_not_hold_up_the_face(bench):
    (bench.folder / "rig.toml").write_text(PAN)
    clock, hung, freed = HastyClock(), threading.Event(), threading.Event()
    boards = RecordedBoards(clock)

    def connect(board):
        hung.set()
        freed.wait(30)
        return boards(board)

    with (
        supervising(clock, bench.troubles) as supervisor,
        open_servos(
            ServoSettings(rig="rig.toml"), bench.folder, clock, supervisor, connect
        ) as servos,
    ):
        assert hung.wait(30)
        assert (servos.follow(TURNED), servos.angles(clock.monotonic())) == (TURNED, (0, 0))
        assert not boards.sent
        freed.set()
        turn(servos, clock)
    assert max(sent.pulse_us for sent in boards.sent) == near(1900)
    assert boards.sent[-1].pulse_us == near(1500)


def test_without_a_rig_nothing_is_started_and_nothing_turns(bench, settings):
    with open_servos(
        settings.body, bench.folder, bench.clock, Supervisor(bench.clock, bench.troubles)
    ) as servos:
        assert "servos" not in [thread.name for thread in threading.enumerate()]
        assert (servos.follow(TURNED), servos.angles(1)) == (TURNED, (0, 0))
    assert not bench.chip.history
