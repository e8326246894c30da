"""Opens the microphone and the loudspeaker as the appliance does, listens, and plays a probe.

Its recording gives the path from loudspeaker to microphone, which is judged against `hearing.echo`.
"""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from typing import Literal, TypeAlias, cast

import numpy as np

from firmware_app.admin.doctor.findings import Check, Finding, cause_and_cure
from firmware_app.contracts.engines import ECHO_FRAME
from firmware_app.contracts.geometry import Geometry
from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.settings import Hearing, Settings
from firmware_app.contracts.sound import ArrayListener
from firmware_app.contracts.speech import HEARING_RATE, VOICE_LOUDNESS, Samples, Speech, loudness
from firmware_app.devices import streams
from firmware_app.devices.playout import Playout
from firmware_app.devices.sound_choice import Unavailable, preset_of
from firmware_app.engines.echo import Canceller
from firmware_app.modules.capture.reference import Reference
from firmware_app.modules.capture.space.locator import NOT_RAW
from firmware_app.modules.capture.streams import Stream

PROBE_S = 5.0
JUDGED_S = 2.0  # of its end, since a canceller first has to learn the room
BAND_HZ = (150, 6000)
SYLLABLES_HZ = 4
FULL_SCALE = 0.99
CLEAR_PEAK = 12  # in standard deviations; unrelated sounds of this length reach about 5
SILENCE_DB = -120.0

Block: TypeAlias = tuple[Literal["heard", "played"], Samples, int]

ECHO = Check("echo")
LONGEST_DELAY_MS = 400  # the filter spans 640 ms, and the room's ringing needs the rest
MOST_CLIPPED = 0.001
FAINT_DB = -50.0
ABOVE_ROOM_DB = 6.0
HALF_DUPLEX = 'If that does not help, set hearing.echo = "half_duplex".'

MICROPHONE, SPEAKER, ARRAY = Check("microphone"), Check("speaker"), Check("array")
ROOM_S = 2.5  # a sound server can take two seconds to wake
RINGING_S = 1.0
DEAD_DB = -100.0  # below any real microphone's own noise


@dataclass(frozen=True)
class EchoPath:
    """Levels are in dB of full scale, over the probe's last seconds."""

    delay_ms: float | None  # as the canceller meets it; None if the probe was not heard
    echo_db: float
    left_db: float  # by Usher's canceller
    clipped: float  # the share of samples


def probe() -> Speech:
    """Noise with the loudness, colour and rhythm of speech. It needs no model."""
    count = round(PROBE_S * HEARING_RATE)
    hertz = np.fft.rfftfreq(count, 1 / HEARING_RATE)
    colour = ((hertz > BAND_HZ[0]) & (hertz < BAND_HZ[1])) / np.maximum(hertz, 500)
    noise = np.fft.irfft(np.fft.rfft(np.random.default_rng(0).normal(0, 1, count)) * colour)
    noise *= np.abs(np.sin(np.pi * SYLLABLES_HZ * np.arange(count) / HEARING_RATE)) ** 0.5
    samples = noise.astype(np.float32)
    return Speech(samples * (VOICE_LOUDNESS / loudness(samples, HEARING_RATE)), HEARING_RATE, ())


def level_db(samples: Samples) -> float:
    power = float(np.square(samples).mean()) if samples.size else 0.0
    return round(10 * float(np.log10(power + 10 ** (SILENCE_DB / 10))), 1)


def measure(blocks: Sequence[Block]) -> EchoPath | None:
    """None if too little was played while the microphone listened."""
    near, far = _in_step(blocks)
    sounding = np.flatnonzero(far)
    if len(sounding) < PROBE_S / 2 * HEARING_RATE:
        return None
    canceller = Canceller()
    frames = zip(near.reshape(-1, ECHO_FRAME), far.reshape(-1, ECHO_FRAME), strict=True)
    left = np.concatenate([canceller.process(*pair)[0] for pair in frames])
    judged = slice(sounding[-1] - round(JUDGED_S * HEARING_RATE), sounding[-1])
    heard = np.concatenate([samples for side, samples, _ in blocks if side == "heard"])
    clipped = float((np.abs(heard) >= FULL_SCALE).mean())
    return EchoPath(_delay_ms(near, far), level_db(near[judged]), level_db(left[judged]), clipped)


def _in_step(blocks: Sequence[Block]) -> tuple[Samples, Samples]:
    """Pairs the two sounds as the ear does, from the order in which their blocks came."""
    microphone, reference = Stream(), Reference()
    near, far = [np.zeros(0, np.float32)], [np.zeros(0, np.float32)]
    for side, samples, rate in blocks:
        (microphone if side == "heard" else reference).add(samples, rate)
        while len(microphone.waiting) >= ECHO_FRAME:
            near.append(microphone.take(ECHO_FRAME))
            far.append(reference.take(near[-1]))
    return np.concatenate(near), np.concatenate(far)


def _delay_ms(near: Samples, far: Samples) -> float | None:
    """By cross-correlation with the phase transform, which a room's colour does not mislead."""
    size = 2 * len(near)
    cross = np.fft.rfft(near, size) * np.fft.rfft(far, size).conj()
    hertz = np.fft.rfftfreq(size, 1 / HEARING_RATE)
    cross *= ((hertz > BAND_HZ[0]) & (hertz < BAND_HZ[1])) / (np.abs(cross) + 1e-12)
    likeness = np.abs(np.fft.fftshift(np.fft.irfft(cross)))
    if likeness.max() <= CLEAR_PEAK * np.sqrt(np.square(likeness).mean()):
        return None
    return round(1000 * (int(likeness.argmax()) - len(near)) / HEARING_RATE)


