"""Takes Usher's own voice out of the microphone's sound, and finds a visitor's speech in it."""

import math
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from firmware_app.contracts.engines import ECHO_FRAME, VAD_WINDOW, EchoCanceller, VoiceDetector
from firmware_app.contracts.percepts import SpeechBegan, SpeechPaused
from firmware_app.contracts.runtime import Clock, Heartbeat
from firmware_app.contracts.settings import Hearing
from firmware_app.contracts.sound import EarState
from firmware_app.contracts.speech import HEARING_RATE, Samples
from firmware_app.modules.capture.backlog import Backlog
from firmware_app.modules.capture.reference import Reference
from firmware_app.modules.capture.space.gate import AddresseeGate
from firmware_app.modules.capture.streams import PAUSE_WINDOWS, WINDOW_S, Segmenter, Stream

MAX_QUEUED_BLOCKS = 2000  # ten seconds of 10 ms blocks from both devices
MAX_WAITING_BLOCKS = 30
# In a calm room, sound is worked on this much at a time. It delays nothing but the news that
# speech has begun: in a turn, or while Usher speaks, each block is taken as it comes.
CALM_BATCH_S = 0.06
CALM_AFTER_S = 2.0  # from Usher's last sound
# Once the button has been used in a loud room, the crowd must not interrupt the reply.
BUTTON_ONLY_S = 30.0

ROOM_S = 8.0
VOICE_S = 1.0
QUIETEST_PERCENT = 15  # even someone who talks all the time leaves this much between words
CALMER_DB = 3.0  # how far the room's level must fall again, so that `noisy` does not flicker
FADED_DB = 33.0  # below the voice's recent peak
ABOVE_ROOM_DB = 2.0


