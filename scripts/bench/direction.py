"""Where a voice comes from, and which of two faces it belongs to, in simulated rooms."""

import itertools
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from firmware_app.bench.hearing import RINGING_S, SPEECH_LOUDNESS
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.geometry import Geometry, apart, geometry_of
from firmware_app.contracts.hardware_settings import Array
from firmware_app.contracts.scene import Person, Sighting, Source
from firmware_app.contracts.speech import HEARING_RATE, Samples, loudness
from firmware_app.devices.replayed.scene import read_sound
from firmware_app.modules.capture.space.addressee import sure_bearing, watched, who_spoke
from firmware_app.modules.capture.space.locator import ArrayLocator

ARRAY = Array(preset="respeaker-4-usb", microphones=[], yaw_degrees=0, on_head=False)
TURNS = 100
SNR_DB = 10.0
LONGEST_S, LEAD_IN_S = 2.5, 2.0
BLOCK = HEARING_RATE // 50
# A dry room must be small: no walls absorb enough to make a hall dry.
ROOMS_M = {"dry": (5.0, 4.0, 2.7), "live": (9.0, 7.0, 3.5)}
ARRAY_FROM_WALL_M, ARRAY_HEIGHT_M = 0.7, 1.2
LOUDSPEAKER_M = (0.12, -0.1, -0.15)  # from the array
NOISE_SOURCES = 3
FACES_APART, FACE_ERROR = 40.0, 3.0  # degrees
CLOSE_DEGREES = 15.0
# Mouths are drawn from these means, with this spread, so the wrong one sometimes moves more.
TALKING, LISTENING, MOUTH_SPREAD = 0.55, 0.15, 0.2


@dataclass
class _Clock:
    now: float = 0.0

    def monotonic(self) -> float:
        return self.now

    def local(self) -> datetime:
        return datetime.fromtimestamp(self.now)

    def sleep(self, seconds: float) -> None:
        self.now += seconds


@dataclass
class Costs:
    heard_s: float = 0.0
    cpu_s: float = 0.0
    asking_ms: list[float] = field(default_factory=list)


class Hall:
    """One room, with the array near the middle of a wall and noise from places of its own."""

    def __init__(self, name: str, geometry: Geometry, random: np.random.Generator) -> None:
        try:
            import pyroomacoustics
        except ModuleNotFoundError as missing:
            raise UsherError(
                "This benchmark needs pyroomacoustics. Run scripts/setup test."
            ) from missing
        self._library, self._name = pyroomacoustics, name
        size = np.array(ROOMS_M[name])
        self._middle = np.array([0.45 * size[0], ARRAY_FROM_WALL_M, ARRAY_HEIGHT_M])
        self._capsules = self._middle + np.pad(geometry.positions_m, ((0, 0), (0, 1)))
        places = random.uniform((0.05, 0.6, 0.2), 0.95, (NOISE_SOURCES, 3)) * size
        self._noise_paths = [self._paths(place - self._middle) for place in places]
        self.loudspeaker = self._paths(np.array(LOUDSPEAKER_M))

    def visitor(self, bearing: float, distance_m: float, height_m: float) -> NDArray[Any]:
        angle = np.radians(bearing)
        right, forward = distance_m * np.sin(angle), distance_m * np.cos(angle)
        return self._paths(np.array([right, forward, height_m - ARRAY_HEIGHT_M]))

    def noise(self, recording: Samples, frames: int, random: np.random.Generator) -> Samples:
        """Of unit power, and already ringing."""
        span = np.arange(frames + HEARING_RATE)
        noise = sum(
            through(recording.take(span + random.integers(len(recording)), mode="wrap"), paths)
            for paths in self._noise_paths
        )
        return np.asarray(noise / np.std(noise), np.float32)[HEARING_RATE:]

    def _paths(self, offset_m: NDArray[Any]) -> NDArray[Any]:
        size = ROOMS_M[self._name]
        absorption, order = self._library.inverse_sabine(RINGING_S[self._name], size)
        material = self._library.Material(absorption)
        room = self._library.ShoeBox(size, HEARING_RATE, materials=material, max_order=order)
        room.add_source(self._middle + offset_m).add_microphone_array(self._capsules.T)
        room.compute_rir()
        length = min(HEARING_RATE, *(len(each[0]) for each in room.rir))
        return np.stack([each[0][:length] for each in room.rir], axis=1)


def through(sound: Samples, paths: NDArray[Any]) -> Samples:
    """What each capsule hears, as loud as speech usually is."""
    size = 1 << (len(sound) + len(paths)).bit_length()
    spectrum = np.fft.rfft(sound, size)[:, None] * np.fft.rfft(paths, size, axis=0)
    heard = np.fft.irfft(spectrum, axis=0)[: len(sound)].astype(np.float32)
    return heard * np.float32(SPEECH_LOUDNESS / loudness(heard[:, 0], HEARING_RATE))


