"""Keeps the real microphone and speaker open, and finds them again when they go away."""

import logging
import math
import threading
from contextlib import ExitStack
from functools import partial

from firmware_app.contracts.runtime import Clock, Heartbeat
from firmware_app.contracts.settings import Audio
from firmware_app.contracts.sound import ArrayListener, Connected, Listener, Part
from firmware_app.devices import alsa, sound_choice
from firmware_app.devices.dropouts import Dropouts
from firmware_app.devices.playout import Playout
from firmware_app.devices.streams import Devices, Stream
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
LOOK_S = 2.0  # between looks for new hardware, while both work
STOPPED = "No {}. It has stopped responding; check its cable."
BREAKS_UP = "The {}'s sound is breaking up. Check the kiosk's cooling, and stop other programs."
PARTS: tuple[Part, ...] = ("speaker", "microphone")


class SoundCard:
    def __init__(self, settings: Audio, clock: Clock, supervisor: Supervisor) -> None:
        self._settings, self._clock, self._supervisor = settings, clock, supervisor
        self.speaker = Playout(48_000, settings.volume)
        self._wanted = settings
        self._devices: Devices | None = None
        self._choices: dict[Part, tuple[str, ...]] = {}
        self._mute: set[str] = set()  # the names of those that opened and moved no sound
        self._dropouts = {part: Dropouts() for part in PARTS}
        self._streams: dict[Part, Stream] = {}
        self._array: ArrayListener | None = None
        self._hardware: object = None
        self._names = {part: getattr(settings, part) or "default" for part in PARTS}
        self._opens: set[Part] = set()  # of those that are missing, at the last try
        self._stalled: set[Part] = set()
        self._retries = {part: Retry(RETRIES, partial(supervisor.troubles, part)) for part in PARTS}
        self._rescan_at = self._look_at = -math.inf
        self._checked_at = clock.monotonic()
        self._closing = threading.Event()
        self._watching = ExitStack()
        self._is_checking = False

    def start(self, listener: Listener, array: ArrayListener | None = None) -> None:
        self._array = array
        alsa.configure()  # `check` asks ALSA before it starts PortAudio
        self.check(listener)
        # PortAudio cannot be used from a second thread, so only a restart cures a hang in it.
        watch = partial(self._watch, listener)
        spec = ThreadSpec(
            "sound", watch, self._closing.set, essential=True, hang_s=HANG_S, stop_s=CLOSE_S
        )
        self._watching.enter_context(self._supervisor.running(spec))

    def choose(self, settings: Audio) -> None:
        self._wanted = settings.model_copy(update={"volume": self._settings.volume})

    def connected(self, part: Part) -> Connected:
        stream = self._streams.get(part)
        in_use = sound_choice.lasting_name(stream.name) if stream else None
        return Connected(in_use, self._choices.get(part, ()))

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
            self._check_stream(part, stream, now)
        missing = [part for part in PARTS if part not in self._streams]
        if (wanted := self._wanted) != self._settings or self._has_new_hardware(now):
            self._settings = wanted
            self._release()
            self._open_missing(listener, now)
        elif any(self._retries[part].is_due(now) for part in missing):
            self._open_missing(listener, now)

    def _check_stream(self, part: Part, stream: Stream, now: float) -> None:
        if now - stream.last_block_at > STALL_S:
            self._retries[part].failed(now, STOPPED.format(part), at_once=True)
            self._streams.pop(part).close()
            if not stream.has_moved:
                self._mute.add(stream.name)
            if part not in self._stalled:  # if it stays mute, the other is left in peace
                self._rescan_at = now
            self._stalled.add(part)
            return
        if part in self._stalled and stream.has_moved:
            self._stalled.remove(part)
            self._opens.discard(part)
            self._retries[part].worked()
        dropouts = self._dropouts[part]
        if stream.has_dropped:
            stream.has_dropped = False
            dropouts.note(now)
        breaks_up = dropouts.are_frequent(now)
        if not dropouts.can_lengthen:
            self._supervisor.troubles(
                f"{part} sound", BREAKS_UP.format(part) if breaks_up else None
            )
        elif breaks_up and not self.speaker.busy:
            dropouts.lengthen()
            log.info("The %s lost samples. Its blocks are now %g s.", part, dropouts.block_s)
            self._streams.pop(part).close()
            self._opens.add(part)  # so that it alone is opened again
            self._rescan_at = now + RESCAN_S

    def _has_new_hardware(self, now: float) -> bool:
        """While both work. A new device may be better, and belongs among the choices."""
        if len(self._streams) < len(PARTS) or now < self._look_at or self.speaker.busy:
            return False
        self._look_at = now + LOOK_S
        return alsa.plugged_in() != self._hardware

    def _open_missing(self, listener: Listener, now: float) -> None:
        hardware = alsa.plugged_in()
        opens = {
            part
            for part in PARTS
            if part not in self._streams and alsa.opens(part, self._names[part])
        }
        is_new = hardware != self._hardware or opens - self._opens
        if hardware != self._hardware:
            self._mute.clear()
        self._hardware, self._opens = hardware, opens
        is_speaking = "speaker" in self._streams and self.speaker.busy
        if is_new or not self._streams or (now >= self._rescan_at and not is_speaking):
            self._release()
            self._rescan_at = now + RESCAN_S
        if not (devices := self._devices):
            self._devices = devices = Devices(self._settings, self._clock, self._mute)
            self._choices = {part: (*sound_choice.offered(devices.audio, part),) for part in PARTS}
        for part in PARTS:
            if part not in self._streams:
                try:
                    self._streams[part] = stream = self._open(devices, part, listener)
                    self._names[part] = stream.name
                    if part not in self._stalled:  # that one has yet to show that it works
                        self._retries[part].worked()
                except sound_choice.Unavailable as missing:
                    self._retries[part].failed(now, str(missing))

    def _open(self, devices: Devices, part: Part, listener: Listener) -> Stream:
        array, block_s = self._array, self._dropouts[part].block_s
        if part == "speaker":
            return devices.open_speaker(self.speaker, listener, array, block_s)
        stream = devices.open_microphone(listener, array, block_s)
        if array:
            self._supervisor.troubles("array", _shortfall(stream, array.geometry.device_channels))
        return stream

    def _release(self) -> None:
        while self._streams:
            self._streams.popitem()[1].close()
        if self._devices:
            self._devices.close()
            self._devices = None


def _shortfall(stream: Stream, needed: int) -> str | None:
    if stream.channels >= needed:
        return None
    return (
        f"No direction of sound. {stream.name!r} gives {stream.channels} of the {needed} channels "
        "that [array] needs; load its firmware with raw channels, or correct the settings."
    )
