"""Sight on its real threads, with cameras that fail."""

import subprocess
import sys
import threading
import time
from contextlib import closing

import pytest
from PIL import Image

from firmware_app.app.sight_thread import seeing
from firmware_app.contracts.errors import UsherError
from firmware_app.contracts.scene import Arrived, CameraLost
from firmware_app.devices import reopening_camera as cameras
from firmware_app.devices.reopening_camera import CameraTimeouts, ReopeningCamera
from firmware_app.devices.replayed.camera import ReplayedCamera, empty_room
from firmware_app.runtime.clock import SystemClock
from firmware_app.runtime.supervisor import Supervisor
from firmware_app.runtime.troubles import TroubleList
from tests.clips import Clip, stands

CLOCK = SystemClock()
HASTY = CameraTimeouts(frame_s=0.1, opening_s=0.1, retry_s=0.0)


class Flaky:
    """Its `trouble` is raised, or is the name of a call that hangs until `freed`."""

    def __init__(self, picture):
        self._picture, self.trouble, self.freed = picture, None, threading.Event()
        self.opened = self.closed = 0

    def _call(self, name):
        if isinstance(self.trouble, Exception):
            raise self.trouble
        if self.trouble == name:
            self.freed.wait()

    def open(self):
        self._call("open")
        self.opened += 1
        return self

    def wait(self):
        time.sleep(0.005)
        self._call("wait")
        return 0.0

    def picture(self):
        self._call("picture")
        return self._picture

    def close(self):
        self.closed += 1


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def outcome(watch):
    try:
        return "shot" if watch.take() else "none"
    except UsherError as fault:
        return str(fault)


@pytest.mark.parametrize("call", ["open", "wait", "picture"])
def test_a_call_that_never_returns_is_abandoned_and_the_camera_reopened(call):
    camera = Flaky(empty_room())
    camera.trouble = call
    with closing(ReopeningCamera(camera, CLOCK, HASTY)) as watch:
        assert outcome(watch) == cameras.HUNG
        camera.trouble = None
        until(lambda: outcome(watch) == "shot")
    camera.freed.set()
    until(lambda: camera.closed == camera.opened)


def test_abandoned_threads_are_bounded(monkeypatch):
    monkeypatch.setattr(cameras, "MAX_THREADS", 2)
    camera = Flaky(empty_room())
    camera.trouble = "wait"
    with closing(ReopeningCamera(camera, CLOCK, HASTY)) as watch:
        assert [outcome(watch) for _ in range(9)][2:] == [cameras.HUNG_FOR_GOOD] * 7
        assert camera.opened <= 2
        camera.freed.set()
        until(lambda: outcome(watch) == "shot")


def test_a_camera_that_is_slow_to_open_is_given_longer():
    camera = Flaky(empty_room())
    camera.open = lambda: time.sleep(0.15) or camera
    with closing(ReopeningCamera(camera, CLOCK, HASTY)) as watch:
        until(lambda: outcome(watch) == "shot")


def test_an_unplugged_camera_blinds_and_comes_back(settings, paths, actor):
    camera, troubles, cues = Flaky(Clip([stands(actor)], 1).picture(0)), TroubleList(), []
    with seeing(
        camera, settings.camera, paths.faces, CLOCK, Supervisor(CLOCK, troubles), cues.append
    ) as eyes:
        until(lambda: cues)
        camera.trouble = OSError("No such\ndevice.")
        until(lambda: len(cues) == 2)
        assert cues == [Arrived(1), CameraLost()] and eyes.sighting is None
        assert "failed: No such device. Check" in troubles.current["camera"]
        camera.trouble = None
        until(lambda: not troubles.current)
        assert len(eyes.sighting.people) == 1
    until(lambda: camera.closed == camera.opened)


def test_a_replayed_visitor_is_kept_while_sight_eases_off(settings, paths, actor, tmp_path):
    Image.fromarray(Clip([stands(actor, 15)], 1).picture(0)).save(tmp_path / "visitor.png")
    camera, cues = ReplayedCamera(CLOCK), []
    with seeing(
        camera, settings.camera, paths.faces, CLOCK, Supervisor(CLOCK, TroubleList()), cues.append
    ) as eyes:
        camera.show(tmp_path / "visitor.png")
        until(lambda: cues)
        eyes.ease_off(True)
        began = CLOCK.monotonic()
        time.sleep(0.5)
        eyes.ease_off(False)
        until(lambda: eyes.sighting.at > began + 0.5)
        assert len(eyes.between(began, began + 0.5)) <= 1
        assert [(p.track, round(p.bearing / 5)) for p in eyes.sighting.people] == [(1, 3)]
    assert cues == [Arrived(1)]


def test_a_damaged_model_is_reported_and_stops_only_sight(settings, tmp_path):
    (detector := tmp_path / "detector.tflite").write_bytes(b"damaged")
    camera, troubles, cues = ReplayedCamera(CLOCK), TroubleList(), []
    with seeing(camera, settings.camera, detector, CLOCK, Supervisor(CLOCK, troubles), cues.append):
        until(lambda: cues)
    assert cues == [CameraLost()] and "usher models" in troubles.current["camera"]


def test_with_no_camera_nothing_heavy_is_imported_or_reported(tmp_path):
    script = """
import sys
from pathlib import Path
from firmware_app.devices import camera
from firmware_app.runtime.clock import SystemClock
from firmware_app.app.sight_thread import seeing
from firmware_app.runtime.supervisor import Supervisor
from firmware_app.settings.loading import load_settings

camera.VIDEO_DEVICES = folder = Path(sys.argv[1])
settings = load_settings(folder).camera
supervisor = Supervisor(clock := SystemClock(), print)
with seeing(camera.RealCamera(settings), settings, folder, clock, supervisor, print) as eyes:
    eyes.has_looked.wait()
    print(eyes.sighting, {"cv2", "ai_edge_litert", "PIL", "av"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path]) == b"None set()\n"
