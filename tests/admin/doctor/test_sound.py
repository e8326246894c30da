"""The real streams and canceller, against a stand-in for PyAudio with air between its devices."""

from types import SimpleNamespace

import numpy as np
import pyaudio
import pytest

from firmware_app.admin.doctor.sound import check_sound
from firmware_app.contracts.geometry import geometry_of
from tests.devices.test_sound_card import PortAudio
from tests.virtual import ManualClock

RATE, BLOCK = 16_000, 320
MICROPHONE = {"name": "USB Mic", "maxInputChannels": 1, "defaultSampleRate": float(RATE)}
ARRAY = MICROPHONE | {"maxInputChannels": 6}
SPEAKER = {"name": "HDMI", "maxOutputChannels": 1, "defaultSampleRate": float(RATE)}


class Air(ManualClock):
    """Sound moves while the doctor waits."""

    def __init__(self, plugged=(MICROPHONE, SPEAKER), **how):
        super().__init__()
        self.plugged, self.streams, self.opened = plugged, [], []
        usual = {"gain": 0.5, "delay_ms": 80, "noise": 0.001, "stalled": "", "copies": False}
        self.how = SimpleNamespace(**usual | {"late_gain": 0} | how)
        self.played = np.zeros(RATE)
        self._random = np.random.default_rng(1)

    def sleep(self, seconds):
        how, times = self.how, {"current_time": 0, "output_buffer_dac_time": 0}
        for _ in range(round(seconds * RATE / BLOCK)):
            working = {each.name: each for each in self.streams if each.name != how.stalled}
            block = bytes(2 * BLOCK)
            if speaker := working.get("HDMI"):
                block = speaker.callback(None, BLOCK, times, 0)[0]
            self.played = np.append(self.played[-RATE:], np.frombuffer(block, np.int16) / 32767)
            if microphone := working.get("USB Mic"):
                echo = self.played[: -how.delay_ms * RATE // 1000][-BLOCK:, None]
                hiss = self._random.normal(0, how.noise, (BLOCK, microphone.channels))
                if how.copies:
                    hiss[:] = hiss[:, :1]
                heard = how.gain * echo + how.late_gain * self.played[:BLOCK, None] + hiss
                data = (heard.clip(-1, 1) * 32767).astype(np.int16).tobytes()
                microphone.callback(data, BLOCK, times, 0)


@pytest.fixture
def found(monkeypatch, chosen):
    def found(air, quick=False, **tables):
        monkeypatch.setattr(pyaudio, "PyAudio", lambda: PortAudio(air))
        settings = chosen(**tables)
        findings = list(check_sound(settings, geometry_of(settings.array), air, quick))
        assert not air.streams
        return findings

    return found


def test_it_measures_the_delay_the_level_and_what_the_canceller_leaves(found, expect):
    findings = found(Air(gain=0.5, delay_ms=130), audio={"volume": 1.0})
    assert expect(findings, "microphone", "ok", "USB Mic").figures["room_db"] == pytest.approx(
        -60, abs=1
    )
    expect(findings, "speaker", "ok", "HDMI")
    figures = expect(findings, "echo", "ok", "after 130 ms").figures
    assert figures["echo_db"] == pytest.approx(20 * np.log10(0.15 * 0.5), abs=1)
    assert figures["left_db"] < -55


@pytest.mark.parametrize(
    ("air", "tables", "check", "grade", "words"),
    [
        ({"plugged": [SPEAKER]}, {}, "microphone", "warning", "Plug one in"),
        ({"plugged": [MICROPHONE]}, {}, "speaker", "warning", "Plug one in"),
        ({"plugged": []}, {}, "echo", "note", "Not measured"),
        ({}, {"audio": {"microphone": "Yeti"}}, "microphone", "warning", "choose from 'USB Mic'"),
        ({}, {"audio": {"volume": 0}}, "speaker", "warning", "Raise audio.volume"),
        ({"stalled": "USB Mic"}, {}, "microphone", "warning", "gives no sound"),
        ({"stalled": "HDMI"}, {}, "speaker", "warning", "stops taking sound"),
        ({"gain": 0, "noise": 0}, {}, "microphone", "warning", "Unmute"),
        ({"noise": 0.05}, {}, "microphone", "warning", "hold-to-talk"),
        ({"gain": 0}, {}, "echo", "warning", "did not hear"),
        ({"gain": 8}, {}, "echo", "warning", "overloads"),
        ({"delay_ms": 800}, {}, "echo", "warning", "not Bluetooth"),
        ({"gain": 0.002}, {"hearing": {"echo": "hardware"}}, "echo", "ok", "own canceller"),
        ({}, {"hearing": {"echo": "hardware"}}, "echo", "warning", "into the microphone's board"),
        ({}, {"hearing": {"echo": "half_duplex"}}, "echo", "note", "visitors can interrupt"),
        ({"gain": 8}, {"hearing": {"echo": "half_duplex"}}, "echo", "ok", "does not listen"),
        ({"delay_ms": 500}, {"hearing": {"echo": "half_duplex"}}, "echo", "warning", "_ms to 800"),
    ],
)
def test_each_finding(found, expect, air, tables, check, grade, words):
    expect(found(Air(**air), **tables), check, grade, words)


def test_a_room_that_rings_longer_than_the_filter_leaves_an_echo(found, expect):
    expect(found(Air(late_gain=0.4)), "echo", "warning", "may interrupt itself")


@pytest.mark.parametrize(
    ("air", "grade", "words"),
    [
        ({"plugged": [ARRAY]}, "ok", "4 capsules"),
        ({"plugged": [ARRAY], "copies": True}, "warning", "copies of another"),
        ({"plugged": [MICROPHONE]}, "warning", "1 of the 6 channels"),
    ],
)
def test_the_array(found, expect, air, grade, words):
    expect(found(Air(**air), array={"preset": "respeaker-4-usb"}), "array", grade, words)


def test_quick_opens_the_devices_and_plays_nothing(found, expect):
    expect(found(air := Air(), quick=True), "echo", "note", "--quick")
    assert sorted(air.opened) == ["HDMI", "USB Mic"] and not air.played.any()
