"""Keeps the real microphone and speaker open, and finds them again when they go away."""

import logging
import math
import threading
from contextlib import ExitStack
from functools import partial

import pyaudio

from firmware_app.contracts.runtime import Clock, Heartbeat
from firmware_app.contracts.settings import Audio
from firmware_app.contracts.sound import ArrayListener, Listener
from firmware_app.devices import streams
from firmware_app.devices.playout import Playout
from firmware_app.devices.streams import Part, Stream, Unavailable
from firmware_app.runtime.retry import Retry, RetryPolicy
from firmware_app.runtime.supervisor import Supervisor, ThreadSpec

log = logging.getLogger(__name__)

TICK_S = 0.1
STALL_S = 2.5
RETRIES = RetryPolicy(first_wait_s=2.0)
HANG_S, CLOSE_S = 30.0, 5.0
# PortAudio sees new devices only if it is restarted, which also interrupts the one that works.
# So while one works, that happens only when the hardware changes, or this seldom.
RESCAN_S = 60.0
STOPPED = "No {}. It has stopped responding; check its cable."
PARTS: tuple[Part, ...] = ("speaker", "microphone")


class SoundCard:
    def __init__(self, settings: Audio, clock: Clock, supervisor: Supervisor) -> None:
        self._settings, self._clock, self._supervisor = settings, clock, supervisor
        self.speaker = Playout(48_000, settings.volume)
        self._audio: pyaudio.PyAudio | None = None
        self._streams: dict[Part, Stream] = {}
        self._array: ArrayListener | None = None
        self._hardware: object = None
        self._names = {part: getattr(settings, part) or "default" for part in PARTS}
        self._opens: set[Part] = set()  # of those that are missing, at the last try
        self._stalled: set[Part] = set()
        self._retries = {part: Retry(RETRIES, partial(supervisor.troubles, part)) for part in PARTS}
        self._rescan_at = -math.inf
        self._checked_at = clock.monotonic()
        self._closing = threading.Event()
        self._watching = ExitStack()
        self._is_checking = False

    def start(self, listener: Listener, array: ArrayListener | None = None) -> None:
        self._array = array
        streams.silence_alsa()
        self.check(listener)
        # PortAudio cannot be used from a second thread, so only a restart cures a hang in it.
        watch = partial(self._watch, listener)
        spec = ThreadSpec(
            "sound", watch, self._closing.set, essential=True, hang_s=HANG_S, stop_s=CLOSE_S
        )
        self._watching.enter_context(self._supervisor.running(spec))

    def close(self) -> None:
        self._closing.set()
        self._watching.close()
        if not self._is_checking:  # or that thread has hung in PortAudio
            self._release()

    def _watch(self, listener: Listener, heartbeat: Heartbeat) -> None:
        while not self._closing.wait(TICK_S):
            heartbeat.beat()
            self._is_checking = True
            try:
                self.check(listener)
            except OSError:
                log.exception("PortAudio failed")
                for retry in self._retries.values():
                    retry.failed(self._clock.monotonic())
            finally:
                self._is_checking = False

    def check(self, listener: Listener) -> None:
        """Notice a stream that has stopped, and open what is missing."""
        now = self._clock.monotonic()
        elapsed_s, self._checked_at = now - self._checked_at, now
        if "speaker" not in self._streams:  # lips and captions go on without sound
            self.speaker.fill(round(elapsed_s * self.speaker.rate), now)
        for part, stream in list(self._streams.items()):
            if now - stream.last_block_at > STALL_S:
                self._retries[part].failed(now, STOPPED.format(part), at_once=True)
                self._streams.pop(part).close()
                if part not in self._stalled:  # if it stays mute, the other is left in peace
                    self._rescan_at = now
                self._stalled.add(part)
            elif part in self._stalled and stream.has_moved:
                self._stalled.remove(part)
                self._opens.discard(part)
                self._retries[part].worked()
        if any(self._retries[part].is_due(now) for part in PARTS if part not in self._streams):
            self._open_missing(listener, now)

    def _open_missing(self, listener: Listener, now: float) -> None:
        hardware = streams.plugged_in()
        opens = {
            part
            for part in PARTS
            if part not in self._streams and streams.alsa_opens(part, self._names[part])
        }
        is_new = hardware != self._hardware or opens - self._opens
        self._hardware, self._opens = hardware, opens
        is_speaking = "speaker" in self._streams and self.speaker.busy
        if is_new or not self._streams or (now >= self._rescan_at and not is_speaking):
            self._release()
            self._rescan_at = now + RESCAN_S
        if not self._audio:
            with streams.hushed():
                self._audio = pyaudio.PyAudio()
        for part in PARTS:
            if part not in self._streams:
                try:
                    self._streams[part] = stream = self._open(self._audio, part, listener)
                    self._names[part] = stream.name
                    if part not in self._stalled:  # that one has yet to show that it works
                        self._retries[part].worked()
                except Unavailable as missing:
                    self._retries[part].failed(now, str(missing))

    def _open(self, audio: pyaudio.PyAudio, part: Part, listener: Listener) -> Stream:
        settings, array = self._settings, self._array
        if part == "speaker":
            return streams.open_speaker(audio, settings, self.speaker, listener, self._clock, array)
        stream = streams.open_microphone(audio, settings, listener, self._clock, array)
        if array:
            self._supervisor.troubles("array", _shortfall(stream, array.geometry.device_channels))
        return stream

    def _release(self) -> None:
        while self._streams:
            self._streams.popitem()[1].close()
        if self._audio:
            self._audio.terminate()
            self._audio = None


def _shortfall(stream: Stream, needed: int) -> str | None:
    if stream.channels >= needed:
        return None
    return (
        f"No direction of sound. {stream.name!r} gives {stream.channels} of the {needed} channels "
        "that [array] needs; load its firmware with raw channels, or correct the settings."
    )
