"""Builds sight from a camera and the face models, and runs it on its own thread."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from firmware_app.contracts.camera import CameraDevice, FaceModels
from firmware_app.contracts.hardware_settings import Camera
from firmware_app.contracts.runtime import Clock, Heartbeat
from firmware_app.contracts.scene import CameraLost, HeadAngles, Sighting, unturned
from firmware_app.devices.reopening_camera import ReopeningCamera
from firmware_app.modules.capture.sight.sight import Pace, Sight, SightCue
from firmware_app.runtime.retry import Retry, RetryPolicy
from firmware_app.runtime.supervisor import Supervisor, ThreadSpec

log = logging.getLogger(__name__)

NICENESS = 2
FIRST_LOOK_S = 3.0  # a camera that takes longer comes into use after Usher is ready
HANG_S = 30.0  # a look may have to wait for a slow camera to open, and then load the models
RETRIES = RetryPolicy(first_wait_s=1.0, longest_wait_s=300.0)
FAILED = "Sight has failed. The log says why; run `usher models` to check the face models."

Post = Callable[[SightCue], object]


class SightThread:
    """The `Eyes` of a running appliance."""

    def __init__(
        self,
        device: CameraDevice,
        new_sight: Callable[[ReopeningCamera, Post], Sight],
        post: Post,
        clock: Clock,
    ) -> None:
        self._device, self._new_sight = device, new_sight
        self._post, self._clock = post, clock
        self._camera: ReopeningCamera | None = None
        self._sight: Sight | None = None
        self._pace = Pace()
        self._retry = Retry(RETRIES)  # `Sight` reports the trouble
        self._changed = threading.Event()
        self._closing = self._rests = False
        self._scans = True
        self.has_looked = threading.Event()
        self.found_camera = False  # at the last look, so it stands while sight rests

    @property
    def sighting(self) -> Sighting | None:
        return sight.sighting if (sight := self._sight) and not self._rests else None

    def between(self, start: float, end: float) -> Sequence[Sighting]:
        return sight.between(start, end) if (sight := self._sight) else ()

    def scan(self, on: bool) -> None:
        self._scans = on

    def ease_off(self, eased: bool) -> None:
        """Leave the processor to a reply, and keep the tracks. Any thread may call this."""
        self._pace.ease_off(self._clock.monotonic(), eased)
        self._changed.set()

    def rest(self, on: bool) -> None:
        """Stop looking and release the camera: it is as if there were none. It never waits."""
        self._rests = on
        self._changed.set()

    def run(self, heartbeat: Heartbeat) -> None:
        """Each run opens its own camera and models, since one that hung may still hold the old."""
        camera = self._camera = ReopeningCamera(self._device, self._clock)
        sight = self._sight = self._new_sight(
            camera, lambda cue: heartbeat.abandoned or self._post(cue)
        )
        with closing(camera):
            while not (self._closing or heartbeat.abandoned):
                if self._rests:
                    camera.reopen()
                    sight.fail(None)
                    self.has_looked.set()
                    self._wait(None)
                elif rest_s := self._pace.rest_s(self._clock.monotonic()):
                    self._wait(rest_s)
                else:
                    heartbeat.beat()
                    self._look(sight)
                    heartbeat.rest()
                    self.has_looked.set()

    def give_up(self) -> None:
        """A look has hung, so its last sighting must not stand."""
        self._sight = None
        if self._camera:
            self._camera.close(wait=False)
        self._post(CameraLost())

    def close(self) -> None:
        self._closing = True
        self._changed.set()
        if self._camera:
            self._camera.close(wait=False)

    def _wait(self, seconds: float | None) -> None:
        self._changed.wait(seconds)
        self._changed.clear()

    def _look(self, sight: Sight) -> None:
        began, was_seeing = time.thread_time(), self.sighting is not None
        sight.scans = self._scans
        try:
            at = sight.look()
        except Exception:
            log.exception("Sight failed")
            sight.fail(FAILED)
            sight.unload()
            self._retry.failed(self._clock.monotonic())
            self._pace.looked(self._retry.due_at, 0.0, False)
            return
        self.found_camera = at is not None
        work_s = time.thread_time() - began if was_seeing else 0.0  # loading is not paid back
        anyone = bool(self.sighting and self.sighting.people)
        # A frame is older than its arrival by the camera's own delay, which the pace must not see.
        now = self._clock.monotonic()
        self._pace.looked(now if at is None else max(at, now - work_s), work_s, anyone)


@contextmanager
def seeing(
    device: CameraDevice,
    settings: Camera,
    detector: Path,
    clock: Clock,
    supervisor: Supervisor,
    post: Post,
    head: HeadAngles = unturned,
) -> Iterator[SightThread]:
    """Yields after the first look. `post` is called on other threads, and must not block."""

    def new_sight(camera: ReopeningCamera, tell: Post) -> Sight:
        load = partial(load_face_models, detector)
        return Sight(settings, camera, load, supervisor.troubles, tell, head)

    thread = SightThread(device, new_sight, post, clock)
    spec = ThreadSpec(
        "sight", thread.run, thread.close, hang_s=HANG_S, niceness=NICENESS, on_hang=thread.give_up
    )
    with supervisor.running(spec):
        thread.has_looked.wait(FIRST_LOOK_S)
        yield thread


def load_face_models(detector: Path) -> FaceModels:
    from firmware_app.engines.faces import LiteFaceModels  # only once there is a camera

    return LiteFaceModels(detector)
