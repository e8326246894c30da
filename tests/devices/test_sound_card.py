"""The real driver, against a stand-in for PyAudio."""

import os
import subprocess
import sys
from contextlib import ExitStack
from types import SimpleNamespace

import numpy as np
import pyaudio
import pytest

from firmware_app.contracts.geometry import geometry_of
from firmware_app.contracts.speech import Speech
from firmware_app.devices import alsa, sound_card
from firmware_app.runtime.supervisor import Supervisor
from firmware_app.runtime.troubles import TroubleList
from tests.modules.capture.space.rig import array
from tests.virtual import ManualClock

ARRAY = {"name": "USB Array (hw:1,0)", "maxInputChannels": 6, "defaultSampleRate": 44_100.0}
HDMI = {"name": "HDMI (hw:0,0)", "maxOutputChannels": 2, "defaultSampleRate": 48_000.0}


class Stream:
    def __init__(self, bench, name, rate, channels, callback):
        self.bench, self.name, self.rate, self.channels = bench, name, rate, channels
        self.callback = callback
        self.dead, self.flags = False, 0

    def close(self):
        self.bench.streams.remove(self)


class PortAudio:
    """Like the real one, it sees only the devices that were there when it started."""

    def __init__(self, bench):
        self.bench = bench
        self.devices = [
            {"index": index, "maxInputChannels": 0, "maxOutputChannels": 0} | device
            for index, device in enumerate(bench.plugged)
        ]

    def get_device_count(self):
        return len(self.devices)

    def get_device_info_by_index(self, index):
        return self.devices[index]

    def get_default_input_device_info(self):
        return next(device for device in self.devices if device["maxInputChannels"])

    def get_default_output_device_info(self):
        return next(device for device in self.devices if device["maxOutputChannels"])

    def open(self, rate, channels, sample_format, stream_callback, **options):
        device = self.devices[options.get("input_device_index", options.get("output_device_index"))]
        full = device["maxInputChannels"] or device["maxOutputChannels"]
        if (rate, channels) != (device["defaultSampleRate"], full):
            raise OSError(-9998, "Invalid number of channels")
        if device.get("refuses"):
            raise OSError(-9994, "Sample format not supported")
        self.bench.opened.append(device["name"])
        self.bench.streams.append(
            Stream(self.bench, device["name"], rate, channels, stream_callback)
        )
        self.bench.streams[-1].block_s = options["frames_per_buffer"] / rate
        return self.bench.streams[-1]

    def terminate(self):
        assert not self.bench.streams


class Bench:
    def __init__(self, monkeypatch, folder, audio):
        self.plugged, self.streams, self.opened, self.heard, self.played = [], [], [], [], []
        self.folder, self.clock, self.troubles = folder, ManualClock(), TroubleList()
        monkeypatch.setattr(pyaudio, "PyAudio", lambda: PortAudio(self))
        monkeypatch.setattr(alsa, "DEVICE_FILES", folder)
        monkeypatch.setattr(alsa, "opens", self.opens)
        self.reference, self.mute = [], None
        self.listener = SimpleNamespace(
            hear=lambda *block: self.heard.append(block),
            played=lambda *block: self.reference.append(block),
        )
        self.card = sound_card.SoundCard(audio, self.clock, Supervisor(self.clock, self.troubles))

    def opens(self, part, name):
        return any(name == device["name"] for device in self.plugged)

    def plug(self, *devices):
        self.plugged = list(devices)
        for file in self.folder.iterdir():
            file.unlink()
        for index in range(len(devices)):
            (self.folder / f"pcm{index}").touch()
        for stream in self.streams:
            stream.dead |= stream.name not in [device["name"] for device in devices]

    def run(self, seconds):
        for _ in range(round(seconds * 10)):
            self.card.check(self.listener)
            for stream in self.streams:
                if not stream.dead and stream.name != self.mute:
                    frames = stream.rate // 10
                    data = np.tile(np.arange(stream.channels, dtype=np.int16) * 1000, frames)
                    times = {"current_time": 7.0, "output_buffer_dac_time": 7.08}
                    block, _ = stream.callback(data.tobytes(), frames, times, stream.flags)
                    self.played += [np.frombuffer(block, np.int16)] if block else []
            self.clock.sleep(0.1)


