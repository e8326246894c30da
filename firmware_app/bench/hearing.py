"""Word errors of the appliance's own hearing: detector, segmenter, recogniser and filter."""

import re
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein

from firmware_app.contracts.engines import Expected
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.percepts import SpeechBegan, SpeechPaused
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.speech import HEARING_RATE, Samples
from firmware_app.devices.replayed.scene import read_sound
from firmware_app.engines.loading import engine_threads, load_canceller
from firmware_app.engines.preparation.locate import ModelPaths
from firmware_app.engines.recognisers import open_recogniser
from firmware_app.engines.silero import SileroDetector
from firmware_app.language import language
from firmware_app.modules.capture.ear import Ear
from firmware_app.modules.capture.recognition import recognise
from firmware_app.runtime.clock import SystemClock

POCKETSPHINX = Path("/usr/share/pocketsphinx/test/data")
NOTHING_EXPECTED = Expected()


class Listener:
    """Hears recordings as fast as it can, where a replay would take real time."""

    def __init__(self, paths: ModelPaths, settings: Settings) -> None:
        self._detector = SileroDetector(paths.vad, settings.hearing.speech_threshold)
        self._recogniser = open_recogniser(paths.hear, engine_threads(settings))
        self._settings = settings

    def hear(self, samples: Samples, expected: Expected = NOTHING_EXPECTED) -> str:
        if not len(speech := self._speech_in(samples)):
            return ""
        return language.hearing.spoken_words(
            recognise(self._recogniser, speech, expected, lambda: False).text
        )

    def _speech_in(self, samples: Samples) -> Samples:
        cues: list[SpeechBegan | SpeechPaused] = []
        canceller, hearing = load_canceller(self._settings), self._settings.hearing
        ear = Ear(self._detector, canceller, hearing, SystemClock(), cues.append)
        ear.process(np.pad(samples, (HEARING_RATE // 2, HEARING_RATE)), HEARING_RATE, 0.0)
        # The appliance, too, joins the parts when a visitor goes on after a pause.
        parts = [cue.samples for cue in cues if isinstance(cue, SpeechPaused)]
        return np.concatenate([samples[:0], *parts])


def word_errors(listener: Listener, folder: Path) -> dict[str, object]:
    """Over every WAV file that has a line `<s> words </s> (name)` in a file beside it."""
    truths, heard = [], []
    in_words = language.speech.pronouncer({}).spoken  # the transcripts spell out "mister" and "ten"
    for listing in sorted(folder.rglob("*transcription")):
        for text, name in re.findall(r"<s>(.*?)</s> \((.+)\)", listing.read_text("utf-8")):
            if (recording := listing.with_name(f"{name}.wav")).is_file():
                truths.append(language.text.words(text))
                said = listener.hear(read_sound(recording, HEARING_RATE))
                heard.append(language.text.words(in_words(said)))
    if not truths:
        raise UsherError(
            f"{folder} holds no transcribed recordings. Install pocketsphinx-testdata, "
            "or name its folder with --recordings."
        )
    total, errors = sum(map(len, truths)), sum(map(Levenshtein.distance, truths, heard))
    return {
        "recordings": len(truths),
        "words": total,
        "word_error_percent": round(100 * errors / total, 1),
    }
