"""Stands between the ear and control, and holds back the talk that is not for Usher.

The ear cuts speech into parts at every pause. Each is weighed as it goes on, by who faces Usher and
where the voice is. What is held back interrupts nothing, and is handed over whole when it ends.
"""

import asyncio
import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from firmware_app.contracts.geometry import apart
from firmware_app.contracts.percepts import (
    Heard,
    Overheard,
    Sought,
    SpeechBegan,
    SpeechPaused,
    Withdrawn,
)
from firmware_app.contracts.runtime import Clock
from firmware_app.contracts.scene import Talker, Utterance, Verdict
from firmware_app.contracts.settings import Hearing
from firmware_app.contracts.speech import HEARING_RATE, Samples
from firmware_app.modules.capture.senses import Senses
from firmware_app.modules.capture.space.addressee import SAME_DEGREES, sure_bearing

REVIEW_S = 0.1
WINDOW_S = 0.8  # of the latest sound, by which a change of voice is noticed
BEARING_S, MOUTH_S = 0.4, 0.7  # the most that each sense is given to say whose a voice is
SETTLED_S = 0.5  # of a voice, before it is taken to have said something
OVER_S = 0.6  # of silence, after which overheard talk has ended
LONGEST_CALL_S = 6.0  # longer talk is searched only for an emergency
OPENING_S = 2.0  # how much of what was held back can turn out to be a visitor's first words
MARGIN_S = 0.2  # of sound, kept beside a cut
IGNORED_S = 8.0  # for so long after ignored talk, the talk button is worth offering
HALL_TALKS_S = 20.0  # for so long after a voice from elsewhere, more of it is expected
DEAD_S = 2.0  # beyond the longest speech: the microphone has stopped
NO_SOUND: Samples = np.zeros(0, np.float32)
_ON_STANDBY = Talker()  # such talk is no sign that the room is loud


@dataclass(frozen=True, eq=False)
class _Said:
    start: float
    end: float
    talker: Talker
    samples: Samples
    sought: Sought = Sought.ADDRESS


@dataclass
class _Part:
    """The speech that is going on."""

    began: SpeechBegan
    talker: Talker | None = None  # None until it has been weighed
    passed_at: float | None = None  # the start that control was given
    opening: tuple[Samples, ...] = ()
    is_masked: bool = False  # held back only because the hall has been talking
    others_from: float | None = None  # another voice took over then


