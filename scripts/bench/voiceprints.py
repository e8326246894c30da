"""How well voices are known again, and strangers kept out, by the rules that the appliance uses.

Every other stranger serves only to choose thresholds. The rest, and the returning speakers, are
only scored.
"""

import itertools
import time
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from firmware_app.bench.hearing import in_room
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.identity import VoiceMeter, Voiceprint
from firmware_app.contracts.speech import HEARING_RATE, Samples
from firmware_app.devices.replayed.scene import read_sound
from firmware_app.engines.voiceprint import SpeakerEncoder
from firmware_app.modules.user_state import voices

SNR_DB = 10.0
OPENING_S, CLIP_S, AROUND_S = 2.0, 5.0, 0.3
ENROLLED = 50
STRANGERS_LET_IN = 0.005  # when choosing: half of what is allowed, since other people will differ
WRONGLY_DROPPED, CHANGES_DOUBTED = 0.05, 0.9
FEWEST_STRANGERS = 4


@dataclass(frozen=True)
class Clip:
    """It is said in two turns: an opening, such as giving a name, and then the rest."""

    opening: Voiceprint | None
    rest: Voiceprint | None

    @property
    def whole(self) -> Voiceprint | None:
        return self.opening.joined(self.rest) if self.opening else self.rest


@dataclass(frozen=True)
class Return:
    speaker: int
    known: Voiceprint
    later: list[int]  # the clips that it was not made from


@dataclass(frozen=True)
class Heard:
    speakers: list[list[Clip]]
    strangers: list[Clip]
    for_choosing: list[Clip]


class Hall:
    def __init__(self, meter: VoiceMeter, room: Path | None, noise: Samples) -> None:
        self._meter, self._noise = meter, noise
        self._room = read_sound(room, HEARING_RATE) if room else None
        self._random = np.random.default_rng(0)
        self.turn_ms: list[float] = []

    def hear(self, clips: Iterable[Samples]) -> list[Clip]:
        cut = round(OPENING_S * HEARING_RATE)
        return [Clip(self._turn(clip[:cut]), self._turn(clip[cut:])) for clip in clips]

    def _turn(self, voice: Samples) -> Voiceprint | None:
        if not voice.any():
            return None
        if self._room is not None:
            noise = np.roll(self._noise, self._random.integers(len(self._noise)))
            spare = round((1 - AROUND_S) * HEARING_RATE)
            voice = in_room(voice, self._room, noise, SNR_DB, HEARING_RATE)[spare:-spare]
        began = time.thread_time()
        voiceprint = self._meter.measure(voice)
        self.turn_ms.append(1000 * (time.thread_time() - began))
        return voiceprint


def measure_voiceprints(
    model: Path, speech: Path, rooms: Sequence[Path], noise: Path
) -> Iterator[dict[str, Any]]:
    """`speech` has a folder for each speaker in voices/, and a clip of each one in strangers/."""
    speakers = [_clips(each) for each in sorted(speech.glob("voices/*/"))]
    strangers = _clips(speech / "strangers")
    if not any(speakers) or len(strangers) < FEWEST_STRANGERS:
        raise UsherError(
            f"{speech} lacks speakers. Put WAV or FLAC clips of each in a folder under voices/, "
            f"and one clip each of at least {FEWEST_STRANGERS} others in strangers/."
        )
    meter, recording = SpeakerEncoder(model), read_sound(noise, HEARING_RATE)
    clean, choices = None, []
    for room in (None, *rooms):
        hall = Hall(meter, room, recording)
        heard = Heard(
            [hall.hear(each) for each in speakers],
            hall.hear(strangers[1::2]),
            hall.hear(strangers[::2]),
        )
        clean = clean or heard
        choices.append(_choose(meter, heard.for_choosing))
        yield {
            "room": room.stem if room else "clean",
            **_by_name(meter, heard, clean),
            **_each_turn(meter, heard),
            **_unasked(meter, heard),
            "turn_cpu_ms": round(float(np.median(hall.turn_ms)), 1),
        }
    by_name, among_many, sure, same = zip(*choices, strict=True)
    yield {
        "chosen_on": len(strangers[::2]),
        "chosen": _thresholds(max(by_name), max(among_many), max(sure), min(same)),
        "in_use": _thresholds(
            voices.threshold(1), voices.threshold(ENROLLED), voices.SURE_FROM, voices.SAME_FROM
        ),
    }


def _clips(folder: Path) -> list[Samples]:
    paths = sorted(path for path in folder.glob("*") if path.suffix.lower() in (".wav", ".flac"))
    return [read_sound(path, HEARING_RATE)[: round(CLIP_S * HEARING_RATE)] for path in paths]


