"""Sound in open air, worked out apart from the product's own geometry."""

import numpy as np

from firmware_app.contracts.geometry import geometry_of
from firmware_app.contracts.hardware_settings import Array
from firmware_app.modules.capture.space.locator import ArrayLocator
from tests.virtual import ManualClock

RATE = 16_000
DIAMOND = [(-32, 0), (0, -32), (32, 0), (0, 32)]


def array(positions=(), **changes):
    microphones = [
        {"channel": channel, "right_mm": right, "forward_mm": forward}
        for channel, (right, forward) in enumerate(positions)
    ]
    stated = {"preset": "", "microphones": microphones, "yaw_degrees": 0, "on_head": False}
    return Array.model_validate(stated | changes)


def syllables(seconds, seed=0, rate=RATE):
    """Bursts of a buzz, each with a pitch and a vowel of its own."""
    random, bursts = np.random.default_rng(seed), []
    while sum(map(len, bursts)) < seconds * rate:
        times = np.arange(round(random.uniform(0.1, 0.2) * rate)) / rate
        hertz = np.arange(1, 25) * random.uniform(100, 160)
        vowel = np.exp(-(((hertz - random.uniform(400, 3000)) / 500) ** 2)) + 0.03
        buzz = vowel @ np.sin(2 * np.pi * hertz[:, None] * (times + random.random((24, 1))))
        bursts += [0.05 * buzz * np.hanning(len(times)) ** 0.5, np.zeros(rate // 12)]
    return np.concatenate(bursts)[: round(seconds * rate)].astype(np.float32)


def from_bearing(sound, degrees, positions=DIAMOND, rate=RATE, after_s=1.0):
    place = 1.2 * np.array([np.sin(np.radians(degrees)), np.cos(np.radians(degrees))])
    delays_s = np.linalg.norm(place - np.array(positions) / 1000, axis=1) / 343
    sound = np.pad(sound, (round(after_s * rate), rate // 10))
    shift = np.exp(-2j * np.pi * np.fft.rfftfreq(len(sound), 1 / rate)[:, None] * delays_s)
    return np.fft.irfft(np.fft.rfft(sound)[:, None] * shift, len(sound), axis=0)


class Ears:
    def __init__(self, positions=DIAMOND, options=None, **changes):
        self.clock, self.voiced = ManualClock(), True
        geometry = geometry_of(array(positions, **changes))
        self.locator = ArrayLocator(geometry, self.clock, lambda: self.voiced, **options or {})

    def hear(self, channels, played=None, rate=RATE, hiss=1e-4):
        """Gives the source of it."""
        start, block = self.clock.now, rate // 100
        noise = np.random.default_rng(round(start * 100)).normal(0, hiss, channels.shape)
        channels = (channels + noise).astype(np.float32)
        for first in range(0, len(channels), block):
            self.clock.sleep(0.01)
            if played is not None:
                self.locator.played(played[first : first + block], rate)
            self.locator.hear(channels[first : first + block], rate)
            self.locator.catch_up()
        return self.locator.source(start, self.clock.now)
