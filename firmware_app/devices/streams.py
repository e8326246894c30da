"""Opens PortAudio streams at the device's own rate. Callbacks only move samples.

ALSA is asked directly whether a device has come back, which does not disturb the one that works.
"""

import contextlib
import ctypes
import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
import pyaudio

from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.settings import Audio
from firmware_app.contracts.sound import ArrayListener, Listener
from firmware_app.devices.playout import Playout

BLOCK_S = 0.01
FULL_SCALE = 32767

Part: TypeAlias = Literal["microphone", "speaker"]

DEVICE_FILES = Path("/dev/snd")
DRM_FOLDER = Path("/sys/class/drm")
_DIRECTIONS = {"speaker": 0, "microphone": 1}  # ALSA's snd_pcm_stream_t
_NONBLOCK = 1


class Unavailable(Exception):
    """One line that says why a device cannot be opened."""


@contextlib.contextmanager
def hushed() -> Iterator[None]:
    """ALSA and JACK print dozens of lines for each card that they probe and do not find."""
    stderr = os.dup(2)
    try:
        with open(os.devnull, "wb") as null:  # noqa: PTH123
            os.dup2(null.fileno(), 2)
        yield
    finally:
        os.dup2(stderr, 2)
        os.close(stderr)


class Stream:
    def __init__(
        self,
        audio: pyaudio.PyAudio,
        part: Part,
        device: dict[str, Any],
        channel_choices: list[int],
        move: Callable[["Stream", bytes, int, dict[str, float]], bytes | None],
        clock: Clock,
    ) -> None:
        self.name: str = device["name"]
        self.rate = int(device["defaultSampleRate"])
        self.last_block_at, self.has_moved = clock.monotonic(), False

        def callback(
            data: bytes, frames: int, times: dict[str, float], flags: int
        ) -> tuple[bytes | None, int]:
            self.last_block_at, self.has_moved = clock.monotonic(), True
            return move(self, data, frames, times), pyaudio.paContinue

        direction = "input" if part == "microphone" else "output"
        problem: object = "it has too few channels"
        # Many devices take only their full number of channels.
        for self.channels in channel_choices:
            try:
                with hushed():
                    self._stream = audio.open(
                        self.rate,
                        self.channels,
                        pyaudio.paInt16,
                        frames_per_buffer=int(self.rate * BLOCK_S),
                        stream_callback=callback,
                        **{direction: True, f"{direction}_device_index": device["index"]},
                    )
                return
            except OSError as error:
                problem = error.strerror
        raise Unavailable(
            f"No {part}. {device['name']!r} does not open: {problem}. Check the [audio] settings."
        )

    def close(self) -> None:
        with hushed(), contextlib.suppress(OSError):
            self._stream.close()


def open_microphone(
    audio: pyaudio.PyAudio,
    settings: Audio,
    listener: Listener,
    clock: Clock,
    array: ArrayListener | None = None,
) -> Stream:
    device = _find(audio, "microphone", settings.microphone)
    channel, most = settings.microphone_channel, device["maxInputChannels"]
    needed = max(channel + 1, array.geometry.device_channels if array else 0)
    raw = [capsule.channel for capsule in array.geometry.capsules] if array else []

    def move(stream: Stream, data: bytes, frames: int, times: dict[str, float]) -> None:
        block = np.frombuffer(data, np.int16).reshape(-1, stream.channels)
        listener.hear(np.divide(block[:, channel], FULL_SCALE, dtype=np.float32), stream.rate)
        if array and stream.channels >= needed:
            array.hear(np.divide(block[:, raw], FULL_SCALE, dtype=np.float32), stream.rate)

    # Hearing goes on without the array, if its channels are not to be had.
    choices = [
        count for count in dict.fromkeys([needed, most, channel + 1]) if channel < count <= most
    ]
    return Stream(audio, "microphone", device, choices, move, clock)


def open_speaker(
    audio: pyaudio.PyAudio,
    settings: Audio,
    playout: Playout,
    listener: Listener,
    clock: Clock,
    array: ArrayListener | None = None,
) -> Stream:
    device = _find(audio, "speaker", settings.speaker)
    most = device["maxOutputChannels"]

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

    playout.retune(int(device["defaultSampleRate"]))
    return Stream(audio, "speaker", device, sorted({min(2, most), most}), move, clock)


def _find(audio: pyaudio.PyAudio, part: Part, name: str) -> dict[str, Any]:
    """By name, because a device's number changes when it is plugged in again."""
    is_input = part == "microphone"
    devices = [
        device
        for device in map(audio.get_device_info_by_index, range(audio.get_device_count()))
        if device["maxInputChannels" if is_input else "maxOutputChannels"]
    ]
    if not devices:
        raise Unavailable(f"No {part}. Plug one in; Usher keeps looking, and runs without it.")
    if not name and is_input:
        return dict(audio.get_default_input_device_info())
    if not name:
        return dict(audio.get_default_output_device_info())
    for device in devices:
        if name.casefold() in device["name"].casefold():
            return dict(device)
    names = ", ".join(repr(device["name"]) for device in devices)
    raise Unavailable(f"No {part}. None is named {name!r}; plug it in, or choose from {names}.")


def plugged_in() -> dict[Path, object]:
    """It differs whenever a cable has been moved."""
    signs: dict[Path, object] = {}
    with suppress(OSError):  # unplugged since the listing, which the next look will show
        for file in DEVICE_FILES.glob("pcm*"):
            signs[file] = file.stat().st_ctime_ns  # udev grants access a moment after it appears
        for status in DRM_FOLDER.glob("card*-*/status"):
            signs[status] = status.read_text()  # HDMI's file is there even with no screen on it
    return signs


def silence_alsa() -> None:
    """It prints a line for every underrun, which on a busy board would fill the journal."""
    ignore = ctypes.CDLL(None).getpid  # any C function that does nothing with its arguments
    ctypes.CDLL("libasound.so.2").snd_lib_error_set_handler(ignore)


def alsa_opens(part: Part, name: str) -> bool:
    """Whether ALSA can open what PortAudio knew by that name, such as "USB Audio (hw:1,0)"."""
    card = re.search(r"\((hw:\d+,\d+)\)$", name)
    alsa, pcm = ctypes.CDLL("libasound.so.2"), ctypes.c_void_p()
    with hushed():
        wanted = (card[1] if card else name).encode()
        if alsa.snd_pcm_open(ctypes.byref(pcm), wanted, _DIRECTIONS[part], _NONBLOCK) < 0:
            return False
        alsa.snd_pcm_close(pcm)
    return True
