"""A microphone that hears a scene and a loudspeaker that records, both in real time."""

import threading
from collections.abc import Callable
from pathlib import Path

import soundfile

from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.sound import ArrayListener, Listener
from firmware_app.contracts.speech import VOICE_LOUDNESS
from firmware_app.devices.playout import Playout
from firmware_app.devices.replayed.acoustics import Acoustics, SimulatedArray, Track
from firmware_app.devices.replayed.scene import ROOM_RATE, Cue, Scene
from firmware_app.devices.replayed.schedule import Schedule

BLOCK = ROOM_RATE // 50
CARD_BUFFER_S = 0.04  # the real speaker keeps at least two blocks ahead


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