def located(geometry: Geometry, heard: Samples, played: Samples, costs: Costs) -> Source | None:
    """The source of all that follows the lead-in."""
    clock, began = _Clock(), time.thread_time()
    locator = ArrayLocator(geometry, clock, lambda: clock.now > LEAD_IN_S)
    for first in range(0, len(heard), BLOCK):
        clock.sleep(BLOCK / HEARING_RATE)
        locator.played(played[first : first + BLOCK], HEARING_RATE)
        locator.hear(heard[first : first + BLOCK], HEARING_RATE)
        locator.catch_up()
    asked = time.thread_time()
    source = locator.source(LEAD_IN_S, clock.now)
    costs.asking_ms.append(1000 * (time.thread_time() - asked))
    costs.heard_s += clock.now
    costs.cpu_s += asked - began
    return source


def read_voices(folder: Path, most: int = TURNS) -> list[Samples]:
    paths = sorted(path for path in folder.rglob("*") if path.suffix.lower() in (".wav", ".flac"))
    voices = [read_sound(path, HEARING_RATE) for path in paths[:most]]
    if not (
        voices := [voice for voice in voices if voice[: round(LONGEST_S * HEARING_RATE)].any()]
    ):
        raise UsherError(f"{folder} holds no WAV or FLAC speech. Name a folder that does.")
    return voices


def measure_direction(
    voices: Sequence[Samples], noise: Path, turns: int = TURNS, rooms: Sequence[str] = (*ROOMS_M,)
) -> Iterator[dict[str, Any]]:
    """For each room: visitors alone, and then talking over Usher at the same loudness."""
    geometry, recording = geometry_of(ARRAY), read_sound(noise, HEARING_RATE)
    assert geometry
    for name in rooms:
        random, costs = np.random.default_rng(0), Costs()
        hall = Hall(name, geometry, random)
        found: dict[bool, list[tuple[float, Source | None]]] = {False: [], True: []}
        for turn, voice in enumerate(itertools.islice(itertools.cycle(voices), turns)):
            bearing = random.uniform(-75, 75)
            paths = hall.visitor(bearing, random.uniform(0.6, 2.0), random.uniform(1.1, 1.75))
            voice = voice[: round(LONGEST_S * HEARING_RATE)]
            heard = through(np.pad(voice, (round(LEAD_IN_S * HEARING_RATE), 0)), paths)
            heard += (
                hall.noise(recording, len(heard), random) * SPEECH_LOUDNESS / 10 ** (SNR_DB / 20)
            )
            own = np.resize(voices[(turn + len(voices) // 2) % len(voices)], len(heard))
            echo = through(own, np.pad(hall.loudspeaker, ((3 * BLOCK, 0), (0, 0))))
            found[False].append((bearing, located(geometry, heard, 0 * own, costs)))
            found[True].append((bearing, located(geometry, heard + echo, own, costs)))
        for over_usher, results in found.items():
            yield {
                "room": name,
                "over_usher": over_usher,
                **_errors(results),
                **_faces(results, random),
                "core_percent": round(100 * costs.cpu_s / costs.heard_s, 2),
                "source_ms": round(float(np.median(costs.asking_ms)), 2),
            }


def _errors(results: Sequence[tuple[float, Source | None]]) -> dict[str, Any]:
    """No answer counts as the worst one."""
    errors = np.array([apart(true, found.bearing) if found else 180 for true, found in results])
    sure = np.array([sure_bearing(found) is not None for _, found in results])
    return {
        "turns": len(results),
        "median_degrees": round(float(np.median(errors)), 1),
        "p95_degrees": round(float(np.percentile(errors, 95)), 1),
        "within_15_percent": round(100 * float(np.mean(errors <= CLOSE_DEGREES))),
        "sure_percent": round(100 * float(sure.mean())),
        "sure_but_wrong": int(np.sum(sure & (errors > CLOSE_DEGREES))),
    }


def _faces(
    results: Sequence[tuple[float, Source | None]], random: np.random.Generator
) -> dict[str, int]:
    right = {"by_sound": 0, "by_mouths": 0, "by_both": 0}
    for true, source in results:
        talker, other = random.permutation(2).tolist()  # so that a tie favours neither
        bearings = np.array([true, true + random.choice([-1, 1]) * FACES_APART])
        bearings += random.normal(0, FACE_ERROR, 2)
        moving = random.normal([TALKING, LISTENING], MOUTH_SPREAD).clip(0, 1)
        for way in right:
            mouths = 0 * moving if way == "by_sound" else moving
            people = tuple(
                Person(track, float(bearing), mouth=float(mouth))
                for track, bearing, mouth in zip((talker, other), bearings, mouths, strict=True)
            )
            chosen = who_spoke(
                watched([Sighting(0, people)]), None if way == "by_mouths" else source
            )
            right[way] += chosen.track == talker
    return {f"face_{way}_percent": round(100 * hits / len(results)) for way, hits in right.items()}
