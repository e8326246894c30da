"""Nods, shakes and beats: planned from a clause's words and phonemes, and played with its sound."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from firmware_app.contracts.speech import Phoneme
from firmware_app.language import language
from firmware_app.modules.formation.face.blend import smoothstep

STRESS = "ˈ"
LEAD_S = 0.1  # a gesture starts just before its word
BEAT_GAP_S = 0.8
PASSING = 0.6  # the size for a denial within a sentence, beside a plain "No"


@dataclass(frozen=True)
class Motion:
    yaw: float = 0.0
    pitch: float = 0.0
    brows: float = 0.0

    def times(self, factor: float) -> "Motion":
        return Motion(self.yaw * factor, self.pitch * factor, self.brows * factor)


@dataclass(frozen=True)
class Stroke:
    """It goes smoothly from rest through each of `turns`, in shares of `peak`, and back to rest."""

    peak: Motion
    turns: tuple[float, ...]
    turn_s: float

    @property
    def duration_s(self) -> float:
        return (len(self.turns) + 1) * self.turn_s

    def share(self, age_s: float) -> float:
        legs = enumerate(pairwise((0.0, *self.turns, 0.0)))
        return sum((to - at) * smoothstep(age_s / self.turn_s - leg) for leg, (at, to) in legs)


NOD = Stroke(Motion(pitch=-9, brows=0.3), (1, -0.1, 0.6), 0.21)
SHAKE = Stroke(Motion(yaw=8), (0.7, -1, 0.8, -0.4), 0.21)
BEAT = Stroke(Motion(pitch=-3, brows=0.8), (1,), 0.2)


@dataclass(frozen=True, eq=False)
class Gesture:
    stroke: Stroke
    start_s: float  # within its clause
    size: float = 1.0

    def clashes(self, other: "Gesture") -> bool:
        first, second = sorted((self, other), key=lambda each: each.start_s)
        both_beats = first.stroke is second.stroke is BEAT
        gap_s = BEAT_GAP_S if both_beats else first.stroke.duration_s
        return second.start_s - first.start_s < gap_s


def plan(words: str, phonemes: Sequence[Phoneme]) -> tuple[Gesture, ...]:
    """What the words mean comes first. Beats fill the rest, the longest stressed vowels first."""
    wanted = [
        Gesture(
            NOD if stand.agrees else SHAKE,
            max(0.0, _word_start_s(stand.share, phonemes) - LEAD_S),
            1.0 if stand.outright else PASSING,
        )
        for stand in language.speech.stands(words)
    ]
    stresses = [(mark, vowel) for mark, vowel in pairwise(phonemes) if mark.symbol == STRESS]
    stresses.sort(key=lambda pair: pair[0].start_s - pair[1].end_s)
    # Piper sounds the vowel in its mark's slot, so that is where the beat lands.
    wanted += [Gesture(BEAT, max(0.0, mark.end_s - BEAT.turn_s)) for mark, _ in stresses]
    chosen: list[Gesture] = []
    for gesture in wanted:
        if not any(map(gesture.clashes, chosen)):
            chosen.append(gesture)
    return tuple(chosen)


def _word_start_s(share: float, phonemes: Sequence[Phoneme]) -> float:
    """The start of the word that comes after this share of the sounds. Counting words would not
    do, since the phonemiser runs some together."""
    starts = [(0, 0.0)]
    sounds = 0
    for phoneme in phonemes:
        sounds += phoneme.symbol.isalpha() and phoneme.symbol not in "ˈˌ"
        if phoneme.symbol in " $":
            starts.append((sounds, phoneme.start_s))
    return min(starts, key=lambda start: abs(start[0] - share * sounds))[1]


class Gesturing:
    """A gesture that has begun runs to its end, even if the reply was a single word."""

    def __init__(self) -> None:
        self._begun: dict[Gesture, float] = {}

    def begin(self, gestures: Sequence[Gesture], clause_starts_at: float, now: float) -> None:
        for gesture in gestures:
            # Any later, as after a pause for the visitor, it would start with a jerk.
            if 0 <= now - clause_starts_at - gesture.start_s < gesture.stroke.turn_s:
                self._begun.setdefault(gesture, now)

    def motion(self, now: float) -> Motion:
        self._begun = {
            gesture: at
            for gesture, at in self._begun.items()
            if now - at < gesture.stroke.duration_s
        }
        parts = [
            gesture.stroke.peak.times(gesture.size * gesture.stroke.share(now - at))
            for gesture, at in self._begun.items()
        ]
        return Motion(
            sum(part.yaw for part in parts),
            sum(part.pitch for part in parts),
            max(0.0, sum(part.brows for part in parts)),
        )
