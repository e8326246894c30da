"""Against stand-ins for OpenCV's capture, smbus2 and gpiozero's pins, and SDL's dummy driver."""

import itertools
import time
from unittest.mock import MagicMock

import cv2
import numpy as np
import pytest
import smbus2
from gpiozero import Device
from gpiozero.pins.mock import MockFactory, MockPin

from firmware_app import bundled
from firmware_app.admin.doctor.devices import check_camera, check_gpio, check_screen, check_servos
from firmware_app.contracts.servos import Rig
from firmware_app.devices import camera
from firmware_app.devices.replayed.camera import empty_room
from firmware_app.devices.servos.rig_file import read_rig
from firmware_app.runtime.clock import SystemClock
from tests.devices.servos.chip import Bench

PUPPET = read_rig(bundled.CONFIG / "rigs/animatronic.toml")
BLACK = np.zeros((360, 640, 3), np.uint8)


@pytest.mark.parametrize(
    ("pictures", "grade", "words"),
    [
        ([BLACK] * 10 + [empty_room()], "ok", "640 by 360"),
        ([BLACK], "warning", "Light the room"),
        ([BLACK + 150], "warning", "is covered"),
        ([], "warning", "video group"),
    ],
)
def test_the_camera(monkeypatch, tmp_path, chosen, expect, pictures, grade, words):
    frames = itertools.chain(pictures, itertools.cycle(pictures[-1:]))
    capture = MagicMock(spec=cv2.VideoCapture)
    capture.isOpened.return_value, capture.get.return_value = bool(pictures), 0
    capture.grab.side_effect = lambda: time.sleep(0.001) or True
    capture.retrieve.side_effect = lambda: (True, next(frames))
    monkeypatch.setattr(cv2, "VideoCapture", MagicMock(return_value=capture))
    settings = chosen(camera={"source": str(tmp_path)}).camera
    expect(check_camera(settings, SystemClock()), "camera", grade, words)


@pytest.mark.parametrize(("source", "words"), [("auto", "There is none"), ("off", "switched off")])
def test_having_no_camera_is_no_fault(monkeypatch, tmp_path, chosen, expect, source, words):
    monkeypatch.setattr(camera, "VIDEO_DEVICES", tmp_path)
    settings = chosen(camera={"source": source}).camera
    expect(check_camera(settings, SystemClock()), "camera", "note", words)


@pytest.mark.parametrize(
    ("driver", "properties", "grade", "words"),
    [
        ("dummy", "2", "ok", "800 by 480, with touch"),
        ("dummy", "5", "note", "its USB cable"),
        ("absent", "2", "warning", "video, render and input groups"),
    ],
)
def test_the_screen(monkeypatch, chosen, root, expect, driver, properties, grade, words):
    monkeypatch.setenv("SDL_VIDEODRIVER", driver)
    board = root({"sys/class/input/input3/properties": properties})
    display = chosen(display={"fullscreen": False}).display
    expect(check_screen(display, board), "screen", grade, words)


@pytest.fixture
def i2c(monkeypatch, tmp_path):
    monkeypatch.setattr(smbus2, "SMBus", (bench := Bench(tmp_path)).bus)
    return bench


def test_each_servo_board_is_asked_and_none_is_written_to(i2c, expect):
    before, i2c.second.unplugged = bytes(i2c.chip.registers), True
    neck, face = check_servos(PUPPET)
    expect([neck], "servos", "ok", "at 0x40")
    expect([face], "servos", "warning", "jaw, at 0x41 on /dev/i2c-1, does not answer")
    assert bytes(i2c.chip.registers) == before and not i2c.opened


def test_a_bus_that_is_forbidden_or_off(i2c, expect):
    i2c.chip.errors.append(PermissionError())
    expect([next(check_servos(PUPPET))], "servos", "warning", "i2c group")
    i2c.chips.clear()
    expect([next(check_servos(PUPPET))], "servos", "warning", "Turn on I2C")


@pytest.fixture
def pins(monkeypatch):
    factory = MockFactory()
    factory.reset()
    monkeypatch.setattr(Device, "pin_factory", factory)
    yield factory
    factory.close()


class Grounded(MockPin):
    def _get_state(self):
        return False


class NeverDriven(MockPin):
    def _set_function(self, value):
        assert value == "input"
        super()._set_function(value)


def test_a_stuck_button_is_found_and_no_line_is_driven(pins, chosen, expect):
    pins.pin(27, pin_class=Grounded)
    pins.pin(22, pin_class=NeverDriven)
    settings = chosen(buttons={"talk": 17, "mute": 27}, lines={"door": {"gpio": 22}})
    talk, mute, door = check_gpio(settings, Rig(()))
    expect([talk], "buttons", "ok", "talk button on GPIO 17")
    expect([mute], "buttons", "warning", "reads as pressed")
    expect([door], "lines", "ok", "door line on GPIO 22")


def test_a_line_that_is_taken(pins, chosen, expect):
    settings = chosen(buttons={"talk": 17, "mute": 17}, lines={"bell": {"gpio": 3}})
    findings = list(check_gpio(settings, PUPPET))
    expect(findings, "buttons", "warning", "No mute button")
    expect(findings, "lines", "warning", "I2C")