class AddresseeGate:
    """Dialogue thread only, but for `cuts`, `heeds` and `has_ignored`."""

    def __init__(
        self,
        senses: Senses,
        post: Callable[[Heard], None],
        settings: Hearing,
        clock: Clock,
    ) -> None:
        self._senses = senses
        self._post = post
        self.cuts = 0  # each new one has the ear end the part that it is hearing, as a pause would
        self._settings = settings
        self._clock = clock
        self._part: _Part | None = None
        self._held: list[_Said] = []
        self._passed = _Said(-math.inf, -math.inf, Talker(), NO_SOUND)
        self._ignored_at = -math.inf
        self._elsewhere = Talker(), -math.inf  # the last voice that was placed away from every face
        self._timer: asyncio.TimerHandle | None = None

    def heeds(self) -> bool:
        """Whether the voice being heard is taken to be for Usher. Any thread may ask."""
        part = self._part
        if part:
            return part.passed_at is not None
        is_recent = self._clock.monotonic() - self._passed.end < OVER_S
        return not self._senses.can_tell or (is_recent and not self._held)

    def has_ignored(self) -> bool:
        """Whether the last talk was held back, and lately. Any thread may ask."""
        return max(self._passed.end, self._clock.monotonic() - IGNORED_S) < self._ignored_at

    def is_visitor_talking(self) -> bool:
        """Someone at the kiosk is, or may be, even if not to Usher."""
        talkers = [each.talker for each in self._held[-1:]]
        if part := self._part:
            if not part.talker or part.passed_at is not None:
                return True
            talkers = [part.talker]
        stopped = {each.track for each in self._senses.people or () if each.arrived}
        return any(talker.track in stopped for talker in talkers)

    def take(self, cue: SpeechBegan | SpeechPaused) -> None:
        if isinstance(cue, SpeechBegan):
            self._part = part = _Part(cue)
            if cue.on_standby:
                part.talker = _ON_STANDBY
            elif cue.by_button or not self._senses.can_tell:
                self._pass(part, cue.at, Talker())
            elif self._goes_on(cue):
                self._pass(part, cue.at, self._passed.talker)
            self._review()
        elif not len(cue.samples):  # muted
            self._part, self._held = None, []
            self._post(cue)
        elif self._part:
            self._end(self._part, cue)

    def _goes_on(self, began: SpeechBegan) -> bool:
        """A visitor who has only drawn breath must not be answered while the voice is weighed."""
        is_soon = began.at - self._passed.end < self._settings.end_silence_ms / 1000
        return is_soon and not (self._held or self._senses.conversation().sounding)

    def _review(self) -> None:
        now, part = self._clock.monotonic(), self._part
        if part and now - part.began.at > self._settings.max_speech_s + DEAD_S:
            self._part = part = None
        if part:
            self._weigh(part, now, is_over=False)
        elif self._held and now - self._held[-1].end >= OVER_S:
            self._hand_over()
        if self._timer:
            self._timer.cancel()
        if self._held or (part and (part.passed_at is None or self._senses.can_tell)):
            self._timer = asyncio.get_running_loop().call_later(REVIEW_S, self._review)

    def _weigh(self, part: _Part, now: float, is_over: bool) -> None:
        if part.began.by_button or part.began.on_standby or part.others_from is not None:
            return
        verdict = self._latest(part, now)
        if not verdict.addressed and verdict.talker.track is None and verdict.talker != Talker():
            self._elsewhere = verdict.talker, now
        if part.passed_at is None:
            part.is_masked = self._is_masked(verdict, now)
            if part.is_masked:
                part.talker = self._elsewhere[0]
            elif is_over or not self._is_early(verdict, now - part.began.at):
                if verdict.addressed:
                    self._release(part, verdict.talker, now)
                elif verdict.talker != Talker() or not part.talker:
                    part.talker = verdict.talker
        elif verdict.addressed:
            self._follow(part, verdict.talker)
        elif _is_another(verdict.talker, part.talker):
            if now - part.passed_at < SETTLED_S + WINDOW_S / 2:
                part.passed_at, part.talker, part.opening = None, verdict.talker, ()
                self._post(Withdrawn())
            else:
                part.others_from = now - WINDOW_S / 2
                if not is_over:
                    self.cuts += 1

    def _latest(self, part: _Part, now: float) -> Verdict:
        """A word too short to place is taken with the talk just before it."""
        start = max(part.began.at, now - WINDOW_S)
        verdict = self._senses.attend(Utterance(start, now))
        if self._held and now - part.began.at < WINDOW_S and sure_bearing(verdict.source) is None:
            start = max(self._held[0].start, self._held[-1].end - WINDOW_S / 2)
            return self._senses.attend(Utterance(start, now))
        return verdict

    def _is_masked(self, verdict: Verdict, now: float) -> bool:
        """A reply blurs bearings, and the hall's talk must not then pass for a still face's."""
        (hall, heard_at), source = self._elsewhere, verdict.source
        if now - heard_at > HALL_TALKS_S or sure_bearing(source) is not None:
            return False
        leans_there = bool(source and not _is_another(Talker(None, source.bearing), hall))
        is_blurred = leans_there or self._senses.conversation().sounding
        return is_blurred and not self._senses.is_mouthing(verdict.talker.track)

    def _is_early(self, verdict: Verdict, voiced_s: float) -> bool:
        """Too early to say. A reply that has not begun must not start over a voice meanwhile."""
        before = self._senses.conversation()
        is_coming = before.replied_at == math.inf and not before.sounding
        if sure_bearing(verdict.source) is not None or (is_coming and verdict.addressed):
            return False
        if self._senses.locator:
            return voiced_s < BEARING_S
        return voiced_s < MOUTH_S and any(not each.facing for each in self._senses.people or ())

    def _release(self, part: _Part, talker: Talker, now: float) -> None:
        start = part.began.at
        if part.talker and _is_another(part.talker, talker):
            start = max(start, now - WINDOW_S)
        else:
            while self._held and self._is_opening(self._held[-1], talker, now):
                said = self._held.pop()
                start, part.opening = said.start, (said.samples, *part.opening)
        self._pass(part, start, talker)

    def _is_opening(self, said: _Said, talker: Talker, now: float) -> bool:
        is_soon = now - said.start < OPENING_S and said.sought is not Sought.EMERGENCY
        return is_soon and not _is_another(said.talker, talker)

    def _pass(self, part: _Part, start: float, talker: Talker) -> None:
        self._hand_over(is_superseded=True)
        part.passed_at, part.talker = start, talker
        self._senses.turn_to(talker)
        self._post(SpeechBegan(start, part.began.by_button))

    def _follow(self, part: _Part, talker: Talker) -> None:
        if _is_another(talker, part.talker):
            part.talker = talker
            self._senses.turn_to(talker)

    def _end(self, part: _Part, paused: SpeechPaused) -> None:
        if part.passed_at is None or self._senses.can_tell:
            self._weigh(part, paused.at, is_over=True)
        self._part, samples, end = None, paused.samples, paused.at
        talker = part.talker or Talker()
        if part.passed_at is None:
            sought = Sought.NAME if part.is_masked else Sought.ADDRESS
            sought = Sought.EMERGENCY if part.began.on_standby else sought
            self._held.append(_Said(part.began.at, end, talker, samples, sought))
            if end - self._held[0].start > self._settings.max_speech_s:
                self._hand_over()
        else:
            if part.passed_at > part.began.at:
                own = _count(end - part.passed_at + MARGIN_S)
                theirs, samples = samples[:-own], samples[-own:]
                span = Utterance(part.began.at, part.passed_at)
                self._post(Overheard(theirs, span, Sought.EMERGENCY))
            if part.others_from is not None:
                kept = max(1, len(samples) - _count(end - part.others_from - MARGIN_S))
                samples, theirs, end = samples[:kept], samples[kept:], part.others_from
                rest = self._senses.attend(Utterance(end, paused.at)).talker
                self._held.append(_Said(end, paused.at, rest, theirs, Sought.EMERGENCY))
            self._passed = _Said(part.passed_at, end, talker, NO_SOUND)
            self._post(SpeechPaused(np.concatenate([*part.opening, samples]), end, paused.final))
        self._review()

    def _hand_over(self, is_superseded: bool = False) -> None:
        """Talk is superseded when a visitor begins to speak to Usher."""
        held, self._held = self._held, []
        if held:
            span = Utterance(held[0].start, held[-1].end)
            is_others = held[-1].talker is not _ON_STANDBY
            if span.end - span.start >= SETTLED_S and is_others:
                self._ignored_at = span.end
            sought = min((each.sought for each in held), key=list(Sought).index)
            if is_superseded or span.end - span.start > LONGEST_CALL_S:
                sought = Sought.EMERGENCY
            sound = np.concatenate([each.samples for each in held])
            self._post(Overheard(sound, span, sought, is_others))


def _is_another(talker: Talker, than: Talker | None) -> bool:
    """Only on evidence: losing sight of someone does not make their voice another's."""
    if talker.track is not None and than and than.track is not None:
        return talker.track != than.track
    if talker.bearing is None:
        return False
    return not than or than.bearing is None or apart(talker.bearing, than.bearing) > SAME_DEGREES


def _count(seconds: float) -> int:
    return max(0, round(seconds * HEARING_RATE))
