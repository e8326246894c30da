"""Writes what the English recognisers make of other languages, and of English in a heavy accent.

.venv/bin/python -m training.mishearings PROFILE VOICE.onnx...

A concern model that has seen only real words takes such gibberish for an emergency. The voices
say the examples with another language's sounds, and training/misheard/ gets what was heard.
"""

import random
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import soxr
from piper import PiperVoice

from firmware_app.bench import hearing
from firmware_app.contracts.conduct import EMERGENCIES
from firmware_app.contracts.speech import HEARING_RATE, Samples
from firmware_app.engines.preparation.locate import locate
from firmware_app.language import language, phrasebooks
from firmware_app.modules.capture.recognition import GARBLED_SHARE
from firmware_app.runtime.folders import models_folder
from firmware_app.settings.loading import load_settings
from training.examples import HERE, lines_in

SOUNDS = (*phrasebooks, "nl", "pl", "ru", "tr", "fi", "sv", "hu", "id", "cs", "ro")
FOREIGN_LINES, ACCENTED_LINES = 350, 150


class ForeignVisitors:
    def __init__(self, voices: Sequence[Path], scratch: Path) -> None:
        self._voices = [PiperVoice.load(path) for path in voices]
        noise = hearing.made_noise(scratch)
        self._rooms = [hearing.through_room(room, noise) for room in hearing.made_rooms(scratch)]

    def say(self, line: str, sounds: str) -> Samples:
        voice = random.choice(self._voices)
        voice.config.espeak_voice = sounds
        said = np.concatenate([chunk.audio_float_array for chunk in voice.synthesize(line)])
        return random.choice(self._rooms)(
            soxr.resample(said, voice.config.sample_rate, HEARING_RATE)
        )


def misheard(listener: hearing.Listener, visitors: ForeignVisitors) -> Iterator[tuple[str, str]]:
    """Each label and its words. An emergency counts only if most of its words survive."""
    foreign: list[tuple[str, str]] = []
    urgent: list[str] = []
    for name, lines in (*lines_in("concerns").items(), *lines_in("languages").items()):
        label, _, code = name.partition("-")
        if code in phrasebooks and label.startswith("innocent"):
            foreign += [(line, code) for line in lines]
        elif label in EMERGENCIES and not code:
            urgent += lines

    def heard(line: str, sounds: str) -> str:
        return language.hearing.spoken_words(listener.transcript(visitors.say(line, sounds)).text)

    for line, code in random.sample(foreign, FOREIGN_LINES):
        yield "innocent", heard(line, random.choice((code, random.choice(SOUNDS))))
    for line in random.sample(urgent, ACCENTED_LINES):
        words = heard(line, random.choice(SOUNDS))
        wrong, said = hearing.errors_in(words, line)
        if 0 < wrong <= GARBLED_SHARE * said:
            yield "emergency", words


def main(profile: str, voices: Sequence[Path], scratch: Path) -> None:
    random.seed(profile)
    settings = load_settings(scratch)
    listener = hearing.Listener(locate(models_folder(), profile, settings.models), settings)
    found = set(misheard(listener, ForeignVisitors(voices, scratch)))
    for label in ("innocent", "emergency"):
        lines = sorted(f"{words}\n" for each, words in found if each == label and words)
        (HERE / "misheard" / f"{label}-{profile}.txt").write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as name:
        main(sys.argv[1], [*map(Path, sys.argv[2:])], Path(name))