def _choose(meter: VoiceMeter, clips: Sequence[Clip]) -> tuple[float, float, float, float]:
    claims = [
        max(meter.likeness(one.whole, each) for each in (other.opening, other.whole) if each)
        for one, other in itertools.permutations(clips, 2)
        if one.whole and other.whole
    ]
    own = [meter.likeness(each.rest, each.opening) for each in clips if each.rest and each.opening]
    changes = [
        meter.likeness(one.rest, other.opening)
        for one, other in itertools.permutations(clips, 2)
        if one.rest and other.opening
    ]
    if not (claims and own and changes):
        raise UsherError(f"The strangers say too little. Use clips of about {CLIP_S:g} s.")
    by_name, same = np.quantile(claims, 1 - STRANGERS_LET_IN), np.quantile(own, WRONGLY_DROPPED)
    return float(by_name), max(claims), float(np.quantile(changes, CHANGES_DOUBTED)), float(same)


def _returns(speakers: Sequence[Sequence[Clip]]) -> list[Return]:
    """Each speaker enrols once from each of their clips onwards, until they have said enough."""
    found = []
    for speaker, clips in enumerate(speakers):
        for first in range(len(clips)):
            known, later = None, [*range(first, len(clips)), *range(first)]
            while later and not (known and known.speech_s >= voices.ENROL_S):
                whole = clips[later.pop(0)].whole
                known = whole.joined(known) if whole else known
            if known and later:
                found.append(Return(speaker, known, later))
    return found


def _by_name(meter: VoiceMeter, heard: Heard, clean: Heard) -> dict[str, Any]:
    def passes(known: Voiceprint, *tries: Voiceprint | None) -> bool:
        return any(each and voices.match(meter, {"name": known}, each) for each in tries)

    returns = _returns(heard.speakers)
    own, moved = _own_clips(returns, heard), _own_clips(_returns(clean.speakers), heard)
    others = list(itertools.product((each.known for each in returns), heard.strangers))
    return {
        "returns": len(own),
        "recall_percent": _percent(passes(known, c.opening, c.whole) for known, c in own),
        "recall_at_2_s_percent": _percent(passes(known, c.opening) for known, c in own),
        "recall_if_enrolled_clean_percent": _percent(
            passes(known, c.opening, c.whole) for known, c in moved
        ),
        "false_claims": len(others),
        "strangers_accepted_percent": _percent(
            passes(known, c.opening, c.whole) for known, c in others
        ),
    }


def _each_turn(meter: VoiceMeter, heard: Heard) -> dict[str, Any]:
    """Whether the subject is dropped at a turn of 2 s, or at least held in doubt."""

    def drops(known: Voiceprint, clip: Clip) -> bool:
        return bool(clip.opening and voices.is_another(meter, known, clip.opening))

    def doubts(known: Voiceprint, clip: Clip) -> bool:
        return voices.is_in_doubt(meter, known, clip.opening)

    returns = _returns(heard.speakers)
    own = _own_clips(returns, heard)
    others = list(itertools.product((each.known for each in returns), heard.strangers))
    return {
        "change_noticed_percent": _percent(itertools.starmap(drops, others)),
        "wrongly_dropped_percent": _percent(itertools.starmap(drops, own)),
        "change_doubted_percent": _percent(itertools.starmap(doubts, others)),
        "wrongly_doubted_percent": _percent(itertools.starmap(doubts, own)),
    }


def _unasked(meter: VoiceMeter, heard: Heard) -> dict[str, Any]:
    """`always`. Strangers make up the number of those enrolled, but never the one who speaks."""
    returns = _returns(heard.speakers)
    firsts = {each.speaker: each.known for each in reversed(returns)}
    fillers = {-1 - n: each.whole for n, each in enumerate(heard.strangers) if each.whole}

    def enrolled(speakers: dict[int, Voiceprint], but: int = 0) -> dict[int, Voiceprint]:
        rest = (each for each in fillers.items() if each[0] != but)
        return dict(itertools.islice(itertools.chain(speakers.items(), rest), ENROLLED))

    def named(prints: dict[int, Voiceprint], voice: Voiceprint | None) -> int | None:
        return voices.match(meter, prints, voice, unasked=True) if voice else None

    guesses = [
        (each.speaker, named(enrolled(firsts | {each.speaker: each.known}), clip.whole))
        for each in returns
        for clip in (heard.speakers[each.speaker][n] for n in each.later)
    ]
    return {
        "always_enrolled": len(enrolled(firsts)),
        "always_named_percent": _percent(guess == true for true, guess in guesses),
        "always_misnamed_percent": _percent(guess not in (true, None) for true, guess in guesses),
        "always_strangers": len(fillers),
        "always_strangers_named": sum(
            named(enrolled(firsts, but=key), voice) is not None for key, voice in fillers.items()
        ),
    }


def _own_clips(returns: Sequence[Return], heard: Heard) -> list[tuple[Voiceprint, Clip]]:
    return [(each.known, heard.speakers[each.speaker][n]) for each in returns for n in each.later]


def _percent(outcomes: Iterable[bool]) -> float | None:
    all_of = list(outcomes)
    return round(100 * sum(all_of) / len(all_of), 1) if all_of else None


def _thresholds(by_name: float, among_many: float, sure: float, same: float) -> dict[str, float]:
    named = {"by_name": by_name, "among_many": among_many, "sure": sure, "same_speaker": same}
    return {name: round(value, 3) for name, value in named.items()}
