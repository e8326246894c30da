"""Opens the microphone and the loudspeaker as the appliance does, listens, and plays the probe."""

from collections.abc import Iterator
from contextlib import ExitStack
from typing import cast

import numpy as np
import pyaudio

from firmware_app.admin.doctor import echo, probe
from firmware_app.admin.doctor.findings import Check, Finding, cause_and_cure
from firmware_app.contracts.geometry import Geometry
from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.sound import ArrayListener
from firmware_app.contracts.speech import Samples
from firmware_app.devices import streams
from firmware_app.devices.playout import Playout
from firmware_app.modules.capture.space.locator import NOT_RAW

MICROPHONE, SPEAKER, ARRAY = Check("microphone"), Check("speaker"), Check("array")
ROOM_S = 2.5  # a sound server can take two seconds to wake
RINGING_S = 1.0
DEAD_DB = -100.0  # below any real microphone's own noise


class _Recorder:
    def __init__(self, geometry: Geometry | None = None) -> None:
        self.geometry = geometry
        self.blocks: list[probe.Block] = []

    def hear(self, samples: Samples, rate: int) -> None:
        self.blocks.append(("heard", samples, rate))

    def played(self, samples: Samples, rate: int) -> None:
        self.blocks.append(("played", samples, rate))

    def heard(self) -> Samples:
        heard = [samples for side, samples, _ in self.blocks.copy() if side == "heard"]
        return np.concatenate(heard) if heard else np.zeros(0, np.float32)


def check_sound(
    settings: Settings, geometry: Geometry | None, clock: Clock, quick: bool
) -> Iterator[Finding]:
    recorder, raw = _Recorder(), _Recorder(geometry)
    playout, room = Playout(48_000, settings.audio.volume), np.zeros(0, np.float32)
    microphone = speaker = None
    with ExitStack() as stack:
        with streams.hushed():
            audio = pyaudio.PyAudio()
        stack.callback(audio.terminate)
        try:
            speaker = streams.open_speaker(audio, settings.audio, playout, recorder, clock)
            stack.callback(speaker.close)
        except streams.Unavailable as missing:
            yield SPEAKER.warning(*cause_and_cure(missing))
        try:
            array = cast(ArrayListener, raw) if geometry else None
            microphone = streams.open_microphone(audio, settings.audio, recorder, clock, array)
            stack.callback(microphone.close)
        except streams.Unavailable as missing:
            yield MICROPHONE.warning(*cause_and_cure(missing))
        if not quick and (microphone or speaker):
            clock.sleep(ROOM_S)
            room = recorder.heard()
            if speaker:
                playout.play(probe.probe())
                clock.sleep(probe.PROBE_S + RINGING_S)
    if speaker:
        yield _speaker(speaker, settings, is_stuck=playout.busy and _is_unplayed(recorder))
    if microphone:
        yield _microphone(microphone, settings, None if quick else (room, recorder.heard()))
    if geometry and microphone:
        yield _array(microphone, geometry, raw.heard())
    if quick:
        yield echo.ECHO.note("Not measured.", "Leave out --quick to measure it.")
    elif path := probe.measure(recorder.blocks):
        yield echo.judge(path, probe.level_db(room), settings.hearing)
    else:
        yield echo.ECHO.note("Not measured: that needs a working microphone and loudspeaker.")


def _is_unplayed(recorder: _Recorder) -> bool:
    blocks = recorder.blocks
    played_s = sum(len(each) / rate for side, each, rate in blocks if side == "played")
    return played_s < probe.PROBE_S


def _speaker(stream: streams.Stream, settings: Settings, is_stuck: bool) -> Finding:
    if is_stuck:
        cure = "Plug it in again, or choose another in audio.speaker."
        return SPEAKER.warning(f"{stream.name!r} opens, but stops taking sound.", cure)
    if not settings.audio.volume:
        return SPEAKER.warning("Its volume is set to 0.", "Raise audio.volume.")
    return SPEAKER.ok(f"{stream.name!r} opens at {stream.rate} Hz.")


def _microphone(
    stream: streams.Stream, settings: Settings, heard: tuple[Samples, Samples] | None
) -> Finding:
    """`heard` is the room alone, and then the whole recording."""
    opens = f"{stream.name!r} opens at {stream.rate} Hz"
    if not heard:
        return MICROPHONE.ok(f"{opens}.")
    room_db = probe.level_db(heard[0])
    if len(heard[1]) < stream.rate * ROOM_S / 2:
        cure = "Plug it in again, in another socket or through a powered hub."
        return MICROPHONE.warning(f"{opens}, but gives no sound.", cure)
    if probe.level_db(heard[1]) < DEAD_DB:
        return MICROPHONE.warning(
            f"{opens}, but gives only silence.",
            "Unmute it, at its own button and in alsamixer, and check audio.microphone_channel.",
        )
    if room_db > settings.hearing.noisy_db:
        return MICROPHONE.warning(
            f"{opens}. The room is at {room_db:.0f} dB, so loud that Usher offers hold-to-talk.",
            "Move it away from the noise or from a fan, or lower its gain in alsamixer.",
            room_db=room_db,
        )
    return MICROPHONE.ok(f"{opens}. The room is at {room_db:.0f} dB.", room_db=room_db)


def _array(stream: streams.Stream, geometry: Geometry, raw: Samples) -> Finding:
    if stream.channels < geometry.device_channels:
        return ARRAY.warning(
            f"{stream.name!r} gives {stream.channels} of the {geometry.device_channels} channels "
            "that [array] needs.",
            "Load its firmware with raw channels, or correct [array].",
        )
    if not raw.size:
        return ARRAY.ok(f"It has {stream.channels} channels. They were not listened to.")
    if len({each.tobytes() for each in raw.T if each.any()}) < len(geometry.capsules):
        return ARRAY.warning(*cause_and_cure(NOT_RAW))
    return ARRAY.ok(f"Each of its {len(geometry.capsules)} capsules gives a sound of its own.")
