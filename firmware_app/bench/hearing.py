"""Measures the appliance's own hearing: detector, segmenter, recogniser and filter.

It hears transcribed recordings, or a venue's questions spoken in a room with noise. The room and
the noise are made here, unless recordings of them are given.
"""

import asyncio
import csv
import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from rapidfuzz.distance import Levenshtein

from firmware_app.admin.demo import Visitors
from firmware_app.app.data_folder import open_storage
from firmware_app.bench import answers
from firmware_app.contracts.control import Module
from firmware_app.contracts.engines import Expected, Transcript
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.knowledge import TextModels
from firmware_app.contracts.percepts import SpeechBegan, SpeechPaused
from firmware_app.contracts.response import Reply
from firmware_app.contracts.settings import Settings
from firmware_app.contracts.speech import HEARING_RATE, Samples, loudness
from firmware_app.devices.replayed.scene import ROOM_RATE, read_sound
from firmware_app.engines.loading import engine_threads, load_canceller, load_hearers
from firmware_app.engines.preparation.locate import ModelPaths
from firmware_app.engines.silero import SileroDetector
from firmware_app.language import language
from firmware_app.modules.capture.ear import Ear
from firmware_app.modules.capture.recognition import GARBLED_SHARE, is_garbled, recognise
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


@dataclass(frozen=True)
class Clip:
    path: Path
    text: str
    group: str  # of speakers, for figures of their own


class Listener:
    """Hears recordings as fast as it can, where a replay would take real time."""

    def __init__(self, paths: ModelPaths, settings: Settings) -> None:
        self._detector = SileroDetector(paths.vad, settings.hearing.speech_threshold)
        self.hearers = load_hearers(paths, engine_threads(settings))
        self._settings = settings

    def hear(self, samples: Samples, expected: Expected = NOTHING_EXPECTED) -> str:
        """Nothing, if it would ask again."""
        heard = self.transcript(samples, expected)
        return "" if is_garbled(heard) else language.hearing.spoken_words(heard.text)

    def transcript(self, samples: Samples, expected: Expected = NOTHING_EXPECTED) -> Transcript:
        if not (pauses := self.pauses(samples)):
            return Transcript("", 0.0)
        return recognise(self.hearers, pauses[-1][0], expected, lambda: False)

    def pauses(self, samples: Samples) -> list[tuple[Samples, float]]:
        """At each pause, all the speech so far and how long the silence lasted."""
        cues: list[SpeechBegan | SpeechPaused] = []
        canceller, hearing = load_canceller(self._settings), self._settings.hearing
        ear = Ear(self._detector, canceller, hearing, SystemClock(), cues.append)
        ear.process(np.pad(samples, (HEARING_RATE // 2, HEARING_RATE)), HEARING_RATE, 0.0)
        ends = [cue for cue in cues if isinstance(cue, SpeechPaused)]
        resumed = [*(cue.at for cue in cues[1:] if isinstance(cue, SpeechBegan)), math.inf]
        return [
            (np.concatenate([each.samples for each in ends[: number + 1]]), at - end.at)
            for number, (end, at) in enumerate(zip(ends, resumed, strict=False))
        ]


def read_clips(folder: Path) -> list[Clip]:
    """Those in Usher's language that a transcripts.tsv lists under `file`, `language` and `text`,
    and every WAV file that has a line `<s> words </s> (name)` in a file beside it."""
    clips = []
    for listing in sorted(folder.rglob("transcripts.tsv")):
        lines = listing.read_text("utf-8-sig").splitlines()
        for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE):
            if not (row.get("file") and row.get("text")):
                raise UsherError(f"Each line of {listing} needs a `file` and a `text`.")
            if row.get("language", language.code) == language.code:
                path = listing.parent / row["file"]
                clips.append(Clip(path, row["text"], path.stem.rstrip("0123456789-_")))
    for listing in sorted(folder.rglob("*transcription")):
        for text, name in re.findall(r"<s>(.*?)</s> \((.+)\)", listing.read_text("utf-8")):
            clips.append(Clip(listing.with_name(f"{name}.wav"), text, listing.parent.name))
    if not (clips := [clip for clip in clips if clip.path.is_file()]):
        raise UsherError(
            f"{folder} holds no transcribed recordings. Install pocketsphinx-testdata, "
            "or name its folder with --recordings."
        )
    return clips


def errors_in(heard: str, truth: str) -> tuple[int, int]:
    """How many words are wrong, and how many were said. A transcript spells out "ten"."""
    in_words = language.speech.pronouncer({}).spoken
    got, said = (
        language.text.words(in_words(text.lower() if text.isupper() else text))
        for text in (language.hearing.spoken_words(heard), truth)
    )
    return Levenshtein.distance(got, said), len(said)


def word_errors(
    listener: Listener, folder: Path, through: Callable[[Samples], Samples] = np.asarray
) -> dict[str, Any]:
    """The errors count every clip, even one that it would not answer."""
    clips = read_clips(folder)
    heard = [listener.transcript(through(read_sound(each.path, HEARING_RATE))) for each in clips]
    wrong, said = np.transpose(
        [errors_in(h.text, c.text) for h, c in zip(heard, clips, strict=True)]
    )
    groups, asks_again = np.array([c.group for c in clips]), np.array([*map(is_garbled, heard)])
    is_lost = wrong >= GARBLED_SHARE * said

    def percent(chosen: Any) -> float:
        return round(100 * float(wrong[chosen].sum() / max(1, said[chosen].sum())), 1)

    return {
        "recordings": len(clips),
        "words": int(said.sum()),
        "word_error_percent": percent(slice(None)),
        "by_group": {str(group): percent(groups == group) for group in np.unique(groups)},
        "heard_twice": sum(each.second_confidence is not None for each in heard),
        "mostly_wrong": int(is_lost.sum()),
        "asks_again_if_mostly_wrong": int((asks_again & is_lost).sum()),
        "asks_again_otherwise": int((asks_again & ~is_lost).sum()),
    }


def through_room(room: Path, noise: Path) -> Callable[[Samples], Samples]:
    response, background = read_sound(room, HEARING_RATE), read_sound(noise, HEARING_RATE)
    return lambda voice: in_room(voice, response, background, SNR_DB, HEARING_RATE)


def hearer(listener: Listener, visitors: Visitors, room: Path, noise: Path) -> Callable[..., str]:
    """Gives what is recognised of a line, with what a venue leads the recogniser to expect."""
    through = through_room(room, noise)

    def heard(line: str, expected: Expected | None = None) -> str:
        return listener.hear(through(visitors.say(line, HEARING_RATE)), expected or Expected())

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
