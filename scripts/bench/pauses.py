"""Counts the turns that would be cut off at a pause in their middle, and the waits at their ends.

It goes by the silence that Usher waits for. In a visit the reply often takes longer than that.
"""

import statistics
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from firmware_app.admin.demo import Visitors
from firmware_app.bench.hearing import NOTHING_EXPECTED, Listener, read_clips
from firmware_app.contracts.percepts import Percept
from firmware_app.contracts.settings import Hearing
from firmware_app.contracts.speech import AUDIBLE, HEARING_RATE, Samples
from firmware_app.contracts.state import UserState
from firmware_app.devices.replayed.scene import read_sound
from firmware_app.language import language
from firmware_app.modules.capture.recognition import is_garbled, recognise
from firmware_app.modules.capture.turn_end import chance_finished
from firmware_app.modules.control.turn.listening import silence_s
from scripts.bench.samples import utterances

SENTENCES, PAUSE_S = 80, 0.7
LEAST_PAUSE_S = 0.25  # no reply is as quick as this


class HesitantVisitors(Visitors):
    """Visitors who stop in the middle of a sentence."""

    def say_with_a_gap(self, text: str, gap_s: float, rate: int) -> Samples:
        """The sentence as it is said whole, with silence put in after its middle word."""
        speech = next(self._voices).speak(text, 1 / self._pitch)
        spaces = [phoneme.start_s for phoneme in speech.phonemes if phoneme.symbol == " "]
        at = round(spaces[len(spaces) // 2] / self._pitch * rate)
        return np.insert(self._as_visitor(speech, rate), at, np.zeros(round(gap_s * rate)))

    def say_in_halves(self, text: str, gap_s: float, rate: int) -> Samples:
        """Each half is said by itself, as when someone stops to think."""
        voice, words = next(self._voices), text.split()
        middle = (len(words) + 1) // 2
        halves = (" ".join(words[:middle]).rstrip(",") + ",", " ".join(words[middle:]))
        first, second = (self._as_visitor(voice.speak(h, 1 / self._pitch), rate) for h in halves)
        first = first[: np.flatnonzero(np.abs(first) > AUDIBLE)[-1]]
        second = second[np.flatnonzero(np.abs(second) > AUDIBLE)[0] :]
        return np.concatenate([first, np.zeros(round(gap_s * rate), np.float32), second])


def hesitant(visitors: HesitantVisitors) -> Iterator[Samples]:
    for number, line in enumerate(utterances()[:SENTENCES]):
        say = visitors.say_in_halves if number % 2 else visitors.say_with_a_gap
        yield say(line, PAUSE_S, HEARING_RATE)


def recorded(folder: Path) -> Iterator[Samples]:
    return (read_sound(clip.path, HEARING_RATE) for clip in read_clips(folder))


def measure_pauses(
    listener: Listener, settings: Hearing, sounds: Iterable[Samples]
) -> dict[str, Any]:
    def wait_s(speech: Samples) -> float:
        heard = recognise(listener.hearers, speech, NOTHING_EXPECTED, lambda: False)
        finished = chance_finished(heard, speech, listener.hearers.sentences)
        has_words = language.hearing.spoken_words(heard.text) and not is_garbled(heard)
        percept = Percept(heard.text, UserState(), finished=finished) if has_words else None
        return silence_s(percept, over_reply=False, settings=settings)

    cut_off, last_waits_ms = [], []
    for *pauses, (whole, _) in filter(None, map(listener.pauses, sounds)):
        last_waits_ms.append(1000 * wait_s(whole))
        if pauses := [each for each in pauses if each[1] >= LEAST_PAUSE_S]:
            cut_off.append(any(wait_s(speech) < lasts_s for speech, lasts_s in pauses))
    return {
        "turns": len(last_waits_ms),
        "with_a_pause": len(cut_off),
        "cut_off": sum(cut_off),
        "median_wait_at_the_end_ms": round(statistics.median(last_waits_ms)),
    }
