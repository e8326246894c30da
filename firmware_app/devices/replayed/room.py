"""A microphone that hears a scene and a loudspeaker that records, both in real time."""

import threading
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
import soundfile

from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.settings import Audio
from firmware_app.contracts.sound import ArrayListener, Connected, Listener, Part
from firmware_app.contracts.speech import VOICE_LOUDNESS, Samples, loudness
from firmware_app.devices.playout import Playout
from firmware_app.devices.replayed.scene import ROOM_RATE, Cue, Scene, Schedule

USUAL_LOUDNESS = 0.08  # stands for the visitor in a scene where nobody speaks
LOUDSPEAKER_DEGREES = 180.0
HISS = 3e-5  # each capsule's own, about the last bit of a sound card
SINC_REACH = 16  # samples to each side of a fractional delay

BLOCK = ROOM_RATE // 50
CARD_BUFFER_S = 0.04  # the real speaker keeps at least two blocks ahead


class Track:
    """Sound that is still to come."""

    def __init__(self) -> None:
        self._ahead: Samples = np.zeros(0, np.float32)

    def __len__(self) -> int:
        return len(self._ahead)

    def add(self, samples: Samples, delay: int = 0) -> None:
        self._ahead = np.pad(self._ahead, (0, max(0, delay + len(samples) - len(self._ahead))))
        self._ahead[delay : delay + len(samples)] += samples

    def take(self, frames: int) -> Samples:
        block, self._ahead = self._ahead[:frames], self._ahead[frames:]
        return np.pad(block, (0, frames - len(block)))


class Acoustics:
    def __init__(self, scene: Scene, speaker_loudness: float, block: int) -> None:
        script = scene.script
        voices = {cue.audio for cue in script.cues if cue.audio}
        levels = [loudness(scene.sounds[name], ROOM_RATE) for name in voices]
        visitor = float(np.mean([level for level in levels if level] or [USUAL_LOUDNESS]))
        self._echo = Track()
        self._echo_spectrum = None
        if script.echo and speaker_loudness:
            room = scene.sounds[script.echo.room] if script.echo.room else np.ones(1, np.float32)
            room = room[: 2 * ROOM_RATE]
            gain = script.echo.gain * visitor / speaker_loudness / (_speech_gain(room) or 1.0)
            self._echo_delay = round(script.echo.delay_ms * ROOM_RATE / 1000)
            self._fft_size = 1 << (len(room) + block).bit_length()
            self._echo_spectrum = np.fft.rfft(room * gain, self._fft_size)
        self._noise: Samples = np.zeros(1, np.float32)
        if script.noise:
            noise = scene.sounds[script.noise.file]
            wanted = visitor * 10 ** (-script.noise.snr_db / 20)
            self._noise = noise * (wanted / (float(np.sqrt(np.square(noise).mean())) or 1.0))
        self._position = 0
        self.echo: Samples = np.zeros(block, np.float32)  # its part in the last block

    def microphone(self, visitor: Samples, speaker: Samples) -> Samples:
        if self._echo_spectrum is not None and speaker.any():
            echo = np.fft.irfft(np.fft.rfft(speaker, self._fft_size) * self._echo_spectrum)
            self._echo.add(echo.astype(np.float32), self._echo_delay)
        frames = len(speaker)
        self.echo, noise = self._echo.take(frames), self.noise(frames)
        self._position = (self._position + frames) % len(self._noise)
        heard: Samples = (visitor + self.echo + noise).clip(-1, 1)
        return heard

    def noise(self, frames: int, later: float = 0.0) -> Samples:
        """The next block of it, or of the part that is `later` by a share of its length."""
        first = (self._position + round(later * len(self._noise))) % len(self._noise)
        return self._noise.take(np.arange(frames) + first, mode="wrap")