@pytest.fixture
def bench(monkeypatch, tmp_path, settings):
    with ExitStack() as stack:

        def make(**audio):
            bench = Bench(monkeypatch, tmp_path, settings.audio.model_copy(update=audio))
            stack.callback(bench.card.close)
            return bench

        yield make


def test_a_six_channel_microphone_is_opened_as_it_is(bench):
    bench = bench(microphone_channel=2)
    bench.plug(HDMI, ARRAY)
    bench.run(0.1)
    [(samples, rate)] = bench.heard
    assert (rate, len(samples)) == (44_100, 4410)
    assert samples == pytest.approx(2000 / 32767)
    assert bench.troubles.current == {}


def test_the_output_stays_open_through_silence_and_reports_its_latency(bench):
    bench = bench(volume=1.0)
    bench.plug(HDMI, ARRAY)
    bench.run(120)
    clip = bench.card.speaker.play(Speech(np.full(48_000, 0.5, np.float32), 48_000, ()))
    bench.run(0.1)
    assert bench.opened.count(HDMI["name"]) == 1
    assert len(bench.played) == 1201
    assert set(bench.played[-1]) == {16383}
    assert clip.starts_at == pytest.approx(120.08)


def test_the_listener_is_told_of_every_block_played_silent_ones_too(bench):
    bench = bench(volume=1.0)
    bench.plug(HDMI, ARRAY)
    bench.run(0.2)
    bench.card.speaker.play(Speech(np.full(4800, 0.5, np.float32), 48_000, ()))
    bench.run(0.2)
    assert [(block.max(), rate) for block, rate in bench.reference] == [
        (level, 48_000) for level in (0, 0, 0.5, 0)
    ]


def test_a_replugged_microphone_is_found_again_by_name(bench):
    bench = bench(microphone="usb array")
    bench.plug(HDMI, ARRAY)
    bench.run(1)
    bench.plug(HDMI)
    bench.run(4)
    assert bench.troubles.headline("microphone", "speaker") == "No microphone"
    bench.plug(ARRAY | {"name": "USB Array (hw:2,0)"}, HDMI)
    bench.heard.clear()
    bench.run(2.5)
    assert bench.heard
    assert bench.troubles.current == {}


def test_a_microphone_that_silently_stops_is_reopened(bench, caplog):
    bench = bench()
    bench.plug(HDMI, ARRAY)
    bench.run(1)
    bench.streams[1].dead = True
    bench.heard.clear()
    bench.run(3)
    assert "stopped responding" in caplog.text
    assert bench.heard


@pytest.mark.parametrize("away_s", [0.5, 2.6, 3.7, 61, 125])
@pytest.mark.parametrize("sign", ["its file", "it opens"])
def test_a_microphone_is_back_within_five_seconds_even_in_mid_speech(bench, away_s, sign):
    bench = bench()
    bench.plug(HDMI, ARRAY)
    bench.run(1)
    bench.plug(HDMI)
    bench.run(away_s)
    bench.card.speaker.play(Speech(np.zeros(480_000, np.float32), 48_000, ()))
    if sign == "its file":
        bench.plug(HDMI, ARRAY | {"name": "USB Array (hw:2,0)"})
    else:  # as when a sound server comes back, or another program lets go of it
        bench.plugged.append(ARRAY)
    bench.heard.clear()
    bench.run(4.5)
    assert bench.heard and bench.card.speaker.busy and bench.troubles.current == {}


def test_hdmi_sound_is_found_when_a_screen_is_first_switched_on(
    bench, monkeypatch, tmp_path_factory
):
    monkeypatch.setattr(alsa, "DRM_FOLDER", drm := tmp_path_factory.mktemp("drm"))
    (status := drm / "card1-HDMI-A-1" / "status").parent.mkdir()
    status.write_text("disconnected")
    bench = bench()
    bench.plug(ARRAY)
    bench.run(7)
    bench.plugged.append(HDMI)
    status.write_text("connected")
    bench.run(2.5)
    assert bench.played and bench.troubles.current == {}


