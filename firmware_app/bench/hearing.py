"""Measures the appliance's own hearing: detector, segmenter, recogniser and filter.

It hears transcribed recordings, or a venue's questions spoken in a room with noise. The room and
the noise are made here, unless recordings of them are given.
"""

import asyncio
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path

import numpy as np
import soundfile
from rapidfuzz.distance import Levenshtein

from firmware_app.admin.demo import Visitors
from firmware_app.app.data_folder import open_storage
from firmware_app.bench import answers
from firmware_app.contracts.control import Module
from firmware_app.contracts.engines import Expected
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.knowledge import TextModels
from firmware_app.contracts.percepts import SpeechBegan, SpeechPaused
from firmware_app.contracts.response import Reply
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.speech import HEARING_RATE, Samples, loudness
from firmware_app.devices.replayed.scene import ROOM_RATE, read_sound
from firmware_app.engines.loading import engine_threads, load_canceller, open_recogniser
from firmware_app.engines.preparation.locate import ModelPaths
from firmware_app.engines.silero import SileroDetector
from firmware_app.language import language
from firmware_app.modules.capture.ear import Ear
from firmware_app.modules.capture.recognition import recognise
from firmware_app.modules.control import rights
from firmware_app.modules.domain.domain import Domain
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.troubles import TroubleList
from firmware_app.runtime.worker import ThreadWorker

POCKETSPHINX = Path("/usr/share/pocketsphinx/test/data")
NOTHING_EXPECTED = Expected()

SNR_DB = 15.0

RINGING_S = {"dry": 0.14, "live": 0.6}  # RT60
REFLECTED = 0.03  # a reflection's share of the direct sound, before it decays
SPEECH_LOUDNESS = 0.08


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


def hearer(listener: Listener, visitors: Visitors, room: Path, noise: Path) -> Callable[..., str]:
    """Gives what is recognised of a line, with what a venue leads the recogniser to expect."""
    response, background = read_sound(room, HEARING_RATE), read_sound(noise, HEARING_RATE)

    def heard(line: str, expected: Expected | None = None) -> str:
        voice = visitors.say(line, HEARING_RATE)
        sound = in_room(voice, response, background, SNR_DB, HEARING_RATE)
        return listener.hear(sound, expected or Expected())

    return heard


def speaker(
    listener: Listener, models: TextModels, visitors: Visitors, room: Path, noise: Path
) -> answers.Asker:
    heard = hearer(listener, visitors, room, noise)

    @contextmanager
    def asker(data: Path, now: datetime) -> Iterator[answers.Ask]:
        expected = _expected_at_venue(data, models, now)
        with answers.typist(data, now) as typed:

            def ask(turns: Sequence[str]) -> Reply | None:
                words = [heard(turn, expected) for turn in turns]
                return typed([*filter(None, words)]) if words[-1] else None

            yield ask

    return asker


def _expected_at_venue(data: Path, models: TextModels, now: datetime) -> Expected:
    """Asks Domain Access by itself, with the rights that it has in a visit."""
    clock = SystemClock(now)
    with (
        open_storage(data, clock, TroubleList()) as storage,
        closing(ThreadWorker("text")) as worker,
    ):
        storage.open_session(rights.FOR_A_VISIT)
        domain = Domain(storage.seen_by(Module.DOMAIN), clock, models, worker, {})
        return asyncio.run(domain.expected())


def made_rooms(folder: Path) -> list[Path]:
    paths = []
    for name, rt60_s in RINGING_S.items():
        times = np.arange(round(rt60_s * ROOM_RATE)) / ROOM_RATE
        response = np.random.default_rng(0).normal(0, REFLECTED, len(times))
        response *= 10 ** (-3 * times / rt60_s)
        response[0] = 0.9
        soundfile.write(path := folder / f"{name}.wav", response, ROOM_RATE, "FLOAT")
        paths.append(path)
    return paths


def made_noise(folder: Path) -> Path:
    """Ten seconds of pink noise."""
    spectrum = np.fft.rfft(np.random.default_rng(0).normal(0, 1, 10 * ROOM_RATE))
    noise = np.fft.irfft(spectrum / np.sqrt(np.arange(len(spectrum)).clip(500)))
    soundfile.write(path := folder / "noise.wav", 0.1 * noise / noise.std(), ROOM_RATE)
    return path


def in_room(voice: Samples, room: Samples, noise: Samples, snr_db: float, rate: int) -> Samples:
    """With a second of the noise alone on each side."""
    voice = np.pad(voice, rate)
    size = len(voice) + len(room)
    heard = np.fft.irfft(np.fft.rfft(voice, size) * np.fft.rfft(room, size), size)[: len(voice)]
    heard *= SPEECH_LOUDNESS / loudness(heard.astype(np.float32), rate)
    added = np.resize(noise, len(heard)) * SPEECH_LOUDNESS * 10 ** (-snr_db / 20) / noise.std()
    return np.asarray(heard + added, np.float32)