class SimulatedArray:
    def __init__(self, listener: ArrayListener, acoustics: Acoustics) -> None:
        self._listener = listener
        self._acoustics = acoustics
        self._voices: defaultdict[float, Track] = defaultdict(Track)  # by bearing
        self._capsules = [Track() for _ in listener.geometry.capsules]
        longest_s = np.abs(listener.geometry.delays_s(np.arange(360))).max()
        reach = SINC_REACH + int(np.ceil(longest_s * ROOM_RATE))
        self._taps = np.arange(-reach, reach + 1)
        self._random = np.random.default_rng(0)

    def place(self, voice: Samples, degrees: float, delay: int = 0) -> None:
        self._voices[degrees].add(voice, delay)

    def pass_on(self, played: Samples, at: float) -> None:
        """Give the listener the block that the room's own microphone has just heard."""
        frames, turned = len(played), self._listener.turned(at)
        self._arrive(self._acoustics.echo, LOUDSPEAKER_DEGREES - turned)
        for degrees, voice in list(self._voices.items()):
            self._arrive(voice.take(frames), degrees - turned)
            if not len(voice):
                del self._voices[degrees]
        # Each capsule hears another stretch of the noise, so that it has no direction.
        count = len(self._capsules)
        heard = [
            capsule.take(frames) + self._acoustics.noise(frames, index / count)
            for index, capsule in enumerate(self._capsules)
        ]
        block = np.stack(heard, axis=1) + self._random.normal(0, HISS, (frames, count))
        self._listener.played(played, ROOM_RATE)
        self._listener.hear(block.clip(-1, 1).astype(np.float32), ROOM_RATE)

    def _arrive(self, sound: Samples, degrees: float) -> None:
        if not sound.any():
            return
        offsets = self._taps - ROOM_RATE * self._listener.geometry.delays_s(degrees)[:, None]
        taper = np.cos(np.pi / 2 * (offsets / SINC_REACH).clip(-1, 1)) ** 2
        for capsule, delay in zip(self._capsules, np.sinc(offsets) * taper, strict=True):
            capsule.add(np.convolve(sound, delay).astype(np.float32))


def _speech_gain(room: Samples) -> float:
    """How much louder a room makes sound in the band that holds most of speech's energy."""
    size = max(len(room), ROOM_RATE)
    hertz = np.fft.rfftfreq(size, 1 / ROOM_RATE)
    band = np.abs(np.fft.rfft(room, size))[(hertz >= 150) & (hertz <= 2000)]
    return float(np.sqrt(np.square(band).mean()))


class Room:
    def __init__(self, scene: Scene, volume: float, clock: Clock) -> None:
        self.speaker = Playout(ROOM_RATE, volume)
        self.schedule = Schedule(scene.script.cues)
        self._scene = scene
        self._acoustics = Acoustics(scene, VOICE_LOUDNESS * volume, BLOCK)
        self._clock = clock
        self._listener: Listener | None = None
        self._array: SimulatedArray | None = None
        self._closing = threading.Event()
        self.underruns = 0  # blocks of speech that a real card would have run dry waiting for

    def start(self, listener: Listener, array: ArrayListener | None = None) -> None:
        self._listener = listener
        self._array = SimulatedArray(array, self._acoustics) if array else None

    def choose(self, settings: Audio) -> None:
        """A scene has no other devices."""

    def connected(self, part: Part) -> Connected:
        return Connected()

    def close(self) -> None:
        self._closing.set()

    def play(self, start: float, folder: Path, on_cue: Callable[[float, Cue], None]) -> None:
        """Run until the scene's end or `close`, writing speaker.wav and visitor.wav."""
        assert self._listener, "the appliance has not started listening"
        voices = Track()
        with (
            soundfile.SoundFile(folder / "speaker.wav", "w", ROOM_RATE, 1, "PCM_16") as speaker,
            soundfile.SoundFile(folder / "visitor.wav", "w", ROOM_RATE, 1, "PCM_16") as visitor,
        ):
            for first in range(0, round(self._scene.script.seconds * ROOM_RATE), BLOCK):
                begins, ends = first / ROOM_RATE, (first + BLOCK) / ROOM_RATE
                for at, cue in self.schedule.due(ends):
                    if cue.audio:
                        delay = max(0, round(at * ROOM_RATE) - first)
                        voices.add(self._scene.sounds[cue.audio], delay)
                        if self._array and cue.degrees is not None:
                            self._array.place(self._scene.sounds[cue.audio], cue.degrees, delay)
                    on_cue(max(at, begins), cue)
                played, spoken = self.speaker.fill(BLOCK, start + begins), voices.take(BLOCK)
                is_late = self._clock.monotonic() - (start + begins) > CARD_BUFFER_S
                self.underruns += bool(is_late and played.any())
                speaker.write(played := played.clip(-1, 1))
                self._listener.played(played, ROOM_RATE)
                visitor.write(spoken.clip(-1, 1))
                # A real microphone gives a block only once it has all been heard.
                self._clock.sleep(max(0.0, start + ends - self._clock.monotonic()))
                self._listener.hear(self._acoustics.microphone(spoken, played), ROOM_RATE)
                if self._array:
                    self._array.pass_on(played, start + ends)
                if self._closing.is_set():
                    return