def judge_echo(path: EchoPath, room_db: float, hearing: Hearing) -> Finding:
    levels = {"room_db": room_db, "echo_db": path.echo_db}
    quiet_db = max(FAINT_DB, room_db + ABOVE_ROOM_DB)
    if hearing.echo == "hardware" and path.echo_db <= quiet_db:
        return ECHO.ok("The microphone's own canceller leaves no echo above the room.", **levels)
    if path.delay_ms is None and hearing.echo != "hardware":
        return ECHO.warning(
            "The microphone did not hear the test sound.",
            "If you did not hear it either, check the loudspeaker's power, cable and volume, and "
            "audio.speaker. If you did, check audio.microphone; one that cancels echo itself needs "
            'hearing.echo = "hardware".',
            **levels,
        )
    if path.delay_ms is None or hearing.echo == "hardware":
        return ECHO.warning(
            f"The microphone's own canceller leaves an echo at {path.echo_db:.0f} dB, so Usher "
            "may interrupt itself.",
            "Plug the loudspeaker into the microphone's board and name that in audio.speaker, or "
            'set hearing.echo = "cancel".',
            **levels,
        )
    figures = {**levels, "delay_ms": path.delay_ms, "left_db": path.left_db}
    told = f"The echo comes after {path.delay_ms:.0f} ms at {path.echo_db:.0f} dB"
    if hearing.echo == "half_duplex":
        if path.delay_ms > hearing.echo_tail_ms:
            cure = f"Raise hearing.echo_tail_ms to {min(2000, path.delay_ms + 300):.0f}."
            return ECHO.warning(f"{told}, when Usher is listening again.", cure, **figures)
        if _fault(path, path.delay_ms, quiet_db):
            return ECHO.ok(f"{told}. Usher does not listen while it speaks.", **figures)
        cure = 'Set hearing.echo = "cancel", so that visitors can interrupt.'
        return ECHO.note(f"{told}, and the canceller would remove it.", cure, **figures)
    if fault := _fault(path, path.delay_ms, quiet_db):
        return ECHO.warning(f"{told}, {fault[0]}", f"{fault[1]} {HALF_DUPLEX}", **figures)
    return ECHO.ok(f"{told}, and the canceller leaves {path.left_db:.0f} dB.", **figures)


def _fault(path: EchoPath, delay_ms: float, quiet_db: float) -> tuple[str, str] | None:
    if path.clipped > MOST_CLIPPED:
        return (
            "so loud that it overloads the microphone.",
            "Lower the microphone's gain in alsamixer or audio.volume, or move the two apart.",
        )
    if not 0 <= delay_ms <= LONGEST_DELAY_MS:
        return (
            f"and the canceller needs it within 0 to {LONGEST_DELAY_MS} ms.",
            "Use a loudspeaker on the microphone's sound card, not Bluetooth or a television.",
        )
    if path.left_db > quiet_db:
        return (
            f"and the canceller leaves {path.left_db:.0f} dB, so Usher may interrupt itself.",
            "Test again in quiet. Then lower the volume, stop any rattle, and move the two apart.",
        )
    return None


class _Recorder:
    def __init__(self, geometry: Geometry | None = None) -> None:
        self.geometry = geometry
        self.blocks: list[Block] = []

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
        devices = stack.enter_context(closing(streams.Devices(settings.audio, clock)))
        try:
            speaker = devices.open_speaker(playout, recorder)
            stack.callback(speaker.close)
        except Unavailable as missing:
            yield SPEAKER.warning(*cause_and_cure(missing))
        try:
            array = cast(ArrayListener, raw) if geometry else None
            microphone = devices.open_microphone(recorder, array)
            stack.callback(microphone.close)
        except Unavailable as missing:
            yield MICROPHONE.warning(*cause_and_cure(missing))
        if not quick and (microphone or speaker):
            clock.sleep(ROOM_S)
            room = recorder.heard()
            if speaker:
                playout.play(probe())
                clock.sleep(PROBE_S + RINGING_S)
    if speaker:
        yield _speaker(speaker, settings, is_stuck=playout.busy and _is_unplayed(recorder))
    if microphone:
        yield _microphone(microphone, settings, None if quick else (room, recorder.heard()))
        yield from suggest_preset(microphone.name, settings)
    if geometry and microphone:
        yield _array(microphone, geometry, raw.heard())
    if quick:
        yield ECHO.note("Not measured.", "Leave out --quick to measure it.")
    elif path := measure(recorder.blocks):
        yield judge_echo(path, level_db(room), settings.hearing)
    else:
        yield ECHO.note("Not measured: that needs a working microphone and loudspeaker.")


def suggest_preset(microphone: str, settings: Settings) -> Iterator[Finding]:
    """It is not set unasked, since directions are wrong unless the array is laid as described."""
    if (preset := preset_of(microphone)) and not (
        settings.array.preset or settings.array.microphones
    ):
        yield ARRAY.note(
            "This microphone is an array, which could tell who is speaking.",
            f'Lay it as the manual says, and set array.preset = "{preset}".',
        )


def _is_unplayed(recorder: _Recorder) -> bool:
    blocks = recorder.blocks
    played_s = sum(len(each) / rate for side, each, rate in blocks if side == "played")
    return played_s < PROBE_S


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
    room_db = level_db(heard[0])
    if len(heard[1]) < stream.rate * ROOM_S / 2:
        cure = "Plug it in again, in another socket or through a powered hub."
        return MICROPHONE.warning(f"{opens}, but gives no sound.", cure)
    if level_db(heard[1]) < DEAD_DB:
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
