"""Composes what a camera would see of people who come, go and talk, so the truth is known."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np
from PIL import Image

from firmware_app.contracts.camera import FACE_WIDTH_M, Picture
from firmware_app.devices.replayed.camera import empty_room
from tests.actors import CENTRE, FACE_PX, Actor

WIDTH, HEIGHT, FPS = 640, 360, 15
FOV_DEGREES = 66  # the default setting
FOCAL_PX = WIDTH / 2 / math.tan(math.radians(FOV_DEGREES / 2))
FACE_ABOVE_LENS_M = 0.1
SWAY_M = 0.008
NOISE = 2.0  # the sensor's, in levels of 255
SYLLABLES_PER_S, WIDEST_MM = 4.5, 14
WALK_M_S = 1.0
STOPS_AT_S = 2.5  # in `walks_up`
PROFILE = 80.0  # a turn of the head that is plainly away
ALWAYS = ((0.0, math.inf),)


@dataclass(frozen=True)
class Role:
    actor: Actor
    route: Sequence[tuple[float, float, float]]  # seconds; metres to the right, and ahead
    talks: Sequence[tuple[float, float]] = ()  # from and until
    turned: float = 0.0  # degrees to the picture's right; beyond 90, the back of the head

    def place(self, t: float) -> tuple[float, float] | None:
        """They appear at the route's first point, and stay at its last."""
        times, rights, aheads = zip(*self.route, strict=True)
        if t < times[0]:
            return None
        return float(np.interp(t, times, rights)), float(np.interp(t, times, aheads))


def stands(
    actor: Actor,
    bearing: float = 0.0,
    distance_m: float = 1.2,
    talks: Sequence[tuple[float, float]] = (),
    turned: float = 0.0,
) -> Role:
    angle = math.radians(bearing)
    route = [(0.0, distance_m * math.sin(angle), distance_m * math.cos(angle))]
    return Role(actor, route, talks, turned)


def walks_up(actor: Actor, leaves_at_s: float | None = None) -> Role:
    """From out of sight, to stop at STOPS_AT_S."""
    route = [(0.0, -2.0, 2.6), (STOPS_AT_S, 0.1, 1.2)]
    if leaves_at_s is not None:
        route += [(leaves_at_s, 0.1, 1.2), (leaves_at_s + 1.5, 1.6, 1.2)]
    return Role(actor, route)


def walks_past(actor: Actor, ahead_m: float = 1.5, speed_m_s: float = WALK_M_S) -> Role:
    """From the left, or at a negative speed from the right, looking at the camera all the way."""
    edge_m = math.copysign(ahead_m * WIDTH / 2 / FOCAL_PX + 2 * FACE_WIDTH_M, speed_m_s)
    return Role(actor, [(0.0, -edge_m, ahead_m), (2 * edge_m / speed_m_s, edge_m, ahead_m)])


class Clip:
    def __init__(self, roles: Sequence[Role], seconds: float) -> None:
        self.roles, self.seconds = roles, seconds
        self._room = Image.fromarray(empty_room(WIDTH, HEIGHT))
        rng = np.random.default_rng(0)
        self._noise = rng.normal(0, NOISE, (HEIGHT + 64, WIDTH, 1)).round().astype(np.int16)
        self._syllables_mm = rng.uniform(0.3, 1, 997) * WIDEST_MM

    def picture(self, t: float) -> Picture:
        image = self._room.copy()
        placed = [(at, number) for number, role in enumerate(self.roles) if (at := role.place(t))]
        for (right, ahead), number in sorted(placed, key=lambda each: -each[0][1]):
            role, px_per_m = self.roles[number], FOCAL_PX / ahead
            talking = any(start <= t < end for start, end in role.talks)
            person = role.actor.cut_out(self._open_mm(t + number) if talking else 0, role.turned)
            scale = px_per_m * FACE_WIDTH_M / FACE_PX
            x = WIDTH / 2 + (right + SWAY_M * math.sin(1.7 * t + number)) * px_per_m
            y = HEIGHT / 2 - FACE_ABOVE_LENS_M * px_per_m
            person = person.resize((round(person.width * scale), round(person.height * scale)))
            image.paste(
                person, (round(x - CENTRE[0] * scale), round(y - CENTRE[1] * scale)), person
            )
        noise = self._noise[round(t * FPS) * 7 % 64 :][:HEIGHT]
        picture: Picture = (np.asarray(image) + noise).clip(0, 255).astype(np.uint8)
        return picture

    def bearings(self, t: float) -> dict[int, float] | None:
        """Of each role whose face shows. None while one is partly hidden, or cut by the edge."""
        places = {n: at for n, role in enumerate(self.roles) if (at := role.place(t))}
        spans = {n: (x / z, FACE_WIDTH_M / z) for n, (x, z) in places.items()}
        shown = {}
        for number, (middle, width) in spans.items():
            beyond = abs(middle) - WIDTH / 2 / FOCAL_PX
            near = any(
                abs(middle - other) < (width + wide) * 0.7
                for n, (other, wide) in spans.items()
                if n != number
            )
            if abs(beyond) < width * 0.6 or (near and beyond < 0):
                return None
            if beyond < 0 and abs(self.roles[number].turned) <= 90:
                shown[number] = math.degrees(math.atan(middle))
        return shown

    def write(self, path: Path) -> Path:
        """As MP4, for a scene's camera cue."""
        with av.open(str(path), "w") as file:
            video = file.add_stream("h264", FPS, {"crf": "20", "preset": "veryfast"})
            video.width, video.height, video.pix_fmt = WIDTH, HEIGHT, "yuv420p"
            for picture in self._pictures():
                file.mux(video.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
            file.mux(video.encode())
        return path

    def _pictures(self) -> Iterator[Picture]:
        return (self.picture(index / FPS) for index in range(round(self.seconds * FPS)))

    def _open_mm(self, t: float) -> int:
        syllable, phase = divmod(t * SYLLABLES_PER_S, 1)
        widest_mm = self._syllables_mm[int(syllable) % len(self._syllables_mm)]
        return 2 * round(float(widest_mm) * math.sin(math.pi * phase) ** 2 / 2)
