"""Sight, in real time, on a folder of clips and on others composed from the faces in them."""

import re
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from num2words import num2words

from firmware_app.app.sight_thread import SightThread, seeing
from firmware_app.bench import clips
from firmware_app.bench.actors import Actor, cast, films_in
from firmware_app.contracts.face import FPS
from firmware_app.contracts.hardware_settings import Camera
from firmware_app.contracts.scene import Arrived, Person
from firmware_app.devices.replayed.camera import ReplayedCamera
from firmware_app.devices.replayed.film import frames
from firmware_app.modules.capture.sight.search import MAX_FACES
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.loop import run_at_rate
from firmware_app.runtime.troubles import TroubleList

Figures: TypeAlias = dict[str, Any]
# Each true face's bearing by its name, or only how many there are; None for a frame not scored.
Truth: TypeAlias = Callable[[float], dict[int, float] | int | None]

LEAST_S, MOST_S = 10.0, 120.0  # a clip is played twice, so that the cut is crossed
APPEARANCES = 8
GIVE_UP_S = 3.0


class _Watching:
    def __init__(self, camera: ReplayedCamera, eyes: SightThread, arrivals: list[float]) -> None:
        self._camera, self.eyes, self._arrivals = camera, eyes, arrivals

    def play(self, path: Path | None, seconds: float, truth: Truth) -> Figures:
        """Each frame is scored by the last-known sighting, as the face would read it."""
        samples: list[tuple[float, list[Person]]] = []

        def sample(now: float) -> bool:
            samples.append((now - start, self._in_view()))
            return now - start < seconds

        start, others_s = time.monotonic(), time.process_time() - time.thread_time()
        self._camera.show(path)
        run_at_rate(SystemClock(), FPS, sample)
        others_s = time.process_time() - time.thread_time() - others_s
        return score(samples, truth) | {
            "distances_m": [round(person.distance_m, 1) for person in samples[-1][1]],
            "arrived_at_s": [round(at - start, 1) for at in self._arrivals if at >= start],
            "core_percent": round(100 * others_s / seconds, 1),
        }

    def first_sighting_ms(self, path: Path, phase_s: float) -> int | None:
        """From an empty room, in which nobody is held any more."""
        self._camera.show(None)
        while (sighting := self.eyes.sighting) and sighting.people:
            time.sleep(0.05)
        time.sleep(0.5 + phase_s)
        start = time.monotonic()
        self._camera.show(path)
        while time.monotonic() - start < GIVE_UP_S:
            if self._in_view():
                return round(1000 * (time.monotonic() - start))
            time.sleep(0.002)
        return None

    def _in_view(self) -> list[Person]:
        sighting = self.eyes.sighting
        return [person for person in sighting.people if person.occlusion < 1] if sighting else []


def measure_sight(detector: Path, settings: Camera, folder: Path) -> Iterator[Figures]:
    @contextmanager
    def watching() -> Iterator[_Watching]:
        clock, arrivals = SystemClock(), list[float]()
        camera = ReplayedCamera(clock)

        def post(cue: object) -> None:
            arrivals.extend([clock.monotonic()] if isinstance(cue, Arrived) else [])

        with seeing(camera, settings, detector, clock, TroubleList(), post) as eyes:
            yield _Watching(camera, eyes, arrivals)

    actors = cast(detector, folder)
    with tempfile.TemporaryDirectory(prefix="usher-") as scratch:
        for film in films_in(folder):
            length_s = sum(each for _, each in frames(film))
            seconds = min(max(2 * length_s, LEAST_S), MOST_S)
            with watching() as watch:
                figures = watch.play(film, seconds, _always(named_count(film)))
                yield {"clip": film.name, **figures, **_first_sightings(watch, film)}
        for name, clip in _composed(actors[0], actors[len(actors) // 2]).items():
            film = clip.write(Path(scratch) / f"{name}.mp4")
            with watching() as watch:
                yield {"composed": name, **watch.play(film, clip.seconds - 0.1, clip.bearings)}
        with watching() as watch:
            watch.play(film, 2.0, _always(None))
            watch.eyes.ease_off(True)
            eased = watch.play(film, 3.0, _always(None))
            yield {"composed": "eased off", "core_percent": eased["core_percent"]}
    with watching() as watch:
        yield {"composed": "empty", **watch.play(None, LEAST_S, _always(0))}


def score(samples: list[tuple[float, list[Person]]], truth: Truth) -> Figures:
    """A swap is any change in the track that follows a true face."""
    right, scored, swaps = 0, 0, 0
    track_of: dict[object, int] = {}
    for t, people in samples:
        if (faces := truth(t)) is None:
            continue
        count = faces if isinstance(faces, int) else len(faces)
        scored, right = scored + 1, right + (len(people) == count)
        if len(people) != count:
            continue
        if isinstance(faces, int):  # with only a count, they are taken not to change places
            track_of = {name: track for name, track in track_of.items() if len(track_of) == count}
        names = range(count) if isinstance(faces, int) else sorted(faces, key=faces.__getitem__)
        for name, person in zip(names, sorted(people, key=lambda p: p.bearing), strict=True):
            swaps += track_of.get(name, person.track) != person.track
            track_of[name] = person.track
    return {
        "frames_scored": scored,
        "usual_count": Counter(len(people) for _, people in samples).most_common(1)[0][0],
        "right_count_percent": round(100 * right / scored, 1) if scored else None,
        "identity_swaps": swaps if scored else None,
    }


def named_count(film: Path) -> int | None:
    """How many faces its name says that it shows: `two-visitors.gif`, or `2 people.mp4`."""
    first = re.split(r"[\W_]", film.stem.lower(), maxsplit=1)[0]
    return next((n for n in range(MAX_FACES + 1) if first in (str(n), num2words(n))), None)


def _always(count: int | None) -> Truth:
    return lambda _: count


def _first_sightings(watch: _Watching, film: Path) -> Figures:
    # The face appears at each phase of the pace in turn.
    times = [watch.first_sighting_ms(film, 0.1 * n / APPEARANCES) for n in range(APPEARANCES)]
    seen = [each for each in times if each is not None]
    return {
        "first_sighting_ms": statistics.median(seen) if seen else None,
        "first_sighting_worst_ms": max(seen) if len(seen) == len(times) else None,
    }


def _composed(one: Actor, other: Actor) -> dict[str, clips.Clip]:
    passing = clips.Role(other, [(1.0, -1.0, 1.0), (3.5, 1.0, 1.0)])
    return {
        f"stops at {clips.STOPS_AT_S} s": clips.Clip([clips.walks_up(one)], 6),
        "walks past": clips.Clip([clips.walks_past(one)], 4),
        "turned away": clips.Clip([clips.stands(one, turned=clips.PROFILE)], 4),
        "crossing": clips.Clip(
            [clips.walks_past(one, 1.3, 0.6), clips.walks_past(other, 1.7, -0.7)], 5
        ),
        "hidden briefly": clips.Clip([clips.stands(one, 0, 1.5), passing], 5),
        "side by side": clips.Clip(
            [clips.stands(one, -20, talks=clips.ALWAYS), clips.stands(other, 20)], 6
        ),
    }