class Ear:
    def __init__(
        self,
        detector: VoiceDetector,
        canceller: EchoCanceller | None,
        settings: Hearing,
        clock: Clock,
        post: Callable[[SpeechBegan | SpeechPaused], None],
        gate: AddresseeGate | None = None,
    ) -> None:
        self._detector = detector
        self._canceller = canceller
        self._settings = settings
        self._clock = clock
        self._post = post
        self._gate = gate
        self._segmenter = Segmenter(settings)
        self._levels = Levels(settings.noisy_db)
        self._microphone, self._reference = Stream(), Reference()
        self._clean, self._whole = Stream(), Stream()
        self._jobs = Backlog(MAX_QUEUED_BLOCKS)
        self._opens_at = self._button_only_until = -math.inf
        self._voiced = self._held = self._has_unheeded = False
        self.is_muted = self.is_muted_for_visit = False
        self.is_on_standby = self.is_asleep = False  # either leaves only emergencies to be heard
        self._cut_windows = self._cuts = 0
        self._unworked_s, self._sounded_at = 0.0, -math.inf

    @property
    def state(self) -> EarState:
        noisy = self._is_loud() or bool(self._gate and self._gate.has_ignored())
        now = self._clock.monotonic()
        button_only = self._settings.hold_to_talk or now < self._button_only_until
        voiced = self._voiced and self._heeds() and not self._stands_by(now)
        return EarState(voiced, self._muted, self._held, button_only, noisy)

    @property
    def _muted(self) -> bool:
        return self.is_muted or self.is_muted_for_visit

    def hears_a_voice(self) -> bool:
        """Anyone's, whereas `state` leaves out talk that is not for Usher."""
        return self._voiced

    def speech_under_way(self) -> list[Samples]:
        """Since the last pause, if it seems to be for Usher."""
        return self._segmenter.part if self._heeds() else []

    def hold(self, down: bool) -> None:
        self._held = down
        if self._is_loud():
            self._button_only_until = self._clock.monotonic() + BUTTON_ONLY_S

    def toggle_mute(self, for_visit: bool = False) -> None:
        mutes = not self._muted
        self.is_muted, self.is_muted_for_visit = mutes and not for_visit, mutes and for_visit

    def switch(self, on: bool) -> None:
        """For half duplex. The talk button works even while it is off."""
        if not on:
            self._opens_at = math.inf
        elif self._opens_at == math.inf:  # the room still rings with the last word
            self._opens_at = self._clock.monotonic() + self._settings.echo_tail_ms / 1000

    def hear(self, samples: Samples, rate: int) -> None:
        """For the microphone's callback."""
        job = partial(self.process, samples, rate, now := self._clock.monotonic())
        self._unworked_s += len(samples) / rate
        can_wait = self._unworked_s < CALM_BATCH_S and self._is_calm(now)
        self._unworked_s *= can_wait
        self._jobs.offer(job, can_wait)

    def played(self, samples: Samples, rate: int) -> None:
        """For the loudspeaker's callback."""
        if samples.any():
            self._sounded_at = self._clock.monotonic()
        if self._canceller:  # it is needed only with the microphone's next block, if one comes
            can_wait = len(self._jobs) < MAX_WAITING_BLOCKS
            self._jobs.offer(partial(self._reference.add, samples, rate), can_wait)

    def run(self, heartbeat: Heartbeat | None = None) -> None:
        """The hearing thread, until `close`. If it raises, it may be run again."""
        try:
            self._jobs.work(heartbeat or Heartbeat())
        except Exception:
            self._begin_afresh()
            raise

    def close(self) -> None:
        self._jobs.close()

    def process(self, samples: Samples, rate: int, heard_at: float) -> None:
        if self._canceller:
            self._microphone.add(samples, rate)
            while len(self._microphone.waiting) >= ECHO_FRAME:
                near = self._microphone.take(ECHO_FRAME)
                clean, whole = self._canceller.process(near, self._reference.take(near))
                self._clean.add(clean, HEARING_RATE)
                self._whole.add(whole, HEARING_RATE)
        else:
            self._clean.add(samples, rate)
        while len(self._clean.waiting) >= VAD_WINDOW:
            clean = self._clean.take(VAD_WINDOW)
            whole = self._whole.take(VAD_WINDOW) if self._canceller else clean
            at = heard_at - len(self._clean.waiting) / HEARING_RATE
            if cue := self._window(clean, whole, at):
                self._post(cue)

    def _window(
        self, clean: Samples, whole: Samples, at: float
    ) -> SpeechBegan | SpeechPaused | None:
        if self._muted:
            self._voiced = False
            had_unheeded, self._has_unheeded = self._has_unheeded, False
            dropped = SpeechPaused(np.zeros(0, np.float32), at, final=True)
            return self._segmenter.discard(at) or (dropped if had_unheeded else None)
        self._levels.push(clean)
        is_open = self._held or not (at < self._opens_at or self._settings.hold_to_talk)
        # The detector hears every window, since it keeps a memory of the ones before.
        self._voiced = self._detector.is_speech(clean) and is_open and not self._levels.faded
        self._voiced &= not self._reference.is_unsettled
        if self._gate and self._gate.cuts != self._cuts:
            self._cuts, self._cut_windows = self._gate.cuts, PAUSE_WINDOWS
        is_speech = self._voiced and not self._cut_windows
        self._cut_windows = max(0, self._cut_windows - 1)
        cue = self._segmenter.push(whole if is_open else 0 * whole, is_speech, at, self._held)
        if isinstance(cue, SpeechPaused) and not self._heeds():
            # Other people's talk must not use up the length that a visitor may speak for.
            self._segmenter.discard(at)
            self._has_unheeded = True
        if isinstance(cue, SpeechBegan) and self._stands_by(at):
            return replace(cue, on_standby=True)
        return cue

    def _stands_by(self, now: float) -> bool:
        is_for_button = now < self._button_only_until and not self._held
        return self.is_on_standby or self.is_asleep or is_for_button

    def _heeds(self) -> bool:
        return not self._gate or self._gate.heeds()

    def _is_calm(self, now: float) -> bool:
        in_turn = self._voiced or self._held or self._segmenter.has_begun
        return not in_turn and now - self._sounded_at > CALM_AFTER_S

    def _is_loud(self) -> bool:
        return self._levels.noisy or self._segmenter.overrun

    def _begin_afresh(self) -> None:
        """What was half done may be what failed, and nobody must be left waiting for a pause."""
        self._microphone, self._reference = Stream(), Reference()
        self._clean, self._whole = Stream(), Stream()
        self._voiced = False
        if cue := self._segmenter.discard(self._clock.monotonic()):
            self._post(cue)


class Levels:
    """Follows how loud the room is, and how loud the voice in it."""

    def __init__(self, noisy_db: float) -> None:
        self._noisy_db = noisy_db
        self._room: deque[float] = deque(maxlen=round(ROOM_S / WINDOW_S))
        self._voice: deque[float] = deque(maxlen=round(VOICE_S / WINDOW_S))
        self._count = 0
        self._floor_db = -120.0
        self.noisy = False

    def push(self, window: Samples) -> None:
        level_db = 10 * float(np.log10(np.square(window).mean() + 1e-12))
        self._room.append(level_db)
        self._voice.append(level_db)
        self._count += 1
        if self._count % round(1 / WINDOW_S) == 0:
            self._floor_db = float(np.percentile(self._room, QUIETEST_PERCENT))
            is_loud = self._floor_db > self._noisy_db - CALMER_DB * self.noisy
            self.noisy = is_loud and len(self._room) == self._room.maxlen

    @property
    def faded(self) -> bool:
        """The voice has died away. The detector takes another tenth of a second to say so."""
        level_db, peak_db = self._voice[-1], max(self._voice)
        stood_out = peak_db > self._floor_db + 5 * ABOVE_ROOM_DB
        in_room = stood_out and level_db < self._floor_db + ABOVE_ROOM_DB
        return in_room or level_db < peak_db - FADED_DB