def test_a_microphone_that_opens_and_stays_mute_is_said_once_and_leaves_the_speaker_alone(
    bench, caplog
):
    bench = bench()
    bench.plug(HDMI, ARRAY)
    bench.mute = ARRAY["name"]
    bench.run(50)
    assert (len(caplog.records), bench.opened.count(HDMI["name"])) == (1, 2)


def test_a_missing_microphone_is_said_once_and_leaves_the_speaker_alone(bench, caplog):
    bench = bench()
    bench.plug(HDMI)
    bench.run(50)
    assert len(caplog.records) == 1
    assert bench.opened == [HDMI["name"]]


def test_a_wrong_name_lists_the_right_ones(bench):
    bench = bench(speaker="jack")
    bench.plug(HDMI, ARRAY)
    bench.run(0.1)
    assert "choose from 'HDMI'" in bench.troubles.current["speaker"]


def test_without_a_speaker_the_lips_and_captions_still_have_a_clock(bench):
    bench = bench()
    clip = bench.card.speaker.play(Speech(np.zeros(22_050, np.float32), 22_050, ()))
    bench.run(0.9)
    assert bench.card.speaker.busy
    bench.run(0.3)
    assert not bench.card.speaker.busy
    assert clip.starts_at == pytest.approx(0.1)


def with_array(bench, preset, *devices):
    raw, reference = [], []
    listener = SimpleNamespace(
        geometry=geometry_of(array(preset=preset)),
        hear=lambda *block: raw.append(block),
        played=lambda *block: reference.append(block),
    )
    bench.plug(*devices)
    bench.card.close()  # the test does the watching, in place of the card's thread
    bench.card.start(bench.listener, listener)
    bench.run(0.1)
    return raw, reference


@pytest.mark.parametrize(
    ("preset", "channels"), [("respeaker-4-usb", [1, 2, 3, 4]), ("respeaker-xvf3800", [2, 3, 4, 5])]
)
def test_an_arrays_raw_channels_reach_a_second_listener(bench, preset, channels):
    bench = bench()
    [(block, rate)], reference = with_array(bench, preset, HDMI, ARRAY)
    assert (block.shape, rate) == ((4410, 4), 44_100)
    assert block[7] * 32767 == pytest.approx(np.array(channels) * 1000)
    assert not bench.heard[0][0].any()
    assert (len(reference), bench.troubles.current) == (1, {})


def test_too_few_channels_are_reported_and_hearing_goes_on_until_the_array_is_plugged_in(bench):
    bench = bench()
    raw, _ = with_array(bench, "respeaker-4-usb", HDMI, ARRAY | {"maxInputChannels": 2})
    assert (len(bench.heard), raw, list(bench.troubles.current)) == (1, [], ["array"])
    assert "gives 2 of the 6 channels" in bench.troubles.current["array"]
    bench.plug(HDMI)
    bench.run(4)
    bench.plug(HDMI, ARRAY)
    bench.run(2.5)
    assert raw
    assert bench.troubles.current == {}


# A Pi with a USB microphone as card 0, as PortAudio lists it: raw devices first.
WEBCAM = {"name": "C920: USB Audio (hw:0,0)", "maxInputChannels": 2, "defaultSampleRate": 32_000.0}
RAW_HDMI = HDMI | {"name": "vc4-hdmi-0: MAI PCM i2s-hifi-0 (hw:1,0)", "refuses": True}
CONVERTED_HDMI = HDMI | {"name": "vc4-hdmi-0"}
PI = (WEBCAM, RAW_HDMI, WEBCAM | {"name": "sysdefault"}, CONVERTED_HDMI)
XVF = "reSpeaker XVF3800 4-Mic Array: USB Audio"
XVF3800 = (ARRAY | {"name": f"{XVF} (hw:3,0)"}, HDMI | {"name": f"{XVF} (hw:3,0)"})


def in_use(bench):
    return [bench.card.connected(part).in_use for part in ("microphone", "speaker")]


@pytest.fixture
def amixer(tmp_path_factory, monkeypatch):
    """It notes its arguments and its orders."""
    tool = tmp_path_factory.mktemp("bin") / "amixer"
    tool.write_text(
        """#!/bin/sh
[ "$3" = controls ] || { echo "$@"; cat; exit; } >>"$0.log"
echo "numid=1,iface=PCM,name='Playback Channel Map'
numid=6,iface=MIXER,name='PCM Playback Volume',index=1
numid=8,iface=MIXER,name='Headset Capture Switch'
numid=10,iface=MIXER,name='Headset Capture Volume'"
"""
    )
    tool.chmod(0o755)
    monkeypatch.setenv("PATH", str(tool.parent), prepend=":")
    return tool.with_suffix(".log")


