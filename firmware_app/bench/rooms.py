"""Rooms and noise for the benchmarks: made here, unless recordings are given."""

from pathlib import Path

import numpy as np
import soundfile

from firmware_app.contracts.speech import Samples, loudness
from firmware_app.devices.replayed.scene import ROOM_RATE

RINGING_S = {"dry": 0.14, "live": 0.6}  # RT60
REFLECTED = 0.03  # a reflection's share of the direct sound, before it decays
SPEECH_LOUDNESS = 0.08


def made_rooms(folder: Path) -> list[Path]:
    paths = []
    for name, rt60_s in RINGING_S.items():
        times = np.arange(round(rt60_s * ROOM_RATE)) / ROOM_RATE
        response = np.random.default_rng(0).normal(0, REFLECTED, len(times))
        response *= 10 ** (-3 * times / rt60_s)
        response[0] = 0.9
        soundfile.write(path := folder / f"{name}.wav", response, ROOM_RATE, "FLOAT")
        paths.append(path)
    return paths


def made_noise(folder: Path) -> Path:
    """Ten seconds of pink noise."""
    spectrum = np.fft.rfft(np.random.default_rng(0).normal(0, 1, 10 * ROOM_RATE))
    noise = np.fft.irfft(spectrum / np.sqrt(np.arange(len(spectrum)).clip(500)))
    soundfile.write(path := folder / "noise.wav", 0.1 * noise / noise.std(), ROOM_RATE)
    return path


def in_room(voice: Samples, room: Samples, noise: Samples, snr_db: float, rate: int) -> Samples:
    """With a second of the noise alone on each side."""
    voice = np.pad(voice, rate)
    size = len(voice) + len(room)
    heard = np.fft.irfft(np.fft.rfft(voice, size) * np.fft.rfft(room, size), size)[: len(voice)]
    heard *= SPEECH_LOUDNESS / loudness(heard.astype(np.float32), rate)
    added = np.resize(noise, len(heard)) * SPEECH_LOUDNESS * 10 ** (-snr_db / 20) / noise.std()
    return np.asarray(heard + added, np.float32)
