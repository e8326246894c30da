import os
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest
from gpiozero import Device, InputDevice
from gpiozero.pins.mock import MockFactory

from firmware_app.contracts.settings import Buttons
from firmware_app.devices import gpio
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
    monkeypatch.setitem(sys.modules, "lgpio", None)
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


@pytest.fixture
def chips(monkeypatch, tmp_path):
    """gpiozero's real driver, on a stand-in for lgpio and a Pi 5."""
    lgpio, labels = MagicMock(), {}
    lgpio.gpiochip_open = lambda number: 100 + number
    lgpio.gpio_get_chip_info = lambda handle: [0, 54, "gpiochip", labels[handle - 100]]
    monkeypatch.setitem(sys.modules, "lgpio", lgpio)
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    monkeypatch.setattr(Device, "pin_factory", None)
    monkeypatch.setattr("gpiozero.pins.local.get_pi_revision", lambda: 0xD04170)
    monkeypatch.setattr(gpio, "CHIPS", tmp_path)

    def chips(numbered):
        labels.update(numbered)
        for number in numbered:
            (tmp_path / f"gpiochip{number}").touch()
        return lgpio

    yield chips
    if Device.pin_factory:
        Device.pin_factory.close()
    sys.modules.pop("gpiozero.pins.lgpio", None)


@pytest.mark.parametrize("header", [0, 4, 15])
def test_the_header_is_found_by_its_label_whatever_its_number(chips, microphone, header):
    lgpio = chips(
        {11: "gpio-brcmstb@107d508500", 12: "gpio-brcmstb@107d517c00", header: "pinctrl-rp1"}
    )
    with open_buttons(Buttons(talk=17, mute=0), microphone, troubles := TroubleList()):
        assert troubles.current == {}
    assert {call.args[:2] for call in lgpio.gpio_claim_input.call_args_list} == {(100 + header, 17)}


def test_a_chip_that_is_missing_or_forbidden_gives_the_true_reason(chips, microphone, monkeypatch):
    def trouble():
        with open_buttons(Buttons(talk=17, mute=0), microphone, troubles := TroubleList()):
            return troubles.current["talk button"]

    chips({0: "tegra234-gpio"})
    assert trouble().endswith("no Raspberry Pi header. Take it out of [buttons].")
    monkeypatch.setattr(os, "access", lambda *_: False)
    assert trouble().endswith("gpiochip0. Put this user in the gpio group.")
