import sys
from types import SimpleNamespace

import pytest
from gpiozero import Device, InputDevice
from gpiozero.pins.mock import MockFactory

from firmware_app.contracts.settings import Buttons
from firmware_app.devices.gpio import open_buttons
from firmware_app.runtime.troubles import TroubleList
from tests.runtime.faults.rig import until

BOTH = Buttons(talk=17, mute=27)


@pytest.fixture
def pins(monkeypatch):
    factory = MockFactory()
    factory.reset()  # pins are shared by every factory
    monkeypatch.setattr(Device, "pin_factory", factory)
    yield factory
    factory.close()


@pytest.fixture
def microphone():
    calls = []
    return SimpleNamespace(calls=calls, hold=calls.append, toggle_mute=lambda: calls.append("mute"))


def test_grounding_a_line_holds_or_mutes(pins, microphone):
    troubles = TroubleList()
    with open_buttons(BOTH, microphone, troubles):
        for pin in (pins.pin(17), pins.pin(27), pins.pin(27)):
            assert pin.pull == "up" and 0 < pin.bounce <= 0.05
            pin.drive_low()
            pin.drive_high()
    assert (microphone.calls, troubles.current) == ([True, False, "mute", "mute"], {})


def test_closing_lets_go_and_frees_the_lines(pins, microphone):
    troubles = TroubleList()
    for _ in range(2):
        with open_buttons(BOTH, microphone, troubles):
            pins.pin(17).drive_low()
        pins.pin(27).drive_low()
    assert (microphone.calls, troubles.current) == ([True, False] * 2, {})


def test_a_line_that_is_taken_is_reported_and_the_other_button_works(pins, microphone):
    troubles = TroubleList()
    with open_buttons(Buttons(talk=17, mute=17), microphone, troubles):
        pins.pin(17).drive_low()
        assert microphone.calls == [True]
    (line,) = troubles.current.values()
    assert line.startswith("No mute button. GPIO 17") and "\n" not in line


def test_a_line_that_comes_free_is_taken_up(pins, microphone, monkeypatch):
    monkeypatch.setattr("firmware_app.devices.gpio.RETRY_S", 0.01)
    troubles, rival = TroubleList(), InputDevice(17)
    with open_buttons(BOTH, microphone, troubles):
        assert list(troubles.current) == ["talk button"]
        rival.close()
        until(lambda: not troubles.current)
        pins.pin(17).drive_low()
        assert microphone.calls == [True]


def test_a_machine_with_no_pin_library_runs_on_without_warnings(monkeypatch, microphone, recwarn):
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    monkeypatch.setattr(Device, "pin_factory", None)
    for library in ("lgpio", "rpigpio", "pigpio", "native"):
        monkeypatch.setitem(sys.modules, f"gpiozero.pins.{library}", None)
    troubles = TroubleList()
    with open_buttons(BOTH, microphone, troubles):
        assert list(troubles.current) == ["talk button", "mute button"]
    assert "install lgpio" in troubles.current["talk button"]
    assert (microphone.calls, recwarn.list) == ([], [])


def test_gpiozero_is_needed_only_when_a_line_is_set(monkeypatch, microphone):
    monkeypatch.setitem(sys.modules, "gpiozero", None)
    for talk, reported in ((0, []), (17, ["talk button"])):
        troubles = TroubleList()
        with open_buttons(Buttons(talk=talk, mute=0), microphone, troubles):
            assert list(troubles.current) == reported
