"""Opens PortAudio streams at the device's own rate. Callbacks only move samples."""

import contextlib
from collections.abc import Callable, Collection
from typing import TypeAlias

import numpy as np
import pyaudio

from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.settings import Audio
from firmware_app.contracts.sound import ArrayListener, Listener, Part
from firmware_app.devices import alsa
from firmware_app.devices.playout import Playout
from firmware_app.devices.sound_choice import Device, Unavailable, candidates, preset_of

BLOCK_S = 0.01
FULL_SCALE = 32767

Move: TypeAlias = Callable[["Stream", bytes, int, dict[str, float]], bytes | None]


class Stream:
    def __init__(self, device: Device, channels: int, move: Move, clock: Clock) -> None:
        self.name: str = device["name"]
        self.rate, self.channels = int(device["defaultSampleRate"]), channels
        self.last_block_at, self.has_moved = clock.monotonic(), False
        self.has_dropped = False  # samples were lost. Whoever reads this clears it
        self._index, self._move, self._clock = device["index"], move, clock

    def open(self, audio: pyaudio.PyAudio, part: Part, block_s: float) -> None:
        """PyAudio always asks for the least latency, so the block's length sets the buffer's."""
        direction = "input" if part == "microphone" else "output"
        with alsa.hushed():
            self._stream = audio.open(
                self.rate,
                self.channels,
                pyaudio.paInt16,
                frames_per_buffer=int(self.rate * block_s),
                stream_callback=self._callback,
                **{direction: True, f"{direction}_device_index": self._index},
            )

    def close(self) -> None:
        with alsa.hushed(), contextlib.suppress(OSError):
            self._stream.close()

    def _callback(
        self, data: bytes, frames: int, times: dict[str, float], flags: int
    ) -> tuple[bytes | None, int]:
        self.last_block_at, self.has_moved = self._clock.monotonic(), True
        if flags & (pyaudio.paInputOverflow | pyaudio.paOutputUnderflow):
            self.has_dropped = True
        return self._move(self, data, frames, times), pyaudio.paContinue


class Devices:
    """Those that were plugged in when it was made. PortAudio sees no later ones."""

    def __init__(self, settings: Audio, clock: Clock, mute: Collection[str] = ()) -> None:
        self._settings, self._clock, self._mute = settings, clock, mute
        alsa.configure()
        with alsa.hushed():
            self.audio = pyaudio.PyAudio()

    def close(self) -> None:
        self.audio.terminate()

    def open_microphone(
        self, listener: Listener, array: ArrayListener | None = None, block_s: float = BLOCK_S
    ) -> Stream:
        channel = self._settings.microphone_channel
        needed = max(channel + 1, array.geometry.device_channels if array else 0)
        raw = [capsule.channel for capsule in array.geometry.capsules] if array else []

        def move(stream: Stream, data: bytes, frames: int, times: dict[str, float]) -> None:
            block = np.frombuffer(data, np.int16).reshape(-1, stream.channels)
            listener.hear(np.divide(block[:, channel], FULL_SCALE, dtype=np.float32), stream.rate)
            if array and stream.channels >= needed:
                array.hear(np.divide(block[:, raw], FULL_SCALE, dtype=np.float32), stream.rate)

        def channel_counts(device: Device) -> list[int]:
            """Hearing goes on without the array, if its channels are not to be had."""
            most = device["maxInputChannels"]
            return [n for n in dict.fromkeys([needed, most, channel + 1]) if channel < n <= most]

        return self._first_that_opens("microphone", channel_counts, move, block_s)

    def open_speaker(
        self,
        playout: Playout,
        listener: Listener,
        array: ArrayListener | None = None,
        block_s: float = BLOCK_S,
    ) -> Stream:
        def move(stream: Stream, data: bytes, frames: int, times: dict[str, float]) -> bytes:
            latency_s = min(1.0, max(0.0, times["output_buffer_dac_time"] - times["current_time"]))
            block = playout.fill(frames, stream.last_block_at + latency_s)
            if is_sounding := block.any():
                block = block.clip(-1, 1)
            listener.played(block, stream.rate)
            if array:
                array.played(block, stream.rate)
            if not is_sounding:  # nearly always, so it is worth the short cut
                return bytes(2 * frames * stream.channels)
            return np.repeat((block * FULL_SCALE).astype(np.int16), stream.channels).tobytes()

        def channel_counts(device: Device) -> list[int]:
            playout.retune(int(device["defaultSampleRate"]))  # before its first block is asked for
            return sorted({min(2, most := device["maxOutputChannels"]), most})

        return self._first_that_opens("speaker", channel_counts, move, block_s)

    def _first_that_opens(
        self, part: Part, channel_counts: Callable[[Device], list[int]], move: Move, block_s: float
    ) -> Stream:
        problems = []
        for device in candidates(self.audio, part, self._settings, self._mute):
            problem: object = "it has too few channels"
            if preset_of(device["name"]):
                alsa.open_mixer(device["name"])
            for channels in channel_counts(device):  # many take only their full number
                try:
                    stream = Stream(device, channels, move, self._clock)
                    stream.open(self.audio, part, block_s)
                    return stream
                except OSError as error:
                    problem = error.strerror
            problems.append(f"{device['name']!r} does not open: {problem}")
        raise Unavailable(f"No {part}. {problems[0]}. Check the [audio] settings.")
