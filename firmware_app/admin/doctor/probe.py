"""A sound to play, and what its recording says about the path from loudspeaker to microphone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np

from firmware_app.contracts.engines import ECHO_FRAME
from firmware_app.contracts.speech import HEARING_RATE, VOICE_LOUDNESS, Samples, Speech, loudness
from firmware_app.engines.echo import Canceller
from firmware_app.modules.capture.streams import Reference, Stream

PROBE_S = 5.0
JUDGED_S = 2.0  # of its end, since a canceller first has to learn the room
BAND_HZ = (150, 6000)
SYLLABLES_HZ = 4
FULL_SCALE = 0.99
CLEAR_PEAK = 12  # in standard deviations; unrelated sounds of this length reach about 5
SILENCE_DB = -120.0

Block: TypeAlias = tuple[Literal["heard", "played"], Samples, int]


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
            far.append(reference.take(ECHO_FRAME))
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