@pytest.mark.parametrize("speaker", ["", "hdmi"])
def test_a_pis_hdmi_is_opened_through_its_converter(bench, amixer, speaker):
    bench = bench(speaker=speaker)
    bench.plug(*PI)
    bench.run(0.1)
    assert (in_use(bench), bench.troubles.current) == (["C920: USB Audio", "vc4-hdmi-0"], {})
    assert bench.card.connected("microphone").choices == ("C920: USB Audio",)
    assert not amixer.exists()


def test_the_real_portaudio_lists_the_converter_of_a_card_that_is_there(tmp_path):
    """ALSA's own files are replaced by one in which only the second HDMI card exists."""
    (cards := tmp_path / "alsa.conf").write_text(
        """pcm.cards.vc4hdmi1.type null
pcm.sysdefault {
    @args [ CARD ]
    @args.CARD.type string
    type plug
    slave.pcm { @func concat strings [ "cards." $CARD ] }
}
cards.vc4hdmi1.type null"""
    )
    program = """from firmware_app.devices import sound_choice, streams
audio = streams.Devices(None, None).audio
for part in ("speaker", "microphone"):
    print([n for n in sound_choice.offered(audio, part) if "vc4" in n])"""
    given = os.environ | {"ALSA_CONFIG_PATH": str(cards)}
    listed = subprocess.check_output([sys.executable, "-c", program], env=given, text=True)
    assert listed.splitlines() == ["['vc4-hdmi-1']", "[]"]


def test_an_output_that_refuses_or_stays_mute_gives_way_to_the_next(bench):
    bench = bench()
    jack = HDMI | {"name": "Jack (hw:2,0)"}
    bench.plug(WEBCAM, HDMI | {"refuses": True}, jack, CONVERTED_HDMI)
    bench.mute = jack["name"]
    bench.run(1)
    assert in_use(bench)[1] == "Jack"
    bench.run(5)
    assert (in_use(bench)[1], bench.troubles.current) == ("vc4-hdmi-0", {})


def test_a_known_array_is_taken_up_when_plugged_in_and_its_mixer_is_opened(bench, amixer):
    bench = bench()
    bench.plug(*PI)
    bench.run(1)
    bench.plug(*PI, *XVF3800)
    bench.run(2.5)
    assert in_use(bench) == [XVF, XVF]
    orders = ["-c 3 --stdin", "cset numid=6 100%", "cset numid=8 on", "cset numid=10 100%"]
    assert amixer.read_text().splitlines()[:4] == orders


def test_a_choice_applies_at_once_and_a_new_volume_opens_nothing(bench, amixer, settings):
    bench = bench()
    bench.plug(*PI, *XVF3800)
    bench.run(1)
    bench.card.choose(settings.audio.model_copy(update={"volume": 0.1}))
    bench.run(1)
    assert len(bench.opened) == 2
    bench.card.choose(settings.audio.model_copy(update={"speaker": "vc4-hdmi-0"}))
    bench.run(0.1)
    assert in_use(bench) == [XVF, "vc4-hdmi-0"]


def test_dropouts_lengthen_the_blocks_and_are_reported_if_that_does_not_help(bench):
    bench = bench()
    bench.plug(HDMI, ARRAY)

    def speaker():
        return next(each for each in bench.streams if each.name == HDMI["name"])

    def drops(times, every_s):
        for _ in range(times):
            bench.run(every_s)
            speaker().flags = pyaudio.paOutputUnderflow
            bench.run(0.1)
            speaker().flags = 0
        bench.run(0.3)
        return speaker().block_s, list(bench.troubles.current)

    assert drops(8, 30) == (0.01, [])
    bench.run(60)
    assert [drops(5, 1) for _ in range(3)] == [(0.02, []), (0.04, []), (0.04, ["speaker sound"])]
    bench.run(60)
    assert (bench.troubles.current, bench.opened.count(ARRAY["name"])) == ({}, 1)
